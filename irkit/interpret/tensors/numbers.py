"""Numbers in arrays.

An integer is sign-extended into the narrowest signed dtype, so `true` is an `int8` of -1. A float
that NumPy lacks is held exactly in a `float32`, and a complex float in `complex64` or `complex128`.
Anything else is an `object` array of what the interpreter holds for one such value.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret import numbers
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.packed import word_code

if TYPE_CHECKING:
    from collections.abc import Sequence

Array = np.ndarray[Any, Any]

NATIVE_FLOATS = {ir.f16: "f2", ir.f32: "f4", ir.f64: "f8"}
_FLOAT_TYPES = {2: ir.f16, 4: ir.f32, 8: ir.f64}
_OBJECT = np.dtype(object)


@cache
def dtype_for(element: ir.Type) -> np.dtype[Any]:
    if (code := word_code(element)) is None:
        return _OBJECT
    if isinstance(element, ir.ComplexType):
        if not isinstance(element.element, ir.FloatType):
            return _OBJECT
        return np.dtype("c16" if element.element is ir.f64 else "c8")
    if isinstance(element, ir.FloatType):
        return np.dtype(NATIVE_FLOATS.get(element, "f4"))
    return np.dtype(f"i{np.dtype(code).itemsize}")


def wrap(values: Array, type: ir.Type) -> Array:
    """Integers or truths, cut to the width of the type."""
    dtype = dtype_for(type)
    values, spare = values.astype(dtype, copy=False), 8 * dtype.itemsize - numbers.width_of(type)
    return (values << spare) >> spare if spare else values


def unsigned(values: Array, type: ir.Type) -> Array:
    words, width = values.view(f"u{values.itemsize}"), numbers.width_of(type)
    return words if width == 8 * values.itemsize else words & words.dtype.type((1 << width) - 1)


def round_to(values: Array, type: ir.FloatType) -> Array:
    """Floats, rounded once to the nearest of the type, ties to even."""
    if type in NATIVE_FLOATS:
        return values.astype(dtype_for(type), copy=False)
    format, values = type.format, values.astype(np.float64, copy=False)
    if not format.signed:
        return _each(numbers.rounder(type), values, np.float64).astype(np.float32)
    place = np.maximum(np.frexp(values)[1], 2 - format.bias) - format.precision
    rounded = np.ldexp(np.rint(np.ldexp(values, -place)), place)
    if format.specials == "nan_negative_zero":
        rounded += 0.0
    is_beyond = ~(np.abs(rounded) <= format.decode(format.largest))
    if is_beyond.any():
        rounded[is_beyond] = _each(numbers.rounder(type), values[is_beyond], np.float64)
    return np.asarray(rounded, np.float32)


def converted(values: Array, element: ir.Type) -> Array:
    """Plain numbers, wrapped or rounded."""
    dtype = dtype_for(element)
    if values.dtype is dtype and element in NATIVE_FLOATS:
        return values.view()
    rows = np.atleast_1d(values)
    with np.errstate(all="ignore"):
        if dtype.kind == "i":
            rows = wrap(rows, element)
        elif isinstance(element, ir.FloatType) and dtype.kind == "f":
            rows = round_to(rows, element)
        elif isinstance(element, ir.ComplexType) and element.element not in (ir.f32, ir.f64):
            parts = converted(np.stack([rows.real, rows.imag], -1), element.element)
            rows = parts.astype(np.float32).view(dtype)
        else:
            rows = rows.astype(dtype, copy=False)
    return rows.reshape(values.shape)


def _each(function: Any, values: Array, dtype: Any) -> Array:
    """A Python function, called once for each distinct bit pattern."""
    words, places = np.unique(values.view(f"u{values.itemsize}"), return_inverse=True)
    found = np.array(list(map(function, words.view(values.dtype).tolist())), dtype)
    return np.reshape(found[places], values.shape)


def _is_top_of_single(type: ir.FloatType) -> bool:
    return type.format.exponent_bits == 8 and type.format.signed


def to_bits(values: Array, type: ir.Type) -> Array:
    """The bits of each number, in the narrowest unsigned dtype."""
    if not isinstance(type, ir.FloatType) or type in NATIVE_FLOATS:
        return unsigned(values, type)
    words, code = values.view(np.uint32), word_code(type)
    if _is_top_of_single(type):
        return (words >> np.uint32(32 - type.width)).astype(code)
    return _each(lambda word: numbers.to_bits(numbers.from_bits(word, ir.f32), type), words, code)


def from_bits(words: Array, type: ir.Type) -> Array:
    """The inverse of `to_bits`. A complex number takes two words along the last dimension."""
    if isinstance(type, ir.ComplexType):
        dtype = dtype_for(type)
        parts = from_bits(words, type.element).astype(f"f{dtype.itemsize // 2}", copy=False)
        return parts.view(dtype)
    if not isinstance(type, ir.FloatType):
        return wrap(words.view(dtype_for(type)), type)
    if type in NATIVE_FLOATS:
        return words.view(dtype_for(type))
    if _is_top_of_single(type):
        return (words.astype(np.uint32) << np.uint32(32 - type.width)).view(np.float32)
    return _singles(type)[unsigned(words, type)].view(np.float32)


@cache
def _singles(type: ir.FloatType) -> Array:
    """For each value of a tiny float, its bits in a `float32`."""
    values = [numbers.from_bits(bits, type) for bits in range(1 << type.width)]
    return np.array([numbers.to_bits(value, ir.f32) for value in values], np.uint32)


def to_scalars(values: Array) -> list[Any]:
    """In row-major order. A processor would quiet a signalling NaN, so NaNs go by their bits."""
    flat = values.ravel()
    if flat.dtype.kind == "c":
        return list(zip(to_scalars(flat.real), to_scalars(flat.imag), strict=True))
    found: list[Any] = flat.tolist()
    if flat.dtype.kind == "f" and flat.itemsize < 8:
        words = flat.view(f"u{flat.itemsize}")
        for at in np.flatnonzero(np.isnan(flat)).tolist():
            found[at] = numbers.from_bits(int(words[at]), _FLOAT_TYPES[flat.itemsize])
    return found


def from_scalars(scalars: Sequence[Any], dtype: np.dtype[Any]) -> Array:
    """The inverse of `to_scalars`. None of them may be poison, unless the dtype is `object`."""
    if dtype.kind == "O":
        return np.fromiter(scalars, object, len(scalars))
    if dtype.kind == "c":
        parts = [part for pair in scalars for part in pair]
        return from_scalars(parts, np.dtype(f"f{dtype.itemsize // 2}")).view(dtype)
    with np.errstate(invalid="ignore"):
        values = np.array(scalars, dtype)
    if dtype.kind == "f" and dtype.itemsize < 8:
        words = values.view(f"u{dtype.itemsize}")
        for at in np.flatnonzero(np.isnan(values)).tolist():
            words[at] = numbers.to_bits(scalars[at], _FLOAT_TYPES[dtype.itemsize])
    return values


def is_word(element: ir.Type) -> bool:
    """Whether NumPy computes on it as one real number."""
    return isinstance(element, NUMBER_TYPES) and 0 < element.width <= 64
