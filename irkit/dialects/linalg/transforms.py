"""Ops that take several loop nests to compute: softmax and the Winograd transforms."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyShaped,
    Constraint,
    DestinationStyle,
    Holds,
    IntEnum,
    Invalid,
    RankedTensor,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    variadic_returns,
)
from irkit.dialects.linalg.maps import shape_of
from irkit.ir.shaped import compatible_shapes, compatible_sizes

_OPERANDS = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"


def _same_element(summary: str) -> tuple[Holds]:
    def test(op: ir.Op) -> bool:
        return len({ir.element_type(value.type) for value in op.operands}) == 1

    return (Holds(f"{summary} have same element type", test),)


def _ranked(rank: int) -> Constraint:
    return RankedTensor.where(f"{rank}D tensor of any type values", lambda type: type.rank == rank)


class Softmax(DestinationStyle, name="linalg.softmax"):
    """`exp(x - max(x)) / sum(exp(x - max(x)))`, along one dimension.

    linalg.softmax dimension(0) ins(%row : memref<8xf32>) outs(%row : memref<8xf32>)
    """

    input: Value = operand(AnyShaped)
    output: Value = operand(AnyShaped)
    dimension: int = attribute(kinds.Int64)
    outputs: Sequence[Value] = variadic_returns(RankedTensor, key="result")
    syntax = f"attr-dict `dimension` `(` $dimension `)` {_OPERANDS} (`->` type($outputs)^)?"
    rules = _same_element("input and output")

    def init_positions(self) -> range:
        return range(1, 2)

    def own_effects(self) -> int:
        return ir.NO_EFFECT if self.is_on_tensors else ir.READ | ir.WRITE

    def verify(self) -> None:
        if not compatible_shapes(ir.types_of(self.operands)):
            raise Invalid("incompatible output shape")
        if not 0 <= self.dimension < len(shape_of(self.input)):
            raise Invalid("incorrect dimension specified")


class Winograd(DestinationStyle):
    """A step of the convolution F(m, r), which makes tiles of m outputs with a filter of size r."""

    input: Value = operand(_ranked(4))
    output: Value = operand(_ranked(4))
    fmr: str = attribute(IntEnum("F_2_3 F_4_3 F_2_5", type=ir.i32))
    result: Value = returns(_ranked(4))
    syntax = f"attr-dict `fmr` `(` $fmr `)` {_OPERANDS} `->` type($result)"
    effects = ir.NO_EFFECT

    def init_positions(self) -> range:
        return range(1, 2)

    @property
    def sizes(self) -> tuple[int, int]:
        """m and r."""
        _, m, r = self.fmr.split("_")
        return int(m), int(r)

    def verify_output(self, *shape: int) -> None:
        if not compatible_sizes(shape, shape_of(self.output)):
            raise Invalid("the output shape is not expected")


class WinogradFilterTransform(Winograd, name="linalg.winograd_filter_transform"):
    """`G x filter x transpose(G)`, from the layout (F, H, W, C) to (H, W, C, F).

    func.func @f(%in: tensor<2x3x3x5xf32>, %out: tensor<4x4x5x2xf32>) {
      %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%in : tensor<2x3x3x5xf32>)
          outs(%out : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
      return
    }
    """

    rules = _same_element("all of {filter, output}")

    def verify(self) -> None:
        (m, r), (filters, height, width, channels) = self.sizes, shape_of(self.input)
        for what, size in ("height", height), ("width", width):
            if size not in (r, 1):
                raise Invalid(f"expect filter {what} either equals to r or 1")
        if height == width == 1:
            raise Invalid("expect either filter height or width equals to r")
        self.verify_output(
            *[m + r - 1 if x == r else 1 for x in (height, width)], channels, filters
        )


class WinogradInputTransform(Winograd, name="linalg.winograd_input_transform"):
    """`transpose(B) x tile x B` for each tile, from the layout (N, H, W, C) to
    (H, W, tile's row, tile's column, N, C).

    func.func @f(%in: tensor<1x4x4x5xf32>, %out: tensor<4x4x1x1x1x5xf32>) {
      %r = linalg.winograd_input_transform fmr(F_2_3) ins(%in : tensor<1x4x4x5xf32>)
          outs(%out : tensor<4x4x1x1x1x5xf32>) -> tensor<4x4x1x1x1x5xf32>
      return
    }
    """

    output: Value = operand(_ranked(6))
    result: Value = returns(_ranked(6))
    rules = _same_element("all of {input, output}")

    def verify(self) -> None:
        (m, r), (batch, *image, channels) = self.sizes, shape_of(self.input)
        insides, counts = [], []
        for size, inside in zip(image, shape_of(self.output), strict=False):
            is_whole = inside == 1 and size != ir.DYNAMIC
            insides.append(1 if is_whole else m + r - 1)
            counts.append(size if is_whole or size == ir.DYNAMIC else (size - (r - 1)) // m)
        self.verify_output(*insides, *counts, batch, channels)


class WinogradOutputTransform(Winograd, name="linalg.winograd_output_transform"):
    """Adds `transpose(A) x tile x A` for each tile to the init, from the layout
    (H, W, tile's row, tile's column, N, F) to (N, H, W, F).

    func.func @f(%in: tensor<4x4x1x1x1x2xf32>, %out: tensor<1x2x2x2xf32>) {
      %r = linalg.winograd_output_transform fmr(F_2_3) ins(%in : tensor<4x4x1x1x1x2xf32>)
          outs(%out : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
      return
    }
    """

    input: Value = operand(_ranked(6))
    rules = _same_element("all of {value, output}")

    def verify(self) -> None:
        (m, r), shape = self.sizes, shape_of(self.input)
        image = []
        for what, inside, count in zip(("height", "width"), shape, shape[2:], strict=False):
            if ir.DYNAMIC in (inside, count):
                image.append(ir.DYNAMIC)
            elif inside in (1, m + r - 1):
                image.append(count if inside == 1 else m * count)
            else:
                raise Invalid(f"expect input {what} equals to input tile size")
        self.verify_output(shape[4], *image, shape[5])
