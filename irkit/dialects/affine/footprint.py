"""An estimate of how much memory a loop touches."""

from __future__ import annotations

import math

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.compose import compose
from irkit.dialects.affine.ranges import Range, range_of


def _element_bytes(type: ir.Type) -> int | None:
    scalar = ir.element_type(type) if isinstance(type, ir.VectorType) else type
    if not isinstance(scalar, ir.IntegerType | ir.FloatType):
        return None
    return -(-scalar.width * (type.size if isinstance(type, ir.VectorType) else 1) // 8)


def _extent(ranges: list[Range], size: int) -> int | None:
    """How many positions along an axis lie between the first and the last that are touched."""
    ends = [end for known in ranges for end in known if end is not None]
    if len(ends) < 2 * len(ranges):
        return None if size == ir.DYNAMIC else size
    last = max(ends) if size == ir.DYNAMIC else min(max(ends), size - 1)
    return max(0, last - max(0, min(ends)) + 1)


def footprint(loop: affine.For) -> int | None:
    """The bytes in a box around the accessed part of each memref. None if one has no bound."""
    boxes: dict[ir.Value, list[list[Range]]] = {}
    for op in loop.walk():
        if isinstance(op, affine.Access):
            subscripts = compose(op.subscripts, op)
            axes = boxes.setdefault(op.memref, [[] for _ in subscripts.map.results])
            for ranges, subscript in zip(axes, subscripts.map.results, strict=True):
                ranges.append(range_of(subscript, subscripts))
    total = 0
    for memref, axes in boxes.items():
        factors = [_element_bytes(memref.type.element), *map(_extent, axes, memref.type.shape)]
        if None in factors:
            return None
        total += math.prod(factor or 0 for factor in factors)
    return total
