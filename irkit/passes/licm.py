"""Loop-invariant code motion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define import Loop, effects_of
from irkit.passes.culprits import effect_in_words, innermost
from irkit.rewrite import asked, define_pass, leave, step

if TYPE_CHECKING:
    from irkit import ir


@step
def hoist_invariant(op: ir.Op, loop: ir.Op) -> None:
    """An op that gives the same in every iteration, and is safe to run in none, leaves the loop."""
    op.move_before(loop)


def _is_safe(op: ir.Op) -> bool:
    return op.is_speculatable() and not effects_of(op)


def _holds_unsafe(op: ir.Op, unsafe: set[ir.Op]) -> bool:
    """It builds on the answers for the ops inside, so that a deep nest is read only once."""
    return op.has_recursive_effects and any(
        inner in unsafe if inner._regions else not (inner.is_terminator or _is_safe(inner))
        for inner in op.children()
    )


def _explain_unsafe(op: ir.Op) -> None:
    if effects_of(op):
        cause = innermost(op, effects_of)
        sentence = effect_in_words(cause) + ", and only an op with no effects is hoisted"
    else:
        cause = innermost(op, lambda inner: not inner.is_speculatable())
        sentence = "may be undefined or endless, and the loop might not have run it"
    if cause is op:
        leave(op, f"it {sentence}")
    else:
        leave(op, f"{{obstacle}}, inside it, {sentence}", obstacle=cause)


def _varying_operand(op: ir.Op, loop: ir.Op) -> ir.Value | None:
    # All that the op can see of the loop is defined directly in the loop's blocks.
    pending = [op]
    while pending:
        for value in (nested := pending.pop())._operands:
            if (block := value.block) is not None and block.parent is loop:
                return value
        if nested._regions:
            pending += nested.children()
    return None


def _explain_varying(op: ir.Op, value: ir.Value, loop: ir.Op) -> None:
    if value.op is None:
        leave(op, "it uses {value}, which {loop} sets on each trip", value=value, loop=loop)
    else:
        leave(op, "it uses {value}, and {source} stays in the loop", value=value, source=value.op)


def _hoist_from(loop: ir.Op, unsafe: set[ir.Op]) -> None:
    wanted = asked()
    for op in loop.children():
        if op.is_terminator:
            leave(op, "it ends its block")
        elif op in wanted and not _is_safe(op):
            _explain_unsafe(op)  # ahead of its operands, since mending those would not help
        elif op in unsafe:
            continue
        elif (value := _varying_operand(op, loop)) is not None:
            if op in wanted:
                _explain_varying(op, value, loop)
        elif _is_safe(op):
            hoist_invariant(op, loop)


def _is_in_a_loop(op: ir.Op) -> bool:
    return any(isinstance(outer, Loop) for outer in op.ancestors())


@define_pass("loop-invariant-code-motion")
def hoist_loop_invariants(op: ir.Op) -> None:
    """Move what does not vary out of loops, innermost first."""
    wanted = asked()
    for each in wanted:
        if not _is_in_a_loop(each):
            leave(each, "it is outside every loop")
    unsafe: set[ir.Op] = set()
    for holder in op.walk("post")[:-1]:
        if holder._regions and _holds_unsafe(holder, unsafe):
            unsafe.add(holder)
        if holder._regions and isinstance(holder, Loop):
            _hoist_from(holder, unsafe)
    for each in filter(_is_in_a_loop, wanted):
        if not isinstance(each.parent, Loop):
            sentence = "it is in {holder}, and only what is directly in a loop moves"
            leave(each, sentence, holder=each.parent)
