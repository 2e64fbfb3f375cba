"""A recorded run of a pipeline, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from bisect import bisect_left
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.trace.census import Census
from irkit.debug.trace.journal.ancestry import JournalAncestry
from irkit.debug.trace.journal.history import History
from irkit.debug.trace.journal.steps import PassRun
from irkit.debug.trace.lineage import Lineage
from irkit.debug.trace.protocol import Step, Trace
from irkit.rewrite import steps
from irkit.rewrite.apply import as_module
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from irkit.debug.trace.lineage import Fate
    from irkit.rewrite.pipeline import Invocation, Pipeline


def _describe(error: Exception) -> list[ir.Diagnostic]:
    if isinstance(error, ir.Error):
        return error.diagnostics
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    diagnostic = ir.Diagnostic(f"{type(error).__name__}: {error}")
    diagnostic.file, diagnostic.line = frame.filename, frame.lineno
    for note in getattr(error, "__notes__", ()):
        diagnostic.suggest(note)
    return [diagnostic]


class JournalTrace(Trace):
    """A pass that raises, or leaves invalid IR, ends the trace and is its last entry."""

    def __init__(self, module: ir.Op, pipeline: Pipeline) -> None:
        self._history = History(module)
        self.passes: list[PassRun] = []
        self.spellings = [invocation.nested for invocation in pipeline]
        self._census = census = Census.of(self._history.module)
        for number, invocation in enumerate(pipeline):
            progress.report(f"Running {invocation.name}", number, len(pipeline))
            self._run(invocation)
            before = census
            census = Census.of(self._history.module) if self.passes[-1].changed else census
            self.passes[-1].counted = before, census
            if self.error is not None:
                self.passes[-1].diagnostics = _describe(self.error)
                break
        self._history.position = len(self._history.changes)
        self._ancestry: JournalAncestry = JournalAncestry(
            self._history, [(run.end, run.marks) for run in self.passes]
        )

    def _run(self, invocation: Invocation) -> None:
        history, marks = self._history, list[steps.Mark]()
        start, token, began = len(history.changes), steps.marks.set(marks), time.perf_counter()
        try:
            run_pass(history.module, invocation, changes=history.changes)
        except Exception as error:
            self.error = error
        finally:
            steps.marks.reset(token)
        seconds = time.perf_counter() - began
        self.passes.append(PassRun(history, invocation, start, marks))
        self.passes[-1].seconds = seconds

    @property
    def input(self) -> ir.Op:
        return self._history.snapshot(0)

    def input_census(self) -> Census:
        return self._census

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        return self._ancestry.fates(ops)

    def rerun(self, pipeline: str, after: Step | None = None) -> Trace:
        return run_from(self, pipeline, after)

    def lineage(self, op: ir.Op) -> Lineage:
        with self._history.lock:
            return super().lineage(op)

    def lineage_of_row(self, index: int, owner: int) -> Lineage | None:
        with self._history.lock:
            return super().lineage_of_row(index, owner)

    def work_ahead(self) -> Iterator[object]:
        return self._history.in_turns(self._work_ahead())

    def _work_ahead(self) -> Iterator[object]:
        yield from map(self._history.names_at, self._history.boundaries[::200])
        yield from self._ancestry.work_ahead()
        yield from (run.rewrites for run in self.passes)

    def _find(self, op: ir.Op) -> tuple[int, int] | None:
        if (found := self._history.original_of(op)) is None:
            return None
        stage = bisect_left(self._ancestry.positions, found[0])
        return self._find_row(stage - 1, found[1].id) if stage else (0, found[1].id)

    def _find_row(self, index: int, owner: int) -> tuple[int, int] | None:
        for stage in index + 1, index:
            if self._ancestry.holds(stage, owner):
                return stage, owner
        return None


def run_from(trace: Trace, pipeline: str, after: Step | None) -> JournalTrace:
    """irkit's own passes, on the input of any trace or on the IR after one of its steps."""
    module = trace.input if after is None else after.module
    return JournalTrace(as_module(module), parse_pipeline(pipeline))
