"""Stack scopes that free nothing, or nothing earlier than the scope around them would."""

from __future__ import annotations

from collections.abc import Iterator

from irkit import ir
from irkit.define import AllocationScope
from irkit.dialects import memref
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


def _ops_in_scope(scope: ir.Op) -> Iterator[ir.Op]:
    """The ops inside, but not those within an inner scope."""
    pending = scope.children()
    while pending:
        yield (op := pending.pop())
        if not isinstance(op, AllocationScope):
            pending += op.children()


def _may_allocate_on_stack(op: ir.Op) -> bool:
    if isinstance(op, memref.Alloca):
        return True
    return op.own_effects() == ir.ANY_EFFECT and not op.is_terminator


def _ends_region(op: ir.Op) -> bool:
    """Whether nothing but a terminator runs after it in its region."""
    block, after = op.block, op.next
    if block is None or block.region is None or after is None:
        return False
    may_terminate = after.is_terminator or not after.is_registered
    return may_terminate and after is block.last and block.region.has_one_block


@simplify.add
def inline_scope(op: memref.AllocaScope, rewriter: Rewriter) -> Rewrite:
    """alloca_scope { body } -> body, if it allocates nothing or the outer scope ends with it"""
    ends_outer = isinstance(op.parent, AllocationScope) and _ends_region(op)
    if not ends_outer and any(map(_may_allocate_on_stack, _ops_in_scope(op))):
        return Declined("what it allocates would be freed later")
    return rewriter.inline_body(op.body.entry)


@simplify.add
def hoist_allocas(op: memref.AllocaScope, rewriter: Rewriter) -> None:
    """An alloca moves out to the scope around, if that ends right after this one."""
    outermost: ir.Op = op
    for parent in op.ancestors():
        if not _ends_region(outermost):
            return
        if isinstance(parent, AllocationScope):
            break
        outermost = parent
    else:
        return
    if outermost is op:
        return
    for alloca in op.body.entry:
        if isinstance(alloca, memref.Alloca) and not any(map(outermost.contains, alloca.operands)):
            alloca.move_before(outermost)
