"""Floating-point arithmetic."""

from __future__ import annotations

import math

from irkit.dialects import arith
from irkit.dialects.arith.semantics.integers import ORDERS
from irkit.interpret.scalars import scalar

# A double has more than twice the digits of any narrower format, so that rounding the result of
# one of these operations twice gives what rounding it once would.


@scalar(arith.NegF, inline=True)
def negf(x: float) -> float:
    return -x


@scalar(arith.AddF, inline=True)
def addf(x: float, y: float) -> float:
    return x + y


@scalar(arith.SubF, inline=True)
def subf(x: float, y: float) -> float:
    return x - y


@scalar(arith.MulF, inline=True)
def mulf(x: float, y: float) -> float:
    return x * y


@scalar(arith.DivF, inline=True)
def divf(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


@scalar(arith.RemF)
def remf(x: float, y: float) -> float:
    return math.nan if y == 0 or math.isinf(x) else math.fmod(x, y)


def _zeros_ordered(x: float) -> tuple[float, float]:
    return x, math.copysign(1, x)


@scalar(arith.MaximumF, inline=True)
def maximumf(x: float, y: float) -> float:
    if x > y or y > x:
        return x if x > y else y
    return x + y if x != x or y != y else max(x, y, key=_zeros_ordered)


@scalar(arith.MinimumF, inline=True)
def minimumf(x: float, y: float) -> float:
    if x < y or y < x:
        return x if x < y else y
    return x + y if x != x or y != y else min(x, y, key=_zeros_ordered)


@scalar(arith.MaxNumF, inline=True)
def maxnumf(x: float, y: float) -> float:
    return y if x != x else x if y != y else maximumf(x, y)


@scalar(arith.MinNumF, inline=True)
def minnumf(x: float, y: float) -> float:
    return y if x != x else x if y != y else minimumf(x, y)


@scalar(arith.CmpF, inline=True)
def cmpf(x: float, y: float, *, predicate: str) -> bool:
    if predicate.endswith(("true", "false")):
        return predicate.endswith("true")
    if x != x or y != y:
        return predicate[0] == "u"
    order = ORDERS.get(predicate[1:])
    return order(x, y) if order else predicate == "ord"
