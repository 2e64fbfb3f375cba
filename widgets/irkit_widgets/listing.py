"""Highlighted assembly, with diagnostics under their lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import traitlets

from irkit.debug.wording import count, shorten
from irkit.ir.symbols import symbol_name
from irkit.text.layout import lay_out
from irkit.text.printer import PrintOptions
from irkit_widgets import static
from irkit_widgets.rows import Row, Span
from irkit_widgets.source_rows import SourceRows
from irkit_widgets.view import View, assets

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir


def _unknown_ops(root: ir.Op | None) -> set[ir.Op]:
    return {op for op in root.walk() if not op.is_registered} if root else set()


def _caveat(unknown: set[ir.Op]) -> list[Span]:
    words = f"{count(len(unknown), 'op')} of unknown dialects, not verified"
    return [("muted", " · "), ("warning", words)] if unknown else []


class ListingView(View):
    _esm, _css = assets("listing")
    selected = traitlets.Int(None, allow_none=True, help="The `op.id` of the chosen op.")
    _rows = traitlets.Dict().tag(sync=True)
    _title = traitlets.List[Span]().tag(sync=True)

    def __init__(self, rows: SourceRows, title: Sequence[Span]) -> None:
        super().__init__(_title=list(title))
        self._source_rows = rows
        self._focus = rows.message_rows[0] if rows.message_rows else 0
        self._rows = self._offer("listing", rows, self._focus)

    @classmethod
    def of_op(cls, op: ir.Op) -> ListingView:
        lines, owners = lay_out(op, PrintOptions())
        rows, unknown = SourceRows(lines), _unknown_ops(op)
        rows.unverified = {index for index, owner in enumerate(owners) if owner in unknown}
        title = [("op", op.name)]
        if name := symbol_name(op):
            title.append(("symbol", f" @{shorten(name, 60)}"))
        title.append(("muted", f" · {count(len(lines), 'line')}"))
        return cls(rows, title + _caveat(unknown))

    @classmethod
    def of_source(
        cls,
        source: ir.Source,
        diagnostics: Sequence[ir.Diagnostic],
        name: str = "",
        module: ir.Op | None = None,
    ) -> ListingView:
        """Text as it was written. `name` is the variable that holds it if it is valid."""
        if diagnostics:
            title = [("error strong", f"✗ {count(len(diagnostics), 'error')}")]
            outcome = [("muted", " · "), ("", name), ("muted", " is not defined")]
        else:
            title = [("added strong", "✓ valid")]
            outcome = [("muted", " · bound to "), ("", name)]
        rows, unknown = SourceRows.annotated(source, diagnostics), _unknown_ops(module)
        rows.unverified = {source.position(op._offset)[0] - source.first_line for op in unknown}
        return cls(rows, title + _caveat(unknown) + outcome * bool(name))

    def fallbacks(self) -> dict[str, str]:
        rows = static.excerpt(self._source_rows, self._focus)
        has_verdict = self._source_rows.message_rows or self._source_rows.unverified
        verdict = [Row(self._title, kind="heading")] if has_verdict else []
        return static.fallbacks(verdict + rows)
