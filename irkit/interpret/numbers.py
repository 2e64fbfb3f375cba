"""Numbers as the interpreter holds them.

An integer is an `int` with its bits read as signed, so `true` is -1. A float is a `float`, which
is exact for every format of up to 64 bits and carries a NaN's payload. `f80` and `f128` values are
held as their bits: they can be moved, but not computed with. Poison is `None`.
"""

from __future__ import annotations

import math
import struct
from functools import cache
from typing import TYPE_CHECKING, Any

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.ir.floats import FloatFormat

_DOUBLE = struct.Struct("<d")
_DOUBLE_MANTISSA = 52
_PACKED = {"f32": struct.Struct("<f"), "f16": struct.Struct("<e")}


def width_of(type: ir.Type) -> int:
    """The bits in a scalar. One that is not a number is taken for a pointer."""
    return type.width if isinstance(type, ir.IntegerType | ir.IndexType | ir.FloatType) else 64


def is_wide_float(type: ir.Type) -> bool:
    return isinstance(type, ir.FloatType) and type.width > 64


def signed_bounds(type: ir.Type) -> tuple[int, int] | None:
    """The least and the greatest value, if it is an integer."""
    if not isinstance(type, ir.IntegerType | ir.IndexType) or not type.width:
        return None
    return -1 << type.width - 1, (1 << type.width - 1) - 1


def signed(value: int, width: int) -> int:
    """The low bits of `value`, read as signed."""
    half = 1 << width >> 1
    return ((value + half) & ((1 << width) - 1)) - half


def to_bits(value: Any, type: ir.Type) -> int:
    if not isinstance(type, ir.FloatType) or type.width > 64:
        return int(value) & ((1 << width_of(type)) - 1)
    format = type.format
    if value == value or format.specials != "ieee":
        return format.encode(value)
    double = int.from_bytes(_DOUBLE.pack(value), "little")
    payload = double % (1 << _DOUBLE_MANTISSA) >> _DOUBLE_MANTISSA - format.mantissa_bits
    return (format.infinity | payload if payload else format.nan) | format.sign_bit * (double >> 63)


def from_bits(bits: int, type: ir.Type) -> Any:
    if not isinstance(type, ir.FloatType):
        return signed(bits, width_of(type))
    if type.width > 64:
        return bits
    format = type.format
    value = format.decode(bits)
    if value == value or format.specials != "ieee":
        return value
    payload = bits % (1 << format.mantissa_bits) << _DOUBLE_MANTISSA - format.mantissa_bits
    double = bool(bits & format.sign_bit) << 63 | 0x7FF << _DOUBLE_MANTISSA | payload
    return _DOUBLE.unpack(double.to_bytes(8, "little"))[0]


def _round_exactly(format: FloatFormat, value: Any) -> float:
    if isinstance(value, float):
        keep_payload = value != value and format.specials == "ieee"
        return value if keep_payload else format.decode(format.encode(value))
    return format.decode(format.encode_ratio(value < 0, abs(value.numerator), value.denominator))


@cache
def rounder(type: ir.FloatType) -> Callable[[Any], float]:
    """A function that rounds a `float`, `int` or `Fraction` to the type, once, ties to even."""
    format = type.format
    if type is ir.f64:
        return lambda value: value if value.__class__ is float else _round_exactly(format, value)
    smallest, largest = format.decode(1 << format.mantissa_bits), format.decode(format.largest)
    precision = format.precision

    def round_normal(value: Any) -> float:
        if value.__class__ is float and format.signed and smallest <= abs(value) <= largest:
            fraction, exponent = math.frexp(value)
            return math.ldexp(round(math.ldexp(fraction, precision)), exponent - precision)
        return _round_exactly(format, value)

    if type.name not in _PACKED:
        return round_normal
    pack, unpack = _PACKED[type.name].pack, _PACKED[type.name].unpack

    def round_packed(value: Any) -> Any:
        if value.__class__ is float and -largest <= value <= largest:
            return unpack(pack(value))[0]
        return _round_exactly(format, value)

    return round_packed


def round_directed(value: float, type: ir.FloatType, mode: str) -> float:
    """Round in one of the modes of `arith.truncf`."""
    format, nearest = type.format, rounder(type)(value)
    if nearest == value or not math.isfinite(value) or mode == "to_nearest_even":
        return nearest
    size = abs(value)
    bits = min(format.encode(size), format.largest)
    bits -= bits > 0 and format.decode(bits) > size
    below = format.decode(bits)
    above = format.decode(bits + 1 if bits < format.largest else format.infinity)
    if mode == "to_nearest_away":
        return math.copysign(above, value) if size - below == above - size else nearest
    outwards = mode == ("upward" if value > 0 else "downward")
    return math.copysign(above if outwards else below, value)
