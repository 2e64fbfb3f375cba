"""Builds the loops and conditionals that a transfer or a print is spread over."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irkit import ir
from irkit.dialects import arith, scf, vector
from irkit.dialects.vector.lowering.building import constant
from irkit.dialects.vector.shapes import Dim
from irkit.rewrite import Rewriter

Values = Sequence[ir.Value]


def _fill(region: ir.Region, body: Callable[[], Values], rewriter: Rewriter) -> None:
    with rewriter.at(region.entry):
        rewriter.insert(scf.Yield(body()))


def bounds_of(dim: Dim, rewriter: Rewriter) -> tuple[ir.Value, ir.Value, ir.Value]:
    """The start, end and step of a loop along a dimension of a vector."""
    start, end = constant(ir.index, 0, rewriter), constant(ir.index, dim.size, rewriter)
    if dim.is_scalable:
        end = rewriter.emit(arith.MulI(end, rewriter.emit(vector.VScale())))
    return start, end, constant(ir.index, 1, rewriter)


def loop(
    bounds: tuple[ir.Value, ir.Value, ir.Value],
    state: Values,
    body: Callable[[ir.Value, Values], Values],
    rewriter: Rewriter,
) -> Values:
    """An `scf.for` in which `body(counter, state)` gives the next state."""
    region = ir.Region(ir.Block([ir.index, *ir.types_of(state)]))
    op = rewriter.insert(scf.For(*bounds, state, region))
    _fill(region, lambda: body(op.counter, op.carried), rewriter)
    return op.results


def guarded(
    condition: ir.Value | None,
    state: Values,
    then: Callable[[], Values],
    rewriter: Rewriter,
    otherwise: Callable[[], Values] | None = None,
) -> Values:
    """The state that `then` gives, under an `scf.if` if there is a condition."""
    if condition is None:
        return then()
    regions = ir.Region(ir.Block()), ir.Region(ir.Block())
    op = rewriter.insert(scf.If(condition, *regions, result_types=ir.types_of(state)))
    _fill(op.then, then, rewriter)
    _fill(op.otherwise, otherwise or (lambda: state), rewriter)
    return op.results
