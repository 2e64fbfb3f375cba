"""The listing, with a run's values beside their ops."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.debug.hunt.watch.contents import spell
from irkit.ir.seals import Seal
from irkit.support.wording import shorten
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row
from irkit_widgets.listing import ListingView
from irkit_widgets.listing.folded_rows import FoldedRows
from irkit_widgets.listing.text import Form, Forms
from irkit_widgets.watch.asides import annotate
from irkit_widgets.watch.inspector import Inspected, oddity_label, turn

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.watch.watch import Watch
    from irkit_widgets.base.rows import Span
    from irkit_widgets.watch.asides import Owner


class _ValueRows(FoldedRows):
    beside: Callable[[Row, int], Row]

    def __getitem__(self, index: int) -> Row:
        return self.beside(super().__getitem__(index), self.line_at(index))


def _title(watch: Watch) -> list[Span]:
    if watch.error:
        return [("error strong", f"✗ {shorten(watch.headline, 300)}")]
    scalars = [x for x in watch.values if not isinstance(x, np.ndarray | tuple)]
    results = f" {shorten(', '.join(map(spell, scalars)), 60)}"
    is_brief = scalars and len(scalars) == len(watch.values)
    return [("symbol", f"@{watch.entry}"), ("muted", " returned"), ("", results * bool(is_brief))]


class WatchView(ListingView):
    _esm, _css = assets("watch/view.js")
    requests = (*ListingView.requests, "_pick", "_next_oddity", "_read_map")

    def __init__(self, watch: Watch) -> None:
        self.watch, self._oddity = watch, -1
        self._run = Seal(watch.module)
        """The values are of the module as it ran, even if the listing catches up with an edit."""
        written = Form.written(watch.source, [], watch.module) if watch.source else None
        super().__init__(watch.module, None, Forms(watch.module, written), _title(watch))
        if watch.error and watch.error.op:
            self.selected = watch.error.op.id

    def _refold(self) -> None:
        self._rows = rows = _ValueRows(self._lines, self._ends, self._closed, self.query)
        rows.beside = self._beside

    def _start_over(self) -> None:
        super()._start_over()
        self._title = [("warning", "No values: call irkit.watch again to run the edited IR")]
        self._show(self._cursor or 0)

    def _name(self, value: ir.Value) -> str:
        return self._references.name(value) if self._references else ""

    def _owners_on(self, line: int | None) -> list[Owner]:
        if self._run.is_broken or not self._references or line is None:
            return []
        return [x for x in self._references.starting_on(line) if x is not self.watch.module]

    def _beside(self, row: Row, line: int) -> Row:
        return annotate(row, self.watch, self._owners_on(line), self._name)

    def _inspected(self) -> Inspected:
        around = None if self._run.is_broken else self._op_at(self._cursor)
        return Inspected(
            self.watch, self._owners_on(self._cursor), around.block if around else None
        )

    def _state(self, line: int) -> dict[str, Any]:
        references = self._form.references
        assert references is not None

        def place(block: ir.Block) -> str:
            return f"line {(references.line_of(block) or 0) + self._lines.first_line}"

        return super()._state(line) | {
            "inspected": self._inspected().describe(self._name, place),
            "oddity": ""
            if self._run.is_broken
            else oddity_label(self.watch.oddities, self._oddity),
        }

    def _show_picks(self, picks: dict[ir.Block, int], line: int) -> None:
        if self._run.is_broken:
            return
        self.watch.pick(picks)
        self._panes.pop("listing", None)  # the same rows now read otherwise
        self._go(line)

    # What the browser asks for

    def _pick(self, position: int, number: int, is_relative: bool = False) -> None:
        self._show_picks(self._inspected().picks(position, number, is_relative), self._cursor or 0)

    def _next_oddity(self, step: int) -> None:
        if (oddities := self.watch.oddities) and self._references:
            self._oddity = turn(self._oddity, step, len(oddities))
            site, _, picks = oddities[self._oddity]
            self._show_picks(picks, self._references.line_of(site.owner) or 0)

    def _read_map(
        self, position: int, leading: Sequence[int] | None, window: Sequence[int]
    ) -> dict[str, Any] | None:
        return self._inspected().read_map(position, leading, window)

    def fallbacks(self) -> dict[str, str]:
        rows = static.excerpt(self._rows, self._rows.row_of(self._cursor or 0))
        return static.fallbacks([Row(self._heading(), kind="heading"), *rows])
