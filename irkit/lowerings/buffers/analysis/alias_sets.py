"""Tensors that may share a buffer, with the reads and the in-place writes of that buffer.

A read is the stretch of the program in which a write would spoil it, and a write is a point. Both
are indexed, so that joining two sets costs about the size of the smaller.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from itertools import takewhile
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit import ir
    from irkit.lowerings.buffers.analysis.flow import Loop, Use

_FEW_READS = 16


class Read(NamedTuple):
    first: int
    last: int
    use: Use
    reader: ir.Op | None
    """None where the op only needs what it has written there itself to stay."""
    loop: Loop | None = None
    """The outermost that repeats the read without making the value anew."""


class Write(NamedTuple):
    at: int
    use: Use


_AT, _FIRST = attrgetter("at"), attrgetter("first")


def _falling_last(read: Read) -> int:
    return -read.last


class _IntervalTree:
    """A read is kept at the shortest aligned power of two that holds it, so it spans the middle."""

    def __init__(self) -> None:
        self._nodes: dict[int, dict[int, tuple[list[Read], list[Read]]]] = {}
        self.size = 0

    def add(self, read: Read) -> None:
        level = (read.first ^ read.last).bit_length()
        rising, falling = self._nodes.setdefault(level, {}).setdefault(
            read.first >> level, ([], [])
        )
        insort(rising, read, key=_FIRST)
        insort(falling, read, key=_falling_last)
        self.size += 1

    def around(self, point: int) -> Iterator[Read]:
        for level, nodes in self._nodes.items():
            rising, falling = nodes.get(point >> level, ([], []))
            if level and point >> level - 1 & 1:
                yield from takewhile(lambda read: read.last >= point, falling)
            else:
                yield from takewhile(lambda read: read.first <= point, rising)


class AliasSet:
    def __init__(self, value: ir.Value, position: int) -> None:
        self.values = [value]
        self.earliest = position
        """Where the first of the values is defined."""
        self.reads: list[Read] = []
        self.writes: list[Write] = []
        """In the order of the program."""
        self.read_only: list[ir.Value] = []
        self.racing: Write | None = None
        """One that all trips of a parallel loop would make to the same buffer."""
        self._tree: _IntervalTree | None = None

    @property
    def size(self) -> int:
        return len(self.values) + len(self.reads) + len(self.writes)

    def add_write(self, write: Write) -> None:
        insort(self.writes, write, key=_AT)

    def reads_around(self, point: int) -> Iterator[Read]:
        if len(self.reads) <= _FEW_READS:
            return (read for read in self.reads if read.first <= point <= read.last)
        self._tree = self._tree or _IntervalTree()
        for read in self.reads[self._tree.size :]:
            self._tree.add(read)
        return self._tree.around(point)

    def writes_within(self, read: Read) -> Iterator[Write]:
        for index in range(bisect_left(self.writes, read.first, key=_AT), len(self.writes)):
            if self.writes[index].at > read.last:
                return
            yield self.writes[index]

    def overlaps(self, other: AliasSet) -> Iterator[tuple[Read, Write]]:
        """Each read of one set with each write of the other that falls within it."""
        small, large = (self, other) if self.size <= other.size else (other, self)
        for write in small.writes:
            yield from ((read, write) for read in large.reads_around(write.at))
        for read in small.reads if large.writes else ():
            yield from ((read, write) for write in large.writes_within(read))


class AliasSets(dict["ir.Value", AliasSet]):
    def join(self, a: ir.Value, b: ir.Value) -> None:
        small, large = sorted((self[a], self[b]), key=attrgetter("size"))
        if small is large:
            return
        self.update(dict.fromkeys(small.values, large))
        large.values += small.values
        large.reads += small.reads
        large.read_only += small.read_only
        large.earliest = min(large.earliest, small.earliest)
        large.racing = large.racing or small.racing
        for write in small.writes:
            large.add_write(write)
