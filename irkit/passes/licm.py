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


class _Nest:
    """Loops that are each directly in the one before. An op leaves all that it can in one move."""

    def __init__(self) -> None:
        self.loops: list[ir.Op] = []
        self.depths: dict[object, int] = {}
        """How many of the loops are around what is directly in each."""

    def innermost_input(self, op: ir.Op) -> tuple[int, ir.Value | None]:
        """Of the values that the op and those in it take from the nest, with its depth."""
        deepest, found, pending = 0, None, [op]
        while pending and deepest < len(self.loops):
            for value in (nested := pending.pop())._operands:
                depth = self.depths.get(value.block and value.block.parent, 0)
                if depth > deepest:
                    deepest, found = depth, value
            if nested._regions:
                pending += nested.children()
        return deepest, found


def _explain_varying(op: ir.Op, value: ir.Value, loop: ir.Op) -> None:
    if value.op is None:
        leave(op, "it uses {value}, which {loop} sets on each trip", value=value, loop=loop)
    else:
        leave(op, "it uses {value}, and {source} stays in the loop", value=value, source=value.op)


def _hoist(op: ir.Op, nest: _Nest, unsafe: set[ir.Op]) -> None:
    if op.is_terminator:
        leave(op, "it ends its block")
    elif op in asked() and not _is_safe(op):
        _explain_unsafe(op)  # ahead of its operands, since mending those would not help
    elif op not in unsafe:
        depth, value = nest.innermost_input(op)
        if depth < len(nest.loops) and _is_safe(op):
            hoist_invariant(op, nest.loops[depth])
        if value is not None and op in asked():
            _explain_varying(op, value, nest.loops[depth - 1])


def _visit(holder: ir.Op, nest: _Nest, unsafe: set[ir.Op]) -> None:
    """In post-order, so that an op's operands and contents have gone as far as they can."""
    for op in holder.children():
        if op._regions:
            if isinstance(op, Loop):
                nest.loops.append(op)
                nest.depths[op] = len(nest.loops)
                _visit(op, nest, unsafe)
                del nest.depths[nest.loops.pop()]
            else:
                _visit(op, _Nest(), unsafe)
            if _holds_unsafe(op, unsafe):
                unsafe.add(op)
        if nest.loops:
            _hoist(op, nest, unsafe)


def _is_in_a_loop(op: ir.Op) -> bool:
    return any(isinstance(outer, Loop) for outer in op.ancestors())


@define_pass("loop-invariant-code-motion")
def hoist_loop_invariants(op: ir.Op) -> None:
    """Move what does not vary out of loops."""
    wanted = asked()
    for each in wanted:
        if not _is_in_a_loop(each):
            leave(each, "it is outside every loop")
    _visit(op, _Nest(), set())
    for each in filter(_is_in_a_loop, wanted):
        if not isinstance(each.parent, Loop):
            sentence = "it is in {holder}, and only what is directly in a loop moves"
            leave(each, sentence, holder=each.parent)
