"""Rectangular parts of a vector: what the extracts read and the inserts write."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import vector
from irkit.dialects.vector.matching import dense_of
from irkit.dialects.vector.shapes import dims_of, vector_type

Reader = vector.Extract | vector.ExtractStridedSlice
Writer = vector.Insert | vector.InsertStridedSlice

MOST_WRITTEN_OUT = 1 << 12
"""The most elements that a rewrite lists to change a few: a splat may stand for billions."""


class Part(NamedTuple):
    """The indices that it covers in each dimension of the whole."""

    spans: tuple[range, ...]
    shape: tuple[int, ...]

    @classmethod
    def of(cls, op: Reader | Writer) -> Part:
        """The op's position must be fixed."""
        whole, part = (op.source, op.result) if isinstance(op, Reader) else (op.dest, op.value)
        start = op.static_position if isinstance(op, vector.Extract | vector.Insert) else op.offsets
        shape, sizes = vector_type(whole).shape, [dim.size for dim in dims_of(part.type)]
        offsets = [*start] + [0] * (len(shape) - len(start))
        sizes = [1] * (len(shape) - len(sizes)) + sizes
        return cls(tuple([range(a, a + n) for a, n in zip(offsets, sizes, strict=True)]), shape)

    def overlaps(self, other: Part) -> bool:
        pairs = zip(self.spans, other.spans, strict=True)
        return all(a.start < b.stop and b.start < a.stop for a, b in pairs)

    def offsets_in(self, outer: Part) -> list[int] | None:
        """Where this starts within another part. None unless it is wholly inside."""
        pairs = list(zip(self.spans, outer.spans, strict=True))
        if all(b.start <= a.start and a.stop <= b.stop for a, b in pairs):
            return [a.start - b.start for a, b in pairs]
        return None

    def numbers(self) -> list[int]:
        """The row-major number, in the whole, of each element."""
        numbers = [0]
        for span, size in zip(self.spans, self.shape, strict=True):
            numbers = [number * size + index for number in numbers for index in span]
        return numbers


def raw_elements(value: ir.Value) -> Sequence[int] | None:
    """A constant's elements as `DenseElementsAttr.data` holds them. A scalar is a splat."""
    if dense := dense_of(value):
        return dense.data
    scalar, type = constant_of(value), value.type
    if not isinstance(scalar, ir.IntegerAttr | ir.FloatAttr):
        return None
    raw = scalar.bits if isinstance(scalar, ir.FloatAttr) else scalar.value
    if isinstance(type, ir.IntegerType | ir.IndexType):
        return (type.wrap(raw),)  # an LLVM constant may give the bits in another type
    return (raw,) if scalar.type is type else None


def with_part_replaced(op: Writer) -> ir.Attribute | None:
    """What inserting a constant into another gives, unless that would take too much memory."""
    if (whole := dense_of(op.dest)) is None:
        return None
    type, new = vector_type(op.dest), raw_elements(op.value)
    if new is None or type.is_scalable or type.size > MOST_WRITTEN_OUT:
        return None
    # A big constant is not copied if it is shared. MLIR asks this of `insert`'s result instead.
    shared = op.result if isinstance(op, vector.Insert) else op.dest
    if type.size > 256 and not shared.has_one_use:
        return None
    data = list(whole.expanded())
    for index, number in enumerate(Part.of(op).numbers()):
        data[number] = new[index % len(new)]
    return ir.DenseElementsAttr(type, tuple(data))
