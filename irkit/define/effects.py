"""Questions about what ops do to memory."""

from __future__ import annotations

from itertools import islice, takewhile

from irkit import ir
from irkit.define.symbols import Symbol

CHANGES_MEMORY = ir.WRITE | ir.FREE

_DEEP = 16


def effects_of(op: ir.Op) -> int:
    """The effects of an op and of the ops it runs, as a union of `READ`, `WRITE`, ..."""
    effects, pending = ir.NO_EFFECT, [op]
    while pending and effects != ir.ANY_EFFECT:
        op = pending.pop()
        effects |= op.own_effects()
        if op.has_recursive_effects:
            pending += op.children()
    return effects


def is_removable(op: ir.Op, staying: set[ir.Op] | None = None) -> bool:
    """Whether the op could go if its results were unused.

    A series of questions may share `staying`. It gathers the ops that have an effect deep inside,
    so that a nest is not searched again from each level.
    """
    if op.is_terminator or (op._regions and isinstance(op, Symbol)):
        return False
    if not op.has_recursive_effects:
        return not op.own_effects() & CHANGES_MEMORY
    pending = [op]
    while pending:
        inner = pending.pop()
        if staying and inner in staying:
            staying.add(op)
            return False
        if inner.own_effects() & CHANGES_MEMORY:
            if staying is not None and inner is not op:
                path = takewhile(lambda outer: outer is not op, inner.ancestors())
                staying.update(islice(path, _DEEP, None))
            return False
        if inner.has_recursive_effects:
            pending += inner.children()
    return True


def is_dead(op: ir.Op, staying: set[ir.Op] | None = None) -> bool:
    for result in op._results:
        if result._users:
            return False
    return is_removable(op, staying)


def contents_are_speculatable(op: ir.Op) -> bool:
    return all(child.is_speculatable() for child in op.children())
