"""What each arithmetic op computes on one element. See `irkit.interpret.scalars`."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import arith
from irkit.interpret.constants import value_of
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.numbers import round_directed, rounder, signed, width_of
from irkit.interpret.scalars import Bits, Unsigned, kernel, scalar
from irkit.interpret.semantics import emits

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler

_ORDERS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


@emits(arith.Constant)
def constant(op: arith.Constant, code: Compiler) -> None:
    code.give_constant(value_of(op.value))


@scalar(arith.AddI)
def addi(a: int, b: int) -> int:
    return a + b


@scalar(arith.SubI)
def subi(a: int, b: int) -> int:
    return a - b


@scalar(arith.MulI)
def muli(a: int, b: int) -> int:
    return a * b


def _divisor(b: int | None) -> int:
    if not b:
        raise UndefinedBehavior("divides by poison" if b is None else "divides by zero")
    return b


def signed_divisor(a: int, b: int | None, width: int) -> int:
    if b == -1 and a == -1 << width - 1:
        raise UndefinedBehavior(f"overflows: it divides the smallest {width}-bit integer by -1")
    return _divisor(b)


@scalar(arith.DivUI)
def divui(a: Unsigned, b: Unsigned | None, *, exact: bool = False) -> int | None:
    quotient, rest = divmod(a, _divisor(b))
    return None if exact and rest else quotient


@scalar(arith.DivSI)
def divsi(a: int, b: int | None, *, width: int, exact: bool = False) -> int | None:
    quotient, rest = divmod(a, signed_divisor(a, b, width))
    return None if exact and rest else quotient + (quotient < 0 and rest != 0)


@scalar(arith.CeilDivUI)
def ceildivui(a: Unsigned, b: Unsigned | None) -> int:
    return -(-a // _divisor(b))


@scalar(arith.CeilDivSI)
def ceildivsi(a: int, b: int | None, *, width: int) -> int:
    return -(-a // signed_divisor(a, b, width))


@scalar(arith.FloorDivSI)
def floordivsi(a: int, b: int | None, *, width: int) -> int:
    return a // signed_divisor(a, b, width)


@scalar(arith.RemUI)
def remui(a: Unsigned, b: Unsigned | None) -> int:
    return a % _divisor(b)


@scalar(arith.RemSI)
def remsi(a: int, b: int | None) -> int:
    rest = abs(a) % abs(_divisor(b))
    return -rest if a < 0 else rest


@scalar(arith.AndI)
def andi(a: int, b: int) -> int:
    return a & b


@scalar(arith.OrI)
def ori(a: int, b: int, *, disjoint: bool = False) -> int | None:
    return None if disjoint and a & b else a | b


@scalar(arith.XOrI)
def xori(a: int, b: int) -> int:
    return a ^ b


@scalar(arith.ShLI)
def shli(a: int, by: Unsigned, *, width: int) -> int | None:
    return None if by >= width else a << by


@scalar(arith.ShRSI)
def shrsi(a: int, by: Unsigned, *, width: int, exact: bool = False) -> int | None:
    return None if by >= width or (exact and a % (1 << by)) else a >> by


@scalar(arith.ShRUI)
def shrui(a: Unsigned, by: Unsigned, *, width: int, exact: bool = False) -> int | None:
    return shrsi(a, by, width=width, exact=exact)


@scalar(arith.MaxSI)
def maxsi(a: int, b: int) -> int:
    return a if a > b else b


@scalar(arith.MaxUI)
def maxui(a: Unsigned, b: Unsigned) -> int:
    return a if a > b else b


@scalar(arith.MinSI)
def minsi(a: int, b: int) -> int:
    return a if a < b else b


@scalar(arith.MinUI)
def minui(a: Unsigned, b: Unsigned) -> int:
    return a if a < b else b


@scalar(arith.AddUIExtended)
def addui_extended(a: Unsigned, b: Unsigned, *, width: int) -> tuple[int, int]:
    return a + b, a + b >> width


@scalar(arith.MulSIExtended)
def mulsi_extended(a: int, b: int, *, width: int) -> tuple[int, int]:
    return a * b, a * b >> width


@scalar(arith.MulUIExtended)
def mului_extended(a: Unsigned, b: Unsigned, *, width: int) -> tuple[int, int]:
    return a * b, a * b >> width


@scalar(arith.CmpI)
def cmpi(a: int, b: int, *, predicate: str) -> Any:
    if predicate[0] == "u" and a ^ b < 0:
        a, b = b, a  # read as unsigned, a negative number is the larger
    return -_ORDERS[predicate[-2:]](a, b)


@scalar(arith.Select)
def select(condition: int, a: Any | None, b: Any | None) -> Any:
    return a if condition else b


# A double has more than twice the digits of any narrower format, so that rounding the result of
# one of these operations twice gives what rounding it once would.


@scalar(arith.NegF)
def negf(x: float) -> float:
    return -x


@scalar(arith.AddF)
def addf(x: float, y: float) -> float:
    return x + y


@scalar(arith.SubF)
def subf(x: float, y: float) -> float:
    return x - y


@scalar(arith.MulF)
def mulf(x: float, y: float) -> float:
    return x * y


@scalar(arith.DivF)
def divf(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


@scalar(arith.RemF)
def remf(x: float, y: float) -> float:
    return math.nan if y == 0 or math.isinf(x) else math.fmod(x, y)


def _zeros_ordered(x: float) -> tuple[float, float]:
    return x, math.copysign(1, x)


@scalar(arith.MaximumF)
def maximumf(x: float, y: float) -> float:
    return x + y if x != x or y != y else max(x, y, key=_zeros_ordered)


@scalar(arith.MinimumF)
def minimumf(x: float, y: float) -> float:
    return x + y if x != x or y != y else min(x, y, key=_zeros_ordered)


@scalar(arith.MaxNumF)
def maxnumf(x: float, y: float) -> float:
    return y if x != x else x if y != y else maximumf(x, y)


@scalar(arith.MinNumF)
def minnumf(x: float, y: float) -> float:
    return y if x != x else x if y != y else minimumf(x, y)


@scalar(arith.CmpF)
def cmpf(x: float, y: float, *, predicate: str) -> bool:
    if predicate.endswith(("true", "false")):
        return predicate.endswith("true")
    if x != x or y != y:
        return predicate[0] == "u"
    order = _ORDERS.get(predicate[1:])
    return order(x, y) if order else predicate == "ord"


@scalar(arith.ExtSI, arith.TruncI, arith.IndexCast, arith.SIToFP)
def from_signed(a: int) -> int:
    return a


@scalar(arith.ExtUI, arith.IndexCastUI, arith.UIToFP)
def from_unsigned(a: Unsigned, *, width: int, non_negative: bool = False) -> int | None:
    return None if non_negative and a >> width - 1 else a


@scalar(arith.ExtF, arith.TruncF)
def resize_float(x: float, *, target: ir.FloatType, rounding: str | None = None) -> float:
    if x != x:
        return x + x  # quiets a signalling NaN
    return round_directed(x, target, rounding) if rounding else x


def _power_of_two(scale: float) -> float:
    return rounder(ir.FloatType("f8E8M0FNU"))(scale)


@scalar(arith.ScalingExtF)
def scaling_extf(x: float, scale: float) -> float:
    return x * _power_of_two(scale)


@scalar(arith.ScalingTruncF)
def scaling_truncf(x: float, scale: float, *, target: ir.FloatType, rounding: str | None) -> float:
    return resize_float(x / _power_of_two(scale), target=target, rounding=rounding)


@scalar(arith.FPToSI)
def fptosi(x: float, *, target: ir.IntegerType) -> int | None:
    half = 1 << target.width >> 1
    return int(x) if -half - 1 < x < half else None


@scalar(arith.FPToUI)
def fptoui(x: float, *, target: ir.IntegerType) -> int | None:
    return int(x) if -1 < x < 1 << target.width else None


@scalar(arith.Bitcast)
def bitcast(x: Bits) -> Bits:
    return x


def _assign(old: Any | None, new: Any | None) -> Any:
    return new


_COMBINERS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (addi, addf, muli, mulf, andi, xori, maxsi, maxui, minsi, minui)},
    **{f.__name__: f for f in (maximumf, minimumf, maxnumf, minnumf)},
    "ori": ori,
    "or": ori,
    "and": andi,
    "xor": xori,
    "assign": _assign,
    "maxs": maxsi,
    "maxu": maxui,
    "mins": minsi,
    "minu": minui,
}


def _combining_function(kind: str, type: ir.Type) -> Callable[..., Any]:
    return _COMBINERS.get(kind) or _COMBINERS[kind + "if"[isinstance(type, ir.FloatType)]]


def combiner(kind: str, type: ir.Type) -> Callable[[Any, Any], Any]:
    """The function for a kind of reduction or atomic update, as any dialect spells it."""
    return kernel(_combining_function(kind, type), (type, type), (type,))


def neutral(kind: str, type: ir.Type) -> Any:
    """What a reduction of nothing gives."""
    function, lowest = _combining_function(kind, type), -(1 << width_of(type) >> 1)
    if isinstance(type, ir.FloatType):
        floats: dict[object, float] = {
            mulf: 1.0,
            maximumf: -math.inf,
            minimumf: math.inf,
            addf: 0.0,
        }
        return rounder(type)(floats.get(function, math.nan))
    integers: dict[object, int] = {muli: 1, andi: -1, minui: -1, maxsi: lowest, minsi: ~lowest}
    return signed(integers.get(function, 0), width_of(type))
