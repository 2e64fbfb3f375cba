"""Makes loops count from 0 in steps of 1."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import affine, arith
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, difference, join, tidy
from irkit.dialects.affine.overflow import GREATEST, LEAST, MOST_TRIPS, Intervals, may_overflow
from irkit.dialects.affine.trips import inline_single_trip
from irkit.rewrite import Rewriter, define_pass, leave, step

_ZERO = ir.AffineConstant(0)
_IS_NORMAL = "it counts from 0 in steps of 1 already"
_TOO_FAR = "the distance between its bounds may not fit in an index, or its step is not positive"


def _recover(counter: ir.Value, old: AppliedMap, before: ir.Op) -> None:
    """Give the users of a counter the value that it had."""
    apply = Rewriter(before).insert(affine.Apply(*old))
    counter.replace_uses(apply.result, where=lambda user: user is not apply)


def _value_of(bound: AppliedMap, extremum: type[affine.Extremum], rewriter: Rewriter) -> ir.Value:
    if bound.constant is not None:
        return rewriter.emit(arith.Constant.of(ir.index, bound.constant))
    return rewriter.emit_folded((extremum if len(bound.map.results) > 1 else affine.Apply)(*bound))


def _clamped_span(lower: AppliedMap, upper: AppliedMap, before: ir.Op) -> AppliedMap | None:
    """`upper - lower`, in a way that cannot wrap. None if the bounds vary too freely for that."""
    rewriter, lower, upper = Rewriter(before), tidy(lower, before), tidy(upper, before)
    least = Intervals(lower).of(lower.map.results[0])[0]
    if upper.dims or (lower.dims and least == LEAST):
        return None
    end = _value_of(upper, affine.Min, rewriter)
    start = _value_of(AppliedMap.of(least) if lower.dims else lower, affine.Max, rewriter)
    end = rewriter.emit(arith.MaxSI(end, start))
    if lower.dims:
        return difference(AppliedMap.of(end), lower, before)
    return AppliedMap.of(rewriter.emit(arith.SubI(end, start)))


def _spans(lower: AppliedMap, upper: AppliedMap, before: ir.Op) -> AppliedMap:
    spans = compose(difference(upper, lower, before), before)
    if lower.constant == 0 or not may_overflow(spans):
        return spans
    return _clamped_span(lower, upper, before) or spans


def can_count_from_zero(lower: AppliedMap, upper: AppliedMap, stride: int) -> bool:
    """A long step can cover a distance that no index holds."""
    start = max(Intervals(lower).of(result)[0] for result in lower.map.results)
    end = min(Intervals(upper).of(result)[1] for result in upper.map.results)
    return stride > 0 and min(end - start, stride * MOST_TRIPS) <= GREATEST


def count_from_zero(loop: affine.For, before: ir.Op, first: ir.Op) -> None:
    """What the bounds need goes before `before`, and the old counter before `first`."""
    if len(loop.lower_map.results) > 1:
        loop.lower = AppliedMap.of(_value_of(loop.lower, affine.Max, Rewriter(before)))
    lower, stride = loop.lower, loop.step
    spans = _spans(lower, loop.upper, before)
    loop.upper = spans.with_results(span.ceildiv(stride) for span in spans.map.results)
    loop.lower, loop.step = AppliedMap.of(0), 1
    backwards = AppliedMap.dimension(loop.counter).with_results([ir.AffineDim(0) * -stride])
    _recover(loop.counter, compose(difference(lower, backwards, first), first), first)


@step
def normalize_for(loop: affine.For) -> None:
    """for i = lo to hi step s -> for k = 0 to (hi - lo) ceildiv s, with i = lo + k * s"""
    if (loop.lower.constant, loop.step) == (0, 1):
        leave(loop, _IS_NORMAL)
    elif len(loop.lower_map.results) != 1:
        leave(loop, "its lower bound is a `max`")
    elif not can_count_from_zero(loop.lower, loop.upper, loop.step):
        leave(loop, _TOO_FAR)
    else:
        count_from_zero(loop, loop, loop.body.entry.ops[0])


def _parallel_spans(loop: affine.Parallel) -> AppliedMap:
    spans = difference(loop.upper, loop.lower, loop)
    if may_overflow(spans):
        spans = AppliedMap(ir.AffineMap(0, 0, ()))
        for lower, upper in zip(loop.lowers, loop.uppers, strict=True):
            spans, added = join(spans, _spans(lower, upper, loop))
            spans = spans.with_results([*spans.map.results, *added])
    return spans


@step
def normalize_parallel(loop: affine.Parallel) -> None:
    """parallel (i) = (lo) to (hi) step (s) -> parallel (k) = (0) to ((hi - lo) ceildiv s)"""
    lower, steps = loop.lower, loop.steps
    starts = lower.map.results
    has_extrema = len(starts) + len(loop.upper_map.results) > 2 * len(steps)
    if has_extrema or not steps or (set(starts), set(steps)) == ({_ZERO}, {1}):
        leave(loop, "a bound is a `min` or a `max`" if has_extrema else _IS_NORMAL)
        return
    if not all(map(can_count_from_zero, loop.lowers, loop.uppers, steps)):
        leave(loop, _TOO_FAR)
        return
    spans, first = _parallel_spans(loop), loop.body.entry.ops[0]
    dims, symbols = lower.map.dims, lower.map.symbols
    for counter, start, stride in zip(loop.counters, starts, steps, strict=True):
        old = ir.AffineMap(dims + 1, symbols, (start + ir.AffineDim(dims) * stride,))
        _recover(counter, AppliedMap(old, (*lower.dims, counter, *lower.symbols)), first)
    counts = [span.ceildiv(stride) for span, stride in zip(spans.map.results, steps, strict=True)]
    zeros = AppliedMap(ir.AffineMap(0, 0, (_ZERO,) * len(steps)))
    loop.set_bounds(zeros, spans.with_results(counts))
    loop.steps = [1] * len(steps)


@define_pass("affine-loop-normalize", anchor="func.func")
def affine_loop_normalize(op: ir.Op, *, promote_single_iter: bool = False) -> None:
    """Make affine loops count from 0 in steps of 1."""
    for loop in op.walk("post"):
        if isinstance(loop, affine.Parallel):
            normalize_parallel(loop)
        elif isinstance(loop, affine.For) and not (
            promote_single_iter and inline_single_trip(loop)
        ):
            normalize_for(loop)
