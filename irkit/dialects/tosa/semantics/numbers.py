"""The arithmetic that TOSA's ops are made of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects.tosa.types import storage_of
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.numbers import width_of
from irkit.interpret.tensors import Tensor, numbers
from irkit.interpret.tensors.products import kernel_named
from irkit.interpret.tensors.values import any_poison, make_room, require_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array


def require(holds: object, fault: str) -> None:
    if not holds:
        raise UndefinedBehavior(fault)


def result_element(op: ir.Op) -> ir.Type:
    return storage_of(ir.element_type(op.results[0].type))


def is_float(element: ir.Type) -> bool:
    return isinstance(element, ir.FloatType)


def is_unsigned(element: ir.Type) -> bool:
    return isinstance(element, ir.IntegerType) and (element.signedness == "u" or element.width == 1)


def limits(element: ir.Type, unsigned: bool = False) -> tuple[int, int]:
    """The least and the greatest integer of a type, as far as an `int64` holds them."""
    count = 1 << width_of(element)
    if unsigned or is_unsigned(element):
        return 0, min(count, 1 << 63) - 1
    return -count // 2, count // 2 - 1


def outside(values: Array, bounds: tuple[int, int]) -> Array:
    return (values < bounds[0]) | (values > bounds[1])


def integers(tensor: Tensor, unsigned: bool = False) -> Array:
    """Its numbers as `int64`, in which TOSA's sums and products are exact."""
    data, element = tensor.data, tensor.element
    if data.dtype.kind != "i":
        raise Unsupported(f"is not specified for '{element}'")
    words = numbers.unsigned(data, element) if unsigned or is_unsigned(element) else data
    return words.astype(np.int64, copy=False)


def tensor_of(values: Any, element: ir.Type, *sources: Tensor) -> Tensor:
    """Wrapped or rounded. It is poison wherever one of the tensors that it is made of is."""
    poison = any_poison([source.poison for source in sources])
    return Tensor(numbers.converted(np.asarray(values), element), element, poison)


def poison_where(machine: Machine, op: ir.Op, is_unpredictable: Any, result: Tensor) -> Tensor:
    if not np.any(is_unpredictable):
        return result
    marks = np.asarray(is_unpredictable * np.uint8(machine.memory.mark_for(op)))
    return Tensor(result.data, result.element, any_poison([result.poison, marks]))


def common_shape(machine: Machine, operands: Sequence[Tensor], element: ir.Type) -> None:
    """Check that the operands broadcast together, and that there is room for the result."""
    shapes = [operand.shape for operand in operands]
    if len(set(shapes)) > 1:
        columns = zip(*shapes, strict=False)
        fits = len(set(map(len, shapes))) == 1 and all(len({*sizes} - {1}) < 2 for sizes in columns)
        require(fits, f"cannot broadcast shapes {' and '.join([str(list(x)) for x in shapes])}")
    require_room(machine, np.broadcast_shapes(*shapes), element)


def apply(
    machine: Machine, name: str, *operands: Tensor, to: ir.Type | None = None, **fields: Any
) -> Tensor:
    inputs = [operand.element for operand in operands]
    return kernel_named(name, inputs, to or inputs[-1], **fields)(machine, operands)[0]


def constant(number: float, like: Tensor) -> Tensor:
    return tensor_of(np.full((1,) * len(like.shape), number), like.element)


def extremum(which: str, element: ir.Type, nan_mode: str) -> str:
    """The op that gives the "max" or the "min"."""
    if is_float(element):
        return f"arith.{which}{'numf' if nan_mode == 'IGNORE' else 'imumf'}"
    return f"arith.{which}{'ui' if is_unsigned(element) else 'si'}"


def convert(machine: Machine, tensor: Tensor, element: ir.Type) -> Tensor:
    """Into any float type, or from one integer type into another."""
    if tensor.element is element:
        return tensor
    make_room(machine, tensor.shape, element)
    if not is_float(tensor.element):
        name = "arith.extui" if is_unsigned(tensor.element) else "arith.extsi"
        return apply(machine, name, tensor, to=element)
    if not is_float(element):
        raise Unsupported(f"is not specified from '{tensor.element}' to '{element}'")
    return apply(machine, "arith.extf", tensor, to=element)


def number_in(machine: Machine, tensor: Tensor, role: str, unsigned: bool = False) -> Any:
    """The one element of a zero point or the like."""
    data = tensor.defined(machine, role)
    require(tensor.size == 1, f"has {role} of shape {list(tensor.shape)}")
    return (data if is_float(tensor.element) else integers(tensor, unsigned)).item()


def zero_point(machine: Machine, tensor: Tensor) -> int:
    number = number_in(machine, tensor, "a zero point")
    is_byte = not is_float(tensor.element) and width_of(tensor.element) == 8
    require(is_byte or not number, f"has the zero point {number} for '{tensor.element}'")
    return int(number)


def centered(machine: Machine, tensor: Tensor, zero: Tensor, accumulator: ir.Type) -> Tensor:
    """Less its zero point, in the type that sums are taken in. For integers that is `i64`."""
    offset = zero_point(machine, zero)
    if is_float(tensor.element):
        return convert(machine, tensor, accumulator)
    make_room(machine, tensor.shape, ir.i64)
    return tensor_of(integers(tensor) - offset, ir.i64, tensor)


def settled(machine: Machine, op: ir.Op, sums: Tensor) -> Tensor:
    """Sums in the type of the op's result, which integers may not overflow."""
    result = convert(machine, sums, element := result_element(op))
    if is_float(element):
        return result
    return poison_where(machine, op, outside(sums.data, limits(element)), result)
