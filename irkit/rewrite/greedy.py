"""Applies folds and patterns until nothing changes, in the order that MLIR's driver does."""

from __future__ import annotations

from collections import Counter, deque
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import is_dead
from irkit.ir import journal
from irkit.ir.bulk import bulk_work
from irkit.rewrite.block_merging import merge_blocks
from irkit.rewrite.constants import ConstantPool
from irkit.rewrite.folding import materialize, try_folds
from irkit.rewrite.regions import (
    branching_regions,
    erase_dead_op,
    erase_unreachable_blocks,
    simplify_regions,
)
from irkit.rewrite.rehearsal import Drive, stand_in
from irkit.rewrite.rewriter import Rewriter

if TYPE_CHECKING:
    from irkit.rewrite.patterns import Pattern, PatternSet

_LOOP_ALLOWANCE = 2000
"""Rewrites that may follow from one op, beyond two for each op there is, before it is a loop."""

_ANCESTOR_VISITS = 32
"""Changes inside an op requeue it this often in one sweep. Each visit may read its whole body,
so with no limit a big loop would take quadratic time."""


class _Driver:
    def __init__(
        self, root: ir.Op, patterns: PatternSet, changes: list[journal.Change], may_loop: bool
    ) -> None:
        self.root = root
        self.patterns = patterns
        self.changes = changes
        self.may_loop = may_loop
        self.rewriter = Rewriter(root)
        self.worklist: dict[ir.Op, None] = {}
        self.ancestor_visits: Counter[ir.Op] = Counter()
        self.recent: deque[Pattern] = deque(maxlen=100)

    def sweep(self, top_down: bool, budget: int) -> bool:
        """Whether anything changed, other than by pooling constants."""
        pool = ConstantPool(self.root)
        ops = self.root.walk()[1:] if top_down else self.root.walk("post")[:-1]
        queued = [op for op in ops if not op.is_constant or pool.adopt(op)]
        self.worklist = worklist = dict.fromkeys(queued[::-1] if top_down else queued)
        self.ancestor_visits.clear()
        changes, pooled = self.changes, len(self.changes)
        for region in branching_regions([self.root, *queued]):
            erase_unreachable_blocks(region.parent, region)
        self.requeue(pooled)
        fewest, allowance = len(worklist), _LOOP_ALLOWANCE + 2 * len(ops)
        stalled = 0
        while worklist and budget:
            op, start = worklist.popitem()[0], len(changes)
            if len(worklist) < fewest - 1:
                fewest, stalled = len(worklist), 0
            if is_dead(op):
                erase_dead_op(op)
            elif pattern := self.rewrite(op):
                self.recent.append(pattern)
                budget -= 1
                if (stalled := stalled + 1) > allowance and self.may_loop:
                    raise self.loop_error(op)
            if len(changes) > start:
                self.requeue(start)
        return len(changes) > pooled

    def rewrite(self, op: ir.Op) -> Pattern | None:
        fold = None if op.is_constant else try_folds(op)
        if fold and fold.results is None:
            self.push(op)
            return fold.pattern
        if fold and (values := materialize(op, fold.results or ())) is not None:
            self.rewriter.apply_fold(fold.pattern, op, values, self.changes)
            return fold.pattern
        start = len(self.changes)
        for pattern in self.patterns.matching(type(op)):
            self.rewriter.apply(pattern, op, self.changes)
            if len(self.changes) > start:
                return pattern
        return None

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
        worklist = self.worklist
        for kind, subject, _, _ in _newest_use_first(self.changes[start:]):
            if kind == journal.ERASE:
                for op in subject.walk("post") if isinstance(subject, ir.Op) else _ops_in(subject):
                    worklist.pop(op, None)
                    self.push_definitions(op._operands)
            elif kind != journal.DETACH and isinstance(subject, ir.Op):
                self.push(subject)

    def push_definitions(self, values: tuple[ir.Value, ...]) -> None:
        for value in values:
            if len(value._users) < 2 and (op := value.op) is not None:
                self.push(op)

    def push(self, op: ir.Op) -> None:
        """Queue an op and the ops around it, unless it is no longer under the root."""
        ancestors, parent = [], op.parent
        while parent is not self.root:
            if parent is None:
                return
            ancestors.append(parent)
            parent = parent.parent
        self.worklist[op] = None
        for ancestor in ancestors:
            if ancestor not in self.worklist and self.ancestor_visits[ancestor] < _ANCESTOR_VISITS:
                self.ancestor_visits[ancestor] += 1
                self.worklist[ancestor] = None


def _newest_use_first(changes: list[journal.Change]) -> list[journal.Change]:
    """Reverse the changes to the users of each replaced value, so the oldest is revisited first."""
    for start, (kind, old, _, _) in enumerate(changes, 1):
        if kind == journal.REPLACE:
            end = start
            while end < len(changes) and _drops_operand(changes[end], old):
                end += 1
            changes[start:end] = changes[start:end][::-1]
    return changes


def _drops_operand(change: journal.Change, value: ir.Value) -> bool:
    return change[2] == "_operands" and value in change[3][0]


def _ops_in(block: ir.Block) -> list[ir.Op]:
    return [nested for op in block for nested in op.walk("post")]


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
) -> bool:
    """Rewrite the ops inside `root`. False if a limit (-1 is none) came before a fixed point.

    Patterns that keep undoing or feeding one another raise an error that names them. Pass
    `may_loop=False` for patterns that are known to end, however much they grow the IR.
    """
    if rehearse := stand_in.get():
        rehearse(Drive(root.walk()[1:], patterns, Rewriter(root)))
        return True
    changes = journal.active.get()
    changes = [] if changes is None else changes
    with bulk_work(), journal.recording(changes):
        driver = _Driver(root, patterns, changes, may_loop)
        while max_sweeps:
            max_sweeps -= 1
            changed, start = driver.sweep(top_down, max_rewrites), len(changes)
            if clean_regions:
                simplify_regions(root)
            # As in MLIR, dropping block arguments does not by itself earn another sweep.
            changed |= any(change[0] == journal.ERASE for change in changes[start:])
            start = len(changes)
            for region in branching_regions(root.walk()) if share_blocks else ():
                merge_blocks(region)
            if not changed and len(changes) == start:
                return True
    return False
