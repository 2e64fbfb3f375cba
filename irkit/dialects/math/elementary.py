"""Powers, roots, logarithms, and the trigonometric and error functions."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from irkit.define import (
    Elementwise,
    FloatLike,
    Pure,
    SameOperandsAndResultShape,
    SignlessIntegerLike,
    Value,
    attribute,
    operand,
    returns,
)
from irkit.dialects.arith import FloatBinary, FloatUnary
from irkit.dialects.arith.attributes import FastMath


class Sqrt(FloatUnary, name="math.sqrt"):
    """The square root, or NaN for a negative number.

    %r = math.sqrt %x : f32
    """


class Rsqrt(FloatUnary, name="math.rsqrt"):
    """One over the square root.

    %r = math.rsqrt %x : f32
    """


class Cbrt(FloatUnary, name="math.cbrt"):
    """The cube root, which keeps the sign.

    %r = math.cbrt %x : f32
    """


class PowF(FloatBinary, name="math.powf"):
    """The first operand to the power of the second.

    %r = math.powf %x, %y : f32
    """


class FPowI(Pure, SameOperandsAndResultShape, Elementwise, name="math.fpowi"):
    """A float to the power of a signed integer.

    %r = math.fpowi %x, %a : f32, i32
    """

    lhs: Value = operand(FloatLike.shared())
    rhs: Value = operand(SignlessIntegerLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike.shared())
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"


class Exp(FloatUnary, name="math.exp"):
    """e to the power of the operand.

    %r = math.exp %x : f32
    """


class Exp2(FloatUnary, name="math.exp2"):
    """2 to the power of the operand.

    %r = math.exp2 %x : f32
    """


class ExpM1(FloatUnary, name="math.expm1"):
    """`exp(x) - 1`, without the loss of precision near zero.

    %r = math.expm1 %x : f32
    """


class Log(FloatUnary, name="math.log"):
    """The logarithm to base e.

    %r = math.log %x : f32
    """


class Log2(FloatUnary, name="math.log2"):
    """The logarithm to base 2.

    %r = math.log2 %x : f32
    """


class Log10(FloatUnary, name="math.log10"):
    """The logarithm to base 10.

    %r = math.log10 %x : f32
    """


class Log1p(FloatUnary, name="math.log1p"):
    """`log(1 + x)`, without the loss of precision near zero.

    %r = math.log1p %x : f32
    """


class Sin(FloatUnary, name="math.sin"):
    """The sine of an angle in radians.

    %r = math.sin %x : f32
    """


class Cos(FloatUnary, name="math.cos"):
    """The cosine of an angle in radians.

    %r = math.cos %x : f32
    """


class SinCos(Pure, SameOperandsAndResultShape, Elementwise, name="math.sincos"):
    """The sine and the cosine at once, which some targets do faster than one by one.

    %sin, %cos = math.sincos %x : f32
    """

    input: Value = operand(FloatLike.shared(), key="operand")
    fastmath: Collection[str] = attribute(FastMath, default=())
    sin: Value = returns(FloatLike.shared())
    cos: Value = returns(FloatLike.shared())
    syntax = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)"

    def result_names(self) -> Sequence[str]:
        return "sin", "cos"


class Tan(FloatUnary, name="math.tan"):
    """The tangent of an angle in radians.

    %r = math.tan %x : f32
    """


class Asin(FloatUnary, name="math.asin"):
    """The angle, from -pi/2 to pi/2, that has this sine.

    %r = math.asin %x : f32
    """


class Acos(FloatUnary, name="math.acos"):
    """The angle, from 0 to pi, that has this cosine.

    %r = math.acos %x : f32
    """


class Atan(FloatUnary, name="math.atan"):
    """The angle, from -pi/2 to pi/2, that has this tangent.

    %r = math.atan %x : f32
    """


class Atan2(FloatBinary, name="math.atan2"):
    """The angle, from -pi to pi, of the point whose y is `lhs` and whose x is `rhs`.

    %r = math.atan2 %x, %y : f32
    """


class Sinh(FloatUnary, name="math.sinh"):
    """The hyperbolic sine.

    %r = math.sinh %x : f32
    """


class Cosh(FloatUnary, name="math.cosh"):
    """The hyperbolic cosine.

    %r = math.cosh %x : f32
    """


class Tanh(FloatUnary, name="math.tanh"):
    """The hyperbolic tangent.

    %r = math.tanh %x : f32
    """


class Asinh(FloatUnary, name="math.asinh"):
    """The inverse of `sinh`.

    %r = math.asinh %x : f32
    """


class Acosh(FloatUnary, name="math.acosh"):
    """The inverse of `cosh`, or NaN below 1.

    %r = math.acosh %x : f32
    """


class Atanh(FloatUnary, name="math.atanh"):
    """The inverse of `tanh`, or NaN outside -1 to 1.

    %r = math.atanh %x : f32
    """


class Erf(FloatUnary, name="math.erf"):
    """Gauss's error function.

    %r = math.erf %x : f32
    """


class Erfc(FloatUnary, name="math.erfc"):
    """`1 - erf(x)`, without the loss of precision for large operands.

    %r = math.erfc %x : f32
    """
