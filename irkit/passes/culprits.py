"""Finds the op to name in a reason, when the op that is in the way holds others."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Callable

_VERBS = {ir.WRITE: "writes", ir.FREE: "frees", ir.ALLOCATE: "allocates", ir.READ: "reads"}


def innermost(op: ir.Op, is_guilty: Callable[[ir.Op], object]) -> ir.Op:
    while op.has_recursive_effects and (inner := next(filter(is_guilty, op.children()), None)):
        op = inner
    return op


def effect_in_words(op: ir.Op) -> str:
    effects = op.own_effects()
    if effects == ir.ANY_EFFECT:
        return "may read and write any memory"
    return " and ".join([verb for effect, verb in _VERBS.items() if effects & effect]) + " memory"
