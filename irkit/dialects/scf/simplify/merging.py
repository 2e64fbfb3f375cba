"""Two `scf.if`s that can be one. These are tried before the patterns on a single one."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, scf
from irkit.dialects.arith.matching import complemented, may_make_poison
from irkit.dialects.scf.simplify.editing import only_op, only_yields, yielded
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.rewrite.dataflow import nearby_sources

_MOST_RESULTS, _MOST_OPS = 64, 256
"""Each merge has the whole `if` read again, so with no limits a long run would be quadratic."""


def _is_full(op: scf.If) -> bool:
    return len(op.results) > _MOST_RESULTS or len(op.children()) > _MOST_OPS


def _append(branch: ir.Region, more: ir.Region, rewriter: Rewriter) -> None:
    """Make a branch also run the ops of another, and yield the values of both."""
    if more.is_empty:
        return
    if branch.is_empty:
        branch.insert(more.entry)
        return
    end = branch.entry.terminator
    with rewriter.at(end):
        end.set_operands([*end.operands, *rewriter.inline_body(more.entry)])


@simplify.add(benefit=2)
def merge_adjacent_ifs(op: scf.If, rewriter: Rewriter) -> Rewrite:
    """if c { A } else { B }; if c { C } else { D } -> if c { A; C } else { B; D }"""
    first = op.prev
    if type(first) is not scf.If:
        return None
    if op.condition is first.condition:
        followers = op.then, op.otherwise
    elif (
        complemented(op.condition) is first.condition
        or complemented(first.condition) is op.condition
    ):
        followers = op.otherwise, op.then
    else:
        return None
    if _is_full(first):
        return Declined("the first one is too big already")
    for branch, follower in zip(first.regions, followers, strict=True):
        if first.results and not follower.is_empty:
            known = dict(zip(first.results, yielded(branch), strict=True))
            for user in (nested for child in follower.entry for nested in child.walk()):
                user.set_operands([known.get(value, value) for value in user.operands])
    types, count = ir.types_of(first.results + op.results), len(first.results)
    merged = scf.If(first.condition, first.then.take(), first.otherwise.take(), result_types=types)
    rewriter.insert(merged)
    for branch, follower in zip(merged.regions, followers, strict=True):
        _append(branch, follower, rewriter)
    first.replace_with(merged.results[:count])
    return merged.results[count:]


@simplify.add(benefit=2)
def merge_nested_ifs(op: scf.If, rewriter: Rewriter) -> Rewrite:
    """if a { if b { A } } -> if a & b { A }"""
    inner = only_op(op.then)
    if type(inner) is not scf.If or not (
        only_yields(op.otherwise) and only_yields(inner.otherwise)
    ):
        return None
    taken, skipped = yielded(op.then), yielded(op.otherwise)
    inner_taken = dict(zip(inner.results, yielded(inner.then), strict=True))
    inner_skipped = dict(zip(inner.results, yielded(inner.otherwise), strict=True))
    if any(inner_skipped.get(x, y) is not y for x, y in zip(taken, skipped, strict=True)):
        return Declined("the two else branches yield different values")
    if any(map(may_make_poison, nearby_sources([inner.condition]))):
        return Declined("the inner condition may be poison where the outer one is false")

    both = rewriter.emit(arith.AndI(op.condition, inner.condition))
    inner.then.entry.terminator.set_operands([inner_taken.get(x, x) for x in taken])
    otherwise = op.otherwise.take() if skipped else ir.Region()
    merged = scf.If(both, inner.then.take(), otherwise, result_types=ir.types_of(op.results))
    rewriter.go_to(rewriter.insert(merged))
    return [
        result if x in inner_taken else rewriter.emit(arith.Select(op.condition, x, y))
        for result, x, y in zip(merged.results, taken, skipped, strict=True)
    ]
