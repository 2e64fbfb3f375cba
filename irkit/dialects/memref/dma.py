"""Copies that run in the background, and are waited for through a tag.

As in MLIR they declare no effects, so passes assume the worst and move nothing across them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Self

from irkit import ir
from irkit.define import AnyMemRef, Index, Invalid, Op, Value, operand, signature_only, variadic
from irkit.dialects.memref.types import ranked
from irkit.text import Parser, Printer, Use


class Place(NamedTuple):
    """An element of a buffer."""

    memref: Value
    indices: Sequence[Value]

    def format(self, printer: Printer) -> str:
        return f"{printer.value(self.memref)}[{printer.values(self.indices)}]"


class Transfer(NamedTuple):
    source: Place
    target: Place
    length: Value
    tag: Place
    striding: Sequence[Value] = ()
    """Nothing, or the stride and the number of elements to copy at each."""


def _require_indices(values: Sequence[Value], message: str) -> None:
    for value in values:
        if value.type is not ir.index:
            raise Invalid(message, culprit=value)


def _read_place(parser: Parser) -> list[Use]:
    return [parser.operand(), *parser.operands("[]")]


class DmaStart(Op, name="memref.dma_start"):
    """Starts copying a number of elements from one place to another, optionally with a stride.

    memref.dma_start %m[%i, %j], %row[%i], %j, %row[%j]
        : memref<8x8xf32>, memref<8xf32>, memref<8xf32>
    """

    inputs: Sequence[Value] = variadic(key="operands")

    @classmethod
    def of(cls, transfer: Transfer) -> Self:
        source, target, length, tag, striding = transfer
        start, end, signal = ((place.memref, *place.indices) for place in (source, target, tag))
        return cls((*start, *end, length, *signal, *striding))

    @property
    def transfer(self) -> Transfer:
        """The operands, divided by the ranks of the memrefs. Raises `Invalid` if they cannot be."""
        operands, ranks = self.inputs, 0

        def require_enough() -> None:
            if len(operands) < ranks + 4:
                raise Invalid(f"expected at least {ranks + 4} operands")

        def place(role: str, earlier: int) -> Place:
            nonlocal ranks
            memref, first = operands[ranks + earlier], ranks + earlier + 1
            if not isinstance(memref.type, ir.MemRefType):
                raise Invalid(f"expected {role} to be of memref type", culprit=memref)
            ranks += memref.type.rank
            require_enough()
            indices = operands[first : first + memref.type.rank]
            _require_indices(indices, f"expected {role} indices to be of index type")
            return Place(memref, indices)

        require_enough()
        source, target = place("source", 0), place("destination", 1)
        length = operands[ranks + 2]
        _require_indices([length], "expected num elements to be of index type")
        tag = place("tag", 3)
        return Transfer(source, target, length, tag, operands[ranks + 4 :])

    @signature_only
    def verify(self) -> None:
        striding = self.transfer.striding
        if len(striding) not in (0, 2):
            raise Invalid("incorrect number of operands")
        _require_indices(
            striding, "expected stride and num elements per stride to be of type index"
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        source = _read_place(parser)
        parser.expect(",")
        target = _read_place(parser)
        parser.expect(",")
        target.append(parser.operand())  # the length, which is one more index
        parser.expect(",")
        tag = _read_place(parser)
        striding = parser.operands() if parser.accept(",") else []
        if len(striding) not in (0, 2):
            raise parser.op_error("expected two stride related operands", parser.op_offset)
        attributes = parser.attr_dict()
        parser.expect(":")
        types = parser.types()
        if len(types) != 3:
            raise parser.op_error("fewer/more types expected", parser.op_offset)
        operands = []
        for (memref, *indices), type in zip((source, target, tag + striding), types, strict=True):
            operands += [parser.resolve(memref, type), *parser.resolve_all(indices, ir.index)]
        return cls.create(operands, (), attributes)

    def format(self, printer: Printer) -> str:
        source, target, length, tag, striding = self.transfer
        parts = source.format(printer), target.format(printer), printer.value(length)
        parts_text = ", ".join([*parts, tag.format(printer), *map(printer.value, striding)])
        types = printer.types([source.memref, target.memref, tag.memref])
        return f" {parts_text}{printer.attr_dict(self)} : {types}"


class DmaWait(Op, name="memref.dma_wait"):
    """Blocks until the transfer with this tag has ended.

    memref.dma_wait %row[%i], %j : memref<8xf32>
    """

    tag: Value = operand(AnyMemRef, key="tagMemRef")
    indices: Sequence[Value] = variadic(Index, key="tagIndices")
    length: Value = operand(Index, key="numElements")
    syntax = "$tag `[` $indices `]` `,` $length attr-dict `:` type($tag)"

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != (rank := ranked(self.tag).rank):
            raise Invalid(
                "expected tagIndices to have the same number of elements as the tagMemRef rank, "
                f"expected {rank}, but got {len(self.indices)}"
            )
