"""Numbered lines, less those that are folded away, with the matches of a search marked."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import islice
from typing import TYPE_CHECKING

from irkit.present.braces import outermost
from irkit.support.wording import count
from irkit_widgets.base.rows import MAX_COLUMNS

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit_widgets.base.rows import Row
    from irkit_widgets.base.source_rows import SourceRows


def matching_lines(lines: Sequence[str], query: str) -> list[int]:
    """Case counts only if the query has a capital."""
    folded = map(str.lower, lines) if query == query.lower() else lines
    return [number for number, line in enumerate(folded) if query in line] if query else []


class FoldedRows:
    def __init__(
        self, rows: SourceRows, ends: dict[int, int], closed: Collection[int], query: str = ""
    ) -> None:
        """`ends` has the folds that there are, and `closed` the lines where closed ones start."""
        self._rows, self._ends, self._closed = rows, ends, frozenset(closed)
        self._query = query and re.compile(re.escape(query), re.I * (query == query.lower()))
        self._kept: list[int] = []
        at = 0
        for start in outermost({start: ends[start] for start in closed}):
            self._kept += range(at, rows.row_of(start + 1))
            at = rows.row_of(ends[start])
        self._kept += range(at, len(rows))

    def row_of(self, line: int) -> int:
        """For a hidden line, the row that it is folded into."""
        return bisect_right(self._kept, self._rows.row_of(line)) - 1

    def line_at(self, row: int) -> int:
        return self._rows.line_at(self._kept[max(min(row, len(self) - 1), 0)])

    def lines_in(self, rows: range) -> Sequence[str]:
        stop = self._kept[rows.stop] if rows.stop < len(self) else len(self._rows)
        return self._rows.lines_in(range(self._kept[rows.start], stop))

    def __len__(self) -> int:
        return len(self._kept)

    def __getitem__(self, index: int) -> Row:
        line = self.line_at(index)
        found = self._query.finditer(self._rows.lines[line]) if self._query else iter(())
        marks = [(*match.span(), "found") for match in islice(found, MAX_COLUMNS)]
        row = self._rows.marked(self._kept[index], marks)
        if not row.gutter or line not in self._ends:
            return row
        if line not in self._closed:
            return row._replace(kind=f"{row.kind} open".lstrip())
        hidden = ("hidden", count(self._ends[line] - line - 1, "line"))
        return row._replace(
            spans=[*row.spans, ("", " "), hidden], kind=f"{row.kind} closed".lstrip()
        )
