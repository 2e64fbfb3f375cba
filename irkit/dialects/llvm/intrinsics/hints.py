"""Intrinsics that inform the optimiser or the debugger, and traps."""

from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import (
    I1,
    I32,
    AnyType,
    Op,
    Pure,
    SameOperandsAndResultType,
    SameType,
    SignlessInteger,
    Value,
    attribute,
    kinds,
    operand,
    returns,
)
from irkit.dialects.llvm import metadata
from irkit.dialects.llvm.calls import Bundled
from irkit.dialects.llvm.constraints import (
    Compatible,
    Pointer,
)
from irkit.dialects.llvm.intrinsics.family import CALL_TYPES, members
from irkit.text import Parser, Printer


class _Conditional(Op):
    cond: Value = operand(I1)


class Assume(Bundled, _Conditional, name="llvm.intr.assume"):
    """Promises that a condition holds.

    llvm.intr.assume %c : i1
    """

    syntax = """$cond `` custom<Bundles>($bundles, type($bundles), $bundle_tags) `:`
        type($cond) attr-dict"""


class Expect(Pure, SameOperandsAndResultType, name="llvm.intr.expect"):
    """Gives `val`, and says that it probably equals `expected`.

    %r = llvm.intr.expect %a, %b : i32
    """

    val: Value = operand(SignlessInteger)
    expected: Value = operand(SignlessInteger)
    result: Value = returns(Compatible, key="res")
    syntax = "$val `,` $expected attr-dict `:` type($val)"


class _Probability(kinds.Kind):
    def wrap(self, value: float) -> ir.Attribute:
        return ir.FloatAttr.of(ir.f64, value)

    def parse(self, parser: Parser) -> ir.Attribute:
        return self._checked(parser, parser.pos, parser.attribute(ir.f64))

    def format(self, attribute: ir.FloatAttr) -> str:
        return attribute.asm.partition(" ")[0]


class ExpectWithProbability(Pure, name="llvm.intr.expect.with.probability"):
    """Gives `val`, and says how likely it is to equal `expected`.

    %r = llvm.intr.expect.with.probability %a, %b, 0.75 : i32
    """

    val: Value = operand(SignlessInteger)
    expected: Value = operand(SignlessInteger)
    result: Value = returns(Compatible, key="res")
    syntax = "$val `,` $expected `,` $prob attr-dict `:` type($val)"
    prob: ir.FloatAttr = attribute(
        _Probability("", ir.FloatAttr).requiring(
            "64-bit float attribute", lambda a: a.type is ir.f64
        )
    )
    rules = (SameType("val", "expected", "result"),)


class IsConstant(Pure, name="llvm.intr.is.constant"):
    """Whether the compiler has worked out the value.

    %r = "llvm.intr.is.constant"(%a) : (i32) -> i1
    """

    val: Value = operand(Compatible)
    result: Value = returns(I1, key="res")


class SSACopy(Pure, SameOperandsAndResultType, name="llvm.intr.ssa.copy"):
    """The same value under another name.

    %r = llvm.intr.ssa.copy %a : i32
    """

    value: Value = operand(AnyType, key="operand")
    result: Value = returns(Compatible, key="res")
    syntax = "$value attr-dict `:` type($value)"


class Trap(Op):
    """Stops the program."""

    syntax = "attr-dict"


TRAP = members(Trap, "trap debugtrap", "OP")


class UBSanTrap(Op, name="llvm.intr.ubsantrap"):
    """Stops the program, with a code for the check that failed.

    llvm.intr.ubsantrap <{failureKind = 1 : i8}>
    """

    failure_kind: int = attribute(kinds.Integer(ir.i8), key="failureKind")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        parser.expect("<")
        attributes = parser.attr_dict()
        parser.expect(">")
        return cls.create((), (), parser.attr_dict(attributes))

    def format(self, printer: Printer) -> str:
        extra = printer.attr_dict(self, ["failureKind"])
        return f" <{{failureKind = {self.failure_kind} : i8}}>{extra}"


class TypeIdFor(Op, name="llvm.intr.eh.typeid.for"):
    """The number that a landing pad gives to exceptions of a type.

    %r = llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
    """

    type_info: Value = operand(Pointer)
    result: Value = returns(Compatible, key="res")
    syntax = f"$type_info {CALL_TYPES}"


class NoAliasScopeDecl(Op, name="llvm.intr.experimental.noalias.scope.decl"):
    """Marks where an alias scope begins.

    llvm.intr.experimental.noalias.scope.decl
        <id = "a", domain = #llvm.alias_scope_domain<id = "b">>
    """

    syntax = "$scope attr-dict"
    scope: ir.Attribute = attribute(metadata.kind("alias_scope", "LLVM dialect alias scope"))


class Annotation(Op, name="llvm.intr.annotation"):
    """Gives an integer back, with a string attached for other tools.

    %r = "llvm.intr.annotation"(%a, %p, %p, %b) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
    """

    integer: Value = operand(SignlessInteger)
    annotation: Value = operand(Pointer)
    file_name: Value = operand(Pointer, key="fileName")
    line: Value = operand(I32)
    result: Value = returns(SignlessInteger, key="res")
    rules = (SameType("result", "integer"), SameType("annotation", "file_name"))


class PtrAnnotation(Op, name="llvm.intr.ptr.annotation"):
    """Gives a pointer back, with a string attached for other tools.

    %r = "llvm.intr.ptr.annotation"(%p, %p, %p, %a, %p)
        : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
    """

    ptr: Value = operand(Pointer)
    annotation: Value = operand(Pointer)
    file_name: Value = operand(Pointer, key="fileName")
    line: Value = operand(I32)
    attr: Value = operand(Pointer)
    result: Value = returns(Pointer, key="res")
    rules = (SameType("result", "ptr"), SameType("annotation", "file_name", "attr"))


class VarAnnotation(Op, name="llvm.intr.var.annotation"):
    """Attaches a string to a local variable, for other tools.

    "llvm.intr.var.annotation"(%p, %p, %p, %a, %p)
        : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
    """

    val: Value = operand(Pointer)
    annotation: Value = operand(Pointer)
    file_name: Value = operand(Pointer, key="fileName")
    line: Value = operand(I32)
    attr: Value = operand(Pointer)
    rules = (SameType("annotation", "file_name", "attr"),)


class _DebugVariable(Op):
    value: Value = operand(Compatible)
    syntax = """qualified($variable) (qualified($expression)^)? `=` $value `:` type($value)
        attr-dict"""
    variable: ir.Attribute = attribute(metadata.kind("di_local_variable"), key="varInfo")
    expression: ir.Attribute = attribute(
        metadata.kind("di_expression"),
        key="locationExpr",
        default=metadata.classes["di_expression"](("<>",)),
    )


class DbgValue(_DebugVariable, name="llvm.intr.dbg.value"):
    """Tells the debugger the value of a source variable.

    llvm.intr.dbg.value #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">> = %a : i32
    """


class DbgDeclare(_DebugVariable, name="llvm.intr.dbg.declare"):
    """Tells the debugger the address of a source variable.

    llvm.intr.dbg.declare #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">>
        = %p : !llvm.ptr
    """

    value: Value = operand(Pointer, key="addr")


class DbgLabel(Op, name="llvm.intr.dbg.label"):
    """Tells the debugger where a source label is.

    llvm.intr.dbg.label #llvm.di_label<scope = #llvm.di_file<"a.c" in "">>
    """

    syntax = "$label attr-dict"
    label: ir.Attribute = attribute(metadata.kind("di_label"))
