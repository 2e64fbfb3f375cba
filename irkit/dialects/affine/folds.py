"""The folds of affine ops."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import affine, memref, ub
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, tidy, uses_apply
from irkit.dialects.affine.ranges import drop_losers
from irkit.dialects.arith.matching import filled
from irkit.dialects.memref.matching import before_cast
from irkit.ir.affine_expr import constant_value
from irkit.ir.affine_simplify import ARITHMETIC
from irkit.ir.symbols import nearest_symbol_table, symbol_name
from irkit.rewrite import Folded, folds


def _index(number: int) -> ir.IntegerAttr:
    return ir.IntegerAttr(ir.index, number)


def _evaluate(expr: ir.AffineExpr, applied: AppliedMap) -> int | None:
    """The value, if the inputs that it reads are constants."""
    if isinstance(expr, ir.AffineConstant):
        return expr.value
    if not isinstance(expr, ir.AffineBinary):
        return integer_of(applied.value_of(expr))
    if (lhs := _evaluate(expr.lhs, applied)) is None:
        return None
    if (rhs := _evaluate(expr.rhs, applied)) is None:
        return None
    if expr.operator == "mod" and rhs < 0:
        raise ZeroDivisionError
    return _index(ARITHMETIC[expr.operator](lhs, rhs)).value


def _constant_results(applied: AppliedMap) -> list[int | None]:
    try:
        return [_evaluate(result, applied) for result in applied.map.results]
    except ZeroDivisionError:
        return [None] * len(applied.map.results)


def _constant_extremum(applied: AppliedMap, is_max: bool) -> int | None:
    numbers = [number for number in _constant_results(applied) if number is not None]
    return (max if is_max else min)(numbers) if len(numbers) == len(applied.map.results) else None


@folds.add
def apply_identity(op: affine.Apply) -> Folded:
    """apply (x) -> x"""
    is_input = isinstance(op.expr, ir.AffineDim | ir.AffineSymbol)
    return op.applied.value_of(op.expr) if is_input else None


@folds.add
def evaluate_apply(op: affine.Apply) -> Folded:
    """apply f(constants) -> constant"""
    try:
        number = _evaluate(op.expr, op.applied)
    except ZeroDivisionError:
        return ub.poison
    return None if number is None else filled(op.result, number)


@folds.add
def evaluate_extremum(op: affine.Extremum) -> Folded:
    """min(2 + 3, x) -> min(5, x), and min(5, 8) -> 5"""
    if (number := _constant_extremum(op.applied, isinstance(op, affine.Max))) is not None:
        return _index(number)
    pairs = zip(op.map.results, _constant_results(op.applied), strict=True)
    results = [expr if number is None else ir.AffineConstant(number) for expr, number in pairs]
    op.map = op.applied.with_results(results).map
    return None


def _simplify_bound(bound: AppliedMap, loop: affine.For, is_max: bool) -> AppliedMap:
    if not bound.inputs and bound.constant is not None:
        return bound
    if (number := _constant_extremum(bound, is_max)) is not None:
        return AppliedMap.of(number)
    bound = tidy(compose(bound, loop), loop)
    if not bound.dims:  # what depends on the loops around this one is left to `canonicalize`
        bound = drop_losers(bound, is_max)
    return bound.with_results(result for result, _ in groupby(bound.map.results))


@folds.add
def simplify_bounds(op: affine.For) -> None:
    """for i = f(g(x)) to min(8, 9) -> for i = (f . g)(x) to 8"""
    if (lower := _simplify_bound(op.lower, op, is_max=True)) != op.lower:
        op.lower = lower
    if (upper := _simplify_bound(op.upper, op, is_max=False)) != op.upper:
        op.upper = upper


@folds.add
def skip_loop(op: affine.For) -> Folded:
    """A loop that never runs gives its initial values."""
    return op.inits if op.results and op.trip_count == 0 else None


@folds.add
def forward_empty_loop(op: affine.For) -> Folded:
    """for ... iter_args(a = x) { yield a } -> x"""
    end, trips = op.body.entry.terminator, op.trip_count
    if not op.results or end.prev is not None or op.counter in end.operands:
        return None
    initial: dict[ir.Value, ir.Value] = dict(zip(op.carried, op.inits, strict=True))
    changed = [new for old, new in zip(op.carried, end.operands, strict=True) if new is not old]
    if changed and (not trips or (trips > 1 and any(value in initial for value in changed))):
        return None
    return [initial.get(value, value) for value in end.operands]


@folds.add
def simplify_parallel_bounds(op: affine.Parallel) -> None:
    """parallel (i) = (f(g(x))) to ... -> parallel (i) = ((f . g)(x)) to ..."""
    op.set_bounds(compose(op.lower, op), compose(op.upper, op))


@folds.add
def simplify_condition(op: affine.If) -> None:
    """if f(g(x)) >= 0 -> if (f . g)(x) >= 0"""
    constraints = compose(op.constraints, op) if uses_apply(op.inputs) else op.constraints
    map, op.inputs = tidy(constraints, op)
    op.condition = ir.IntegerSet(map.dims, map.symbols, map.results, op.condition.equalities)


@folds.add
def access_through_cast(op: affine.Load | affine.Store | affine.Prefetch | affine.Dma) -> None:
    """load (cast m)[i] -> load m[i]"""
    if isinstance(op, affine.Dma):
        op.set_operands(map(before_cast, op.operands))
    else:
        op.memref = before_cast(op.memref)


@lru_cache(maxsize=1)
def _symbols_of(table: ir.Op | None) -> ir.SymbolTables:
    return ir.SymbolTables()


def _find_global(use: memref.GetGlobal) -> memref.Global | None:
    """Indexing the module for every load would be quadratic, so an index serves until it fails."""
    table = nearest_symbol_table(use)
    found = _symbols_of(table).lookup(use, use.symbol)
    if found is None or found.parent is not table or symbol_name(found) != use.symbol:
        _symbols_of.cache_clear()
        found = _symbols_of(table).lookup(use, use.symbol)
    return found if isinstance(found, memref.Global) else None


@folds.add
def load_constant_global(op: affine.Load) -> Folded:
    """load (get_global @table)[2] -> the element that the constant @table has there"""
    table = _find_global(source) if isinstance(source := op.memref.op, memref.GetGlobal) else None
    contents = table.initial_value if table and table.constant else None
    if not (isinstance(contents, ir.DenseElementsAttr) and contents.type.size):
        return None
    if not isinstance(op.result.type, ir.IntegerType | ir.IndexType | ir.FloatType):
        return None
    position = 0
    if not contents.is_splat:
        for subscript, size in zip(op.map.results, contents.type.shape, strict=True):
            if (index := constant_value(subscript)) is None or not 0 <= index < size:
                return None
            position = position * size + index
    return contents.item(position)


@folds.add
def make_basis_static(op: affine.DelinearizeIndex | affine.LinearizeIndex) -> None:
    """by (%c4, %n) -> by (4, %n)"""
    known = {size: n for size in op.dynamic_basis if (n := integer_of(size) or 0) > 0}
    if known:
        op.basis = [size if isinstance(size, int) else known.get(size, size) for size in op.basis]


@folds.add
def evaluate_delinearize(op: affine.DelinearizeIndex) -> Folded:
    """delinearize 11 into (_, 4) -> 2, 3, and delinearize x into (_) -> x"""
    if len(op.results) == 1:
        return op.linear_index
    if (position := integer_of(op.linear_index)) is None or op.dynamic_basis or not op.results:
        return None
    coordinates = []
    for size in reversed(op.static_basis[op.has_outer_bound :]):
        position, coordinate = divmod(position, size)
        coordinates.append(_index(coordinate))
    return [_index(position), *reversed(coordinates)]


@folds.add
def evaluate_linearize(op: affine.LinearizeIndex) -> Folded:
    """linearize [2, 3] by (_, 4) -> 11, and linearize [x] -> x"""
    if len(op.multi_index) == 1:
        return op.multi_index[0]
    position, sizes = 0, [0, *op.static_basis[op.has_outer_bound :]]
    for value, size in zip(op.multi_index, sizes, strict=False):
        if (coordinate := integer_of(value)) is None or op.dynamic_basis:
            return None
        position = position * size + coordinate
    return _index(position)
