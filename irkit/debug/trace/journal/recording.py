"""Runs passes into a history, and branches off where another pipeline stops being the same."""

from __future__ import annotations

import copy
import time
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.trace.census import Census
from irkit.debug.trace.journal.basis import Basis, settle
from irkit.debug.trace.journal.history import History
from irkit.debug.trace.journal.timeline import uses_in
from irkit.ir import registry
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.steps import Label, Mark

if TYPE_CHECKING:
    from irkit import ir
    from irkit.debug.trace.journal.timeline import Uses
    from irkit.rewrite.pipeline import Invocation, Pipeline


class Stage(NamedTuple):
    """The module between two passes."""

    position: int
    census: Census
    uses: Uses


class Record(NamedTuple):
    """One run of a pass."""

    invocation: Invocation
    basis: Basis
    marks: list[Mark]
    seconds: float
    before: Stage
    after: Stage
    error: Exception | None

    def stands_for(self, invocation: Invocation) -> bool:
        """Whether running this pass on the same input would do the same again."""
        is_same = self.error is None and invocation.nested == self.invocation.nested
        return is_same and self.basis.holds_for(invocation.definition)


def _without_gaps(marks: list[Mark], start: int, end: int, label: Label) -> list[Mark]:
    """Changes that no pattern claimed become steps under the name of the pass."""
    whole = []
    for mark in marks:
        if mark.start > start:
            whole.append(Mark(start, mark.start, label, None))
        whole.append(mark)
        start = mark.end
    return [*whole, Mark(start, end, label, None)] if end > start else whole


class Recording:
    def __init__(self, module: ir.Op | str) -> None:
        self.history = History(module)
        self.records: list[Record] = []
        self._settled = 0
        self.first = self._take_stock()
        self.syntax_version = registry.syntax_version()

    @property
    def last(self) -> Stage:
        return self.records[-1].after if self.records else self.first

    def _take_stock(self) -> Stage:
        ops = self.history.module.walk()
        return Stage(len(self.history.changes), Census.of(ops[1:]), uses_in(ops))

    def run(self, invocation: Invocation) -> None:
        history, before, marks, error = self.history, self.last, list[Mark](), None
        basis = Basis(invocation.definition)
        with history.extending(before.uses):
            token, began = steps.marks.set(marks), time.perf_counter()
            try:
                run_pass(history.module, invocation, changes=history.changes)
            except Exception as failure:
                error = failure
            finally:
                steps.marks.reset(token)
            seconds = time.perf_counter() - began
            after = self._take_stock() if len(history.changes) > before.position else before
        marks = _without_gaps(marks, before.position, after.position, invocation.definition)
        history.boundaries += [mark.end for mark in marks if mark.end > mark.start]
        self.records.append(Record(invocation, basis, marks, seconds, before, after, error))

    def settle(self) -> None:
        settle([record.basis for record in self.records[self._settled :]])
        self._settled = len(self.records)

    def branch(self, index: int, pipeline: Pipeline) -> Recording:
        """One that starts before pass `index`, and has those of the pipeline that need no run."""
        branch = copy.copy(self)
        branch.first = self.records[index - 1].after if index else self.first
        branch.records = []
        for record, invocation in zip(self.records[index:], pipeline, strict=False):
            if not record.stands_for(invocation):
                break
            branch.records.append(record)
        branch._settled = len(branch.records)
        branch.history = self.history.fork(branch.last.position)
        return branch
