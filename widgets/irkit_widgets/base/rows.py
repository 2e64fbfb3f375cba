"""The rows that every view is made of: highlighted text with a gutter."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

from irkit_lexers import MlirLexer

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from pygments.lexer import Lexer

MAX_COLUMNS = 400

COLOURS = {
    "op": "#9458d8",
    "value": "#2b7fd4",
    "type": "#11908a",
    "number": "#c46a12",
    "string": "#3c9140",
    "symbol": "#d0468c",
    "label": "#a87b00",
    "keyword": "#cf5148",
    "muted": "#7d8590",
    "error": "#e0443e",
    "warning": "#b97c00",
    "note": "#2b7fd4",
    "added": "#2da44e",
    "removed": "#e0443e",
}
"""Mid-tones that read on white and on black, since saved HTML cannot ask for the theme."""

_STYLES = {
    Name.Builtin: "op",
    Name.Variable: "value",
    Name.Function: "symbol",
    Name.Label: "label",
    Name.Constant: "label",
    Keyword.Type: "type",
    Keyword: "keyword",
    Number: "number",
    String: "string",
    Comment: "muted",
}
_LEXER = MlirLexer()

Span = tuple[str, str]
"""Style names with spaces between them, and text. Those at the end of a row whose styles start
with `aside` go in its margin."""
Mark = tuple[int, int, str]
"""A further style for the columns from one up to another."""


def style_of(token: _TokenType) -> str:
    return _STYLES.get(token) or _STYLES.get(token.parent or token, "")


class Row(NamedTuple):
    spans: Sequence[Span]
    gutter: str = ""
    kind: str = ""
    """Such as `added`, `fold` or `message error`."""
    indent: int = 0
    """For a message, the column that it is about."""


class Rows(Protocol):
    """Rows are made when asked for, since highlighting all of a large module takes seconds."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Row: ...


@runtime_checkable
class Copyable(Protocol):
    def lines_in(self, rows: range, /) -> Sequence[str]:
        """The text that some rows stand for: nothing cut or folded, and nothing added."""


def text_of(rows: Rows, chosen: range) -> str:
    """For the clipboard. Rows that stand for no text, such as messages, give what they say."""
    lines = rows.lines_in(chosen) if chosen and isinstance(rows, Copyable) else ()
    lines = lines or ["".join([text for _, text in rows[row].spans]) for row in chosen]
    return "\n".join([*lines, ""])


def highlight(
    line: str, marks: Iterable[Mark] = (), focus: int = 0, lexer: Lexer = _LEXER
) -> list[Span]:
    """The spans of one line. Of a very long line, only the part around column `focus`."""
    start = window_start(line, focus)
    text = line[start : start + MAX_COLUMNS]
    styles: list[str] = []
    for _, token, word in lexer.get_tokens_unprocessed(text + "\n"):  # some lexers want whole lines
        styles += [style_of(token)] * len(word)
    styles = (styles + [""] * len(text))[: len(text)]
    for first, last, style in marks:
        for column in range(max(first - start, 0), min(last - start, len(text))):
            styles[column] = f"{styles[column]} {style}".lstrip()
    runs = groupby(zip(styles, text, strict=True), key=lambda pair: pair[0])
    spans = [(style, "".join([letter for _, letter in run])) for style, run in runs]
    if start:
        spans.insert(0, ("muted", "…"))
    if (rest := len(line) - start - len(text)) > 0:
        spans.append(("muted", f" … {rest:,} more characters"))
    return spans


def prose(text: str) -> list[Span]:
    """Code is between backticks."""
    return [("type" * (i % 2), part) for i, part in enumerate(text.split("`"))]


def window_start(line: str, focus: int) -> int:
    is_cut_off = len(line) > MAX_COLUMNS and focus > MAX_COLUMNS * 3 // 4
    return focus - MAX_COLUMNS // 10 if is_cut_off else 0
