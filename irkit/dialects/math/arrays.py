"""The array forms of the math ops. See `irkit.interpret.tensors.kernels`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects.arith.arrays import maximumf, minimumf
from irkit.dialects.math import semantics as scalar
from irkit.interpret.scalars import scalars
from irkit.interpret.tensors import Unsure, on_arrays
from irkit.interpret.tensors.numbers import Array, dtype_for, round_to
from irkit.interpret.tensors.values import spread

if TYPE_CHECKING:
    from collections.abc import Callable

_SLACK = 2.0**-46
"""More than NumPy's doubles and the C library's differ by, relative to their size."""
_BATCH = 1 << 16
"""So many doubles stay in the processor's cache."""


def _hides_errors(target: ir.FloatType) -> bool:
    """Whether rounding a double to it loses the last bits, and keeps infinities and NaNs apart."""
    return target is not ir.f64 and target.format.specials == "ieee"


def _round_far_from_ties(doubles: Array, singles: Array) -> bool:
    """A quick way for the usual batch, by the 29 bits that a normal `f32` drops: a tie is 100...0.

    Shifted to the top of a signed word, those near a tie are the least and the greatest.
    """
    try:
        with np.errstate(under="raise"):  # a subnormal drops more bits
            singles[...] = doubles
    except FloatingPointError:
        return False
    dropped = doubles.view(np.int64).astype(np.int32)
    dropped <<= 3
    limit = 2**31 - 8 * _SLACK * 2**53
    return -limit < int(np.minimum.reduce(dropped)) and int(np.maximum.reduce(dropped)) < limit


def _rounded_surely(
    approximate: Callable[..., Array], operands: tuple[Array, ...], target: ir.FloatType
) -> Unsure:
    """Rounded from doubles that are nearly right, and unsure where nearly may not do.

    `approximate` writes to `out`, so that a batch takes half the room in the cache.
    """
    dtype, shape = dtype_for(target), np.broadcast(*operands).shape
    whole, doubts = np.empty(shape, dtype), np.zeros((), bool)
    columns = [spread(x, shape).reshape(-1) for x in operands]
    for start in range(0, whole.size, _BATCH):
        batch = slice(start, start + _BATCH)
        near, *others = [column[batch].astype(np.float64) for column in columns]
        approximate(near, *others, out=near)
        rounded = whole.reshape(-1)[batch]
        if target is ir.f32 and _round_far_from_ties(near, rounded):
            continue
        near *= 1 - _SLACK
        rounded[...] = near if target is ir.f32 else round_to(near, target)
        near *= 1 + 2 * _SLACK
        above, code = round_to(near, target), f"u{dtype.itemsize}"
        doubts = doubts if doubts.ndim else np.zeros(shape, bool)
        np.not_equal(rounded.view(code), above.view(code), out=doubts.reshape(-1)[batch])
    return Unsure(whole, doubts)


def _exactly(function: Callable[..., float], operands: tuple[Array, ...]) -> Array:
    doubles = [x.astype(np.float64, copy=False) for x in np.broadcast_arrays(*operands)]
    found = map(function, *[memoryview(x.ravel()) for x in doubles])  # type: ignore[arg-type]
    return np.fromiter(found, np.float64, doubles[0].size).reshape(doubles[0].shape)


def _transcendental(name: str, approximate: Callable[..., Array] | None) -> None:
    """A double's last bit depends on the library, so there the scalar function is called."""
    function = scalars[f"math.{name}"]

    def per_step(target: ir.FloatType) -> int:
        return 64 if approximate and _hides_errors(target) else 4

    @on_arrays(function, per_step=per_step)
    def form(*operands: Array, target: ir.FloatType) -> Any:
        if approximate is None or not _hides_errors(target):
            return _exactly(function, operands)
        return _rounded_surely(approximate, operands, target)


_CIRCULAR = "sin", "cos", "tan", "sinh", "cosh", "tanh"
for _name in "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", *_CIRCULAR:
    _transcendental(_name, getattr(np, _name))
for _name in *_CIRCULAR, "tan2":
    _transcendental(f"a{_name}", getattr(np, f"arc{_name}"))
_transcendental("powf", np.power)
_transcendental("erf", None)
_transcendental("erfc", None)


def _round_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


_EXACT: dict[str, Callable[..., Any]] = {
    "sqrt": np.sqrt,
    "absf": np.abs,
    "absi": np.abs,
    "ceil": np.ceil,
    "floor": np.floor,
    "trunc": np.trunc,
    "round": _round_away,
    "roundeven": np.rint,
    "copysign": np.copysign,
    "isfinite": np.isfinite,
    "isinf": np.isinf,
    "isnan": np.isnan,
}
for _name, _function in _EXACT.items():
    on_arrays(scalars[f"math.{_name}"])(lambda *operands, exact=_function: exact(*operands))


@on_arrays(scalar.rsqrt)
def rsqrt(x: Array, *, target: ir.FloatType) -> Array | None:
    if target.format.specials != "ieee":
        return None
    return np.reciprocal(round_to(np.sqrt(x), target), dtype=x.dtype)


@on_arrays(scalar.fma)
def fma(a: Array, b: Array, c: Array, *, target: ir.FloatType) -> Unsure | None:
    if not _hides_errors(target):
        return None
    return _rounded_surely(lambda a, b, c, out: np.add(a * b, c, out=out), (a, b, c), target)


@on_arrays(scalar.fpowi)
def fpowi(x: Array, power: Array, *, target: ir.FloatType) -> Unsure | None:
    if not _hides_errors(target):
        return None
    found = _rounded_surely(np.power, (x, doubles := power.astype(np.float64)), target)
    return Unsure(found.values, found.where | (np.abs(doubles) >= 2.0**53))


@on_arrays(scalar.clampf)
def clampf(x: Array, low: Array, high: Array) -> Unsure:
    return Unsure(maximumf(minimumf(x, high), low), low > high)


@on_arrays(scalar.isnormal)
def isnormal(x: Array, *, source: ir.FloatType) -> Array:
    return np.isfinite(x) & (np.abs(x) >= source.format.decode(1 << source.format.mantissa_bits))


@on_arrays(scalar.ctpop)
def ctpop(a: Array) -> Array:
    bits = np.unpackbits(np.ascontiguousarray(a)[..., None].view(np.uint8), axis=-1)
    return np.asarray(bits.sum(-1, np.int8))


@on_arrays(scalar.ctlz)
def ctlz(a: Array, *, width: int) -> Array:
    for shift in range((width - 1).bit_length()):
        a = a | a >> a.dtype.type(1 << shift)
    return width - ctpop(a)


@on_arrays(scalar.cttz)
def cttz(a: Array, *, width: int) -> Array:
    return np.minimum(ctpop(~a & (a - 1)), width)


@on_arrays(scalar.ipowi)
def ipowi(a: Array, power: Array) -> Unsure:
    return Unsure(a ** np.maximum(power, 0), power < 0)
