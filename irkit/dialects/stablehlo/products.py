"""Sums of products: matrix products and convolutions. The result's element type is free."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irkit import ir
from irkit.define import Invalid, NoEffects, Value, attribute, kinds, operand, returns
from irkit.dialects.stablehlo.attributes import Axes, ConvDimensions, DotAlgorithm, DotDimensions
from irkit.dialects.stablehlo.families import (
    Checked,
    check_axes,
    check_lengths,
    common_shape,
    require,
    shape,
    without,
)
from irkit.dialects.stablehlo.fields import (
    Dims,
    Integers,
    Pairs,
    Precisions,
    Switches,
    Tensor,
    record,
)
from irkit.dialects.stablehlo.reductions import check_shapes
from irkit.dialects.stablehlo.syntax import SIGNATURE
from irkit.dialects.stablehlo.windows import Padding, Window

_Positive = kinds.Int64.where("whose value is positive", lambda count: count > 0)


class Product(NoEffects, Checked):
    lhs: Value = operand(Tensor)
    rhs: Value = operand(Tensor)
    precision_config: Sequence[str] | None = attribute(Precisions, default=None, kw_only=True)
    result: Value = returns(Tensor)

    def verify(self) -> None:
        require(len(self.precision_config or ()) <= 2, "expects at most two precisions")


def product_shape(numbers: DotDimensions, lhs: Axes, rhs: Axes) -> list[int]:
    batch = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
    summed = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
    check_axes("the batching and contracting dimensions of lhs", batch[0] + summed[0], len(lhs))
    check_axes("the batching and contracting dimensions of rhs", batch[1] + summed[1], len(rhs))
    _, sizes = (
        common_shape(f"the {what} sizes", [lhs[i] for i in left], [rhs[i] for i in right])
        for what, (left, right) in (("contracting", summed), ("batching", batch))
    )
    return [*sizes, *without(lhs, batch[0] + summed[0]), *without(rhs, batch[1] + summed[1])]


class DotGeneral(Product, name="stablehlo.dot_general"):
    """A batched product. The result has the batch dimensions, then the rest of lhs and of rhs.

    %r = stablehlo.dot_general %t, %t, contracting_dims = [1] x [0]
        : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    dot_dimension_numbers: DotDimensions = attribute(record(DotDimensions))
    algorithm: DotAlgorithm | None = attribute(record(DotAlgorithm), default=None, kw_only=True)
    syntax = (
        """$lhs `,` $rhs `,`
        custom<DotSettings>($dot_dimension_numbers, $precision_config, $algorithm)"""
        + SIGNATURE
    )

    def check(self) -> None:
        sizes = product_shape(self.dot_dimension_numbers, shape(self.lhs), shape(self.rhs))
        check_shapes(self._results, sizes)


class Dot(Product, name="stablehlo.dot"):
    """The product of vectors or matrices.

    %r = stablehlo.dot %u, %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
    """

    syntax = "$lhs `,` $rhs (`,` `precision` `=` $precision_config^)?" + SIGNATURE

    @property
    def dot_dimension_numbers(self) -> DotDimensions:
        return DotDimensions((), (), (len(shape(self.lhs)) - 1,), (0,))

    def check(self) -> None:
        shapes = shape(self.lhs), shape(self.rhs)
        require({*map(len, shapes)} <= {1, 2}, "expects vectors or matrices")
        check_shapes(self._results, product_shape(self.dot_dimension_numbers, *shapes))


class Summation(NoEffects):
    einsum_config: str = attribute(kinds.String)
    result: Value = returns(Tensor)

    def verify(self) -> None:
        terms = self.einsum_config.partition("->")[0].count(",") + 1
        is_formula = re.fullmatch(r"[A-Za-z., ]*(->[A-Za-z. ]*)?", self.einsum_config)
        require(is_formula and terms == len(self._operands), "expects a term for each operand")


class Einsum(Summation, name="stablehlo.einsum"):
    """A product in Einstein's notation, such as `ab,bc->ac`.

    %r = stablehlo.einsum %u, %u, config = "a,a->" : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
    """

    lhs: Value = operand(Tensor)
    rhs: Value = operand(Tensor)
    syntax = "$lhs `,` $rhs `,` `config` `=` $einsum_config" + SIGNATURE


class UnaryEinsum(Summation, name="stablehlo.unary_einsum"):
    """A sum or transposition in Einstein's notation, such as `ab->a`.

    %r = stablehlo.unary_einsum %t, config = "ab->a" : (tensor<8x8xf32>) -> tensor<8xf32>
    """

    input: Value = operand(Tensor, key="operand")
    syntax = "$input `,` `config` `=` $einsum_config" + SIGNATURE


class Convolving(Product):
    dimension_numbers: ConvDimensions = attribute(record(ConvDimensions))
    feature_group_count: int = attribute(_Positive)
    batch_group_count: int = attribute(_Positive)
    window_strides: Axes | None = attribute(Dims, default=None, kw_only=True)
    lhs_dilation: Axes | None = attribute(Dims, default=None, kw_only=True)
    rhs_dilation: Axes | None = attribute(Dims, default=None, kw_only=True)
    window_reversal: Axes | None = attribute(Switches, default=None, kw_only=True)

    def window_for(self, kernel: Sequence[int], padding: Padding | None) -> Window:
        """Along the spatial dimensions, given the kernel's shape."""
        sizes = tuple([kernel[axis] for axis in self.dimension_numbers.kernel_spatial_dimensions])
        dilations = self.lhs_dilation, self.rhs_dilation
        return Window.of(len(sizes), sizes, self.window_strides, padding, *dilations)

    def check_with(self, padding: Padding | None, is_padding_known: bool = True) -> None:
        rank, ordered = len(shape(self.lhs)), []
        values = self.lhs, self.rhs, self.result
        for value, order in zip(values, self.dimension_numbers.orders, strict=True):
            require(len(shape(value)) == rank, "expects operands and result of one rank")
            check_lengths(rank, **{"each layout": order})
            check_axes("each layout", order, rank)
            ordered.append([shape(value)[axis] for axis in order])
        (batch, features, *space), (inputs, outputs, *_), declared = ordered
        groups, batches = self.feature_group_count, self.batch_group_count
        require(1 in (groups, batches), "cannot group both features and batches")
        shares = []
        for size, count in ((batch, batches), (features, groups), (outputs, groups * batches)):
            if size != ir.DYNAMIC and size % count:
                raise Invalid(f"cannot divide size {size} among {count} groups")
            shares.append(size if size == ir.DYNAMIC else size // count)
        common_shape("the input features of a group and of the kernel", shares[1:2], [inputs])
        check_lengths(len(space), window_reversal=self.window_reversal or space)
        places = self.window_for(shape(self.rhs), padding).places(space)
        inferred = [shares[0], outputs, *(places if is_padding_known else declared[2:])]
        common_shape("the inferred and declared batch, features and space", inferred, declared)


class Convolution(Convolving, name="stablehlo.convolution"):
    """The product of a kernel with each place of a window that slides over `lhs`.

    %r = stablehlo.convolution(%t, %t) dim_numbers = [b, f]x[i, o]->[b, f], window = {}
        {batch_group_count = 1, feature_group_count = 1}
        : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    padding: Padding | None = attribute(Pairs, default=None, kw_only=True)
    syntax = (
        """`(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<ConvLayouts>($dimension_numbers) `,`
        `window` `=` `{` custom<WindowSettings>($window_strides, $padding, $lhs_dilation,
        $rhs_dilation, $window_reversal) `}`"""
        + SIGNATURE
    )

    @property
    def window(self) -> Window:
        return self.window_for(shape(self.rhs), self.padding)

    def check(self) -> None:
        self.check_with(self.padding)


class DynamicConv(Convolving, name="stablehlo.dynamic_conv"):
    """A `convolution` whose padding is an operand.

    %edges = stablehlo.constant dense<> : tensor<0x2xi32>
    %r = "stablehlo.dynamic_conv"(%t, %t, %edges) {batch_group_count = 1,
        feature_group_count = 1, dimension_numbers = #stablehlo.conv<[b, f]x[i, o]->[b, f]>}
        : (tensor<8x8xf32>, tensor<8x8xf32>, tensor<0x2xi32>) -> tensor<8x8xf32>
    """

    padding: Value = operand(Integers)

    def check(self) -> None:
        self.check_with(None, is_padding_known=False)
        common_shape("the shape of padding", shape(self.padding), (len(shape(self.lhs)) - 2, 2))
