"""Counted loops that run once or never, and nests of parallel loops."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import integer_of
from irkit.define.interfaces import ParallelUpdate
from irkit.define.slices import bounds_fault
from irkit.dialects import arith, scf, tensor
from irkit.dialects.arith.matching import unsigned_of
from irkit.dialects.arith.sizes import as_value
from irkit.dialects.scf.simplify.editing import only_op, only_yields, yielded
from irkit.dialects.tensor.matching import as_type, before_forgetting
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text.syntax.index_lists import split_indices

if TYPE_CHECKING:
    from collections.abc import Sequence

Bound = ir.Value | int


def trip_count(lower: Bound, upper: Bound, step: Bound, is_unsigned: bool = False) -> int | None:
    """How often a loop runs, if that is known."""

    def known(bound: Bound) -> int | None:
        if isinstance(bound, int):
            return bound
        return unsigned_of(bound) if is_unsigned else integer_of(bound)

    start, end, stride = known(lower), known(upper), known(step)
    distance = 0 if lower is upper else None
    if start is not None and end is not None:
        distance = end - start
    elif isinstance(upper, ir.Value) and type(total := upper.op) is arith.AddI:
        if total.lhs is lower and ("nuw" if is_unsigned else "nsw") in total.overflow:
            distance = known(total.rhs)
    if distance is not None and distance <= 0:
        return 0
    return None if distance is None or stride is None or stride <= 0 else -(-distance // stride)


@simplify.add
def drop_trivial_loop(op: scf.For, rewriter: Rewriter) -> Rewrite:
    """A loop is not needed if it never runs, runs once, or only yields values from outside."""
    count = trip_count(op.lower, op.upper, op.step, op.is_unsigned)
    if count is None:
        return Declined("the number of iterations is not known")
    if count == 0:
        return op.inits
    if count == 1:
        return rewriter.inline_body(op.body.entry, [op.lower, *op.inits])
    if only_yields(op.body) and not any(map(op.contains, yielded(op.body))):
        return yielded(op.body)
    return None


def _fix_counters(
    op: scf.Parallel | scf.Forall,
    lowers: Sequence[Bound],
    counts: list[int | None],
    rewriter: Rewriter,
) -> list[int]:
    """Remove the counters that take one value, and return the positions of the others."""
    single = {i for i, count in enumerate(counts) if count == 1}
    for i in sorted(single):
        op.body.arguments[i].replace_uses(as_value(lowers[i], rewriter))
    op.body.entry.erase_arguments(single)
    return [i for i in range(len(counts)) if i not in single]


@simplify.add
def drop_trivial_dimensions(op: scf.Parallel, rewriter: Rewriter) -> Rewrite:
    """A dimension with one iteration needs no loop, and one with none leaves nothing to run."""
    counts = list(map(trip_count, op.lowers, op.uppers, op.steps))
    if 0 in counts:
        return op.inits
    if 1 not in counts:
        return None
    if kept := _fix_counters(op, op.lowers, counts, rewriter):
        lowers, uppers, steps = ([row[i] for i in kept] for row in (op.lowers, op.uppers, op.steps))
        return scf.Parallel(lowers, uppers, steps, op.inits, op.body.take())
    end = op.body.entry.terminator
    rewriter.inline_block(op.body.entry)
    results = [
        rewriter.inline_body(reduction.entry, [init, value])[0]
        for reduction, init, value in zip(end.regions, op.inits, end.operands, strict=True)
    ]
    end.erase()
    return results


@simplify.add
def merge_parallel_nest(op: scf.Parallel, rewriter: Rewriter) -> Rewrite:
    """parallel (i) { parallel (j) { A } } -> parallel (i, j) { A }"""
    inner = only_op(op.body)
    if type(inner) is not scf.Parallel or op.inits or inner.inits:
        return None
    if any(map(op.contains, inner.operands)):
        return Declined("the inner bounds depend on the outer counters")
    for position, counter in enumerate(op.body.arguments):
        counter.replace_uses(inner.body.entry.add_argument(ir.index, position))
    lowers, uppers = [*op.lowers, *inner.lowers], [*op.uppers, *inner.uppers]
    return scf.Parallel(lowers, uppers, [*op.steps, *inner.steps], (), inner.body.take())


def _forall_like(
    op: scf.Forall, bounds: list[list[Bound]], shared: Sequence[ir.Value]
) -> scf.Forall:
    lowers, uppers, steps = map(split_indices, bounds)
    new = scf.Forall(*lowers, *uppers, *steps, shared, op.body.take(), op.mapping)
    return new.with_attributes(op.extra_attributes)


@simplify.add
def absorb_constant_bounds(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """Bounds and steps that are constants are written as numbers."""

    def absorbed(bound: Bound) -> Bound:
        number = None if isinstance(bound, int) else integer_of(bound)
        return bound if number is None or number == ir.DYNAMIC else number

    bounds = [[absorbed(bound) for bound in row] for row in op.bounds]
    return None if bounds == op.bounds else _forall_like(op, bounds, op.shared)


@simplify.add
def drop_unused_updates(op: scf.Forall, rewriter: Rewriter) -> None:
    """Nothing need be written to a result that is not used."""
    rank = len(op.static_lowers)
    for update in op.body.entry.terminator.children():
        if (
            isinstance(update, ParallelUpdate)
            and not op.results[update.updated.index - rank].is_used
        ):
            update.erase()


@simplify.add
def unshare_unwritten(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """A tensor that no thread writes to is not shared."""
    rank, body = len(op.static_lowers), op.body.entry
    written = {value for nested in body.terminator.walk() for value in nested.operands}
    copies = body.arguments[rank:]
    if written.issuperset(copies):
        return None
    for copy, init in zip(copies, op.shared, strict=True):
        copy.replace_uses(copy if copy in written else init)
    body.erase_arguments({i for i, copy in enumerate(copies, rank) if copy not in written})
    shared = [init for copy, init in zip(copies, op.shared, strict=True) if copy in written]
    results = iter(rewriter.insert(_forall_like(op, op.bounds, shared)).results)
    return [next(results) if c in written else t for c, t in zip(copies, op.shared, strict=True)]


@simplify.add
def drop_trivial_threads(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """A dimension with one thread needs no loop, and one with none leaves nothing to run."""
    if op.mapping:
        return Declined("its dimensions are mapped to a device")
    bounds = op.bounds
    counts = list(map(trip_count, *bounds))
    if 0 in counts:
        return op.shared
    end = op.body.entry.terminator
    updates = [x for x in end.children() if isinstance(x, tensor.ParallelInsertSlice)]
    if set(counts) <= {1} and updates != end.children():
        return Declined("its results are written by unknown ops")
    if counts and 1 not in counts:
        return None
    if kept := _fix_counters(op, bounds[0], counts, rewriter):
        return _forall_like(op, [[row[i] for i in kept] for row in bounds], op.shared)
    results, targets = list(op.shared), [update.dest.index for update in updates]
    rewriter.inline_block(op.body.entry, op.shared)
    for update, i in zip(updates, targets, strict=True):
        lists = update.mixed_lists
        results[i] = rewriter.emit(tensor.InsertSlice.of(update.source, results[i], *lists))
    end.erase()
    return results


@simplify.add
def share_before_casts(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """forall shared_outs(cast(t)) -> cast(forall shared_outs(t)), if the cast only forgets"""
    shared, body = list(map(before_forgetting, op.shared)), op.body.entry
    if shared == list(op.shared):
        return None
    rank = len(op.static_lowers)
    for update in body.terminator.children():
        if not isinstance(update, tensor.ParallelInsertSlice):
            return Declined("its results are written by unknown ops")
        static = update.static_offsets, update.static_sizes, update.static_strides
        if fault := bounds_fault(shared[update.dest.index - rank].type.shape, *static):
            return Declined(fault)
    for position, (new, old) in enumerate(zip(shared, op.shared, strict=True), rank):
        if new is not old:
            copy = body.arguments[position]
            precise = body.add_argument(new.type, position + 1)
            for update in body.terminator.children():
                if isinstance(update, tensor.ParallelInsertSlice) and update.dest is copy:
                    update.dest = precise
            with rewriter.at(body.ops[0]):
                copy.replace_uses(rewriter.emit(tensor.Cast.of(precise, old.type)))
            body.erase_arguments({position})
    results = rewriter.insert(_forall_like(op, op.bounds, shared)).results
    return list(map(as_type, results, ir.types_of(op.results)))


@simplify.add
def fix_single_thread(op: scf.Forall, rewriter: Rewriter) -> None:
    """The counter of a dimension with one thread is its lower bound."""
    for counter, lower, upper, step in zip(op.body.arguments, *op.bounds, strict=False):
        if counter.is_used and trip_count(lower, upper, step) == 1:
            counter.replace_uses(as_value(lower, rewriter))
