"""Rows as HTML and as text, for notebooks that have no kernel.

An untrusted notebook keeps inline styles but drops style sheets, so all styles are inline.
"""

from __future__ import annotations

from bisect import bisect_left
from html import escape
from typing import TYPE_CHECKING

from irkit.support.wording import count
from irkit_widgets.base.rows import COLOURS, Row
from irkit_widgets.base.source_rows import SourceRows

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit_widgets.base.rows import Rows, Span

MAX_ROWS = 120
MAX_MESSAGES = 1000
_ROWS_ABOVE_MESSAGE = 2
_MAX_INDENT = 24
"""A message under a later column would have no room."""
_WIDEST_CODE = 72
"""In saved text, values line up after the code, but for that of longer lines."""
_PRE_STYLE = "line-height:1.45;white-space:pre;word-break:normal;overflow-x:auto"


def _tint(name: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(COLOURS[name][1:])
    return f"background-color:rgba({red},{green},{blue},{opacity})"


_SPAN_STYLES = {
    **{name: f"color:{colour}" for name, colour in COLOURS.items()},
    **{f"under-{n}": f"border-bottom:2px solid {COLOURS[n]}" for n in ("error", "warning", "note")},
    "link": f"color:{COLOURS['muted']}",
    "part": f"font-weight:bold;{_tint('warning', 0.3)}",
    "found": _tint("warning", 0.35),
    "strong": "font-weight:bold",
    "changed": "font-weight:bold;text-decoration:underline",
}
_ROW_STYLES = {name: _tint(name, 0.13) for name in ("added", "removed", "error", "warning", "note")}
_ROW_STYLES["message"] = _ROW_STYLES["heading"] = "white-space:pre-wrap"
_ROW_STYLES["fold"] = _SPAN_STYLES["muted"]


def _omitted(number: int, noun: str = "more line") -> list[Row]:
    return [Row([("", count(number, noun))], "⋯", "fold")] if number else []


def excerpt(rows: Rows, focus: int = 0, limit: int = MAX_ROWS) -> list[Row]:
    """Up to `limit` rows, among them row `focus`, and all other messages under their lines."""
    start = max(focus - 10, 0) if focus >= limit else 0
    kept = set(range(start, min(start + limit, len(rows))))
    messages = rows.message_rows if isinstance(rows, SourceRows) else []
    for message in messages[:MAX_MESSAGES]:
        kept.update(range(max(message - _ROWS_ABOVE_MESSAGE, 0), message + 1))
    shown, end = [], 0
    for row in *sorted(kept), len(rows):
        shown += _omitted(row - end - (bisect_left(messages, row) - bisect_left(messages, end)))
        shown += [rows[row]] if row < len(rows) else []
        end = row + 1
    return shown + _omitted(len(set(messages) - kept), "more message")


def _styled(names: str, styles: dict[str, str], content: str) -> str:
    style = ";".join([styles[name] for name in names.split() if name in styles])
    return f'<span style="{style}">{content}</span>' if style else content


def _lined_up(rows: Sequence[Row]) -> list[Row]:
    """Saved text has no margin for asides, and cannot dim a line."""

    def code(row: Row) -> list[Span]:
        return [span for span in row.spans if not span[0].startswith("aside")]

    def width(row: Row) -> int:
        return sum([len(text) for _, text in code(row)])

    def lined(row: Row) -> Row:
        asides = row.spans[len(code(row)) :]
        if "unreached" in row.kind:
            text = "".join([text for _, text in row.spans])
            row, asides = row._replace(spans=[("muted", text)]), [("muted", "never ran")]
        gap = ("muted", " " * (column - width(row)) + "  │ ")
        return row._replace(spans=[*code(row), gap, *asides]) if asides else row

    column = max([width(x) for x in rows if x.gutter and width(x) <= _WIDEST_CODE], default=0)
    return list(map(lined, rows))


def _lines(rows: Sequence[Row]) -> Iterable[tuple[Row, list[Span]]]:
    width = max((len(row.gutter) for row in rows), default=0)
    for row in _lined_up(rows):
        gutter = "" if row.kind in ("heading", "line") else row.gutter.rjust(width) + "  "
        yield row, [("muted", gutter + " " * min(row.indent, _MAX_INDENT)), *row.spans]


def to_html(rows: Sequence[Row]) -> str:
    lines = []
    for row, spans in _lines(rows):
        line = "".join([_styled(names, _SPAN_STYLES, escape(text)) for names, text in spans])
        lines.append(_styled(row.kind, _ROW_STYLES, line))
    return f'<pre style="{_PRE_STYLE}">' + "\n".join(lines) + "</pre>"


def to_text(rows: Sequence[Row]) -> str:
    lines = []
    for _, spans in _lines(rows):
        lines.append("".join([text for _, text in spans]).rstrip())
        carets = "".join([("^" if "under-" in names else " ") * len(text) for names, text in spans])
        lines += [carets.rstrip()] if "^" in carets else []
    return "\n".join(lines)


def fallbacks(rows: Sequence[Row]) -> dict[str, str]:
    return {"text/plain": to_text(rows), "text/html": to_html(rows)}
