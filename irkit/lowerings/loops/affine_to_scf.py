"""Affine maps become arithmetic, and the ops that held them become `scf` and `memref` ops."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import affine, arith, memref, scf
from irkit.dialects.affine import expand_index_ops
from irkit.dialects.affine.expand import Expander, require_positive_divisors
from irkit.dialects.arith.matching import filled
from irkit.dialects.memref import dma
from irkit.rewrite import (
    Decline,
    Declined,
    PatternSet,
    Rewrite,
    Rewriter,
    Target,
    convert,
    define_pass,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

patterns = PatternSet(expand_index_ops.patterns)

_REDUCTIONS: dict[str, tuple[Callable[[ir.Value, ir.Value], ir.Op], float]] = {
    "addf": (arith.AddF, 0.0),
    "mulf": (arith.MulF, 1.0),
    "maximumf": (arith.MaximumF, -math.inf),
    "minimumf": (arith.MinimumF, math.inf),
    "addi": (arith.AddI, 0),
    "muli": (arith.MulI, 1),
    "andi": (arith.AndI, -1),
    "ori": (arith.OrI, 0),
}
"""The op that combines two values, and its identity."""


@patterns.add
def lower_apply(op: affine.Apply, rewriter: Rewriter) -> Rewrite:
    """apply (i * 4 + j) -> addi(muli(i, 4), j), and likewise for any other expression"""
    type = op.result.type
    if filled(op.result, 0) is None and any(_needs_constant(part) for part in op.expr.walk()):
        return Declined(f"a constant cannot have the type '{type}', whose shape is not known")
    return Expander(rewriter, type).results(op.applied)


def _needs_constant(expr: ir.AffineExpr) -> bool:
    if isinstance(expr, ir.AffineBinary):
        return expr.operator not in ("+", "*")
    return isinstance(expr, ir.AffineConstant)


@patterns.add
def lower_min(op: affine.Min, rewriter: Rewriter) -> Rewrite:
    """min(a, b, c) -> minsi(minsi(a, b), c)"""
    return Expander(rewriter).least(op.applied)


@patterns.add
def lower_max(op: affine.Max, rewriter: Rewriter) -> Rewrite:
    """max(a, b, c) -> maxsi(maxsi(a, b), c)"""
    return Expander(rewriter).greatest(op.applied)


def _take_body(
    region: ir.Region,
    rewriter: Rewriter,
    terminator: Callable[[Sequence[ir.Value]], ir.Op] = scf.Yield,
) -> ir.Region:
    """The region's blocks, with another terminator in place of `affine.yield`."""
    for block in region:
        old = block.terminator
        with rewriter.at(old):
            rewriter.insert(terminator(old.operands)).locate_at(old)
        old.erase()
    return region.take()


def _require_progress(steps: Sequence[int]) -> None:
    if any(step <= 0 for step in steps):
        raise Decline("a step is not positive")


@patterns.add
def lower_for(op: affine.For, rewriter: Rewriter) -> Rewrite:
    """affine.for i = lo to hi step s -> scf.for, with lo, hi and s computed before it"""
    _require_progress([op.step])
    require_positive_divisors(op.upper_map.results)
    expander = Expander(rewriter)
    bounds = expander.greatest(op.lower), expander.least(op.upper), expander.constant(op.step)
    return scf.For(*bounds, op.inits, _take_body(op.body, rewriter))


@patterns.add
def lower_if(op: affine.If, rewriter: Rewriter) -> Rewrite:
    """affine.if (a >= 0, b == 0) -> scf.if (a >= 0 and b == 0)"""
    require_positive_divisors(op.condition.constraints)
    expander, constraints = Expander(rewriter), op.constraints
    zero, all_hold = expander.constant(0), None
    for expr, is_equality in zip(op.condition.constraints, op.condition.equalities, strict=True):
        value = expander.expr(expr, constraints)
        holds = rewriter.emit(arith.CmpI("eq" if is_equality else "sge", value, zero))
        all_hold = rewriter.emit(arith.AndI(all_hold, holds)) if all_hold else holds
    condition = all_hold or rewriter.emit(arith.Constant.of(ir.i1, 1))
    then, otherwise = [_take_body(region, rewriter) for region in op.regions]
    return scf.If(condition, then, otherwise, result_types=ir.types_of(op.results))


def _combiner(kind: str, type: ir.Type) -> ir.Region:
    block = ir.Block([type, type])
    combined = block.insert(_REDUCTIONS[kind][0](*block.arguments))
    block.insert(scf.ReduceReturn(combined.results[0]))
    return ir.Region(block)


@patterns.add
def lower_parallel(op: affine.Parallel, rewriter: Rewriter) -> Rewrite:
    """affine.parallel reduce (+) -> scf.parallel init (0) { ...; scf.reduce (+) }"""
    reductions = list(zip(op.reductions, ir.types_of(op.results), strict=True))
    for kind, type in reductions:
        if kind not in _REDUCTIONS or (isinstance(type, ir.IntegerType) and type.signedness):
            return Declined(f"no arith op reduces '{type}' by \"{kind}\"")
    _require_progress(op.steps)
    require_positive_divisors(op.lower_map.results + op.upper_map.results)
    expander, lowers, uppers = Expander(rewriter), [], []
    for lower, upper in zip(op.lowers, op.uppers, strict=True):
        lowers.append(expander.greatest(lower))
        uppers.append(expander.least(upper))
    if not op.counters:
        return rewriter.inline_body(op.body.entry)
    steps = [expander.constant(step) for step in op.steps]
    inits = [rewriter.emit(arith.Constant.of(t, _REDUCTIONS[kind][1])) for kind, t in reductions]
    combiners = [_combiner(kind, type) for kind, type in reductions]
    body = _take_body(op.body, rewriter, lambda values: scf.Reduce(values, combiners))
    return scf.Parallel(lowers, uppers, steps, inits, body)


@patterns.add
def lower_load(op: affine.Load, rewriter: Rewriter) -> Rewrite:
    """affine.load m[f(i)] -> k = f(i); memref.load m[k]"""
    return memref.Load(op.memref, Expander(rewriter).results(op.subscripts))


@patterns.add
def lower_store(op: affine.Store, rewriter: Rewriter) -> Rewrite:
    """affine.store x, m[f(i)] -> k = f(i); memref.store x, m[k]"""
    return memref.Store(op.value, op.memref, Expander(rewriter).results(op.subscripts))


@patterns.add
def lower_vector_access(op: affine.VectorLoad | affine.VectorStore, rewriter: Rewriter) -> Rewrite:
    """affine.vector_load m[f(i)] -> k = f(i); vector.load m[k], and likewise for a store"""
    from irkit.dialects import vector  # a large dialect, which most loop nests do without
    from irkit.dialects.vector.shapes import strides_suit, vector_type

    if not strides_suit(op.memref, op.transferred):
        return Declined("the last dimension of the memref does not have stride 1")
    if op.memref.type.rank < vector_type(op.transferred).rank:
        return Declined("the vector has more dimensions than the memref")
    indices = Expander(rewriter).results(op.subscripts)
    if isinstance(op, affine.VectorStore):
        return vector.Store(op.value, op.memref, indices)
    return vector.Load(op.memref, indices, result_types=[op.result.type])


@patterns.add
def lower_prefetch(op: affine.Prefetch, rewriter: Rewriter) -> Rewrite:
    """affine.prefetch m[f(i)] -> k = f(i); memref.prefetch m[k]"""
    indices = Expander(rewriter).results(op.subscripts)
    return memref.Prefetch(op.memref, indices, op.is_write, op.locality, op.is_data_cache)


def _lower_places(op: affine.Dma, rewriter: Rewriter) -> list[dma.Place]:
    require_positive_divisors(expr for _, at in op.places for expr in at.map.results)
    if any(len(at.map.results) != buffer.type.rank for buffer, at in op.places):
        raise Decline("the number of subscripts is not the rank of the memref")
    return [dma.Place(buffer, Expander(rewriter).results(at)) for buffer, at in op.places]


@patterns.add
def lower_dma_start(op: affine.DmaStart, rewriter: Rewriter) -> Rewrite:
    """affine.dma_start a[f(i)], b[g(i)] -> k = f(i); l = g(i); memref.dma_start a[k], b[l]"""
    source, target, tag = _lower_places(op, rewriter)
    return memref.DmaStart.of(dma.Transfer(source, target, op.counts[0], tag, op.counts[1:]))


@patterns.add
def lower_dma_wait(op: affine.DmaWait, rewriter: Rewriter) -> Rewrite:
    """affine.dma_wait tag[f(i)] -> k = f(i); memref.dma_wait tag[k]"""
    (tag,) = _lower_places(op, rewriter)
    return memref.DmaWait(tag.memref, tag.indices, op.counts[0])


@define_pass("lower-affine")
def lower_affine(op: ir.Op) -> None:
    """Turn affine loops, conditions and accesses into `scf`, `arith` and `memref` ops."""
    # A subscript must come from an affine loop or an affine.apply. So that the IR is valid after
    # every step, a loop goes after its contents, and index arithmetic goes last.
    arithmetic = affine.MapEvaluation, affine.DelinearizeIndex, affine.LinearizeIndex
    target = Target(legal=[affine.Yield, *arithmetic], illegal=["affine"], others=True)
    inside_out = [inner for inner in op.walk("post")[:-1] if inner.dialect == "affine"]
    convert(op, patterns, target, order=inside_out)
    convert(op, patterns, Target(illegal=arithmetic, others=True))
