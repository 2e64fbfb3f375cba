"""A slice of some arrays of one shape, as grids of cells small enough to draw."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit.debug.hunt.watch.contents import spell

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.watch.contents import Contents
    from irkit.interpret.tensors.numbers import Array

_MOST_CELLS = 32, 64
_MOST_ELEMENTS = 1 << 22
"""Of a larger slice, only the first corner is on show at first."""
_KINDS = "", "infinity", "nan", "poison"
"""A cell that stands for several elements shows the last of these that it holds."""


class Place(NamedTuple):
    """The indices in all but the last two dimensions, and the part on show of those two."""

    leading: Sequence[int]
    rows: range
    columns: range

    @classmethod
    def within(cls, shape: Sequence[int], leading: Sequence[int], window: Sequence[int]) -> Place:
        *outer, height, width = (1, 1, *shape)[min(len(shape), 2) :]
        given = [*leading, *[0] * len(outer)]
        indices = [max(min(int(i), size - 1), 0) for i, size in zip(given, outer, strict=False)]
        top, bottom, left, right = window or (0, height, 0, width)
        columns = range(width)[left:right][:_MOST_ELEMENTS]
        rows = range(height)[top:bottom][: _MOST_ELEMENTS // max(len(columns), 1)]
        return cls(indices, rows, columns)

    def slices(self, rank: int) -> tuple[Any, ...]:
        last = [slice(each.start, each.stop) for each in (self.rows, self.columns)]
        return (*self.leading, *last[2 - min(rank, 2) :])

    @property
    def pitch(self) -> list[int]:
        """How many rows and columns of elements a cell stands for."""
        sizes = len(self.rows), len(self.columns)
        return [math.ceil(n / most) or 1 for n, most in zip(sizes, _MOST_CELLS, strict=True)]

    def pooled(self, values: Array, pool: np.ufunc = np.maximum) -> Array:
        values = values.reshape(len(self.rows), len(self.columns))
        for axis in 1, 0:
            values = pool.reduceat(values, range(0, values.shape[axis], self.pitch[axis]), axis)
        return values

    def describe(self, shape: Sequence[int], grids: Sequence[dict[str, Any]]) -> dict[str, Any]:
        return {
            "shape": list(shape),
            "leading": list(self.leading),
            "window": [self.rows.start, self.rows.stop, self.columns.start, self.columns.stop],
            "pitch": self.pitch,
            "grids": grids,
        }


def value_grid(title: str, contents: Contents, place: Place, *others: Contents) -> dict[str, Any]:
    """A cell has a text, a shade from -1 to 1 for its largest magnitude, and a kind.

    The shades of `others` have the same scale.
    """
    array = contents.array(place.slices(len(contents.shape)))
    data, is_poison = np.ma.getdata(array), np.ma.getmaskarray(array)
    with np.errstate(all="ignore"):
        numbers = np.abs(data) if data.dtype.kind == "c" else data
        numbers = numbers if numbers.dtype.kind == "f" else numbers.astype(np.float64)
        kinds = np.zeros(numbers.shape, np.uint8)
        if contents.summary.counts:
            for kind, found in enumerate([np.isinf(numbers), np.isnan(numbers), is_poison], 1):
                kinds[found] = kind
            numbers = np.where(kinds, 0, numbers)
        low, high = (place.pooled(numbers, pool).astype(float) for pool in (np.minimum, np.maximum))
        extremes = np.where(-low > high, low, high)
        ends = [abs(float(x)) for y in (contents, *others) for x in y.summary[:2] if x is not None]
        shades = extremes / (max(ends, default=np.abs(extremes).max()) or 1)
    kinds = place.pooled(kinds)
    if place.pitch == [1, 1]:
        texts = [spell(x, contents.element) for x in array.ravel().tolist()]
    else:
        ranges = zip(low.flat, high.flat, kinds.flat, strict=True)
        texts = [f"has {_KINDS[k]}" if k else f"{a:.4g} … {b:.4g}" for a, b, k in ranges]
    shades = shades.round(2).ravel().tolist()
    return {
        "title": title,
        "cells": [*zip(texts, shades, [_KINDS[k] for k in kinds.flat], strict=True)],
    }


def mask_grid(title: str, differs: Array, place: Place) -> dict[str, Any]:
    marks = place.pooled(differs[(*place.slices(differs.ndim), ...)]).ravel().tolist()
    return {"title": title, "cells": [("≠", 0, "differs") if x else ("=", 0, "") for x in marks]}


def first_index(marks: Array) -> list[int]:
    return [int(i) for i in np.unravel_index(marks.argmax(), marks.shape)]
