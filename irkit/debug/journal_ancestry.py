"""Lineage from the journal: what a step creates descends from its root and from what it erased."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.lineage import Relative
from irkit.ir import journal

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.history import History
    from irkit.rewrite.steps import Mark

Parents = dict[int, frozenset[int]]


def _ops_in(node: ir.Op | ir.Block) -> list[ir.Op]:
    return node.walk() if isinstance(node, ir.Op) else [x for op in node for x in op.walk()]


def _place(op: ir.Op) -> object:
    return op._source, op._offset, op._location


class JournalAncestry:
    def __init__(self, history: History, passes: Sequence[tuple[int, Sequence[Mark]]]) -> None:
        """`passes` gives, for each, where it ends in the journal and its steps."""
        self._history = history
        self.positions = [0, *(end for end, _ in passes)]
        self._marks = [marks for _, marks in passes]
        self._parents: dict[int, Parents] = {}

    def ops_at(self, stage: int) -> list[ir.Op]:
        return self._history.seek(self.positions[stage]).walk()

    def parents(self, stage: int) -> Parents:
        if stage not in self._parents:
            before = self.ops_at(stage - 1)
            parents = {op.id: frozenset([op.id]) for op in before}
            originals = {op.origin: op.id for op in reversed(before)}
            for mark in self._marks[stage - 1]:
                self._follow(mark, parents, originals)
            self._parents[stage] = {op.id: parents.get(op.id, _NONE) for op in self.ops_at(stage)}
        return self._parents[stage]

    def _follow(self, mark: Mark, parents: Parents, originals: dict[int, int]) -> None:
        changes = self._history.changes[mark.start : mark.end]
        self._history.seek(mark.end)
        erased = [x for kind, x, _, _ in changes if kind == journal.ERASE and isinstance(x, ir.Op)]
        # A new op takes the location of the op that it stands for, which narrows it down.
        sources: dict[object, frozenset[int]] = defaultdict(frozenset)
        for op in erased:
            sources[_place(op)] |= parents.get(op.id, _NONE)
        if mark.root is not None:
            sources[_place(mark.root)] = parents.get(mark.root.id, _NONE)
        everything = _NONE.union(*sources.values())
        for kind, node, new, _ in changes:
            if kind == journal.INSERT and node.id not in parents:
                for op in _ops_in(node):
                    if op.id not in parents and op.origin in originals:
                        parents[op.id] = parents[originals[op.origin]]
                    parents.setdefault(op.id, sources.get(_place(op)) or everything)
            elif kind == journal.REPLACE and node.op and new.op and node.op.name == new.op.name:
                merged = parents.get(node.op.id, _NONE)
                if new.op.id in parents and node.op.operands == new.op.operands:
                    parents[new.op.id] |= merged

    def describe(self, stage: int, ops: Collection[int]) -> list[Relative]:
        listing, found = self._history.listing(self.positions[stage]), {}
        for line, op in zip(listing.lines, listing.owners, strict=True):
            if isinstance(op, ir.Op) and op.id in ops and op not in found:
                found[op] = line.strip()
        present = [op for op in self.ops_at(stage) if op.id in ops]
        return [Relative(op.name, found.get(op, op.name)) for op in present]


_NONE = frozenset[int]()
