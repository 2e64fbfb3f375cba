"""The ops that passes ran on, as a tree, and the texts that each has had."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Kind, Piece, Slot


class Epoch:
    """From one dump of an op to its next. Meanwhile, only the ops inside it are dumped."""

    def __init__(self, piece: Piece | None, dump: Dump | None = None) -> None:
        self.piece, self.dump = piece, dump
        self.children: list[Place] = []
        self.visited: list[Place] = []
        """The children on which, or in which, passes ran."""
        self.time = -1
        """When it begins, once the passes are in order."""
        self.is_ahead = False
        """Whether `piece` is from the epoch's end, so that only what was not visited holds."""
        self.closing: Epoch | None = None
        """The next one, if its text should be just what the passes of this one left."""
        self.adds_up: bool | None = None
        """Whether it is, once someone has asked."""


class Place:
    """An op, for one epoch of the op around it."""

    def __init__(self, parent: Place | None, slot: Slot, piece: Piece | None) -> None:
        self.parent, self.slot = parent, slot
        self.path: tuple[Slot, ...] = (*parent.path, slot) if parent else ()
        self.home = parent.epochs[-1] if parent else None
        self.order: tuple[int, ...] = ()
        """Its position in the text, level by level."""
        if parent and self.home:
            self.order = (*parent.order, len(self.home.children))
            self.home.children.append(self)
        self.epochs: list[Epoch] = [Epoch(piece)]
        self.inside: list[Dump] = []
        """Its own dumps and those of the ops in it, in the log's order."""
        self.is_guessed = False
        """Whether a dump that was taken for its own may be another's."""

    @property
    def kind(self) -> Kind:
        return self.slot[0]

    @property
    def is_current(self) -> bool:
        """Whether no op around it has been dumped since it was seen."""
        parent = self.parent
        return parent is None or (parent.epochs[-1] is self.home and parent.is_current)

    def lineage(self) -> Iterator[Place]:
        place: Place | None = self
        while place is not None:
            yield place
            place = place.parent

    def holds(self, other: Place) -> bool:
        return other.order[: len(self.order)] == self.order

    def is_related(self, other: Place) -> bool:
        return self.holds(other) or other.holds(self)

    def find_in(self, around: Piece) -> Piece | None:
        """A negative number is that of an op that its parent's last dump did not have."""
        kind, number = self.slot
        return around.slots.get((kind, number if number >= 0 else -1 - number))

    def epoch_at(self, time: int) -> Epoch:
        return self.epochs[max(bisect_right(self.epochs, time, key=lambda x: x.time) - 1, 0)]

    def add(self, dump: Dump, piece: Piece) -> None:
        self.epochs.append(Epoch(piece, dump))
        for place in self.lineage():
            if place.home and not place.inside:
                place.home.visited.append(place)
            place.inside.append(dump)
