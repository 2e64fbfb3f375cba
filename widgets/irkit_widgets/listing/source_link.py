"""The pane beside a listing that shows the file that the chosen op came from."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.util import ClassNotFound

from irkit.support.wording import count, shorten
from irkit_widgets.base.rows import Row, highlight

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from irkit import ir
    from irkit.present.source_map import SourceMap

_WORD = re.compile(r"\s*([\w.]+|\S)")
_MAX_KIN = 400
"""One line of source may have made most of a module."""


@cache
def _lexer_for(file: str) -> Lexer:
    lexer: Lexer = TextLexer()
    with suppress(ClassNotFound):
        lexer = get_lexer_for_filename(file)
    return lexer


class FileRows:
    def __init__(self, source_map: SourceMap, place: ir.FileLocation) -> None:
        self.place, self._ops, self._lexer = place, source_map.ops, _lexer_for(place.file)
        self._lines = source_map.folder.lines(place.file) or []

    def lines_in(self, rows: range) -> list[str]:
        return self._lines[rows.start : rows.stop]

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> Row:
        place, line, number = self.place, self._lines[index], index + 1
        kind = "origin" * ((place.file, number) in self._ops)
        marks = []
        if number == place.line:
            kind += " current"
            if word := _WORD.match(line, max(place.column - 1, 0)):
                end = place.end[1] - 1 if place.end and place.end[0] == number else word.end()
                marks.append((word.start(1), max(end, word.start(1) + 1), "lit defines"))
        spans = highlight(line, marks, marks[0][0] if marks else 0, self._lexer)
        return Row(spans, str(number), kind)


class SourceLink:
    def __init__(self, source_map: SourceMap) -> None:
        self._map = source_map
        self.rows: FileRows | None = None
        for key, ops in source_map.ops.items():
            self.follow(ops[0], key)
            break

    def follow(self, op: ir.Op, wanted: tuple[str, int] | None = None) -> None:
        """Show the op's first place, or else the `wanted` file and line, if it has several."""
        places = self._map.places(op)
        preferred = [place for place in places if (place.file, place.line) == wanted]
        if places:
            self.rows = FileRows(self._map, (preferred or places)[0])

    def next_op(self, row: int, chosen: ir.Op | None) -> tuple[ir.Op, tuple[str, int]] | None:
        """One of the ops that a row made, in turn, and the row's file and line."""
        key = self.rows.place.file if self.rows else "", row + 1
        if not (ops := self._map.ops.get(key)):
            return None
        return ops[(ops.index(chosen) + 1) % len(ops) if chosen and chosen in ops else 0], key

    def neighbour(self, step: int) -> int | None:
        """The row of the file's next or previous line that made ops, or with 0, of this one."""
        if self.rows is None:
            return None
        file, line = self.rows.place.file, self.rows.place.line
        lines = sorted(number for name, number in self._map.ops if name == file)
        return lines[min(max(lines.index(line) + step, 0), len(lines) - 1)] - 1

    def describe(self, chosen: ir.Op | None) -> tuple[dict[str, Any], list[ir.Op]]:
        """The pane's caption, and the ops that came from the line on show."""
        folder = self._map.folder.path.name
        if self.rows is None:
            return {"caption": f"No op has a location in {folder}/"}, []
        place = self.rows.place
        ops = self._map.ops.get((place.file, place.line), [])
        if chosen and chosen not in ops:
            caption = f"{shorten(str(chosen.location), 120)} is not in {folder}/"
            return {"caption": caption, "isStale": True}, []
        middle = ops.index(chosen) if chosen else 0
        caption = f"{place.file}:{place.line} · {count(len(ops), 'op')}"
        return {"caption": caption}, ops[max(middle - _MAX_KIN, 0) : middle + _MAX_KIN]
