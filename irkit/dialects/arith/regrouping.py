"""How expansions and collapses merge, for tensors and memrefs alike. That may multiply sizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from irkit import ir
from irkit.define.reshapes import Collapsing, Expanding, Groups, Reassociating, merged_size
from irkit.dialects.arith.sizes import Size, known, product_of
from irkit.rewrite import Declined, Rewrite, Rewriter
from irkit.text import split_indices


def before_round_trip(op: Reassociating) -> ir.Value | None:
    """What the result equals, if the op changes nothing or undoes the one before it."""
    inner, shape = op.source.op, op.result.type.shape
    if op.source.type is op.result.type:
        return op.source
    if not isinstance(inner, Reassociating) or inner.source.type is not op.result.type:
        return None
    if shape.count(ir.DYNAMIC) < 2:
        return inner.source
    if op.reassociation != inner.reassociation:
        return None
    if isinstance(op, Expanding):
        for group in op.reassociation:
            if [shape[dim] for dim in group].count(ir.DYNAMIC) > 1:
                return None
    return inner.source


def _coarsening(fine: Groups, coarse: Groups) -> Groups | None:
    """Which groups of `fine` make up each of `coarse`. None if one would have to be split."""
    ends = {group[-1]: number + 1 for number, group in enumerate(fine) if group}
    if not all(group and group[-1] in ends for group in coarse):
        return None
    return [range(*edges) for edges in pairwise([0, *[ends[group[-1]] for group in coarse]])]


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


class Merger(NamedTuple):
    """Given a dialect's ops, each method makes one op of `op` and the `inner` one before it."""

    expand: Callable[..., ir.Op]
    collapse: Callable[..., ir.Op]
    cast: Callable[..., ir.Op]

    def _expanded(
        self, source: ir.Value, groups: Groups, sizes: Sequence[Size], type: ir.Type
    ) -> ir.Op:
        return self.expand(source, groups, *split_indices(sizes), result_types=[type])

    def _regrouped(self, op: Reassociating, source: ir.Value, groups: Groups) -> ir.Op:
        """An op that takes `source` to the same result."""
        if isinstance(op, Expanding) and source.type.rank <= op.result.type.rank:
            return self._expanded(source, groups, op.mixed_sizes, op.result.type)
        return self.collapse(source, groups, result_types=[op.result.type])

    def alike(self, op: Reassociating, inner: Reassociating) -> Rewrite:
        coarse, fine = (inner, op) if isinstance(op, Expanding) else (op, inner)
        parts = fine.reassociation
        groups = [[dim for part in group for dim in parts[part]] for group in coarse.reassociation]
        return self._regrouped(op, inner.source, groups)

    def collapse_expanded(self, op: Collapsing, inner: Expanding, rewriter: Rewriter) -> Rewrite:
        source, result = inner.source.type, op.result.type
        fine, coarse = (inner, op) if source.rank > result.rank else (op, inner)
        if (groups := _coarsening(fine.reassociation, coarse.reassociation)) is None:
            return Declined("the two group the dimensions differently")
        if source.rank > result.rank:
            return self._regrouped(op, inner.source, groups)
        if source.rank == result.rank:
            return self.cast(inner.source, result_types=[result])
        sizes = [*map(known, inner.mixed_sizes)]
        merged = [product_of([sizes[dim] for dim in group], rewriter) for group in op.reassociation]
        return self._expanded(inner.source, groups, merged, result)

    def expand_collapsed(self, op: Expanding, inner: Collapsing) -> Rewrite:
        sides = [
            (inner.source.type.shape, inner.reassociation),
            (op.result.type.shape, op.reassociation),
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
        return self._regrouped(op, inner.source, groups)
