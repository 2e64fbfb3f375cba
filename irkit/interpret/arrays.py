"""Lends NumPy arrays to a run as memory. Arrays that overlap in Python overlap in the run.

An array that is laid out as its type says is used where it lies. Any other is copied, and what
the program writes goes back to it, and at once to the arguments that share those elements.
"""

from __future__ import annotations

import ctypes
import math
from collections import defaultdict
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import MemRef, dense_strides, dot, extent, layout_of, placement, points
from irkit.interpret.numpy_values import number, split_vector, to_array
from irkit.ir.strides import strides_and_offset

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.interpret.memory import Memory


def _is_native(element: ir.Type) -> bool:
    is_integer = isinstance(element, ir.IntegerType) and element.width in (1, 8, 16, 32, 64)
    is_complex = isinstance(element, ir.ComplexType) and element.element in (ir.f32, ir.f64)
    return is_integer or is_complex or element in (ir.f16, ir.f32, ir.f64, ir.index)


def _own_strides(array: Any, type: ir.BaseMemRefType) -> tuple[int, ...] | None:
    """The array's strides, if the type can describe the array as it lies."""
    if not _is_native(type.element) or any(step % array.itemsize for step in array.strides):
        return None
    wanted, offset = dense_strides(array.shape), 0
    if isinstance(type, ir.MemRefType) and type.layout is not None:
        wanted, offset = strides_and_offset(type) or (wanted, 1)
    strides = []
    for size, step, stride in zip(array.shape, array.strides, wanted, strict=True):
        strides.append(step // array.itemsize if stride == ir.DYNAMIC else stride)
        if size > 1 and strides[-1] * array.itemsize != step:
            return None
    return tuple(strides) if offset in (0, ir.DYNAMIC) else None


class Loan:
    """One argument. Its `type` is None if it is passed as a pointer."""

    memref: MemRef

    def __init__(self, array: Any, type: ir.BaseMemRefType | None) -> None:
        self.array, self.type = array, type
        self.element = type.element if type else ir.IntegerType(8 * array.itemsize)
        self.size = layout_of(self.element).size if type else array.itemsize
        self.sizes = array.shape[: array.ndim - len(split_vector(self.element)[0])]
        self.strides = _own_strides(array, type) if type else dense_strides(array.shape)
        """None if it has to be copied."""
        self.start = array.__array_interface__["data"][0]
        reach = [(n - 1) * step for n, step in zip(array.shape, array.strides, strict=True)]
        self.low = self.start + sum([x for x in reach if x < 0]) * bool(array.size)
        self.high = self.start + (sum([x for x in reach if x > 0]) + array.itemsize) * bool(
            array.size
        )
        self.written: set[int] = set()
        """Of a copy, the addresses of the elements that have to go back."""

    @property
    def may_overlap_itself(self) -> bool:
        dimensions = zip(self.array.strides, self.array.shape, strict=True)
        reach = self.array.itemsize
        for step, size in sorted([(abs(step), size) for step, size in dimensions if size > 1]):
            if step < reach:
                return True
            reach += step * (size - 1)
        return False

    def homes(self) -> Iterable[tuple[int, int]]:
        """For each element, where it lies in Python and in the run."""
        homes = (self.start + dot(point, self.array.strides) for point in points(self.sizes))
        return zip(homes, self.memref.addresses(self.size), strict=True)

    def read(self, memory: Memory, addresses: Iterable[int], shape: tuple[int, ...]) -> Any:
        tail, scalar = split_vector(self.element)
        values = list(map(memory.accessors(self.element)[0], addresses))
        return to_array([x for v in values for x in v] if tail else values, scalar, shape + tail)


def _overlapping(loans: Iterable[Loan]) -> list[list[Loan]]:
    groups: list[list[Loan]] = []
    high = 0
    for loan in sorted(loans, key=lambda loan: loan.low):
        if not groups or loan.low >= high:
            groups.append([])
        groups[-1].append(loan)
        high = max(high, loan.high)
    return groups


def _use_in_place(memory: Memory, loans: Sequence[Loan]) -> None:
    low, high = loans[0].low, max([loan.high for loan in loans])
    data = memoryview((ctypes.c_char * (high - low)).from_address(low)).cast("B")
    address = memory.adopt(data, "argument")
    for loan in loans:
        loan.memref = MemRef(address, address + loan.start - low, 0, loan.sizes, loan.strides or ())


def _copy(memory: Memory, loan: Loan) -> None:
    assert loan.type is not None
    strides, offset = placement(loan.type, loan.sizes)
    address = memory.allocate(extent(loan.sizes, strides, offset) * loan.size, "argument")
    loan.memref = MemRef(address, address, offset, loan.sizes, strides)
    tail, scalar = split_vector(loan.element)
    lanes, count = [number(lane, scalar) for lane in loan.array.ravel().tolist()], math.prod(tail)
    store = memory.accessors(loan.element)[1]
    for i, at in enumerate(loan.memref.addresses(loan.size)):
        store(at, lanes[i * count : (i + 1) * count] if tail else lanes[i])


def _note_write(memory: Memory, loan: Loan, address: int, size: int) -> None:
    first = address - (address - loan.memref.aligned) % loan.size
    for element in range(first, address + size, loan.size):
        if loan.strides is None:
            loan.written.add(element)
        for twin in memory.twins.get(element, ()):
            memory.mirror(twin, element, loan.size)


def _refuse_write(address: int, size: int) -> None:
    raise Unsupported("writes to an argument that shares its memory with one of another type")


def _tie(memory: Memory, group: Sequence[Loan]) -> bool:
    """Make twins of the addresses that stand for one element. False if elements do not line up."""
    first = group[0]
    if any(loan.element is not first.element for loan in group) or first.array.ndim > len(
        first.sizes
    ):
        same = {(x.element, x.start, x.array.shape, x.array.strides) for x in group}
        if len(same) > 1:
            return False
    places: dict[int, list[int]] = defaultdict(list)
    for loan in group:
        for home, address in loan.homes():
            places[home].append(address)
    memory.twins |= {at: twins for twins in places.values() if len(twins) > 1 for at in twins}
    return True


def _share_memory(loans: Sequence[Loan]) -> bool:
    import numpy

    return any(numpy.shares_memory(a.array, b.array) for a, b in combinations(loans, 2))


def lend(memory: Memory, loans: Sequence[Loan]) -> None:
    """Give each its `memref`."""
    for group in _overlapping(loans):
        in_place = [loan for loan in group if loan.strides is not None]
        for is_writable in True, False:
            for span in _overlapping(x for x in in_place if x.array.flags.writeable == is_writable):
                _use_in_place(memory, span)
        copies = [loan for loan in group if loan.strides is None]
        for loan in copies:
            _copy(memory, loan)
        may_differ = copies and (len(group) > 1 or copies[0].may_overlap_itself)
        is_tied = not may_differ or _tie(memory, group) or not _share_memory(group)
        for loan in group:
            if not loan.array.flags.writeable:
                memory.protect(loan.memref.allocated)
            elif copies:
                watcher = partial(_note_write, memory, loan) if is_tied else _refuse_write
                memory.watch(loan.memref.allocated, watcher)


def write_back(memory: Memory, loan: Loan) -> None:
    import numpy

    if loan.written and memory.is_live(loan.memref.allocated):
        addresses = list(loan.memref.addresses(loan.size))
        is_written = numpy.reshape([at in loan.written for at in addresses], loan.sizes)
        changed = [at for at in addresses if at in loan.written]
        loan.array[is_written] = loan.read(memory, changed, (len(changed),))
