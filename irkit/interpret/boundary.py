"""Python's and NumPy's values on their way into a run and out of it."""

from __future__ import annotations

from numbers import Complex
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.arrays import Loan, lend, write_back
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import (
    is_pointer,
    member_types,
)
from irkit.interpret.numpy_values import (
    Mismatch,
    dtype_of,
    from_other_library,
    number,
    plain,
    split_vector,
    to_array,
)
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.shaped import compatible_sizes

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine


def _placed(value: Any) -> Any:
    if isinstance(value, Loan):
        return value.memref if value.type else value.memref.aligned
    return tuple(map(_placed, value)) if isinstance(value, tuple) else value


def _members(type: ir.Type) -> Sequence[ir.Type] | None:
    return type.types if isinstance(type, ir.TupleType) else member_types(type)


class Boundary:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._loans: list[Loan] = []
        self._lends_memory = False
        """If so, the run could write to an array that is also passed as a tensor."""

    def take_all(self, arguments: Sequence[Any], types: Sequence[ir.Type]) -> list[Any]:
        """All at once, since arrays may overlap."""
        taken = []
        self._lends_memory = any(isinstance(t, ir.BaseMemRefType) or is_pointer(t) for t in types)
        for position, (given, type) in enumerate(zip(arguments, types, strict=True), 1):
            try:
                taken.append(self._take(given, type))
            except Mismatch as mismatch:
                raise Mismatch(f"argument {position} {mismatch}") from None
        lend(self.machine.memory, self._loans)
        return list(map(_placed, taken))

    def _borrow(self, array: Any, type: ir.BaseMemRefType | None) -> Loan:
        self._loans.append(Loan(array, type))
        return self._loans[-1]

    def _take(self, given: Any, type: ir.Type) -> Any:
        if isinstance(type, NUMBER_TYPES):
            return number(given, type)
        if isinstance(type, ir.BaseMemRefType):
            return self._borrow(self._array(given, type), type)
        if isinstance(type, ir.VectorType):
            return [self._take(x, type.element) for x in self._array(given, type).ravel().tolist()]
        if isinstance(type, ir.BaseTensorType):
            from irkit.interpret.tensors.exchange import take_array

            array = self._array(given, type)
            return take_array(array.copy() if self._lends_memory else array, type.element)
        if isinstance(type, ir.ComplexType) and isinstance(given, Complex):
            given = given.real, given.imag
        if is_pointer(type):
            if not (hasattr(given, "dtype") and given.flags.c_contiguous and given.dtype != object):
                raise Mismatch(f"must be a contiguous NumPy array for '{type}'")
            return self._borrow(given, None)
        if (members := _members(type)) is None:
            raise Unsupported(f"cannot be passed a '{type}' from Python")
        if not isinstance(given, tuple | list) or len(given) != len(members):
            raise Mismatch(f"must be a tuple of {len(members)} for '{type}'")
        return tuple(map(self._take, given, members))

    def _array(self, given: Any, type: ir.ShapedType) -> Any:
        import numpy

        tail, element = split_vector(type.element)
        wanted = numpy.dtype(dtype_of(element))
        if isinstance(type, ir.BaseTensorType):
            given = from_other_library(given, wanted)
        if isinstance(given, numpy.ndarray):
            array = given
            is_signless = wanted.kind == "i" and not getattr(element, "signedness", "")
            if array.dtype != wanted and not (is_signless and array.dtype == f"u{wanted.itemsize}"):
                raise Mismatch(f"must have dtype {wanted} for '{type}', not {array.dtype}")
        else:
            items = numpy.array(given, object)
            lanes = [plain(self._take(item, element), element) for item in items.flat]
            if isinstance(element, ir.ComplexType):
                lanes = [complex(*pair) for pair in lanes]
            array = numpy.array(lanes, wanted).reshape(items.shape)
        rank = type.rank if isinstance(type, ir.RankedType) else array.ndim - len(tail)
        shape = type.shape if isinstance(type, ir.RankedType) else (ir.DYNAMIC,) * rank
        if not compatible_sizes(array.shape, shape + tail):
            raise Mismatch(f"has shape {array.shape}, which does not fit '{type}'")
        return array

    def write_back(self) -> None:
        for loan in self._loans:
            write_back(self.machine.memory, loan)

    def afterwards(self, argument: Any) -> Any:
        """An array as the run has left it, with the elements that hold poison masked."""
        import numpy

        memory = self.machine.memory
        loan = next((loan for loan in self._loans if loan.array is argument), None)
        if loan is None or not memory.is_live(loan.memref.allocated):
            return argument
        addresses = loan.memref.addresses(loan.size)
        if loan.strides is None:
            return loan.read(memory, addresses, loan.sizes)
        if not memory.may_hold_poison(loan.memref.allocated):
            return argument
        mask = [memory.read(address, loan.size) is None for address in addresses]
        return numpy.ma.array(argument, mask=mask) if any(mask) else argument

    def give(self, value: Any, type: ir.Type) -> Any:
        """Poison becomes None, or a masked element of an array."""
        if value is None:
            return None
        if isinstance(type, ir.BaseMemRefType | ir.BaseTensorType):
            from irkit.interpret.tensors.exchange import give_array

            return give_array(self.machine, value, type.element)
        if isinstance(type, ir.VectorType):
            return to_array(value, type.element, type.shape)
        if (members := _members(type)) is not None:
            parts = tuple(map(self.give, value, members))
            if isinstance(type, ir.ComplexType) and isinstance(type.element, ir.FloatType):
                return None if None in parts else complex(*parts)
            return parts
        return plain(value, type)
