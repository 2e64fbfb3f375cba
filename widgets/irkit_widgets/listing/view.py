"""Highlighted assembly to fold, search and follow names in, with diagnostics under their lines."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import traitlets

from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name
from irkit.present.braces import overview
from irkit.present.source_map import SourceMap
from irkit.support.wording import count, shorten
from irkit.text.write.printer import PrintOptions
from irkit_widgets.base import static
from irkit_widgets.base.ahead import MANY_OPS, await_work
from irkit_widgets.base.assets import assets
from irkit_widgets.base.live import LiveView
from irkit_widgets.base.rows import Row, Span
from irkit_widgets.listing import hover
from irkit_widgets.listing.folded_rows import FoldedRows, matching_lines
from irkit_widgets.listing.preview import previewing
from irkit_widgets.listing.source_link import SourceLink
from irkit_widgets.listing.text import Form, Forms, caveat, errors_in, verdict

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit import ir
    from irkit.present.references import References
    from irkit.present.source_map import SourceFolder


class ListingView(LiveView):
    """In its methods a line is a line of text and a row is one on show. Both count from 0."""

    _esm, _css = assets("listing/view.js")
    requests = (
        *LiveView.requests,
        *("_set", "_click", "_move", "_fold", "_fold_all", "_next_match", "_next_error"),
        *("_explain", "_step_name", "_follow", "_back", "_click_source", "_move_in_source"),
    )

    selected = traitlets.Int(None, allow_none=True, help="The `op.id` of the chosen op.")
    generic = traitlets.Bool(False, help="Print ops in generic form.").tag(sync=True)
    locations = traitlets.Bool(False, help="Print each `loc(...)`.").tag(sync=True)
    query = traitlets.Unicode(help="The text to search for.").tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        root: ir.Op | None,
        sources: SourceFolder | None = None,
        forms: Forms | None = None,
        title: Sequence[Span] = (),
    ) -> None:
        super().__init__(root)
        self._sources, self._title = sources, list(title)
        self._forms = forms or Forms(root)
        self._history: list[int] = []
        self._cursor: int | None = None
        self._placed: int | None = None
        """The value of `selected` that the cursor already reflects."""
        is_printed = self._forms.is_ready(PrintOptions())
        with deep_recursion(), previewing(root) if root and not is_printed else nullcontext():
            self._survey()
            self._lay_out()
        self._show(next(iter(self._lines.error_lines), 0))

    @classmethod
    def of_source(
        cls,
        source: ir.Source,
        diagnostics: Sequence[ir.Diagnostic],
        name: str = "",
        module: ir.Op | None = None,
    ) -> ListingView:
        """Text as it was written. `name` is the variable that holds it if it is valid."""
        if errors_in(diagnostics):
            outcome = [("muted", " · "), ("", name), ("muted", " is not defined")]
        else:
            outcome = [("muted", " · bound to "), ("", name)]
        title = verdict(diagnostics) + outcome * bool(name)
        return cls(module, None, Forms(module, Form.written(source, diagnostics, module)), title)

    def _survey(self) -> None:
        """Read from the op what all its forms share."""
        root, sources = self._root, self._sources
        self._unverified = self._forms[PrintOptions(self.generic, self.locations)].unverified()
        self._link = SourceLink(SourceMap(root.walk(), sources)) if root and sources else None
        self._symbol = symbol_name(root) if root else None

    def _start_over(self) -> None:
        self._forms = Forms(self._root)
        with deep_recursion():
            self._survey()
        self._title = []  # a verdict was about the old text
        self._change_form()

    @property
    def _references(self) -> References | None:
        """Once the op is edited, the text is only text."""
        return None if self._is_outdated else self._form.references

    def _lay_out(self) -> None:
        self._form = form = self._forms[PrintOptions(self.generic, self.locations)]
        form.mark_unverified(self._unverified)
        self._lines, self._ends = form.lines, form.ends
        self._closed: set[int] = set()
        self._matches = matching_lines(self._lines.lines, self.query)
        self._refold()

    def _ahead(self) -> Iterator[object]:
        """The forms that are one key away."""
        generic, locations = self.generic, self.locations
        if not self._is_outdated:
            yield from self._forms.preparing(
                PrintOptions(not generic, locations), PrintOptions(generic, not locations)
            )

    @property
    def _is_large(self) -> bool:
        return len(self._lines) >= MANY_OPS

    def _refold(self) -> None:
        self._rows = FoldedRows(self._lines, self._ends, self._closed, self.query)

    def _heading(self) -> list[Span]:
        if self._title or not self._root:
            return self._title + caveat(self._unverified)
        symbol = [("symbol", f" @{shorten(self._symbol, 60)}")] if self._symbol else []
        size = ("muted", f" · {count(len(self._lines.lines), 'line')}")
        return [("op", self._root.name), *symbol, size, *caveat(self._unverified)]

    def _show(self, line: int) -> None:
        """Tell the browser, which brings `line` into sight."""
        self._focus = self._lines.row_of(line)
        self._shown = self._state(line)

    def _state(self, line: int) -> dict[str, Any]:
        rows, cursor, matches = self._rows, self._cursor, self._matches
        place = bisect_left(matches, cursor or 0)
        at_match = f"{place + 1:,} of " if matches[place : place + 1] == [cursor] else ""
        offer = self._offer("listing", rows, rows.row_of(line))
        return {
            "title": self._heading(),
            "rows": {**offer, "keepsPlace": True, "lastNumber": len(self._lines.lines) + 1},
            "cursor": None if cursor is None else rows.row_of(cursor),
            "matches": f"{at_match}{count(len(matches), 'line')}" if self.query else "",
            "errors": len(self._lines.error_lines),
            "hasOps": self._root is not None,
            "isLarge": self._is_large,
            "folds": "closed" if self._closed else "open" if self._ends else "",
            "source": self._source_pane(),
            "serial": self._shown.get("serial", 0) + 1,
        }

    def _source_pane(self) -> dict[str, Any] | None:
        if not self._link:
            return None
        if not self._references:
            return {"caption": "The IR has been edited", "isStale": True}
        pane, kin = self._link.describe(self._selected_op())
        if file := self._link.rows:
            pane["rows"] = {**self._offer("source", file, file.place.line - 1), "keepsPlace": True}
        lines = map(self._references.line_of, kin)
        return {**pane, "kin": [self._rows.row_of(line or 0) for line in lines]}

    def _op_at(self, line: int | None) -> ir.Op | None:
        return self._references.op_at(line) if self._references and line is not None else None

    def _selected_op(self) -> ir.Op | None:
        op = self._op_at(self._cursor)
        if self.selected is None or not self._references:
            return None
        return op if op and op.id == self.selected else self._references.ops.get(self.selected)

    def _go(self, line: int, op: ir.Op | None = None, place: tuple[str, int] | None = None) -> None:
        """Put the cursor on a line, opening the folds that hide it."""
        if hiding := {start for start in self._closed if start < line < self._ends[start]}:
            self._closed -= hiding
            self._refold()
        self._cursor, op = line, op or self._op_at(line)
        if op and self._link:
            self._link.follow(op, place)
        self._placed = op.id if op else None  # first, or the observer moves to the op's first line
        self.selected = self._placed
        self._show(self._cursor or 0)  # an observer may have moved it

    @traitlets.observe("selected")
    def _on_selected(self, _: object) -> None:
        if self.selected != self._placed and (self.selected is None or not self._catch_up()):
            self._reveal_selected(self._lines.line_at(self._focus))

    def _reveal_selected(self, otherwise: int) -> None:
        self._cursor, self._placed = None, self.selected
        if self._references and (op := self._selected_op()):
            self._go(self._references.line_of(op) or 0, op)
        else:
            self._show(otherwise)

    @traitlets.observe("generic", "locations")
    def _on_form(self, _: object) -> None:
        if not self._catch_up():
            self._change_form()

    def _change_form(self) -> None:
        anchor = self._op_at(self._lines.line_at(self._focus))
        closed = [op for start in self._closed if (op := self._op_at(start))]
        with deep_recursion():
            self._lay_out()
        self._history.clear()
        if references := self._references:
            self._closed = self._ends.keys() & map(references.line_of, closed)
            self._refold()
        self._reveal_selected((references and anchor and references.line_of(anchor)) or 0)

    @traitlets.observe("query")
    def _on_query(self, _: object) -> None:
        self._matches = matching_lines(self._lines.lines, self.query)
        self._refold()
        here = self._lines.line_at(self._focus)
        if self._matches:
            self._go(_next(self._matches, here - 1, 1))
        else:
            self._show(here)

    def _set(self, trait: str, value: str | bool, row: int) -> None:
        """`row` is at the top of the pane, and stays in sight."""
        if trait in ("generic", "locations") and self._is_large and not self._is_outdated:
            form = {"generic": self.generic, "locations": self.locations, trait: bool(value)}
            await_work("Printing", self._forms.preparing(PrintOptions(*form.values())))
        if trait in ("generic", "locations", "query"):
            if trait != "query" or self._cursor is None:
                self._focus = self._lines.row_of(self._rows.line_at(row))
            setattr(self, trait, value)

    def _click(self, row: int, column: int | None) -> None:
        line = self._rows.line_at(row)
        references, home = self._references, None
        if references and column is not None and (reference := references.at(line, column)):
            home = references.line_of(reference.targets[0])
        if home not in (None, line):
            self._history.append(line)
        self._go(line if home is None else home)

    def _follow(self, row: int, number: int) -> None:
        self._history.append(self._rows.line_at(row))
        self._go(number - self._lines.first_line)

    def _back(self) -> None:
        if self._history:
            self._go(self._history.pop())

    def _move(self, rows: int, start: int) -> None:
        """Without a cursor, it appears at row `start`."""
        if self._cursor is None:
            self._go(self._rows.line_at(start))
            return
        row = self._rows.row_of(self._cursor) + rows
        while rows > 0 and row < len(self._rows) - 1 and self._rows.line_at(row) == self._cursor:
            row += 1  # past the messages
        self._go(self._rows.line_at(row))

    def _fold(self, row: int) -> None:
        """Open or close the innermost region at a row."""
        line = self._rows.line_at(row)
        around = (start for start, end in self._ends.items() if start <= line <= end)
        if (start := line if line in self._ends else max(around, default=None)) is not None:
            self._closed ^= {start}
            self._refold()
            self._go(start)

    def _fold_all(self) -> None:
        self._closed = set() if self._closed else set(overview(self._ends, self._lines.lines))
        self._refold()
        self._show(self._cursor or 0)

    def _next_match(self, step: int) -> None:
        if self._matches:
            self._go(_next(self._matches, self._cursor, step))

    def _next_error(self) -> None:
        if self._lines.error_lines:
            self._go(_next(self._lines.error_lines, self._cursor, 1))

    def _click_source(self, row: int) -> None:
        """Go to the ops of a source line, one for each click."""
        found = self._link.next_op(row, self._selected_op()) if self._link else None
        if found and self._references:
            self._go(self._references.line_of(found[0]) or 0, *found)

    def _move_in_source(self, step: int) -> None:
        if self._link and (row := self._link.neighbour(step)) is not None:
            self._click_source(row)

    def _explain(self, row: int, column: int) -> dict[str, Any] | None:
        if not self._references:
            return None
        return hover.explain(self._references, self._rows, row, column, self._lines.first_line)

    def _step_name(self, column: int, step: int) -> dict[str, Any] | None:
        """`_explain` for the next name on the cursor's line."""
        if self._cursor is None or not self._references:
            return None
        starts = [reference.start for reference in self._references.on_line(self._cursor)]
        row = self._rows.row_of(self._cursor)
        return self._explain(row, _next(starts, column, step)) if starts else None

    def fallbacks(self) -> dict[str, str]:
        lines = self._lines
        rows = static.excerpt(lines, lines.message_rows[0] if lines.message_rows else self._focus)
        has_verdict = lines.message_rows or lines.unverified
        return static.fallbacks([Row(self._heading(), kind="heading")] * bool(has_verdict) + rows)


def _next(rising: Sequence[int], here: int | None, step: int) -> int:
    """The entry after or before `here`, going round at the ends."""
    here = -1 if here is None else here
    place = bisect_right(rising, here) if step > 0 else bisect_left(rising, here) - 1
    return rising[place % len(rising)]
