"""Brings a map and its inputs to canonical form, looking through the `affine.apply`s it uses."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import integer_of
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.indices import Apply, DelinearizeIndex
from irkit.dialects.affine.overflow import Intervals, fits
from irkit.dialects.affine.validity import Role, Roles, scope_of
from irkit.ir.affine_expr import combine, with_constant
from irkit.ir.affine_simplify import simplify_map, size_of, summands_of

if TYPE_CHECKING:
    from collections.abc import Sequence

# A chain of applies can double a map at each link, so composing stops short of these.
_MAX_LEAVES = 256
_MAX_LINKS = 64


@lru_cache(maxsize=4096)
def _used_positions(map: ir.AffineMap) -> tuple[int, ...]:
    parts = {part for result in map.results for part in result.walk()}
    return tuple([i for i, variable in enumerate(variables_of(map)) if variable in parts])


def variables_of(map: ir.AffineMap) -> list[ir.AffineExpr]:
    return [*(ir.AffineDim(i) for i in range(map.dims)), *_symbols(0, map.symbols)]


def _symbols(first: int, count: int) -> list[ir.AffineExpr]:
    return [ir.AffineSymbol(first + i) for i in range(count)]


@lru_cache(maxsize=4096)
def _substitute(
    map: ir.AffineMap, inputs: tuple[ir.AffineExpr, ...], dims: int, symbols: int
) -> ir.AffineMap:
    return map.substitute(inputs[: map.dims], inputs[map.dims :], dims, symbols)


@lru_cache(maxsize=4096)
def _is_writable(map: ir.AffineMap) -> bool:
    """The syntax has no product of dimensions, and no division by one."""
    return all(
        part.operator == "+" or part.rhs.is_symbolic
        for result in map.results
        for part in result.walk()
        if isinstance(part, ir.AffineBinary)
    )


def roles_at(user: ir.Op) -> Roles:
    """For one rewrite, which must not pay for walking a long chain of definitions."""
    return Roles(scope_of(user), patience=_MAX_LEAVES)


def tidy(applied: AppliedMap, user: ir.Op) -> AppliedMap:
    """Take each value once, as a symbol if it can be one. Constants go into the map."""
    return _tidy(applied, roles_at(user)) if applied.inputs else applied


def _tidy(applied: AppliedMap, roles: Roles) -> AppliedMap:
    map, inputs = applied
    kept: list[tuple[int, bool]] = []
    moved: list[tuple[int, bool]] = []
    for position in _used_positions(map):
        role, was_symbol = roles.of(inputs[position]), position >= map.dims
        is_symbol = role is Role.SYMBOL or (was_symbol and role is Role.NEITHER)
        (kept if is_symbol == was_symbol else moved).append((position, is_symbol))
    dims: dict[ir.Value, ir.AffineExpr] = {}
    symbols: dict[ir.Value, ir.AffineExpr] = {}
    exprs: list[ir.AffineExpr] = [ir.AffineConstant(0)] * len(inputs)
    for position, is_symbol in kept + moved:
        value = inputs[position]
        if (number := integer_of(value)) is not None:
            exprs[position] = ir.AffineConstant(number)
        elif is_symbol:
            exprs[position] = symbols.setdefault(value, ir.AffineSymbol(len(symbols)))
        else:
            exprs[position] = dims.setdefault(value, ir.AffineDim(len(dims)))
    tidied = _substitute(map, tuple(exprs), len(dims), len(symbols))
    return AppliedMap(tidied, (*dims, *symbols)) if _is_writable(tidied) else applied


def join(first: AppliedMap, second: AppliedMap) -> tuple[AppliedMap, Sequence[ir.AffineExpr]]:
    """`first` over the inputs of both maps, and the results of `second` over the same inputs."""
    a, b = first.map, second.map
    shifted = (*(ir.AffineDim(a.dims + i) for i in range(b.dims)), *_symbols(a.symbols, b.symbols))
    both = _substitute(b, shifted, a.dims + b.dims, a.symbols + b.symbols)
    inputs = (*first.dims, *second.dims, *first.symbols, *second.symbols)
    return AppliedMap(both.replace(results=a.results), inputs), both.results


def _inline(applied: AppliedMap, position: int, inner: AppliedMap) -> AppliedMap | None:
    """With the result of `inner` for one input. None if that is too large or cannot be written."""
    (map, inputs), (expr,) = join(applied, inner)
    exprs = variables_of(applied.map)
    exprs[position] = expr
    results = map.substitute(exprs[: applied.map.dims], exprs[applied.map.dims :], 0, 0).results
    map = map.replace(results=results)
    is_fit = max(size_of(result) for result in results) <= _MAX_LEAVES and _is_writable(map)
    return AppliedMap(map, inputs) if is_fit else None


def _replace_sum(
    expr: ir.AffineExpr, terms: Sequence[ir.AffineExpr], total: ir.AffineExpr
) -> ir.AffineExpr:
    """Put `total` for `terms` in each sum that has them all."""
    if not isinstance(expr, ir.AffineBinary):
        return expr
    others = summands_of(expr)
    if all(term in others for term in terms):
        for term in terms:
            others.remove(term)
        return sum(others, start=total)
    lhs, rhs = _replace_sum(expr.lhs, terms, total), _replace_sum(expr.rhs, terms, total)
    return expr if (lhs, rhs) == (expr.lhs, expr.rhs) else combine(expr.operator, lhs, rhs)


def _relinearize(applied: AppliedMap, split: DelinearizeIndex) -> AppliedMap | None:
    """q * n + r -> x, where q, r = delinearize x into (_, n)"""
    variables = dict(zip(applied.inputs, variables_of(applied.map), strict=True))
    coordinates = [variables[value] for value in split.results if value in variables]
    if split.dynamic_basis or not 1 < len(coordinates) == len(split.results):
        return None
    terms, stride = [coordinates[-1]], 1
    for coordinate, size in zip(coordinates[-2::-1], split.static_basis[::-1], strict=False):
        stride *= size
        terms.append(coordinate * stride)
    is_symbol = any(coordinate.is_symbolic for coordinate in coordinates)
    source = (AppliedMap.of if is_symbol else AppliedMap.dimension)(split.linear_index)
    joined, (total,) = join(applied, source)
    result = joined.with_results(_replace_sum(e, terms, total) for e in joined.map.results)
    return result if result.map is not joined.map and _is_writable(result.map) else None


def _absorb_one(applied: AppliedMap, roles: Roles) -> AppliedMap | None:
    for position in _used_positions(applied.map):
        value, absorbed = applied.inputs[position], None
        if isinstance(maker := value.op, Apply):
            absorbed = _inline(applied, position, _tidy(maker.applied, roles))
        elif isinstance(maker, DelinearizeIndex) and value is maker.results[-1]:
            absorbed = _relinearize(applied, maker)
        if absorbed:
            return absorbed
    return None


def uses_apply(inputs: Sequence[ir.Value]) -> bool:
    return any(isinstance(value.op, Apply) for value in inputs)


@lru_cache(maxsize=4096)
def _added_products(old: ir.AffineExpr, new: ir.AffineExpr) -> tuple[ir.AffineExpr, ...]:
    """Those that simplifying an expression with a `mod` has brought in."""
    had = set(old.walk())
    if not any(with_constant(part, "mod") for part in had):
        return ()
    added = [part for part in new.walk() if part not in had]
    return tuple([x for x in added if isinstance(x, ir.AffineBinary) and x.operator == "*"])


def _spoils(old: ir.AffineExpr, new: ir.AffineExpr, applied: AppliedMap) -> bool:
    """Flattening spells `(x mod 5) * 2` as `x * 2 - (x floordiv 5) * 10`, which can overflow."""
    intervals = Intervals(applied)
    return not all(map(fits, map(intervals.exact, _added_products(old, new))))


def compose(applied: AppliedMap, user: ir.Op) -> AppliedMap:
    """The same function, simplified and tidy, of values that no `affine.apply` computes."""
    if applied.inputs:
        roles = roles_at(user)
        for _ in range(_MAX_LINKS):
            if (absorbed := _absorb_one(applied, roles)) is None:
                break
            applied = absorbed
        applied = _tidy(applied, roles)
    if (simplified := simplify_map(applied.map)) is applied.map:
        return applied
    pairs = zip(applied.map.results, simplified.results, strict=True)
    results = tuple([old if _spoils(old, new, applied) else new for old, new in pairs])
    return applied if results == applied.map.results else applied.with_results(results)


def difference(a: AppliedMap, b: AppliedMap, user: ir.Op) -> AppliedMap:
    """`a - b`, result by result. If `b` has one result, it is taken from each of `a`'s."""
    joined, others = join(a, b)
    results = [expr - others[i % len(others)] for i, expr in enumerate(joined.map.results)]
    return tidy(compose(joined.with_results(results), user), user)
