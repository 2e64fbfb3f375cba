"""A nest of counted loops as a sweep, in which each load and store is a strided view of memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret.layouts import MemRef, dot, layout_of
from irkit.interpret.loop_nests import Declined, memref_of
from irkit.interpret.tensors import buffers
from irkit.interpret.tensors.bodies import ArrayBody
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.sweeps import Indexing, Sweep
from irkit.interpret.tensors.values import Tensor, require_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.loop_nests import LoopNest, Space

_FEWEST_LANES = 256
"""Compiled loops are quicker than those that a structured op falls back on."""


class _View(NamedTuple):
    """What an access reaches, with a dimension for each loop that moves it."""

    memref: MemRef
    axes: tuple[int, ...]
    element: ir.Type

    @property
    def sized(self) -> tuple[MemRef, int]:
        return self.memref, layout_of(self.element).size


def _view_of(access: ir.Op, space: Space) -> _View:
    operand = memref_of(access)
    assert operand is not None
    whole, lines = space.given[operand], space.subscripts(access)
    for line, size in zip(lines, whole.sizes, strict=True):
        if (ends := line.ends(space.sizes))[0] < 0 or ends[1] >= size:
            raise Declined
    strides = {
        axis: stride
        for axis, size in enumerate(space.sizes)
        if size > 1 and (stride := dot([line.moves[axis] for line in lines], whole.strides))
    }
    part = whole._replace(
        offset=whole.offset + dot([line.origin for line in lines], whole.strides),
        sizes=tuple([space.sizes[axis] for axis in strides]),
        strides=tuple(strides.values()),
    )
    return _View(part, tuple(strides), operand.type.element)


def _is_doubtful(result: Tensor) -> bool:
    """The loops keep track of where poison is from, and pass NaNs on in their own order."""
    return result.poison is not None or bool((result.data != result.data).any())


class _Carried(NamedTuple):
    """A value that the innermost loop passes from trip to trip."""

    first: ir.Value
    argument: ir.Value
    next: ir.Value


def _carried_by(loop: ir.Op) -> dict[ir.Value, _Carried]:
    """By the result that each ends as."""
    body, start = loop.regions[0].entry, len(loop.operands) - len(loop.results)
    parts = loop.operands[start:], body.arguments[1:], body.terminator.operands
    return dict(zip(loop.results, map(_Carried, *parts), strict=True))


class StridedNest:
    def __init__(self, nest: LoopNest) -> None:
        self.machine, self.loops = nest.machine, nest.loops
        self.loads = [op for op in nest.ops if op.results and memref_of(op)]
        self.stores = [op for op in nest.ops if not op.results]
        computed = [op for op in nest.ops if not memref_of(op)]
        carried, stored = _carried_by(self.loops[-1]), [op.operands[0] for op in self.stores]
        self.carried = [carried[value] for value in stored] if carried else []
        body = ArrayBody.of_ops(computed, [each.next for each in self.carried] or stored)
        if body is None or any(isinstance(x, ArrayKernel) and not x.form for _, x in body.steps):
            raise Declined
        self.body = body

    def run(self, space: Space) -> None:
        """If it raises, it has written nothing."""
        machine, rank = self.machine, len(space.sizes)
        inputs = {load.results[0]: _view_of(load, space) for load in self.loads}
        outputs = [_view_of(store, space) for store in self.stores]
        loaded = [self._take_total(inputs, output) for output in outputs]
        totals = [each.argument for each in self.carried] or loaded
        self._refuse_hazards([*inputs.values()], outputs)
        counters = [loop.regions[0].arguments[0] for loop in self.loops]
        views = [*inputs.values(), *outputs]
        axes = [*[(axis,) for axis in range(rank)], *[view.axes for view in views]]
        maps = [ir.AffineMap(rank, 0, tuple(map(ir.AffineDim, each))) for each in axes]
        indexing = Indexing(maps, [*counters, *inputs, *totals], {}, rank + len(inputs))
        sweep = Sweep(machine, indexing, self.body, space.sizes, most_ordered=math.inf)
        if not sweep.is_worthwhile(_FEWEST_LANES):
            raise Declined
        require_room(machine, [sum(space.sizes)], ir.index)
        operands = [Tensor(x.start + x.step * np.arange(len(x)), ir.index) for x in space.ranges]
        operands += map(self._load, inputs.values())
        operands += [self._init(space, at, outputs[at], x) for at, x in enumerate(loaded)]
        fixed = {
            value: Tensor.full(number, value.type, (1,) * rank)
            for value, number in space.given.items()
            if not isinstance(number, MemRef)
        }
        results = sweep.run(operands, fixed)
        if any(map(_is_doubtful, results)):
            raise Declined
        for output, result in zip(outputs, results, strict=True):
            buffers.store_tensor(machine, output.memref, result)

    def _load(self, view: _View) -> Tensor:
        tensor = buffers.load_tensor(self.machine, view.memref, view.element)
        if tensor.poison is not None:
            raise Declined
        return tensor

    def _init(self, space: Space, position: int, output: _View, loaded: ir.Value | None) -> Tensor:
        """What the elements of an output start from."""
        if not self.carried:
            return (
                self._load(output) if loaded else Tensor.blank(output.element, output.memref.sizes)
            )
        first = self.carried[position].first
        if first is loaded and first.has_one_use:
            return self._load(output)
        is_stored_once = math.prod(output.memref.sizes) == math.prod(space.sizes[:-1])
        if loaded or first not in space.given or not is_stored_once:
            raise Declined
        return Tensor.full(space.given[first], output.element, output.memref.sizes)

    def _take_total(self, inputs: dict[ir.Value, _View], output: _View) -> ir.Value | None:
        """The value that each trip loads from where it then stores. It is an input no longer."""
        for value, view in inputs.items():
            if view == output and value.block is self.stores[0].block:
                del inputs[value]
                return value
        return None

    def _refuse_hazards(self, inputs: Sequence[_View], outputs: Sequence[_View]) -> None:
        memory = self.machine.memory
        for position, output in enumerate(outputs):
            allocation = buffers.Window(memory, *output.sized, "writes").allocation
            if not allocation.is_plain or buffers.is_stretched(output.memref):
                raise Declined
            for other in *inputs, *outputs[:position]:
                if buffers.overlap(memory, output.sized, other.sized):
                    raise Declined
