"""Diffs between two listings of the same ops, lined up by identity instead of by text."""

from __future__ import annotations

import re
from itertools import chain, count
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit.debug.diffing.pauses import feeding, gathering
from irkit.debug.diffing.printed import unqualified
from irkit.support import hooks
from irkit.support.sequences import finding_rising

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from irkit.support.errands import Work
    from irkit.text.write.layout import Listing


GAP = "// ..."
"""The line that stands for unchanged ops that were not printed."""

_CHANGES = re.compile("[^ ]+")
_SYMBOL = re.compile(r'\s*[\w.]+ (?:\w+ )*@("[^"]*"|[\w$.-]+)')


def symbol_opened_by(line: str) -> str | None:
    """The name of the function whose body starts after this line."""
    found = _SYMBOL.match(line) if line.endswith("{") else None
    return found[1].strip('"') if found else None


class Lens(NamedTuple):
    """How much of a diff to work out."""

    function: str | None = None
    context: int = 4
    """In a large function, how many ops to print on each side of a change."""
    max_lines: int | None = None
    """About how many lines to print of each side."""
    has_gaps: bool = True
    """Otherwise a large function is printed whole."""
    is_whole: bool = False
    """Whether it has the functions that did not change too."""


class Row(NamedTuple):
    sign: Literal[" ", "-", "+"]
    text: str
    owner: int | None
    """The id of the op or block that the line is part of."""


class Lines(NamedTuple):
    lines: Sequence[str]
    owners: Sequence[int | None]

    @classmethod
    def of(cls, listing: Listing | Lines) -> Lines:
        if isinstance(listing, Lines):
            return listing
        return cls(listing.lines, [None if x is None else x.id for x in listing.owners])


class Diff(list[Row]):
    """The rows of a unified diff, with unchanged lines kept or, if very many, left as `GAP`s."""

    is_cut = False
    """Whether it ends early, at a lens's `max_lines`."""
    lacks_contents = False
    """Whether a side names a constant whose elements it does not hold."""
    unverified: frozenset[int] = frozenset()
    """The owners that are ops of unknown dialects."""
    notes: Mapping[int, str] = {}
    """By row: the part that its op plays in the step's `reason`."""

    def mark(self, owners: Mapping[str, int]) -> None:
        """Note each part on the first line of its op, as the step leaves it if it stays."""
        notes: dict[int, str] = {}
        for part, owner in owners.items():
            rows = [number for number, row in enumerate(self) if row.owner == owner]
            for number in ([number for number in rows if self[number].sign != "-"] or rows)[:1]:
                notes[number] = f"{notes[number]}, {part}" if number in notes else part
        self.notes = {number: note.replace("_", " ") for number, note in notes.items()}

    def within(self, function: str | None) -> Diff:
        """The rows of the functions of that name."""
        if function is None:
            return self
        kept = Diff()
        kept.is_cut, kept.unverified = self.is_cut, self.unverified
        inside: set[int | None] = set()
        for row in self:
            if symbol_opened_by(row.text) == function:
                inside.add(row.owner)
            if inside:
                kept.append(row)
            if row.owner in inside and not row.text.endswith("{"):
                inside.remove(row.owner)
        return kept

    def signs(self) -> str:
        return "".join([row[0] for row in self])

    def hunks(self, context: int = 3) -> list[range]:
        """The stretches of rows that are within `context` of a change or a note."""
        spans = [changes.span() for changes in _CHANGES.finditer(self.signs())]
        found: list[range] = []
        for first, last in sorted(spans + [(number, number + 1) for number in self.notes]):
            start, end = max(first - context, 0), min(last + context, len(self))
            if found and start <= found[-1].stop:
                start, end = found[-1].start, max(end, found.pop().stop)
            found.append(range(start, end))
        return found

    def __str__(self) -> str:
        def line(i: int) -> str:
            note = f"  // <- {self.notes[i]}" if i in self.notes else ""
            return f"{self[i].sign} {self[i].text}{note}"

        return "\n  ...\n".join(["\n".join(map(line, hunk)) for hunk in self.hunks()])

    __repr__ = __str__

    _repr_mimebundle_ = hooks.show


def _keys(listing: Lines) -> Iterator[str]:
    """What makes a line the same line: its owner and its text, whatever its indentation.

    They are strings, since the collector would scan a tuple for each.
    """
    seen: dict[str, int] = {}
    for owner, line in zip(listing.owners, listing.lines, strict=True):
        key = f"{owner} {unqualified(line.lstrip())}"
        repeats = seen[key] = seen.get(key, -1) + 1
        yield f"{repeats}:{key}" if repeats else key


def _marked(side: Lines, sign: Literal["-", "+"], lines: range) -> Iterator[Row]:
    return (Row(sign, side.lines[i], side.owners[i]) for i in lines)


def _rows(before: Lines, after: Lines, common: Iterable[tuple[int, int]]) -> Iterator[Row]:
    old = new = 0
    for next_old, next_new in chain(common, [(len(before.lines), len(after.lines))]):
        if next_old > old or next_new > new:
            yield from _marked(before, "-", range(old, next_old))
            yield from _marked(after, "+", range(new, next_new))
        if next_new < len(after.lines):
            yield Row(" ", after.lines[next_new], after.owners[next_new])
        old, new = next_old + 1, next_new + 1


def aligning(before: Listing | Lines, after: Listing | Lines) -> Work[Diff]:
    """An op that moved past others shows as removed and added."""
    before, after = Lines.of(before), Lines.of(after)
    position: dict[str, int] = {}
    yield from feeding(position.update, zip(_keys(before), count()))
    places = yield from gathering(position.get(key, -1) for key in _keys(after))
    news = [new for new, old in enumerate(places) if old >= 0]
    kept = yield from finding_rising([places[new] for new in news])
    common = ((places[news[i]], news[i]) for i in kept)
    yield from feeding((diff := Diff()).extend, _rows(before, after, common))
    return diff
