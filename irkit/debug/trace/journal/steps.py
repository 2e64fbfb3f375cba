"""A pass or a rewrite of irkit's own: a stretch of the journal."""

from __future__ import annotations

from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from irkit.debug import progress
from irkit.debug.trace.journal.export import export_step
from irkit.debug.trace.protocol import Step
from irkit.ir import journal
from irkit.ir.symbols import symbol_name
from irkit.rewrite.steps import Label, Mark
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from irkit import ir
    from irkit.debug.diffing.diff import Diff, Lens
    from irkit.debug.trace.census import Census
    from irkit.debug.trace.journal.history import History
    from irkit.debug.trace.protocol import Peek
    from irkit.rewrite.pipeline import Invocation


class _Stretch(Step):
    _concerned: Mapping[str, ir.Op] = {}

    def __init__(self, history: History, start: int, end: int, label: Label) -> None:
        self._history, self._start, self.end, self._label = history, start, end, label
        self.diagnostics = []

    @property
    def module(self) -> ir.Op:
        return self._history.snapshot(self.end)

    @property
    def before(self) -> ir.Op:
        return self._history.snapshot(self._start)

    def diff_through(self, lens: Lens) -> Diff:
        """Over the functions that changed. Of large ones it has only the ops near a change."""
        with self._history.lock:
            return self._history.diff(self._start, self.end, lens, self._concerned)

    @property
    def failed(self) -> bool:  # type: ignore[override]
        return bool(self.diagnostics)

    @property
    def changed(self) -> bool:
        return self.end > self._start

    @property
    def equation(self) -> str:  # type: ignore[override]
        return self._label.equation

    @property
    def source(self) -> tuple[str, int]:  # type: ignore[override]
        return self._label.source

    @property
    def function(self) -> Callable[..., object]:  # type: ignore[override]
        return self._label.function

    @contextmanager
    def peek(self, is_after: bool) -> Iterator[Peek]:
        """They are the trace's own, so they cost no copying, but have no use lists."""
        with self._history.lock:
            names = self._history.names_at(self.end).names
            module = self._history.seek(self.end if is_after else self._start)
            yield {op.id: op for op in module.walk()}, names

    def approach(self) -> Iterator[object]:
        return self._history.in_turns(self._approach())

    def _approach(self) -> Iterator[object]:
        while distance := self.end - (position := self._history.position):
            yield self._history.seek(position + max(-10_000, min(distance, 10_000)))

    def op_of(self, owner: int) -> ir.Op | None:
        """As it is after this step, or else before it."""
        for position in self.end, self._start:
            with self._history.lock:
                ids = [op.id for op in self._history.seek(position).walk()]
            if owner in ids:
                return self._history.snapshot(position).walk()[ids.index(owner)]
        return None

    def replacements(self) -> dict[tuple[int, int], tuple[int, int]]:
        found: dict[tuple[int, int], tuple[int, int]] = {}
        for kind, old, new, _ in reversed(self._history.changes[self._start : self.end]):
            if kind == journal.REPLACE and old.op and new.op:
                heir = new.op.id, new.index
                found[old.op.id, old.index] = found.get(heir, heir)
        return found

    def to_filecheck(self) -> str:
        return export_step(self)


class Rewrite(_Stretch):
    def __init__(self, run: PassRun, mark: Mark) -> None:
        super().__init__(run._history, mark.start, mark.end, mark.label)
        self.name, self.pipeline = run.name, run.pipeline
        self.pattern = self.spelling = mark.label.name
        if mark.root is not None:
            self.root, self.root_id = mark.root.name, mark.root.id
        if mark.reason is not None:
            self.reason, self._concerned = mark.reason

    @property
    def concerned(self) -> dict[str, ir.Op]:
        copies = {part: self.op_of(op.id) for part, op in self._concerned.items()}
        return {part: op for part, op in copies.items() if op is not None}

    def __repr__(self) -> str:
        root, reason = self.root and f" on {self.root}", self.reason and f": {self.reason}"
        return f"<{self.pattern}{root or ''}{reason}>"


def _without_gaps(marks: list[Mark], start: int, end: int, label: Label) -> list[Mark]:
    """Changes that no pattern claimed become steps under the name of the pass."""
    whole = []
    for mark in marks:
        if mark.start > start:
            whole.append(Mark(start, mark.start, label, None))
        whole.append(mark)
        start = mark.end
    return [*whole, Mark(start, end, label, None)] if end > start else whole


class PassRun(_Stretch):
    counted: tuple[Census, Census]
    """Before and after."""

    def __init__(
        self, history: History, invocation: Invocation, start: int, marks: list[Mark]
    ) -> None:
        super().__init__(history, start, len(history.changes), invocation.definition)
        self.name, self.spelling = invocation.name, invocation.spelling
        self.pipeline = f"builtin.module({invocation.nested})"
        self.path = invocation.path
        self.ran_on = self.path[-1] if self.path else self.ran_on
        self.marks = _without_gaps(marks, start, self.end, self._label)
        history.boundaries += [mark.end for mark in self.marks if mark.end > mark.start]

    def census(self) -> Census:
        return self.counted[1]

    def op_counts(self) -> tuple[int, int]:
        return self.counted[0].dialects.total(), self.counted[1].dialects.total()

    def lines_with(self, text: str) -> tuple[int, int]:
        return self._history.lines_with(self._start, text), self._history.lines_with(self.end, text)

    @cached_property
    def rewrites(self) -> list[Rewrite]:  # type: ignore[override]
        rewrites = [Rewrite(self, mark) for mark in self.marks]
        if rewrites:
            rewrites[-1].diagnostics = self.diagnostics
        return rewrites

    @cached_property
    def _rewrites_by_function(self) -> dict[str | None, list[int]]:
        found: dict[str | None, list[int]] = {}
        for number, mark in enumerate(self.marks):
            progress.report(f"Sorting the rewrites of {self.name}", number, len(self.marks))
            for name in set(map(symbol_name, self._history.holders(mark.start, mark.end))):
                found.setdefault(name, []).append(number)
        return found

    def rewrites_in(self, function: str) -> list[int]:
        with self._history.lock:
            return self._rewrites_by_function.get(function, [])

    @property
    def outcome(self) -> str:
        return count(len(self.marks), "rewrite") if self.marks else "no change"

    def __repr__(self) -> str:
        return f"{self.spelling}: {self.outcome}{', failed' * self.failed}"
