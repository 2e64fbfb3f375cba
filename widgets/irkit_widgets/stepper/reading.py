"""What a reader does within the step on show: unfolds, finds lines, and asks about an op."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, cast

from irkit_widgets.base.ahead import cells_run
from irkit_widgets.base.diff_rows import Side
from irkit_widgets.base.rows import Row
from irkit_widgets.stepper.lists import source_rows
from irkit_widgets.stepper.op import asking_why_not, tracing
from irkit_widgets.stepper.scene import DIFFING
from irkit_widgets.stepper.stepping import Stepping

if TYPE_CHECKING:
    from irkit.support.errands import Work
    from irkit_widgets.stepper.scene import Staged
    from irkit_widgets.stepper.stepping import Mode


class Reading(Stepping):
    requests = (
        *Stepping.requests,
        *("_unfold", "_next_match", "_next_line", "_read_source", "_lineage", "_why_not"),
    )

    def _next_match(self, step: int) -> None:
        if (found := self._search.next_after(self.pass_index, step)) is None:
            self._next_line(step)
        else:
            self._go_to(found, None)

    def _next_line(self, step: int) -> None:
        """Pick the next line that holds `query`, anywhere in the IR of the step."""
        if not (self.query and self._diff):
            return
        picked = self._diff.picked
        scene = self._scene(mode="split" if self.mode == "split" else "unified", whole=True)

        def finding() -> Work[tuple[Staged, int | None]]:
            staged = yield from self._staging(scene)
            (diff := copy.copy(staged.diff)).mark(scene.query)
            diff.picked = picked
            return staged._replace(diff=diff), (yield from diff.finding(step))

        self._staged, row = self._await("line", "Searching this step", (scene, step), finding)
        diff = self._staged.diff
        with self._moving():
            self.mode, self.whole = cast("Mode", scene.mode), True
        if row is None:
            self._redraw(0, lacks=self.query)
        else:
            pane, place = diff.locate(row, self.mode == "split")
            self._redraw(place, picksIn=pane)

    def _unified_row(self, pane: str, version: int, row: int) -> int | None:
        current, rows = self._panes[pane]
        if version != current:
            return None
        return rows.rows[row] if isinstance(rows, Side) else row

    def _unfold(self, pane: str, version: int, row: int, picks: bool = False) -> None:
        if not (staged := self._staged) or (at := self._unified_row(pane, version, row)) is None:
            return

        def unfolding() -> Work[Staged]:
            yield from (diff := copy.copy(staged.diff)).unfolding(at)
            return staged._replace(diff=diff)

        self._staged = self._await("line", DIFFING, staged, unfolding)
        self._diffs[staged.scene.diff_key] = self._staged.diff
        self._redraw(row, picksIn=pane * picks)

    def _read_source(self) -> list[Row]:
        return source_rows(self.step)

    def _lineage(self, pane: str, version: int, row: int) -> dict[str, Any] | None:
        """Where the op on a row of the diff came from, and what it became."""
        if not self._diff or (unified := self._unified_row(pane, version, row)) is None:
            return None
        rows, found = self._diff.rows, None
        if (owner := rows.owner(unified)) is not None:
            question = self.trace, self.pass_index, owner, rows[unified]
            found = self._await("op", "Following this op", question, lambda: tracing(*question))
        self._inspect(rows, unified)
        if place := rows.place(unified):
            self._diff.picked = place[0][place[1]]
        return found

    def _why_not(self, owner: int, pane: str = "diff") -> dict[str, Any]:
        question = self._runs[self.pass_index], self.step, owner, self._panes[pane][1]
        name, patterns = "Running the pass on a copy", cells_run()
        return self._await("op", name, (question, patterns), lambda: asking_why_not(*question))
