"""A recorded run of a pipeline, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.diff import Lens
from irkit.debug.trace.census import Census
from irkit.debug.trace.journal.ancestry import JournalAncestry
from irkit.debug.trace.journal.history import History
from irkit.debug.trace.protocol import BaseStep, BaseTrace
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.trace.lineage import Fate
    from irkit.rewrite.pipeline import Invocation, Pipeline
    from irkit.text.write.naming import Names


class Step(BaseStep):
    """A stretch of a trace: one rewrite, or a whole pass."""

    def __init__(
        self, history: History, start: int, end: int, label: steps.Label, pipeline: str
    ) -> None:
        self.pipeline = pipeline
        """What runs this step's pass alone."""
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
        """Over the functions that changed. Of large ones it has only the ops near a change."""
        return self.diff_through(Lens())

    def diff_through(self, lens: Lens) -> Diff:
        return self._history.diff(self._start, self._end, lens)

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

    @property
    def function(self) -> Callable[..., object]:
        """The pattern or pass itself."""
        return self._label.function

    def peek(self, is_after: bool) -> tuple[dict[int | None, ir.Op], Names | None]:
        """The trace's own ops by their `owner`, outermost first, with the names that diffs use.

        They cost no copying, but have no use lists and last only until the trace is next used.
        """
        names = self._history.names_at(self._end).names
        module = self._history.seek(self._end if is_after else self._start)
        return {op.id: op for op in module.walk()}, names

    def approach(self) -> Iterator[object]:
        """Brings the trace to this step, a little at a time."""
        while distance := self._end - (position := self._history.position):
            yield self._history.seek(position + max(-10_000, min(distance, 10_000)))

    def op_of(self, owner: int) -> ir.Op | None:
        """A copy of the op that owns a row of `diff`: after this step, or else before it."""
        for position in self._end, self._start:
            ids = [op.id for op in self._history.seek(position).walk()]
            if owner in ids:
                return self._history.snapshot(position).walk()[ids.index(owner)]
        return None


class Rewrite(Step):
    def __init__(self, history: History, mark: steps.Mark, pipeline: str) -> None:
        super().__init__(history, mark.start, mark.end, mark.label, pipeline)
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
        pipeline = f"builtin.module({_nested(invocation)})"
        super().__init__(history, start, len(history.changes), invocation.definition, pipeline)
        self.name = invocation.name
        self.spelling = invocation.spelling
        """The name with its options."""
        self.seconds = seconds
        self.census: Census
        self._marks = _without_gaps(marks, start, self._end, self._label)
        history.boundaries += [mark.end for mark in self._marks if mark.end > mark.start]

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        with deep_recursion():
            rewrites = [Rewrite(self._history, mark, self.pipeline) for mark in self._marks]
        if rewrites:
            rewrites[-1].diagnostics = self.diagnostics
        return rewrites

    @cached_property
    def _rewrites_by_function(self) -> dict[str | None, list[int]]:
        found: dict[str | None, list[int]] = {}
        for number, mark in enumerate(self._marks):
            progress.report(f"Sorting the rewrites of {self.name}", number, len(self._marks))
            for name in set(map(symbol_name, self._history.holders(mark.start, mark.end))):
                found.setdefault(name, []).append(number)
        return found

    def rewrites_in(self, function: str) -> list[int]:
        """The indices of the rewrites that changed a function of this name."""
        with deep_recursion():
            return self._rewrites_by_function.get(function, [])

    @property
    def outcome(self) -> str:
        return count(len(self._marks), "rewrite") if self._marks else "no change"

    def __repr__(self) -> str:
        return f"{self.spelling}: {self.outcome}{', failed' * self.failed}"


def _nested(invocation: Invocation) -> str:
    return "(".join([*invocation.path, invocation.spelling]) + ")" * len(invocation.path)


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


class Trace(BaseTrace[PassRun]):
    """A pass that raises, or leaves invalid IR, ends the trace and is its last entry."""

    def __init__(self, module: ir.Op, pipeline: Pipeline) -> None:
        self._history = History(module)
        self.passes: list[PassRun] = []
        self.error: Exception | None = None
        """What ended the trace early. `pdb.post_mortem(trace.error.__traceback__)` goes there."""
        self.spellings = list(map(_nested, pipeline))
        self._census = census = Census.of(self._history.module)
        for number, invocation in enumerate(pipeline):
            progress.report(f"Running {invocation.name}", number, len(pipeline))
            self._run(invocation)
            census = Census.of(self._history.module) if self.passes[-1].changed else census
            self.passes[-1].census = census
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

    def input_census(self) -> Census:
        return self._census

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        return self._ancestry.fates(ops)

    def work_ahead(self) -> Iterator[object]:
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
