"""What the bounds and steps of loops say about expressions of their counters."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects.affine.control import For
from irkit.ir.affine_expr import combine, constant_value
from irkit.ir.affine_flatten import Flattener, LinearForm

if TYPE_CHECKING:
    from irkit.dialects.affine.applied import AppliedMap


class Range(NamedTuple):
    """The least and the greatest value. None is no bound."""

    low: int | None = None
    high: int | None = None

    @property
    def constant(self) -> int | None:
        return self.low if self.low == self.high else None

    def is_below(self, limit: int) -> bool:
        """Whether it lies in `range(limit)`."""
        low, high = self
        return low is not None and high is not None and 0 <= low < limit and high < limit

    def divided(self, divisor: int, rounds_up: bool = False) -> Range:
        padding = (divisor - 1) * rounds_up
        return Range(*[None if end is None else (end + padding) // divisor for end in self])


def loop_of(value: ir.Value) -> For | None:
    """The loop that a value is the counter of, if it has a valid step."""
    loop = value.owner.parent if isinstance(value.owner, ir.Block) else None
    return loop if isinstance(loop, For) and value is loop.counter and loop.step > 0 else None


def counter_range(value: ir.Value) -> Range:
    if (loop := loop_of(value)) is None:
        return Range()
    low, end = loop.lower_map.single_constant, loop.upper_map.single_constant
    if end is None:
        return Range(low)
    return Range(low, end - 1 if low is None else end - 1 - (end - 1 - low) % loop.step)


@lru_cache(maxsize=4096)
def _linear_form(expr: ir.AffineExpr) -> LinearForm | None:
    flattener = Flattener()
    form = flattener.flatten(expr)
    return None if flattener.locals else form


def range_of(expr: ir.AffineExpr, applied: AppliedMap) -> Range:
    """Bounds on an expression over the inputs of a map."""
    if isinstance(expr, ir.AffineConstant):
        return Range(expr.value, expr.value)
    if not isinstance(expr, ir.AffineBinary):
        return counter_range(applied.value_of(expr))
    if expr.operator not in ("+", "*"):
        if (divisor := constant_value(expr.rhs) or 0) <= 0:
            return Range()
        dividend = range_of(expr.lhs, applied)
        if expr.operator != "mod":
            return dividend.divided(divisor, rounds_up=expr.operator == "ceildiv")
        if dividend.divided(divisor).constant is None:  # it may wrap around
            return Range(0, divisor - 1)
        return Range(*[end and end % divisor for end in dividend])
    if (form := _linear_form(expr)) is None:
        return Range()
    total: list[int | None] = [form.constant] * 2
    for term, factor in form.terms.items():
        ends = counter_range(applied.value_of(term))[:: 1 if factor > 0 else -1]
        total = [
            None if so_far is None or end is None else so_far + end * factor
            for so_far, end in zip(total, ends, strict=True)
        ]
    return Range(*total)


def _known_divisor(expr: ir.AffineExpr, applied: AppliedMap) -> int:
    if isinstance(expr, ir.AffineDim) and (loop := loop_of(applied.value_of(expr))):
        return math.gcd(loop.step, *[start.known_divisor for start in loop.lower_map.results])
    return expr.known_divisor


def _is_remainder(expr: ir.AffineExpr, applied: AppliedMap, divisor: int) -> bool:
    is_plain = isinstance(expr, ir.AffineDim | ir.AffineConstant)
    return is_plain and range_of(expr, applied).is_below(divisor)


def _simplify_division(expr: ir.AffineBinary, divisor: int, applied: AppliedMap) -> ir.AffineExpr:
    dividend, operator = expr.lhs, expr.operator
    if operator != "mod" and (quotient := range_of(expr, applied).constant) is not None:
        return ir.AffineConstant(quotient)
    if operator == "mod" and range_of(dividend, applied).is_below(divisor):
        return dividend
    if isinstance(dividend, ir.AffineBinary) and dividend.operator == "+":
        # A tile's start plus a position in the tile.
        for start, offset in (dividend.lhs, dividend.rhs), (dividend.rhs, dividend.lhs):
            if (tile := _known_divisor(start, applied)) and _is_remainder(offset, applied, tile):
                if operator == "floordiv" and divisor % tile == 0:
                    return start // divisor
                return offset % divisor if operator == "mod" and tile % divisor == 0 else expr
    if operator == "mod" and _known_divisor(dividend, applied) % divisor == 0:
        return ir.AffineConstant(0)
    return expr


def simplify_divisions(applied: AppliedMap) -> AppliedMap:
    """i mod 8 -> i and i floordiv 8 -> 0, for i from 0 to 8"""

    def simplify(expr: ir.AffineExpr) -> ir.AffineExpr:
        if not isinstance(expr, ir.AffineBinary):
            return expr
        lhs, rhs = simplify(expr.lhs), simplify(expr.rhs)
        if lhs is not expr.lhs or rhs is not expr.rhs:
            expr = combine(expr.operator, lhs, rhs)
        if isinstance(expr, ir.AffineBinary) and expr.operator not in ("+", "*"):
            if (divisor := constant_value(expr.rhs) or 0) > 0:
                return _simplify_division(expr, divisor, applied)
        return expr

    results = tuple(map(simplify, applied.map.results))
    return applied if results == applied.map.results else applied.with_results(results)


def drop_losers(bound: AppliedMap, is_max: bool) -> AppliedMap:
    """Keep the results that may decide the greatest, or else the least, of them all."""
    if not bound.inputs:
        return bound
    ranges = [range_of(result, bound) for result in bound.map.results]
    results = [
        result if known.constant is None else ir.AffineConstant(known.constant)
        for result, known in zip(bound.map.results, ranges, strict=True)
    ]
    if not is_max:
        ranges = [Range(high and -high, low and -low) for low, high in ranges]
    lows = [-math.inf if low is None else low for low, _ in ranges]
    highs = [math.inf if high is None else high for _, high in ranges]
    winner = max(range(len(results)), key=lambda i: (lows[i], highs[i]))
    return bound.with_results(
        result for i, result in enumerate(results) if i == winner or highs[i] > lows[winner]
    )


def is_never_negative(expr: ir.AffineExpr, applied: AppliedMap) -> bool:
    """False if it may be, or if that is not known."""
    if isinstance(expr, ir.AffineDim | ir.AffineSymbol):
        maker = applied.value_of(expr).op
        if maker is not None and maker.name in ("memref.dim", "tensor.dim"):
            return True
    if isinstance(expr, ir.AffineBinary):
        if is_never_negative(expr.lhs, applied) and is_never_negative(expr.rhs, applied):
            return True
    low = range_of(expr, applied).low
    return low is not None and low >= 0
