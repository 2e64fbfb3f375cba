"""A verdict over a few rows: why a pattern declines, and what a lowering has left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import traitlets

from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row, Span, highlight, prose
from irkit_widgets.base.view import View

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.leftovers import Leftovers
    from irkit.debug.hunt.why_not import Explanation

_OUTCOMES = {"applies": ("✓", "added"), "declines": ("✗", "muted"), "raises": ("!", "error")}


def explanation_rows(explanation: Explanation) -> list[Row]:
    rows = []
    for pass_name, pattern, outcome, reason, equation, _, facts in explanation.attempts:
        sign, style = _OUTCOMES[outcome]
        name = [("strong", pattern), ("muted", f" in {pass_name} "), (style, outcome)]
        rows.append(Row([*name, ("muted", f"   {equation.replace('`', '')}")], sign))
        rows += [Row(prose(reason), indent=2)] if reason else []
        rows += [Row([("muted", "where "), *prose(facts)], indent=4)] if facts else []
    rows += [Row(prose(note)) for note in explanation.notes]
    for part, line in explanation.concerned_lines.items():
        rows.append(Row([("part", part), ("", " "), *highlight(line)], kind="concerned"))
    return rows


class Report(View):
    _esm, _css = assets("report/view.js")
    _title = traitlets.List[Span]().tag(sync=True)
    _rows = traitlets.List[Row]().tag(sync=True)

    def __init__(self, title: Sequence[Span], rows: Sequence[Row]) -> None:
        super().__init__(_title=list(title), _rows=list(rows))

    @classmethod
    def of_explanation(cls, explanation: Explanation) -> Report:
        return cls(highlight(explanation.op), explanation_rows(explanation))

    @classmethod
    def of_leftovers(cls, leftovers: Leftovers) -> Report:
        rows, width = [], max([len(entry.name) for entry in leftovers], default=0) + 2
        for entry in leftovers:
            takers = (
                ("added", ", ".join(entry.passes)) if entry.passes else ("error", "no pass yet")
            )
            rows.append(Row([("op strong", entry.name.ljust(width)), takers], str(len(entry.ops))))
            if not entry.passes:
                rows.append(Row(highlight(entry.example), indent=2))
                rows += [Row(prose(reason), indent=2) for reason in entry.reasons]
        return cls([("strong", leftovers.headline)], rows)

    def fallbacks(self) -> dict[str, str]:
        return static.fallbacks([Row(self._title, kind="heading"), *static.excerpt(self._rows)])
