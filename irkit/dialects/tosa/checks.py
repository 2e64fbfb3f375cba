"""The checks that several TOSA ops make, in MLIR's words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.define import Invalid, Value, constant_of
from irkit.define.interfaces import scalar_of
from irkit.dialects.tosa.types import element_of, is_quantized, shape_of, stored_in
from irkit.ir import DYNAMIC


def require(holds: object, message: str) -> None:
    if not holds:
        raise Invalid(message)


def listed(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))


def agree(a: int, b: int) -> bool:
    return a == b or DYNAMIC in (a, b)


def known(*sizes: int) -> bool:
    return DYNAMIC not in sizes


def first_known(*sizes: int) -> int:
    return next((size for size in sizes if size != DYNAMIC), DYNAMIC)


def broadcast(shapes: Sequence[Sequence[int]]) -> tuple[int, ...] | None:
    """The shape that others stretch to, or None if they disagree."""
    rank, found = max(map(len, shapes)), []
    for sizes in zip(*[(1,) * (rank - len(shape)) + tuple(shape) for shape in shapes], strict=True):
        if len(large := set(sizes) - {1, DYNAMIC}) > 1:
            return None
        found.append(large.pop() if large else min(sizes))
    return tuple(found)


def constant_shape(value: Value) -> tuple[int, ...] | None:
    constant = constant_of(value)
    return constant.expanded() if isinstance(constant, ir.DenseElementsAttr) else None


def constant_number(value: Value) -> float | None:
    """What a tensor of one element is known to hold."""
    return None if (number := scalar_of(value)) is None else number.value


def same_elements(a: Value, b: Value, first: str = "input", second: str = "output") -> None:
    x, y = element_of(a), element_of(b)
    # A quantized type is held as text, and may have several spellings.
    is_alike = x is y or (is_quantized(x) and is_quantized(y) and stored_in(a) is stored_in(b))
    require(is_alike, f"expect {first} and {second} to have same element type, got '{x}' and '{y}'")


def axis_in_both(verb: str, axis: int, input: Value, output: Value) -> None:
    source, result = shape_of(input), shape_of(output)
    larger = f"to be larger than {verb} axis ({axis})"
    if source:
        require(axis < len(source), f"expect input tensor rank ({len(source)}) {larger}")
    if result:
        message = "expect output tensor rank to be equal to input tensor rank"
        require(len(source or result) == len(result), message)
        require(axis < len(result), f"expect output tensor rank ({len(result)}) {larger}")


def zero_point_type(name: str, value: Value, zero_point: Value) -> None:
    require(
        stored_in(value) is stored_in(zero_point),
        f"expect both {name} and its zero point are the same element type, "
        f"got '{stored_in(value)}' and '{stored_in(zero_point)}'",
    )


def zero_point_values(**zero_points: Value) -> None:
    for name, value in zero_points.items():
        if constant_number(value) and not is_integer(element_of(value), 8):
            raise Invalid(f"{name} zero point must be zero for non-int8 integer types")


def is_integer(type: ir.Type, width: int | None = None) -> bool:
    return isinstance(type, ir.IntegerType) and width in (None, type.width)


def same_types(first: str, a: ir.Type, second: str, b: ir.Type) -> None:
    x, y = ir.element_type(a), ir.element_type(b)
    require(x is y, f"require same element type for {first} ('{x}') and {second} ('{y}')")
    message = f"require same shapes for {first} ('{a}') and {second} ('{b}')"
    require(ir.shaped.compatible_shapes([a, b]), message)
