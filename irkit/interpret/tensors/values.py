"""A tensor is an array, with a second one that marks its poison."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret.errors import UndefinedBehavior, Unsupported, UsesPoison
from irkit.interpret.layouts import filled, reinterpret
from irkit.interpret.tensors.numbers import (
    Array,
    converted,
    dtype_for,
    from_bits,
    from_scalars,
    is_word,
    to_bits,
    to_scalars,
)
from irkit.ir.shaped import compatible_sizes

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.interpret.machine import Machine

    Shape = tuple[int, ...]

POISON = 1
"""A mark is 0 for a defined element. Marks above this one name what was never written."""
_MOST_DIMENSIONS = 32
_WRITE_STEPS = 8
_UNDO_COST = 64
"""What remembering one write costs beyond the old elements, counted in elements."""


class _Undo(NamedTuple):
    """How to get a tensor back from the one that took over its array."""

    newer: Tensor
    index: Any
    data: Any
    poison: Any
    machine: Machine


class Tensor:
    """A value: nothing that is done to it shows. `numbers` says how it holds its elements.

    A chain of `updated` tensors shares one array, which only the newest has, so that a loop of
    writes copies nothing. An older one is rebuilt if it is read again.
    """

    __slots__ = ("_credit", "_data", "_poison", "_undo", "element", "shape")

    def __init__(self, data: Array, element: ir.Type, poison: Array | None = None) -> None:
        self.element = element
        self.shape: Shape = data.shape
        self._data = data
        self._poison = poison if poison is None else spread(poison, data.shape)
        self._undo: _Undo | None = None
        self._credit = 0
        """How much more may be written in place. It is 0 once anything else may hold the array."""

    @classmethod
    def of(cls, scalars: Sequence[Any], element: ir.Type, shape: Sequence[int]) -> Tensor:
        """From what the interpreter holds for each element, in row-major order."""
        dtype, poison = dtype_for(element), None
        if dtype.kind == "c":
            scalars = [pair if pair and None not in pair else None for pair in scalars]
        if None in scalars:
            poison = np.array([x is None for x in scalars], np.uint8).reshape(shape)
            zero = None if dtype.kind == "O" else filled(element, poison=False)
            scalars = [zero if x is None else x for x in scalars]
        return cls(from_scalars(scalars, dtype).reshape(shape), element, poison)

    @classmethod
    def full(cls, scalar: Any, element: ir.Type, shape: Sequence[int] = ()) -> Tensor:
        """One value throughout, which takes no room."""
        return cls.of([scalar], element, ()).broadcast(shape)

    @classmethod
    def blank(cls, element: ir.Type, shape: Sequence[int], mark: int = POISON) -> Tensor:
        """Poison throughout."""
        zero = np.zeros((), dtype_for(element))
        return cls(spread(zero, tuple(shape)), element, np.array(mark, np.uint8))

    def poisoned(self) -> Tensor:
        return self.blank(self.element, self.shape)

    @property
    def data(self) -> Array:
        """Never write to it. Where an element is poison, it holds anything."""
        if self._credit or self._undo:
            self._share()
        return self._data

    @property
    def poison(self) -> Array | None:
        """The mark of each element, as `uint8`. None if no element can be poison."""
        if self._credit or self._undo:
            self._share()
        return self._poison

    @property
    def size(self) -> int:
        return self._data.size

    @property
    def is_being_written(self) -> bool:
        """Whether it is the newest of a chain of writes in place, which reading `data` ends."""
        return self._credit > 0

    def _share(self) -> None:
        if self._undo is not None:
            self._rebuild()
        if self._credit:
            self._credit = 0
            if self._poison is not None and not self._poison.any():
                self._poison = None

    def _rebuild(self) -> None:
        newest, undos = self, []
        while newest._undo is not None:
            undos.append(newest._undo)
            newest = newest._undo.newer
        undos[0].machine.charge(len(undos))
        self._take_copy(undos[0].machine, newest)
        for undo in reversed(undos):
            self._write(undo.index, undo.data, undo.poison)
        self._undo = None

    def _take_copy(self, machine: Machine, source: Tensor) -> None:
        machine.charge_array(self.size)
        marks = source._poison
        self._data = source._data.copy()
        self._poison = marks.copy() if marks is not None and marks.any() else None
        self._credit = 2 * self.size + 64 * _UNDO_COST  # which bounds the undo records

    def _write(self, index: Any, data: Any, poison: Any) -> None:
        self._data[index] = data
        if self._poison is None and poison is not None:
            self._poison = np.zeros(self.shape, np.uint8)
        if self._poison is not None:
            self._poison[index] = 0 if poison is None else poison

    def moved(self, move: Callable[[Array], Array]) -> Tensor:
        """The result of a function that only picks and arranges elements, such as a transpose."""
        data = move(self.data)
        return Tensor(data, self.element, None if self._poison is None else move(self._poison))

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        if shape == self.shape:
            return self
        data, marks = self.data.reshape(shape), self._poison
        return Tensor(data, self.element, None if marks is None else marks.reshape(shape))

    def broadcast(self, shape: Sequence[int]) -> Tensor:
        return self.moved(lambda array: spread(array, tuple(shape)))

    def bitcast(self, machine: Machine, element: ir.Type) -> Tensor:
        """The same bits as numbers of another type of the same width."""
        if is_word(element):
            machine.charge_array(self.size)
            data = from_bits(to_bits(self.data[..., None], self.element), element)
            return Tensor(data.reshape(self.shape), element, self._poison)
        machine.charge(self.size)
        return Tensor.of(reinterpret(self.scalars(), self.element, element), element, self.shape)

    def part(self, index: tuple[Any, ...]) -> Tensor:
        """What NumPy's indexing picks. Unlike `moved`, this lets writes in place go on."""
        if self._undo is not None:
            self._rebuild()
        index, pick = (*index, ...), np.array if self._credit else np.asarray
        marks = None if self._poison is None else self._poison[index]
        marks = pick(marks) if marks is not None and marks.any() else None
        return Tensor(pick(self._data[index]), self.element, marks)

    def updated(self, machine: Machine, index: tuple[Any, ...], part: Tensor) -> Tensor:
        """This tensor with `part`, which has the shape that the index picks, in that place."""
        return self._written(machine, (*index, ...), part.data, part.poison, part.size)

    def with_item(self, machine: Machine, point: tuple[int, ...], scalar: Any) -> Tensor:
        machine.charge(_WRITE_STEPS)
        if isinstance(scalar, int | float) and scalar == scalar:
            return self._written(machine, (*point, ...), scalar, None, 1)
        return self.updated(machine, point, Tensor.full(scalar, self.element))

    def _written(self, machine: Machine, index: Any, data: Any, poison: Any, count: int) -> Tensor:
        if self._undo is not None:
            self._rebuild()
        new, marks = Tensor(self._data, self.element), self._poison
        if self._credit > count + _UNDO_COST:
            new._poison, new._credit = marks, self._credit - count - _UNDO_COST
            old = self._data[index].copy(), None if marks is None else marks[index].copy()
            self._undo = _Undo(new, index, *old, machine)
        else:
            new._take_copy(machine, self)
        new._write(index, data, poison)
        return new

    def item(self, machine: Machine, point: tuple[int, ...]) -> Any:
        """One element, as the interpreter holds a scalar."""
        if self._undo is not None:
            self._rebuild()
        if self._poison is not None and (mark := self._poison.item(point)):
            machine.memory.note_marks([mark])
            return filled(self.element, poison=True)
        value = self._data.item(point)
        if value != value or isinstance(value, complex):
            return self.part(point).scalars()[0]
        return value

    def scalars(self, machine: Machine | None = None) -> list[Any]:
        """The inverse of `of`. A machine takes note of where the poison is from."""
        found = to_scalars(self.data)
        if self._poison is not None:
            poison = filled(self.element, poison=True)
            for at in np.flatnonzero(self._poison).tolist():
                found[at] = poison
            if machine is not None:
                self.report_poison(machine)
        return found

    def report_poison(self, machine: Machine) -> bool:
        """Whether it holds any. If so, an error can then say where that is from."""
        if (marks := self.poison) is None or not marks.any():
            return False
        machine.memory.note_marks(np.flatnonzero(np.bincount(marks.ravel())).tolist())
        return True

    def defined(self, machine: Machine, role: str) -> Array:
        """The data, for a use that poison makes undefined."""
        data = self.data
        if self._poison is not None and self.report_poison(machine):
            raise UsesPoison(f"has poison in {role}")
        return data

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.data, dtype)

    def __repr__(self) -> str:
        return repr(self.scalars())


def spread(array: Array, shape: Shape) -> Array:
    return array if array.shape == shape else np.broadcast_to(array, shape)


def any_poison(marks: Iterable[Array | None]) -> Array | None:
    """The marks of a result that is poison wherever one of its operands is."""
    found = None
    for each in marks:
        if each is not None:
            found = each if found is None else np.maximum(found, each)
    return found


def require_room(machine: Machine, shape: Sequence[int], element: ir.Type) -> None:
    if shape and min(shape) < 0:
        raise UndefinedBehavior(f"has the negative size {min(shape)}")
    if len(shape) > _MOST_DIMENSIONS:
        raise Unsupported(f"has {len(shape)} dimensions, and NumPy allows {_MOST_DIMENSIONS}")
    machine.memory.require(math.prod(filter(None, shape)) * dtype_for(element).itemsize)


def make_room(machine: Machine, shape: Sequence[int], element: ir.Type) -> Shape:
    """Check the shape of a tensor that is about to be made, and hold it against the budgets."""
    require_room(machine, shape, element)
    machine.charge_array(math.prod(shape))
    return tuple(shape)


def fitting(value: Any, type: ir.BaseTensorType) -> Tensor:
    """A tensor or an array as a value of a type, whose static sizes it must have."""
    if isinstance(value, list) and isinstance(type, ir.TensorType) and type.is_static:
        value = Tensor.of(value, type.element, type.shape)
    tensor = value if isinstance(value, Tensor) else from_array(np.asanyarray(value), type.element)
    if isinstance(type, ir.TensorType) and tensor.shape != type.shape:
        if not compatible_sizes(tensor.shape, type.shape):
            raise UndefinedBehavior(f"gives shape {list(tensor.shape)} for '{type}'")
    return tensor


def from_array(array: Array, element: ir.Type) -> Tensor:
    """From plain numbers, which are wrapped or rounded. Masked elements are poison."""
    is_masked = type(array) is not np.ndarray and np.ma.is_masked(array)
    poison = np.ma.getmaskarray(array).astype(np.uint8) if is_masked else None
    return Tensor(converted(np.asarray(array), element), element, poison)
