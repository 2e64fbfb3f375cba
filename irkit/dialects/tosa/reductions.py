"""Ops that combine the elements along one axis."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    InferShape,
    Shape,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.tosa.checks import agree, axis_in_both, is_integer, listed, require
from irkit.dialects.tosa.families import Operator, WithNanMode
from irkit.dialects.tosa.types import Tensor, WithAxes, element_of, shape_of
from irkit.ir.shaped import compatible_shapes, compatible_sizes


class Reduction(Operator, InferShape):
    input: Value = operand(WithAxes)
    axis: int = attribute(kinds.Int32)
    output: Value = returns(WithAxes)

    def infer_shapes(self) -> Sequence[Shape]:
        shape = shape_of(self.input)
        sizes = shape and [1 if i == self.axis else size for i, size in enumerate(shape)]
        return [Shape(sizes, element_of(self.input))]

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        is_alike = ir.element_type(inferred[0]) is ir.element_type(declared[0])
        return is_alike and compatible_shapes([*inferred, *declared])

    @signature_only
    def verify(self) -> None:
        require(self.axis >= 0, "reduce axis must not be negative")
        axis_in_both("reduce", self.axis, self.input, self.output)
        if result := shape_of(self.output):
            size = result[self.axis]
            require(agree(size, 1), f"expect reduced dimension size to be 1, got {size}")


class ReduceAll(Reduction, name="tosa.reduce_all"):
    """Whether all are true along an axis, which stays with size 1."""


class ReduceAny(Reduction, name="tosa.reduce_any"):
    """Whether any is true along an axis, which stays with size 1."""


class ReduceMax(WithNanMode, Reduction, name="tosa.reduce_max"):
    """The greatest along an axis, which stays with size 1."""


class ReduceMin(WithNanMode, Reduction, name="tosa.reduce_min"):
    """The least along an axis, which stays with size 1."""


class ReduceProduct(Reduction, name="tosa.reduce_product"):
    """The product along an axis, which stays with size 1."""


class ReduceSum(Reduction, name="tosa.reduce_sum"):
    """The sum along an axis, which stays with size 1."""


class ArgMax(WithNanMode, name="tosa.argmax"):
    """Where the greatest element first stands along an axis, which is dropped."""

    input: Value = operand(WithAxes)
    axis: int = attribute(kinds.Int32)
    output: Value = returns(Tensor)

    @signature_only
    def verify(self) -> None:
        require(is_integer(element_of(self.output)), "result tensor is not of integer type")
        if (source := shape_of(self.input)) is None:
            return
        require(0 <= self.axis < len(source), "specified axis is outside the rank of the tensor")
        rest = source[: self.axis] + source[self.axis + 1 :]
        if (result := shape_of(self.output)) is not None:
            message = f"expected output shape '{listed(rest)}', got '{listed(result)}'"
            require(compatible_sizes(rest, result), message)
