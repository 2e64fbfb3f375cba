"""What each math op computes on one element.

Transcendental functions come from the host's C library in double precision, and are then rounded.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import math as ops
from irkit.dialects.arith.semantics import divf, maximumf, minimumf
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.numbers import rounder
from irkit.interpret.scalars import Unsigned, scalar

if TYPE_CHECKING:
    from collections.abc import Callable


def _total(
    function: Callable[[float], float], poles: dict[float, float] | None = None, odd: bool = False
) -> Callable[[float], float]:
    """The function as C has it: where Python raises, it gives an infinity or NaN."""

    def total(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return (poles or {}).get(x, math.nan)
        except OverflowError:
            return math.copysign(math.inf, x) if odd else math.inf

    return total


def _integral(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def _round_away(x: float) -> int:
    return math.trunc(abs(x)) + (abs(x) % 1 >= 0.5)


_LOGARITHM_POLE = {0.0: -math.inf}
sqrt, sin, cos = _total(math.sqrt), _total(math.sin), _total(math.cos)

for _op, _function in {
    ops.Sqrt: sqrt,
    ops.Cbrt: _total(math.cbrt),
    ops.Exp: _total(math.exp),
    ops.Exp2: _total(math.exp2),
    ops.ExpM1: _total(math.expm1),
    ops.Log: _total(math.log, _LOGARITHM_POLE),
    ops.Log2: _total(math.log2, _LOGARITHM_POLE),
    ops.Log10: _total(math.log10, _LOGARITHM_POLE),
    ops.Log1p: _total(math.log1p, {-1.0: -math.inf}),
    ops.Sin: sin,
    ops.Cos: cos,
    ops.Tan: _total(math.tan),
    ops.Asin: _total(math.asin),
    ops.Acos: _total(math.acos),
    ops.Atan: _total(math.atan),
    ops.Sinh: _total(math.sinh, odd=True),
    ops.Cosh: _total(math.cosh),
    ops.Tanh: _total(math.tanh),
    ops.Asinh: _total(math.asinh),
    ops.Acosh: _total(math.acosh),
    ops.Atanh: _total(math.atanh, {1.0: math.inf, -1.0: -math.inf}),
    ops.Erf: _total(math.erf),
    ops.Erfc: _total(math.erfc),
    ops.AbsF: _total(math.fabs),
    ops.Ceil: _integral(math.ceil),
    ops.Floor: _integral(math.floor),
    ops.Trunc: _integral(math.trunc),
    ops.Round: _integral(_round_away),
    ops.RoundEven: _integral(round),
}.items():
    scalar(_op)(_function)


@scalar(ops.Rsqrt)
def rsqrt(x: float, *, target: ir.FloatType) -> float:
    """Rounded twice, as every lowering of it is."""
    return divf(1.0, rounder(target)(sqrt(x)))


@scalar(ops.SinCos)
def sincos(x: float) -> tuple[float, float]:
    return sin(x), cos(x)


@scalar(ops.Atan2)
def atan2(y: float, x: float) -> float:
    return math.atan2(y, x)


@scalar(ops.PowF)
def powf(x: float, y: float) -> float:
    try:
        return math.pow(x, y)
    except (ValueError, OverflowError):
        if x < 0 and y % 1:
            return math.nan
        return math.copysign(math.inf, x) if y % 2 == 1 else math.inf


@scalar(ops.FPowI)
def fpowi(x: float, power: int) -> float:
    size = powf(abs(x), float(max(-(2**64), min(power, 2**64))))
    return math.copysign(size, x) if power % 2 else size


@scalar(ops.CopySign)
def copysign(x: float, sign: float) -> float:
    return math.copysign(x, sign)


@scalar(ops.Fma)
def fma(a: float, b: float, c: float, *, target: ir.FloatType) -> float | Fraction:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    near = a * b + c
    if target.width <= 32:
        # The product is exact. A sum that is rounded to an odd double can be rounded again.
        error = math.fsum((a * b, c, -near))
        is_odd = near / math.ulp(near) % 2
        return math.nextafter(near, error * math.inf) if error and not is_odd else near
    return Fraction(a) * Fraction(b) + Fraction(c) or near  # a fraction has no -0


@scalar(ops.ClampF)
def clampf(x: float, low: float, high: float) -> float | None:
    return None if low > high else maximumf(minimumf(x, high), low)


@scalar(ops.IsFinite)
def isfinite(x: float) -> bool:
    return math.isfinite(x)


@scalar(ops.IsInf)
def isinf(x: float) -> bool:
    return math.isinf(x)


@scalar(ops.IsNaN)
def isnan(x: float) -> bool:
    return x != x


@scalar(ops.IsNormal)
def isnormal(x: float, *, source: ir.FloatType) -> bool:
    return source.format.decode(1 << source.format.mantissa_bits) <= abs(x) < math.inf


@scalar(ops.AbsI)
def absi(a: int) -> int:
    return abs(a)


@scalar(ops.CountLeadingZeros)
def ctlz(a: Unsigned, *, width: int) -> int:
    return width - a.bit_length()


@scalar(ops.CountTrailingZeros)
def cttz(a: int, *, width: int) -> int:
    return (a & -a).bit_length() - 1 if a else width


@scalar(ops.CtPop)
def ctpop(a: Unsigned) -> int:
    return a.bit_count()


@scalar(ops.IPowI)
def ipowi(a: int, power: int, *, width: int) -> int:
    if power >= 0:
        return pow(a, power, 1 << width)
    if a == 0:
        raise UndefinedBehavior("raises zero to a negative power")
    return 0 if abs(a) > 1 else a if power % 2 else 1
