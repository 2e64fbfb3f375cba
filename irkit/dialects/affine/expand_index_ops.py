"""Conversions between positions and coordinates become plain arithmetic."""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Loop
from irkit.dialects import affine, arith
from irkit.dialects.affine.compose import roles_at
from irkit.dialects.affine.expand import Expander
from irkit.dialects.affine.validity import Role, is_top_level
from irkit.rewrite import Decline, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()
_NSW = ("nsw",)
_KEEP_DIMENSIONS = affine.Apply | affine.DelinearizeIndex | affine.LinearizeIndex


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


def _affine_inputs(op: ir.Op) -> Sequence[ir.Value]:
    """The operands that must be valid dimensions or symbols."""
    if isinstance(op, affine.For):
        return [*op.lower_inputs, *op.upper_inputs]
    if isinstance(op, affine.Subscripted):
        return op.indices
    return op.operands if isinstance(op, affine.If | affine.Parallel | affine.Dma) else ()


def _require_no_affine_use(op: affine.DelinearizeIndex | affine.LinearizeIndex) -> None:
    """Inside a loop, what `arith` ops compute may not serve as a subscript or a bound."""
    pending = list(op.results)
    if not pending or is_top_level(pending[0]):
        return
    seen, is_symbol = set(pending), roles_at(op).of(pending[0]) is Role.SYMBOL
    while pending:
        for user in (value := pending.pop()).users:
            if value in _affine_inputs(user):
                raise Decline(f"'{user.name}' needs a result to stay affine")
            if isinstance(user, _KEEP_DIMENSIONS) or (is_symbol and user.is_speculatable()):
                pending += [result for result in user.results if result not in seen]
                seen.update(user.results)


@patterns.add
def expand_delinearize(op: affine.DelinearizeIndex, rewriter: Rewriter) -> Rewrite:
    """delinearize x into (_, B, C) -> x floordiv (B * C), (x mod (B * C)) / C, x mod C"""
    _require_no_affine_use(op)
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
    _require_no_affine_use(op)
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
