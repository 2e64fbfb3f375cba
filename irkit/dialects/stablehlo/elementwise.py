"""The ops that work on each element by itself."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import Commutative, Enum, Pure, Value, attribute, kinds, operand, returns
from irkit.dialects.stablehlo.attributes import (
    Axes,
    ComparisonTypeAttr,
    DirectionAttr,
    ResultAccuracy,
)
from irkit.dialects.stablehlo.families import (
    Checked,
    Inferred,
    check_elements,
    common_shape,
    element,
    part_type,
    require,
    shape,
    tensor,
)
from irkit.dialects.stablehlo.fields import (
    Bits,
    Booleans,
    Complexes,
    Floats,
    Inexact,
    Integers,
    Numbers,
    Tensor,
    implied,
    record,
)
from irkit.dialects.stablehlo.syntax import SIGNATURE

_ONE_TYPE = ' attr-dict `:` custom<OneType>("1", type($input), type($result))'


class Pointwise(Pure):
    """An element of the result depends only on the operands' elements at the same place."""

    def common_shape(self) -> Axes:
        return common_shape("the shapes of its operands", *map(shape, self._operands))


class Uniform(Pointwise, Inferred):
    """Its operands have one type, and the result has their shape."""

    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return type

    def infer(self) -> ir.Type:
        check_elements("its operands", *self._operands)
        return tensor(self.common_shape(), self.result_element(element(self._operands[0])))


class Unary(Uniform):
    input: Value = operand(Numbers, key="operand")
    result: Value = returns(Tensor)
    syntax = "$input" + _ONE_TYPE


class Rounding(Unary):
    input: Value = operand(Floats, key="operand")


class Counting(Unary):
    input: Value = operand(Integers, key="operand")


class Approximate(Unary):
    input: Value = operand(Inexact, key="operand")
    result_accuracy: ResultAccuracy = implied(record(ResultAccuracy), ResultAccuracy())


class ToReal(Unary):
    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return part_type(type)


class Binary(Uniform):
    lhs: Value = operand(Tensor)
    rhs: Value = operand(Tensor)
    result: Value = returns(Tensor)
    syntax = """$lhs `,` $rhs attr-dict `:`
        custom<OneType>("2", type($lhs), type($rhs), type($result))"""


class Arithmetic(Binary):
    lhs: Value = operand(Numbers)


class Bitwise(Binary, Commutative):
    lhs: Value = operand(Bits)


class Shift(Binary):
    lhs: Value = operand(Integers)


class Not(Unary, name="stablehlo.not"):
    """Flips each bit.

    %r = stablehlo.not %n : tensor<4xi32>
    """

    input: Value = operand(Bits, key="operand")


class Atan2(Binary, name="stablehlo.atan2"):
    """The angle of the point (rhs, lhs).

    %r = stablehlo.atan2 %u, %u : tensor<4xf32>
    """

    lhs: Value = operand(Inexact)


class IsFinite(Rounding, name="stablehlo.is_finite"):
    """Whether it is neither infinite nor NaN.

    %r = stablehlo.is_finite %u : (tensor<4xf32>) -> tensor<4xi1>
    """

    syntax = "$input" + SIGNATURE

    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return ir.i1


class Complex(Binary, name="stablehlo.complex"):
    """A complex number, from its parts.

    %r = stablehlo.complex %u, %u : tensor<4xcomplex<f32>>
    """

    lhs: Value = operand(Floats)
    result: Value = returns(Complexes)
    syntax = (
        "$lhs `,` $rhs attr-dict `:` custom<ComplexTypes>(type($lhs), type($rhs), type($result))"
    )

    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return ir.ComplexType(type)


class ReducePrecision(Rounding, name="stablehlo.reduce_precision"):
    """Rounds to a narrower float format, and keeps the type.

    %r = stablehlo.reduce_precision %u, format = e5m10 : tensor<4xf32>
    """

    exponent_bits: int = attribute(kinds.Int32.where("whose value is positive", lambda n: n > 0))
    mantissa_bits: int = attribute(
        kinds.Int32.where("whose value is non-negative", lambda n: n >= 0)
    )
    syntax = (
        "$input `,` `format` `=` custom<FloatFormat>($exponent_bits, $mantissa_bits)" + _ONE_TYPE
    )


class Compare(Binary, name="stablehlo.compare"):
    """Compares elements. `TOTALORDER` puts -0 below +0, and NaNs beyond the infinities.

    %r = stablehlo.compare LT, %u, %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    """

    comparison_direction: str = attribute(Enum(DirectionAttr, "a direction", bare=True))
    compare_type: str | None = attribute(Enum(ComparisonTypeAttr, "an order", True), default=None)
    syntax = "$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)?" + SIGNATURE

    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return ir.i1


def _shape_with_scalars(whole: Sequence[Value], maybe_scalar: Sequence[Value]) -> Axes:
    shapes = [*map(shape, whole), *filter(None, map(shape, maybe_scalar))]
    return common_shape("the shapes of its operands", *shapes)


class Select(Pointwise, Inferred, name="stablehlo.select"):
    """`on_true` where `pred` holds, and `on_false` elsewhere. `pred` may be a scalar.

    %r = stablehlo.select %pred, %u, %u : tensor<i1>, tensor<4xf32>
    """

    pred: Value = operand(Booleans)
    on_true: Value = operand(Tensor)
    on_false: Value = operand(Tensor)
    result: Value = returns(Tensor)
    syntax = """$pred `,` $on_true `,` $on_false attr-dict `:`
        custom<SelectTypes>(type($pred), type($on_true), type($on_false), type($result))"""

    def infer(self) -> ir.Type:
        check_elements("both choices", self.on_true, self.on_false)
        return tensor(_shape_with_scalars(self._operands[1:], [self.pred]), element(self.on_true))


class Clamp(Pointwise, Inferred, name="stablehlo.clamp"):
    """minimum(maximum(input, min), max). Either bound may be a scalar.

    %r = stablehlo.clamp %s, %u, %s
        : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    """

    min: Value = operand(Tensor)
    input: Value = operand(Tensor, key="operand")
    max: Value = operand(Tensor)
    result: Value = returns(Tensor)
    syntax = """$min `,` $input `,` $max attr-dict `:`
        custom<OneType>("3", type($min), type($input), type($max), type($result))"""

    def infer(self) -> ir.Type:
        check_elements("its operands", *self._operands)
        return tensor(_shape_with_scalars([self.input], [self.min, self.max]), element(self.input))


class Conversion(Pointwise, Checked):
    input: Value = operand(Tensor, key="operand")
    result: Value = returns(Tensor)
    syntax = "$input" + _ONE_TYPE

    def check(self) -> None:
        common_shape("the shapes of operand and result", shape(self.input), shape(self.result))


class Convert(Conversion, name="stablehlo.convert"):
    """The same number in another type. Floats become integers by rounding towards zero.

    %r = stablehlo.convert %u : (tensor<4xf32>) -> tensor<4xi32>
    """


class UniformQuantize(Conversion, name="stablehlo.uniform_quantize"):
    """Converts to a quantized type.

    %r = stablehlo.uniform_quantize %u
        : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 0.5>>
    """


class UniformDequantize(Conversion, name="stablehlo.uniform_dequantize"):
    """Converts from a quantized type.

    %q = stablehlo.uniform_quantize %s : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.5>>
    %r = stablehlo.uniform_dequantize %q : (tensor<!quant.uniform<i8:f32, 0.5>>) -> tensor<f32>
    """


def bit_width(type: ir.Type) -> int | None:
    part = part_type(type)
    if not isinstance(part, ir.IntegerType | ir.FloatType | ir.IndexType):
        return None
    return part.width * (1 if part is type else 2)


class BitcastConvert(Pure, Checked, name="stablehlo.bitcast_convert"):
    """The same bits as another type. The narrower side has one more dimension, at the end.

    %r = stablehlo.bitcast_convert %u : (tensor<4xf32>) -> tensor<4x4xi8>
    """

    input: Value = operand(Tensor, key="operand")
    result: Value = returns(Tensor)
    syntax = "$input" + SIGNATURE

    def check(self) -> None:
        sides = self.input, self.result
        is_complex = {isinstance(element(side), ir.ComplexType) for side in sides}
        require(len(is_complex) == 1, "cannot convert between real and complex types")
        if not all(bit_width(element(side)) for side in sides):
            return
        (few, narrow), (many, wide) = sorted((bit_width(element(v)) or 1, shape(v)) for v in sides)
        require(many % few == 0, f"cannot divide elements of {many} bits into ones of {few}")
        common_shape("the shapes, in bits,", narrow, wide + (many // few,) * (many != few))
