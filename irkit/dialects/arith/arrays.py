"""The array forms of arithmetic. See `irkit.interpret.tensors.kernels`."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects.arith import semantics as scalar
from irkit.interpret.tensors import Tensor, Unsure, on_arrays
from irkit.interpret.tensors.numbers import Array

if TYPE_CHECKING:
    from collections.abc import Callable

_function: Callable[..., Any]
for _function in scalar.negf, scalar.subf, scalar.bitcast:
    on_arrays(_function)(_function)
for _function, _ufunc in (scalar.addf, np.add), (scalar.mulf, np.multiply):
    on_arrays(_function, ufunc=_ufunc)(_function)
for _function, _ufunc in (scalar.addi, np.add), (scalar.muli, np.multiply):
    on_arrays(_function, estimate=_function, is_associative=True, ufunc=_ufunc)(_function)
for _function in scalar.subi, scalar.from_signed:
    on_arrays(_function, estimate=_function)(_function)
for _function in scalar.andi, scalar.xori:
    on_arrays(_function, is_associative=True)(_function)
on_arrays(scalar.maxsi, scalar.maxui, is_associative=True)(lambda a, b: np.maximum(a, b))
on_arrays(scalar.minsi, scalar.minui, is_associative=True)(lambda a, b: np.minimum(a, b))
on_arrays(scalar.divf)(lambda x, y: x / y)
on_arrays(scalar.remf)(lambda x, y: np.fmod(x, y))


@on_arrays(scalar.ori, is_associative=True)
def ori(a: Array, b: Array, *, disjoint: bool = False) -> Unsure:
    return Unsure(a | b, disjoint and a & b != 0)


def _division(divide: Callable[[Array, Array], Any]) -> Callable[..., Unsure]:
    def form(a: Array, b: Array, *, width: int, exact: bool = False) -> Unsure:
        is_odd = b == 0
        if a.dtype.kind == "i":
            is_odd = is_odd | (a == -1 << width - 1)
        return Unsure(divide(a, b), is_odd | (exact and a % b != 0))

    return form


on_arrays(scalar.divui, scalar.floordivsi)(_division(operator.floordiv))
on_arrays(scalar.divsi)(_division(lambda a, b: (a - np.fmod(a, b)) // b))
on_arrays(scalar.ceildivui, scalar.ceildivsi)(_division(lambda a, b: a // b + (a % b != 0)))
on_arrays(scalar.remui, scalar.remsi, scalar.strict_remsi)(_division(np.fmod))


@on_arrays(scalar.shli, estimate=lambda a, by: a * np.exp2(by))
def shli(a: Array, by: Array, *, width: int) -> Unsure:
    return Unsure(a << by.view(a.dtype), by >= width)


@on_arrays(scalar.shrsi, scalar.shrui)
def shift_right(a: Array, by: Array, *, width: int, exact: bool = False) -> Unsure:
    count = by.view(a.dtype)
    return Unsure(shifted := a >> count, (by >= width) | (exact and shifted << count != a))


@on_arrays(scalar.addui_extended)
def addui_extended(a: Array, b: Array, *, width: int) -> tuple[Array, Array]:
    return a + b, a > b.dtype.type((1 << width) - 1) - b


@on_arrays(scalar.mulsi_extended, scalar.mului_extended)
def multiply_extended(a: Array, b: Array, *, width: int) -> tuple[Array, Array] | None:
    if width > 32:
        return None
    product = np.multiply(a, b, dtype=f"{a.dtype.kind}8")
    return product, product >> product.dtype.type(width)


@on_arrays(scalar.cmpi)
def cmpi(a: Array, b: Array, *, predicate: str) -> Any:
    if predicate[0] == "u":  # extending the sign keeps the unsigned order
        a, b = a.view(f"u{a.itemsize}"), b.view(f"u{b.itemsize}")
    return scalar.ORDERS[predicate[-2:]](a, b)


@on_arrays(scalar.cmpf)
def cmpf(x: Array, y: Array, *, predicate: str) -> Any:
    if predicate.endswith(("true", "false")):
        return np.full(np.broadcast_shapes(x.shape, y.shape), predicate.endswith("true"))
    if predicate in ("ord", "uno"):
        return ((x == x) & (y == y)) == (predicate == "ord")
    if predicate in ("one", "ueq"):
        return ((x < y) | (x > y)) == (predicate == "one")
    if predicate[0] == "o" or predicate == "une":
        return scalar.ORDERS[predicate[1:]](x, y)
    return scalar.ORDERS[predicate[1:]](x, y) | (x != x) | (y != y)


@on_arrays(scalar.select, takes_tensors=True)
def select(condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    is_true, poison = condition.data != 0, condition.poison
    if a.poison is not None or b.poison is not None:
        marks = [np.uint8(0) if side.poison is None else side.poison for side in (a, b)]
        chosen = np.where(is_true, *marks)
        poison = chosen if poison is None else np.maximum(poison, chosen)
    return Tensor(np.where(is_true, a.data, b.data), a.element, poison)


def _extremum(choose: np.ufunc, join_signs: np.ufunc) -> Callable[[Array, Array], Array]:
    """NumPy does not say which of two zeros it picks."""

    def form(x: Array, y: Array) -> Array:
        found: Array = choose(x, y)
        if np.count_nonzero(is_tie := x == y):
            code = f"u{x.itemsize}"
            join_signs(x.view(code), y.view(code), out=found.view(code), where=is_tie)
        return found

    return form


maximumf, minimumf = _extremum(np.maximum, np.bitwise_and), _extremum(np.minimum, np.bitwise_or)
on_arrays(scalar.maximumf, is_associative=True)(maximumf)
on_arrays(scalar.minimumf, is_associative=True)(minimumf)


def _ignoring_nan(extremum: Callable[[Array, Array], Array]) -> Callable[[Array, Array], Array]:
    """`np.fmax` lets a signalling NaN through."""

    def form(x: Array, y: Array) -> Array:
        found = extremum(x, y)
        if np.isnan(found).any():
            return np.where(x != x, y, np.where(y != y, x, found))
        return found

    return form


on_arrays(scalar.maxnumf, is_associative=True)(_ignoring_nan(maximumf))
on_arrays(scalar.minnumf, is_associative=True)(_ignoring_nan(minimumf))


@on_arrays(scalar.from_unsigned)
def from_unsigned(a: Array, *, width: int, non_negative: bool = False) -> Unsure:
    return Unsure(a, non_negative and a >> a.dtype.type(width - 1) != 0)


@on_arrays(scalar.resize_float)
def resize_float(x: Array, *, rounding: str | None = None) -> Array | None:
    if rounding not in (None, "to_nearest_even"):
        return None
    return np.where(is_nan, x + x, x) if (is_nan := np.isnan(x)).any() else x


@on_arrays(scalar.fptosi)
def fptosi(x: Array, *, target: ir.IntegerType) -> Unsure:
    return Unsure(x.astype(np.int64), ~(np.abs(x, dtype=np.float64) < 2.0 ** (target.width - 1)))


@on_arrays(scalar.fptoui)
def fptoui(x: Array, *, target: ir.IntegerType) -> Unsure:
    x = x.astype(np.float64, copy=False)
    return Unsure(x.astype(np.int64), ~((x > -1) & (x < 2.0 ** min(target.width, 63))))
