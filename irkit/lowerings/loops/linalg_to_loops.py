"""Structured ops on memrefs become loops of loads and stores."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import affine, linalg, memref, scf
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import roles_at
from irkit.dialects.affine.validity import Role
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.building import evaluate, loop_sizes, open_loops
from irkit.rewrite import (
    Decline,
    PatternSet,
    Rewrite,
    Rewriter,
    apply_greedily,
    define_pass,
    explain,
    simplify,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

to_loops, to_parallel_loops, to_affine_loops = PatternSet(), PatternSet(), PatternSet()


def _sizes(op: linalg.Structured, rewriter: Rewriter) -> list[Size]:
    if not op.is_on_memrefs:
        raise Decline("its operands are not memrefs: bufferize it first")
    return loop_sizes(op, rewriter)


def _enter(loop: ir.Op, rewriter: Rewriter) -> Sequence[ir.Value]:
    body = rewriter.insert(loop).regions[0]
    rewriter.go_to(body.entry.terminator)
    return body.arguments


def _open_scf(sizes: Sequence[Size], kinds: Sequence[str], rewriter: Rewriter) -> list[ir.Value]:
    """Insert the loops, go inside them, and return their counters."""
    distinct = dict.fromkeys([bound for size in sizes for bound in (0, size, 1)])
    values = {bound: as_value(bound, rewriter) for bound in distinct}
    bounds = [(values[0], values[size], values[1]) for size in sizes]
    counters: list[ir.Value] = []
    for kind, run in groupby(zip(kinds, bounds, strict=True), key=lambda pair: pair[0]):
        lowers, uppers, steps = zip(*[loop for _, loop in run], strict=True)
        if kind == "parallel":
            body = ir.Region(ir.Block([ir.index] * len(steps), [scf.Reduce()]))
            counters += _enter(scf.Parallel(lowers, uppers, steps, (), body), rewriter)
            continue
        loops = open_loops(zip(lowers, uppers, steps, strict=True), (), rewriter)
        rewriter.go_to(rewriter.insert(scf.Yield()))
        counters += [loop.counter for loop in loops]
    return counters


def _inline(
    op: linalg.Structured, counters: Sequence[ir.Value], rewriter: Rewriter, is_affine: bool = False
) -> Rewrite:
    """Put the body between loads of its arguments and stores of what it yields."""
    maps = op.indexing_maps

    def subscripts(position: int) -> list[ir.Value]:
        return [as_value(evaluate(x, counters, rewriter), rewriter) for x in maps[position].results]

    for position, (value, argument) in enumerate(zip(op.operands, op.body.arguments, strict=True)):
        if argument.is_used and isinstance(value.type, ir.MemRefType):
            at = subscripts(position)
            same = ir.AffineMap.identity(len(at))
            load = affine.Load(value, at, same) if is_affine else memref.Load(value, at)
            argument.replace_uses(rewriter.emit(load))
    places = list(map(subscripts, op.init_positions()))
    for index in op.index_ops:
        index.replace_with([counters[index.dim]])
    yielded = rewriter.inline_body(op.body.entry, op.operands)
    for value, init, at in zip(yielded, op.inits, places, strict=True):
        same = ir.AffineMap.identity(len(at))
        store = affine.Store(value, init, at, same) if is_affine else memref.Store(value, init, at)
        rewriter.insert(store)
    return ()


@to_loops.add
def nest_to_loops(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """op ins(a) outs(b) { f } -> for i { b[i] = f(a[i], b[i]) }"""
    sizes = _sizes(op, rewriter)
    return _inline(op, _open_scf(sizes, ["reduction"] * len(sizes), rewriter), rewriter)


@to_parallel_loops.add
def nest_to_parallel_loops(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """Parallel loops become `scf.parallel`, and reductions `scf.for`."""
    return _inline(op, _open_scf(_sizes(op, rewriter), op.iterator_types, rewriter), rewriter)


@to_affine_loops.add
def nest_to_affine_loops(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """op ins(a) outs(b) { f } -> affine.for i { b[i] = f(a[i], b[i]) }"""
    sizes, roles = _sizes(op, rewriter), roles_at(op)
    role = {size: roles.of(size) for size in sizes if not isinstance(size, int)}
    if Role.NEITHER in role.values():
        explain("A size is no valid bound of an `affine.for` here, so the loops are `scf.for`.")
        return _inline(op, _open_scf(sizes, ["reduction"] * len(sizes), rewriter), rewriter)
    counters: list[ir.Value] = []
    for size in sizes:
        varies = not isinstance(size, int) and role[size] is Role.DIMENSION
        upper = AppliedMap.dimension(size) if varies and not isinstance(size, int) else size
        counters += _enter(affine.For.build(0, upper), rewriter)
    return _inline(op, counters, rewriter, is_affine=True)


_tidying = simplify.only(lambda op, _: op in ("memref.dim", "tensor.dim", "affine.apply"))


def _lower(op: ir.Op, patterns: PatternSet) -> None:
    everything = PatternSet(patterns, _tidying)
    apply_greedily(op, everything, top_down=False, share_blocks=True, may_loop=False)


@define_pass("convert-linalg-to-loops")
def convert_linalg_to_loops(op: ir.Op) -> None:
    """Turn structured ops on memrefs into `scf.for` loops."""
    _lower(op, to_loops)


@define_pass("convert-linalg-to-parallel-loops")
def convert_linalg_to_parallel_loops(op: ir.Op) -> None:
    """Turn structured ops on memrefs into `scf.parallel` loops, and `scf.for` for reductions."""
    _lower(op, to_parallel_loops)


@define_pass("convert-linalg-to-affine-loops")
def convert_linalg_to_affine_loops(op: ir.Op) -> None:
    """Turn structured ops on memrefs into `affine.for` loops."""
    _lower(op, to_affine_loops)
