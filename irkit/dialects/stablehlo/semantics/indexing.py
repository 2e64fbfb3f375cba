"""Gathers and scatters."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import without
from irkit.dialects.stablehlo.indexing import gathered_shape
from irkit.dialects.stablehlo.semantics.reductions import fitted, sole_kernel, sole_ufunc, widened
from irkit.dialects.stablehlo.semantics.running import Body, integers_in, poisoned, runs
from irkit.dialects.stablehlo.semantics.shapes import checked, sizes_in
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import dense_strides
from irkit.interpret.tensors import arranging
from irkit.interpret.tensors.convolving import slide, transpose, zeros
from irkit.interpret.tensors.numbers import Array
from irkit.interpret.tensors.values import Tensor, make_room

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine


def _starts(
    machine: Machine, numbers: hlo.GatherDimensions, given: Tensor, rank: int
) -> list[Array]:
    """For each dimension of the operand, where each index starts. All have the batch's shape."""
    indices, vector = integers_in(machine, given, "its indices"), numbers.index_vector_dim
    columns = indices[None] if vector == indices.ndim else np.moveaxis(indices, vector, 0)
    batch = columns.shape[1:]
    starts = [np.zeros((), np.int64)] * rank
    for column, axis in zip(columns, numbers.start_index_map, strict=True):
        starts[axis] = column
    counters = np.indices(batch, sparse=True)
    paired = zip(numbers.operand_batching_dims, numbers.start_indices_batching_dims, strict=True)
    for axis, other in paired:
        starts[axis] = counters[other - (other > vector)]
    return [np.broadcast_to(start, batch) for start in starts]


def _batch_first(numbers: hlo.GatherDimensions, rank: int) -> list[int]:
    return [*without(range(rank), numbers.offset_dims), *numbers.offset_dims]


@runs(hlo.Gather, hlo.DynamicGather)
def gather(machine: Machine, op: Any, input: Tensor, indices: Tensor, *given: Tensor) -> Tensor:
    numbers, sizes = op.dimension_numbers, sizes_in(machine, *given) if given else op.slice_sizes
    shape = checked(gathered_shape, numbers, input.shape, indices.shape, sizes)
    if 0 in make_room(machine, shape, input.element):
        return zeros(input.element, shape)
    if 0 in sizes:  # an element is taken from an empty slice
        return zeros(input.element, shape).poisoned()
    if not input.shape:
        return input.broadcast(shape)
    starts = _starts(machine, numbers, indices, len(sizes))
    room = np.subtract(input.shape, sizes)
    starts = [np.clip(start, 0, most) for start, most in zip(starts, room, strict=True)]
    order = _batch_first(numbers, len(shape))
    found = arranging.gather(machine, input, starts, sizes)
    return transpose(found.reshaped([shape[axis] for axis in order]), np.argsort(order).tolist())


@runs(hlo.TorchIndexSelect)
def torch_index_select(machine: Machine, op: Any, input: Tensor, index: Tensor) -> Tensor:
    axis, batch = op.axes(len(input.shape), len(index.shape))
    before, after, picked = input.shape[:axis], input.shape[axis + 1 :], index.shape[batch:]
    starts = list(np.indices((*before, math.prod(picked), *after), sparse=True))
    sizes = (*index.shape[:batch], *[1] * (axis - batch), math.prod(picked), *[1] * len(after))
    starts[axis] = integers_in(machine, index, "its index").reshape(sizes)
    return arranging.gather(machine, input, starts).reshaped((*before, *picked, *after))


def _combine_at(
    machine: Machine, body: Body, tensors: Sequence[Tensor], places: Array, news: Sequence[Tensor]
) -> list[Tensor]:
    """Combine each of `news`, in turn, into its row-major place."""
    shape = tensors[0].shape
    if ufunc := sole_ufunc(body, *tensors, *news):
        machine.charge_array(tensors[0].size + 4 * len(places))
        data = tensors[0].data.flatten()
        with np.errstate(all="ignore"):
            ufunc.at(data, places, news[0].data)
        return [fitted(data.reshape(shape), tensors[0].element)]
    machine.charge_array(len(places), 4)
    order = np.argsort(places, kind="stable")
    firsts = np.flatnonzero(np.diff(places[order], prepend=-1))
    ends = np.append(firsts[1:], len(places))
    if body.block.terminator.operands == body.block.arguments[len(news) :]:  # the last one counts
        firsts = ends - 1
    tensors = [tensor.reshaped(shape or (1,)) for tensor in tensors]
    while len(firsts):  # each round takes the next update of every place that has one
        taken = order[firsts]
        index = np.unravel_index(places[taken], shape or (1,))
        found = body(*[x.part(index) for x in tensors], *[x.part((taken,)) for x in news])
        tensors = [x.updated(machine, index, y) for x, y in zip(tensors, found, strict=True)]
        is_left = firsts + 1 < ends
        firsts, ends = firsts[is_left] + 1, ends[is_left]
    return [tensor.reshaped(shape) for tensor in tensors]


def _poisoned_at(tensors: Sequence[Tensor], places: Array) -> list[Tensor]:
    where = np.zeros(tensors[0].size, bool)
    where[places] = True
    return [poisoned(tensor, where.reshape(tensor.shape)) for tensor in tensors]


@runs(hlo.Scatter)
def scatter(machine: Machine, op: hlo.Scatter, body: Body, *operands: Tensor) -> list[Tensor]:
    """Like XLA, this drops a whole window if part of it is out of bounds."""
    count, numbers = len(op.results), op.scatter_dimension_numbers.as_gather()
    inputs, updates = (widened(machine, x, op) for x in (operands[:count], operands[count + 1 :]))
    shape, total = inputs[0].shape, updates[0].size
    if not (total and inputs[0].size):
        return inputs
    updates = [transpose(x, _batch_first(numbers, len(x.shape))) for x in updates]
    whole = make_room(machine, updates[0].shape, ir.i64)
    depth = len(numbers.offset_dims)
    windowed = without(
        range(len(shape)), numbers.collapsed_slice_dims + numbers.operand_batching_dims
    )
    offsets = dict(zip(windowed, np.indices(whole[len(whole) - depth :], sparse=True), strict=True))
    places: Any = np.int64(0)
    fits: Any = True
    is_inside: Any = True
    starts = _starts(machine, numbers, operands[count], len(shape))
    for axis, (bound, pitch) in enumerate(zip(shape, dense_strides(shape), strict=True)):
        start, offset = starts[axis][(..., *[None] * depth)], offsets.get(axis, np.int64(0))
        fits = fits & (start >= 0) & (start <= bound - offset.size)
        places = places + (start + offset) * pitch
        if machine.is_strict:
            is_inside = is_inside & (start >= -offset) & (start < bound - offset)
    places, fits, is_inside = (np.broadcast_to(x, whole).ravel() for x in (places, fits, is_inside))
    news = [x.reshaped((total,)).part((fits,)) for x in updates]
    found = _combine_at(machine, body, inputs, places[fits], news) if fits.any() else inputs
    if not machine.is_strict:
        return found
    unique, counts = np.unique(places[fits], return_counts=True)
    if op.unique_indices and (counts > 1).any():
        raise UndefinedBehavior("writes to one place twice, though it has unique_indices")
    contested = unique[counts > 1] if sole_kernel(body) is None else unique[:0]
    return _poisoned_at(found, np.concatenate([contested, places[is_inside & ~fits]]))


@runs(hlo.SelectAndScatter)
def select_and_scatter(
    machine: Machine, op: Any, keeps: Body, body: Body, input: Tensor, source: Tensor, init: Tensor
) -> list[Tensor]:
    [source], [init], window = (
        widened(machine, [source], op),
        widened(machine, [init], op),
        op.window,
    )
    make_room(machine, input.shape, ir.i64)
    numbered = Tensor(np.arange(input.size).reshape(input.shape), ir.i64)
    values = slide(machine, input, zeros(input.element), *window)
    numbers = slide(machine, numbered, Tensor.full(-1, ir.i64), *window)
    best, place = zeros(input.element, source.shape).data, np.full(source.shape, -1)
    is_unknown = False
    for offset in np.ndindex(window.sizes):
        index = (*[slice(None)] * len(offset), *offset)
        value, number = values.part(index), numbers.part(index).data
        [stays] = keeps(Tensor(best, input.element), value)
        moves = (number >= 0) & ((place < 0) | (stays.data == 0))
        best, place = np.where(moves, value.data, best), np.where(moves, number, place)
        is_unknown |= stays.report_poison(machine)
    found = [init.broadcast(input.shape)]
    if (is_picked := place.ravel() >= 0).any():
        news = [source.reshaped((source.size,)).part((is_picked,))]
        found = _combine_at(machine, body, found, place.ravel()[is_picked], news)
    return [found[0].poisoned()] if is_unknown else found
