"""Numbered lines, with each diagnostic under the line that it concerns."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from irkit.debug.wording import shorten
from irkit_widgets.rows import Row, highlight, window_start

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit import ir
    from irkit_widgets.rows import Mark

_TOKEN = re.compile(r'"[^"]*"|[%^@#!]?[\w$.#-]+|.?')
_MAX_MESSAGE = 2000
_MESSAGE_LINES = 3
"""Some messages quote an op with all its regions."""


def _underline(diagnostic: ir.Diagnostic, line: str) -> Mark:
    """The range, as far as it is on the line; else the token at the position."""
    style = f"under-{_tone(diagnostic)}"
    if diagnostic.range and diagnostic.range[0][0] == diagnostic.line:
        (first_line, first), (last_line, last) = diagnostic.range
        return first - 1, last - 1 if last_line == first_line else len(line), style
    column = min((diagnostic.column or 1) - 1, max(len(line) - 1, 0))
    token = _TOKEN.match(line, column)
    return column, token.end() if token else column + 1, style


def _tone(diagnostic: ir.Diagnostic) -> str:
    return "note" if diagnostic.severity == "remark" else diagnostic.severity


def _message(diagnostic: ir.Diagnostic, indent: int = 0, place: str = "") -> Row:
    tone, lines = _tone(diagnostic), diagnostic.message.split("\n")
    text = "\n".join(lines[:_MESSAGE_LINES]) + " ..." * (len(lines) > _MESSAGE_LINES)
    spans = [
        (f"{tone} strong", f"{diagnostic.severity}: "),
        ("", shorten(text, _MAX_MESSAGE)),
    ]
    return Row([*spans, ("muted", f"  {place}")] if place else spans, "", f"message {tone}", indent)


def _place(diagnostic: ir.Diagnostic) -> str:
    parts = diagnostic.file, diagnostic.line, diagnostic.column
    return ":".join([str(part) for part in parts if part is not None])


def _with_notes(diagnostics: Iterable[ir.Diagnostic]) -> Iterator[ir.Diagnostic]:
    for diagnostic in diagnostics:
        yield diagnostic
        yield from _with_notes(diagnostic.notes)


def excerpts(diagnostics: Iterable[ir.Diagnostic]) -> list[Row]:
    """Diagnostics by themselves, each under a copy of its source line."""
    rows = []
    for diagnostic in _with_notes(diagnostics):
        if diagnostic.source is not None and diagnostic.line is not None:
            line = diagnostic.source.line(diagnostic.line).expandtabs(1)
            mark = _underline(diagnostic, line)
            rows.append(Row(highlight(line, [mark], mark[0]), str(diagnostic.line)))
        rows.append(_message(diagnostic, place=_place(diagnostic)))
    return rows


class SourceRows:
    def __init__(self, lines: Sequence[str], first_line: int = 1) -> None:
        self._lines, self._first_line = lines, first_line
        self._marks: dict[int, list[Mark]] = {}
        self._messages: list[Row] = []
        self.unverified: set[int] = set()
        """The lines, from 0, of ops that nothing has declared."""
        self.message_rows: list[int] = []
        """Where the messages are among the rows, rising."""

    @classmethod
    def annotated(cls, source: ir.Source, diagnostics: Iterable[ir.Diagnostic]) -> SourceRows:
        lines = [line.rstrip("\r").replace("\t", " ") for line in source.text.rstrip().split("\n")]
        self = cls(lines, source.first_line)
        placed: list[tuple[int, Row]] = []
        for main in diagnostics:
            index, indent = len(lines) - 1, 0
            # A note that has no place in this text stays with the message before it.
            for diagnostic in _with_notes([main]):
                if diagnostic.source is not source or diagnostic.line is None:
                    placed.append((index, _message(diagnostic, indent, _place(diagnostic))))
                    continue
                index = min(diagnostic.line - source.first_line, len(lines) - 1)
                marks = self._marks.setdefault(index, [])
                marks.append(_underline(diagnostic, lines[index]))
                indent = max(marks[-1][0] - window_start(lines[index], marks[0][0]), 0)
                is_apart = diagnostic is not main and diagnostic.line != main.line
                about = f"for line {main.line}" if is_apart else ""
                placed.append((index, _message(diagnostic, indent, about)))
        placed.sort(key=lambda entry: entry[0])
        self._messages = [row for _, row in placed]
        self.message_rows = [index + 1 + earlier for earlier, (index, _) in enumerate(placed)]
        return self

    def __len__(self) -> int:
        return len(self._lines) + len(self._messages)

    def __getitem__(self, row: int) -> Row:
        earlier = bisect_left(self.message_rows, row)
        if self.message_rows[earlier : earlier + 1] == [row]:
            return self._messages[earlier]
        index = row - earlier
        marks = self._marks.get(index, [])
        spans = highlight(self._lines[index], marks, marks[0][0] if marks else 0)
        return Row(spans, str(self._first_line + index), "unverified" * (index in self.unverified))
