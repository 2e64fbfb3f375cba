"""The patterns of `canonicalize`."""

from __future__ import annotations

from irkit.define import integer_of
from irkit.dialects import index
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def gather_constants(op: index.Associative, rewriter: Rewriter) -> Rewrite:
    """(x op c1) op c2 -> x op (c1 op c2)"""
    inner, kind = op.lhs.op, type(op)
    if not isinstance(inner, kind) or None in (integer_of(inner.rhs), integer_of(op.rhs)):
        return Declined("there are not two constants in a row")
    if integer_of(inner.lhs) is not None:
        return Declined("all three are constants")
    return kind(inner.lhs, rewriter.emit_folded(kind(inner.rhs, op.rhs)))


@simplify.add
def compare_difference_with_zero(op: index.Cmp, rewriter: Rewriter) -> Rewrite:
    """x - y == 0 -> x == y"""
    for difference, other in (op.lhs.op, op.rhs), (op.rhs.op, op.lhs):
        if isinstance(difference, index.Sub) and integer_of(other) == 0:
            if op.predicate not in ("eq", "ne"):
                return Declined("the difference may wrap, which changes the order")
            return index.Cmp(op.predicate, difference.lhs, difference.rhs)
    return Declined("it does not compare a difference with zero")
