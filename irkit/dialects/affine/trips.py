"""How often a loop runs, and what becomes of one that runs once."""

from __future__ import annotations

import math
from typing import NamedTuple

from irkit import ir
from irkit.define import Function
from irkit.dialects import affine, arith
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import difference
from irkit.ir.affine_expr import constant_value
from irkit.rewrite import Rewriter, leave, step


class Trips(NamedTuple):
    """The body runs as often as the least result of `counts` says, or not at all."""

    counts: AppliedMap | None

    @classmethod
    def of(cls, loop: affine.For) -> Trips:
        if loop.trip_count is not None:
            return cls(AppliedMap.of(loop.trip_count))
        if len(loop.lower_map.results) > 1 or loop.step <= 0:
            return cls(None)
        spans = difference(loop.upper, loop.lower, loop)
        return cls(spans.with_results(span.ceildiv(loop.step) for span in spans.map.results))

    @property
    def constant(self) -> int | None:
        counts = [constant_value(count) for count in self.counts.map.results] if self.counts else []
        known = [count for count in counts if count is not None]
        return max(0, min(known)) if known and known == counts else None

    def is_multiple_of(self, factor: int) -> bool:
        counts = self.counts.map.results if self.counts else [ir.AffineConstant(1)]
        return math.gcd(*[count.known_divisor for count in counts]) % factor == 0


def loops_in(root: ir.Op) -> list[affine.For]:
    """Inner loops first. One whose step is 0 never ends, and is best left as it is."""
    loops = [op for op in root.walk("post") if isinstance(op, affine.For)]
    return [loop for loop in loops if loop.step > 0 or leave(loop, "its step is not positive")]


def checked_step(loop: affine.For, factor: int) -> int:
    """The step that covers `factor` iterations."""
    if loop.step * factor >= 1 << 63:
        message = f"{factor} times the step of this loop does not fit in an index"
        raise ir.Error(ir.Diagnostic.at(loop, message))
    return loop.step * factor


def _first_value(loop: affine.For) -> ir.Value:
    rewriter, start = Rewriter(loop), loop.lower.constant
    if start is None:
        is_plain = loop.lower_map is ir.AffineMap.identity(1)
        return loop.lower_inputs[0] if is_plain else rewriter.emit(affine.Apply(*loop.lower))
    function = next((outer for outer in loop.ancestors() if outer.is_isolated), None)
    if isinstance(function, Function):
        rewriter.go_to(function.regions[0].entry.first or loop)
    return rewriter.emit(arith.Constant.of(ir.index, start))


@step
def inline_single_trip(loop: affine.For) -> bool:
    """for i = k to k + 1 { body(i) } -> body(k)"""
    if Trips.of(loop).constant != 1:
        return False
    start = _first_value(loop) if loop.counter.is_used else loop.counter
    loop.replace_with(Rewriter(loop).inline_body(loop.body.entry, [start, *loop.inits]))
    return True
