"""Two modules as a diff, or two traces as a diff after each pass."""

from __future__ import annotations

from typing import TYPE_CHECKING

import traitlets

from irkit.debug.diffing.diff import Diff
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.base.rows import Row
from irkit_widgets.base.view import View

if TYPE_CHECKING:
    from irkit.debug.hunt.compare import Comparison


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


class ComparisonView(View):
    _esm, _css = assets("comparison/view.js")
    requests = (*View.requests, "go_to", "_unfold")

    _headline = traitlets.Unicode().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(_headline=comparison.headline)
        self.comparison, self._stage_rows = comparison, _stage_rows(comparison)
        self.go_to(comparison.stages.index(comparison.stage))

    def go_to(self, index: int) -> None:
        """Show one of `comparison.stages`."""
        stage = self.comparison.stages[index]
        rows = self._diff_rows = DiffRows(stage.diff if stage.has_marks else Diff())
        counts = [("removed", f"-{rows.removed:,} in a"), ("added", f"  +{rows.added:,} in b")]
        self._shown = {
            "index": index,
            "title": counts if rows.added or rows.removed else [],
            "notes": stage.notes,
            "stages": self._offer("stages", self._stage_rows, index),
            "diff": self._offer("diff", rows),
        }

    def _unfold(self, version: int, row: int) -> None:
        if version == self._panes["diff"][0]:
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
