"""The values of constant attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import dense_strides, dot, filled, layout_of
from irkit.interpret.numbers import from_bits
from irkit.ir.elements import NUMBER_TYPES, unpack

if TYPE_CHECKING:
    from irkit.interpret.memory import Memory


def elements_of(constant: ir.Attribute | None) -> list[Any] | None:
    """The numbers in a scalar or dense constant; a splat has one."""
    if isinstance(constant, ir.IntegerAttr):
        return [from_bits(constant.value, constant.type)]
    if isinstance(constant, ir.FloatAttr):
        return [from_bits(constant.bits, constant.type)]
    if isinstance(constant, ir.DenseElementsAttr):
        element = constant.type.element
        if isinstance(element, NUMBER_TYPES):
            return [from_bits(raw, element) for raw in constant.data]
    return None


def _densified(constant: ir.Attribute) -> list[Any] | None:
    if isinstance(constant, ir.SparseElementsAttr) and (values := elements_of(constant.values)):
        lanes: list[Any] = filled(constant.type, poison=False)
        flat, rank = constant.indices.expanded(), constant.type.rank
        strides = dense_strides(constant.type.shape)
        for i in reversed(range(constant.values.type.size)):
            lanes[dot(flat[i * rank : (i + 1) * rank], strides)] = values[i % len(values)]
        return lanes
    if isinstance(constant, ir.ResourceElementsAttr) and (blob := constant.resource.blob):
        type = constant.type
        if isinstance(type.element, NUMBER_TYPES):
            data = unpack(blob[4:], type.element, type.size)
            return None if data is None else [from_bits(raw, type.element) for raw in data]
    return elements_of(constant)


def _numbers(constant: ir.Attribute) -> list[Any]:
    if (numbers := _densified(constant)) is None:
        raise Unsupported("has a constant whose numbers cannot be read")
    return numbers


def value_of(constant: ir.Attribute) -> Any:
    """A number, or the lanes of a vector or tensor."""
    numbers = _numbers(constant)
    if not isinstance(constant, ir.ElementsAttr):
        return numbers[0]
    return numbers * constant.type.size if len(numbers) == 1 else numbers


def store_elements(memory: Memory, address: int, constant: ir.ElementsAttr) -> None:
    """Write the elements one after another."""
    element, count = constant.type.element, constant.type.size
    size, numbers = layout_of(element).size, _numbers(constant)[:count]
    for position, number in enumerate(numbers):
        memory.store(address + position * size, element, number)
    if len(numbers) < count:
        memory.write(address, memory.read_marked(address, size)[0] * count)
