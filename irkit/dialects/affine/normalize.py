"""Makes loops count from 0 in steps of 1."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, difference
from irkit.dialects.affine.trips import inline_single_trip
from irkit.rewrite import Rewriter, define_pass, step

_ZERO = ir.AffineConstant(0)


def _recover(counter: ir.Value, old: AppliedMap, before: ir.Op) -> None:
    """Give the users of a counter the value that it had."""
    apply = Rewriter(before).insert(affine.Apply(*old))
    counter.replace_uses(apply.result, where=lambda user: user is not apply)


@step
def normalize_for(loop: affine.For) -> None:
    """for i = lo to hi step s -> for k = 0 to (hi - lo) ceildiv s, with i = lo + k * s"""
    lower, stride = loop.lower, loop.step
    if (lower.constant, stride) == (0, 1) or len(lower.map.results) > 1 or stride <= 0:
        return
    spans = compose(difference(loop.upper, lower, loop), loop)
    loop.upper = spans.with_results(span.ceildiv(stride) for span in spans.map.results)
    loop.lower, loop.step = AppliedMap.of(0), 1
    first = loop.body.entry.ops[0]
    backwards = AppliedMap.dimension(loop.counter).with_results([ir.AffineDim(0) * -stride])
    _recover(loop.counter, compose(difference(lower, backwards, first), first), first)


@step
def normalize_parallel(loop: affine.Parallel) -> None:
    """parallel (i) = (lo) to (hi) step (s) -> parallel (k) = (0) to ((hi - lo) ceildiv s)"""
    lower, steps = loop.lower, loop.steps
    starts = lower.map.results
    has_extrema = len(starts) + len(loop.upper_map.results) > 2 * len(steps)
    if has_extrema or min(steps, default=0) <= 0 or (set(starts), set(steps)) == ({_ZERO}, {1}):
        return
    spans, first = difference(loop.upper, lower, loop), loop.body.entry.ops[0]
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
