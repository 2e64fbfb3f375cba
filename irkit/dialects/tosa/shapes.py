"""Ops that compute a `!tosa.shape`."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    I32,
    ConstantLike,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.tosa.attributes import Indices
from irkit.dialects.tosa.checks import constant_number, require
from irkit.dialects.tosa.families import ShapeOperator
from irkit.dialects.tosa.types import Shape, WithAxes, length_of, scalar, shape_of


class ConstShape(ShapeOperator, ConstantLike, name="tosa.const_shape"):
    """A shape of given numbers.

    %r = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
    """

    values: ir.DenseElementsAttr = attribute(Indices)
    output: Value = returns(Shape)

    @signature_only
    def verify(self) -> None:
        type, length = self.values.type, length_of(self.output)
        require(type.rank == 1, "expect elements in attribute values with rank 1")
        require(
            type.size == length or (type.size, length) == (1, 0),
            f"expect number of elements in attribute values ({type.size}) to be equal to the rank "
            f"({length}) for the result shape type",
        )


class Dim(ShapeOperator, name="tosa.dim"):
    """The size of a tensor along one axis."""

    input1: Value = operand(WithAxes)
    axis: int = attribute(kinds.Int32)
    output: Value = returns(Shape)

    @signature_only
    def verify(self) -> None:
        message = f"expect output shape type to contain one element, got '{self.output.type}'"
        require(length_of(self.output) == 1, message)
        if shape := shape_of(self.input1):
            message = f"expect axis to be in the range [0, {len(shape)}), got {self.axis}"
            require(0 <= self.axis < len(shape), message)


class ConcatShape(ShapeOperator, name="tosa.concat_shape"):
    """Joins shapes."""

    input: Sequence[Value] = variadic(Shape)
    output: Value = returns(Shape)

    @signature_only
    def verify(self) -> None:
        total, length = sum(map(length_of, self.input)), length_of(self.output)
        message = "requires output shape rank to be equal to the sum of the input shape ranks"
        require(total == length, f"{message} ({total}), got {length}")


class SliceShape(ShapeOperator, name="tosa.slice_shape"):
    """The `size` numbers of a shape that begin at `start`."""

    input: Value = operand(Shape)
    start: Value = operand(scalar(I32))
    size: Value = operand(scalar(I32))
    output: Value = returns(Shape)

    def verify(self) -> None:
        start, size = constant_number(self.start), constant_number(self.size)
        require((start or 0) >= 0, f"expected non-negative start index, got {start}")
        if size is None:
            return
        length, whole = length_of(self.output), length_of(self.input)
        require(size > 0, f"expected positive size, got {size}")
        message = f"expected output type size to be equal to size attribute, got {length} vs {size}"
        require(size == length, message)
        if start is not None:
            message = (
                f"expected start + size to be less than or equal to input shape rank ({whole})"
            )
            require(start + size <= whole, f"{message}, got {start + size}")


class _SameLengths(ShapeOperator):
    output: Value = returns(Shape)

    @signature_only
    def verify(self) -> None:
        first, *others = map(length_of, self.operands)
        require(set(others) <= {first}, "operands don't have matching ranks")
        require(length_of(self.output) == first, "result shape has different rank than operands")


class UnaryShape(_SameLengths):
    input: Value = operand(Shape)


class BinaryShape(_SameLengths):
    input1: Value = operand(Shape)
    input2: Value = operand(Shape)


class AddShape(BinaryShape, name="tosa.add_shape"):
    """The sums of two shapes, place by place."""


class SubShape(BinaryShape, name="tosa.sub_shape"):
    """The differences of two shapes, place by place."""


class MulShape(BinaryShape, name="tosa.mul_shape"):
    """The products of two shapes, place by place."""


class DivCeilShape(BinaryShape, name="tosa.div_ceil_shape"):
    """The quotients, rounded up, of two shapes, place by place."""


class DivFloorShape(BinaryShape, name="tosa.div_floor_shape"):
    """The quotients, rounded down, of two shapes, place by place."""


class ModShape(BinaryShape, name="tosa.mod_shape"):
    """The remainders of two shapes, place by place."""


class MaxShape(BinaryShape, name="tosa.max_shape"):
    """The greater numbers of two shapes, place by place."""


class MinShape(BinaryShape, name="tosa.min_shape"):
    """The lesser numbers of two shapes, place by place."""


class Exp2Shape(UnaryShape, name="tosa.exp2_shape"):
    """Two to the power of each number."""


class Log2CeilShape(UnaryShape, name="tosa.log2_ceil_shape"):
    """The binary logarithm of each number, rounded up."""


class Log2FloorShape(UnaryShape, name="tosa.log2_floor_shape"):
    """The binary logarithm of each number, rounded down."""
