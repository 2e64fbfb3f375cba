"""The diff on show in the stepper, worked out only as far as the user unfolds it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from irkit.debug.diffing.diff import Lens
from irkit.debug.trace.protocol import Step
from irkit_widgets.base.diff_rows import DiffRows

if TYPE_CHECKING:
    from irkit.debug.diffing.diff import Row as Line
    from irkit_widgets.base.diff_rows import Side

_FIRST_LINES = 400
_LINES_UNFOLDED = 200


class StepDiff:
    def __init__(self, step: Step, function: str | None) -> None:
        self._step, self._lens = step, Lens(function, max_lines=_FIRST_LINES)
        self._opened: set[Line | None] = set()
        """For each stretch that is unfolded, the change below it."""
        self._query = ""
        self._is_one_sided = not (step.has_before and step.has_after)
        self._work_out()

    def _work_out(self) -> None:
        self.diff = self._step.diff_through(self._lens)
        while self.diff.is_cut and not (self.diff.hunks() or (self._is_one_sided and self.diff)):
            self._lengthen()
            self.diff = self._step.diff_through(self._lens)
        rows = self.rows = DiffRows(self.diff, self._step.root_id, is_whole=self._step.is_printed)
        rows.query = self._query
        rows.in_full = partial(self._step.diff_through, Lens(self._lens.function, has_gaps=False))
        for row in reversed(range(len(rows))) if self._opened else ():
            if rows.hidden(row) and rows.change_below(row) in self._opened:
                rows.unfold(row)

    def _lengthen(self) -> None:
        self._lens = self._lens._replace(max_lines=4 * (self._lens.max_lines or 0))

    def mark(self, query: str, is_there: bool) -> None:
        """If the step is known to add or remove the text, the diff goes on until it shows that."""
        self._query = self.rows.query = query
        while is_there and self.diff.is_cut and self.rows.first_match() is None:
            self._lengthen()
            self._work_out()

    def unfold(self, row: int) -> None:
        if (hidden := self.rows.hidden(row)) is None:
            return
        if not hidden:
            self._lengthen()
        else:
            self._opened.add(self.rows.change_below(row))
            if not self.rows.has_gap(row):
                self.rows.unfold(row)
                return
            self._lens = self._lens._replace(context=max(2 * self._lens.context, _LINES_UNFOLDED))
            self._lengthen()
        self._work_out()

    def opening(self, is_split: bool) -> int:
        """The row of the panes to bring into sight."""
        if (row := self.rows.first_match()) is None or not is_split:
            return row or 0
        return next(side.rows.index(row) for side in self.rows.sides() if row in side.rows)

    def panes(self, is_split: bool) -> dict[str, DiffRows | Side]:
        if not is_split:
            return {"diff": self.rows}
        return dict(zip(("before", "diff"), self.rows.sides(), strict=True))
