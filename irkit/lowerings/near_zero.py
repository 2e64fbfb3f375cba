"""`log1p` and `expm1` for a target that has only `log` and `exp`.

Adding or subtracting 1 rounds a small number away. Both formulas measure that rounding and scale
it out, after William Kahan, which leaves an error of a few units in the last place.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from irkit import ir


class Arithmetic(Protocol):
    """Emits a target's op for one of: add, sub, mul, div, log, exp, equal, select."""

    def __call__(self, operation: str, *operands: ir.Value) -> ir.Value: ...


def log1p(x: ir.Value, one: ir.Value, emit: Arithmetic) -> ir.Value:
    """log(u) * x / (u - 1), where u = 1 + x"""
    total = emit("add", one, x)
    logarithm = emit("log", total)
    scaled = emit("mul", logarithm, emit("div", x, emit("sub", total, one)))
    is_infinite = emit("equal", total, logarithm)
    return emit("select", emit("equal", total, one), x, emit("select", is_infinite, x, scaled))


def expm1(x: ir.Value, one: ir.Value, emit: Arithmetic) -> ir.Value:
    """(u - 1) * x / log(u), where u = exp(x)"""
    power = emit("exp", x)
    plain = emit("sub", power, one)
    result = emit("mul", plain, emit("div", x, emit("log", power)))
    # Far from zero one of the two terms vanishes, and log(u) may be infinite.
    is_tiny = emit("equal", emit("add", plain, one), emit("sub", one, one))
    for is_far in is_tiny, emit("equal", plain, power):
        result = emit("select", is_far, plain, result)
    return emit("select", emit("equal", power, one), x, result)
