"""Sorting, by a bitonic network: about log(n) ** 2 / 2 rounds, each of them one parallel nest.

The network moves only positions. Equal elements keep their order, so every sort is stable.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, chlo, scf, stablehlo
from irkit.dialects.linalg.building import open_loops
from irkit.dialects.linalg.maps import shape_of
from irkit.lowerings.linalg.bodies import call
from irkit.lowerings.linalg.control import stored_in
from irkit.lowerings.linalg.formulas import in_total_order
from irkit.lowerings.linalg.rewriter import patterns, tensor_type, whole
from irkit.lowerings.linalg.scalars import Scalar
from irkit.lowerings.linalg.shaping import sliced
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.lowerings.linalg.rewriter import LinalgRewriter

    Precedes = Callable[[Sequence[Scalar], Sequence[Scalar]], Scalar]
    """Whether the elements at some indices belong before those at others."""


def _masks(length: int) -> list[int]:
    """In each round, element i meets element i ^ mask, and the lesser goes first.

    Since that direction never changes, a partner beyond the end can just be left out.
    """
    return [
        (2 << level) - 1 if bit == level else 1 << bit
        for level in range((length - 1).bit_length())
        for bit in range(level, -1, -1)
    ]


def _moved(at: Sequence[Scalar], axis: int, position: Scalar) -> list[Scalar]:
    return [*at[:axis], position.to(ir.index), *at[axis + 1 :]]


def _order(
    rewriter: LinalgRewriter, shape: Sequence[int], axis: int, precedes: Precedes
) -> ir.Value:
    """For each place along the axis, where the element that belongs there is now."""
    type, masks = ir.TensorType(tuple(shape), ir.i64), _masks(shape[axis])
    start = rewriter.compute([], lambda: rewriter.counters([axis])[0].to(ir.i64), type)
    if not masks:
        return start
    table = ir.DenseElementsAttr.of(ir.TensorType((len(masks),), ir.index), masks)
    rounds = rewriter.emit(arith.Constant(table))
    bounds = [rewriter.index(bound).value for bound in (0, len(masks), 1)]

    def exchange(own: Scalar) -> Scalar:
        at = rewriter.counters(range(type.rank))
        partner = at[axis] ^ mask
        partner = (partner < shape[axis]).choose(partner, at[axis])
        other = rewriter.element(order, _moved(at, axis, partner))
        mine, theirs = _moved(at, axis, own), _moved(at, axis, other)
        is_before, is_after = precedes(mine, theirs), precedes(theirs, mine)
        is_lesser = is_before.equals(is_after).choose(own < other, is_before)
        return is_lesser.equals(at[axis] < partner).choose(own, other)

    with rewriter.at(rewriter.root):
        [loop] = open_loops([bounds], [start], rewriter)
        counter, order = loop.body.arguments
        mask = rewriter.element(rounds, [Scalar(rewriter, counter)])
        after = rewriter.compute([whole(order)], exchange, type)
        rewriter.insert(scf.Yield([stored_in(rewriter, after, order)]))
    return loop.results[0]


def _taken(rewriter: LinalgRewriter, source: ir.Value, order: ir.Value, axis: int) -> ir.Value:
    type = tensor_type(source).replace(shape=shape_of(order))

    def body(position: Scalar) -> Scalar:
        return rewriter.element(source, _moved(rewriter.counters(range(type.rank)), axis, position))

    return rewriter.compute([whole(order)], body, type)


@patterns.add
def lower_sort(op: stablehlo.Sort, rewriter: LinalgRewriter) -> Rewrite:
    """sort(a, b) -> a loop of rounds that sorts positions, and a gather from each of a and b"""
    shape = shape_of(op.operands[0])
    axis = op.dimension % len(shape)

    def precedes(first: Sequence[Scalar], second: Sequence[Scalar]) -> Scalar:
        elements = [rewriter.element(value, at) for value in op.operands for at in (first, second)]
        return call(rewriter, op.regions[0], *elements)[0]

    order = _order(rewriter, shape, axis, precedes)
    return [_taken(rewriter, value, order, axis) for value in op.operands]


@patterns.add
def lower_top_k(op: chlo.TopK, rewriter: LinalgRewriter) -> Rewrite:
    """top_k(a) -> the first k positions of a falling sort, and a gather from a"""
    [source], (values, positions) = op.operands, map(tensor_type, op.results)

    def precedes(first: Sequence[Scalar], second: Sequence[Scalar]) -> Scalar:
        x, y = (in_total_order(rewriter.element(source, at)) for at in (first, second))
        return x > y

    axis = values.rank - 1
    order = sliced(rewriter, _order(rewriter, shape_of(source), axis, precedes), values.shape)
    found = _taken(rewriter, source, order, axis)
    return [found, rewriter.converted_to(order, ir.i64, positions.element)]
