"""Reads and writes of windows that start where a tensor of indices says."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import scf, stablehlo, tensor
from irkit.dialects.linalg.building import open_loops
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.lowerings.linalg.bodies import call
from irkit.lowerings.linalg.rewriter import patterns
from irkit.lowerings.linalg.scalars import Scalar
from irkit.rewrite import Declined, Rewrite

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.lowerings.linalg.rewriter import LinalgRewriter


def _without(rank: int, *dropped: Sequence[int]) -> list[int]:
    return [i for i in range(rank) if not any(i in each for each in dropped)]


def _starts(
    rewriter: LinalgRewriter,
    indices: ir.Value,
    batch: Sequence[Scalar],
    vector_axis: int,
    dimensions: Sequence[int],
) -> dict[int, Scalar]:
    """One vector of the indices, by the dimension that each of its entries is for."""
    starts = {}
    for entry, dimension in enumerate(dimensions):
        at = list(batch)
        if vector_axis < len(shape_of(indices)):
            at.insert(vector_axis, rewriter.index(entry))
        starts[dimension] = rewriter.element(indices, at)
    return starts


def _batched(
    batch: Sequence[Scalar], vector_axis: int, dimensions: Sequence[int], of_indices: Sequence[int]
) -> dict[int, Scalar]:
    """The position in each dimension that runs in step with one of the indices."""
    pairs = zip(dimensions, of_indices, strict=True)
    return {dimension: batch[i - (i > vector_axis)] for dimension, i in pairs}


@patterns.add
def lower_gather(op: stablehlo.Gather, rewriter: LinalgRewriter) -> Rewrite:
    """gather(a, i) -> generic { yield a[clamp(i[batch]) + offset] }"""
    (source, indices), numbers = op.operands, op.dimension_numbers
    shape, rank, vector_axis = shape_of(source), len(shape_of(op.result)), numbers.index_vector_dim
    if 0 in shape:
        return Declined("it takes elements from a tensor that has none")
    spanned = _without(len(shape), numbers.collapsed_slice_dims, numbers.operand_batching_dims)

    def body() -> Scalar:
        counters = rewriter.counters(range(rank))
        batch = [counters[i] for i in _without(rank, numbers.offset_dims)]
        batching = numbers.operand_batching_dims, numbers.start_indices_batching_dims
        at = _batched(batch, vector_axis, *batching)
        for i, x in _starts(rewriter, indices, batch, vector_axis, numbers.start_index_map).items():
            at[i] = x.clamped_index(0, shape[i] - max(op.slice_sizes[i], 1))
        for i, loop in zip(spanned, numbers.offset_dims, strict=True):
            at[i] = at[i] + counters[loop] if i in at else counters[loop]
        place = [at[i] if i in at else rewriter.index(0) for i in range(len(shape))]
        return rewriter.element(source, place)

    return rewriter.compute([], body)


def _update_windows(
    rewriter: LinalgRewriter,
    dests: Sequence[ir.Value],
    corner: Sequence[Scalar],
    sizes: Sequence[int],
    update: Callable[[Sequence[Scalar], Sequence[Scalar]], Sequence[Scalar]],
) -> Sequence[ir.Value]:
    """`update` takes a position in the window, and the element there of each tensor."""
    offsets, ones = [index.value for index in corner], [1] * len(sizes)
    if all(size == 1 for size in sizes):
        old = [rewriter.element(dest, corner) for dest in dests]
        new = zip(update([rewriter.index(0)] * len(sizes), old), dests, strict=True)
        return [rewriter.emit(tensor.Insert(x.value, dest, offsets)) for x, dest in new]
    windows = rewriter.update(
        [rewriter.emit(tensor.ExtractSlice.of(dest, offsets, sizes, ones)) for dest in dests],
        list(map(element_of, dests)),
        [],
        lambda *old: update(rewriter.counters(range(len(sizes))), old),
    )
    pairs = zip(windows, dests, strict=True)
    return [rewriter.emit(tensor.InsertSlice.of(*pair, offsets, sizes, ones)) for pair in pairs]


def _scatter_window(
    op: stablehlo.Scatter, rewriter: LinalgRewriter, dests: Sequence[ir.Value], batch: list[Scalar]
) -> Sequence[ir.Value]:
    numbers, shape = op.scatter_dimension_numbers, shape_of(dests[0])
    spanned = _without(len(shape), numbers.inserted_window_dims, numbers.input_batching_dims)
    along = dict(zip(spanned, numbers.update_window_dims, strict=True))
    sizes = [shape_of(op.updates[0])[along[i]] if i in along else 1 for i in range(len(shape))]
    vector_axis, dimensions = numbers.index_vector_dim, numbers.scatter_dims_to_operand_dims
    batching = numbers.input_batching_dims, numbers.scatter_indices_batching_dims
    corner, fits = _batched(batch, vector_axis, *batching), rewriter.constant(ir.i1, True)
    for i, x in _starts(rewriter, op.scatter_indices, batch, vector_axis, dimensions).items():
        start = x.clamped_index(-1, shape[i])
        corner[i] = start.max(0).min(shape[i] - sizes[i])
        fits = fits & start.equals(corner[i])

    def update(offsets: Sequence[Scalar], old: Sequence[Scalar]) -> list[Scalar]:
        at = list(batch)
        for i, axis in along.items():
            at.insert(axis, offsets[i])
        old = [x.read_as(element_of(result)) for x, result in zip(old, op.results, strict=True)]
        given = [rewriter.element(updates, at) for updates in op.updates]
        return list(map(fits.choose, call(rewriter, op.regions[0], *old, *given), old))

    place = [corner[i] if i in corner else rewriter.index(0) for i in range(len(shape))]
    return _update_windows(rewriter, dests, place, sizes, update)


@patterns.add
def lower_scatter(op: stablehlo.Scatter, rewriter: LinalgRewriter) -> Rewrite:
    """scatter(a, i, u) { f } -> for each index: a[window] = f(a[window], u), if the window fits"""
    pairs = zip(op.inputs, op.results, strict=True)
    dests = [rewriter.converted_to(x, element_of(x), element_of(result)) for x, result in pairs]
    if 0 in (shape := shape_of(op.updates[0])):
        return dests
    counts = [
        shape[i] for i in _without(len(shape), op.scatter_dimension_numbers.update_window_dims)
    ]
    if not counts:
        return _scatter_window(op, rewriter, dests, [])
    bounds = [[rewriter.index(bound).value for bound in (0, count, 1)] for count in counts]
    with rewriter.at(op):
        loops = open_loops(bounds, dests, rewriter)
        batch = [Scalar(rewriter, loop.body.arguments[0]) for loop in loops]
        rewriter.insert(scf.Yield(_scatter_window(op, rewriter, loops[-1].carried, batch)))
    return loops[0].results
