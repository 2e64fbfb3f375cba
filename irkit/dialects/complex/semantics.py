"""What each op computes. At run time a complex number is the pair of its parts.

Products, quotients and `abs` round each step, as their lowerings do. Other functions are computed
in double precision with C's special cases, and are then rounded.
"""

from __future__ import annotations

import math
from builtins import complex as Number
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import complex as ops
from irkit.dialects.arith.semantics import divf
from irkit.interpret.constants import value_of
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import reinterpret
from irkit.interpret.numbers import is_wide_float, rounder
from irkit.interpret.scalars import BROKEN_BY, scalar
from irkit.interpret.semantics import computes, emits

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from irkit.interpret.compiler import Compiler

    Rounder = Callable[[float], float]

_POISON = None, None


@emits(ops.Constant)
def constant(op: ops.Constant, code: Compiler) -> None:
    code.give_constant(tuple(map(value_of, op.value)))


@scalar(ops.Create)
def create(real: Any | None, imaginary: Any | None) -> Any:
    return real, imaginary


@scalar(ops.Re)
def real_part(z: Any) -> Any:
    return z[0]


@scalar(ops.Im)
def imaginary_part(z: Any) -> Any:
    return z[1]


@computes(ops.Bitcast)
def bitcast(input: Any | None, input_type: ir.Type, result_type: ir.Type) -> Any:
    if input_type is result_type:
        return input
    source, target = ops.part_type(input_type), ops.part_type(result_type)
    if source is input_type:
        return tuple(reinterpret([input], source, target))
    return reinterpret(input or _POISON, source, target)[0]


def _unit(x: float) -> float:
    return math.copysign(math.isinf(x), x)


def divide(z: Number, w: Number, fit: Rounder = float) -> Number:
    """Smith's method, which squares nothing, and then C's rules for zeros and infinities."""
    a, b, c, d = z.real, z.imag, w.real, w.imag
    if fit(fit(abs(a) + abs(b)) + fit(abs(c) + abs(d))) == math.inf:
        a, b, c, d = (fit(x / 2) for x in (a, b, c, d))
    if abs(c) < abs(d):
        a, b, c, d = b, -a, d, -c
    ratio = fit(divf(d, c))
    norm = fit(c + fit(d * ratio))
    x, y = divf(fit(a + fit(b * ratio)), norm), divf(fit(b - fit(a * ratio)), norm)
    if x == x or y == y:
        return Number(x, y)
    a, b, c, d = z.real, z.imag, w.real, w.imag
    if w == 0:
        return Number(divf(a, c), divf(b, c))
    if np.isinf(z) and np.isfinite(w):
        a, b, scale = _unit(a), _unit(b), math.inf
    elif np.isinf(w) and np.isfinite(z):
        c, d, scale = _unit(c), _unit(d), 0.0
    else:
        return Number(x, y)
    return Number(scale * fit(a * c + b * d), scale * fit(b * c - a * d))


def _log1p(z: Number) -> Any:
    x, y = z.real, z.imag
    if not (abs(x) < 0.5 and abs(y) < 0.5):
        return np.log(Number(1 + x, y))
    return Number(math.log1p(x * (2 + x) + y * y) / 2, math.atan2(y, 1 + x))


def _expm1(z: Number) -> Any:
    whole = np.exp(z)
    return np.expm1(z) if abs(z.real) < 1 else Number(whole.real - 1, whole.imag)


def _power(z: Number, w: Number) -> Any:
    if w == 0 or (z == 0 and w.real > 0):
        return Number(w == 0)
    return np.exp(w * np.log(z))


def _sign(z: Number) -> Number:
    parts = np.array((z.real, z.imag))
    if np.isfinite(z):
        parts /= abs(parts).max()  # or the size could overflow
    return Number(*parts / np.hypot(*parts)) if z else z


def _atan2(z: Number, w: Number) -> Any:
    parts = z.real, z.imag, w.real, w.imag
    exponent = math.frexp(max(map(abs, parts)))[1]
    a, b, c, d = (math.ldexp(x, -exponent) for x in parts)  # or the squares could overflow
    z, w = Number(a, b), Number(c, d)
    turn = np.log(divide(Number(w.real - z.imag, w.imag + z.real), np.sqrt(z * z + w * w)))
    return Number(turn.imag, -turn.real)


_FUNCTIONS: dict[type[ir.Op], Callable[..., Any]] = {
    ops.Equal: lambda z, w: -(z == w),
    ops.NotEqual: lambda z, w: -(z != w),
    ops.Angle: lambda z: math.atan2(z.imag, z.real),
    ops.Add: Number.__add__,
    ops.Sub: Number.__sub__,
    ops.Pow: _power,
    ops.PowI: _power,
    ops.Atan2: _atan2,
    ops.Neg: Number.__neg__,
    ops.Conj: Number.conjugate,
    ops.Sign: _sign,
    ops.Sqrt: np.sqrt,
    ops.Rsqrt: lambda z: divide(Number(1), Number(np.sqrt(z))),
    ops.Exp: np.exp,
    ops.Expm1: _expm1,
    ops.Log: np.log,
    ops.Log1p: _log1p,
    ops.Sin: np.sin,
    ops.Cos: np.cos,
    ops.Tan: np.tan,
    ops.Tanh: np.tanh,
}


def _multiply(z: Number, w: Number, fit: Rounder) -> Number:
    a, b, c, d = z.real, z.imag, w.real, w.imag
    return Number(fit(a * c) - fit(b * d), fit(a * d) + fit(b * c))


def _magnitude(z: Number, fit: Rounder) -> float:
    if np.isinf(z):
        return math.inf
    x, y = abs(z.real), abs(z.imag)
    large, small = (y, x) if x < y else (x, y)
    ratio = 1.0 if large == small else fit(divf(small, large))
    return large * fit(math.sqrt(fit(fit(ratio * ratio) + 1)))


_STEPWISE: dict[type[ir.Op], Callable[..., Any]] = {
    ops.Mul: _multiply,
    ops.Div: divide,
    ops.Abs: _magnitude,
}


def _compute(
    kind: type[ir.Op], operands: Sequence[Any], source: ir.Type, flags: Collection[str] | None
) -> Any:
    element = ops.part_type(source)
    assert isinstance(element, ir.FloatType)
    if is_wide_float(element):
        raise Unsupported(f"cannot be computed exactly in '{element}'")
    poison = None if issubclass(kind, ops.Comparison | ops.ToFloat) else _POISON
    pairs = [x if isinstance(x, tuple) else (x, 0) for x in operands]
    if any(None in pair for pair in pairs):
        return poison
    numbers, fit = [Number(*pair) for pair in pairs], rounder(element)
    with np.errstate(all="ignore"):
        value = _STEPWISE[kind](*numbers, fit) if kind in _STEPWISE else _FUNCTIONS[kind](*numbers)
    if issubclass(kind, ops.Comparison):
        return value
    # The sign of a fresh NaN depends on the host's processor; a run must not.
    parts = tuple([fit(float(x)) if x == x else math.nan for x in (value.real, value.imag)])
    for flag, test in BROKEN_BY.items():
        if flags and flag in flags and any(test(x) for pair in (parts, *pairs) for x in pair):
            return poison
    return parts if poison else parts[0]


def _register(kind: type[ir.Op]) -> None:
    def unary(z: Any | None, *, source: ir.Type, fastmath: Any) -> Any:
        return _compute(kind, [z], source, fastmath)

    def binary(z: Any | None, w: Any | None, *, source: ir.Type, fastmath: Any = None) -> Any:
        return _compute(kind, [z, w], source, fastmath)

    scalar(kind)(unary if issubclass(kind, ops.OfOne) else binary)


for _kind in *_STEPWISE, *_FUNCTIONS:
    _register(_kind)
