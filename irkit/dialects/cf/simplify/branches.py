"""Patterns on `cf.br`, `cf.cond_br` and `cf.assert`."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, cf, ub
from irkit.dialects.cf.simplify.edges import (
    destination,
    long_detour,
    only_edge_into,
    past_empty_blocks,
)
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.rewrite.dataflow import nearby_sources, substitute


@simplify.add
def drop_true_assertion(op: cf.Assert, rewriter: Rewriter) -> Rewrite:
    """assert(true) -> nothing"""
    return () if integer_of(op.condition) else None


@simplify.add
def merge_blocks(op: cf.Br, rewriter: Rewriter) -> Rewrite:
    """A block that is entered only from the end of another joins it."""
    block, successor, arguments = op.block, op.dest, op.arguments
    if block is None or successor is block or only_edge_into(successor) is None:
        return None
    if not nearby_sources(arguments).isdisjoint(successor.arguments):
        return Declined("in this unreachable loop, a value would be defined by itself")
    op.erase()
    rewriter.go_to(block)
    rewriter.inline_block(successor, arguments)
    return None


@simplify.add
def skip_empty_block(op: cf.Br, rewriter: Rewriter) -> Rewrite:
    """br ^a; ^a: br ^b -> br ^b"""
    for jump in reversed(long_detour(op.dest)):  # from the far end, so that each has little to skip
        block, arguments = past_empty_blocks(destination(jump, 0))
        jump.set_successors([block])
        jump.set_operands(arguments)
    final = past_empty_blocks(destination(op, 0))
    return None if final.block is op.dest else cf.Br(*final)


@simplify.add
def take_known_edge(op: cf.CondBr, rewriter: Rewriter) -> Rewrite:
    """cond_br true, ^a, ^b -> br ^a, cond_br false, ^a, ^b -> br ^b"""
    holds = integer_of(op.condition)
    return None if holds is None else cf.Br(*destination(op, 0 if holds else 1))


@simplify.add
def skip_empty_blocks(op: cf.CondBr, rewriter: Rewriter) -> Rewrite:
    """cond_br c, ^a, ^b; ^a: br ^d -> cond_br c, ^d, ^b"""
    if_true, if_false = (past_empty_blocks(destination(op, position)) for position in (0, 1))
    if (if_true.block, if_false.block) == op.successors:
        return None
    return cf.CondBr(op.condition, *if_true, *if_false, branch_weights=op.branch_weights)


@simplify.add
def join_edges(op: cf.CondBr, rewriter: Rewriter) -> Rewrite:
    """cond_br c, ^a(x), ^a(y) -> br ^a(c ? x : y)"""
    if op.true_dest is not op.false_dest:
        return None
    pairs = list(zip(op.true_arguments, op.false_arguments, strict=True))
    if any(x is not y for x, y in pairs) and len(op.true_dest.incoming) > 2:
        return Declined("the block has other predecessors, so it would keep its arguments")
    chosen = [x if x is y else rewriter.emit(arith.Select(op.condition, x, y)) for x, y in pairs]
    return cf.Br(op.true_dest, chosen)


@simplify.add
def repeat_earlier_choice(op: cf.CondBr, rewriter: Rewriter) -> Rewrite:
    """cond_br c, ^a, ^b; ^a: cond_br c, ^d, ^e -> ^a: br ^d"""
    earlier, position = only_edge_into(op.block) or (None, 0)
    if type(earlier) is not cf.CondBr or earlier.condition is not op.condition:
        return None
    return cf.Br(*destination(op, position))


@simplify.add
def propagate_branch_condition(op: cf.CondBr, rewriter: Rewriter) -> None:
    """In a block that only this branch leads to, its condition is a constant."""
    condition = op.condition
    for successor, holds in zip(op.successors, (ir.true, ir.false), strict=True):
        if successor is op.block or only_edge_into(successor) is None:
            continue
        if users := [user for user in successor if condition in user.operands]:
            known = rewriter.emit(arith.Constant(holds))
            for user in users:
                substitute(user, condition, known)


@simplify.add
def avoid_unreachable(op: cf.CondBr, rewriter: Rewriter) -> Rewrite:
    """cond_br c, ^a, ^b; ^a: unreachable -> br ^b"""
    for position, successor in enumerate(op.successors):
        if type(successor.first) is ub.Unreachable:
            return cf.Br(*destination(op, 1 - position))
    return None
