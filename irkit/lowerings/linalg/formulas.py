"""What each elementwise op does to one element.

Where StableHLO defines a result and `arith` does not, the formula chooses around that case.
"""

from __future__ import annotations

import math
from operator import add, and_, invert, mul, neg, or_, sub, xor
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, chlo, stablehlo
from irkit.dialects.linalg.maps import element_of
from irkit.lowerings.linalg import special
from irkit.lowerings.linalg.scalars import Scalar, widened

if TYPE_CHECKING:
    from collections.abc import Callable

    Formula = Callable[..., Scalar]


def _function(name: str) -> Formula:
    return lambda x, *others: x.apply(name, *others)


def _in_f64(formula: Formula) -> Formula:
    return lambda *operands: formula(*[x.to(ir.f64) for x in operands]).to(operands[0].type)


def _harmless_divisor(x: Scalar, y: Scalar) -> tuple[Scalar, Scalar]:
    """Whether `y` is 0, and `y` with 1 wherever the division would be undefined."""
    is_bad = is_zero = y.equals(0)
    if not x.is_unsigned:
        is_bad = is_zero | (x.equals(1 << x.width - 1) & y.equals(-1))
    return is_zero, is_bad.choose(1, y)


def divide(x: Scalar, y: Scalar) -> Scalar:
    if not x.is_integer:
        return x / y
    is_zero, divisor = _harmless_divisor(x, y)
    return is_zero.choose(-1, x / divisor)


def remainder(x: Scalar, y: Scalar) -> Scalar:
    if not x.is_integer:
        return x % y
    is_zero, divisor = _harmless_divisor(x, y)
    return is_zero.choose(x, x % divisor)


def power(x: Scalar, y: Scalar) -> Scalar:
    if not x.is_integer:
        return x.apply("pow", y)
    # `math.ipowi` reads its exponent as signed, so it gets all but the lowest bit.
    root = x.apply("ipowi", y >> 1)
    result = root * root * (y & 1).equals(0).choose(1, x)
    return result if x.is_unsigned else ((y < 0) & abs(x).differs(1)).choose(0, result)


def high_half(x: Scalar, y: Scalar) -> Scalar:
    multiply = arith.MulUIExtended if x.is_unsigned else arith.MulSIExtended
    product = multiply.create([x.value, y.value], [x.value.type] * 2)
    return Scalar(x.rewriter, x.rewriter.insert(product).high, x.type)


def _unsigned(x: Scalar) -> Scalar:
    return x.read_as(ir.IntegerType(x.width, "u"))


def _shift(name: str) -> Formula:
    return lambda x, y: (_unsigned(y) < x.width).choose(x.apply(name, y), 0)


def maximum(x: Scalar, y: Scalar) -> Scalar:
    return (x >= y).choose(x, y) if x.is_complex else x.max(y)


def minimum(x: Scalar, y: Scalar) -> Scalar:
    return (x <= y).choose(x, y) if x.is_complex else x.min(y)


def sign(x: Scalar) -> Scalar:
    if x.is_complex:
        return x.apply("sign")
    if x.is_integer:
        return x.min(1) if x.is_unsigned else x.min(1).max(-1)
    return (abs(x) > 0).choose(x.like(1).apply("copysign", x), x)


def logistic(x: Scalar) -> Scalar:
    return (1 / (1 + (-x.to(widened(x.type))).apply("exp"))).to(x.type)


def next_after(x: Scalar, towards: Scalar) -> Scalar:
    grows = (x < towards).equals(x > 0)
    moved = grows.choose(x.bits + 1, x.bits - 1).bitcast(x.type)
    least = x.bits.like(1).bitcast(x.type).apply("copysign", towards)
    result = x.equals(towards).choose(towards, x.equals(0).choose(least, moved))
    return (x.differs(x) | towards.differs(towards)).choose(math.nan, result)


def in_total_order(x: Scalar) -> Scalar:
    """A float as an integer that ranks -NaN, -inf, -0, 0, inf and NaN in that order."""
    if not x.is_float:
        return x
    bits = x.bits
    return (bits < 0).choose(bits ^ (1 << x.width - 1) - 1, bits)


def compare(op: stablehlo.Compare, x: Scalar, y: Scalar) -> Scalar:
    if op.compare_type == "TOTALORDER":
        x, y = in_total_order(x), in_total_order(y)
    return x.compare(op.comparison_direction.lower(), y)


def reduce_precision(op: stablehlo.ReducePrecision, x: Scalar) -> Scalar:
    """Rounds the bits to even, and then flushes what the narrower exponent cannot hold."""
    assert isinstance(x.type, ir.FloatType)
    format, result = x.type.format, x
    if (dropped := format.mantissa_bits - op.mantissa_bits) > 0:
        bits = x.bits
        bits = (bits + ((bits >> dropped) & 1) + ((1 << dropped - 1) - 1)) & -(1 << dropped)
        result = bits.bitcast(x.type)
    if op.exponent_bits < format.exponent_bits:
        bias, size = (1 << op.exponent_bits - 1) - 1, abs(result)
        size = (size >= 2.0 ** (bias + 1)).choose(math.inf, size)
        result = (size < 2.0 ** (1 - bias)).choose(0, size).apply("copysign", x)
    return x.differs(x).choose(x, result)


_ON_REALS: dict[type[ir.Op], Formula] = {
    stablehlo.Remainder: remainder,
    stablehlo.And: and_,
    stablehlo.Or: or_,
    stablehlo.Xor: xor,
    stablehlo.Not: invert,
    stablehlo.ShiftLeft: _shift("shli"),
    stablehlo.ShiftRightLogical: _shift("shrui"),
    stablehlo.ShiftRightArithmetic: lambda x, y: x.apply("shrsi", _unsigned(y).min(x.width - 1)),
    stablehlo.Popcnt: _function("ctpop"),
    stablehlo.CountLeadingZeros: _function("ctlz"),
    stablehlo.Ceil: _function("ceil"),
    stablehlo.Floor: _function("floor"),
    stablehlo.RoundNearestAfz: _function("round"),
    stablehlo.RoundNearestEven: _function("roundeven"),
    stablehlo.Cbrt: _function("cbrt"),
    stablehlo.IsFinite: lambda x: x.apply("isfinite", type=ir.i1),
    stablehlo.Complex: Scalar.with_imaginary,
    chlo.Acos: _function("acos"),
    chlo.Acosh: _function("acosh"),
    chlo.Asin: _function("asin"),
    chlo.Asinh: _function("asinh"),
    chlo.Atan: _function("atan"),
    chlo.Atanh: _function("atanh"),
    chlo.Cosh: _function("cosh"),
    chlo.Sinh: _function("sinh"),
    chlo.Erf: _function("erf"),
    chlo.Erfc: _function("erfc"),
    chlo.IsInf: lambda x: x.apply("isinf", type=ir.i1),
    chlo.IsPosInf: lambda x: x.apply("isinf", type=ir.i1) & (x > 0),
    chlo.IsNegInf: lambda x: x.apply("isinf", type=ir.i1) & (x < 0),
    chlo.MulHi: high_half,
    chlo.NextAfter: next_after,
    chlo.ErfInv: _in_f64(special.erf_inv),
    chlo.Lgamma: _in_f64(special.lgamma),
    chlo.Digamma: _in_f64(special.digamma),
    chlo.Polygamma: _in_f64(special.polygamma),
    chlo.Zeta: _in_f64(special.zeta),
    chlo.BesselI1e: _in_f64(special.bessel_i1e),
}

_ON_COMPLEX_TOO: dict[type[ir.Op], Formula] = {
    stablehlo.Add: add,
    stablehlo.Subtract: sub,
    stablehlo.Multiply: mul,
    stablehlo.Divide: divide,
    stablehlo.Power: power,
    stablehlo.Maximum: maximum,
    stablehlo.Minimum: minimum,
    stablehlo.Clamp: lambda low, x, high: minimum(maximum(x, low), high),
    stablehlo.Select: Scalar.choose,
    stablehlo.Negate: neg,
    stablehlo.Abs: abs,
    stablehlo.Sign: sign,
    stablehlo.Real: lambda x: x.real,
    stablehlo.Imag: lambda x: x.imaginary,
    stablehlo.Logistic: logistic,
    stablehlo.Atan2: _function("atan2"),
    stablehlo.Sqrt: _function("sqrt"),
    stablehlo.Rsqrt: _function("rsqrt"),
    stablehlo.Exponential: _function("exp"),
    stablehlo.ExponentialMinusOne: _function("expm1"),
    stablehlo.Log: _function("log"),
    stablehlo.LogPlusOne: _function("log1p"),
    stablehlo.Sine: _function("sin"),
    stablehlo.Cosine: _function("cos"),
    stablehlo.Tan: _function("tan"),
    stablehlo.Tanh: _function("tanh"),
    chlo.Tan: _function("tan"),
    chlo.Square: lambda x: x * x,
    chlo.Conj: lambda x: x.apply("conj") if x.is_complex else x,
}

_GIVEN_THE_OP: dict[type[ir.Op], Formula] = {
    stablehlo.Compare: compare,
    stablehlo.ReducePrecision: reduce_precision,
    stablehlo.Convert: lambda op, x: x.to(element_of(op.result)),
}

ELEMENTWISE = (*_ON_REALS, *_ON_COMPLEX_TOO, *_GIVEN_THE_OP)


def formula_of(op: ir.Op) -> Formula | None:
    """None for an op that is not elementwise, or that has no formula for complex numbers."""
    if formula := _GIVEN_THE_OP.get(type(op)):
        return lambda *operands: formula(op, *operands)
    if any(isinstance(element_of(value), ir.ComplexType) for value in op.operands):
        return _ON_COMPLEX_TOO.get(type(op))
    return _ON_COMPLEX_TOO.get(type(op)) or _ON_REALS.get(type(op))
