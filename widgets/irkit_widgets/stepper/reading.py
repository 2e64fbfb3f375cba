"""What a reader does within the step on show: unfolds, finds lines, and asks about an op."""

from __future__ import annotations

from typing import Any

from irkit_widgets.base.diff_rows import Side
from irkit_widgets.base.rows import Row
from irkit_widgets.stepper.lists import source_rows
from irkit_widgets.stepper.op import lineage_of, why_not
from irkit_widgets.stepper.stepping import Stepping


class Reading(Stepping):
    requests = (
        *Stepping.requests,
        *("_unfold", "_next_match", "_next_line", "_read_source", "_lineage", "_why_not"),
    )

    def _next_match(self, step: int) -> None:
        if self._search.passes:
            self.next_match(step)
        else:
            self._next_line(step)

    def _next_line(self, step: int) -> None:
        """Pick the next line that holds `query`, anywhere in the IR of the step."""
        if not (self.query and self._diff):
            return
        picked = self._diff.picked
        self.mode, self.whole = "unified" if self.mode == "graph" else self.mode, True
        self._diff.picked = picked
        if (row := self._diff.find(step)) is None:
            self._redraw(0, lacks=self.query)
        else:
            pane, place = self._diff.locate(row, self.mode == "split")
            self._redraw(place, picksIn=pane)

    def _unified_row(self, pane: str, version: int, row: int) -> int | None:
        current, rows = self._panes[pane]
        if version != current:
            return None
        return rows.rows[row] if isinstance(rows, Side) else row

    def _unfold(self, pane: str, version: int, row: int, picks: bool = False) -> None:
        if self._diff and (unified := self._unified_row(pane, version, row)) is not None:
            self._diff.unfold(unified)
            assert self._diff_key is not None
            self._diffs[self._diff_key] = self._diff
            self._redraw(row, picksIn=pane * picks)

    def _read_source(self) -> list[Row]:
        return source_rows(self.step)

    def _lineage(self, pane: str, version: int, row: int) -> dict[str, Any] | None:
        """Where the op on a row of the diff came from, and what it became."""
        if not self._diff or (unified := self._unified_row(pane, version, row)) is None:
            return None
        self._inspect(self._diff.rows, unified)
        if place := self._diff.rows.place(unified):
            self._diff.picked = place[0][place[1]]
        if (owner := self._diff.rows.owner(unified)) is None:
            return None
        return lineage_of(self.trace, self.pass_index, owner, self._diff.rows[unified])

    def _why_not(self, owner: int, pane: str = "diff") -> dict[str, Any]:
        return why_not(self.step, owner, self._panes[pane][1])
