"""What there is to choose on a line: the trips of the loops around it, and its arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit_widgets.watch.asides import readings_of
from irkit_widgets.watch.heat_map import Place, first_index, value_grid

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.watch.contents import Contents
    from irkit.debug.hunt.watch.oddities import Oddity
    from irkit.debug.hunt.watch.watch import Watch
    from irkit_widgets.watch.asides import Owner

_LARGEST_SEARCHED = 1 << 24
"""A larger array opens at its first slice, wherever its NaNs are."""


def _odd_slice(contents: Contents) -> list[int]:
    if not contents.summary.counts or not 0 < math.prod(contents.shape) <= _LARGEST_SEARCHED:
        return []
    array = contents.array()
    marks = np.ma.getmaskarray(array)
    if array.dtype.kind in "fc":
        marks = marks | ~np.isfinite(np.ma.getdata(array))
    return first_index(marks)[:-2]


def turn(position: int, step: int, total: int) -> int:
    """The next of a ring of places, where -1 is none yet."""
    return (max(position, -(step > 0)) + step) % total


def oddity_label(oddities: Sequence[Oddity], position: int) -> str:
    if position < 0:
        return f"First {oddities[0].kind}" if oddities else ""
    return f"{oddities[position].kind}, {position + 1:,} of {len(oddities):,}"


class Inspected:
    def __init__(self, watch: Watch, owners: Sequence[Owner], around: ir.Block | None) -> None:
        """`around` is the block that the line is in. One that starts on the line goes before it."""
        self._watch = watch
        self.rounds = watch.rounds(next((x for x in owners if isinstance(x, ir.Block)), around))
        self._arrays = [reading for reading in readings_of(watch, owners) if reading.is_array]

    def describe(
        self, name: Callable[[ir.Value], str], place: Callable[[ir.Block], str]
    ) -> dict[str, Any]:
        return {
            "rounds": [[f"{place(x.block)}, {x.noun}", x.number, x.total] for x in self.rounds],
            "arrays": [[name(x.site.value), x.text] for x in self._arrays],
        }

    def picks(self, position: int, number: int, is_relative: bool) -> dict[ir.Block, int]:
        """For a trip of the loop at a position, where -1 is the innermost."""
        if not -len(self.rounds) <= position < len(self.rounds):
            return {}
        block, current, total = self.rounds[position]
        return {block: max(min(number + current * is_relative, total - 1), 0)}

    def read_map(
        self, position: int, leading: Sequence[int] | None, window: Sequence[int]
    ) -> dict[str, Any] | None:
        """An array opens at its first slice that has something odd."""
        arrays = self._arrays[position : position + 1]
        contents = self._watch.contents(arrays[0].site) if arrays else None
        if contents is None or not all(contents.shape):
            return None
        leading = _odd_slice(contents) if leading is None else leading
        place = Place.within(contents.shape, leading, window)
        return place.describe(contents.shape, [value_grid("", contents, place)])
