"""Where affine arithmetic may leave the range of an index, in which a sum wraps and a product is
poison. Rewrites reason in unbounded integers, so they ask here before they rely on that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import affine
from irkit.ir.affine_simplify import ARITHMETIC

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit.dialects.affine.applied import AppliedMap

Interval = tuple[int, int]
"""The least and the greatest value."""

LEAST, GREATEST = ANY_INDEX = -1 << 63, (1 << 63) - 1

MOST_TRIPS = 1 << 48
"""No run gets through more iterations of one loop, so a counter stays near where it starts."""

_DEPTH = 4
"""How many loops outwards the bounds of a counter are followed."""


def fits(interval: Interval) -> bool:
    return interval[0] >= LEAST and interval[1] <= GREATEST


def _counter(starts: Iterable[Interval], ends: Iterable[Interval], step: int) -> Interval:
    low, latest_start = map(max, zip(*starts, strict=True))
    high = min(latest_start + step * MOST_TRIPS, *[end - 1 for _, end in ends])
    return low, max(low, high)


def _between(lower: AppliedMap, upper: AppliedMap, step: int, depth: int) -> Interval:
    starts, ends = (map(Intervals(bound, depth).of, bound.map.results) for bound in (lower, upper))
    return _counter(starts, ends, step)


def reach_of(value: ir.Value, depth: int = _DEPTH) -> Interval:
    """The values that an index can have."""
    if (number := integer_of(value)) is not None:
        return number, number
    if value.op is not None:
        return (0, GREATEST) if value.op.name in ("memref.dim", "tensor.dim") else ANY_INDEX
    loop = value.owner.parent if depth else None
    if isinstance(loop, affine.For) and value is loop.counter:
        return _between(loop.lower, loop.upper, loop.step, depth - 1)
    if isinstance(loop, affine.Parallel):
        axis = value.index
        return _between(loop.lowers[axis], loop.uppers[axis], loop.steps[axis], depth - 1)
    # `lower-affine` lowers a loop before the applies in it. By name, so that `scf` need not load.
    if loop and loop.name == "scf.for" and not value.index and "unsignedCmp" not in loop.attributes:
        start, end, (_, step) = (reach_of(bound, depth - 1) for bound in loop.operands[:3])
        return _counter([start], [end], step)
    return ANY_INDEX


class Intervals:
    """Bounds on expressions over the inputs of one map."""

    def __init__(self, applied: AppliedMap, depth: int = _DEPTH) -> None:
        self._applied, self._depth = applied, depth
        self._known: dict[ir.AffineExpr, Interval] = {}

    def of(self, expr: ir.AffineExpr) -> Interval:
        """On the index that it gives, even if it wraps."""
        return exact if fits(exact := self.exact(expr)) else ANY_INDEX

    def exact(self, expr: ir.AffineExpr) -> Interval:
        """On the result of its last operator, in unbounded integers."""
        if expr not in self._known:
            self._known[expr] = self._compute(expr)
        return self._known[expr]

    def _compute(self, expr: ir.AffineExpr) -> Interval:
        if isinstance(expr, ir.AffineConstant):
            return expr.value, expr.value
        if not isinstance(expr, ir.AffineBinary):
            return reach_of(self._applied.value_of(expr), self._depth)
        lhs, rhs = self.of(expr.lhs), self.of(expr.rhs)
        if expr.operator not in ("+", "*"):
            rhs = max(rhs[0], 1), max(rhs[1], 1)  # any other divisor is undefined
        if expr.operator == "mod":
            return 0, rhs[1] - 1
        corners = [ARITHMETIC[expr.operator](a, b) for a in lhs for b in rhs]
        return min(corners), max(corners)

    def overflows(self, exprs: Iterable[ir.AffineExpr]) -> set[ir.AffineExpr]:
        """The sums and products in some expressions that may not fit."""
        return {part for expr in exprs for part in expr.walk() if not fits(self.exact(part))}


def may_overflow(applied: AppliedMap) -> bool:
    return bool(Intervals(applied).overflows(applied.map.results))
