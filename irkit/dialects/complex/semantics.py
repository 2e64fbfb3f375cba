"""What each op computes. At run time a complex number is the pair of its parts.

Functions are computed in double precision with C's special cases, and are then rounded.
"""

from __future__ import annotations

import math
from builtins import complex as Number
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.define.enums import promises_of
from irkit.dialects import complex as ops
from irkit.dialects.arith.semantics import divf
from irkit.interpret.constants import value_of
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import reinterpret
from irkit.interpret.numbers import is_wide_float, rounder
from irkit.interpret.semantics import computes, emits

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler

_POISON = None, None


@emits(ops.Constant)
def constant(op: ops.Constant, code: Compiler) -> None:
    code.give_constant(tuple(map(value_of, op.value)))


@computes(ops.Create)
def create(real: Any | None, imaginary: Any | None) -> Any:
    return real, imaginary


@computes(ops.Re, ops.Im)
def part(op: ir.Op, input: Any | None) -> Any:
    return (input or _POISON)[isinstance(op, ops.Im)]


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


def divide(z: Number, w: Number) -> Number:
    """Smith's method, which squares nothing, and then C's rules for zeros and infinities."""
    a, b, c, d = z.real, z.imag, w.real, w.imag
    if max(map(abs, (a, b, c, d))) > 2.0**1022:
        a, b, c, d = a / 2, b / 2, c / 2, d / 2
    if abs(c) < abs(d):
        a, b, c, d = b, -a, d, -c
    ratio = divf(d, c)
    x, y = divf(a + b * ratio, c + d * ratio), divf(b - a * ratio, c + d * ratio)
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
    return Number(scale * (a * c + b * d), scale * (b * c - a * d))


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


def _atan2(z: Number, w: Number) -> Any:
    turn = np.log(divide(Number(w.real - z.imag, w.imag + z.real), np.sqrt(z * z + w * w)))
    return Number(turn.imag, -turn.real)


_FUNCTIONS: dict[type[ir.Op], Callable[..., Any]] = {
    ops.Equal: lambda z, w: -(z == w),
    ops.NotEqual: lambda z, w: -(z != w),
    ops.Abs: lambda z: np.hypot(z.real, z.imag),
    ops.Angle: lambda z: math.atan2(z.imag, z.real),
    ops.Add: Number.__add__,
    ops.Sub: Number.__sub__,
    ops.Div: divide,
    ops.Pow: _power,
    ops.PowI: _power,
    ops.Atan2: _atan2,
    ops.Neg: Number.__neg__,
    ops.Conj: Number.conjugate,
    ops.Sign: lambda z: Number(*np.divide((z.real, z.imag), np.hypot(z.real, z.imag))) if z else z,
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


@emits(ops.Mul, *_FUNCTIONS)
def function(op: ir.Op, code: Compiler) -> None:
    element, result = ops.part_type(op.operands[0].type), op.results[0].type
    assert isinstance(element, ir.FloatType)
    if is_wide_float(element):
        raise Unsupported(f"cannot be computed exactly in '{element}'")
    fit, flags = rounder(element), promises_of(op)
    tests = [test for flag, test in (("nnan", math.isnan), ("ninf", math.isinf)) if flag in flags]
    poison = _POISON if isinstance(result, ir.ComplexType) else None

    def multiply(z: Number, w: Number) -> Number:
        a, b, c, d = z.real, z.imag, w.real, w.imag
        return Number(fit(a * c) - fit(b * d), fit(a * d) + fit(b * c))

    exact = _FUNCTIONS.get(type(op), multiply)

    def compute(*operands: Any) -> Any:
        pairs = [x if isinstance(x, tuple) else (x, 0) for x in operands]
        if any(None in pair for pair in pairs):
            return poison
        with np.errstate(all="ignore"):
            value = exact(*[Number(*pair) for pair in pairs])
        if result is ir.i1:
            return value
        # The sign of a fresh NaN depends on the host's processor; a run must not.
        parts = tuple([fit(float(x)) if x == x else math.nan for x in (value.real, value.imag)])
        if any(test(x) for test in tests for pair in (parts, *pairs) for x in pair):
            return poison
        return parts if poison else parts[0]

    code.give(f"{code.bind('compute', compute)}({code.join(op.operands)})")
