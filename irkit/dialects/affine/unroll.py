"""Repeats the bodies of loops, so that they take fewer trips or none."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, join, tidy
from irkit.dialects.affine.overflow import may_overflow
from irkit.dialects.affine.ranges import is_never_negative
from irkit.dialects.affine.trips import Trips, checked_step, inline_single_trip, loops_in
from irkit.ir.clone import clone_ops
from irkit.rewrite import Rewriter, asked, define_pass, leave, step

_FULLY = -1
_MAX_OPS = 500_000
"""In one unrolled body."""


def _end_of_whole_rounds(loop: affine.For, counts: AppliedMap, factor: int) -> AppliedMap:
    """Where a loop has fewer than `factor` trips left. It ends at the least of the results."""
    (count,) = counts.map.results
    joined, (covered,) = join(
        loop.lower, compose(counts.with_results([(count - count % factor) * loop.step]), loop)
    )
    middle = tidy(compose(joined.with_results([joined.map.results[0] + covered]), loop), loop)
    if not may_overflow(middle):
        return middle
    # The distance between the bounds may not fit in an index, but its remainder does.
    both, (start,) = join(loop.upper, loop.lower)
    (end,), stride = both.map.results, checked_step(loop, factor)
    middle = both.with_results([end - (end % stride - start % stride) % stride])
    # That can still wrap if the end is far below the start, and then the end keeps the loop empty.
    return tidy(both.with_results([*middle.map.results, *[end] * may_overflow(middle)]), loop)


@step
def split_off_remainder(loop: affine.For, counts: AppliedMap, factor: int) -> affine.For:
    """for i = 0 to 10 { body } -> for i = 0 to 8 { body }; for i = 8 to 10 { body }"""
    end = _end_of_whole_rounds(loop, counts, factor)
    middle, rest = end.with_results(end.map.results[:1]), loop.clone()
    rest.move_after(loop)
    for old, new in zip(loop.results, rest.results, strict=True):
        old.replace_uses(new)
    rest.inits, rest.lower = loop.results, middle
    if not is_never_negative(counts.map.results[0], counts):
        # A count of -1 rounds down to -4, from where the second loop would have 3 trips to make.
        both, (start,) = join(middle, loop.lower)
        rest.lower = tidy(both.with_results([*both.map.results, start]), loop)
    loop.upper = end
    return rest


@step
def repeat_body(loop: affine.For, factor: int) -> None:
    """for i { body(i) } -> for i step 2 { body(i); body(i + 1) }"""
    *body, end = loop.body.entry.ops
    rewriter, yielded, stride = Rewriter(end), end.operands, loop.step
    is_counted = loop.counter.is_used
    loop.step, carried = checked_step(loop, factor), yielded
    for copy in range(1, factor):
        mapping: dict[ir.Value, ir.Value] = dict(zip(loop.carried, carried, strict=True))
        if is_counted:
            later = affine.Apply(*AppliedMap.dimension(loop.counter, copy * stride))
            later.locate_at(loop)
            mapping[loop.counter] = rewriter.emit(later)
        for op in clone_ops(body, mapping):
            rewriter.insert(op)
        carried = tuple([mapping.get(value, value) for value in yielded])
    end.set_operands(carried)


def _unroll_fully(loop: affine.For) -> bool:
    count = Trips.of(loop).constant
    if count is None:
        return leave(loop, "to be unrolled fully, it needs a constant number of trips")
    return _unroll(loop, count)


def _unroll(loop: affine.For, factor: int, prefers_full: bool = False) -> bool:
    """False if the loop stays as it is."""
    if factor < 1:
        return leave(loop, "it makes no trips")
    if factor == 1:
        return inline_single_trip(loop) or leave(loop, "a factor of 1 only removes a single trip")
    if loop.body.entry.terminator.prev is None:
        return leave(loop, "its body is empty")
    trips = Trips.of(loop)
    if trips.constant is not None and trips.constant < factor:
        if prefers_full:
            return _unroll_fully(loop)
        sentence = "its trip count, {trips}, is below unroll-factor={factor}"
        return leave(loop, sentence, trips=trips.constant, factor=factor)
    if len(loop.walk()) * factor > _MAX_OPS:
        message = f"unrolling this loop {factor} times would make more than {_MAX_OPS} ops"
        raise ir.Error(ir.Diagnostic.at(loop, message))
    if not trips.is_multiple_of(factor):
        if trips.counts is None or len(loop.upper_map.results) > 1:
            sentence = "its trips may be no multiple of {factor}, and a bound is a `{extremum}`"
            extremum = "max" if trips.counts is None else "min"
            return leave(loop, sentence, factor=factor, extremum=extremum)
        if prefers_full:
            return _unroll_fully(loop)
        inline_single_trip(split_off_remainder(loop, trips.counts, factor))
    repeat_body(loop, factor)
    inline_single_trip(loop)
    return True


def _innermost_loops(root: ir.Op) -> list[affine.For]:
    loops = loops_in(root)
    outer = {loop.enclosing(affine.For): loop for loop in loops}
    for op in asked():
        if isinstance(op, affine.For) and op in outer:
            leave(op, "only innermost loops are unrolled, and it holds {inner}", inner=outer[op])
    return [loop for loop in loops if loop not in outer]


@define_pass("affine-loop-unroll", anchor="func.func")
def affine_loop_unroll(
    op: ir.Op,
    *,
    unroll_factor: int = 4,
    unroll_up_to_factor: bool = False,
    unroll_num_reps: int = 1,
    unroll_full_threshold: int = -1,
    cleanup_unroll: bool = False,
) -> None:
    """Unroll the innermost affine loops by a factor, or fully if that is -1."""

    def unroll(loop: affine.For) -> bool:
        if unroll_factor == _FULLY:
            return _unroll_fully(loop)
        if unroll_up_to_factor:
            count = Trips.of(loop).constant
            return _unroll(loop, unroll_factor if count is None else min(count, unroll_factor))
        return _unroll(loop, unroll_factor, cleanup_unroll)

    if unroll_factor <= 0 and unroll_factor != _FULLY:
        message = "Invalid option: 'unroll-factor' should be greater than 0 or equal to -1"
        raise ir.Error(ir.Diagnostic.at(op, message))
    if unroll_factor == _FULLY and unroll_full_threshold >= 0:
        counts = {loop: Trips.of(loop).constant for loop in loops_in(op)}
        for loop, count in counts.items():
            if count is None:
                leave(loop, "its trip count is not a constant")
            elif count > unroll_full_threshold:
                sentence = "its trip count, {trips}, is above unroll-full-threshold={most}"
                leave(loop, sentence, trips=count, most=unroll_full_threshold)
            else:
                _unroll_fully(loop)
        return
    for each in asked() if unroll_num_reps < 1 else ():
        leave(each, "unroll-num-reps is {reps}", reps=unroll_num_reps)
    for _ in range(unroll_num_reps):
        unrolled = [loop for loop in _innermost_loops(op) if unroll(loop)]
        if not unrolled:
            break
