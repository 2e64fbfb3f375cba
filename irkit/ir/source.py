"""Source text, and positions in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

LINE_END = re.compile("\r\n?|\n")


class Source:
    """The text that IR was read from. Ops keep offsets; lines are worked out when asked."""

    def __init__(self, text: str, name: str = "<input>", first_line: int = 1) -> None:
        self.text = text
        self.name = name
        self.first_line = first_line
        """More than 1 when the text is a later part of a split file."""
        self.resources: dict[str, dict[str, dict[str, str]]] = {}
        """Entries of the `{-# ... #-}` trailer that irkit only carries: section, group, key."""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        index = bisect_right(self._line_starts, offset) - 1
        return self.first_line + index, offset - self._line_starts[index] + 1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - self.first_line] + column - 1

    def line(self, number: int) -> str:
        start = self._line_starts[number - self.first_line]
        end = LINE_END.search(self.text, start)
        return self.text[start : end and end.start()]
