"""A recorded run of a pipeline, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from functools import cached_property
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.history import History
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass

if TYPE_CHECKING:
    from irkit.debug.diff import Diff
    from irkit.rewrite.pipeline import Invocation, Pipeline


class Step:
    """A stretch of a trace: one rewrite, or a whole pass."""

    def __init__(self, history: History, start: int, end: int, label: steps.Label) -> None:
        self._history, self._start, self._end, self._label = history, start, end, label
        self.diagnostics: list[ir.Diagnostic] = []
        """Why the trace ends here, if it does."""

    @property
    def module(self) -> ir.Op:
        """The IR after this step. Each access gives a new copy, which is free to edit."""
        return self._history.snapshot(self._end)

    @property
    def before(self) -> ir.Op:
        return self._history.snapshot(self._start)

    @property
    def diff(self) -> Diff:
        return self._history.diff(self._start, self._end)

    @property
    def changed(self) -> bool:
        return self._end > self._start

    @property
    def equation(self) -> str:
        """The first paragraph of the docstring of the pattern or pass."""
        return self._label.equation

    @property
    def source(self) -> tuple[str, int]:
        """The file and line of the pattern or pass."""
        return self._label.source


class Rewrite(Step):
    def __init__(self, history: History, mark: steps.Mark) -> None:
        super().__init__(history, mark.start, mark.end, mark.label)
        self.pattern = mark.label.name
        self.root = None if mark.root is None else mark.root.name
        """The name of the op that the pattern matched."""
        self.root_id = None if mark.root is None else mark.root.id
        """The `owner` of that op's rows in `diff`."""

    def __repr__(self) -> str:
        return f"<{self.pattern}{f' on {self.root}' if self.root else ''}>"


class PassRun(Step):
    def __init__(
        self,
        history: History,
        invocation: Invocation,
        start: int,
        marks: list[steps.Mark],
        seconds: float,
    ) -> None:
        super().__init__(history, start, len(history.changes), invocation.definition)
        self.name = invocation.name
        self.spelling = invocation.spelling
        """The name with its options."""
        self.seconds = seconds
        self._marks = _without_gaps(marks, start, self._end, self._label)
        history.boundaries += [mark.end for mark in self._marks if mark.end > mark.start]

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        rewrites = [Rewrite(self._history, mark) for mark in self._marks]
        if rewrites:
            rewrites[-1].diagnostics = self.diagnostics
        return rewrites

    def __repr__(self) -> str:
        count = len(self._marks)
        outcome = f"{count} rewrite{'s' * (count != 1)}" if count else "no change"
        return f"{self.spelling}: {outcome}{', failed' * bool(self.diagnostics)}"


def _without_gaps(
    marks: list[steps.Mark], start: int, end: int, label: steps.Label
) -> list[steps.Mark]:
    """Changes that no pattern claimed become steps under the name of the pass."""
    whole = []
    for mark in marks:
        if mark.start > start:
            whole.append(steps.Mark(start, mark.start, label, None))
        whole.append(mark)
        start = mark.end
    return [*whole, steps.Mark(start, end, label, None)] if end > start else whole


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


class Trace:
    """A pass that raises, or leaves invalid IR, ends the trace and is its last entry."""

    def __init__(self, module: ir.Op, pipeline: Pipeline) -> None:
        self._history = History(module)
        self.passes: list[PassRun] = []
        self.error: Exception | None = None
        """What ended the trace early. `pdb.post_mortem(trace.error.__traceback__)` goes there."""
        for invocation in pipeline:
            self._run(invocation)
            if self.error is not None:
                self.passes[-1].diagnostics = _describe(self.error)
                break
        self._history.position = len(self._history.changes)

    def _run(self, invocation: Invocation) -> None:
        history, marks = self._history, list[steps.Mark]()
        start, token, began = len(history.changes), steps.marks.set(marks), time.perf_counter()
        try:
            run_pass(history.module, invocation, changes=history.changes)
        except Exception as error:
            self.error = error
        finally:
            steps.marks.reset(token)
        self.passes.append(PassRun(history, invocation, start, marks, time.perf_counter() - began))

    @property
    def input(self) -> ir.Op:
        return self._history.snapshot(0)

    @property
    def result(self) -> ir.Op:
        """The IR after the last pass. It raises `error` if there was one."""
        if self.error is not None:
            raise self.error
        return self._history.snapshot(len(self._history.changes))

    def __repr__(self) -> str:
        failure = [str(diagnostic) for run in self.passes for diagnostic in run.diagnostics]
        return "\n".join([*map(repr, self.passes), *failure]) or "no passes"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from irkit.display import show_trace

        return show_trace(self)
