"""Functions of integers."""

from __future__ import annotations

from irkit.define import (
    Elementwise,
    Pure,
    SameOperandsAndResultType,
    SignlessIntegerLike,
    Value,
    operand,
    returns,
)
from irkit.dialects.arith import IntegerBinary


class IntegerUnary(Pure, SameOperandsAndResultType, Elementwise):
    input: Value = operand(SignlessIntegerLike, key="operand")
    result: Value = returns(SignlessIntegerLike)
    syntax = "$input attr-dict `:` type($result)"


class AbsI(IntegerUnary, name="math.absi"):
    """The magnitude of a signed integer. The most negative one stays as it is.

    %r = math.absi %a : i32
    """


class CountLeadingZeros(IntegerUnary, name="math.ctlz"):
    """How many zero bits stand above the highest one bit; the width, for zero.

    %r = math.ctlz %a : i32
    """


class CountTrailingZeros(IntegerUnary, name="math.cttz"):
    """How many zero bits stand below the lowest one bit; the width, for zero.

    %r = math.cttz %a : i32
    """


class CtPop(IntegerUnary, name="math.ctpop"):
    """How many bits are set.

    %r = math.ctpop %a : i32
    """


class IPowI(Pure, IntegerBinary, name="math.ipowi"):
    """A signed integer to the power of another, wrapping on overflow.

    %r = math.ipowi %a, %b : i32
    """
