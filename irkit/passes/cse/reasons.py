"""Says why an op found no equal among the ops that `cse` knew when it came to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import effects_of, is_dead
from irkit.define.effects import CHANGES_MEMORY
from irkit.passes.cse.keys import contents, signature
from irkit.passes.culprits import effect_in_words, innermost
from irkit.rewrite import leave

if TYPE_CHECKING:
    from collections.abc import Sequence


def _changes_memory(op: ir.Op) -> int:
    return effects_of(op) & CHANGES_MEMORY


def _difference(op: ir.Op, other: ir.Op) -> str | None:
    ours, theirs = signature(op, op.operands), signature(other, other.operands)
    parts = "name", "operands", "attributes", "result types"
    found = next((part for part, a, b in zip(parts, ours, theirs, strict=True) if a != b), None)
    return found or ("regions" if contents(op) != contents(other) else None)


def _blame_write(op: ir.Op, twin: ir.Op, ops: Sequence[ir.Op]) -> bool:
    """Whether there is one between two reads in one block."""
    first, last = sorted([ops.index(op), ops.index(twin)])
    between = (each for each in ops[first:last] if each.block is op.block)
    if (outer := next(filter(_changes_memory, between), None)) is None:
        return False
    write = innermost(outer, _changes_memory)
    sentence = "{twin} reads the same, but {write} {effect} in between"
    leave(op, sentence, twin=twin, write=write, effect=effect_in_words(write))
    return True


def explain_effects(op: ir.Op) -> None:
    cause = innermost(op, lambda inner: effects_of(inner) & ~ir.READ)
    if cause is not op:
        leave(op, "{effect}, inside it, {does}", effect=cause, does=effect_in_words(cause))
    elif effects_of(op) == ir.READ:
        leave(op, "it reads memory in a graph region, where ops have no order")
    else:
        leave(op, "it {does}, so each run of it counts", does=effect_in_words(op))


def explain_miss(op: ir.Op, is_read: bool) -> None:
    scope = next((outer for outer in op.ancestors() if outer.is_isolated), op)
    ops = scope.walk()
    at = ops.index(op)
    earlier = set(ops[:at])
    # The nearest first, and those before it ahead of those after.
    kin = [other for other in ops[:at][::-1] + ops[at + 1 :] if type(other) is type(op)]
    twins = [other for other in kin if _difference(op, other) is None]
    if not twins:
        near = min(kin, key=lambda other: _difference(op, other) == "operands", default=None)
        if near is None:
            leave(
                op, "it is the only `{name}` in {outer}", name=op.name, outer=f"its `{scope.name}`"
            )
        else:
            sentence = "no earlier op equals it: {nearest} has other {part}"
            leave(op, sentence, nearest=near, part=_difference(op, near))
        return
    twin = min(twins, key=lambda other: (other not in earlier, other.block is not op.block))
    if is_read and twin.block is op.block and _blame_write(op, twin, ops):
        return
    if twin not in earlier:
        leave(op, "{twin} is equal, but comes later, and only a later op is replaced", twin=twin)
    elif is_dead(twin):
        leave(op, "{twin} is equal, but is unused and is erased instead", twin=twin)
    elif is_read:
        leave(op, "{twin} reads the same, but a read is reused only within its block", twin=twin)
    elif wall := next(
        (x for x in op.ancestors() if not x.is_registered and not x.contains(twin)), None
    ):
        leave(op, "{twin} is equal, but the unknown {wall} may be isolated", twin=twin, wall=wall)
    else:
        leave(op, "{twin} is equal, but does not dominate it", twin=twin)
