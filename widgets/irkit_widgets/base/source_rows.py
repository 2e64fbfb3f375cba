"""Numbered lines, with each diagnostic under the line that it concerns."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import TYPE_CHECKING

from irkit.ir.source import LINE_END
from irkit.support.wording import shorten
from irkit_widgets.base.rows import Row, highlight, window_start

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit import ir
    from irkit_widgets.base.rows import Mark

_SPACE_BEFORE_WORD = re.compile(r"\s+(?=\w)")
_MISSING = re.compile(r"expected '\W")
_TOKEN = re.compile(r'"[^"]*"|[%^@#!]?[\w$.#-]+|.?')
_MAX_MESSAGE = 2000
_RANGE_LINES = 20
_MESSAGE_LINES = 3
"""Some messages quote an op with all its regions."""


def underlines(diagnostic: ir.Diagnostic) -> dict[int, Mark]:
    """By line number, the parts of the range; or else the token at the position."""
    source, style = diagnostic.source, f"under-{_tone(diagnostic)}"
    if source is None or diagnostic.line is None:
        return {}
    start = diagnostic.line, diagnostic.column or 1
    (first_line, first), (last_line, last) = diagnostic.range or (start, start)
    marks = {}
    for number in range(first_line, min(last_line, first_line + _RANGE_LINES) + 1):
        line = source.line(number)
        left = first - 1 if number == first_line else len(line) - len(line.lstrip())
        right = min(last - 1, len(line)) if number == last_line else len(line)
        if left < right and not line[left:right].isspace():
            marks[number] = left, right, style
    if marks:
        return marks
    line = source.line(diagnostic.line)
    column = min(start[1] - 1, max(len(line) - 1, 0))
    # MLIR points just past the token before a wrong word, as it does where punctuation is missing.
    if (word := _SPACE_BEFORE_WORD.match(line, column)) and not _MISSING.search(diagnostic.message):
        column = word.end()
    token = _TOKEN.match(line, column)
    return {diagnostic.line: (column, token.end() if token else column + 1, style)}


def _tone(diagnostic: ir.Diagnostic) -> str:
    return "note" if diagnostic.severity == "remark" else diagnostic.severity


def message_row(diagnostic: ir.Diagnostic, indent: int = 0, place: str = "") -> Row:
    tone, lines = _tone(diagnostic), diagnostic.message.split("\n")
    text = "\n".join(lines[:_MESSAGE_LINES]) + " ..." * (len(lines) > _MESSAGE_LINES)
    spans = [
        (f"{tone} strong", f"{diagnostic.severity}: "),
        ("", shorten(text, _MAX_MESSAGE)),
    ]
    return Row([*spans, ("muted", f"  {place}")] if place else spans, "", f"message {tone}", indent)


def is_cell(file: Path) -> bool:
    """IPython gives each cell a file name that means nothing to the user."""
    return file.parent.name.startswith("ipykernel_") or file.name.startswith("<ipython")


def _place(diagnostic: ir.Diagnostic) -> str:
    if diagnostic.file and is_cell(Path(diagnostic.file)):
        return f"notebook cell, line {diagnostic.line}"
    parts = diagnostic.file, diagnostic.line, diagnostic.column
    return ":".join([str(part) for part in parts if part is not None])


def with_notes(diagnostics: Iterable[ir.Diagnostic]) -> Iterator[ir.Diagnostic]:
    for diagnostic in diagnostics:
        yield diagnostic
        yield from with_notes(diagnostic.notes)


def excerpts(diagnostics: Iterable[ir.Diagnostic]) -> list[Row]:
    """Diagnostics by themselves, under copies of their source lines."""
    rows: list[Row] = []
    above: list[Row] = []
    for diagnostic in with_notes(diagnostics):
        lines = []
        for number, mark in underlines(diagnostic).items():
            assert diagnostic.source is not None
            line = diagnostic.source.line(number).expandtabs(1)
            lines.append(Row(highlight(line, [mark], mark[0]), str(number)))
        if lines and lines != above:
            rows += (above := lines)
        rows.append(message_row(diagnostic, place=_place(diagnostic)))
    return rows


def _linked(row: Row, word: str, lines: Iterable[int]) -> Row:
    """The browser follows a link by the number that it ends with."""
    links = [span for n in lines for span in [("muted", f"  {word} "), ("link", f"line {n}")]]
    return row._replace(spans=[*row.spans, *links])


class SourceRows:
    def __init__(self, lines: Sequence[str], first_line: int = 1) -> None:
        self.lines, self.first_line = lines, first_line
        self._written = lines
        """With their tabs."""
        self._marks: dict[int, list[Mark]] = {}
        self._messages: list[Row] = []
        self._message_lines: list[int] = []
        self.unverified: set[int] = set()
        """The lines, from 0, of ops that nothing has declared."""
        self.message_rows: list[int] = []
        """Where the messages are among the rows, rising."""
        self.error_lines: list[int] = []
        """The lines, from 0, of the diagnostics that are not notes to another."""

    @classmethod
    def annotated(cls, source: ir.Source, diagnostics: Iterable[ir.Diagnostic]) -> SourceRows:
        text = source.text.rstrip()
        self = cls(LINE_END.split(text) if "\r" in text else text.split("\n"), source.first_line)
        if "\t" in text:
            self.lines = [line.replace("\t", " ") for line in self.lines]
        placed = [entry for main in diagnostics for entry in self._place(main, source)]
        placed.sort(key=lambda entry: entry[0])
        self._messages = [row for _, row in placed]
        self._message_lines = [index for index, _ in placed]
        self.message_rows = [index + 1 + earlier for earlier, (index, _) in enumerate(placed)]
        self.error_lines.sort()
        return self

    def _place(self, main: ir.Diagnostic, source: ir.Source) -> list[tuple[int, Row]]:
        """A diagnostic and its notes, each with the line that it goes under."""
        placed: list[tuple[int, Row]] = []
        last = index = len(self.lines) - 1
        indent = 0
        for diagnostic in with_notes([main]):
            is_here = diagnostic.source is source
            # A note that has no place in this text stays with the message before it.
            for number, mark in underlines(diagnostic).items() if is_here else ():
                index = min(number - self.first_line, last)
                self._marks.setdefault(index, []).append(mark)
                indent = max(mark[0] - self.window(index), 0)
            row = message_row(diagnostic, indent, "" if is_here else _place(diagnostic))
            if is_here and placed and index != placed[0][0]:
                row = _linked(row, "for", [self.first_line + placed[0][0]])
            placed.append((index, row))
        (home, row), *notes = placed
        elsewhere = dict.fromkeys([self.first_line + i for i, _ in notes if i != home])
        self.error_lines.append(home)
        return [(home, _linked(row, "see", elsewhere)), *notes]

    def window(self, index: int) -> int:
        """The first column on show of a line."""
        marks = self._marks.get(index)
        return window_start(self.lines[index], marks[0][0] if marks else 0)

    def row_of(self, index: int) -> int:
        return index + bisect_left(self._message_lines, index)

    def line_at(self, row: int) -> int:
        """For a message, the line above it."""
        return row - bisect_right(self.message_rows, row)

    def lines_in(self, rows: range) -> Sequence[str]:
        return self._written[self.line_at(rows.start - 1) + 1 : self.line_at(rows.stop - 1) + 1]

    def marked(self, row: int, more: Sequence[Mark]) -> Row:
        """A row with further marks. A long line is cut around the first mark."""
        index = self.line_at(row)
        if row != self.row_of(index):
            return self._messages[row - index - 1]
        marks = [*self._marks.get(index, ()), *more]
        spans = highlight(self.lines[index], marks, marks[0][0] if marks else 0)
        return Row(spans, str(self.first_line + index), "unverified" * (index in self.unverified))

    def __len__(self) -> int:
        return len(self.lines) + len(self._messages)

    def __getitem__(self, row: int) -> Row:
        return self.marked(row, ())
