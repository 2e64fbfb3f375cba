"""Running a loop nest on whole arrays, with the results that its loops would give.

Loops that index every output by themselves are *free*: their trips touch different elements, so
they become axes of arrays. The others are *carried*, and keep their order where it matters.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret.errors import located
from irkit.interpret.tensors import spaces
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.reductions import contract, fold, folds_quickly
from irkit.interpret.tensors.values import Tensor, spread

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.bodies import ArrayBody
    from irkit.interpret.tensors.spaces import Box

MOST_ORDERED = 1 << 24
"""Up to so many products, a contraction of floats adds them in the order of its loops."""
_MOST_POINTS = 1 << 18
"""How many points the body runs on at once."""
_MOST_TOTALS = 1 << 14
"""How many results a reduction works on at once."""
_MOST_FACTORS = 1 << 22


class Indexing:
    def __init__(
        self,
        maps: Sequence[ir.AffineMap],
        elements: Sequence[ir.Value | None],
        counters: Mapping[ir.Value, int],
        input_count: int,
    ) -> None:
        """For each operand, its map and the value that stands for its element. Those after the
        inputs are inits, one for each value that the body yields. `counters` are the loops' own."""
        self.maps, self.elements, self.counters = maps, elements, counters
        self.input_count = input_count


class Fold(NamedTuple):
    """An output whose new element is `op(old element, term)`, and that is used for nothing else."""

    op: ir.Op
    kernel: ArrayKernel
    term: ir.Value


def find_folds(body: ArrayBody, totals: Sequence[ir.Value | None]) -> list[Fold] | None:
    folds = []
    for total, value in zip(totals, body.yielded, strict=True):
        if total is None or (step := body.makers.get(value)) is None:
            return None
        op, kernel = step
        if not isinstance(kernel, ArrayKernel) or len(op.results) != 1 or len(op.operands) != 2:
            return None
        first, second = op.operands
        if second is total and folds_quickly(kernel):  # such an op is commutative
            first, second = second, first
        if first is not total or not (total.has_one_use and value.has_one_use):
            return None
        folds.append(Fold(op, kernel, second))
    return folds


def plain_axes(map: ir.AffineMap) -> list[int]:
    return [expr.position for expr in map.results if isinstance(expr, ir.AffineDim)]


def _axes_of(map: ir.AffineMap) -> set[int]:
    return {x.position for e in map.results for x in e.walk() if isinstance(x, ir.AffineDim)}


def covers(map: ir.AffineMap) -> bool:
    """Whether a nest with any point at all reaches every element through this map."""
    return len(set(plain_axes(map))) == len(map.results)


class _Output:
    """A new array for an init, seen through its map."""

    def __init__(
        self, init: Tensor, map: ir.AffineMap, sizes: Sequence[int], is_read: bool
    ) -> None:
        form = spaces.linear(map)
        assert form is not None
        self._view = partial(form.view, sizes=sizes)
        shows = is_read or not covers(map)
        self._element = init.element
        self._data = init.data.copy() if shows else np.empty(init.shape, init.data.dtype)
        self._marks = init.poison.copy() if shows and init.poison is not None else None
        self._data_view = self._view(self._data)

    def read(self, box: Box) -> Tensor:
        index: Any = (*spaces.within(box, self._data_view.shape), ...)
        marks = None if self._marks is None else self._view(self._marks)[index]
        marks = marks.copy() if marks is not None and marks.any() else None
        return Tensor(self._data_view[index].copy(), self._element, marks)

    def write(self, box: Box, part: Tensor) -> None:
        index: Any = (*spaces.within(box, self._data_view.shape), ...)
        self._data_view[index] = part.data
        if self._marks is None and part.poison is not None:
            self._marks = np.zeros(self._data.shape, np.uint8)
        if self._marks is not None:
            self._view(self._marks)[index] = 0 if part.poison is None else part.poison

    def result(self) -> Tensor:
        is_clean = self._marks is None or not self._marks.any()
        return Tensor(self._data, self._element, None if is_clean else self._marks)


class Sweep:
    """One run of a nest that has points."""

    def __init__(
        self,
        machine: Machine,
        nest: Indexing,
        body: ArrayBody,
        sizes: Sequence[int],
        most_ordered: float = MOST_ORDERED,
    ) -> None:
        self.machine, self.nest, self.body, self.sizes = machine, nest, body, sizes
        self.most_ordered = most_ordered
        self.space: Box = tuple(map(range, sizes))
        self.maps = nest.maps[nest.input_count :]
        self.totals = nest.elements[nest.input_count :]
        is_free = [all(i in plain_axes(map) for map in self.maps) for i in range(len(sizes))]
        self.carried = [i for i, size in enumerate(sizes) if size > 1 and not is_free[i]]
        self.free = [i for i in range(len(sizes)) if i not in self.carried]
        is_reduction = self.carried and not any(_axes_of(m) & {*self.carried} for m in self.maps)
        self.folds = find_folds(body, self.totals) if is_reduction else None
        self._fixed: dict[ir.Value, Tensor] = {}
        self._readers: dict[ir.Value, Callable[[Box], Tensor]] = {}

    def is_worthwhile(self, fewest_lanes: int) -> bool:
        """With fewer points at a time than so many, scalars are quicker."""
        if not all(map(spaces.linear, self.maps)):
            return False
        if not self.carried or math.prod([self.sizes[i] for i in self.free]) >= fewest_lanes:
            return True
        return bool(self.folds) and all(folds_quickly(each.kernel) for each in self.folds or ())

    def run(self, operands: Sequence[Tensor], captured: dict[ir.Value, Tensor]) -> list[Tensor]:
        nest, self._fixed = self.nest, captured
        inits = operands[nest.input_count :]
        is_direct = not self.carried and all(map(covers, self.maps))
        is_direct = is_direct and math.prod(self.sizes) <= _MOST_POINTS
        for position in range(len(operands) if is_direct else nest.input_count):
            read = spaces.reader(operands[position], nest.maps[position], self.sizes)
            if (element := nest.elements[position]) is not None and element.is_used:
                self._readers[element] = read
        if is_direct:
            return list(map(self._laid_out, self._evaluate(self.body, self.space), self.maps))
        outputs = [
            _Output(init, map, self.sizes, total is not None and total.is_used)
            for init, map, total in zip(inits, self.maps, self.totals, strict=True)
        ]
        if not self.folds:
            self._step_by_step(outputs)
        elif factors := self._factors(self.folds):
            self._contract(outputs[0], self.folds[0], factors)
        else:
            self._reduce(outputs, self.folds)
        return [output.result() for output in outputs]

    def _evaluate(self, body: ArrayBody, box: Box) -> list[Tensor]:
        values = self._fixed | {value: read(box) for value, read in self._readers.items()}
        for value, axis in self.nest.counters.items():
            values[value] = Tensor(spaces.counter(box, axis), ir.index)
        self.machine.charge_array(0)
        return body(self.machine, values)

    def _laid_out(self, result: Tensor, map: ir.AffineMap) -> Tensor:
        order = plain_axes(map)
        shape = [self.sizes[axis] for axis in order]
        if map.is_identity and result.shape == tuple(shape):
            return result  # a view of it would be copied on its way out of the run
        order += [axis for axis in range(len(self.sizes)) if axis not in order]
        return result.moved(lambda x: spread(x, tuple(self.sizes)).transpose(order).reshape(shape))

    def _step_by_step(self, outputs: Sequence[_Output]) -> None:
        for total, output in zip(self.totals, outputs, strict=True):
            if total is not None and total.is_used:
                self._readers[total] = output.read
        for lanes in spaces.runs(self.space, self.free, _MOST_POINTS):
            for box in spaces.runs(lanes, self.carried, 1):
                for output, part in zip(outputs, self._evaluate(self.body, box), strict=True):
                    self.machine.charge_array(math.prod(map(len, box)))
                    output.write(box, part)

    def _reduce(self, outputs: Sequence[_Output], folds: Sequence[Fold]) -> None:
        body = self.body.before([each.op for each in folds], [each.term for each in folds])
        for lanes in spaces.runs(self.space, self.free, _MOST_TOTALS):
            shape = [1 if i in self.carried else len(axis) for i, axis in enumerate(lanes)]
            totals = [output.read(lanes) for output in outputs]
            for box in spaces.runs(lanes, self.carried, _MOST_POINTS // math.prod(shape)):
                for i, terms in enumerate(self._evaluate(body, box)):
                    rows = self._rows(terms, box, shape)
                    with located(folds[i].op):
                        totals[i] = fold(self.machine, folds[i].kernel, totals[i], rows)
            for output, total in zip(outputs, totals, strict=True):
                output.write(lanes, total)

    def _rows(self, terms: Tensor, box: Box, shape: Sequence[int]) -> Tensor:
        """A row for each point of the carried loops."""
        sizes, order = tuple(map(len, box)), self.carried + self.free
        return terms.moved(lambda x: spread(x, sizes).transpose(order).reshape(-1, *shape))

    def _factors(self, folds: Sequence[Fold]) -> ir.Op | None:
        """The multiplication, if the nest is a sum of products that may be taken in any order."""
        (_, add, term), step = folds[0], self.body.makers.get(folds[0].term)
        if len(folds) > 1 or step is None or not isinstance(multiply := step.compute, ArrayKernel):
            return None
        ufuncs = [kernel.form and kernel.form.ufunc for kernel in (add, multiply)]
        if ufuncs != [np.add, np.multiply] or not term.has_one_use:
            return None
        if not isinstance(term.type, ir.FloatType):
            return None if add.flags or multiply.flags else step.op
        is_large = math.prod(self.sizes) > self.most_ordered and term.type in (ir.f32, ir.f64)
        return step.op if is_large and multiply.flags <= add.flags else None

    def _axes_behind(self, values: Iterable[ir.Value]) -> set[int]:
        sources, nest = self.body.behind(values), self.nest
        axes = {axis for value, axis in nest.counters.items() if value in sources}
        pairs = zip(nest.elements, nest.maps, strict=True)
        return axes.union(*[_axes_of(map) for element, map in pairs if element in sources])

    def _contract(self, output: _Output, total: Fold, multiply: ir.Op) -> None:
        body = self.body.before([total.op, multiply], multiply.operands)
        made = [[value] for value in (*multiply.operands, *body.makers)]
        sizes = list(self.sizes)
        for axes in *map(self._axes_behind, made), {*self.free}, {*self.carried}:
            while math.prod([sizes[axis] for axis in axes]) > _MOST_FACTORS:
                longest = max(sorted(axes), key=sizes.__getitem__)
                sizes[longest] = -(-sizes[longest] // 2)
        for box in spaces.tiles(self.space, sizes):
            lhs, rhs = self._evaluate(body, box)
            shape = [len(box[i]) if i in self.carried else n for i, n in enumerate(lhs.shape)]
            sums = contract(self.machine, lhs.broadcast(shape), rhs, self.carried)
            output.write(box, total.kernel(self.machine, [output.read(box), sums])[0])
