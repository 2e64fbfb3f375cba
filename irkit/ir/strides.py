"""Where a memref's elements lie: at `offset + sum(index * stride)`."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from irkit.ir.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    constant_value,
)
from irkit.ir.affine_map import AffineMap
from irkit.ir.affine_simplify import simplify_map
from irkit.ir.shaped import DYNAMIC, MemRefType, StridedLayout
from irkit.ir.types import i64

if TYPE_CHECKING:
    from collections.abc import Sequence


def add_sizes(a: int, b: int) -> int:
    """The sum of two sizes, strides or offsets, which may be `DYNAMIC`."""
    return DYNAMIC if DYNAMIC in (a, b) else i64.wrap(a + b)


def multiply_sizes(a: int, b: int) -> int:
    """The product of two sizes, strides or offsets. Zero times `DYNAMIC` is still zero."""
    return DYNAMIC if a and b and DYNAMIC in (a, b) else i64.wrap(a * b)


def row_major_strides(shape: Sequence[int]) -> tuple[int, ...]:
    """The strides of the identity layout. As in MLIR, an empty dimension counts as unknown."""
    strides, stride = [], 1
    for size in reversed(shape):
        strides.append(stride)
        stride = multiply_sizes(stride, size or DYNAMIC)
    return tuple(reversed(strides))


@lru_cache(maxsize=4096)
def strides_and_offset(type: MemRefType) -> tuple[tuple[int, ...], int] | None:
    """Each is `DYNAMIC` where the type does not say. None if the layout is not strided."""
    layout = type.layout
    if layout is None:
        return row_major_strides(type.shape), 0
    if isinstance(layout, StridedLayout):
        return layout.strides, layout.offset
    if len(layout.results) != 1:
        return None
    factors = [0] * (type.rank + 1)
    if not _add_factors(simplify_map(layout).results[0], 1, factors):
        return None
    return tuple(factors[:-1]), factors[-1]


def _add_factors(expr: AffineExpr, scale: int, factors: list[int]) -> bool:
    """Add `expr * scale` to the factor of each dimension, and last the offset, if it is linear."""
    match expr:
        case AffineBinary("+", lhs, rhs):
            return _add_factors(lhs, scale, factors) and _add_factors(rhs, scale, factors)
        case AffineBinary("*", lhs, rhs) if rhs.is_symbolic:
            return _add_factors(lhs, multiply_sizes(scale, _size_of(rhs)), factors)
        case AffineBinary():
            return False
        case AffineDim(position):
            factors[position] = add_sizes(factors[position], scale)
        case _:
            factors[-1] = add_sizes(factors[-1], multiply_sizes(scale, _size_of(expr)))
    return True


def _size_of(expr: AffineExpr) -> int:
    value = constant_value(expr)
    return DYNAMIC if value is None else value


@lru_cache(maxsize=4096)
def layout_map(type: MemRefType) -> AffineMap:
    """The layout as a map. A dynamic offset and then the dynamic strides are its symbols."""
    layout = type.layout
    if not isinstance(layout, StridedLayout):
        return layout or AffineMap.identity(type.rank)
    symbols = 0

    def term(size: int) -> AffineExpr:
        nonlocal symbols
        symbols += size == DYNAMIC
        return AffineSymbol(symbols - 1) if size == DYNAMIC else AffineConstant(size)

    address = term(layout.offset)
    for position, stride in enumerate(layout.strides):
        address += AffineDim(position) * term(stride)
    return AffineMap(type.rank, symbols, (address,))


def has_identity_layout(type: MemRefType) -> bool:
    """True also of `strided<[1]>`, whose map is the identity."""
    return type.layout is None or layout_map(type).is_identity
