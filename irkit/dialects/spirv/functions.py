"""Functions, calls and returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Call,
    Function,
    Invalid,
    Op,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    optional_returns,
    region,
    variadic,
)
from irkit.define.traits import LeavesFunction
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.attributes import Linkage, LinkageAttributes
from irkit.dialects.spirv.constraints import AnyValue
from irkit.dialects.spirv.decorations import MORE_PARAMETER_KEY, PARAMETER_KEY
from irkit.dialects.spirv.general import GeneralOp
from irkit.dialects.spirv.instruction import InFunction, InModule, Instruction
from irkit.dialects.spirv.long_enums import Decoration
from irkit.dialects.spirv.types import ArrayType, PointerType
from irkit.dialects.spirv.variables import buffer_pointer_in
from irkit.ir.attributes import spell_symbol
from irkit.text import Parser, Printer
from irkit.text.syntax.functions import format_header, parse_header


class Return(InFunction, Pure, LeavesFunction, Instruction, name="spirv.Return"):
    """Leaves a function that has no result, from any depth."""

    syntax = "attr-dict"


class ReturnValue(InFunction, Pure, LeavesFunction, Instruction, name="spirv.ReturnValue"):
    """Leaves a function with its result, from any depth."""

    value: Value = operand(AnyValue)
    syntax = "$value attr-dict `:` type($value)"


class Func(InModule, Function, name="spirv.func"):
    """A function with at most one result. One without a body is imported by its linkage.

    spirv.func @twice(%n: i32) -> i32 "Inline" {
      %r = spirv.IAdd %n, %n : i32
      spirv.ReturnValue %r : i32
    }
    """

    sym_name: str = attribute(kinds.SymbolName)
    function_type: ir.FunctionType = attribute(kinds.FunctionSignature)
    function_control: frozenset[str] = attribute(enums.FunctionControl.kind())
    body: ir.Region = region(default=None)
    arg_attrs: Sequence[ir.DictionaryAttr] | None = attribute(kinds.DictionaryArray, default=None)
    res_attrs: Sequence[ir.DictionaryAttr] | None = attribute(kinds.DictionaryArray, default=None)
    linkage_attributes: LinkageAttributes | None = attribute(Linkage, default=None)

    @property
    def signature(self) -> ir.FunctionType:
        return self.function_type

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = {"sym_name": kinds.SymbolName.parse(parser)}
        header = parse_header(parser, attributes)
        attributes["function_type"] = ir.FunctionType(header.inputs, header.results)
        attributes["function_control"] = enums.FunctionControl.parse_quoted(parser)
        parser.attr_dict_with_keyword(attributes)
        body = parser.region(header.arguments) if parser.peek("{") else ir.Region()
        return cls.create((), (), attributes, [body])

    def format(self, printer: Printer) -> str:
        spelled = "sym_name", "function_type", "function_control", "arg_attrs", "res_attrs"
        return (
            f" {spell_symbol(self.sym_name)}"
            + format_header(printer, self, self.signature, self.body.arguments)
            + f' "{enums.FunctionControl(self.function_control).word}"'
            + printer.attr_dict(self, spelled, keyword=True)
            + ("" if self.body.is_empty else " " + printer.region(self.body, entry_arguments=False))
        )

    def needs_own_frame(self) -> bool:
        """Debug information that ties itself to this function must not move into another."""
        return any(
            isinstance(op, GeneralOp) and op.form.name == "DebugFunctionDefinition"
            for op in self.children()
        )

    def parameter_attributes(self, position: int) -> Mapping[str, ir.Attribute]:
        array = self.attributes.get("arg_attrs")
        attributes = array.items[position] if isinstance(array, ir.ArrayAttr) else None
        return attributes.mapping if isinstance(attributes, ir.DictionaryAttr) else {}

    def verify(self) -> None:
        if len(self.signature.results) > 1:
            raise Invalid("cannot have more than one result")
        for position, type in enumerate(self.signature.inputs):
            verify_aliasing(type, self.parameter_attributes(position))
        for op in self.walk():
            if op.is_terminator:
                _verify_return(op, self.signature.results)


def verify_aliasing(type: ir.Type, attributes: Mapping[str, ir.Attribute]) -> None:
    """MLIR's rule for a parameter's one decoration. Compilers emit others, which go elsewhere."""
    if not isinstance(type, PointerType) or MORE_PARAMETER_KEY in attributes:
        return
    found = attributes.get(PARAMETER_KEY)
    decoration = found.case if isinstance(found, Decoration) else None
    if isinstance(type.pointee, PointerType):
        if buffer_pointer_in(type.pointee) and decoration not in (
            "AliasedPointer",
            "RestrictPointer",
        ):
            raise Invalid(
                "with a pointer points to a physical buffer pointer must be decorated either "
                "'AliasedPointer' or 'RestrictPointer'"
            )
    elif buffer_pointer_in(type.pointee if isinstance(type.pointee, ArrayType) else type):
        if decoration not in ("Aliased", "Restrict"):
            raise Invalid(
                "with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'"
            )


def _verify_return(op: Op, results: Sequence[ir.Type]) -> None:
    if isinstance(op, Return) and results:
        raise Invalid("cannot be used in functions returning value", at=op)
    if isinstance(op, ReturnValue) and op.operands:
        if not results:
            raise Invalid("returns 1 value but enclosing function requires 0 results", at=op)
        if op.value.type is not results[0]:
            raise Invalid(
                f" return value's type ('{op.value.type}') mismatch with "
                f"function's result type ('{results[0]}')",
                at=op,
            )


class FunctionCall(InFunction, Call, Instruction, name="spirv.FunctionCall"):
    """Calls a function of the same module."""

    callee: str = attribute(kinds.FlatSymbolRef)
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    arg_attrs: Sequence[ir.DictionaryAttr] | None = attribute(kinds.DictionaryArray, default=None)
    res_attrs: Sequence[ir.DictionaryAttr] | None = attribute(kinds.DictionaryArray, default=None)
    result: Value | None = optional_returns(AnyValue, key="return_value")
    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"
    example = """spirv.func @forever() "None" {
          OP @forever() : () -> ()
          spirv.Return
        }"""

    @property
    def target(self) -> str:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        callee = symbols.lookup(self, self.callee)
        if not isinstance(callee, Func):
            raise Invalid(f"callee function '{self.callee}' not found in nearest symbol table")
        inputs, results = callee.signature.inputs, callee.signature.results
        if len(inputs) != len(self.operands):
            raise Invalid(
                f"has incorrect number of operands for callee: expected {len(inputs)}, "
                f"but provided {len(self.operands)}"
            )
        for position, (type, value) in enumerate(zip(inputs, self.operands, strict=True)):
            if type is not value.type:
                raise Invalid(
                    f"operand type mismatch: expected operand type '{type}', "
                    f"but provided '{value.type}' for operand number {position}"
                )
        if len(results) != len(self.results):
            raise Invalid(
                f"has incorrect number of results has for callee: expected {len(results)}, "
                f"but provided {len(self.results)}"
            )
        if self.result is not None and self.result.type is not results[0]:
            raise Invalid(
                f"result type mismatch: expected '{results[0]}', but provided '{self.result.type}'"
            )
