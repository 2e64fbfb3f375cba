"""Evaluates affine expressions, and simplifies them to the form that MLIR gives them."""

from __future__ import annotations

import operator
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING

from irkit.ir.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    combine,
    constant_value,
    with_constant,
)
from irkit.ir.affine_flatten import Flattener, LinearForm

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.ir.affine_map import AffineMap

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}
_ZERO = AffineConstant(0)
_MAX_GROWTH = 100
"""Flattening spells the dividend of a `mod` twice, so nested ones can grow exponentially."""


def evaluate(expr: AffineExpr, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
    """The value, in unbounded integers. A divisor of 0 raises `ZeroDivisionError`."""
    if isinstance(expr, AffineBinary):
        lhs, rhs = evaluate(expr.lhs, dims, symbols), evaluate(expr.rhs, dims, symbols)
        return ARITHMETIC[expr.operator](lhs, rhs)
    if isinstance(expr, AffineConstant):
        return expr.value
    assert isinstance(expr, AffineDim | AffineSymbol)
    return (symbols if expr.is_symbolic else dims)[expr.position]


def evaluate_map(map: AffineMap, inputs: Sequence[int]) -> list[int]:
    """Each result, given the dimensions and then the symbols."""
    dims, symbols = inputs[: map.dims], inputs[map.dims :]
    return [evaluate(result, dims, symbols) for result in map.results]


def is_pure_affine(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides only by constants. Any other is semi-affine."""
    if not isinstance(expr, AffineBinary):
        return True
    is_linear = expr.operator == "+" or constant_value(expr.rhs) is not None
    return is_linear and is_pure_affine(expr.lhs) and is_pure_affine(expr.rhs)


def simplify_expr(expr: AffineExpr, dims: int, symbols: int) -> AffineExpr:
    """Collect like terms and cancel common factors. Divisors are taken to be positive."""
    if not is_pure_affine(expr):
        expr = _cancel_symbols(expr)
    flattener = Flattener()
    if (form := flattener.flatten(expr)) is None:
        return expr
    simplified = flattener.to_expr(form)
    if size_of(simplified) > _MAX_GROWTH * size_of(expr):
        return expr
    if simplified is expr or is_pure_affine(expr):
        return simplified
    return flattener.to_expr(
        form, _group_by_input(flattener.ordered_terms(form), max(dims, symbols))
    )


@lru_cache(maxsize=4096)
def simplify_map(map: AffineMap) -> AffineMap:
    results = [simplify_expr(result, map.dims, map.symbols) for result in map.results]
    return map.replace(results=tuple(results))


def size_of(expr: AffineExpr) -> int:
    """How many leaves it has when written out."""
    known: dict[AffineExpr, int] = {}

    def size(part: AffineExpr) -> int:
        if isinstance(part, AffineBinary) and part not in known:
            known[part] = size(part.lhs) + size(part.rhs)
        return known.get(part, 1)

    return size(expr)


def _group_by_input(terms: Sequence[AffineExpr], inputs: int) -> list[AffineExpr]:
    """The order of a semi-affine sum: `d0 + d0 * s0 + s0 + d1 + ...`, and nested terms last."""
    before, after = count(-1, -1), count(inputs)
    keys: dict[AffineExpr, tuple[int, int]] = {}
    for term in sorted(terms, key=lambda term: isinstance(term, AffineDim)):
        match term:
            case AffineDim(i) | AffineBinary(_, AffineDim(i), AffineConstant()):
                keys[term] = i, next(before)
            case AffineBinary(_, AffineDim(i), AffineSymbol(j)):
                keys[term] = i, j
            case AffineBinary(_, _, AffineBinary()):
                pass
            case AffineSymbol(i) | AffineBinary(_, AffineSymbol(i), _):
                keys[term] = i, next(after)
    return sorted(keys, key=keys.__getitem__) + [term for term in terms if term not in keys]


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """(x * s0) floordiv s0 -> x, and (x * s0) mod s0 -> 0"""
    if not isinstance(expr, AffineBinary):
        return expr
    lhs, rhs = _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if expr.operator == "mod" and _is_rounded_down(lhs, rhs):
        return _ZERO
    if expr.operator not in ("+", "*") and isinstance(rhs, AffineSymbol):
        if _divide(expr.lhs, rhs, expr.operator) and (quotient := _divide(lhs, rhs, expr.operator)):
            return _ZERO if expr.operator == "mod" else quotient
    return combine(expr.operator, lhs, rhs)


def _divide(expr: AffineExpr, symbol: AffineSymbol, rounding: str = "mod") -> AffineExpr | None:
    """`expr / symbol` if the symbol cancels. Divisions that round the same way may swap."""
    if not isinstance(expr, AffineBinary):
        return AffineConstant(1) if expr is symbol else _ZERO if expr is _ZERO else None
    if expr.operator == "*":
        if lhs := _divide(expr.lhs, symbol):
            return lhs * expr.rhs
        return (rhs := _divide(expr.rhs, symbol)) and expr.lhs * rhs
    if expr.operator in ("floordiv", "ceildiv"):
        lhs = _divide(expr.lhs, symbol, rounding) if expr.operator == rounding else None
        return lhs and combine(rounding, lhs, expr.rhs)
    lhs, rhs = _divide(expr.lhs, symbol), _divide(expr.rhs, symbol)
    # One side of a sum may round. If both did, the two errors could add up to a whole unit.
    if expr.operator == "+" and rounding != "mod" and (lhs or rhs):
        lhs = lhs or _divide(expr.lhs, symbol, rounding)
        rhs = rhs or _divide(expr.rhs, symbol, rounding)
    return lhs and rhs and combine(expr.operator, lhs, rhs)


def summands_of(expr: AffineExpr) -> list[AffineExpr]:
    if isinstance(expr, AffineBinary) and expr.operator == "+":
        return summands_of(expr.lhs) + summands_of(expr.rhs)
    return [expr]


def _is_rounded_down(expr: AffineExpr, step: AffineExpr) -> bool:
    """Whether it is `x - x mod step`, as the bounds of peeled loops are."""
    summands = summands_of(expr)
    for position, summand in enumerate(summands):
        match with_constant(summand, "*"):
            case AffineBinary("mod", whole, modulus), -1 if modulus is step:
                others = summands[:position] + summands[position + 1 :]
                if Flattener().flatten(sum(others, start=-whole)) == LinearForm({}):
                    return True
    return False
