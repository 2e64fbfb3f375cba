"""The module, and its entry points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    IsolatedFromAbove,
    NoRegionArguments,
    NoTerminator,
    SingleBlock,
    Symbol,
    SymbolTable,
    attribute,
    kinds,
    region,
)
from irkit.dialects.spirv import enums, long_enums
from irkit.dialects.spirv.attributes import VCE, Int32Array, SymbolArray
from irkit.dialects.spirv.functions import Func
from irkit.dialects.spirv.general import GlobalOp
from irkit.dialects.spirv.instruction import InModule, Instruction
from irkit.dialects.spirv.specialization import SpirvSymbols
from irkit.dialects.spirv.variables import GlobalVariable
from irkit.ir.attributes import spell_symbol
from irkit.text import Directive, Parser, Printer

_MAIN = """spirv.func @main() "None" {
  spirv.Return
}
"""


class EntryPoint(InModule, Instruction, name="spirv.EntryPoint"):
    """Offers a function to the host, and lists the inputs and outputs that it uses."""

    execution_model: str = attribute(enums.ExecutionModel.quoted())
    fn: str = attribute(kinds.FlatSymbolRef)
    interface: Sequence[ir.SymbolRefAttr] = attribute(SymbolArray)
    syntax = "$execution_model $fn `` custom<SpirvInterface>($interface)"
    example = _MAIN + 'OP "GLCompute" @main'


def entry_function(op: ir.Op) -> str | None:
    """The function that an op makes an entry point, if it does."""
    if isinstance(op, GlobalOp) and op.instruction == "OpEntryPoint":
        return getattr(op.arguments[1], "root", None)
    return op.fn if isinstance(op, EntryPoint) else None


class SpirvInterface(Directive):
    @staticmethod
    def parse(parser: Parser) -> list[ir.Attribute]:
        return SpirvSymbols.parse(parser) if parser.accept(",") else []

    @staticmethod
    def format(_printer: Printer, symbols: Sequence[ir.Attribute]) -> str:
        return "".join([f", {symbol.asm}" for symbol in symbols])


class ExecutionMode(InModule, Instruction, name="spirv.ExecutionMode"):
    """Says how an entry point is run, such as the size of its workgroups."""

    fn: str = attribute(kinds.FlatSymbolRef)
    execution_mode: str = attribute(long_enums.ExecutionMode.quoted())
    values: Sequence[int] = attribute(Int32Array)
    syntax = "$fn $execution_mode `` custom<SpirvLiterals>($values)"
    example = _MAIN + 'OP @main "LocalSize", 64, 1, 1'


class SpirvLiterals(Directive):
    @staticmethod
    def parse(parser: Parser) -> list[ir.Attribute]:
        return parser.separated(lambda: kinds.Int32.parse(parser)) if parser.accept(",") else []

    @staticmethod
    def format(_printer: Printer, numbers: Sequence[int]) -> str:
        return "".join([f", {number}" for number in numbers])


_Requirements = kinds.Kind("version-capability-extension attribute", VCE)


class Module(
    IsolatedFromAbove,
    NoRegionArguments,
    NoTerminator,
    SingleBlock,
    SymbolTable,
    Symbol,
    name="spirv.module",
):
    """What one binary holds. To be serialized it must say what it requires.

    spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    }
    """

    addressing_model: str = attribute(enums.AddressingModel.kind())
    memory_model: str = attribute(enums.MemoryModel.kind())
    body: ir.Region = region()
    vce: VCE | None = attribute(_Requirements, key="vce_triple", default=None)
    sym_name: str | None = attribute(kinds.SymbolName, default=None)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = {"sym_name": kinds.SymbolName.parse(parser)} if parser.peek("@") else {}
        for key, enum in (
            ("addressing_model", enums.AddressingModel),
            ("memory_model", enums.MemoryModel),
        ):
            attributes[key] = enum.parse_keyword(
                parser, f"invalid {key} attribute specification: ", in_op=True
            )
        if parser.accept("requires"):
            attributes["vce_triple"] = _Requirements.parse(parser)
        parser.attr_dict_with_keyword(attributes)
        body = parser.region()
        return cls.create((), (), attributes, [ir.Region(ir.Block()) if body.is_empty else body])

    def format(self, printer: Printer) -> str:
        name = "" if self.sym_name is None else " " + spell_symbol(self.sym_name)
        return (
            f"{name} {self.addressing_model} {self.memory_model}"
            + (f" requires {self.vce.asm}" if self.vce else "")
            + printer.attr_dict(self, self.declaration.attribute_keys, keyword=True)
            + f" {printer.region(self.body)}"
        )

    def verify_regions(self) -> None:
        symbols, entries = ir.SymbolTables(), set[tuple[str, str]]()
        for op in self.children():
            if op.dialect != "spirv":
                raise Invalid("'spirv.module' can only contain spirv.* ops", at=op, bare=True)
            if isinstance(op, Func):
                _verify_function(op)
            elif isinstance(op, EntryPoint):
                _verify_entry_point(op, symbols)
                if (op.fn, op.execution_model) in entries:
                    raise Invalid("duplicate of a previous EntryPointOp", at=op, bare=True)
                entries.add((op.fn, op.execution_model))


def _verify_entry_point(op: EntryPoint, symbols: ir.SymbolTables) -> None:
    if not isinstance(symbols.lookup(op, op.fn), Func):
        raise Invalid(f"function '{op.fn}' not found in 'spirv.module'", at=op, bare=True)
    for name in op.interface:
        if not isinstance(symbols.lookup(op, name), GlobalVariable | GlobalOp):
            message = f"expected spirv.GlobalVariable symbol reference instead of'{name}'"
            raise Invalid(message, at=op, bare=True)


def _verify_function(function: Func) -> None:
    linkage = function.linkage_attributes
    if function.body.is_empty and not (linkage and linkage.linkage_type == "Import"):
        raise Invalid(
            "'spirv.module' cannot contain external functions without 'Import' "
            "linkage_attributes (LinkageAttributes)",
            at=function,
            bare=True,
        )
    for op in function.children():
        if op.dialect != "spirv":
            message = "functions in 'spirv.module' can only contain spirv.* ops"
            raise Invalid(message, at=op, bare=True)
