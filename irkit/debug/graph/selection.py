"""Chooses how much of an op to draw, since layout time grows much faster than the graph."""

from __future__ import annotations

from collections import deque
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit import ir

_MAX_DEPTH = 12


def _exceed(ops: list[ir.Op], room: int) -> bool:
    return any(total > room for total in accumulate(len(op.children()) for op in ops))


def select(root: ir.Op, budget: int, wishes: Mapping[int, bool]) -> dict[ir.Op, list[ir.Op]]:
    """The ops whose regions are open, each with the ops to draw in them.

    Outer ops open first, while their contents fit in the budget. `wishes` opens or closes ops by
    id. The root, its only child and any op wished open show their first ops even if not all fit.
    Functions open all or none, so that a large module starts as an overview.
    """
    opened: dict[ir.Op, list[ir.Op]] = {}
    pending = deque([(root, 0)])
    room = budget
    tops = root.children()
    only = tops[0] if len(tops) == 1 else None
    while pending:
        op, depth = pending.popleft()
        children = op.children()
        wish = wishes.get(op.id, op is root or op is only or None)
        fits = len(children) <= room and depth < _MAX_DEPTH
        if not children or not (fits if wish is None else wish):
            continue
        opened[op] = children[:budget]
        room -= len(opened[op])
        inner = [child for child in opened[op] if child.regions]
        if op.is_symbol_table and len(inner) > 1 and _exceed(inner, room):
            inner = [child for child in inner if wishes.get(child.id)]
        pending += [(child, depth + 1) for child in inner]
    return opened
