"""Arithmetic, comparisons and selection."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Commutative,
    Derived,
    IntEnum,
    NoEffects,
    Pure,
    SameOperandsAndResultType,
    SameType,
    SameTypeOperands,
    Value,
    attribute,
    integer_of,
    kinds,
    operand,
    returns,
)
from irkit.dialects.llvm.attributes import FastMath, MayOverflow
from irkit.dialects.llvm.constraints import Bools, Compatible, Floats, Integers, Pointers
from irkit.ir.strings import quote
from irkit.text import Parser


class IntegerBinary(NoEffects, SameOperandsAndResultType):
    lhs: Value = operand(Integers)
    rhs: Value = operand(Integers)
    result: Value = returns(Integers, key="res")
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class _Wrapping(IntegerBinary, Pure, MayOverflow):
    syntax = "$lhs `,` $rhs ($overflow^)? attr-dict `:` type($result)"


class _MayBeExact(IntegerBinary):
    """With `exact`, losing any set bit gives poison."""

    is_exact: bool = attribute(kinds.Unit, key="isExact", default=False, kw_only=True)
    syntax = "(`exact` $is_exact^)? $lhs `,` $rhs attr-dict `:` type($result)"


class _UnsignedDivision(IntegerBinary):
    def is_speculatable(self) -> bool:
        return _divisor(self) not in (None, 0)


class _SignedDivision(IntegerBinary):
    def is_speculatable(self) -> bool:
        return _divisor(self) not in (None, 0, -1)


class FloatBinary(Pure, SameOperandsAndResultType, FastMath):
    lhs: Value = operand(Floats)
    rhs: Value = operand(Floats)
    result: Value = returns(Floats, key="res")
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class Add(_Wrapping, Commutative, name="llvm.add"):
    """Integer addition.

    %r = llvm.add %a, %b overflow<nsw> : i32
    """


class Sub(_Wrapping, name="llvm.sub"):
    """Integer subtraction.

    %r = llvm.sub %a, %b : i32
    """


class Mul(_Wrapping, Commutative, name="llvm.mul"):
    """Integer multiplication.

    %r = llvm.mul %a, %b : i32
    """


class Shl(_Wrapping, name="llvm.shl"):
    """Shifts left. A shift by the width or more gives poison.

    %r = llvm.shl %a, %b : i32
    """


def _divisor(op: IntegerBinary) -> int | None:
    """A constant's attribute may have more bits than its result."""
    number, type = integer_of(op.rhs), ir.element_type(op.rhs.type)
    return type.wrap(number) if number and isinstance(type, ir.IntegerType) else number


class UDiv(_MayBeExact, _UnsignedDivision, name="llvm.udiv"):
    """Unsigned division.

    %r = llvm.udiv %a, %b : i32
    """


class SDiv(_MayBeExact, _SignedDivision, name="llvm.sdiv"):
    """Signed division, rounding towards zero.

    %r = llvm.sdiv exact %a, %b : i32
    """


class URem(_UnsignedDivision, name="llvm.urem"):
    """The remainder of unsigned division.

    %r = llvm.urem %a, %b : i32
    """


class SRem(_SignedDivision, name="llvm.srem"):
    """The remainder of signed division, with the sign of the dividend.

    %r = llvm.srem %a, %b : i32
    """


class LShr(_MayBeExact, Pure, name="llvm.lshr"):
    """Shifts right, filling with zeros.

    %r = llvm.lshr %a, %b : i32
    """


class AShr(_MayBeExact, Pure, name="llvm.ashr"):
    """Shifts right, filling with the sign bit.

    %r = llvm.ashr %a, %b : i32
    """


class And(IntegerBinary, Pure, name="llvm.and"):
    """Bitwise and.

    %r = llvm.and %a, %b : i32
    """


class Or(IntegerBinary, Pure, name="llvm.or"):
    """Bitwise or. With `disjoint`, a bit that is set in both operands gives poison.

    %r = llvm.or %a, %b : i32
    """

    is_disjoint: bool = attribute(kinds.Unit, key="isDisjoint", default=False, kw_only=True)
    syntax = "(`disjoint` $is_disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)"


class XOr(IntegerBinary, Pure, name="llvm.xor"):
    """Bitwise exclusive or.

    %r = llvm.xor %a, %b : i32
    """


class FAdd(FloatBinary, name="llvm.fadd"):
    """Floating-point addition.

    %r = llvm.fadd %x, %y : f32
    """


class FSub(FloatBinary, name="llvm.fsub"):
    """Floating-point subtraction.

    %r = llvm.fsub %x, %y : f32
    """


class FMul(FloatBinary, name="llvm.fmul"):
    """Floating-point multiplication.

    %r = llvm.fmul %x, %y : f32
    """


class FDiv(FloatBinary, name="llvm.fdiv"):
    """Floating-point division.

    %r = llvm.fdiv %x, %y : f32
    """


class FRem(FloatBinary, name="llvm.frem"):
    """The remainder of floating-point division, as C's `fmod` gives it.

    %r = llvm.frem %x, %y : f32
    """


class FNeg(Pure, SameOperandsAndResultType, FastMath, name="llvm.fneg"):
    """Flips the sign of a float.

    %r = llvm.fneg %x : f32
    """

    value: Value = operand(Floats, key="operand")
    result: Value = returns(Floats, key="res")
    syntax = "$value attr-dict `:` type($result)"


class Freeze(Pure, SameOperandsAndResultType, name="llvm.freeze"):
    """Turns undef or poison into some fixed value, and leaves other values alone.

    %r = llvm.freeze %a : i32
    """

    value: Value = operand(Compatible, key="val")
    result: Value = returns(Compatible, key="res")
    syntax = "$value attr-dict `:` type($value)"


class _Predicate(IntEnum):
    """Unlike other enumerations, it is written in quotes."""

    def parse(self, parser: Parser) -> ir.Attribute:
        start, case = parser.pos, parser.string()
        if case not in self.cases:
            message = f"'{case}' is an incorrect value of the 'predicate' attribute"
            raise parser.op_error(message, start)
        return self.cases[case]

    def format(self, attribute: ir.Attribute) -> str:
        return quote(self.unwrap(attribute))


def _bools_like(type: ir.Type) -> ir.Type:
    return ir.with_element(type, ir.i1) if isinstance(type, ir.VectorType) else ir.i1


class Comparison(Pure, SameTypeOperands):
    result: Value = returns(Bools, key="res")
    syntax = "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)"
    rules = (
        Derived(
            "result",
            "lhs",
            _bools_like,
            "result type has i1 element type and same shape as operands",
        ),
    )


class ICmp(Comparison, name="llvm.icmp"):
    """Compares integers or pointers.

    %r = llvm.icmp "slt" %a, %b : i32
    """

    predicate: str = attribute(_Predicate("eq ne slt sle sgt sge ult ule ugt uge"))
    lhs: Value = operand(Integers | Pointers)
    rhs: Value = operand(Integers | Pointers)


class FCmp(Comparison, FastMath, name="llvm.fcmp"):
    """Compares floats. If either is NaN, an `o` predicate fails and a `u` predicate holds.

    %r = llvm.fcmp "olt" %x, %y : f32
    """

    predicate: str = attribute(
        _Predicate("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true")
    )
    lhs: Value = operand(Floats)
    rhs: Value = operand(Floats)


class Select(Pure, FastMath, name="llvm.select"):
    """The first value where the condition holds, and else the second.

    %r = llvm.select %c, %a, %b : i1, i32
    """

    condition: Value = operand(Bools)
    true_value: Value = operand(Compatible, key="trueValue")
    false_value: Value = operand(Compatible, key="falseValue")
    result: Value = returns(Compatible, key="res")
    syntax = """$condition `,` $true_value `,` $false_value attr-dict
        `:` type($condition) `,` type($result)"""
    rules = (SameType("true_value", "false_value", "result"),)
