"""Conversions between positions and coordinates become plain arithmetic."""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Loop
from irkit.dialects import affine, arith
from irkit.dialects.affine.expand import Expander
from irkit.rewrite import PatternSet, Rewrite, Rewriter, apply_greedily, define_pass

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()
_NSW = ("nsw",)


def _strides(
    sizes: Sequence[ir.Value | int], overflow: tuple[str, ...], rewriter: Rewriter
) -> list[ir.Value]:
    """The product of each suffix of `sizes`, longest first."""
    strides, static, dynamic = [], 1, None
    for size in reversed(sizes):
        if isinstance(size, int):
            static *= size
        elif dynamic is None:
            dynamic = size
        else:
            dynamic = rewriter.emit(arith.MulI(dynamic, size, overflow=overflow))
        if dynamic is not None and static == 1:
            strides.append(dynamic)
            continue
        stride = Expander(rewriter).constant(static)
        if dynamic is not None:
            stride = rewriter.emit(arith.MulI(dynamic, stride, overflow=overflow))
        strides.append(stride)
    return strides[::-1]


@patterns.add
def expand_delinearize(op: affine.DelinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """delinearize x into (_, B, C) -> x floordiv (B * C), (x mod (B * C)) / C, x mod C"""
    position, expander = op.linear_index, Expander(rewriter)
    if len(op.multi_index) < 2:
        return [position] * len(op.multi_index)
    strides = _strides(op.basis[op.has_outer_bound :], ("nsw", "nuw"), rewriter)
    zero = expander.constant(0)
    coordinates = [rewriter.emit(arith.FloorDivSI(position, strides[0]))]
    for outer, inner in pairwise(strides):
        offset = expander.mod(position, outer, zero, _NSW)
        coordinates.append(rewriter.emit(arith.DivSI(offset, inner)))
    return [*coordinates, expander.mod(position, strides[-1], zero, _NSW)]


def _loops_left(value: ir.Value, user: ir.Op) -> int:
    """How many of the loops around `user` the value is defined outside of."""
    return sum(isinstance(op, Loop) and not op.contains(value) for op in user.ancestors())


@patterns.add
def expand_linearize(op: affine.LinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """linearize [i, j, k] by (_, B, C) -> i * (B * C) + j * C + k"""
    if not op.multi_index:
        return Expander(rewriter).constant(0)
    overflow = ("nsw", "nuw") if op.disjoint else _NSW
    strides = _strides(op.basis[op.has_outer_bound :], overflow, rewriter)
    terms = [
        (rewriter.emit(arith.MulI(index, stride, overflow=_NSW)), index)
        for index, stride in zip(op.multi_index, strides, strict=False)
    ]
    terms.append((op.multi_index[-1],) * 2)
    # The terms that vary least are summed first, so that their sum can leave the inner loops.
    terms.sort(key=lambda term: -_loops_left(term[1], op))
    return reduce(
        lambda a, b: rewriter.emit(arith.AddI(a, b, overflow=_NSW)), [term for term, _ in terms]
    )


@define_pass("affine-expand-index-ops")
def affine_expand_index_ops(op: ir.Op) -> None:
    """Turn `affine.linearize_index` and `affine.delinearize_index` into `arith` ops."""
    apply_greedily(op, patterns, top_down=False)
