"""Numbers and arrays as Python and NumPy have them."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import layout_of
from irkit.interpret.numbers import from_bits, is_wide_float, rounder, signed
from irkit.ir.elements import NUMBER_TYPES

if TYPE_CHECKING:
    from collections.abc import Sequence


_COMPLEX_PARTS = (ir.f16, ir.bf16, ir.f32, ir.f64)


class Mismatch(Exception):
    """An argument that does not fit its type."""


def dtype_of(element: ir.Type) -> str:
    """The NumPy type for elements: the narrowest that holds them all."""
    if isinstance(element, ir.FloatType):
        return {"f16": "float16"}.get(element.name, "float64" if element.width > 32 else "float32")
    if isinstance(element, ir.ComplexType) and element.element in _COMPLEX_PARTS:
        return "complex128" if element.element is ir.f64 else "complex64"
    if not isinstance(element, ir.IntegerType | ir.IndexType):
        raise Unsupported(f"cannot pass arrays of '{element}' to or from NumPy")
    if element.width == 1:
        return "bool"
    unsigned = "u" * (getattr(element, "signedness", "") == "u")
    return "object" if element.width > 64 else f"{unsigned}int{8 * layout_of(element).size}"


def from_other_library(given: Any, wanted: Any) -> Any:
    """An array of JAX's, say, as one of NumPy's. Types that NumPy lacks are widened."""
    import numpy

    if not hasattr(given, "__array__"):
        return given
    array = numpy.asanyarray(given)
    if array.dtype.type.__module__ != "numpy" and numpy.can_cast(array.dtype, wanted):
        return array.astype(wanted)
    return given if isinstance(given, numpy.generic) else array


def split_vector(element: ir.Type) -> tuple[tuple[int, ...], ir.Type]:
    """A memref of vectors is an array with their dimensions last."""
    return (element.shape, element.element) if isinstance(element, ir.VectorType) else ((), element)


def number(given: Any, type: ir.Type) -> Any:
    if isinstance(type, ir.ComplexType):
        return number(given.real, type.element), number(given.imag, type.element)
    assert isinstance(type, NUMBER_TYPES)
    if getattr(given, "shape", None) == ():
        given = given.item()
    if isinstance(type, ir.FloatType):
        if not isinstance(given, Real):
            raise Mismatch(f"must be a number for '{type}', not {given!r}")
        exact = given if isinstance(given, int) else float(given)
        return type.format.encode(exact) if is_wide_float(type) else rounder(type)(exact)
    if not isinstance(given, int):
        raise Mismatch(f"must be an integer for '{type}', not {given!r}")
    if not -(1 << type.width >> 1) <= given < 1 << type.width:
        raise Mismatch(f"does not fit in '{type}': {given}")
    return signed(given, type.width)


def plain(value: Any, type: ir.Type) -> Any:
    if value is None:
        return None
    if isinstance(type, ir.IntegerType):
        return bool(value) if type.width == 1 else type.wrap(value)
    return (
        type.format.decode(value) if isinstance(type, ir.FloatType) and type.width > 64 else value
    )


def to_array(lanes: Sequence[Any], element: ir.Type, shape: tuple[int, ...]) -> Any:
    import numpy

    if isinstance(element, ir.ComplexType):
        lanes = [None if None in pair else complex(*pair) for pair in lanes]
    zero = from_bits(0, element)
    numbers = [plain(zero if lane is None else lane, element) for lane in lanes]
    with numpy.errstate(invalid="ignore"):
        array = numpy.array(numbers, dtype_of(element)).reshape(shape)
    return numpy.ma.array(array, mask=[lane is None for lane in lanes]) if None in lanes else array
