"""Expansions and collapses that merge with one another, or with a cast."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod

from irkit import ir
from irkit.define.reshapes import Groups, merged_size
from irkit.dialects import arith, memref
from irkit.dialects.memref.matching import (
    Size,
    as_value,
    before_forgetting,
    cast_to,
    known,
    known_unless_negative,
)
from irkit.dialects.memref.reshapes import collapsed_type, expanded_type
from irkit.dialects.memref.types import ranked
from irkit.ir.strides import has_identity_layout
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


def _before(op: memref.Regrouping) -> memref.Regrouping | None:
    """The expansion or collapse that an op follows, if all their layouts are the identity."""
    inner = op.source.op
    if not isinstance(inner, memref.Regrouping):
        return None
    buffers = inner.source, op.source, op.result
    return inner if all(has_identity_layout(ranked(buffer)) for buffer in buffers) else None


def _expanded(source: ir.Value, groups: Groups, sizes: Sequence[Size], type: ir.Type) -> ir.Op:
    return memref.ExpandShape(source, groups, *split_indices(sizes), result_types=[type])


def _regrouped(op: memref.Regrouping, source: ir.Value, groups: Groups) -> ir.Op:
    """An op that takes `source` to the same result."""
    if isinstance(op, memref.ExpandShape) and ranked(source).rank <= ranked(op.result).rank:
        return _expanded(source, groups, op.mixed_sizes, op.result.type)
    return memref.CollapseShape(source, groups, result_types=[op.result.type])


@simplify.add
def regroup_once(op: memref.Regrouping, rewriter: Rewriter) -> Rewrite:
    """expand(expand(m)) -> expand(m) and collapse(collapse(m)) -> collapse(m)"""
    inner = _before(op)
    if inner is None or type(inner) is not type(op):
        return None
    coarse, fine = (inner, op) if isinstance(op, memref.ExpandShape) else (op, inner)
    parts = fine.reassociation
    groups = [[dim for part in group for dim in parts[part]] for group in coarse.reassociation]
    return _regrouped(op, inner.source, groups)


def _coarsening(fine: Groups, coarse: Groups) -> Groups | None:
    """Which groups of `fine` make up each of `coarse`. None if one would have to be split."""
    ends = {group[-1]: number + 1 for number, group in enumerate(fine) if group}
    if not all(group and group[-1] in ends for group in coarse):
        return None
    return [range(*edges) for edges in pairwise([0, *[ends[group[-1]] for group in coarse]])]


def _product(sizes: Sequence[Size], rewriter: Rewriter) -> Size:
    values = [n for n in sizes if not isinstance(n, int)]
    factor = prod([n for n in sizes if isinstance(n, int)])
    if not values:
        return factor
    product = values[0]
    others: list[Size] = [*values[1:], *([] if factor == 1 else [factor])]
    for other in others:
        product = rewriter.emit(arith.MulI(product, as_value(other, rewriter)))
    return product


@simplify.add
def collapse_expanded(op: memref.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(expand(m)) -> collapse(m), expand(m) or cast(m)"""
    inner = _before(op)
    if not isinstance(inner, memref.ExpandShape):
        return None
    source, result = ranked(inner.source), ranked(op.result)
    fine, coarse = (inner, op) if source.rank > result.rank else (op, inner)
    if (groups := _coarsening(fine.reassociation, coarse.reassociation)) is None:
        return Declined("the two group the dimensions differently")
    if source.rank > result.rank:
        return _regrouped(op, inner.source, groups)
    if source.rank == result.rank:
        return cast_to(inner.source, result)
    sizes = [*map(known, inner.mixed_sizes)]
    merged = [_product([sizes[dim] for dim in group], rewriter) for group in op.reassociation]
    return _expanded(inner.source, groups, merged, result)


def _runs(long: Sequence[int], short: Sequence[int]) -> list[int] | None:
    """How many neighbours in `long` merge into each size of `short`, if the sizes show it."""
    if len(long) == len(short):
        return [1] * len(long) if long == short and short.count(ir.DYNAMIC) < 2 else None
    if ir.DYNAMIC in short:
        # The static sizes take what they need from either end; the dynamic one has the rest.
        at = short.index(ir.DYNAMIC)
        left, right = _static_runs(long, short[:at]), _static_runs(long[::-1], short[:at:-1])
        if left is None or right is None:
            return None
        rest = long[sum(left) : len(long) - sum(right)]
        return [*left, len(rest), *right[::-1]] if ir.DYNAMIC in rest else None
    runs = _static_runs(long, short)
    if not runs or any(size != 1 for size in long[sum(runs) :]):
        return None
    return [*runs[:-1], len(long) - sum(runs[:-1])]


def _static_runs(long: Sequence[int], short: Sequence[int]) -> list[int] | None:
    """The shortest runs, from the start of `long`, whose products are the sizes of `short`."""
    runs: list[int] = []
    for size in short:
        rest = long[sum(runs) :]
        lengths = (n for n in range(1, len(rest) + 1) if merged_size(rest[:n]) == size)
        if size == ir.DYNAMIC or (length := next(lengths, None)) is None:
            return None
        runs.append(length)
    return runs


@simplify.add
def expand_collapsed(op: memref.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(collapse(m)) -> collapse(m) or expand(m)"""
    inner = _before(op)
    if not isinstance(inner, memref.CollapseShape):
        return None
    sides = [
        (ranked(inner.source).shape, inner.reassociation),
        (ranked(op.result).shape, op.reassociation),
    ]
    (short, short_groups), (long, long_groups) = sorted(sides, key=lambda side: len(side[0]))
    if len(short) == len(long):
        return None
    lengths: list[int] = []
    whole = [(range(len(long)), range(len(short)))]  # through rank 0 there are no groups
    for many, few in list(zip(long_groups, short_groups, strict=True)) or whole:
        if (runs := _runs([long[dim] for dim in many], [short[dim] for dim in few])) is None:
            return Declined("neither shape is known to be a finer division of the other")
        lengths += runs
    groups = [range(*edges) for edges in pairwise(accumulate(lengths, initial=0))]
    return _regrouped(op, inner.source, groups)


@simplify.add
def expand_before_cast(op: memref.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(cast(m)) -> cast(expand(m)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is None:
        return None
    sizes, groups = known_unless_negative(op.mixed_sizes), op.reassociation
    shape = split_indices(sizes)[1]
    if [*ranked(source).shape] != [merged_size([shape[dim] for dim in group]) for group in groups]:
        return Declined("the source's type and the sizes do not agree on what is known")
    if expanded_type(ranked(source), shape, groups) is not op.result.type:
        return cast_to(op.of(source, groups, sizes).result, op.result.type)
    op.source = source
    return None


@simplify.add
def collapse_before_cast(op: memref.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(cast(m)) -> cast(collapse(m)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is None:
        return None
    try:
        type = collapsed_type(ranked(source), op.reassociation)
    except ir.Invalid:
        return Declined("the dimensions are not contiguous in the source")
    if type is not op.result.type:
        return cast_to(op.of(source, op.reassociation).result, op.result.type)
    op.source = source
    return None
