"""The promise that buffers do not overlap is checked, byte by byte."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import memref
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import MemRef, layout_of
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine


class _Runs(NamedTuple):
    """The bytes of a view: `length` of them from each point of a grid."""

    first: int
    length: int
    axes: list[tuple[int, int]]
    """The pitch in bytes and the count."""

    @classmethod
    def of(cls, view: MemRef, element: ir.Type) -> _Runs:
        size = layout_of(element).size
        pairs = list(zip(view.strides, view.sizes, strict=True))
        first = view.address([(count - 1) * (stride < 0) for stride, count in pairs], size)
        length, axes = size, []
        for pitch, count in sorted((abs(stride) * size, count) for stride, count in pairs):
            if pitch <= length:
                length += pitch * (count - 1)
            else:
                axes.append((pitch, count))
        return cls(first, length, axes)

    @property
    def end(self) -> int:
        return self.first + self.length + sum([pitch * (count - 1) for pitch, count in self.axes])

    def starts(self, machine: Machine) -> list[int]:
        machine.charge(math.prod([count for _, count in self.axes]))
        found = [self.first]
        for pitch, count in self.axes:
            found = [start + i * pitch for i in range(count) for start in found]
        return sorted(found)


def _overlap(machine: Machine, a: _Runs, b: _Runs) -> bool:
    if a.end <= b.first or b.end <= a.first:
        return False
    others = b.starts(machine)
    return any(
        bisect_right(others, start - b.length) < bisect_right(others, start + a.length - 1)
        for start in a.starts(machine)
    )


def _are_twins(machine: Machine, views: Sequence[tuple[MemRef, ir.Type]]) -> bool:
    """Arguments that had to be copied lie apart, and yet may stand for the same elements."""
    if not (twins := machine.memory.twins):
        return False
    machine.charge(sum([math.prod(view.sizes) for view, _ in views]))
    homes = [
        {twins[at][0] for at in view.addresses(layout_of(element).size) if at in twins}
        for view, element in views
    ]
    return any(not a.isdisjoint(b) for a, b in combinations(homes, 2))


@computes(memref.DistinctObjects)
def distinct_objects(machine: Machine, op: ir.Op, inputs: Sequence[MemRef | None]) -> object:
    views = [
        (view, value.type.element)
        for view, value in zip(inputs, op.operands, strict=True)
        if view is not None and all(view.sizes)
    ]
    runs = [_Runs.of(*each) for each in views]
    if any(_overlap(machine, a, b) for a, b in combinations(runs, 2)) or _are_twins(machine, views):
        raise UndefinedBehavior("promises that its memrefs are distinct, but they overlap")
    return inputs if len(inputs) > 1 else inputs[0]
