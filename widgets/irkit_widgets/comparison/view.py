"""Two modules as a diff, or two traces as a diff after each pass."""

from __future__ import annotations

from typing import TYPE_CHECKING

import traitlets

from irkit.debug import progress
from irkit.debug.diffing.diff import Diff
from irkit.ir.bulk import building
from irkit.support.errands import finish
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.base.patience import Patient
from irkit_widgets.base.rows import Row

if TYPE_CHECKING:
    from irkit.debug.hunt.compare import Comparison, Stage
    from irkit.support.errands import Work

_CUT = "Only these functions have been lined up so far."


def _stage_rows(comparison: Comparison) -> list[Row]:
    """Stages after the parting are compared only when opened, so they have no sign."""
    rows, parting = [], comparison.parting
    for index, stage in enumerate(comparison.stages):
        if index == parting:
            rows.append(Row([("error strong", stage.title)], "≠", "item"))
        elif parting is None or index < parting:
            sign = "≠" if comparison.stages[0].differs else "="
            rows.append(Row([("muted", stage.title)], sign, "item"))
        else:
            rows.append(Row([("", stage.title)], "", "item"))
    return rows


def _opening(stage: Stage) -> Work[DiffRows]:
    yield from stage.pair.first.turns()
    yield from stage.parting_rewrite.turns()
    if not stage.has_marks:
        return DiffRows(Diff())
    return DiffRows(stage.diff if stage.pair.whole.is_done else stage.first_diff)


def _completing(stage: Stage) -> Work[DiffRows]:
    yield from stage.pair.whole.turns()
    return DiffRows(stage.diff)


class ComparisonView(Patient):
    _esm, _css = assets("comparison/view.js")
    requests = (*Patient.requests, "_go_to", "_unfold")

    _headline = traitlets.Unicode().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, comparison: Comparison) -> None:
        with progress.shown_under_cell("Comparing the inputs"):
            super().__init__(_headline=comparison.headline)
        self.comparison, self._stage_rows = comparison, _stage_rows(comparison)
        self.go_to(comparison.stages.index(comparison.stage))

    def go_to(self, index: int) -> None:
        """Show one of `comparison.stages`."""
        with building():
            self._show(index, finish(_opening(self.comparison.stages[index])))

    def _go_to(self, index: int) -> None:
        stage = self.comparison.stages[index]
        self._show(index, self._await("stage", "Comparing", stage, lambda: _opening(stage)))

    def _show(self, index: int, rows: DiffRows) -> None:
        self._diff_rows = rows
        counts = [("removed", f"-{rows.removed:,} in a"), ("added", f"  +{rows.added:,} in b")]
        counts += [("muted", " so far")] * rows.is_cut
        self._shown = {
            "index": index,
            "title": counts if rows.added or rows.removed else [],
            "notes": self.comparison.stages[index].notes + [_CUT] * rows.is_cut,
            "stages": self._offer("stages", self._stage_rows, index),
            "diff": self._offer("diff", rows),
        }

    def _unfold(self, version: int, row: int) -> None:
        if version != self._panes["diff"][0]:
            return
        if self._diff_rows.is_cut and row == len(self._diff_rows) - 1:
            stage = self.comparison.stages[index := self._shown["index"]]
            self._show(index, self._await("rest", "Comparing", stage, lambda: _completing(stage)))
            return
        self._diff_rows.unfold(row)
        del self._panes["diff"]
        self._shown = self._shown | {
            "diff": self._offer("diff", self._diff_rows, row) | {"keepsPlace": True}
        }

    def fallbacks(self) -> dict[str, str]:
        rows = [Row([("strong", self._headline)], kind="heading")]
        if len(self._stage_rows) > 1:
            rows += [
                *static.excerpt(self._stage_rows, self._shown["index"]),
                Row([], kind="heading"),
            ]
        rows += [Row([("", note)], kind="heading") for note in self._shown["notes"]]
        return static.fallbacks(rows + static.excerpt(self._diff_rows, limit=60))
