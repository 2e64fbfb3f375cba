"""Moving whole tensors to and from memory, with the checks that single loads and stores have."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret.allocation import UNWRITTEN
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import layout_of
from irkit.interpret.tensors import numbers
from irkit.interpret.tensors.values import POISON, Tensor, make_room

if TYPE_CHECKING:
    from irkit.interpret.allocation import Allocation
    from irkit.interpret.layouts import MemRef
    from irkit.interpret.machine import Machine
    from irkit.interpret.memory import Memory
    from irkit.interpret.tensors.numbers import Array

_SCALAR_STEPS = 8


def _fills_its_bytes(element: ir.Type) -> bool:
    """Whether an element is one word, with no padding after it."""
    if not numbers.is_word(element):
        return element in (ir.ComplexType(ir.f32), ir.ComplexType(ir.f64))
    assert isinstance(element, ir.IntegerType | ir.IndexType | ir.FloatType)
    return (element.width + 7) // 8 == layout_of(element).size


def is_stretched(memref: MemRef) -> bool:
    """Whether several of its elements may lie at one address."""
    reach = 1
    for step, size in sorted(zip(map(abs, memref.strides), memref.sizes, strict=True)):
        if size > 1 and step < reach:
            return True
        reach += step * (size - 1)
    return False


class Window:
    """The place in its allocation of a memref that has elements."""

    def __init__(self, memory: Memory, memref: MemRef, size: int, verb: str) -> None:
        self.size, self.shape = size, memref.sizes
        steps = zip(memref.sizes, memref.strides, strict=True)
        self.strides = [step * self.size * (count > 1) for count, step in steps]
        reach = [(n - 1) * step for n, step in zip(self.shape, self.strides, strict=True)]
        before = sum(x for x in reach if x < 0)
        first = memref.address((), self.size)
        self.allocation: Allocation
        self.allocation, low = memory.find(first + before, sum(map(abs, reach)) + self.size, verb)
        self.start = low - before

    def over(self, buffer: Any, code: str) -> Array:
        return np.ndarray(self.shape, code, buffer, self.start, self.strides)

    def words(self, buffer: Any) -> Array:
        """Each element's bytes as unsigned words, along one more dimension."""
        word = min(self.size & -self.size, 8)
        shape, strides = (*self.shape, self.size // word), (*self.strides, word)
        return np.ndarray(shape, f"u{word}", buffer, self.start, strides)

    def mark(self, is_poison: Array | None) -> None:
        """Say which words hold poison, now that all have been written."""
        allocation = self.allocation
        if is_poison is not None:
            allocation.allow_poison()
        if allocation.poison is not None:
            marks = self.words(allocation.poison)
            stored = marks.dtype.type(int.from_bytes(bytes([POISON]) * marks.itemsize))
            marks[...] = 0 if is_poison is None else is_poison * stored


def overlap(memory: Memory, a: tuple[MemRef, int], b: tuple[MemRef, int]) -> bool:
    """Whether a store through one memref, given with its elements' size, may show in the other."""
    if not all((*a[0].sizes, *b[0].sizes)):
        return False
    windows = [Window(memory, memref, size, "uses") for memref, size in (a, b)]
    if memory.twins and all(window.allocation.watcher for window in windows):
        return True
    first, second = (window.words(window.allocation.data) for window in windows)
    return bool(np.may_share_memory(first, second, 100_000))  # type: ignore[arg-type]


def copy_at_once(machine: Machine, size: int, source: MemRef, target: MemRef) -> bool:
    """Copy elements of so many bytes. False, with nothing done, if their order may matter."""
    memory = machine.memory
    old, new = Window(memory, source, size, "reads"), Window(memory, target, size, "writes")
    if not new.allocation.is_plain or is_stretched(target):
        return False
    if source != target and overlap(memory, (source, size), (target, size)):
        return False
    machine.charge_array(math.prod(source.sizes))
    new.words(new.allocation.data)[...] = old.words(old.allocation.data)
    marks = None if old.allocation.poison is None else old.words(old.allocation.poison)
    if marks is not None and marks.any():
        if old.allocation.site is not None and UNWRITTEN in marks.tobytes():
            memory.note_marks([memory.mark_for(old.allocation.site)])
        new.mark(marks != 0)
    else:
        new.mark(None)
    return True


def load_tensor(machine: Machine, memref: MemRef, element: ir.Type) -> Tensor:
    """A copy of what a memref holds."""
    make_room(machine, memref.sizes, element)
    if not _fills_its_bytes(element):
        machine.charge(_SCALAR_STEPS * math.prod(memref.sizes))
    return read_memory(machine.memory, memref, element)


def read_memory(memory: Memory, memref: MemRef, element: ir.Type) -> Tensor:
    """`load_tensor`, for no steps."""
    memory.require(math.prod(shape := memref.sizes))
    if not (all(shape) and _fills_its_bytes(element)):
        addresses = memref.addresses(layout_of(element).size)
        return Tensor.of(list(map(memory.accessors(element)[0], addresses)), element, shape)
    window = Window(memory, memref, layout_of(element).size, "reads")
    allocation, poison = window.allocation, None
    if isinstance(element, ir.ComplexType):
        data = window.over(allocation.data, f"c{window.size}").copy()
    else:
        data = numbers.from_bits(window.words(allocation.data).copy(), element).reshape(shape)
    if allocation.poison is not None and (marks := window.words(allocation.poison)).any():
        poison = np.asarray(marks.any(-1)).astype(np.uint8)
        if allocation.site is not None and UNWRITTEN in marks.tobytes():
            poison *= np.uint8(memory.mark_for(allocation.site))
    return Tensor(data, element, poison)


def store_tensor(machine: Machine, memref: MemRef, tensor: Tensor) -> None:
    memory, element, size = machine.memory, tensor.element, layout_of(tensor.element).size
    if tensor.shape != memref.sizes:
        raise UndefinedBehavior(f"copies shape {list(tensor.shape)} to {list(memref.sizes)}")
    machine.charge_array(tensor.size)
    window = Window(memory, memref, size, "writes") if tensor.size else None
    is_plain = window is not None and window.allocation.is_plain and not is_stretched(memref)
    if window is None or not is_plain or not _fills_its_bytes(element):
        machine.charge(_SCALAR_STEPS * tensor.size)
        store = memory.accessors(element)[1]
        for address, scalar in zip(memref.addresses(size), tensor.scalars(machine), strict=True):
            store(address, scalar)
        return
    allocation = window.allocation
    if isinstance(element, ir.ComplexType):
        window.over(allocation.data, f"c{size}")[...] = tensor.data
    else:
        window.words(allocation.data)[...] = numbers.to_bits(tensor.data[..., None], element)
    marks = tensor.poison if tensor.report_poison(machine) else None
    window.mark(None if marks is None else marks[..., None] != 0)
