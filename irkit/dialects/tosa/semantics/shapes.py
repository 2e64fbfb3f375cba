"""At run time a shape is a tuple of integers."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.layout import require_axis
from irkit.dialects.tosa.semantics.numbers import number_in, require
from irkit.dialects.tosa.types import length_of
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit import ir
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors import Tensor

    Shape = tuple[int, ...]


def _divides(a: int, b: int) -> bool:
    return a >= 0 and b > 0


_PLACE_BY_PLACE: dict[str, tuple[Callable[..., int], Callable[..., bool] | None]] = {
    # What is computed, and for which numbers it is defined
    "tosa.add_shape": (operator.add, None),
    "tosa.sub_shape": (operator.sub, None),
    "tosa.mul_shape": (operator.mul, None),
    "tosa.max_shape": (max, None),
    "tosa.min_shape": (min, None),
    "tosa.div_floor_shape": (operator.floordiv, _divides),
    "tosa.div_ceil_shape": (lambda a, b: -(-a // b), _divides),
    "tosa.mod_shape": (operator.mod, _divides),
    "tosa.exp2_shape": (lambda a: 1 << a, lambda a: 0 <= a < 63),
    "tosa.log2_floor_shape": (lambda a: a.bit_length() - 1, lambda a: a > 0),
    "tosa.log2_ceil_shape": (lambda a: (a - 1).bit_length(), lambda a: a > 0),
}


@computes(*_PLACE_BY_PLACE)
def place_by_place(op: ir.Op, operands: Sequence[Shape]) -> Shape:
    function, is_defined = _PLACE_BY_PLACE[op.name]
    fault = f"is not defined for {' and '.join([str(list(shape)) for shape in operands])}"
    require(is_defined is None or all(map(is_defined, *operands)), fault)
    result = tuple(map(function, *operands))
    require(all(number.bit_length() < 64 for number in result), fault)
    return result


@computes(tosa.ConstShape)
def const_shape(op: tosa.ConstShape) -> Shape:
    return op.values.expanded()[: length_of(op.output)]


@computes(tosa.Dim)
def dim(input1: Tensor, axis: int) -> Shape:
    require_axis(input1, axis)
    return (input1.shape[axis],)


@computes(tosa.ConcatShape)
def concat_shape(input: Sequence[Shape]) -> Shape:
    return tuple([number for shape in input for number in shape])


@computes(tosa.SliceShape)
def slice_shape(
    machine: Machine, op: tosa.SliceShape, input: Shape, start: Tensor, size: Tensor
) -> Shape:
    first, count = number_in(machine, start, "a start"), number_in(machine, size, "a size")
    is_inside = count == length_of(op.output) and 0 <= first <= len(input) - count
    require(is_inside, f"takes {count} numbers at {first} of {list(input)}")
    return input[first : first + count]
