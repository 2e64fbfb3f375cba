"""Picking and placing elements: slices, windows, borders and gathers, with their bounds checked."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from irkit.interpret.errors import UndefinedBehavior, out_of_bounds
from irkit.interpret.layouts import dot
from irkit.interpret.tensors.values import Tensor, make_room, spread

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array

    Numbers = Sequence[int]


def slice_index(shape: Numbers, offsets: Numbers, sizes: Numbers, strides: Numbers) -> Any:
    """NumPy's index for a slice. An empty one may start just past the end."""
    axes = []
    for dimension, (bound, first, size, step) in enumerate(zip(shape, offsets, sizes, strides)):  # noqa: B905
        last = first + (size - 1) * step
        if size < 0:
            raise UndefinedBehavior(f"has the negative size {size}")
        if not (0 <= first < bound and 0 <= last < bound if size else 0 <= first <= bound):
            raise UndefinedBehavior(
                f"is out of bounds: offset {first}, size {size} and stride {step} "
                f"along dimension {dimension} of shape {list(shape)}"
            )
        step = step if step and size > 1 else 1
        end = first + size * step
        axes.append(slice(first, None if end < 0 else end, step))
    if all(step or size < 2 for size, step in zip(sizes, strides, strict=True)):
        return tuple(axes)
    lists = zip(offsets, sizes, strides, strict=True)
    return np.ix_(*[first + step * np.arange(size) for first, size, step in lists])


def reshape(tensor: Tensor, shape: Numbers) -> Tensor:
    if math.prod(shape) != tensor.size:
        raise UndefinedBehavior(f"reshapes {list(tensor.shape)} to {list(shape)}")
    return tensor.reshaped(shape)


def concatenate(machine: Machine, parts: Sequence[Tensor], axis: int) -> Tensor:
    first, marks = parts[0], None
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for part in parts:
        if (part.shape[:axis], part.shape[axis + 1 :]) != (before, after):
            raise UndefinedBehavior(f"joins shapes {list(first.shape)} and {list(part.shape)}")
    make_room(machine, (*before, sum(part.shape[axis] for part in parts), *after), first.element)
    if any(part.poison is not None for part in parts):
        each = [np.zeros(x.shape, np.uint8) if x.poison is None else x.poison for x in parts]
        marks = np.concatenate(each, axis)
    return Tensor(np.concatenate([part.data for part in parts], axis), first.element, marks)


def padded_shape(shape: Numbers, low: Numbers, high: Numbers, gaps: Numbers = ()) -> list[int]:
    lists = zip(shape, low, high, gaps or [0] * len(shape), strict=True)
    return [before + size + max(size - 1, 0) * gap + after for size, before, after, gap in lists]


def pad(
    machine: Machine,
    source: Tensor,
    border: Tensor,
    low: Numbers,
    high: Numbers,
    gaps: Numbers = (),
) -> Tensor:
    """`border`, broadcast, goes round the source and into `gaps` between its elements.

    A negative edge cuts elements off.
    """
    shape = make_room(machine, padded_shape(source.shape, low, high, gaps), source.element)
    kept, places = [], []
    for size, total, edge, gap in zip(source.shape, shape, low, gaps or [0] * len(low)):  # noqa: B905
        step = gap + 1
        first, end = max(-(edge // step), 0), min(-((edge - total) // step), size)
        count = max(end - first, 0)
        kept.append(slice(first, first + count))
        places.append(slice(start := edge + first * step, start + count * step, step))
    whole = border.moved(lambda array: spread(array, shape))
    return whole.updated(machine, tuple(places), source.part(tuple(kept)))


def linear_view(array: Array, origin: Numbers, moves: Sequence[Numbers], sizes: Numbers) -> Array:
    """A view in which a step along axis `i` moves by `moves[i]` through the array.

    An axis that moves nowhere has size 1, to be broadcast. None may be empty.
    """
    reaches = [[(size - 1) * step for step in move] for size, move in zip(sizes, moves)]  # noqa: B905
    for extreme in min, max:
        corner = [at + sum([extreme(r[i], 0) for r in reaches]) for i, at in enumerate(origin)]
        if not all(0 <= at < bound for at, bound in zip(corner, array.shape, strict=True)):
            out_of_bounds(corner, array.shape)
    shape = [size if any(reach) else 1 for size, reach in zip(sizes, reaches, strict=True)]
    strides = [dot(move, array.strides) * (n > 1) for move, n in zip(moves, shape, strict=True)]
    start: Any = (*[slice(at, None) for at in origin], ...)
    return as_strided(array[start], shape, strides)


def windows(source: Tensor, window: Numbers, strides: Numbers, dilations: Numbers) -> Tensor:
    """A view by the position of a window, and then by the position in it. Nothing is copied."""
    rank = len(source.shape)
    lists = zip(source.shape, window, strides, dilations, strict=True)
    counts = [max((size - (n - 1) * gap - 1) // step + 1, 0) for size, n, step, gap in lists]
    sizes = (*counts, *window)
    if not all(sizes):
        return Tensor.of([], source.element, sizes)
    steps = enumerate((*strides, *dilations))
    moves = [[step * (i == axis % rank) for i in range(rank)] for axis, step in steps]
    return source.moved(lambda array: linear_view(array, [0] * rank, moves, sizes))


def block_index(shape: Numbers, starts: Sequence[Any], sizes: Numbers = ()) -> tuple[Array, ...]:
    """NumPy's index for blocks of `sizes`, or for single elements, to gather or scatter them.

    `starts` has for each dimension an array or a number, and those broadcast together. Their
    dimensions come first, and then those of a block.
    """
    corners = np.broadcast_arrays(*starts)
    room = [bound - size for bound, size in zip(shape, sizes or [1] * len(shape), strict=True)]
    for corner, most in zip(corners, room, strict=True):
        if corner.size and not 0 <= int(corner.min()) <= int(corner.max()) <= most:
            at = np.argmax((corner < 0) | (corner > most))
            out_of_bounds([int(each.flat[at]) for each in corners], shape)
    index = [np.asarray(start, np.intp)[(..., *[None] * len(sizes))] for start in starts]
    if not sizes:
        return tuple(index)
    return tuple(map(np.add, index, np.ix_(*map(range, sizes))))


def gather(machine: Machine, source: Tensor, starts: Sequence[Any], sizes: Numbers = ()) -> Tensor:
    """See `block_index`."""
    batch = np.broadcast_shapes(*map(np.shape, starts))
    make_room(machine, (*batch, *sizes), source.element)
    return source.part(block_index(source.shape, starts, sizes))


def _flat_index(tensor: Tensor, positions: Numbers) -> tuple[Array, ...]:
    for position in min(positions), max(positions):
        if not 0 <= position < tensor.size:
            raise UndefinedBehavior(
                f"is out of bounds: element {position} of shape {list(tensor.shape)}"
            )
    return np.unravel_index(positions, tensor.shape) if tensor.shape else ()


def read_flat(machine: Machine, source: Tensor, positions: Numbers) -> list[Any]:
    """The scalars at some row-major positions."""
    if not positions:
        return []
    machine.charge_array(len(positions))
    return source.part(_flat_index(source, positions)).broadcast([len(positions)]).scalars(machine)


def write_flat(machine: Machine, dest: Tensor, scalars: dict[int, Any]) -> Tensor:
    """The tensor with other scalars at some row-major positions."""
    if not scalars:
        return dest
    machine.charge_array(len(scalars))
    index = _flat_index(dest, list(scalars))
    part = Tensor.of(list(scalars.values()), dest.element, [len(scalars)] if index else [])
    return dest.updated(machine, index, part)
