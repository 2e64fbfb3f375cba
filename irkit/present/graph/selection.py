"""Chooses how much of an op to draw, since layout time grows much faster than the graph."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from irkit.present.graph.diagram import MAX_CROSSED_RANKS

if TYPE_CHECKING:
    from collections.abc import Callable, Container, Mapping

    from irkit import ir
    from irkit.present.graph.diagram import Subject
    from irkit.text.write.naming import Names

_OVERVIEW = 60
"""How many collapsed functions are still legible side by side."""
_MAX_DEPTH = 12
_MAX_PINNED_DEPTH = 60
"""Clusters are written and laid out recursively."""


class Sizes(dict["ir.Op", int]):
    """How many ops each one is, with all that it holds."""

    def __missing__(self, op: ir.Op) -> int:
        return self.setdefault(op, len(op.walk())) if op.regions else 1


@dataclass(frozen=True)
class Outlook:
    """Which part of a large op the reader is after."""

    pinned: ir.Op | None = None
    """An op that is drawn, wherever it is."""
    only: Container[Subject] | None = None
    """If given, all else is left out. A `Slice` is cut to size from its ends."""
    names: Names | None = field(default=None, repr=False)
    """Saves numbering the values again for each drawing."""
    sizes: Sizes = field(default_factory=Sizes, repr=False)
    origin: Subject | None = None
    """What a slice starts from, to be marked."""
    max_crossed_ranks: int = MAX_CROSSED_RANKS

    @cached_property
    def path(self) -> dict[ir.Op, ir.Op]:
        """For each op around the pinned one, the child that leads there."""
        chain = [self.pinned, *self.pinned.ancestors()] if self.pinned else []
        return dict(zip(chain[1:], chain, strict=False))

    def has(self, subject: Subject) -> bool:
        return self.only is None or subject in self.only

    @cached_property
    def _children(self) -> dict[ir.Op, list[ir.Op]]:
        return {}

    def children(self, op: ir.Op) -> list[ir.Op]:
        if op not in self._children:
            ops, only = op.children(), self.only
            self._children[op] = ops if only is None else [child for child in ops if child in only]
        return self._children[op]


def page(ops: list[ir.Op], size: int, pinned: ir.Op | None) -> list[ir.Op]:
    """The run of `size` ops that has the pinned one, or else the first."""
    start = ops.index(pinned) // size * size if pinned is not None and pinned in ops else 0
    return ops[start : start + size]


def select(
    root: ir.Op,
    budget: int,
    wishes: Mapping[int, bool],
    path: Mapping[ir.Op, ir.Op],
    children_of: Callable[[ir.Op], list[ir.Op]],
) -> dict[ir.Op, list[ir.Op]]:
    """The ops whose regions are open, each with the ops to draw in them.

    Outer ops open first, while their contents fit in the budget. `wishes` opens or closes ops by
    id. The root, its only child, the ops on `path` and those wished open show one page of ops
    even if not all fit. Functions open all or none, so that a large module starts as an overview.
    """
    opened: dict[ir.Op, list[ir.Op]] = {}
    pending = deque([(root, 0)])
    room = budget
    tops = children_of(root)
    only = tops[0] if len(tops) == 1 else None
    while pending:
        op, depth = pending.popleft()
        children = children_of(op)
        is_pinned = op in path and depth < _MAX_PINNED_DEPTH
        wish = wishes.get(op.id, op is root or op is only or is_pinned or None)
        fits = len(children) <= room and depth < _MAX_DEPTH
        if not children or not (fits if wish is None else wish):
            continue
        opened[op] = page(children, budget, path.get(op))
        room -= len(opened[op])
        inner = [child for child in opened[op] if child.regions]
        if op.is_symbol_table and len(inner) > 1:
            sizes = accumulate(len(children_of(child)) for child in inner)
            if any(total > room for total in sizes):
                room += len(opened[op])  # boxes in a grid take no time to lay out
                opened[op] = page(children, min(budget, _OVERVIEW), path.get(op))
                inner = [child for child in opened[op] if wishes.get(child.id) or child in path]
        pending += [(child, depth + 1) for child in inner]
    return opened
