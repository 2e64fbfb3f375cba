"""Specialization constants, which the host may set before it runs a shader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    HasParent,
    ImplicitTerminator,
    Invalid,
    Op,
    Pure,
    Symbol,
    Terminator,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
)
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.attributes import SymbolArray
from irkit.dialects.spirv.constants import Constant, type_of_value
from irkit.dialects.spirv.constraints import AnyValue
from irkit.dialects.spirv.general import GlobalOp
from irkit.dialects.spirv.instruction import InFunction, InModule, Instruction, UsableInSpecConstant
from irkit.dialects.spirv.structs import is_composite, is_scalar, part_count, part_type
from irkit.ir import registry
from irkit.ir.attributes import spell_symbol
from irkit.text import Directive, Parser, Printer
from irkit.text.read.generic import read_generic


class SpecializationConstant(InModule, Symbol, Instruction):
    sym_name: str = attribute(kinds.SymbolName)

    @property
    def value_type(self) -> ir.Type:
        type = self.attributes["type"]
        assert isinstance(type, ir.Type)
        return type


class SpecConstant(SpecializationConstant, name="spirv.SpecConstant"):
    """A number with a default, which the host overrides by its `spec_id`."""

    default_value: ir.Attribute = attribute(kinds.TypedValue)
    example = "OP @size spec_id(0) = 64 : i32"

    @property
    def value_type(self) -> ir.Type:
        return type_of_value(self.default_value)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes: dict[str, ir.Attribute] = {"sym_name": kinds.SymbolName.parse(parser)}
        if parser.accept("spec_id"):
            parser.expect("(")
            attributes["spec_id"] = kinds.Kind("", ir.IntegerAttr).parse(parser)
            parser.expect(")")
        parser.expect("=")
        attributes["default_value"] = parser.attribute()
        return cls.create((), (), parser.attr_dict_with_keyword(attributes))

    def format(self, printer: Printer) -> str:
        text, spelled = " " + spell_symbol(self.sym_name), ["sym_name", "default_value"]
        if isinstance(number := self.attributes.get("spec_id"), ir.IntegerAttr):
            text += f" spec_id({number.value})"
            spelled.append("spec_id")
        return f"{text} = {self.default_value.asm}{printer.attr_dict(self, spelled, keyword=True)}"

    def verify(self) -> None:
        number = self.attributes.get("spec_id")
        if isinstance(number, ir.IntegerAttr) and number.value < 0:
            raise Invalid("SpecId cannot be negative")
        if not isinstance(self.default_value, ir.IntegerAttr | ir.FloatAttr):
            raise Invalid("default value can only be a bool, integer, or float scalar")
        if not is_scalar(self.value_type):
            raise Invalid("default value bitwidth disallowed")


class SpirvSymbols(Directive):
    @staticmethod
    def parse(parser: Parser) -> list[ir.Attribute]:
        return parser.separated(lambda: kinds.FlatSymbolRef.parse(parser))

    @staticmethod
    def format(_printer: Printer, symbols: Sequence[ir.Attribute]) -> str:
        return ", ".join([symbol.asm for symbol in symbols])


class _SpecComposite(SpecializationConstant):
    type: ir.Type = attribute(kinds.AnyTypeAttribute)

    def verify(self) -> None:
        if not is_composite(self.type):
            message = f"result type must be a composite type, but provided '{self.type}'"
            raise Invalid(message, bare=True)


class SpecConstantComposite(_SpecComposite, name="spirv.SpecConstantComposite"):
    """A composite of specialization constants."""

    constituents: Sequence[ir.SymbolRefAttr] = attribute(SymbolArray)
    syntax = "$sym_name ` ` `(` custom<SpirvSymbols>($constituents) `)` `:` $type"
    example = """spirv.SpecConstant @side = 8 : i32
        OP @square (@side, @side) : vector<2xi32>"""

    def verify(self) -> None:
        if (count := part_count(self.type)) is None:
            raise Invalid(f"unsupported composite type  '{self.type}'", bare=True)
        if count != len(self.constituents):
            raise Invalid(
                f"has incorrect number of operands: expected {count}, "
                f"but provided {len(self.constituents)}",
                bare=True,
            )

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        for position, name in enumerate(self.constituents):
            part, expected = symbols.lookup(self, name), part_type(self.type, position)
            if not isinstance(part, SpecializationConstant):
                raise Invalid(f"constituent {name} is not a spec constant", bare=True)
            if part.value_type is not expected:
                raise Invalid(
                    f"has incorrect types of operands: expected '{expected}', "
                    f"but provided '{part.value_type}'",
                    bare=True,
                )


class SpecConstantCompositeReplicate(
    _SpecComposite, name="spirv.EXT.SpecConstantCompositeReplicate"
):
    """A composite whose parts are all one specialization constant."""

    constituent: ir.SymbolRefAttr = attribute(kinds.SymbolRef)
    syntax = "$sym_name ` ` `(` $constituent `)` `:` $type"
    example = """spirv.SpecConstant @side = 8 : i32
        OP @square (@side) : vector<2xi32>"""

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        part = symbols.lookup(self, self.constituent)
        if part is None:
            raise Invalid("splat spec constant reference defining constituent not found", bare=True)
        if not isinstance(part, SpecConstant):
            raise Invalid("constituent is not a spec constant", bare=True)
        if part_count(self.type) != 0 and part.value_type is not part_type(self.type, 0):
            raise Invalid(
                f"constituent has incorrect type: expected '{part_type(self.type, 0)}', "
                f"but provided '{part.value_type}'",
                bare=True,
            )


class ReferenceOf(Pure, name="spirv.mlir.referenceof"):
    """The value of a specialization constant, or of a `spirv.GlobalOp`.

    spirv.SpecConstant @size = 64 : i32
    %r = spirv.mlir.referenceof @size : i32
    """

    spec_const: str = attribute(kinds.FlatSymbolRef)
    result: Value = returns(AnyValue, key="reference")
    syntax = "$spec_const attr-dict `:` type($result)"

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        constant = symbols.lookup(self, self.spec_const)
        if not isinstance(constant, SpecConstant | SpecConstantComposite | GlobalOp):
            raise Invalid("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol")
        if constant.value_type is not self.result.type:
            raise Invalid("result type mismatch with the referenced specialization constant's type")


class Yield(HasParent, Pure, Terminator, name="spirv.mlir.yield"):
    """Gives `spirv.SpecConstantOperation` its result."""

    value: Value = operand(key="operand")
    parents = ("spirv.SpecConstantOperation",)
    syntax = "attr-dict $value `:` type($value)"


class SpecConstantOperation(
    Pure,
    InFunction,
    ImplicitTerminator,
    Instruction,
    name="spirv.SpecConstantOperation",
    opcode=grammar.titled("OpSpecConstantOp").opcode,
):
    """One op on constants, worked out once the specialization constants are known."""

    body: ir.Region = region("one")
    result: Value = returns()
    terminator = "spirv.mlir.yield"
    example = """%one = spirv.Constant 1 : i32
        %r = OP wraps "spirv.IAdd"(%one, %one) : (i32, i32) -> i32"""

    @classmethod
    def wrapping(cls, op: Op) -> Self:
        body = ir.Region(ir.Block(ops=[op, Yield(op.results[0])]))
        return cls(body, result_types=[op.results[0].type])

    @property
    def wrapped(self) -> Op:
        return self.body.entry.ops[0]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        parser.expect("wraps")
        start, wrapped_class = parser.pos, registry.find_op(parser.string())
        op = None if wrapped_class is None else read_generic(parser, wrapped_class)
        if op is None or len(op.results) != 1:
            raise parser.op_error("invalid enclosed op", start)
        parser.locate(op, parser.trailing_location())
        return cls.wrapping(op).with_attributes(parser.attr_dict())

    def format(self, printer: Printer) -> str:
        op, declared = self.wrapped, self.wrapped.declaration.attribute_keys
        held = ir.DictionaryAttr.of({k: v for k, v in op.attributes.items() if k in declared})
        return (
            f' wraps "{op.name}"({printer.values(op.operands)})'
            + (f" <{held.asm}>" if held.entries else "")
            + f"{printer.attr_dict(op, declared)} : {printer.signature(op.operands, op.results)}"
            + printer.attr_dict(self)
        )

    def verify_regions(self) -> None:
        if len(self.body.entry.ops) != 2:
            raise Invalid("expected exactly 2 nested ops")
        if not isinstance(self.wrapped, UsableInSpecConstant):
            raise Invalid("invalid enclosed op")
        for value in self.wrapped.operands:
            if not isinstance(value.op, Constant | ReferenceOf | SpecConstantOperation):
                raise Invalid("invalid operand, must be defined by a constant operation")
