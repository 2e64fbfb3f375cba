"""Arithmetic on floats."""

from __future__ import annotations

from collections.abc import Collection

from irkit.define import (
    Commutative,
    Elementwise,
    FloatLike,
    Pure,
    SameOperandsAndResultType,
    Value,
    attribute,
    operand,
    returns,
)
from irkit.dialects.arith.attributes import FastMath


class FloatUnary(Pure, SameOperandsAndResultType, Elementwise):
    input: Value = operand(FloatLike, key="operand")
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class FloatBinary(Pure, SameOperandsAndResultType, Elementwise):
    lhs: Value = operand(FloatLike)
    rhs: Value = operand(FloatLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class NegF(FloatUnary, name="arith.negf"):
    """Flips the sign, of zeros and NaNs too.

    %r = arith.negf %x : f32
    """


class AddF(FloatBinary, Commutative, name="arith.addf"):
    """The rounded sum.

    %r = arith.addf %x, %y : f32
    """


class SubF(FloatBinary, name="arith.subf"):
    """The rounded difference.

    %r = arith.subf %x, %y : f32
    """


class MulF(FloatBinary, Commutative, name="arith.mulf"):
    """The rounded product.

    %r = arith.mulf %x, %y : f32
    """


class DivF(FloatBinary, name="arith.divf"):
    """The rounded quotient.

    %r = arith.divf %x, %y : f32
    """


class RemF(FloatBinary, name="arith.remf"):
    """The remainder with the sign of the dividend, as C's `fmod` gives it.

    %r = arith.remf %x, %y : f32
    """


class MaximumF(FloatBinary, Commutative, name="arith.maximumf"):
    """The larger operand, or NaN if either is NaN. +0 is larger than -0.

    %r = arith.maximumf %x, %y : f32
    """


class MinimumF(FloatBinary, Commutative, name="arith.minimumf"):
    """The smaller operand, or NaN if either is NaN. -0 is smaller than +0.

    %r = arith.minimumf %x, %y : f32
    """


class MaxNumF(FloatBinary, Commutative, name="arith.maxnumf"):
    """The larger operand, ignoring one that is NaN.

    %r = arith.maxnumf %x, %y : f32
    """


class MinNumF(FloatBinary, Commutative, name="arith.minnumf"):
    """The smaller operand, ignoring one that is NaN.

    %r = arith.minnumf %x, %y : f32
    """
