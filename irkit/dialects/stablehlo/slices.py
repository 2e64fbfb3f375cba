"""Slicing and padding."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import Invalid, Value, attribute, operand, variadic
from irkit.dialects.stablehlo.attributes import Axes
from irkit.dialects.stablehlo.families import (
    Inferred,
    check_elements,
    check_lengths,
    element,
    require,
    shape,
    spell_shape,
    tensor,
)
from irkit.dialects.stablehlo.fields import Dims, Scalar, ScalarInteger, Sizes, Tensor
from irkit.dialects.stablehlo.shapes import Rearranging, check_shape_operand
from irkit.dialects.stablehlo.syntax import SIGNATURE


def sliced_shape(sizes: Axes, starts: Axes, limits: Axes, strides: Axes) -> list[int]:
    check_lengths(len(sizes), start_indices=starts, limit_indices=limits, strides=strides)
    found = []
    for size, start, limit, stride in zip(sizes, starts, limits, strides, strict=True):
        require(stride > 0, f"expects positive strides, but got {stride}")
        if not 0 <= start <= limit or limit > size != ir.DYNAMIC:
            raise Invalid(
                f"cannot take {start}:{limit} from a tensor of shape {spell_shape(sizes)}"
            )
        found.append(-((start - limit) // stride))
    return found


def padded_shape(sizes: Axes, low: Axes, high: Axes, interior: Axes) -> list[int]:
    check_lengths(
        len(sizes), edge_padding_low=low, edge_padding_high=high, interior_padding=interior
    )
    found = []
    for size, before, after, between in zip(sizes, low, high, interior, strict=True):
        require(between >= 0, f"expects no negative interior padding, but got {between}")
        total = before + size + max(size - 1, 0) * between + after
        require(size == ir.DYNAMIC or total >= 0, f"pads size {size} to the negative size {total}")
        found.append(size if size == ir.DYNAMIC else total)
    return found


def check_fits(what: str, part: Sequence[int], whole: Axes) -> None:
    check_lengths(len(whole), **{what: part})
    for size, most in zip(part, whole, strict=True):
        if size != ir.DYNAMIC and (size < 0 or size > most != ir.DYNAMIC):
            raise Invalid(f"expects {what} {spell_shape(part)} to fit in {spell_shape(whole)}")


class Slice(Rearranging, Inferred, name="stablehlo.slice"):
    """`input[start:limit:stride]` along each dimension.

    %r = stablehlo.slice %u [0:4:2] : (tensor<4xf32>) -> tensor<2xf32>
    """

    start_indices: Axes = attribute(Dims)
    limit_indices: Axes = attribute(Dims)
    strides: Axes = attribute(Dims)
    syntax = "$input custom<SliceRanges>($start_indices, $limit_indices, $strides)" + SIGNATURE

    def infer(self) -> ir.Type:
        sizes = sliced_shape(
            shape(self.input), self.start_indices, self.limit_indices, self.strides
        )
        return tensor(sizes, element(self.input))


def _of_unknown_sizes(input: Value, lists: Sequence[Value]) -> ir.Type:
    for sizes in lists:
        check_shape_operand(sizes, len(shape(input)))
    return tensor([ir.DYNAMIC] * len(shape(input)), element(input))


class RealDynamicSlice(Rearranging, Inferred, name="stablehlo.real_dynamic_slice"):
    """A `slice` whose ranges are operands.

    %r = stablehlo.real_dynamic_slice %u, %size, %size, %size
        : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    """

    start_indices: Value = operand(Sizes)
    limit_indices: Value = operand(Sizes)
    strides: Value = operand(Sizes)
    syntax = "$input `,` $start_indices `,` $limit_indices `,` $strides" + SIGNATURE

    def infer(self) -> ir.Type:
        return _of_unknown_sizes(self.input, self._operands[1:])

    def is_speculatable(self) -> bool:
        return False


def _check_starts(input: Value, starts: Sequence[Value]) -> None:
    check_lengths(len(shape(input)), start_indices=starts)
    if starts:
        check_elements("start_indices", *starts)


class DynamicSlice(Rearranging, Inferred, name="stablehlo.dynamic_slice"):
    """A block of fixed size. Its start is moved as far as it takes for the block to fit.

    %r = stablehlo.dynamic_slice %u, %k, sizes = [2]
        : (tensor<4xf32>, tensor<i32>) -> tensor<2xf32>
    """

    start_indices: Sequence[Value] = variadic(ScalarInteger)
    slice_sizes: Axes = attribute(Dims)
    syntax = (
        "$input `,` custom<OperandsThenComma>($start_indices) `sizes` `=` $slice_sizes" + SIGNATURE
    )

    def infer(self) -> ir.Type:
        _check_starts(self.input, self.start_indices)
        check_fits("slice_sizes", self.slice_sizes, shape(self.input))
        return tensor(self.slice_sizes, element(self.input))


class DynamicUpdateSlice(Rearranging, Inferred, name="stablehlo.dynamic_update_slice"):
    """`input` with a block replaced. Its start is moved as far as it takes for the block to fit.

    %r = stablehlo.dynamic_update_slice %n, %size, %k
        : (tensor<4xi32>, tensor<1xi32>, tensor<i32>) -> tensor<4xi32>
    """

    update: Value = operand(Tensor)
    start_indices: Sequence[Value] = variadic(ScalarInteger)
    syntax = "$input `,` $update (`,` $start_indices^)?" + SIGNATURE

    def infer(self) -> ir.Type:
        _check_starts(self.input, self.start_indices)
        check_elements("operand and update", self.input, self.update)
        check_fits("the update's shape", shape(self.update), shape(self.input))
        return tensor(shape(self.input), element(self.input))


class Pad(Rearranging, Inferred, name="stablehlo.pad"):
    """Puts a value before, after and between the elements. Negative padding cuts.

    %r = stablehlo.pad %u, %s, low = [1], high = [0], interior = [1]
        : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
    """

    padding_value: Value = operand(Scalar)
    edge_padding_low: Axes = attribute(Dims)
    edge_padding_high: Axes = attribute(Dims)
    interior_padding: Axes = attribute(Dims)
    syntax = (
        """$input `,` $padding_value `,` `low` `=` $edge_padding_low `,`
        `high` `=` $edge_padding_high `,` `interior` `=` $interior_padding"""
        + SIGNATURE
    )

    def infer(self) -> ir.Type:
        check_elements("operand and padding_value", self.input, self.padding_value)
        amounts = self.edge_padding_low, self.edge_padding_high, self.interior_padding
        return tensor(padded_shape(shape(self.input), *amounts), element(self.input))


class DynamicPad(Rearranging, Inferred, name="stablehlo.dynamic_pad"):
    """A `pad` whose amounts are operands.

    %r = stablehlo.dynamic_pad %u, %s, %size, %size, %size
        : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    """

    padding_value: Value = operand(Scalar)
    edge_padding_low: Value = operand(Sizes)
    edge_padding_high: Value = operand(Sizes)
    interior_padding: Value = operand(Sizes)
    syntax = (
        """$input `,` $padding_value `,`
        $edge_padding_low `,` $edge_padding_high `,` $interior_padding"""
        + SIGNATURE
    )

    def infer(self) -> ir.Type:
        check_elements("operand and padding_value", self.input, self.padding_value)
        return _of_unknown_sizes(self.input, self._operands[2:])

    def is_speculatable(self) -> bool:
        return False
