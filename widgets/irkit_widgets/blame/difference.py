"""The first value that differs: both ops, both values, and for arrays a map of where."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import traitlets

from irkit import ir
from irkit.debug.hunt.watch.contents import Contents, shaped, spell
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row, Span, highlight
from irkit_widgets.base.view import View
from irkit_widgets.watch.heat_map import Place, first_index, mask_grid, value_grid

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.blame.first_difference import FirstDifference


def _title(first: FirstDifference) -> list[Span]:
    site, marks = first.sites[0], first.differs
    words = [("strong", "First difference: "), ("value", first.sides[0].name(site.value))]
    notes = [] if site.is_definition else [f"after {site.op.name}"]
    notes += [f"in value {first.occurrence + 1:,} that it takes"] if first.occurrence else []
    if marks.ndim:
        index, element = first_index(marks), ir.element_type(site.value.type)
        point = (*index, ...)
        old, new = (spell(array[point], element) for array in (first.expected, first.actual))
        notes.append(f"in {marks.sum():,} of {marks.size:,} elements; {index} is {new}, not {old}")
    return words + [("muted", f", {note}") for note in notes]


class DifferenceView(View):
    _esm, _css = assets("blame/difference.js")
    requests = ("_read_map",)
    _title = traitlets.List[Span]().tag(sync=True)
    _rows = traitlets.List[Row]().tag(sync=True)
    _map = traitlets.Dict(None, allow_none=True).tag(sync=True)

    def __init__(self, first: FirstDifference) -> None:
        self._differs = first.differs
        sides = [
            shaped(x, site.value.type) for x, site in zip(first.raws, first.sites, strict=True)
        ]
        self._sides = [side for side in sides if isinstance(side, Contents)]
        parts = zip("-+", ("removed", "added"), first.lines, first.texts, strict=True)
        rows = [
            Row([*highlight(line), ("aside strong", text)], sign, kind)
            for sign, kind, line, text in parts
        ]
        opening = self._read_map(None, []) if self._differs.ndim else None
        super().__init__(_title=_title(first), _rows=rows, _map=opening)

    def _read_map(self, leading: Sequence[int] | None, window: Sequence[int]) -> dict[str, Any]:
        differs, (expected, actual) = self._differs, self._sides
        leading = first_index(differs)[:-2] if leading is None else leading
        place = Place.within(differs.shape, leading, window)
        grids = [
            value_grid("expected", expected, place, actual),
            value_grid("got", actual, place, expected),
        ]
        return place.describe(differs.shape, [*grids, mask_grid("differs", differs, place)])

    def fallbacks(self) -> dict[str, str]:
        return static.fallbacks([Row(self._title, kind="heading"), *self._rows])
