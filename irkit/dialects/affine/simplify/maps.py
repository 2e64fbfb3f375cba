"""The maps of applies, minima, maxima and accesses."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, join, tidy, uses_apply, variables_of
from irkit.dialects.affine.ranges import simplify_divisions
from irkit.dialects.arith.matching import filled
from irkit.ir.affine_flatten import Flattener
from irkit.rewrite import Rewrite, Rewriter, simplify

_MAX_CANDIDATES = 64
"""Merging each link of a long chain of minima into the next would take quadratic time."""

Mapped = affine.MapEvaluation | affine.Subscripted


def _applied(op: Mapped) -> AppliedMap:
    return op.applied if isinstance(op, affine.MapEvaluation) else op.subscripts


def _rebuild(op: Mapped, new: AppliedMap) -> ir.Op | None:
    """An op like `op` with another map, or None if the map is the one it has."""
    old = _applied(op)
    if new == old:
        return None
    leading = op.operands[: len(op.operands) - len(old.inputs)]
    attributes = {k: v for k, v in op.attributes.items() if k in op.declaration.attribute_keys}
    return op.create(
        [*leading, *new.inputs], ir.types_of(op.results), {**attributes, "map": new.map}
    )


def _simplified(op: Mapped) -> ir.Op | None:
    new = simplify_divisions(tidy(compose(_applied(op), op), op))
    if isinstance(op, affine.Apply) and not new.inputs and filled(op.result, 0) is None:
        return None  # only an operand can say what shape the result has
    return _rebuild(op, new)


@simplify.add
def extremum_to_apply(op: affine.Extremum, rewriter: Rewriter) -> Rewrite:
    """min(f(x)) -> apply f(x)"""
    return affine.Apply(op.map, op.inputs) if len(op.map.results) == 1 else None


@simplify.add
def drop_repeated_candidates(op: affine.Extremum, rewriter: Rewriter) -> Rewrite:
    """min(a, b, a) -> min(a, b)"""
    return _rebuild(op, op.applied.with_results(dict.fromkeys(op.map.results)))


@simplify.add
def merge_extrema(op: affine.Extremum, rewriter: Rewriter) -> Rewrite:
    """min(min(a, b), c) -> min(c, a, b)"""
    own, nested = [], []
    for result in op.map.results:
        is_input = isinstance(result, ir.AffineDim | ir.AffineSymbol)
        inner = op.applied.value_of(result).op if is_input else None
        if isinstance(inner, type(op)) and len(inner.map.results) <= _MAX_CANDIDATES:
            nested.append(inner.applied)
        else:
            own.append(result)
    merged = op.applied.with_results(own)
    for candidates in nested:
        merged, results = join(merged, candidates)
        merged = merged.with_results([*merged.map.results, *results])
    return _rebuild(op, merged)


@simplify.add
def compose_applies(op: Mapped, rewriter: Rewriter) -> Rewrite:
    """k = apply (i + 1); load m[k * 2] -> load m[i * 2 + 2]"""
    return _simplified(op) if uses_apply(_applied(op).inputs) else None


@simplify.add
def simplify_map(op: Mapped, rewriter: Rewriter) -> Rewrite:
    """A map takes each value once, holds its constants itself, and collects like terms."""
    return None if uses_apply(_applied(op).inputs) else _simplified(op)


@simplify.add
def sort_candidates(op: affine.Extremum, rewriter: Rewriter) -> Rewrite:
    """min(i + 4, n, 8) -> min(8, n, i + 4), so that equal minima are written alike"""
    flattener, keys = Flattener(), {}
    for result in op.map.results:
        if (form := flattener.flatten(result)) is None or flattener.locals:
            return None
        keys[result] = [form.terms.get(v, 0) for v in variables_of(op.map)], form.constant
    return _rebuild(op, op.applied.with_results(sorted(op.map.results, key=keys.__getitem__)))
