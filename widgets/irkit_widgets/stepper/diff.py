"""The diff on show in the stepper, worked out only as far as the user unfolds it."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from irkit.debug.diffing.diff import GAP, Lens
from irkit.debug.trace.protocol import Step
from irkit.support.errands import finish
from irkit_widgets.base.diff_rows import DiffRows

if TYPE_CHECKING:
    from irkit.debug.diffing.diff import Diff
    from irkit.debug.diffing.diff import Row as Line
    from irkit.support.errands import Work
    from irkit_widgets.base.diff_rows import Side

_FIRST_LINES = 400
_LINES_UNFOLDED = 200
_WHOLE_CONTEXT = 40
"""All the IR of a large module starts as so many ops at its top and around each change."""


def _is_idle(step: Step, function: str | None) -> bool:
    """As far as that is known without a diff."""
    if step.pattern is not None:
        return not step.changed
    return (step.outcome if function is None else step.outcome_in(function)) == "no change"


def _search_order(diff: Diff, start: Line | None, step: int) -> list[int | None]:
    """Once round the lines, with None for all that lie beyond a cut."""
    ring: list[int | None] = [*range(len(diff)), *[None] * diff.is_cut][::step]
    past = ring.index(diff.index(start)) + 1 if start and start in diff else 0
    return ring[past:] + ring[:past]


class StepDiff:
    """Its works change it as they go, so give them a copy of one that is on show."""

    def __init__(self, step: Step, function: str | None, is_whole: bool = False) -> None:
        """If it `is_whole`, or there is no change to show, it has all the IR and folds nothing."""
        finish(self._fill(step, function, is_whole))

    @classmethod
    def making(cls, step: Step, function: str | None, is_whole: bool) -> Work[StepDiff]:
        yield from (made := cls.__new__(cls))._fill(step, function, is_whole)
        return made

    def _fill(self, step: Step, function: str | None, is_whole: bool) -> Work[None]:
        self._step, self._lens = step, Lens(function, max_lines=_FIRST_LINES)
        self._is_idle = _is_idle(step, function)
        self.picked: Line | None = None
        """Where a search for lines goes on from."""
        self._opened: frozenset[Line | None] = frozenset()
        """For each stretch that is unfolded, the change below it."""
        self._query = ""
        self._is_one_sided = not (step.has_before and step.has_after)
        if not (is_whole or self._is_idle):
            yield from self._working_out()
        if is_whole or self._is_idle or not (self.diff or self.diff.is_cut):
            self._lens = self._lens._replace(is_whole=True, context=_WHOLE_CONTEXT)
            yield from self._working_out()

    @property
    def is_unchanged(self) -> bool:
        return not (self._is_one_sided or self.rows.added or self.rows.removed)

    def _working_out(self) -> Work[None]:
        is_plain = self._is_one_sided or self._is_idle
        self.diff = yield from self._step.diffing(self._lens)
        while self.diff.is_cut and not (self.diff if is_plain else self.diff.hunks()):
            self._lengthen()
            self.diff = yield from self._step.diffing(self._lens)
        yield
        rows = self.rows = DiffRows(
            self.diff, self._step.root_id, self._step.is_printed, is_open=self._lens.is_whole
        )
        rows.query = self._query
        rows.in_full = partial(
            self._step.diff_through, self._lens._replace(max_lines=None, has_gaps=False)
        )
        for row in reversed(range(len(rows))) if self._opened and not self._lens.is_whole else ():
            if rows.hidden(row) and rows.change_below(row) in self._opened:
                rows.unfold(row)
        yield

    def _lengthen(self) -> None:
        if self._lens.max_lines is not None:
            self._lens = self._lens._replace(max_lines=4 * self._lens.max_lines)

    def mark(self, query: str) -> None:
        self.picked = self.picked if query == self._query else None
        self._query = self.rows.query = query

    def reaching(self, text: str) -> Work[None]:
        """For text that the step adds or removes: the diff goes on until it shows that."""
        while self.diff.is_cut and not any(x.sign != " " and text in x.text for x in self.diff):
            self._lengthen()
            yield from self._working_out()

    def unfolding(self, row: int) -> Work[None]:
        if (hidden := self.rows.hidden(row)) is None:
            return
        if not hidden:
            self._lengthen()
        else:
            self._opened |= {self.rows.change_below(row)}
            if not self.rows.has_gap(row):
                self.rows.unfold(row)
                return
            self._lens = self._lens._replace(context=max(2 * self._lens.context, _LINES_UNFOLDED))
            self._lengthen()
        yield from self._working_out()

    def finding(self, step: int) -> Work[int | None]:
        """Pick the next or the previous line that holds the query, and give its row.

        It is for a diff that is whole, of which it prints as much more as it takes.
        """
        while True:
            diff = self.diff
            for index in _search_order(diff, self.picked, step):
                if index is None or (self._lens.has_gaps and diff[index].text.lstrip() == GAP):
                    break
                if self._query in diff[index].text:
                    self.picked = diff[index]
                    return self.rows.shown.index(index)
            else:
                return None
            if any(map(self._step.lacks, re.findall(r"[^\W_]+", self._query))):
                return None
            self._lengthen()
            needs_end = step < 0 and index is None
            max_lines = None if needs_end else self._lens.max_lines
            self._lens = self._lens._replace(has_gaps=False, max_lines=max_lines)
            yield from self._working_out()

    def opening(self, is_split: bool) -> int:
        """The row of the panes to bring into sight."""
        row = self.rows.first_match()
        if row is None and self._lens.is_whole and (hunks := self.diff.hunks(0)):
            row = self.rows.shown.index(hunks[0].start)
        return self.locate(row, is_split)[1] if row else 0

    def locate(self, row: int, is_split: bool) -> tuple[str, int]:
        """The pane and the place in it of a row of the unified diff."""
        for name, pane in reversed(self.panes(is_split).items()):
            if not isinstance(pane, DiffRows) and row in pane.rows:
                return name, pane.rows.index(row)
        return "diff", row

    def panes(self, is_split: bool) -> dict[str, DiffRows | Side]:
        if not is_split:
            return {"diff": self.rows}
        return dict(zip(("before", "diff"), self.rows.sides(), strict=True))
