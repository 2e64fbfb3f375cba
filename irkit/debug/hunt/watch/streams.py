"""Records, for a few sites, each value that they take."""

from __future__ import annotations

import zlib
from array import array
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit.debug.hunt.watch.contents import as_tensor, bytes_of
from irkit.debug.hunt.watch.sites import Site
from irkit.interpret.probe import Probe
from irkit.interpret.tensors.values import Tensor

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit import ir
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.memory import Memory

KEPT_BYTES = 64 << 20
_WORD_BYTES, _ARRAY_BYTES = 48, 400


class Stream:
    __slots__ = ("count", "digest", "elements", "times", "values")

    def __init__(self) -> None:
        self.values: list[Any] = []
        """Those that there was room for. An array is a `Tensor`."""
        self.times = array("q")
        """For each, how many values the run had seen before it."""
        self.count = self.elements = 0
        self.digest = 0
        """Of the values in any order, also those that there was no room for."""


def fingerprint(raw: Any) -> int:
    """The same for equal values. All NaNs are alike, and the two zeros are not."""
    if not isinstance(raw, Tensor):
        return hash(repr(raw))
    data = raw.data
    if data.dtype.kind == "O" or not data.size:
        return hash(repr(raw))
    if raw.poison is not None:
        data = np.where(raw.poison, 0, data)
    return hash((raw.shape, raw.poison is None, zlib.crc32(np.ascontiguousarray(data).data)))


class Streams(Probe):
    """It skips each site's first `start` values, and stops reading a site's arrays once they have
    had `most_elements`."""

    def __init__(
        self, sites: Iterable[Site], start: int = 0, most_elements: float = float("inf")
    ) -> None:
        self.of = {site: Stream() for site in sites}
        self._at: dict[ir.Op | ir.Block, list[Site]] = defaultdict(list)
        for site in self.of:
            self._at[site.owner].append(site)
        self._start, self._most_elements = start, most_elements
        self._time, self._room = 0, KEPT_BYTES

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    def entering(self, block: ir.Block, code: Compiler) -> None:
        self._add(block, code)

    def after(self, op: ir.Op, code: Compiler) -> None:
        self._add(op, code)

    def _add(self, owner: ir.Op | ir.Block, code: Compiler) -> None:
        for site in self._at.get(owner, ()):
            note = partial(self._note, self.of[site], code.machine.memory, site.value.type)
            code.add(f"{code.bind('note', note)}({code[site.value]})")

    def _note(self, stream: Stream, memory: Memory, type: ir.Type, raw: Any) -> None:
        stream.count += 1
        self._time += 1
        if stream.count <= self._start or stream.elements > self._most_elements:
            return
        size = _WORD_BYTES
        if not isinstance(raw, int | float):
            if isinstance(raw := as_tensor(memory, raw, type), Tensor):
                stream.elements += raw.size
                size = _ARRAY_BYTES + bytes_of(raw)
            elif isinstance(raw, list | tuple):
                size *= 1 + len(raw)
        stream.digest += fingerprint(raw)
        if self._room > 0:
            self._room -= size
            stream.values.append(raw)
            stream.times.append(self._time)
