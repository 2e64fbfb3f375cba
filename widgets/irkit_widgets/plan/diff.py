"""Two plans side by side, operator against operator."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any

import traitlets

from irkit.present.plan.text import title
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row
from irkit_widgets.base.view import View
from irkit_widgets.plan.tree import node, static_row

if TYPE_CHECKING:
    from irkit.present.plan.diff import Pair, PlanComparison

_KINDS = {"-": "removed", "+": "added", " ": ""}


def _mark_changes(a: dict[str, Any], b: dict[str, Any]) -> None:
    """Give a further style to the words that only one of two nodes has."""
    old, new = ([token.text for line in side["clauses"] for token in line] for side in (a, b))
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    for which, side in enumerate((a, b)):
        shared = {block[which] + i for block in blocks for i in range(block.size)}
        start, marked = 0, []
        for clause in side["clauses"]:
            marked.append(
                [
                    token if i in shared else token._replace(style=f"{token.style} changed")
                    for i, token in enumerate(clause, start)
                ]
            )
            start += len(clause)
        side["clauses"] = marked


def _sides(pair: Pair) -> dict[str, Any]:
    a, b = (place and node(place) for place in pair)
    if a and b and pair.kind == "changed":
        _mark_changes(a, b)
    return {"kind": pair.kind, "sides": [a, b]}


class PlanDiffView(View):
    _esm, _css = assets("plan/diff.js")
    _diff = traitlets.Dict().tag(sync=True)

    def __init__(self, comparison: PlanComparison) -> None:
        self.comparison = comparison
        titles = [title(tree) for tree in comparison.trees]
        pairs = list(map(_sides, comparison.pairs))
        super().__init__(_diff={"headline": comparison.headline, "titles": titles, "pairs": pairs})

    def fallbacks(self) -> dict[str, str]:
        rows = [static_row(line, mark, _KINDS[mark]) for mark, line in self.comparison.lines()]
        heading = Row([("strong", self.comparison.headline)], kind="heading")
        return static.fallbacks([heading, *static.excerpt(rows, limit=300)])
