"""Whether the loops of a nest may be reordered, as tiling needs."""

from __future__ import annotations

from itertools import permutations, takewhile
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.aliasing import (
    are_promised_apart,
    buffer_of,
    depends_on_callers,
    has_distinct_elements,
    is_allocation,
    whole_outside,
)
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose
from irkit.dialects.affine.feasibility import may_be_feasible
from irkit.ir.affine_flatten import Flattener, LinearForm
from irkit.rewrite import leave

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.dialects.affine.aliasing import Aliases

Pair = tuple[ir.Value, ir.Value]

_MAX_PAIRS = 5000
"""A nest with more pairs of accesses than this is not analysed, and so not reordered."""

_TRANSPARENT = ("affine", "memref", "vector")
"""Dialects whose ops, if they have memref operands, touch no other memory."""


class Touch(NamedTuple):
    """A read or a write. Equal ones need only be looked at once."""

    memref: ir.Value
    writes: bool
    subscripts: AppliedMap | None
    """None if it may be of any element."""
    loops: tuple[affine.For, ...]


def touches_in(root: affine.For) -> dict[Touch, ir.Op] | None:
    """Of memory that outlives an iteration, each with the first op that makes it.

    None if some op has effects that are not understood.
    """
    touches: dict[Touch, ir.Op] = {}
    for op in root.walk():
        effects = op.own_effects() & ~ir.ALLOCATE
        if not effects or op.name in ("affine.prefetch", "memref.prefetch"):
            continue
        memrefs = [value for value in op.operands if isinstance(value.type, ir.BaseMemRefType)]
        if not memrefs or not op.is_registered or op.dialect not in _TRANSPARENT:
            leave(root, "it is not known which memory {effect} touches", effect=op)
            return None
        subscripts = None
        if isinstance(op, affine.Load | affine.Store):
            memrefs, subscripts = [op.memref], compose(op.subscripts, op)
        around = takewhile(lambda outer: outer is not root.parent, op.ancestors())
        loops = tuple([loop for loop in around if isinstance(loop, affine.For)])
        for memref in memrefs:
            if not (is_allocation(buffer := buffer_of(memref)) and root.contains(buffer)):
                touches.setdefault(Touch(memref, effects != ir.READ, subscripts, loops), op)
    return touches


class _TwoIterations:
    """Constraints on two runs of a nest's body, 0 and 1, which share the values from outside."""

    def __init__(self, root: affine.For) -> None:
        self._root = root
        self._variables: dict[object, ir.AffineExpr] = {}
        self._flattener = Flattener()
        self._zeros: list[LinearForm] = []
        self._nonnegatives: list[LinearForm] = []

    def variable(self, value: ir.Value, run: int) -> ir.AffineExpr:
        key = (value, run) if self._root.contains(value) else value
        return self._variables.setdefault(key, ir.AffineSymbol(len(self._variables)))

    def results(self, applied: AppliedMap, run: int) -> list[ir.AffineExpr]:
        dims = [self.variable(value, run) for value in applied.dims]
        symbols = [self.variable(value, run) for value in applied.symbols]
        return [result.substitute(dims, symbols) for result in applied.map.results]

    def _forms(self, exprs: Iterable[ir.AffineExpr]) -> list[LinearForm]:
        """To leave out a constraint that has no form can only add solutions."""
        return [form for form in map(self._flattener.flatten, exprs) if form is not None]

    def require_inside(self, loop: affine.For, run: int) -> None:
        counter = self.variable(loop.counter, run)
        starts = self.results(compose(loop.lower, loop), run)
        ends = self.results(compose(loop.upper, loop), run)
        self._nonnegatives += self._forms(counter - start for start in starts)
        self._nonnegatives += self._forms(end - counter - 1 for end in ends)
        if len(starts) == 1 and loop.step > 1:
            self._zeros += self._forms([(counter - starts[0]) % loop.step])

    def require_same_element(self, first: AppliedMap, second: AppliedMap) -> None:
        pairs = zip(self.results(first, 0), self.results(second, 1), strict=True)
        self._zeros += self._forms(a - b for a, b in pairs)

    def may_cross(self, counters: Sequence[ir.Value]) -> bool:
        """Whether one run can be ahead in one loop and behind in another."""
        rows = list(self._nonnegatives)
        for quotient, (_, dividend, divisor) in self._flattener.locals.items():
            if dividend is not None:
                remainder = dividend.plus(LinearForm({quotient: divisor}), -1)
                rows += [remainder, LinearForm({}, divisor - 1).plus(remainder, -1)]
        gaps = [self.variable(counter, 1) - self.variable(counter, 0) for counter in counters]
        return any(
            may_be_feasible(self._zeros, rows + self._forms([ahead - 1, -behind - 1]))
            for ahead, behind in permutations(gaps, 2)
        )


def _may_cross(a: Touch, b: Touch, nest: Sequence[affine.For]) -> bool:
    """Whether reordering could swap two accesses to one element, if their memrefs overlap."""
    runs = _TwoIterations(nest[0])
    for run, touch in enumerate((a, b)):
        for loop in touch.loops:
            runs.require_inside(loop, run)
    if a.subscripts and b.subscripts and a.memref is b.memref and not nest[0].contains(a.memref):
        if has_distinct_elements(a.memref.type):
            runs.require_same_element(a.subscripts, b.subscripts)
    return runs.may_cross([loop.counter for loop in nest])


def _explain_dependence(
    root: affine.For, ops: dict[Touch, ir.Op], write: Touch, other: Touch
) -> None:
    part = "rewrite" if other.writes else "read"
    if ops[write] is ops[other]:
        sentence, parts = "{write} may touch one element in two iterations", {}
    else:
        sentence = f"{{write}} and {{{part}}} may touch the same element in two iterations"
        parts = {part: ops[other]}
    sentence += ", and tiling could swap them"
    if write.memref is not other.memref:
        sentence += ", since {one} and {other} may overlap"
    leave(root, sentence, write=ops[write], **parts, one=write.memref, other=other.memref)


def terms_of_reordering(nest: Sequence[affine.For], aliases: Aliases) -> list[Pair] | None:
    """The memrefs that callers must keep apart, for the loops to run in any order.

    None if that would not do: two accesses to one element may be ordered one way by one loop, and
    the other way by another. `nest` is perfect, and starts with its outermost loop.
    """
    if len(nest) < 2:
        return []
    if any(loop.results for loop in nest) or (touches := touches_in(nest[0])) is None:
        return None
    writes = [touch for touch in touches if touch.writes]
    reads = [touch for touch in touches if not touch.writes]
    if (pairs := len(writes) * len(touches)) > _MAX_PAIRS:
        sentence = "it has {pairs} pairs of accesses, and at most {most} are analysed"
        leave(nest[0], sentence, pairs=pairs, most=_MAX_PAIRS)
        return None
    terms: dict[frozenset[ir.Value], Pair] = {}
    for position, write in enumerate(writes):
        for other in writes[position:] + reads:
            pair = write.memref, other.memref
            if frozenset(pair) in terms or are_promised_apart(*pair):
                continue
            may_overlap = aliases.may_overlap(*pair)
            if not (may_overlap or depends_on_callers(*pair)) or not _may_cross(write, other, nest):
                continue
            a, b = (whole_outside(memref, nest[0]) for memref in pair)
            if may_overlap or a is None or b is None:
                _explain_dependence(nest[0], touches, write, other)
                return None
            terms.setdefault(frozenset((a, b)), (a, b))
    return list(terms.values())
