"""Applies folds and patterns until nothing changes, in the order that MLIR's driver does."""

from __future__ import annotations

from collections import deque
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, Literal

from irkit import ir
from irkit.define import is_dead
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.ir.journal import DETACH, ERASE, MOVES, REPLACE
from irkit.rewrite.block_merging import merge_blocks
from irkit.rewrite.constants import ConstantPool
from irkit.rewrite.folding import first_fold, materialize
from irkit.rewrite.patterns import folds
from irkit.rewrite.regions import (
    branching_regions,
    erase_dead_op,
    erase_unreachable_blocks,
    ops_in,
    simplify_regions,
)
from irkit.rewrite.rehearsal import Drive, asked, leave, stand_in
from irkit.rewrite.rewriter import Rewriter

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.rewrite.patterns import Pattern, PatternSet

_LOOP_ALLOWANCE = 2000
"""Rewrites that may follow from one op, beyond two for each op there is, before it is a loop."""

_ANCESTOR_VISITS = 32
"""Changes inside an op requeue it this often in one sweep. Each visit may read its whole body,
so with no limit a big loop would take quadratic time."""

_LONGEST_CLIMB = 64
"""An op that is changed or replaced this often is climbing a chain, as of casts or sizes.
Bottom-up, each link would climb it all or hand on the users of all below it, so the rest of the
sweep goes top-down and shortens the chain first."""


class _Driver:
    def __init__(
        self, root: ir.Op, patterns: PatternSet, changes: journal.Journal, may_loop: bool
    ) -> None:
        self.root = root
        self.patterns = patterns
        self.changes = changes
        self.may_loop = may_loop
        self.rewriter = Rewriter(root)
        self.worklist: dict[ir.Op, None] = {}
        self.ancestor_visits: dict[ir.Op, int] = {}
        self.by_class: dict[type[ir.Op], tuple[Sequence[Pattern], Sequence[Pattern]]] = {}
        """The folds and the patterns."""
        self.settled: set[ir.Op] = set()
        """Functions that need no further sweep."""
        self.climbs: dict[ir.Op, int] | None = None
        """How far each op has climbed, while a sweep goes bottom-up."""
        self.recent: deque[Pattern] = deque(maxlen=100)

    def unsettled(self, order: Literal["pre", "post"] = "pre") -> list[ir.Op]:
        tops = filterfalse(self.settled.__contains__, self.root.children())
        return [op for top in tops for op in top.walk(order)]

    def settle(self, start: int) -> None:
        """Note which functions a whole sweep, from `start` in the journal, has left alone."""
        tops, touched = self.root.children(), set[Any]()
        for node in {
            container if kind in MOVES else subject
            for kind, subject, container, _ in journal.read(self.changes, start)
        }:
            node = node.owner if isinstance(node, ir.Value) else node
            if tops and tops[0]._parent in (node, node._parent):
                self.settled.clear()  # any function may refer to a symbol that changed
                return
            while node is not None and node not in touched:
                touched.add(node)
                node = node._parent
        if not self.worklist:  # else the sweep ran out of rewrites before it saw everything
            self.settled = {op for op in tops if _stands_alone(op) and op not in touched}

    def sweep(self, top_down: bool, budget: int, dead_first: bool) -> bool:
        """Whether anything changed, other than by pooling constants."""
        pool = ConstantPool(self.root)
        ops = self.unsettled("pre" if top_down else "post")
        queued = [op for op in ops if not op.is_constant or pool.adopt(op)]
        self.worklist = worklist = dict.fromkeys(queued[::-1] if top_down else queued)
        self.ancestor_visits.clear()
        self.climbs = None if top_down else {}
        changes, pooled = self.changes, len(self.changes)
        for region in branching_regions([self.root, *queued]):
            erase_unreachable_blocks(region.parent, region)
        self.requeue(pooled)
        staying: set[ir.Op] = set()
        if dead_first:
            self.erase_dead_ops(staying)
        fewest, allowance = len(worklist), _LOOP_ALLOWANCE + 2 * len(ops)
        stalled, start, take = 0, len(changes), worklist.popitem
        while worklist and budget:
            op = take()[0]
            if is_dead(op, staying):
                erase_dead_op(op)
            elif pattern := self.rewrite(op):
                self.recent.append(pattern)
                budget -= 1
                if len(worklist) < fewest - 1:
                    fewest, stalled = len(worklist), 0
                if (stalled := stalled + 1) > allowance and self.may_loop:
                    raise self.loop_error(op)
            if len(changes) > start:
                self.requeue(start)
                start = len(changes)
        return len(changes) > pooled

    def erase_dead_ops(self, staying: set[ir.Op]) -> None:
        """The worklist of a top-down sweep has the last op first, so whole chains go at once."""
        worklist = self.worklist
        for op in list(worklist):
            if is_dead(op, staying):
                for gone in op.walk():
                    worklist.pop(gone, None)
                erase_dead_op(op)

    def rewrite(self, op: ir.Op) -> Pattern | None:
        changes = self.changes
        if (known := self.by_class.get(cls := type(op))) is None:
            known = () if op.is_constant else folds.matching(cls), self.patterns.matching(cls)
            self.by_class[cls] = known
        own_folds, patterns = known
        if own_folds and (fold := first_fold(own_folds, op, changes)):
            if fold.results is None:
                self.push(op)
                self.count_climb(op, op)
                return fold.pattern
            if (values := materialize(op, fold.results)) is not None:
                self.rewriter.apply_fold(fold.pattern, op, values, changes)
                self.count_climb(op, values[0].op if values else None)
                return fold.pattern
        pattern = self.rewriter.apply_first(patterns, op, changes) if patterns else None
        if pattern and self.climbs is not None:
            heir = self.rewriter.outcome
            self.count_climb(op, heir.op if isinstance(heir, ir.Value) else heir)
        return pattern

    def count_climb(self, op: ir.Op, heir: object) -> None:
        if self.climbs is not None and isinstance(heir, ir.Op):
            count = self.climbs.get(op, 0) + 1
            self.climbs[heir] = max(count, self.climbs.get(heir, 0))
            if count == _LONGEST_CLIMB:
                self.climbs, queued = None, list(self.worklist)
                self.worklist.clear()
                self.worklist.update(dict.fromkeys(reversed(queued)))

    def loop_error(self, op: ir.Op) -> ir.Error:
        looping = list(dict.fromkeys(self.recent))
        names = ", ".join(sorted(pattern.name for pattern in looping))
        error = ir.Diagnostic.at(op, f"rewriting does not end: these keep applying: {names}")
        for pattern in looping:
            note = ir.Diagnostic(
                f"{pattern.name}: {pattern.equation}".rstrip(": "), severity="note"
            )
            note.file, note.line = pattern.source
            error.notes.append(note)
        return ir.Error(error)

    def requeue(self, start: int) -> None:
        """Read from the journal which ops may have something new to offer."""
        worklist, changes = self.worklist, [*journal.read(self.changes, start)]
        for kind, subject, _, _ in _newest_use_first(changes) if len(changes) > 2 else changes:
            if kind == ERASE:
                is_leaf = type(subject) is not ir.Block and not subject._regions
                for op in (subject,) if is_leaf else ops_in(subject):
                    worklist.pop(op, None)
                    for value in op._operands:
                        if len(value._users) < 2 and value.op is not None:
                            self.push(value.op)
            elif kind != DETACH and kind != REPLACE and isinstance(subject, ir.Op):
                self.push(subject)

    def push(self, op: ir.Op) -> None:
        """Queue an op and the ops around it, unless it is no longer under the root."""
        worklist, root, unqueued = self.worklist, self.root, []
        outer: Any = op
        while True:
            if (block := outer._parent) is None or (region := block._parent) is None:
                return
            if (outer := region._parent) is root:
                break
            if outer is None:
                return
            if outer not in worklist:
                unqueued.append(outer)
        worklist[op] = None
        for outer in unqueued:
            if (visits := self.ancestor_visits.get(outer, 0)) < _ANCESTOR_VISITS:
                self.ancestor_visits[outer] = visits + 1
                worklist[outer] = None


def _stands_alone(op: ir.Op) -> bool:
    """Whether no value passes between the op and its surroundings."""
    return op.is_isolated and not op._operands and not op._results


def _newest_use_first(changes: list[journal.Change]) -> list[journal.Change]:
    """Reverse the changes to the users of each replaced value, so the oldest is revisited first."""
    for start, (kind, old, _, _) in enumerate(changes, 1):
        if kind == REPLACE:
            end = start
            while end < len(changes) and _drops_operand(changes[end], old):
                end += 1
            changes[start:end] = changes[start:end][::-1]
    return changes


def _drops_operand(change: journal.Change, value: ir.Value) -> bool:
    return change[2] == "_operands" and value in change[3][0]


def apply_greedily(
    root: ir.Op,
    patterns: PatternSet,
    *,
    top_down: bool = True,
    max_sweeps: int = 10,
    max_rewrites: int = -1,
    clean_regions: bool = True,
    share_blocks: bool = False,
    may_loop: bool = True,
    dead_first: bool = False,
) -> bool:
    """Rewrite the ops inside `root`. False if a limit (-1 is none) came before a fixed point.

    Patterns that keep undoing or feeding one another raise an error that names them. Pass
    `may_loop=False` for patterns that are known to end, however much they grow the IR.
    With `dead_first`, a top-down run spends no rewrites on ops that only dead ops use.
    """
    if rehearse := stand_in.get():
        rehearse(Drive(root.walk()[1:], patterns, Rewriter(root)))
        return True
    changes = journal.active.get()
    changes = [] if changes is None else changes
    with deep_recursion(), journal.recording(changes):
        driver = _Driver(root, patterns, changes, may_loop)
        while max_sweeps:
            max_sweeps, began = max_sweeps - 1, len(changes)
            changed = driver.sweep(top_down, max_rewrites, dead_first and top_down)
            start, dead_first = len(changes), False
            if clean_regions:
                simplify_regions(root, driver.unsettled)
            # As in MLIR, dropping block arguments does not by itself earn another sweep.
            changed |= any(change[0] == ERASE for change in journal.read(changes, start))
            start = len(changes)
            for region in branching_regions(root.walk()) if share_blocks else ():
                merge_blocks(region)
            if not changed and len(changes) == start:
                return True
            driver.settle(began)
    for op in filter(root.contains, asked()):
        leave(op, "it reaches its limit on sweeps or rewrites before a fixed point")
    return False
