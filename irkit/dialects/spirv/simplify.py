"""The dialect's canonicalization patterns."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import spirv
from irkit.rewrite import Rewrite, Rewriter, simplify

_OPPOSITES: dict[type[ir.Op], type[ir.Op]] = {
    spirv.IEqual: spirv.INotEqual,
    spirv.INotEqual: spirv.IEqual,
    spirv.LogicalEqual: spirv.LogicalNotEqual,
    spirv.LogicalNotEqual: spirv.LogicalEqual,
}


@simplify.add
def merge_access_chains(op: spirv.AccessChain, rewriter: Rewriter) -> Rewrite:
    """p[i][j] -> p[i, j]"""
    if not isinstance(inner := op.base.op, spirv.AccessChain):
        return None
    merged = spirv.AccessChain.into(inner.base, [*inner.indices, *op.indices])
    return merged.with_attributes(inner.extra_attributes | op.extra_attributes)  # NonUniform


@simplify.add
def negate_equality(op: spirv.LogicalNot, rewriter: Rewriter) -> Rewrite:
    """!(x == y) -> x != y, and !(x != y) -> x == y"""
    if (test := op.value.op) is None or type(test) not in _OPPOSITES:
        return None
    return _OPPOSITES[type(test)].create(test.operands, [op.result.type])


@simplify.add
def merge_remainders(op: spirv.UMod, rewriter: Rewriter) -> Rewrite:
    """x % a % b -> x % b, if b divides a"""
    if not isinstance(inner := op.lhs.op, spirv.UMod):
        return None
    first, second = integer_of(inner.rhs) or 0, integer_of(op.rhs) or 0
    return spirv.UMod(inner.lhs, op.rhs) if min(first, second) > 0 == first % second else None


def _only_store(block: ir.Block, merge: ir.Block) -> spirv.Store | None:
    store, end = block.first, block.last
    is_all = isinstance(store, spirv.Store) and store.next is end and block.successors == (merge,)
    return store if is_all and isinstance(store, spirv.Store) and not block.arguments else None


@simplify.add
def select_stored_value(op: spirv.Selection, rewriter: Rewriter) -> Rewrite:
    """if c { *p = x } else { *p = y } -> *p = c ? x : y"""
    blocks = op.body.blocks
    if (
        len(blocks) != 4
        or op.results
        or not isinstance(fork := blocks[0].first, spirv.BranchConditional)
    ):
        return None
    first, second = [_only_store(arm, blocks[-1]) for arm in fork.successors]
    if first is None or second is None or first.attributes != second.attributes:
        return None
    # Before version 1.4, one condition selects only between scalars.
    if first.pointer is not second.pointer or not spirv.is_scalar(first.value.type):
        return None
    chosen = rewriter.emit(spirv.Select(fork.condition, first.value, second.value))
    return spirv.Store.create([first.pointer, chosen], (), first.attributes)
