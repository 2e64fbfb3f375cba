"""Elementwise ops on whole arrays.

    @on_arrays(divui)
    def divui(a, b):
        return Unsure(a // b, b == 0)

An array form belongs to a scalar function, and so serves every op that has it. It gets arrays that
broadcast together, read as that function's annotations say, and the keywords that it names. It
need only be right in the common case: the scalar function computes the elements that it is `Unsure`
of, so poison and undefined behaviour are stated once. None leaves it all the elements.
An array that it returns, other than an operand or a view, is taken to be new and may be written.
A shipped dialect keeps its array forms in a module `arrays`.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from irkit import ir
from irkit.define.enums import promises_of
from irkit.interpret.machine import ELEMENTS_PER_STEP
from irkit.interpret.numbers import width_of
from irkit.interpret.scalars import fields_of, kernel, kernel_of, keyword_values, scalars
from irkit.interpret.tensors import numbers
from irkit.interpret.tensors.numbers import NATIVE_FLOATS, Array
from irkit.interpret.tensors.values import Tensor, any_poison, spread
from irkit.interpret.views import Reading, View, operand_views, views_of
from irkit.ir import registry
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence, Sized

    from irkit.interpret.machine import Machine
    from irkit.interpret.scalars import Kernel

    Function = TypeVar("Function", bound=Kernel)

_EXACT = 2.0**52
"""Integers below this, and their sums, are exact as doubles."""
_BATCH = 1 << 14
"""How many elements are Python objects at a time."""
_data_of = attrgetter("data")


class Unsure(NamedTuple):
    values: Any
    where: Any
    """True for the elements that the scalar function has to compute."""


class ArrayForm(NamedTuple):
    function: Kernel
    estimate: Kernel | None
    """Gives the unwrapped result from doubles, to find where `nsw` or `nuw` may be broken."""
    takes_tensors: bool
    """It gets and gives `Tensor`s, and sees to poison itself."""
    is_associative: bool
    """And commutative, so that a reduction may take its elements in any order."""
    ufunc: np.ufunc | None
    """`np.add` or `np.multiply`, if it is that. Sums and contractions are found by it."""
    per_step: Callable[[Any], int]
    """For a result's element type, how many elements take the time of one step."""


_forms: WeakKeyDictionary[Kernel, ArrayForm] = WeakKeyDictionary()


def on_arrays(
    *functions: Kernel,
    estimate: Kernel | None = None,
    takes_tensors: bool = False,
    is_associative: bool = False,
    ufunc: np.ufunc | None = None,
    per_step: Callable[[Any], int] = lambda _: ELEMENTS_PER_STEP,
) -> Callable[[Function], Function]:
    """Say how to compute scalar functions on whole arrays."""

    def register(form: Function) -> Function:
        Table.version += 1
        for function in functions:
            _forms[function] = ArrayForm(
                form, estimate, takes_tensors, is_associative, ufunc, per_step
            )
        return form

    return register


def form_of(function: Kernel) -> ArrayForm | None:
    registry.load_part_beside(function, "arrays")
    return _forms.get(function)


@lru_cache(maxsize=4096)
def _elements(types: tuple[ir.Type, ...]) -> tuple[ir.Type, ...]:
    return tuple(map(ir.element_type, types))


def _is_emulated(type: ir.Type) -> bool:
    return isinstance(type, ir.FloatType) and type not in (ir.f32, ir.f64)


def _read(values: Array, type: ir.Type, reading: Reading) -> Array:
    if reading is Reading.BITS:
        return numbers.to_bits(values, type)
    if reading is Reading.UNSIGNED:
        return numbers.unsigned(values, type)
    is_narrow = isinstance(type, ir.FloatType) and type not in NATIVE_FLOATS
    return values.astype(np.float64) if is_narrow else values


def _with_positive_nans(values: Array, operands: Sequence[Array]) -> Array:
    """The sign of a fresh NaN depends on the host's processor; a run must not."""
    if values.dtype.kind != "f":
        return values
    is_fresh = reduce(np.logical_and, [x == x for x in operands], values != values)
    return np.where(is_fresh, values.dtype.type(np.nan), values)


class ArrayKernel:
    """What an elementwise op computes on tensors of one rank, which broadcast together."""

    def __init__(self, one: Kernel, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> None:
        """`one` computes one element. This has no array form."""
        self._scalar, self.inputs, self.outputs = one, inputs, outputs
        self.flags = frozenset[str]()
        self.form: ArrayForm | None = None
        self._views: Sequence[View] = ()
        self._returned = Reading.NUMBER
        self._keywords: dict[str, Any] = {}
        self._per_step = ELEMENTS_PER_STEP
        self._plain: np.dtype[Any] | None = None
        """The result's dtype, if the form takes and gives floats just as tensors hold them."""

    @classmethod
    def of(cls, op: ir.Op, one: Kernel | None = None) -> ArrayKernel:
        """`one` stands in for the op's own scalar semantics."""
        inputs, outputs = _elements(ir.types_of(op._operands)), _elements(ir.types_of(op._results))
        if one is not None or (function := scalars.find(op.name)) is None:
            return cls(one or kernel_of(op), inputs, outputs)
        return cls.of_function(function, inputs, outputs, promises_of(op), fields_of(op, function))

    @classmethod
    def of_function(
        cls,
        function: Kernel,
        inputs: tuple[ir.Type, ...],
        outputs: tuple[ir.Type, ...],
        flags: frozenset[str] = frozenset(),
        fields: tuple[tuple[str, Any], ...] = (),
    ) -> ArrayKernel:
        """Takes what `scalars.kernel` takes."""
        return cls._specialised(form_of(function), function, inputs, outputs, flags, fields)

    @classmethod
    @lru_cache(maxsize=4096)
    def _specialised(cls, form: ArrayForm | None, function: Kernel, *signature: Any) -> ArrayKernel:
        inputs, outputs, flags, fields = signature
        self = cls(kernel(function, *signature), inputs, outputs)
        self.flags = flags & {"nsw", "nuw", "nnan", "ninf"}
        if form is not None:
            can_compute = all(map(numbers.is_word, inputs + outputs))
            can_check = form.estimate is not None or not flags & {"nsw", "nuw"}
            if not self.flags if form.takes_tensors else can_compute and can_check:
                self.form = form
                self._views = operand_views(function, len(inputs))
                self._returned = views_of(function)["return"].reading
                self._keywords = keyword_values(form.function, inputs, outputs, fields)
                is_emulated = any(map(_is_emulated, inputs + outputs))
                self._per_step = max(form.per_step(outputs[0]) // (8 if is_emulated else 1), 1)
                readings = {self._returned, *[view.reading for view in self._views]}
                if readings == {Reading.NUMBER} and {*inputs, *outputs} <= {ir.f32, ir.f64}:
                    if len(outputs) == 1 and not self.flags:
                        self._plain = numbers.dtype_for(outputs[0])
        return self

    def __call__(self, machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        if not (operands[0].shape or any(x.shape for x in operands)):  # NumPy would give scalars
            results = self(machine, [operand.reshaped([1]) for operand in operands])
            return [result.reshaped(()) for result in results]
        faults: dict[str, int] = {}
        with np.errstate(all="ignore", invalid="call", call=faults.__setitem__):
            if self.form is None:
                results = self._one_by_one(machine, operands)
            elif self.form.takes_tensors:
                results = [self.form.function(*operands)]
            else:
                results = self._at_once(machine, self.form, operands, faults)
        machine.charge_array(results[0].size, self._per_step)
        return results

    def _one_by_one(self, machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        shape = np.broadcast_shapes(*[operand.shape for operand in operands])
        blanks = [np.zeros(shape, numbers.dtype_for(type)) for type in self.outputs]
        return self._redo(machine, operands, blanks, None, np.ones(shape, bool))

    def _at_once(
        self, machine: Machine, form: ArrayForm, operands: Sequence[Tensor], faults: Sized
    ) -> list[Tensor]:
        """`faults` grows when the processor makes a NaN out of numbers."""
        arrays = list(map(_data_of, operands))
        if self._plain is None:
            arrays = list(map(_read, arrays, self.inputs, [x.reading for x in self._views]))
        if (found := form.function(*arrays, **self._keywords)) is None:
            return self._one_by_one(machine, operands)
        if type(found) is np.ndarray and found.dtype is self._plain and not faults:
            if operands[0]._poison is operands[-1]._poison is None and len(operands) < 3:
                return [Tensor(found, self.outputs[0])]
        doubts = []
        if isinstance(found, Unsure):
            found, doubts = found.values, [found.where]
        exact = found if isinstance(found, tuple) else (found,)
        if faults:
            exact = tuple([_with_positive_nans(values, arrays) for values in exact])
        results = [self._fit(*pair, doubts) for pair in zip(exact, self.outputs, strict=True)]
        if self.flags:
            doubts += self._near_broken_flags(form, operands, results)
        poison = None
        for operand, view in zip(operands, self._views, strict=True):
            if (marks := operand.poison) is not None:
                if view.takes_poison:
                    doubts.append(marks != 0)
                else:
                    poison = any_poison([poison, marks])
        if doubts and (where := reduce(np.logical_or, doubts)) is not False and where.any():
            where = where if poison is None else where & (poison == 0)
            return self._redo(machine, operands, results, poison, where)
        return [Tensor(*pair, poison) for pair in zip(results, self.outputs, strict=True)]

    def _fit(self, values: Array, type: ir.Type, doubts: list[Any]) -> Array:
        """Bring an exact result into its type."""
        if self._returned is Reading.BITS:
            return numbers.from_bits(values, type)
        if not isinstance(type, ir.FloatType):
            is_truth = values.dtype.kind == "b" and width_of(type) == 1
            return -values.view(np.int8) if is_truth else numbers.wrap(values, type)
        if values.dtype.kind != "f":
            is_wide, values = values.itemsize == 8, values.astype(np.float64)
            if is_wide:
                doubts.append(np.abs(values) >= _EXACT)
        return numbers.round_to(values, type)

    def _near_broken_flags(
        self, form: ArrayForm, operands: Sequence[Tensor], results: list[Array]
    ) -> list[Array]:
        doubts, arrays = [], [operand.data for operand in operands]
        for flag, test in ("nnan", np.isnan), ("ninf", np.isinf):
            if flag in self.flags:
                doubts += [test(x) for x in (*arrays, *results) if x.dtype.kind == "f"]
        limit = 2.0 ** width_of(self.outputs[0])
        for flag, low, high in ("nsw", -limit / 2, limit / 2), ("nuw", 0, limit):
            if flag in self.flags and form.estimate is not None:
                words = arrays if flag == "nsw" else map(numbers.unsigned, arrays, self.inputs)
                doubles = [x.astype(np.float64) for x in words]
                near = form.estimate(*doubles)
                doubts.append(~((low <= near) & (near < high)))
                doubts += [np.abs(x) >= _EXACT for x in (*doubles, near)]
        return doubts

    def _redo(
        self,
        machine: Machine,
        operands: Sequence[Tensor],
        results: list[Array],
        poison: Array | None,
        where: Array,
    ) -> list[Tensor]:
        """Let the scalar function compute some elements."""
        shape = np.broadcast_shapes(*[operand.shape for operand in operands])
        wholes = [operand.moved(lambda array: spread(array, shape)) for operand in operands]
        data, taken = list[Array](), [operand.data for operand in operands]
        for result in results:
            is_new = result.flags.owndata and not any(result is other for other in taken + data)
            is_ours = is_new and result.flags.writeable and result.shape == shape
            data.append(result if is_ours else spread(result, shape).copy())
        marks = [None if poison is None else spread(poison, shape).copy() for _ in results]
        places = np.flatnonzero(spread(where, shape))
        machine.charge(2 * len(places))
        for first in range(0, len(places), _BATCH):
            index = np.unravel_index(places[first : first + _BATCH], shape)
            rows = list(map(self._scalar, *[x.part(index).scalars(machine) for x in wholes]))
            columns = [rows] if len(results) == 1 else zip(*rows, strict=True)
            for i, (column, type) in enumerate(zip(columns, self.outputs, strict=True)):
                part = Tensor.of(column, type, [len(rows)])
                data[i][index] = part.data
                if marks[i] is None and part.poison is not None:
                    marks[i] = np.zeros(shape, np.uint8)
                if (mark := marks[i]) is not None:
                    mark[index] = 0 if part.poison is None else part.poison
        return [
            Tensor(array, type, mark if mark is not None and mark.any() else None)
            for array, type, mark in zip(data, self.outputs, marks, strict=True)
        ]
