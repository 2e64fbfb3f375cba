"""Conversions between positions and coordinates that undo one another, or have idle axes."""

from __future__ import annotations

import math
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith
from irkit.dialects.affine.indices import Apply, DelinearizeIndex, LinearizeIndex
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text.syntax.index_lists import split_indices

if TYPE_CHECKING:
    from collections.abc import Sequence

Size = ir.Value | int | None
"""Only the outermost axis may have no size."""


def _sizes(op: DelinearizeIndex | LinearizeIndex) -> list[Size]:
    """One for each coordinate."""
    return [*op.basis] if op.has_outer_bound else [None, *op.basis]


def _basis(sizes: Sequence[Size]) -> tuple[list[ir.Value], tuple[int, ...]]:
    return split_indices([size for size in sizes if size is not None])


def _linearize(indices: Sequence[ir.Value], sizes: Sequence[Size], disjoint: bool) -> ir.Op:
    return LinearizeIndex(indices, *_basis(sizes), disjoint)


def _delinearize(position: ir.Value, sizes: Sequence[Size], rewriter: Rewriter) -> list[ir.Value]:
    if not sizes:
        return []
    op = DelinearizeIndex(position, *_basis(sizes), result_types=[ir.index] * len(sizes))
    return list(rewriter.insert(op).results)


def _disjoint_source(op: DelinearizeIndex) -> LinearizeIndex | None:
    source = op.linear_index.op
    return source if isinstance(source, LinearizeIndex) and source.disjoint else None


def _convert_outer_axes(
    op: DelinearizeIndex, source: LinearizeIndex, skipped: tuple[int, int], rewriter: Rewriter
) -> list[ir.Value]:
    """The results of `op`, if each of the two ops leaves out some inner axes."""
    outer = slice(-skipped[1])
    position = rewriter.emit(_linearize(source.multi_index[outer], _sizes(source)[outer], True))
    return _delinearize(position, _sizes(op)[: -skipped[0]], rewriter)


@simplify.add
def cancel_inner_axes(op: DelinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """delinearize (linearize disjoint [..., k] by (..., C)) into (..., C) -> ..., k"""
    if (source := _disjoint_source(op)) is None:
        return None
    pairs = zip(op.basis[::-1], source.basis[::-1], strict=False)
    if not (shared := len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))):
        return None
    if _sizes(op) == _sizes(source):
        return source.multi_index
    outer = _convert_outer_axes(op, source, (shared, shared), rewriter)
    return [*outer, *source.multi_index[-shared:]]


@simplify.add
def drop_unit_results(op: DelinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """delinearize x into (A, 1, C) -> i, 0, k, where i, k = delinearize x into (A, C)"""
    if 1 not in op.static_basis:
        return None
    sizes, zero = _sizes(op), rewriter.emit(arith.Constant.of(ir.index, 0))
    others = iter(_delinearize(op.linear_index, [size for size in sizes if size != 1], rewriter))
    return [zero if size == 1 else next(others) for size in sizes]


@simplify.add
def split_inner_axis(op: DelinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """delinearize (linearize disjoint [..., k] by (..., 6)) into (..., 2, 3)
    -> ..., delinearize k into (2, 3)"""
    if (source := _disjoint_source(op)) is None or not source.static_basis:
        return None
    product = 1
    for count, size in enumerate(takewhile(lambda size: size > 0, op.static_basis[::-1]), 1):
        product *= size
        if product == source.static_basis[-1] and count > 1:
            outer = _convert_outer_axes(op, source, (count, 1), rewriter)
            return outer + _delinearize(source.multi_index[-1], op.basis[-count:], rewriter)
    return None


class _Run(NamedTuple):
    """Neighbouring results of `split`, from `first` on, that are linearized again in order."""

    split: DelinearizeIndex
    first: int
    length: int


def _run_at(op: LinearizeIndex, start: int) -> _Run | None:
    value = op.multi_index[start]
    if not isinstance(split := value.op, DelinearizeIndex):
        return None
    ours = list(zip(op.multi_index, _sizes(op), strict=True))[start:]
    theirs = list(zip(split.multi_index, _sizes(split), strict=True))[value.index :]
    is_outermost = value.index == 0 and (start == 0 or (op.disjoint and theirs[0][1] is None))
    if not (is_outermost or ours[0] == theirs[0]):
        return None
    rest = takewhile(lambda pair: pair[0] == pair[1], zip(ours[1:], theirs[1:], strict=False))
    length = 1 + len(list(rest))
    return _Run(split, value.index, length) if length > 1 else None


def _product(sizes: Sequence[Size], rewriter: Rewriter) -> Size:
    if None in sizes:
        return None
    dynamic, static = _basis(sizes)
    constant = math.prod(size for size in static if size != ir.DYNAMIC)
    if not dynamic:
        return constant
    expr: ir.AffineExpr = ir.AffineConstant(constant)
    for position in range(len(dynamic)):
        expr *= ir.AffineSymbol(position)
    return rewriter.emit(Apply(ir.AffineMap(0, len(dynamic), (expr,)), dynamic))


def _merge_axes(run: _Run, sizes: list[Size], rewriter: Rewriter) -> tuple[ir.Value, Size]:
    """The coordinate and the size of the run's axes, taken as one.

    Unless the run is all of its op's results, that op is made to split in two stages.
    """
    split, first, end = run.split, run.first, run.first + run.length
    old = _sizes(split)
    is_private = all(len(value.users) == 1 for value in split.results[first:end])
    if sizes[0] is None or (is_private and isinstance(sizes[0], int)):
        old[first] = sizes[0]  # they can differ only in the outer bound, which is a promise
    has_same_sizes = sizes == old[first:end]
    with rewriter.at(split):
        merged = _product(old[first:end], rewriter)
        coordinate = split.linear_index
        if run.length < len(old):
            coarse = _delinearize(coordinate, [*old[:first], merged, *old[end:]], rewriter)
            coordinate = coarse[first]
            fine = _delinearize(coordinate, old[first:end], rewriter)
            rewriter.replace(split, [*coarse[:first], *fine, *coarse[first + 1 :]])
    return coordinate, merged if has_same_sizes else _product(sizes, rewriter)


@simplify.add
def cancel_delinearize(op: LinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """i, j = delinearize x into (A, B); linearize [i, j, k] by (A, B, C)
    -> linearize [x, k] by (A * B, C)"""
    for start in range(len(op.multi_index)):
        if run := _run_at(op, start):
            axes, sizes = slice(start, start + run.length), _sizes(op)
            static = [op.static_basis, run.split.static_basis]
            if any(math.prod(n for n in basis if n > 0) >= 1 << 63 for basis in static):
                return Declined("the product of the sizes does not fit in an index")
            coordinate, size = _merge_axes(run, sizes[axes], rewriter)
            indices = list(op.multi_index)
            indices[axes], sizes[axes] = [coordinate], [size]
            return _linearize(indices, sizes, op.disjoint)
    return None


@simplify.add
def drop_leading_zero(op: LinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """linearize [0, j, k] by (A, B, C) -> linearize [j, k] by (B, C)"""
    if not op.multi_index or integer_of(op.multi_index[0]) != 0:
        return None
    return _linearize(op.multi_index[1:], _sizes(op)[1:], op.disjoint)


@simplify.add
def drop_unit_axes(op: LinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """linearize [i, 0, k] by (A, 1, C) -> linearize [i, k] by (A, C)"""
    kept = [
        (index, size)
        for index, size in zip(op.multi_index, _sizes(op), strict=True)
        if size != 1 or not (op.disjoint or integer_of(index) == 0)
    ]
    if len(kept) == len(op.multi_index):
        return None
    return _linearize([index for index, _ in kept], [size for _, size in kept], op.disjoint)
