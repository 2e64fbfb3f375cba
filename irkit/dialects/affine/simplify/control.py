"""Bounds and conditions with nothing to decide."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.ranges import drop_losers
from irkit.rewrite import Rewrite, Rewriter, simplify

_ALWAYS, _NEVER = (ir.AffineConstant(0),), (ir.AffineConstant(1),)


@simplify.add
def drop_idle_bounds(op: affine.For, rewriter: Rewriter) -> None:
    """for j = 0 to min(i + 8, 64) -> for j = 0 to i + 8, if i never passes 56"""
    if (lower := drop_losers(op.lower, is_max=True)) != op.lower:
        op.lower = lower
    if (upper := drop_losers(op.upper, is_max=False)) != op.upper:
        op.upper = upper


@simplify.add
def drop_empty_else(op: affine.If, rewriter: Rewriter) -> None:
    """if c { a } else { } -> if c { a }"""
    if not op.results and op.otherwise.has_one_block and op.otherwise.entry.terminator.prev is None:
        op.otherwise.entry.erase()


@simplify.add
def take_known_branch(op: affine.If, rewriter: Rewriter) -> Rewrite:
    """if (0 == 0) { a } else { b } -> a, and if (1 == 0) { a } else { b } -> b"""
    if op.condition.equalities != (True,) or op.condition.constraints not in (_ALWAYS, _NEVER):
        return None
    taken = op.then if op.condition.constraints == _ALWAYS else op.otherwise
    if taken.has_one_block:
        return rewriter.inline_body(taken.entry)
    return () if taken.is_empty and not op.results else None
