"""Tensors from constants, and to and from the caller's arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret.constants import densified, raw_elements
from irkit.interpret.layouts import MemRef, extent, filled, layout_of, placement
from irkit.interpret.numbers import width_of
from irkit.interpret.numpy_values import dtype_of, number, split_vector, to_array
from irkit.interpret.tensors import numbers
from irkit.interpret.tensors.buffers import load_tensor, read_memory, store_tensor
from irkit.interpret.tensors.values import Tensor, fitting, from_array, require_room
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.packed import Packed, word_code

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array


def constant_tensor(machine: Machine, constant: ir.ElementsAttr) -> Tensor:
    """A large constant is used where it lies."""
    type = constant.type
    require_room(machine, type.shape, type.element)
    data = raw_elements(constant)
    if isinstance(data, Packed) and numbers.dtype_for(type.element).kind != "O":
        words = np.frombuffer(data.raw, word_code(type.element))
        return Tensor(numbers.from_bits(words, type.element).reshape(type.shape), type.element)
    if isinstance(constant, ir.SparseElementsAttr) and (entries := constant.entries()):
        given = Tensor.of(values := densified(constant.values), type.element, [len(values)])
        array = Tensor.full(
            filled(type.element, poison=False), type.element, type.shape
        ).data.copy()
        array.put(list(entries), given.data[list(entries.values())])
        return Tensor(array, type.element)
    scalars = densified(constant)
    if len(scalars) == 1:
        return Tensor.full(scalars[0], type.element, type.shape)
    return Tensor.of(scalars, type.element, type.shape)


def take_array(array: Array, element: ir.Type) -> Tensor:
    """From an array of `dtype_of` the element. It raises `Mismatch` for a number out of range."""
    tail, scalar = split_vector(element)
    if numbers.dtype_for(element).kind != "O":
        width = element.width if isinstance(element, ir.IntegerType) else 0
        if 1 < width < 8 * array.itemsize and array.size:
            for extreme in np.asarray(array).min(), np.asarray(array).max():
                number(int(extreme), element)
        return from_array(array, element)
    lanes = [number(lane, scalar) for lane in array.ravel().tolist()]
    if tail:
        count = math.prod(tail)
        lanes = [lanes[i : i + count] for i in range(0, len(lanes), count)]
    return Tensor.of(lanes, element, array.shape[: array.ndim - len(tail)])


def give_array(machine: Machine, value: Tensor | MemRef, element: ir.Type) -> Any:
    tensor = value if isinstance(value, Tensor) else read_memory(machine.memory, value, element)
    return give_tensor(tensor)


def give_tensor(tensor: Tensor) -> Any:
    """A new array of `dtype_of` the element, in which poison is masked.

    Arguments and constants are held as views, so an array that owns its data was made by this run.
    """
    tail, scalar = split_vector(tensor.element)
    if (data := tensor.data).dtype.kind == "O":
        lanes = tensor.scalars()
        return to_array([x for v in lanes for x in v] if tail else lanes, scalar, data.shape + tail)
    if isinstance(scalar, ir.IntegerType) and scalar.signedness == "u":
        data = numbers.unsigned(data, scalar)
    if tensor.poison is None and data.flags.owndata and data.flags.c_contiguous:
        if data.flags.writeable and data.dtype == dtype_of(scalar):
            array = data.view()
            data.flags.writeable = False  # so that a second result gets a copy
            return array
    array = np.array(data, dtype_of(scalar), order="C")
    if tensor.poison is None or not (mask := np.asarray(tensor.poison != 0)).any():
        return array
    array[mask] = 0
    return np.ma.array(array, mask=mask)


def convert_tensor(machine: Machine, value: Any, source: ir.Type, target: ir.Type) -> Any:
    """Between a tensor and a memref, or a tensor of like elements. None if there is no way."""
    old, new = ir.element_type(source), ir.element_type(target)
    is_alike = isinstance(old, NUMBER_TYPES) and isinstance(new, NUMBER_TYPES)
    if old is not new and not (is_alike and width_of(old) == width_of(new)):
        return None
    if isinstance(value, MemRef):
        value = load_tensor(machine, value, old)
    if not isinstance(value, Tensor):
        return None
    tensor = value if old is new else value.bitcast(machine, new)
    if isinstance(target, ir.BaseMemRefType):
        strides, offset = placement(target, tensor.shape)
        size = extent(tensor.shape, strides, offset) * layout_of(new).size
        address = machine.memory.allocate(size, "argument")
        store_tensor(
            machine, made := MemRef(address, address, offset, tensor.shape, strides), tensor
        )
        return made
    return fitting(tensor, target) if isinstance(target, ir.BaseTensorType) else None
