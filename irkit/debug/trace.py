"""A recorded run of a pipeline, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from irkit import ir
from irkit.debug.history import History
from irkit.debug.journal_ancestry import JournalAncestry
from irkit.debug.lineage import follow
from irkit.debug.wording import count
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass

if TYPE_CHECKING:
    from irkit.debug.diff import Diff
    from irkit.debug.lineage import Ancestry, Lineage
    from irkit.debug.text_trace import TextPass
    from irkit.rewrite.pipeline import Invocation, Pipeline

PassT = TypeVar("PassT", "PassRun", "TextPass")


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
    def failed(self) -> bool:
        return bool(self.diagnostics)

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

    @property
    def outcome(self) -> str:
        return count(len(self._marks), "rewrite") if self._marks else "no change"

    def __repr__(self) -> str:
        return f"{self.spelling}: {self.outcome}{', failed' * self.failed}"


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


class BaseTrace(Generic[PassT]):
    """What irkit's own traces, a tool's and a log's have in common."""

    passes: list[PassT]
    error: Exception | None
    _ancestry: Ancestry

    def _find(self, op: ir.Op) -> tuple[int, int] | None:
        """The stage that an op is from, and its number there."""
        raise NotImplementedError

    def _find_row(self, index: int, owner: int) -> tuple[int, int] | None:
        raise NotImplementedError

    def lineage(self, op: ir.Op) -> Lineage:
        """Where an op of `input`, `result` or a pass's `module` came from, and what it became."""
        if (found := self._find(op)) is None:
            raise ir.Error(f"this '{op.name}' is not from the input or a pass of this trace")
        return follow(self._ancestry, [run.name for run in self.passes], *found)

    def lineage_of_row(self, index: int, owner: int) -> Lineage | None:
        """The same for a row in the diff of pass `index`. None if its op is at neither end."""
        found = self._find_row(index, owner)
        return found and follow(self._ancestry, [run.name for run in self.passes], *found)

    def __repr__(self) -> str:
        failure: list[str] = [
            str(diagnostic) for run in self.passes for diagnostic in run.diagnostics
        ]
        return "\n".join([*map(repr, self.passes), *failure]) or "no passes"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from irkit.display import show_trace

        return show_trace(self)


class Trace(BaseTrace[PassRun]):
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
        self._ancestry: JournalAncestry = JournalAncestry(
            self._history, [(run._end, run._marks) for run in self.passes]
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

    def _find(self, op: ir.Op) -> tuple[int, int] | None:
        if (found := self._history.original_of(op)) is None:
            return None
        stage = bisect_left(self._ancestry.positions, found[0])
        return self._find_row(stage - 1, found[1].id) if stage else (0, found[1].id)

    def _find_row(self, index: int, owner: int) -> tuple[int, int] | None:
        for stage in index + 1, index:
            if any(op.id == owner for op in self._ancestry.ops_at(stage)):
                return stage, owner
        return None
