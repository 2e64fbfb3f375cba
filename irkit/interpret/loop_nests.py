"""Finds nests of counted loops that only load, compute and store, and has long ones run on arrays.

That is a short cut which shows in nothing but the time. It is charged the steps of the loops, and
wherever it has a doubt it changes nothing and leaves the work, and any error, to them.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.interpret.accessors import FORMATS
from irkit.interpret.compiler import cost_of
from irkit.interpret.errors import RunError
from irkit.interpret.semantics import emitters
from irkit.interpret.terms import AFFINE_OPERATIONS
from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.strided import StridedNest
    from irkit.ir.tables import Table

    Applied = tuple[ir.AffineMap, Sequence[ir.Value]]

index_maps: Table[str, Callable[[Any], Sequence[Applied]]] = registry.semantics_table()
"""By name, affine maps with their inputs: a loop's lower bounds, upper bounds and step, the
subscripts of a load or store, or the result of arithmetic on indices."""

FEWEST_STEPS = 30_000
FEWEST_STEPS_TO_IMPORT = 2_000_000
"""Loops of so many steps take as long as it does to set up arrays, or to import NumPy."""
_DEEPEST = 8
_LARGEST = 1 << 62


class Declined(Exception):
    """The loops have to run as they are written."""


class Line(NamedTuple):
    """An index that is linear in the number of each loop's trip."""

    origin: int
    moves: tuple[int, ...]

    def ends(self, sizes: Sequence[int]) -> tuple[int, int]:
        reach = [move * (size - 1) for move, size in zip(self.moves, sizes, strict=True)]
        least = self.origin + sum([x for x in reach if x < 0])
        return least, least + sum(map(abs, reach))


def _combine(operator: str, a: Line, b: Line) -> Line:
    if operator == "+":
        return Line(a.origin + b.origin, tuple(map(int.__add__, a.moves, b.moves)))
    if operator == "*" and not (any(a.moves) and any(b.moves)):
        pairs = zip(a.moves, b.moves, strict=True)
        return Line(a.origin * b.origin, tuple([x * b.origin + y * a.origin for x, y in pairs]))
    if any(a.moves + b.moves) or b.origin <= 0:
        raise Declined
    return Line(AFFINE_OPERATIONS[operator](a.origin, b.origin), a.moves)


def _maps_of(op: ir.Op) -> Sequence[Applied]:
    describe = index_maps.find(op.name) if op.is_registered else None
    return describe(op) if describe else ()


def memref_of(op: ir.Op) -> ir.Value | None:
    return next((x for x in op.operands if isinstance(x.type, ir.MemRefType)), None)


def _is_plain(op: ir.Op) -> bool:
    """Whether it is a load, a store, or may be a function of numbers."""
    memref = memref_of(op) if _maps_of(op) else None
    numbers = [value.type for value in (*op.operands, *op.results) if value is not memref]
    is_simple = bool(memref or op.results) and not op.regions
    return is_simple and all(type in FORMATS or type is ir.i1 for type in numbers)


class Space:
    """The trips of one run of a nest, and its indices on each."""

    def __init__(self, nest: LoopNest, given: dict[ir.Value, Any]) -> None:
        self.given = given
        self.ranges: list[range] = []
        self.sizes = [1] * len(nest.loops)
        self._still = (0,) * len(nest.loops)
        self._lines: dict[ir.Value, Line] = {}
        for axis, loop in enumerate(nest.loops):
            lower, upper, [step] = map(self._numbers, _maps_of(loop))
            if step <= 0 or not (trips := range(max(lower), min(upper), step)):
                raise Declined
            self.ranges.append(trips)
            self.sizes[axis] = len(trips)
            moves = (*self._still[:axis], step, *self._still[axis + 1 :])
            self._lines[loop.regions[0].arguments[0]] = Line(trips.start, moves)

    def subscripts(self, access: ir.Op) -> list[Line]:
        return self._apply(*_maps_of(access))

    def _numbers(self, applied: Applied) -> list[int]:
        lines = self._apply(applied)
        if any(line.moves != self._still for line in lines):
            raise Declined
        return [line.origin for line in lines]

    def _line(self, value: ir.Value) -> Line:
        if value in self.given:
            return Line(self.given[value], self._still)
        if value not in self._lines:
            if value.op is None or memref_of(value.op) or not (maps := _maps_of(value.op)):
                raise Declined
            [self._lines[value]] = self._apply(*maps)
        return self._lines[value]

    def _apply(self, applied: Applied) -> list[Line]:
        (map, inputs), lines = applied, dict[ir.AffineExpr, Line]()
        for expr in [part for whole in map.results for part in whole.walk()]:
            if isinstance(expr, ir.AffineDim | ir.AffineSymbol):
                lines[expr] = self._line(inputs[expr.position + map.dims * expr.is_symbolic])
            elif isinstance(expr, ir.AffineConstant):
                lines[expr] = Line(expr.value, self._still)
            elif isinstance(expr, ir.AffineBinary):
                lines[expr] = _combine(expr.operator, lines[expr.lhs], lines[expr.rhs])
            if max([abs(end) for end in lines[expr].ends(self.sizes)]) >= _LARGEST:
                raise Declined
        return [lines[expr] for expr in map.results]


class LoopNest:
    def __init__(self, machine: Machine, loops: Sequence[ir.Op], ops: Sequence[ir.Op]) -> None:
        """Each loop is in the one before. `ops` are all the others but terminators, in order."""
        self.machine, self.loops = machine, loops
        self.ops = [op for op in ops if not op.is_constant]
        own = {x for op in self.ops for x in op.results}
        own.update(loops[-1].results, *[loop.regions[0].arguments for loop in loops])
        users = *loops, *ops, loops[-1].regions[0].entry.terminator
        self.captured = [*{x: None for op in users for x in op.operands if x not in own}]
        self._costs = [cost_of(loop.regions[0].entry) for loop in loops]
        self._strided: StridedNest | None = None
        self._refusals = self._pause = 0

    def __call__(self, *values: Any) -> bool:
        """Whether it has run. One that is declined again and again is tried ever more rarely."""
        if self._pause:
            self._pause -= 1
            return False
        machine = self.machine
        steps, work = machine.scope["steps"], machine.array_work
        try:
            steps -= self._run(values)
        except (Declined, RunError, RecursionError, MemoryError):
            self._refusals += 1
            self._pause = self._refusals // 2
            return False
        finally:
            machine.scope["steps"], machine.array_work = steps, work
        self._refusals = 0
        return True

    def _run(self, values: Sequence[Any]) -> int:
        """Gives the steps that the loops would have taken."""
        if None in values:
            raise Declined
        space, steps, trips = Space(self, dict(zip(self.captured, values, strict=True))), 0, 1
        for cost, size in zip(self._costs, space.sizes, strict=True):
            trips *= size
            steps += cost * trips
        fewest = FEWEST_STEPS if "numpy" in sys.modules else FEWEST_STEPS_TO_IMPORT
        if not fewest <= steps <= self.machine.scope["steps"]:
            raise Declined
        from irkit.interpret.tensors.strided import StridedNest

        self._strided = self._strided or StridedNest(self)
        self.machine.scope["steps"] = _LARGEST  # so that no budget ends between two stores
        self._strided.run(space)
        return steps


def _loops_and_ops(loop: ir.Op) -> tuple[list[ir.Op], list[ir.Op]] | None:
    """The loops from this one inwards, and all their other ops in order, if it is one nest."""
    loops, before, after = list[ir.Op](), list[ir.Op](), list[ir.Op]()
    while len(loops) < _DEEPEST and _maps_of(loop):
        loops.append(loop)
        inside = loop.regions[0].entry.ops[:-1]
        at = next((at for at, op in enumerate(inside) if op.regions), None)
        if at is None:
            return loops, before + inside + after
        before, loop, after = before + inside[:at], inside[at], inside[at + 1 :] + after
    return None


def _stores_last(loops: Sequence[ir.Op], ops: Sequence[ir.Op]) -> bool:
    """In the innermost loop, or else right around it, where they store just its results."""
    stores, totals = [op for op in ops if not op.results], loops[-1].results
    if not stores or any(op.results and memref_of(op) for op in ops[ops.index(stores[0]) :]):
        return False
    home = loops[-1].parent if totals else loops[-1]
    if any(loop.results for loop in loops[:-1]) or any(op.parent is not home for op in stores):
        return False
    is_stored = len(stores) == len(totals) and {op.operands[0] for op in stores} == {*totals}
    return not totals or (is_stored and all(total.has_one_use for total in totals))


def emit_attempt(code: Compiler) -> str | None:
    """For the loop at hand, an expression that is true if it has run its nest on arrays."""
    if code.machine.probe or not (found := _loops_and_ops(code.op)):
        return None
    loops, ops = found
    if not (all(map(_is_plain, ops)) and _stores_last(loops, ops)):
        return None
    if (redefined := emitters.by_users()) and any(op.name in redefined for op in code.op.walk()):
        return None
    for op in ops:
        if op.is_constant:
            code.run(op)
    nest = LoopNest(code.machine, loops, ops)
    return code.call(nest, *nest.captured)
