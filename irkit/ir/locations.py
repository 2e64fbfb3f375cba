"""Where IR came from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.ir.interned import Attribute
from irkit.ir.strings import quote

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from irkit.ir.source import Source

    Nested = Callable[["Location"], str]


class Location(Attribute):
    def alias(self) -> str:
        return "loc"

    def children(self) -> tuple[Location, ...]:
        return ()

    def spell_inner(self, nested: Nested) -> str:
        """What stands inside `loc(...)`; `nested` spells a child, by alias or in full."""
        raise NotImplementedError

    def spell(self, nested: Nested | None = None) -> str:
        return f"loc({self.spell_inner(nested or _in_full)})"

    def file_position(self) -> FileLocation | None:
        """The first position in a file that this location names."""
        pending: list[Location] = [self]
        while pending:
            if isinstance(location := pending.pop(), FileLocation):
                return location
            pending += reversed(location.children())
        return None


def program_line(file: str, line: int | str) -> str:
    """`model.py:5`. It is empty for a place in IR, which the reader already has."""
    return "" if file.startswith("<") or file.lower().endswith(".mlir") else f"{file}:{line}"


def _in_full(location: Location) -> str:
    return location.spell_inner(_in_full)


class UnknownLocation(Location):
    def spell_inner(self, nested: Nested) -> str:
        return "unknown"


unknown_location = UnknownLocation()


class FileLocation(Location, weak=True):
    file: str
    line: int
    column: int = 0
    end: tuple[int, int] | None = None

    def spell_inner(self, nested: Nested) -> str:
        start = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end in (None, (self.line, self.column)):
            return start
        assert self.end is not None
        return f"{start} to {'' if self.end[0] == self.line else self.end[0]}:{self.end[1]}"


class NameLocation(Location, weak=True):
    name: str
    child: Location = unknown_location

    def children(self) -> tuple[Location, ...]:
        return (self.child,)

    def spell_inner(self, nested: Nested) -> str:
        child = "" if self.child is unknown_location else f"({nested(self.child)})"
        return quote(self.name) + child


class CallSiteLocation(Location, weak=True):
    callee: Location
    caller: Location

    def children(self) -> tuple[Location, ...]:
        return self.callee, self.caller

    def spell_inner(self, nested: Nested) -> str:
        return f"callsite({nested(self.callee)} at {nested(self.caller)})"


class FusedLocation(Location, weak=True):
    parts: tuple[Location, ...]
    metadata: Attribute | None = None

    def children(self) -> tuple[Location, ...]:
        return self.parts

    def spell_inner(self, nested: Nested) -> str:
        metadata = "" if self.metadata is None else f"<{self.metadata.asm}>"
        return f"fused{metadata}[{', '.join(map(nested, self.parts))}]"


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    """One location for several, flattened, without repeats and without unknown ones."""
    parts: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLocation) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.parts))
        elif location is not unknown_location:
            parts[location] = None
    if metadata is None and len(parts) < 2:
        return next(iter(parts), unknown_location)
    return FusedLocation(tuple(parts) or (unknown_location,), metadata)


class Located:
    """An op or a block argument: it has a place in the text it was read from, and a location."""

    __slots__ = ()

    _source: Source | None
    _offset: int
    _location: Location | None

    @property
    def location(self) -> Location:
        """The `loc(...)` that was written, or else the position in the source."""
        if self._location is not None:
            return self._location
        if self._source is None:
            return unknown_location
        return FileLocation(self._source.name, *self._source.position(self._offset))

    @location.setter
    def location(self, location: Location) -> None:
        from irkit.ir.journal import assign

        assign(self, "_location", location)

    @property
    def program_line(self) -> str:
        """Where in the user's own program it was made, if its location says."""
        place = self._location.file_position() if self._location else None
        is_elsewhere = place and not (self._source and self._source.name == place.file)
        return program_line(place.file, place.line) if place and is_elsewhere else ""

    def locate_at(self, other: Located) -> None:
        """Give something that was just built the place and location of `other`."""
        self._source = other._source  # type: ignore[misc]
        self._offset = other._offset  # type: ignore[misc]
        self._location = other._location  # type: ignore[misc]
