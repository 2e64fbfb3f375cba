"""Exact operations on floats: signs, rounding, clamping and classification."""

from __future__ import annotations

from collections.abc import Collection

from irkit.define import (
    BoolLike,
    Derived,
    Elementwise,
    FloatLike,
    Pure,
    SameOperandsAndResultType,
    Value,
    attribute,
    operand,
    returns,
)
from irkit.dialects.arith import FloatBinary, FloatUnary, bool_like
from irkit.dialects.arith.attributes import FastMath


class AbsF(FloatUnary, name="math.absf"):
    """Clears the sign.

    %r = math.absf %x : f32
    """


class CopySign(FloatBinary, name="math.copysign"):
    """The magnitude of the first operand with the sign of the second.

    %r = math.copysign %x, %y : f32
    """


class Ceil(FloatUnary, name="math.ceil"):
    """Rounds to a whole number, towards positive infinity.

    %r = math.ceil %x : f32
    """


class Floor(FloatUnary, name="math.floor"):
    """Rounds to a whole number, towards negative infinity.

    %r = math.floor %x : f32
    """


class Trunc(FloatUnary, name="math.trunc"):
    """Rounds to a whole number, towards zero.

    %r = math.trunc %x : f32
    """


class Round(FloatUnary, name="math.round"):
    """Rounds to the nearest whole number; halves go away from zero.

    %r = math.round %x : f32
    """


class RoundEven(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest whole number; halves go to the even one.

    %r = math.roundeven %x : f32
    """


class Fma(Pure, SameOperandsAndResultType, Elementwise, name="math.fma"):
    """`a * b + c`, rounded only once.

    %r = math.fma %x, %y, %x : f32
    """

    a: Value = operand(FloatLike)
    b: Value = operand(FloatLike)
    c: Value = operand(FloatLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class ClampF(Pure, SameOperandsAndResultType, Elementwise, name="math.clampf"):
    """The nearest number to `value` that lies between the bounds.

    %r = math.clampf %x to [%y, %y] : f32
    """

    value: Value = operand(FloatLike)
    min: Value = operand(FloatLike)
    max: Value = operand(FloatLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = """$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)?
        attr-dict `:` type($result)"""


class Classification(Pure, Elementwise):
    input: Value = operand(FloatLike, key="operand")
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(BoolLike)
    syntax = "$input attr-dict `:` type($input)"
    rules = (
        Derived(
            "result",
            "input",
            bool_like,
            "result type has i1 element type and same shape as operands",
        ),
    )


class IsFinite(Classification, name="math.isfinite"):
    """Whether it is neither infinite nor NaN.

    %r = math.isfinite %x : f32
    """


class IsInf(Classification, name="math.isinf"):
    """Whether it is an infinity of either sign.

    %r = math.isinf %x : f32
    """


class IsNaN(Classification, name="math.isnan"):
    """Whether it is not a number.

    %r = math.isnan %x : f32
    """


class IsNormal(Classification, name="math.isnormal"):
    """Whether it is finite, and neither zero nor subnormal.

    %r = math.isnormal %x : f32
    """
