"""Matrix products, sliding windows over padded tensors, and convolutions.

Sums are taken in the operands' element type, so the caller widens those to its accumulator first.
With a `start` they begin at that, and add floats in the order of loops where `keeps_order` says.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from irkit.interpret.tensors.arranging import concatenate, pad, windows
from irkit.interpret.tensors.numbers import dtype_for
from irkit.interpret.tensors.products import add_in_order, arithmetic, keeps_order
from irkit.interpret.tensors.reductions import matrix_product
from irkit.interpret.tensors.values import Tensor, make_room, spread

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir
    from irkit.interpret.machine import Machine

    Numbers = Sequence[int]
    Padding = Sequence[Sequence[int]]
    """The low and the high padding of each dimension."""

_MOST_UNFOLDED = 1 << 20
"""About how many elements of overlapping windows are copied out at a time."""


def zeros(element: ir.Type, shape: Numbers = ()) -> Tensor:
    return Tensor(spread(np.zeros((), dtype_for(element)), tuple(shape)), element)


def transpose(tensor: Tensor, order: Numbers) -> Tensor:
    return tensor.moved(lambda array: array.transpose(order))


def matmul(machine: Machine, lhs: Tensor, rhs: Tensor, start: Tensor | None = None) -> Tensor:
    """Of shapes (batch, m, k) and (batch, k, n). `start` broadcasts to the result."""
    (batch, m, _), n = lhs.shape, rhs.shape[2]
    shape = make_room(machine, (batch, m, n), lhs.element)
    if not (lhs.size and rhs.size):
        return (start or zeros(lhs.element)).broadcast(shape)
    if start and keeps_order(lhs.element, lhs.size * n):
        return add_in_order(machine, start.broadcast(shape), lhs, rhs)
    return _plus(machine, matrix_product(machine, lhs, rhs), start)


def _plus(machine: Machine, sums: Tensor, start: Tensor | None) -> Tensor:
    return arithmetic("add", sums.element)(machine, [sums, start])[0] if start else sums


def slide(
    machine: Machine,
    source: Tensor,
    border: Tensor,
    sizes: Numbers,
    strides: Numbers,
    padding: Padding,
    source_dilations: Numbers,
    dilations: Numbers,
) -> Tensor:
    """`windows` of the source, with `border` around it and in the holes that dilating it leaves."""
    gaps = [dilation - 1 for dilation in source_dilations]
    if any(gaps) or any(map(any, padding)):
        low, high = zip(*padding, strict=True)
        spans = [max(n + (n - 1) * gap, 0) for n, gap in zip(source.shape, gaps, strict=True)]
        high = tuple([max(b, -a - span) for a, b, span in zip(low, high, spans, strict=True)])
        source = pad(machine, source, border, low, high, gaps)
    return windows(source, sizes, strides, dilations)


def convolve(
    machine: Machine,
    source: Tensor,
    kernel: Tensor,
    strides: Numbers,
    padding: Padding,
    source_dilations: Numbers,
    dilations: Numbers,
    start: Tensor | None = None,
) -> Tensor:
    """(group, batch, *space, in) with (group, *window, in, out) gives (group, batch, *places, out).

    The lists are along the spatial dimensions. Padding is zero, and the kernel is not flipped.
    `start` has the shape (group, 1, out).
    """
    groups, *window, inputs, outputs = kernel.shape
    sizes, *steps = ([1, 1, *each, 1] for each in (window, strides, source_dilations, dilations))
    edges = [(0, 0), (0, 0), *padding, (0, 0)]
    view = slide(machine, source, zeros(source.element), sizes, steps[0], edges, *steps[1:])
    rank, depth = len(source.shape), math.prod(window) * inputs
    shape = make_room(machine, (*view.shape[: rank - 1], outputs), source.element)
    late = start and start.reshaped((groups, *[1] * (rank - 2), outputs))
    if not (view.size and kernel.size):
        return (late or zeros(source.element)).broadcast(shape)
    early = start if keeps_order(source.element, view.size * outputs) else None
    view = transpose(view, [*range(rank - 1), *range(rank, 2 * rank), rank - 1])
    weights = kernel.reshaped((groups, depth, outputs))

    def product(part: Tensor) -> Tensor:
        places = part.shape[: rank - 1]
        axis = next((axis for axis in range(1, rank - 1) if places[axis] > 1), None)
        if axis is None or part.size <= _MOST_UNFOLDED:
            rows = part.reshaped((groups, math.prod(places[1:]), depth))
            return matmul(machine, rows, weights, early).reshaped((*places, outputs))
        step, before = max(places[axis] * _MOST_UNFOLDED // part.size, 1), [slice(None)] * axis
        pieces = (part.part((*before, slice(i, i + step))) for i in range(0, places[axis], step))
        return concatenate(machine, list(map(product, pieces)), axis)

    return _plus(machine, product(view), None if early else late)
