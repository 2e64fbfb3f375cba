"""A recorded run of a pipeline, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import shlex
from bisect import bisect_left
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.trace.journal.ancestry import JournalAncestry
from irkit.debug.trace.journal.export import command_of
from irkit.debug.trace.journal.recording import Recording
from irkit.debug.trace.journal.steps import PassRun, Rewrite
from irkit.debug.trace.lineage import Lineage
from irkit.debug.trace.protocol import Step, Trace
from irkit.ir import registry
from irkit.rewrite.apply import as_module
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from irkit.debug.trace.census import Census
    from irkit.debug.trace.lineage import Fate
    from irkit.rewrite.pipeline import Pipeline
    from irkit.support.errands import Work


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

    def __init__(
        self, start: ir.Op | str | Recording, pipeline: Pipeline, skipped: int = 0
    ) -> None:
        """A recording has the first passes already. The input is `skipped` rewrites into them."""
        self._recording = recording = start if isinstance(start, Recording) else Recording(start)
        self._history, self._skipped, records = recording.history, skipped, recording.records
        self.spellings = [invocation.nested for invocation in pipeline]
        while len(records) < len(pipeline) and not (records and records[-1].error):
            progress.report(f"Running {pipeline[len(records)].name}", len(records), len(pipeline))
            recording.run(pipeline[len(records)])
        recording.settle()
        self.passes: list[PassRun] = [
            PassRun(self._history, record, 0 if number else skipped)
            for number, record in enumerate(records)
        ]
        if records and (error := records[-1].error) is not None:
            self.error, self.passes[-1].diagnostics = error, _describe(error)
        for stage in recording.first, *(record.after for record in records):
            self._history.contents.wholes[stage.position] = stage.census
        self._start = records[0].marks[skipped].start if skipped else recording.first.position
        self._ancestry: JournalAncestry = JournalAncestry(
            self._history, self._start, [(run.end, run.marks) for run in self.passes]
        )

    @property
    def input(self) -> ir.Op:
        return self._history.snapshot(self._start)

    def input_census(self, function: str | None = None) -> Census:
        return self._history.contents.census(self._start, function)

    @property
    def has_reproducer(self) -> bool:
        return self.error is not None

    @property
    def reproducer(self) -> str | None:
        if self.error is None:
            return None
        given = self._history.snapshot(self._recording.records[-1].before.position)
        return f"// RUN: {shlex.join(command_of(self.passes[-1], given))} %s\n{given}\n"

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        return self._ancestry.fates(ops)

    def rerun(self, pipeline: str, after: Step | None = None) -> Trace:
        """What it has in common with this trace is not run again.

        From within a pass, a pipeline that starts with that pass finishes it. To start it afresh
        would end elsewhere, since a driver knows more than the IR holds, such as its own casts.
        """
        invocations, (index, done) = parse_pipeline(pipeline), self._place_after(after)
        is_at_fault = self.error is not None and index == len(self.passes)
        is_outdated = self._recording.syntax_version != registry.syntax_version()
        is_left = done and [x.nested for x in invocations[:1]] != [self.spellings[index]]
        if index < 0 or is_at_fault or is_outdated or is_left:
            return run_from(self, pipeline, after)
        branch = self._recording.branch(index, invocations)
        if done and not branch.records:
            branch.run(invocations[0])
            if not self._comes_by(branch, index, done):
                return run_from(self, pipeline, after)
        return JournalTrace(branch, invocations, done)

    def _place_after(self, step: Step | None) -> tuple[int, int]:
        """The next pass and how many of its rewrites are done; -1 for a step of another trace."""
        if step is None:
            return 0, self._skipped
        for index, run in enumerate(self.passes):
            if step is run:
                return index + 1, 0
            if isinstance(step, Rewrite) and step.run is run:
                done = step.number + 1
                is_last = done == run.rewrite_count
                return (
                    (index + 1, 0) if is_last else (index, done + (0 if index else self._skipped))
                )
        return -1, 0

    def _comes_by(self, branch: Recording, index: int, done: int) -> bool:
        """Whether a new run of a pass has the same IR after so many rewrites, and goes on."""
        if len(marks := branch.records[0].marks) <= done:
            return False
        ours = self._history.snapshot(self._recording.records[index].marks[done].start)
        theirs = branch.history.snapshot(marks[done].start)
        return ours.to_text(generic=True) == theirs.to_text(generic=True)

    def lineage(self, op: ir.Op) -> Lineage:
        with self._history.lock:
            return super().lineage(op)

    def tracing_row(self, index: int, owner: int) -> Work[Lineage | None]:
        yield from self._history.in_turns(self._ancestry.listing(index + 1))
        return (yield from self._history.in_turns(super().tracing_row(index, owner)))

    def work_ahead(self) -> Iterator[object]:
        return self._history.in_turns(self._work_ahead())

    def _work_ahead(self) -> Work[None]:
        yield from self._history.naming(self._history.boundaries[-1])
        yield from self._ancestry.work_ahead()
        yield from self._history.contents.work_ahead(self._ancestry.positions)
        for run in self.passes:
            yield from run.sort_rewrites()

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
