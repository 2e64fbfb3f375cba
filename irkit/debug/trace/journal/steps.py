"""A pass or a rewrite of irkit's own: a stretch of the journal."""

from __future__ import annotations

from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from irkit.debug import progress
from irkit.debug.trace.journal.export import export_step
from irkit.debug.trace.journal.setting import is_local, local_copies
from irkit.debug.trace.protocol import Step
from irkit.ir import journal
from irkit.ir.symbols import symbol_name
from irkit.rewrite.steps import Label
from irkit.support.errands import finish
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from irkit import ir
    from irkit.debug.diffing.diff import Diff, Lens
    from irkit.debug.trace.census import Census
    from irkit.debug.trace.journal.history import History
    from irkit.debug.trace.journal.recording import Record
    from irkit.debug.trace.protocol import Peek
    from irkit.rewrite.pipeline import Invocation
    from irkit.support.errands import Work

T = TypeVar("T")

_REWRITES_AT_ONCE = 200


class _Stretch(Step):
    _concerned: Mapping[str, ir.Op] = {}
    _invocation: Invocation

    def __init__(self, history: History, start: int, end: int, label: Label) -> None:
        self._history, self._start, self.end, self._label = history, start, end, label
        self.diagnostics = []

    @property
    def module(self) -> ir.Op:
        return self._history.snapshot(self.end)

    @property
    def before(self) -> ir.Op:
        return self._history.snapshot(self._start)

    def diffing(self, lens: Lens) -> Work[Diff]:
        """Over the functions that changed. Of large ones it has only the ops near a change."""
        history = self._history
        return history.in_turns(history.diffing(self._start, self.end, lens, self._concerned))

    def reading(self, is_after: bool, read: Callable[[ir.Op], Work[T]]) -> Work[T]:
        def work() -> Work[T]:
            module = yield from self._history.approach(self.end if is_after else self._start)
            return (yield from read(module))

        return self._history.in_turns(work())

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
        return self._history.in_turns(self._history.approach(self.end))

    def _copies_with(self, owner: int, is_partial: bool = False) -> dict[int, ir.Op]:
        """As they are after this step, or else before it."""
        with self._history.lock:
            for position in self.end, self._start:
                ops = self._history.seek(position).walk()
                if op := next((op for op in ops if op.id == owner), None):
                    if is_partial and (copies := local_copies(op)):
                        return copies
                    pairs = zip(ops, self._history.snapshot(position).walk(), strict=True)
                    return {op.id: copy for op, copy in pairs}
        return {}

    def setting_of(self, owner: int) -> dict[int, ir.Op]:
        return self._copies_with(owner, is_local(self._invocation))

    def replacements(self) -> dict[tuple[int, int], tuple[int, int]]:
        found: dict[tuple[int, int], tuple[int, int]] = {}
        for kind, old, new, _ in journal.read_back(self._history.changes, self._start, self.end):
            if kind == journal.REPLACE and old.op and new.op:
                heir = new.op.id, new.index
                found[old.op.id, old.index] = found.get(heir, heir)
        return found

    def to_filecheck(self) -> str:
        return export_step(self)


class Rewrite(_Stretch):
    def __init__(self, run: PassRun, number: int) -> None:
        self.run, self.number, mark = run, number, run.marks[number]
        super().__init__(run._history, mark.start, mark.end, mark.label)
        self.name, self.pipeline, self._invocation = run.name, run.pipeline, run._invocation
        self.pattern = self.spelling = mark.label.name
        if number == len(run.marks) - 1:
            self.diagnostics = run.diagnostics
        if mark.root is not None:
            self.root, self.root_id = mark.root.name, mark.root.id
        if mark.reason is not None:
            self.reason, self._concerned = mark.reason

    @property
    def concerned(self) -> dict[str, ir.Op]:
        copies = {part: self._copies_with(op.id).get(op.id) for part, op in self._concerned.items()}
        return {part: op for part, op in copies.items() if op is not None}

    def __repr__(self) -> str:
        root, reason = self.root and f" on {self.root}", self.reason and f": {self.reason}"
        return f"<{self.pattern}{root or ''}{reason}>"


class PassRun(_Stretch):
    def __init__(self, history: History, record: Record, skipped: int = 0) -> None:
        """A trace that goes on from within a pass has `skipped` its first rewrites."""
        invocation, self.marks = record.invocation, record.marks[skipped:]
        start = self.marks[0].start if skipped else record.before.position
        super().__init__(history, start, record.after.position, invocation.definition)
        self.name, self.spelling, self._invocation = (
            invocation.name,
            invocation.spelling,
            invocation,
        )
        self.pipeline = f"builtin.module({invocation.nested})"
        self.path, self.seconds = invocation.path, record.seconds
        self.ran_on = self.path[-1] if self.path else self.ran_on
        self._by_function: dict[str | None, list[int]] = {}
        self._sorted = 0
        self._made: dict[int, Rewrite] = {}

    def census(self, function: str | None = None) -> Census:
        return self._history.contents.census(self.end, function)

    def op_counts(self, function: str | None = None) -> tuple[int, int]:
        before, after = (
            self._history.contents.census(x, function) for x in (self._start, self.end)
        )
        return before.dialects.total(), after.dialects.total()

    def lines_with(self, text: str, function: str | None = None) -> tuple[int, int]:
        before, after = (
            self._history.contents.lines_with(x, text, function) for x in (self._start, self.end)
        )
        return before, after

    def prepare_search(self) -> Iterator[None]:
        for position in self._start, self.end:
            yield from self._history.in_turns(self._history.contents.printing(position))

    def prepare_counts(self, function: str | None) -> Iterator[None]:
        if function is not None:
            history = self._history
            yield from history.in_turns(history.contents.counting_functions(self._start))
            yield from history.in_turns(self.sort_rewrites())
            yield from history.in_turns(history.contents.counting_functions(self.end))

    def lacks(self, word: str) -> bool:
        with self._history.lock:
            return self._history.lacks(self._start, self.end, word)

    @cached_property
    def rewrites(self) -> list[Rewrite]:  # type: ignore[override]
        return list(map(self.rewrite, range(len(self.marks))))

    @property
    def rewrite_count(self) -> int:
        return len(self.marks)

    def rewrite(self, index: int) -> Rewrite:
        return self._made.get(index) or self._made.setdefault(index, Rewrite(self, index))

    def sort_rewrites(self) -> Work[None]:
        """By the functions that they change. It may be left at any point, and taken up again."""
        while (done := self._sorted) < len(self.marks):
            progress.report(f"Sorting the rewrites of {self.name}", done, len(self.marks))
            yield from self._history.approach(self.marks[done].start)
            done = self._sorted  # others may have gone on
            for number, mark in enumerate(self.marks[done : done + _REWRITES_AT_ONCE], done):
                for name in set(map(symbol_name, self._history.holders(mark.start, mark.end))):
                    self._by_function.setdefault(name, []).append(number)
                self._sorted = number + 1
            yield

    def rewrites_in(self, function: str) -> list[int]:
        finish(self._history.in_turns(self.sort_rewrites()))
        return self._by_function.get(function, [])

    def outcome_in(self, function: str) -> str:
        inside = len(self.rewrites_in(function))
        is_part = 0 < inside < len(self.marks)
        return f"{inside:,} of " * is_part + self.outcome if inside else "no change"

    @property
    def outcome(self) -> str:
        return count(len(self.marks), "rewrite") if self.marks else "no change"

    def __repr__(self) -> str:
        return f"{self.spelling}: {self.outcome}{', failed' * self.failed}"
