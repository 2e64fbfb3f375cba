"""The values of constant attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import filled, layout_of
from irkit.interpret.numbers import from_bits
from irkit.ir.elements import NUMBER_TYPES, unpack
from irkit.ir.packed import Packed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler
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


def _numbers(constant: ir.Attribute) -> list[Any] | None:
    if isinstance(constant, ir.SparseElementsAttr) and (values := _numbers(constant.values)):
        lanes = [filled(constant.type.element, poison=False)] * constant.type.size
        for position, number in constant.entries().items():
            lanes[position] = values[number]
        return lanes
    if isinstance(constant, ir.SparseElementsAttr) and not constant.values.type.size:
        return [filled(constant.type.element, poison=False)]
    if not isinstance(constant, ir.ElementsAttr):
        return elements_of(constant)
    data, element = raw_elements(constant), constant.type.element
    if data is not None and isinstance(element, ir.ComplexType):
        return [tuple([from_bits(part, element.element) for part in pair]) for pair in data]
    return None if data is None else [from_bits(raw, element) for raw in data]


def raw_elements(constant: ir.ElementsAttr) -> Sequence[Any] | None:
    """The numbers of a dense constant or a resource, as `DenseElementsAttr.data` has them."""
    type = constant.type
    if not isinstance(type.element, (*NUMBER_TYPES, ir.ComplexType)):
        return None
    if isinstance(constant, ir.ResourceElementsAttr) and (blob := constant.resource.blob):
        return unpack(blob[4:], type.element, type.size)
    return constant.data if isinstance(constant, ir.DenseElementsAttr) else None


def densified(constant: ir.Attribute) -> list[Any]:
    """The numbers in any constant; a splat has one."""
    if (numbers := _numbers(constant)) is None:
        raise Unsupported("has a constant whose numbers cannot be read")
    return numbers


def value_of(constant: ir.Attribute) -> Any:
    """A number, or a flat list of them."""
    numbers = densified(constant)
    if not isinstance(constant, ir.ElementsAttr):
        return numbers[0]
    return numbers * constant.type.size if len(numbers) == 1 else numbers


def give_value(code: Compiler, constant: ir.Attribute) -> None:
    """Make a constant the result of the op, which has its type."""
    if isinstance(constant, ir.ElementsAttr) and isinstance(constant.type, ir.TensorType):
        from irkit.interpret.tensors.exchange import constant_tensor

        code.give_constant(constant_tensor(code.machine, constant))
    else:
        code.give_constant(value_of(constant))


def store_elements(memory: Memory, address: int, constant: ir.ElementsAttr) -> None:
    """Write the elements one after another."""
    element, count = constant.type.element, constant.type.size
    size, data = layout_of(element).size, raw_elements(constant)
    if isinstance(data, Packed) and isinstance(element, NUMBER_TYPES) and element.width == 8 * size:
        memory.write(address, data.raw)
        return
    if isinstance(constant, ir.SparseElementsAttr) and (entries := constant.entries()):
        values = densified(constant.values)
        memory.write(address, bytes(size * count))
        for position, number in entries.items():
            memory.store(address + position * size, element, values[number])
        return
    numbers = densified(constant)[:count]
    for position, number in enumerate(numbers):
        memory.store(address + position * size, element, number)
    if len(numbers) < count:
        memory.write(address, memory.read_marked(address, size)[0] * count)
