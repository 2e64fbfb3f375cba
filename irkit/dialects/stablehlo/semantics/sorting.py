"""Sorting by any comparator, on whole arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.semantics.casts import total_order
from irkit.dialects.stablehlo.semantics.pointwise import is_total
from irkit.dialects.stablehlo.semantics.running import Body, LiftedBody, numbers_in, poisoned, runs
from irkit.interpret.tensors.numbers import Array
from irkit.interpret.tensors.values import Tensor

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine


def taken(tensor: Tensor, order: Array) -> Tensor:
    return tensor.moved(lambda array: np.take_along_axis(array, order, -1))


def stable_order(keys: Array, is_descending: bool) -> Array:
    if not is_descending:
        return np.argsort(keys, kind="stable")
    backwards: Array = np.argsort(keys[..., ::-1], kind="stable")[..., ::-1]
    return np.asarray(keys.shape[-1] - 1 - backwards)


def _order_by_key(body: Body, rows: Sequence[Tensor]) -> Array | None:
    """If the comparator only compares a key that it computes from either side alike."""
    last = body.block.terminator.operands[0].op
    if not (isinstance(body, LiftedBody) and isinstance(last, hlo.Compare)):
        return None
    firsts, seconds = body.block.arguments[::2], body.block.arguments[1::2]
    behind = [body.lifted.behind([side]) for side in last.operands]
    is_apart = behind[0].isdisjoint(seconds) and behind[1].isdisjoint(firsts)
    if last.block is not body.block or not is_apart:
        return None
    sides = body.evaluate(body.lifted.before([], last.operands), [x for x in rows for _ in "ab"])
    keys, others = map(total_order if is_total(last) else numbers_in, sides)
    if last.comparison_direction not in ("LT", "GT") or not np.array_equal(keys, others):
        return None
    body.machine.charge_array(keys.size, 4)
    return stable_order(keys, last.comparison_direction == "GT")


def _exchanges(count: int) -> Iterator[tuple[Array, Array]]:
    """Batcher's merge exchange: rounds of disjoint pairs of places, which sort any input."""
    top = 1 << (count - 1).bit_length() >> 1
    bit = top
    while bit:
        half, wanted, distance = top, 0, bit
        while distance:
            low = np.flatnonzero(np.arange(count - distance) & bit == wanted)
            yield low, low + distance
            half, wanted, distance = half >> 1, bit, half - bit
        bit >>= 1


def _both_ways(body: Body, rows: Sequence[Tensor], a: Array, b: Array) -> list[Array]:
    """Whether the elements at `a` go before those at `b`, and the other way round."""
    pairs = [(taken(row, a), taken(row, b)) for row in rows]
    return [body(*[x for pair in pairs for x in pair[::way]])[0].data != 0 for way in (1, -1)]


@runs(hlo.Sort)
def sort(machine: Machine, op: hlo.Sort, body: Body, *inputs: Tensor) -> list[Tensor]:
    axis = op.dimension
    rows = [x.moved(lambda array: np.moveaxis(array, axis, -1)) for x in inputs]
    if not math.prod(shape := rows[0].shape):
        return list(inputs)
    if (order := _order_by_key(body, rows)) is None:
        order = np.broadcast_to(np.arange(shape[-1]), shape).copy()
        for low, high in _exchanges(shape[-1]):
            a, b = order[..., low], order[..., high]
            stays, swaps = _both_ways(body, rows, a, b)
            swaps = np.where(stays == swaps, b < a, swaps)
            order[..., low], order[..., high] = np.where(swaps, b, a), np.where(swaps, a, b)
    found = [taken(row, order) for row in rows]
    if any(row.poison is not None for row in rows):
        marks = body(*[x for x in rows for _ in "ab"])[0].poison
        found = [poisoned(x, marks is not None and marks.any(-1, keepdims=True)) for x in found]
    if machine.is_strict and not op.is_stable and shape[-1] > 1:
        is_tie = np.equal(*_both_ways(body, rows, order[..., :-1], order[..., 1:]))
        found = [poisoned(x, _in_mixed_run(is_tie, total_order(x))) for x in found]
    return [x.moved(lambda array: np.moveaxis(array, -1, axis)) for x in found]


def _in_mixed_run(is_tie: Array, values: Array) -> Array:
    """Where an unstable sort may differ: in a run of ties whose values are not all the same."""
    is_start = np.insert(~is_tie, 0, True, -1)
    runs = np.cumsum(is_start).reshape(values.shape)
    return np.isin(runs, runs[..., 1:][is_tie & (values[..., 1:] != values[..., :-1])])
