"""The ops that make tensors, or change their shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    ConstantLike,
    NoEffects,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    variadic,
)
from irkit.dialects.stablehlo.attributes import Axes
from irkit.dialects.stablehlo.families import (
    Checked,
    Inferred,
    check_axes,
    check_elements,
    check_lengths,
    common_shape,
    element,
    require,
    shape,
    tensor,
    without,
)
from irkit.dialects.stablehlo.fields import Dims, Numbers, ScalarInteger, Sizes, Tensor, implied
from irkit.dialects.stablehlo.syntax import SIGNATURE


class Literal(ConstantLike, Inferred):
    value: ir.ElementsAttr = attribute(kinds.ConstantValue)
    result: Value = returns(Tensor, key="output")
    syntax = "attr-dict $value"

    def infer(self) -> ir.Type:
        return self.value.type

    def verify(self) -> None:
        require(isinstance(self.value, ir.ElementsAttr), "expects its value to be a tensor")

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        return cls(value) if isinstance(value, ir.ElementsAttr) and value.type is type else None


class Constant(Literal, name="stablehlo.constant"):
    """A tensor that is written out.

    %r = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
    """

    def result_names(self) -> Sequence[str]:
        return ("c" if isinstance(element(self.result), ir.IntegerType) else "cst",)


def check_shape_operand(sizes: Value, rank: int) -> None:
    common_shape("the length of a list of sizes and the rank", shape(sizes), (rank,))


class Iota(Pure, Checked, name="stablehlo.iota"):
    """Each element is its own index along one dimension.

    %r = stablehlo.iota dim = 0 : tensor<4xi32>
    """

    iota_dimension: int = attribute(kinds.Int64)
    result: Value = returns(Numbers, key="output")
    syntax = "`dim` `=` $iota_dimension attr-dict `:` type($result)"

    def check(self) -> None:
        check_axes("iota_dimension", [self.iota_dimension], len(shape(self.result)))
        require(ir.DYNAMIC not in shape(self.result), "expects a result of static shape")


class DynamicIota(NoEffects, Checked, name="stablehlo.dynamic_iota"):
    """An `iota` whose shape is an operand.

    %r = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
    """

    output_shape: Value = operand(Sizes)
    iota_dimension: int = attribute(kinds.Int64)
    result: Value = returns(Numbers)
    syntax = "$output_shape `,` `dim` `=` $iota_dimension" + SIGNATURE

    def check(self) -> None:
        check_axes("iota_dimension", [self.iota_dimension], len(shape(self.result)))
        check_shape_operand(self.output_shape, len(shape(self.result)))


class Rearranging(NoEffects):
    """The result has the element type of `input`."""

    input: Value = operand(Tensor, key="operand")
    result: Value = returns(Tensor)

    def is_speculatable(self) -> bool:
        types = ir.types_of((*self._operands, self.result))
        return all(isinstance(type, ir.TensorType) and type.is_static for type in types)


class Reshaping(Rearranging, Checked):
    def check(self) -> None:
        check_elements("operand and result", self.input, self.result)
        old, new = shape(self.input), shape(self.result)
        if ir.DYNAMIC not in old + new and math.prod(old) != math.prod(new):
            raise ir.Invalid(f"cannot make {math.prod(new)} elements out of {math.prod(old)}")


class Reshape(Reshaping, name="stablehlo.reshape"):
    """The same elements, in row-major order, in another shape.

    %r = stablehlo.reshape %u : (tensor<4xf32>) -> tensor<2x2xf32>
    """

    syntax = "$input" + SIGNATURE

    def check(self) -> None:
        require(ir.DYNAMIC not in shape(self.result), "expects a result of static shape")
        super().check()


class DynamicReshape(Reshaping, name="stablehlo.dynamic_reshape"):
    """A `reshape` whose shape is an operand.

    %r = stablehlo.dynamic_reshape %t, %size : (tensor<8x8xf32>, tensor<1xi32>) -> tensor<?xf32>
    """

    output_shape: Value = operand(Sizes)
    syntax = "$input `,` $output_shape" + SIGNATURE

    def check(self) -> None:
        check_shape_operand(self.output_shape, len(shape(self.result)))
        super().check()


def _check_broadcast(input: Value, result: Value, axes: Axes) -> None:
    check_elements("operand and result", input, result)
    old, new = shape(input), shape(result)
    check_lengths(len(old), broadcast_dimensions=axes)
    check_axes("broadcast_dimensions", axes, len(new))
    for size, axis in zip(old, axes, strict=True):
        if size not in (1, ir.DYNAMIC) and new[axis] not in (size, ir.DYNAMIC):
            raise ir.Invalid(
                f"cannot broadcast size {size} to size {new[axis]} of dimension {axis}"
            )


class BroadcastInDim(Rearranging, Checked, name="stablehlo.broadcast_in_dim"):
    """Dimension `i` becomes `broadcast_dimensions[i]`, and elements repeat to fill the result.

    %r = stablehlo.broadcast_in_dim %u, dims = [0] : (tensor<4xf32>) -> tensor<4x3xf32>
    """

    broadcast_dimensions: Axes = attribute(Dims)
    syntax = "$input `,` `dims` `=` $broadcast_dimensions" + SIGNATURE

    def check(self) -> None:
        _check_broadcast(self.input, self.result, self.broadcast_dimensions)


class DynamicBroadcastInDim(Rearranging, Checked, name="stablehlo.dynamic_broadcast_in_dim"):
    """A `broadcast_in_dim` whose shape is an operand.

    %r = stablehlo.dynamic_broadcast_in_dim %s, %size, dims = []
        : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
    """

    output_dimensions: Value = operand(Sizes)
    broadcast_dimensions: Axes = attribute(Dims)
    known_expanding_dimensions: Axes | None = implied(Dims)
    known_nonexpanding_dimensions: Axes | None = implied(Dims)
    syntax = "$input `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions" + SIGNATURE

    def check(self) -> None:
        _check_broadcast(self.input, self.result, self.broadcast_dimensions)
        check_shape_operand(self.output_dimensions, len(shape(self.result)))
        known = (self.known_expanding_dimensions or ()) + (self.known_nonexpanding_dimensions or ())
        check_axes("the known dimensions", known, len(shape(self.input)))


class Broadcast(Rearranging, Inferred, name="stablehlo.broadcast"):
    """Repeats a tensor along new leading dimensions.

    %r = stablehlo.broadcast %u, sizes = [3] : (tensor<4xf32>) -> tensor<3x4xf32>
    """

    broadcast_sizes: Axes = attribute(Dims)
    syntax = "$input `,` `sizes` `=` $broadcast_sizes" + SIGNATURE

    def infer(self) -> ir.Type:
        require(min(self.broadcast_sizes, default=0) >= 0, "expects no negative size")
        return tensor(self.broadcast_sizes + shape(self.input), element(self.input))


class Transpose(Rearranging, Inferred, name="stablehlo.transpose"):
    """Dimension `i` of the result is dimension `permutation[i]` of the operand.

    %r = stablehlo.transpose %t, dims = [1, 0] : (tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    permutation: Axes = attribute(Dims)
    syntax = "$input `,` `dims` `=` $permutation" + SIGNATURE

    def infer(self) -> ir.Type:
        sizes = shape(self.input)
        check_lengths(len(sizes), permutation=self.permutation)
        check_axes("permutation", self.permutation, len(sizes))
        return tensor([sizes[axis] for axis in self.permutation], element(self.input))


class Reverse(Rearranging, Inferred, name="stablehlo.reverse"):
    """Reverses the order of elements along some dimensions.

    %r = stablehlo.reverse %u, dims = [0] : tensor<4xf32>
    """

    dimensions: Axes = attribute(Dims)
    syntax = """$input `,` `dims` `=` $dimensions attr-dict `:`
        custom<OneType>("1", type($input), type($result))"""

    def infer(self) -> ir.Type:
        check_axes("dimensions", self.dimensions, len(shape(self.input)))
        return tensor(shape(self.input), element(self.input))


class Concatenate(Pure, Inferred, name="stablehlo.concatenate"):
    """Joins tensors along one dimension.

    %r = stablehlo.concatenate %u, %u, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
    """

    inputs: Sequence[Value] = variadic(Tensor)
    dimension: int = attribute(kinds.Int64)
    result: Value = returns(Tensor)
    syntax = "custom<OperandsThenComma>($inputs) `dim` `=` $dimension" + SIGNATURE

    def infer(self) -> ir.Type:
        require(self.inputs, "expects at least one operand")
        check_elements("its operands", *self.inputs)
        shapes, axis = list(map(shape, self.inputs)), self.dimension
        for sizes in shapes:
            check_axes("dimension", [axis], len(sizes))
        rest = common_shape("the other dimensions", *[without(s, [axis]) for s in shapes])
        parts = [sizes[axis] for sizes in shapes]
        total = ir.DYNAMIC if ir.DYNAMIC in parts else sum(parts)
        return tensor((*rest[:axis], total, *rest[axis:]), element(self.inputs[0]))


class GetDimensionSize(Pure, Inferred, name="stablehlo.get_dimension_size"):
    """The size of one dimension.

    %r = stablehlo.get_dimension_size %u, dim = 0 : (tensor<4xf32>) -> tensor<i32>
    """

    input: Value = operand(Tensor, key="operand")
    dimension: int = attribute(kinds.Int64)
    result: Value = returns(ScalarInteger)
    syntax = "$input `,` `dim` `=` $dimension" + SIGNATURE

    def infer(self) -> ir.Type:
        check_axes("dimension", [self.dimension], len(shape(self.input)))
        return tensor((), ir.i32)


class SetDimensionSize(Rearranging, Inferred, name="stablehlo.set_dimension_size"):
    """Gives one dimension a dynamic size, of at most the size that it has.

    %r = stablehlo.set_dimension_size %u, %k, dim = 0
        : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
    """

    size: Value = operand(ScalarInteger)
    dimension: int = attribute(kinds.Int64)
    syntax = "$input `,` $size `,` `dim` `=` $dimension" + SIGNATURE

    def infer(self) -> ir.Type:
        sizes = list(shape(self.input))
        check_axes("dimension", [self.dimension], len(sizes))
        sizes[self.dimension] = ir.DYNAMIC
        return tensor(sizes, element(self.input))
