"""Ops that read and write the elements of a buffer."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyMemRef,
    Derived,
    Index,
    Invalid,
    Op,
    RankedOrUnrankedMemRef,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.memref.types import ranked
from irkit.ir.shaped import compatible_shapes
from irkit.text import Directive, Parser, Printer


class Load(Op, name="memref.load"):
    """The element at the given indices, which must be in bounds.

    %r = memref.load %m[%i, %j] : memref<8x8xf32>
    """

    memref: Value = operand(AnyMemRef)
    indices: Sequence[Value] = variadic(Index, default=())
    nontemporal: bool = attribute(kinds.Bool, default=False, stored=False)
    alignment: int | None = attribute(kinds.Alignment, default=None)
    result: Value = returns()
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"
    rules = (
        Derived(
            "result", "memref", ir.element_type, "result type matches element type of 'memref'"
        ),
    )
    effects = ir.READ

    @signature_only
    def verify(self) -> None:
        rank, count = ranked(self.memref).rank, len(self.indices)
        if count != rank:
            raise Invalid(f"incorrect number of indices for load, expected {rank} but got {count}")


class Store(Op, name="memref.store"):
    """Writes the element at the given indices, which must be in bounds.

    memref.store %x, %m[%i, %j] : memref<8x8xf32>
    """

    value: Value = operand()
    memref: Value = operand(AnyMemRef)
    indices: Sequence[Value] = variadic(Index, default=())
    nontemporal: bool = attribute(kinds.Bool, default=False, stored=False)
    alignment: int | None = attribute(kinds.Alignment, default=None)
    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"
    rules = (
        Derived(
            "value", "memref", ir.element_type, "type of 'value' matches element type of 'memref'"
        ),
    )
    effects = ir.WRITE

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise Invalid("store index operand count not equal to memref rank")


class Copy(Op, name="memref.copy"):
    """Copies every element to a buffer of the same shape, whose layout may differ.

    memref.copy %row, %row : memref<8xf32> to memref<8xf32>
    """

    source: Value = operand(RankedOrUnrankedMemRef)
    target: Value = operand(RankedOrUnrankedMemRef)
    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"
    effects = ir.READ | ir.WRITE

    @signature_only
    def verify(self) -> None:
        source, target = self.source.type, self.target.type
        if ir.element_type(source) is not ir.element_type(target):
            raise Invalid("requires the same element type for all operands", culprit=self.target)
        if not compatible_shapes([source, target]):
            raise Invalid("requires the same shape for all operands", culprit=self.target)


Locality = kinds.Int32.where(
    "whose minimum value is 0 whose maximum value is 3", lambda value: 0 <= value <= 3
)


class PrefetchHints(Directive):
    """`read, locality<3>, data`"""

    @staticmethod
    def parse(parser: Parser) -> tuple[bool, ir.Attribute, bool]:
        access = parser.keyword()
        for literal in ",", "locality", "<":
            parser.expect(literal)
        locality = Locality.parse(parser)
        parser.expect(">")
        parser.expect(",")
        cache = parser.keyword()
        if access not in ("read", "write"):
            raise parser.op_error("rw specifier has to be 'read' or 'write'", parser.op_offset)
        if cache not in ("data", "instr"):
            raise parser.op_error("cache type has to be 'data' or 'instr'", parser.op_offset)
        return access == "write", locality, cache == "data"

    @staticmethod
    def format(printer: Printer, is_write: bool, locality: int, is_data: bool) -> str:
        access, cache = "write" if is_write else "read", "data" if is_data else "instr"
        return f"{access}, locality<{locality}>, {cache}"


class Prefetch(Op, name="memref.prefetch"):
    """A hint to bring an element into a cache. Locality runs from 0, used once, to 3, kept close.

    memref.prefetch %row[%i], read, locality<3>, data : memref<8xf32>
    """

    memref: Value = operand(AnyMemRef)
    indices: Sequence[Value] = variadic(Index)
    is_write: bool = attribute(kinds.Bool, key="isWrite")
    locality: int = attribute(Locality, key="localityHint")
    is_data: bool = attribute(kinds.Bool, key="isDataCache")
    syntax = """$memref `[` $indices `]` `,` custom<PrefetchHints>($is_write, $locality, $is_data)
        attr-dict `:` type($memref)"""
    effects = ir.WRITE  # so that it is not removed as dead

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise Invalid("too few indices")
