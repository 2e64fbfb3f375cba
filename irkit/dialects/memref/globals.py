"""Buffers that last as long as the program."""

from __future__ import annotations

from irkit import ir
from irkit.define import Invalid, Pure, Symbol, Value, attribute, kinds, returns
from irkit.dialects.memref.types import StaticMemRef
from irkit.text import Directive, Parser, Printer

MemRefTypeAttribute = kinds.AnyTypeAttribute.requiring(
    "memref type attribute", lambda type: isinstance(type, ir.MemRefType)
)


def _not_static(type: ir.Type) -> str:
    return f"type should be static shaped memref, but got '{type}'"


class GlobalValue(Directive):
    """`memref<2xi32>`, then nothing, `= uninitialized` or `= dense<[1, 2]>`."""

    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Type, ir.Attribute | None]:
        type = parser.type()
        if not (isinstance(type, ir.MemRefType) and type.is_static):
            raise parser.op_error(_not_static(type), parser.op_offset)
        if not parser.accept("="):
            return type, None
        if parser.accept("uninitialized"):
            return type, ir.unit
        try:
            value = parser.attribute(ir.TensorType(type.shape, type.element))
        except ir.Invalid as fault:  # a memref may hold elements that a tensor cannot
            raise parser.op_error(fault.message, parser.op_offset) from None
        if not isinstance(value, ir.ElementsAttr):
            message = "initial value should be a unit or elements attribute"
            raise parser.op_error(message, parser.op_offset)
        return type, value

    @staticmethod
    def format(printer: Printer, type: ir.Type, value: ir.Attribute | None) -> str:
        if isinstance(value, ir.ElementsAttr):
            return f"{type.asm} = {value.untyped_asm}"
        return type.asm if value is None else f"{type.asm} = uninitialized"


class Global(Symbol, name="memref.global"):
    """A named buffer. With no initial value, not even `uninitialized`, it is defined elsewhere.

    memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>
    """

    sym_name: str = attribute(kinds.SymbolName)
    sym_visibility: str | None = attribute(kinds.String, default=None, kw_only=True)
    type: ir.MemRefType = attribute(MemRefTypeAttribute)
    initial_value: ir.Attribute | None = attribute(default=None)
    constant: bool = attribute(kinds.Unit, default=False)
    alignment: int | None = attribute(kinds.Alignment, default=None)
    syntax = """($sym_visibility^)? (`constant` $constant^)? $sym_name
        `:` custom<GlobalValue>($type, $initial_value) attr-dict"""

    def verify(self) -> None:
        type, value = self.type, self.initial_value
        if not type.is_static:
            raise Invalid(_not_static(type))
        if value is None or value is ir.unit:
            return
        if not isinstance(value, ir.ElementsAttr):
            raise Invalid(f"initial value should be a unit or elements attribute, but got {value}")
        if value.type.element is not type.element:
            raise Invalid(
                f"initial value element expected to be of type '{type.element}', "
                f"but was of type '{value.type.element}'"
            )
        if value.type.shape != type.shape:
            expected, found = (", ".join(map(str, t.shape)) for t in (type, value.type))
            raise Invalid(f"initial value shape expected to be {expected} but was {found}")


class GetGlobal(Pure, name="memref.get_global"):
    """The buffer of a `memref.global`. Writing to a constant one is undefined.

    memref.global @count : memref<i32> = dense<0>
    %count = memref.get_global @count : memref<i32>
    """

    symbol: str = attribute(kinds.FlatSymbolRef, key="name")
    result: Value = returns(StaticMemRef)
    syntax = "$symbol `:` type($result) attr-dict"

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        found = symbols.lookup(self, self.symbol)
        if not isinstance(found, Global):
            raise Invalid(f"'{self.symbol}' does not reference a valid global memref")
        if found.type is not self.result.type:
            raise Invalid(
                f"result type '{self.result.type}' does not match type '{found.type}' "
                f"of the global memref @{self.symbol}",
                culprit=self.result.type,
            )
