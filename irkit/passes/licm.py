"""Loop-invariant code motion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define import Loop, effects_of
from irkit.rewrite import define_pass, step

if TYPE_CHECKING:
    from irkit import ir


@step
def hoist_invariant(op: ir.Op, loop: ir.Op) -> None:
    """An op that gives the same in every iteration, and is safe to run in none, leaves the loop."""
    op.move_before(loop)


def _is_invariant(op: ir.Op, loop: ir.Op) -> bool:
    if op.is_terminator or not op.is_speculatable() or effects_of(op):
        return False
    # All that the op can see of the loop is defined directly in the loop's blocks.
    blocks = (value.block for nested in op.walk() for value in nested.operands)
    return not any(block is not None and block.parent is loop for block in blocks)


@define_pass("loop-invariant-code-motion")
def hoist_loop_invariants(op: ir.Op) -> None:
    """Move what does not vary out of loops, innermost first."""
    for loop in op.walk("post")[:-1]:
        if loop.regions and isinstance(loop, Loop):
            for child in loop.children():
                if _is_invariant(child, loop):
                    hoist_invariant(child, loop)
