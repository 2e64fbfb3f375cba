"""Slices, padding and reshapes of tensors with static shapes, for the patterns to share."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import tensor
from irkit.dialects.linalg.maps import shape_of
from irkit.lowerings.linalg.rewriter import Read, tensor_type

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.dialects.arith.sizes import Size
    from irkit.lowerings.linalg.rewriter import LinalgRewriter
    from irkit.lowerings.linalg.scalars import Scalar


def sliced(
    rewriter: LinalgRewriter,
    source: ir.Value,
    sizes: Sequence[int],
    offsets: Sequence[Size] = (),
    strides: Sequence[int] = (),
) -> ir.Value:
    source = rewriter.converted(source)
    if tuple(sizes) == shape_of(source):
        return source
    offsets, strides = offsets or [0] * len(sizes), strides or [1] * len(sizes)
    return rewriter.emit(tensor.ExtractSlice.of(source, offsets, sizes, strides))


def padded(
    rewriter: LinalgRewriter,
    source: ir.Value,
    border: Scalar,
    edges: Sequence[Sequence[int]],
    steps: Sequence[int],
) -> ir.Value:
    """With elements `steps` apart, and a low and a high edge that cut where they are negative."""
    shape, firsts, counts, offsets = [], [], [], []
    for size, (low, high), step in zip(shape_of(source), edges, steps, strict=True):
        shape.append(max(low + max((size - 1) * step + 1, 0) + high, 0))
        firsts.append(first := max(-(low // step), 0))
        counts.append(min(size, -((low - shape[-1]) // step)) - first)
        offsets.append(low + first * step)
    if counts == shape:
        return sliced(rewriter, source, counts, firsts)
    type = tensor_type(source).replace(shape=tuple(shape))
    canvas = rewriter.filled(rewriter.empty(type), border)
    if min(counts) <= 0:
        return canvas
    kept = sliced(rewriter, source, counts, firsts)
    return rewriter.emit(tensor.InsertSlice.of(kept, canvas, offsets, counts, steps))


def flipped(source: ir.Value, dimensions: Collection[int], loops: Sequence[int]) -> Read:
    """A read along `loops`, which runs backwards in some dimensions."""
    at = [
        ir.AffineDim(loop) * -1 + (size - 1) if i in dimensions and size else loop
        for i, (loop, size) in enumerate(zip(loops, shape_of(source), strict=True))
    ]
    return Read(source, at)


def _groups(shape: Sequence[int], cuts: Collection[int]) -> list[list[int]]:
    """A new group starts where the product of the sizes so far is one of `cuts`."""
    groups: list[list[int]] = []
    for i, size in enumerate(shape):
        if not groups or (size != 1 and math.prod(shape[:i]) in cuts):
            groups.append([])
        groups[-1].append(i)
    return groups


def reshaped(rewriter: LinalgRewriter, source: ir.Value, shape: Sequence[int]) -> ir.Value:
    """Merges dimensions no further than the two shapes need, and then splits them."""
    source, old = rewriter.converted(source), shape_of(source)
    if old == tuple(shape):
        return source
    before, after = ({math.prod(each[:i]) for i in range(len(each))} for each in (old, shape))
    cuts = (before & after) - {1}
    merged, split = (_groups(each, cuts) if old and shape else [] for each in (old, shape))
    if len(merged) < len(old):
        source = rewriter.emit(tensor.CollapseShape.of(source, merged))
    if len(split) < len(shape):
        source = rewriter.emit(tensor.ExpandShape.of(source, split, shape))
    return source
