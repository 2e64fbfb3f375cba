"""Reads an op's regions on the guess that it has the shape of its first line.

If the guess is wrong, the op's own parser is handed those regions, so none is read twice.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.text.read.ops import OpReader
from irkit.text.read.parser import Argument
from irkit.text.read.scanner import GiveUp
from irkit.text.read.shapes.shape import Body, RegionRead, next_op
from irkit.text.read.tolerance import Tolerance

if TYPE_CHECKING:
    import re
    from collections.abc import Sequence

_Outcome = tuple[ir.Region | ir.Error, int]
"""What came of reading a region, and where that ended."""

_new_tuple = tuple.__new__


class AheadReader(OpReader):
    def __init__(self, source: ir.Source, allow_unregistered: bool, tolerance: Tolerance) -> None:
        super().__init__(source, allow_unregistered, tolerance)
        self._reads: list[RegionRead] = []
        """The regions that the current op's own parser has asked for."""
        self._read_ahead: dict[int, _Outcome] = {}
        """Regions, by start, of an op that turned out not to have the shape of its first line."""
        self._held_back: dict[int, tuple[list[ir.Diagnostic], list[Any]]] = {}
        """The errors and undefined names in them, which count once the op's parser gets there."""

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        start, reads, merges = self.pos, self._reads, self.merges_repeated_names
        if start in self._read_ahead:
            region, self.pos = self._read_ahead.pop(start)
            errors, undefined = self._held_back.pop(start, ([], []))
            if errors:
                self.recovery.note(*errors)
            self.scopes.undefined.update(undefined)
            if isinstance(region, ir.Error):
                raise region
        else:
            region = super().region(arguments)
        self._reads, self.merges_repeated_names = reads, merges
        last = None if region._last is None else region._last._last
        reads.append(RegionRead(start, self.pos, arguments, self.default_dialect, region, last))
        return region

    def _location(self, start: int, end: int | None = None) -> Any:
        """Reads the `loc(...)` at `start`. If that fails, the parser is left as it was."""
        before, self.pos = (self.pos, self.depth), start
        try:
            location = self.trailing_location()
            if end not in (None, self.pos):
                raise self.error("the line goes on")
        except ir.Error:
            self.pos, self.depth = before
            raise
        return location

    def _regions(
        self, cls: Any, body: Body, line: re.Match[str], items: list[str]
    ) -> tuple[tuple[ir.Region, ...] | None, Any]:
        """Read the regions that a shape expects, and a location. None if the text is otherwise."""
        if "#" in line[1] and any("#" in items[i] for picks, *_ in body.regions for i, _ in picks):
            return None, None  # `%a#1` can be used, but not declared
        text, outer = self.text, self.default_dialect
        self.default_dialect, self.pos = body.dialect, line.end(1) - body.brace
        read: dict[int, _Outcome] = {}
        errors, undefined = len(self.errors), len(self.scopes.undefined)
        regions: tuple[ir.Region, ...] = ()
        for picks, then, is_implied in body.regions:
            start, arguments = self.pos, []
            for item, type in picks:
                offset = line.start() + len("".join(items[:item]))
                arguments.append(_new_tuple(Argument, (items[item], offset, type, None)))
            try:
                region = OpReader.region(self, arguments)
            except GiveUp:
                raise
            except ir.Error as error:
                read[start] = error, self.pos
                break
            read[start] = region, self.pos
            last = None if region._last is None else region._last._last
            is_terminated = last is not None and last.is_terminator
            if not text.startswith(then, self.pos) or is_terminated == is_implied:
                break
            regions += (region,)
            self.pos += len(then)
        self.default_dialect, location = outer, None
        end = next_op(text, self.pos)
        if not end and text.startswith(("loc(", " loc("), self.pos):
            with suppress(ir.Error):
                location = self._location(text.index("l", self.pos))
                end = next_op(text, self.pos)
        uses_own_result = len(items) > 1 and items[1] in self.scopes.undefined
        if not end or len(regions) != len(body.regions) or uses_own_result:
            self._set_aside(read, errors, undefined)
            return None, None
        self.pos = end.end()
        for position, region in enumerate(regions):
            if body.regions[position][2]:
                cls.terminate(region)
        for _ in range(body.empty_regions):
            regions += (ir.Region(),)
        return regions, location

    def _set_aside(self, read: dict[int, _Outcome], errors: int, undefined: int) -> None:
        """Keep regions for the op's own parser, and go back to these counts until it asks."""
        names = self.scopes.undefined
        later_names = [names.popitem() for _ in range(len(names) - undefined)]
        self._held_back[min(read)] = self.errors[errors:], later_names[::-1]
        del self.errors[errors:]
        self._read_ahead.update(read)
