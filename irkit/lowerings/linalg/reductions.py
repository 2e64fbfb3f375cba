"""Ops that fold many elements into one with a body of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import stablehlo
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.lowerings.linalg.bodies import call, scalar_of
from irkit.lowerings.linalg.rewriter import Read, any_shape, patterns, tensor_type
from irkit.lowerings.linalg.shaping import padded
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.dialects.stablehlo.windows import Window
    from irkit.lowerings.linalg.rewriter import LinalgRewriter
    from irkit.lowerings.linalg.scalars import Scalar


def _fold(
    op: ir.Op, rewriter: LinalgRewriter, reads: Sequence[Read], inits: Sequence[Scalar]
) -> Rewrite:
    """Any read beyond one for each init only bounds loops."""
    count, types = len(inits), list(map(tensor_type, op.results))

    def body(*scalars: Scalar) -> list[Scalar]:
        elements = [x.read_as(init.type) for x, init in zip(scalars, inits, strict=False)]
        return call(rewriter, op.regions[0], *scalars[-count:], *elements)

    starts = [init.to(type.element) for init, type in zip(inits, types, strict=True)]
    return rewriter.nest(types, reads, body, starts)


@any_shape.add
def lower_reduce(op: stablehlo.Reduce, rewriter: LinalgRewriter) -> Rewrite:
    """reduce(a, init) { f } -> generic ins(a) outs(fill(init)) { yield f(total, x) }"""
    dimensions = range(len(shape_of(op.inputs[0])))
    at = list(map(sorted(dimensions, key=lambda i: i in op.dimensions).index, dimensions))
    inits = [scalar_of(rewriter, init) for init in op.init_values]
    return _fold(op, rewriter, [Read(value, at) for value in op.inputs], inits)


def _sliding(window: Window) -> tuple[list[ir.AffineExpr], list[int]]:
    """Where a window reads, and the sizes of the loops that follow those over its positions."""
    at: list[ir.AffineExpr] = []
    sizes: list[int] = []
    for i, size in enumerate(window.sizes):
        at.append(ir.AffineDim(i) * window.strides[i])
        if size > 1:
            at[i] = at[i] + ir.AffineDim(len(window.sizes) + len(sizes)) * window.dilations[i]
            sizes.append(size)
    return at, sizes


@patterns.add
def lower_reduce_window(op: stablehlo.ReduceWindow, rewriter: LinalgRewriter) -> Rewrite:
    """reduce_window(a, init) { f } -> generic ins(pad(a, init)) outs(fill(init)) { f }"""
    at, sizes = _sliding(window := op.window)
    inits = [scalar_of(rewriter, init) for init in op.init_values]
    reads = [
        Read(padded(rewriter, value, init, window.padding, window.base_dilations), at)
        for value, init in zip(op.inputs, inits, strict=True)
    ]
    return _fold(op, rewriter, [*reads, rewriter.extent(sizes, len(at))], inits)


def _flat(rewriter: LinalgRewriter, at: Sequence[Scalar], shape: Sequence[int]) -> Scalar:
    position = rewriter.index(0)
    for index, size in zip(at, shape, strict=True):
        position = position * size + index
    return position.to(ir.i64)


def _selected(op: stablehlo.SelectAndScatter, rewriter: LinalgRewriter) -> ir.Value:
    """For each window, the flat position of the element that it selects, or -1 if it has none."""
    shape, rank = shape_of(op.input), len(shape_of(op.input))
    sizes, strides, padding, *_ = op.window

    def body(_: Scalar, best: Scalar, chosen: Scalar) -> list[Scalar]:
        counters, at = rewriter.counters(range(2 * rank)), []
        is_inside = rewriter.constant(ir.i1, True)
        for i, size in enumerate(shape):
            index = counters[i] * strides[i] + counters[rank + i] - padding[i][0]
            at.append(index.max(0).min(size - 1) if any(padding[i]) else index)
            is_inside = is_inside & index.equals(at[i]) if any(padding[i]) else is_inside
        element = rewriter.element(op.input, at)
        [stays] = call(rewriter, op.select, best, element)
        wins = is_inside & ((chosen < 0) | ~stays)
        return [wins.choose(element, best), wins.choose(_flat(rewriter, at, shape), chosen)]

    starts = [rewriter.constant(element_of(op.input), 0), rewriter.constant(ir.i64, -1)]
    types = [tensor_type(op.source).replace(element=start.type) for start in starts]
    return rewriter.nest(types, [rewriter.extent(sizes, rank)], body, starts)[1]


@patterns.add
def lower_select_and_scatter(op: stablehlo.SelectAndScatter, rewriter: LinalgRewriter) -> Rewrite:
    """select_and_scatter(a, s) -> a generic that selects in each window, and one that collects

    Each element asks the windows that cover it whether they selected it, so no two writes meet.
    """
    type, counts = tensor_type(op.result), shape_of(op.source)
    start = scalar_of(rewriter, op.init_value).to(type.element)
    if 0 in counts:
        return rewriter.filled(rewriter.empty(type), start)
    selected, (sizes, strides, padding, *_) = _selected(op, rewriter), op.window
    overlaps = [-(-size // stride) for size, stride in zip(sizes, strides, strict=True)]

    def body(_: Scalar, total: Scalar) -> Scalar:
        counters, at = rewriter.counters(range(2 * type.rank)), []
        exists = rewriter.constant(ir.i1, True)
        for i, count in enumerate(counts):
            last = (counters[i] + padding[i][0]) / strides[i]
            window = last + counters[type.rank + i] - (overlaps[i] - 1)
            at.append(window.max(0).min(count - 1))
            exists = exists & window.equals(at[i])
        here = _flat(rewriter, counters[: type.rank], type.shape)
        [more] = call(rewriter, op.scatter, total, rewriter.element(op.source, at))
        return (exists & rewriter.element(selected, at).equals(here)).choose(more, total)

    return rewriter.nest([type], [rewriter.extent(overlaps, type.rank)], body, [start])
