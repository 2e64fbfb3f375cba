"""A nest of loops around a scalar body, which reads and writes operands through affine maps.

It runs on whole arrays where `sweeps` can, and else point by point, which defines its meaning.
"""

from __future__ import annotations

import math
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import MemRef, dense_strides, layout_of
from irkit.interpret.tensors import buffers, spaces
from irkit.interpret.tensors.bodies import ArrayBody
from irkit.interpret.tensors.sweeps import Indexing, Sweep, covers
from irkit.interpret.tensors.values import Tensor, make_room, spread

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.machine import Machine

_POINTS_AT_ONCE = 4096
_SETUP_STEPS = 256
_FEWEST_LANES = 16


class Nest(Indexing):
    def __init__(
        self,
        body: ir.Region,
        maps: Sequence[ir.AffineMap],
        elements: Sequence[ir.Value | None],
        counters: Mapping[ir.Value, int],
    ) -> None:
        self.body, block = body, body.entry
        yielded = block.terminator.operands
        super().__init__(maps, elements, counters, len(maps) - len(yielded))
        self.types = [x.type for x in (*elements[: self.input_count], *yielded) if x is not None]
        self._constants = [op for op in block if op.is_constant]
        local = {*block.arguments, *(x for op in block if not op.is_constant for x in op.results)}
        self.captured = [*{x: None for op in block for x in op.operands if x not in local}]
        given = {*counters, *(op.results[0] for op in self._constants)}
        self.on_arrays = ArrayBody.of(block, given)

    def emit(self, code: Compiler, operands: Sequence[Operand]) -> str:
        """Add the lines that run it. Gives the expression for the list of its results."""
        run, yielded = code.temporary(), [code.temporary() for _ in self.maps[self.input_count :]]
        for op in self._constants:
            code.run(op)
        start = f"{code.bind('run', Run)}({code.bind('machine', code.machine)}"
        code.add(f"{run} = {start}, {code.bind('nest', self)}, [{code.join(operands)}])")
        read = [x for x in self.elements if x is not None and x.is_used]
        point, trips = code.temporary(), f"{run}.trips([{code.join(self.captured)}])"
        with code.block(f"for {point}, [{code.join(read)}] in {trips}"):
            for value, axis in self.counters.items():
                code.assign([value], [f"{point}[{axis}]"])
            code.region(self.body, yielded)
            code.add(f"{run}.yielded = [{code.join(yielded)}]")
        return f"{run}.finish()"

    def reads(self, position: int) -> bool:
        return (element := self.elements[position]) is not None and element.is_used


def _loop_sizes(maps: Sequence[ir.AffineMap], shapes: Sequence[Sequence[int]]) -> list[int]:
    found: dict[int, tuple[int, int, int]] = {}
    for position, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
        for dimension, (expr, size) in enumerate(zip(map.results, shape, strict=True)):
            if isinstance(expr, ir.AffineDim):
                first = found.setdefault(expr.position, (size, dimension, position))
                if first[0] != size:
                    where = "size {} in dimension {} of operand #{}".format
                    raise UndefinedBehavior(
                        f"has shapes that disagree: {where(*first)}, "
                        f"but {where(size, dimension, position)}"
                    )
    return [found[axis][0] for axis in range(maps[0].dims)]


class Run:
    """The nest on particular operands: tensors, memrefs or scalars."""

    def __init__(self, machine: Machine, nest: Nest, operands: Sequence[Any]) -> None:
        self.machine, self.nest = machine, nest
        self.operands = [
            x if isinstance(x, Tensor | MemRef) else Tensor.full(x, type)
            for x, type in zip(operands, nest.types, strict=True)
        ]
        self.shapes = [x.sizes if isinstance(x, MemRef) else x.shape for x in self.operands]
        self.sizes = _loop_sizes(nest.maps, self.shapes)
        self.inits = range(nest.input_count, len(operands))
        self.yielded: Sequence[Any] = ()
        """Generated code sets this at the end of each trip."""

    def finish(self) -> list[Tensor]:
        operands, self.operands = self.operands, []
        return [x for x in operands[self.nest.input_count :] if isinstance(x, Tensor)]

    def trips(self, captured: Sequence[Any]) -> Iterator[tuple[tuple[int, ...], list[Any]]]:
        """The counters and the elements for each run of the scalar body, if it has to run."""
        nest = self.nest
        self.machine.charge(_SETUP_STEPS)
        if not all(self.sizes):
            return
        if nest.on_arrays and self.inits and not self._has_hazard():
            sweep = Sweep(self.machine, nest, nest.on_arrays, self.sizes)
            if sweep.is_worthwhile(_FEWEST_LANES):
                self._at_once(sweep, captured)
                return
        yield from self._point_by_point()

    def _has_hazard(self) -> bool:
        """Whether loading memrefs whole, and then storing the inits whole, could differ."""
        maps, types = self.nest.maps, self.nest.types
        memrefs = {i: x for i, x in enumerate(self.operands) if isinstance(x, MemRef)}
        for position, init in memrefs.items():
            if position not in self.inits:
                continue
            if buffers.is_stretched(init) or not covers(maps[position]):
                return True
            is_once = maps[position].dims == len(init.sizes)
            for i, other in memrefs.items():
                is_same = (other, maps[i], types[i]) == (init, maps[position], types[position])
                if i == position or (i not in self.inits and is_same and is_once):
                    continue
                if i in self.inits or self.nest.reads(i):
                    sides = [(memrefs[k], layout_of(types[k]).size) for k in (position, i)]
                    if buffers.overlap(self.machine.memory, *sides):
                        return True
        return False

    def _tensor(self, position: int) -> Tensor:
        operand, nest = self.operands[position], self.nest
        if isinstance(operand, Tensor):
            return operand
        if nest.reads(position):
            return buffers.load_tensor(self.machine, operand, nest.types[position])
        return Tensor.blank(nest.types[position], make_room(self.machine, operand.sizes, ir.i8))

    def _at_once(self, sweep: Sweep, captured: Sequence[Any]) -> None:
        if self.machine.probe:
            self.machine.probe.ran_on_arrays(self.nest.body.entry)
        one = (1,) * len(self.sizes)
        fixed = {
            value: x if isinstance(x, Tensor) else Tensor.full(x, value.type, one)
            for value, x in zip(self.nest.captured, captured, strict=True)
        }
        results = sweep.run(list(map(self._tensor, range(len(self.operands)))), fixed)
        for position, result in zip(self.inits, results, strict=True):
            if isinstance(init := self.operands[position], MemRef):
                buffers.store_tensor(self.machine, init, result)
            else:
                self.operands[position] = result

    def _point_by_point(self) -> Iterator[tuple[tuple[int, ...], list[Any]]]:
        nest, machine = self.nest, self.machine
        read = [i for i in range(len(self.operands)) if nest.reads(i)]
        cells: dict[int, list[Any]] = {}
        accessors: dict[int, tuple[Callable[[int], Any], Callable[[int, Any], None]]] = {}
        for i in {*read, *self.inits}:
            if isinstance(operand := self.operands[i], MemRef):
                accessors[i] = machine.memory.accessors(nest.types[i])
            else:
                machine.charge(operand.size)
                cells[i] = operand.scalars(machine if i in read else None)
                accessors[i] = cells[i].__getitem__, cells[i].__setitem__
        space = tuple(map(range, self.sizes))
        for box in spaces.runs(space, range(len(space)), _POINTS_AT_ONCE):
            places = {i: self._places(i, box) for i in accessors}
            loads = [(accessors[i][0], places[i]) for i in read]
            stores = [(accessors[i][1], places[i]) for i in self.inits]
            machine.charge(len(accessors) * math.prod(map(len, box)))
            for trip, point in enumerate(product(*box)):
                yield point, [load(at[trip]) for load, at in loads]
                for (store, at), value in zip(stores, self.yielded, strict=True):
                    store(at[trip], value)
        for i in cells.keys() & self.inits:
            self.operands[i] = Tensor.of(cells[i], nest.types[i], self.shapes[i])

    def _places(self, position: int, box: spaces.Box) -> list[int]:
        """At each point, the address of an operand's element or its position in a tensor."""
        operand, shape = self.operands[position], self.shapes[position]
        start, size, strides = 0, 1, dense_strides(shape)
        if isinstance(operand, MemRef):
            size, strides = layout_of(self.nest.types[position]).size, operand.strides
            start = operand.address((), size)
        found = spaces.coordinates(self.nest.maps[position], box, shape)
        offsets = np.asarray(sum([at * step for at, step in zip(found, strides, strict=True)]))
        return [start + at * size for at in spread(offsets, tuple(map(len, box))).ravel().tolist()]
