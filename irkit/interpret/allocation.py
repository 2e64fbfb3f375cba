"""One block of memory, and which of its bytes hold poison."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit import ir

Kind = Literal["heap", "stack", "global", "argument"]

OFFSET_BITS = 34
OFFSET = (1 << OFFSET_BITS) - 1
STORED, UNWRITTEN = b"\1", b"\2"
"""The two ways in which a byte can be poison."""
WORDS: dict[int, Any] = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Allocation:
    __slots__ = (
        "_views",
        "_witness",
        "data",
        "is_constant",
        "is_plain",
        "kind",
        "poison",
        "site",
        "watcher",
    )

    def __init__(self, data: bytearray | memoryview, kind: Kind) -> None:
        self.data = data
        self.kind = kind
        self.poison: bytearray | None = None
        """For each byte, zero unless it holds poison."""
        self.site: ir.Op | None = None
        self.is_constant = False
        self.watcher: Callable[[int, int], None] | None = None
        self.is_plain = True
        """Neither constant nor watched."""
        self._views: dict[tuple[str, int], memoryview] = {}
        self._witness = len(data) - 1
        """The byte that was last seen to hold poison."""

    def views(self, format: Any, start: int) -> tuple[memoryview, memoryview | None]:
        """The data from a byte on as numbers, and their poison, until `close_views`."""
        size = struct.calcsize(format)
        whole = slice(start, len(self.data) - (len(self.data) - start) % size)
        if (format, start) not in self._views:
            self._views[format, start] = memoryview(self.data)[whole].cast(format)
        if self.poison is not None and not self._holds_poison(self.poison):
            self.poison = None
        marks = None if self.poison is None else memoryview(self.poison)[whole].cast(WORDS[size])
        return self._views[format, start], marks

    def _holds_poison(self, marks: bytearray) -> bool:
        """Asked again and again while a buffer fills, this scans it about once in all."""
        if marks[self._witness]:
            return True
        for end in self._witness, len(marks):
            for mark in UNWRITTEN, STORED:
                if (found := marks.rfind(mark, 0, end)) >= 0:
                    self._witness = found
                    return True
        return False

    def close_views(self) -> None:
        """From now on, a use of one raises `ValueError`."""
        for view in self._views.values():
            view.release()
        self._views.clear()

    def allow_poison(self) -> None:
        if self.poison is None:
            self.poison = bytearray(len(self.data))
            self.close_views()

    def put(self, start: int, data: bytes, poison: bytes | bytearray | None) -> None:
        self.data[start : start + len(data)] = data
        if poison:
            self.allow_poison()
        if self.poison is not None:
            self.poison[start : start + len(data)] = poison or bytes(len(data))
