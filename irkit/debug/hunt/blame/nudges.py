"""Ops that move a float by a unit or two in the last place, at random.

Put where the IR leaves rounding open, they show how far its results may stray: a sum in another
order is the exact sum of terms that are each a little off.
"""

from __future__ import annotations

import math
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret.numbers import rounder
from irkit.interpret.scalars import scalar
from irkit.interpret.tensors.kernels import on_arrays

if TYPE_CHECKING:
    from collections.abc import Callable

_UNITS = 2

signs: ContextVar[Callable[[tuple[int, ...]], Any]] = ContextVar("signs")
"""Gives 1 or -1 for each element of a shape."""


def _step(shape: tuple[int, ...], type: ir.FloatType) -> Any:
    return signs.get()(shape) * _UNITS * 2.0**-type.format.mantissa_bits


@scalar("irkit.nudge")
def nudge(x: float, *, source: ir.FloatType) -> float:
    if not x or not math.isfinite(x):
        return x
    least_normal = 2.0 ** (1 - source.format.bias)
    return x + max(abs(x), least_normal) * float(_step((), source))


@on_arrays(nudge)
def nudge_all(x: Any, *, source: ir.FloatType) -> Any:
    return x * (1 + _step(x.shape, source)).astype(x.dtype)


@scalar("irkit.nudge_complex")
def nudge_complex(z: Any, *, source: ir.ComplexType) -> Any:
    """The error of a part is relative to the whole, and C leaves the signs of some zeros open."""
    part = source.element
    assert isinstance(part, ir.FloatType)
    if None in z:
        return z
    size = math.hypot(*z)
    moved = [rounder(part)(x + size * float(_step((), part))) for x in z]
    return tuple(moved if 0 < size < math.inf else map(either_zero, z))


@scalar("irkit.either_zero")
def either_zero(x: float) -> float:
    return x or math.copysign(0, signs.get()(()))


@on_arrays(either_zero)
def either_zeros(x: Any) -> Any:
    return np.where(x == 0, np.copysign(0, signs.get()(x.shape)).astype(x.dtype), x)


def _size_and_bias(x: Any, type: Any) -> tuple[float, int]:
    """Of a float, or of the larger part of a complex number."""
    part: Any = type.element if isinstance(type, ir.ComplexType) else type
    return np.abs(np.array(x, float)).max(), part.format.bias  # poison reads as NaN


@scalar("irkit.if_moderate")
def if_moderate(x: Any, *, source: ir.Type) -> Any:
    """Where an infinity ends up, or a product that overflows, depends on the algorithm."""
    size, bias = _size_and_bias(x, source)
    return x if size < 2.0 ** (bias / 2) else None


@scalar("irkit.may_flush")
def may_flush(x: Any, *, source: ir.Type) -> Any:
    """`1 / (1 + exp(-x))` overflows about where its result turns subnormal."""
    size, bias = _size_and_bias(x, source)
    if size < 2.0 ** (1 - bias) and signs.get()(()) < 0:
        return (0.0, 0.0) if isinstance(source, ir.ComplexType) else 0.0
    return x


@scalar("irkit.either_operand")
def either_operand(x: float, a: float, b: float) -> float:
    """For a maximum or minimum of two zeros."""
    return (a if signs.get()(()) > 0 else b) if a == b else x


def _is_sum(x: Any, a: Any, b: Any) -> Any:
    return (x - a == b) & (x - b == a)


def _halves(x: Any) -> tuple[Any, Any]:
    scaled = x * (2.0**27 + 1)
    return (high := scaled - (scaled - x)), x - high


def _is_product(x: Any, a: Any, b: Any) -> Any:
    """Halves of doubles multiply exactly, and so give what a product has lost."""
    (p, q), (r, s) = _halves(a), _halves(b)
    return (a * b == x) & (p * r - x + p * s + q * r + q * s == 0)


IF_ROUNDED: dict[str, Callable[[Any, Any, Any], Any]] = {
    "arith.addf": _is_sum,
    "arith.subf": lambda x, a, b: _is_sum(x, a, -b),
    "arith.mulf": _is_product,
    "arith.divf": lambda x, a, b: _is_product(a, x, b),
    "arith.truncf": lambda x, a, _: x == a,
}
"""Whether a result is exact, from it and its operands as doubles."""


def _declare_if_rounded(name: str, is_exact: Callable[[Any, Any, Any], Any]) -> None:
    @scalar(f"irkit.if_rounded.{name}")
    def if_rounded(x: float, a: float, b: float, *, source: ir.FloatType) -> float:
        return x if is_exact(x, a, b) else nudge(x, source=source)

    @on_arrays(if_rounded)
    def where_rounded(x: Any, a: Any, b: Any, *, source: ir.FloatType) -> Any:
        doubles = (each.astype(float) for each in (x, a, b))
        return np.where(is_exact(*doubles), x, nudge_all(x, source=source))


for _pair in IF_ROUNDED.items():
    _declare_if_rounded(*_pair)
