"""Lineage from the journal: what a step creates descends from its root and from what it erased."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.lineage import Fate, Relative
from irkit.ir import journal

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.history import History
    from irkit.debug.lineage import Place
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
                progress.report("Following ops", mark.end, self.positions[-1])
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

    def _step_of(self, change: int) -> Place:
        index = bisect_right(self.positions, change) - 1
        return index, bisect_right(self._marks[index], change, key=lambda mark: mark.end)

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        """An op that comes or goes only as part of another has no entry for that."""
        made: dict[int, Place | None] = {}
        erased: dict[int, Place] = {}
        for number, (kind, node, _, _) in enumerate(self._history.changes):
            if kind <= journal.ERASE and node.id in ops:
                made.setdefault(node.id, self._step_of(number) if kind == journal.INSERT else None)
                if kind == journal.ERASE:
                    erased[node.id] = self._step_of(number)
        return {id: Fate(place, erased.get(id)) for id, place in made.items()}

    def describe(self, stage: int, ops: Collection[int]) -> list[Relative]:
        present = [op for op in self.ops_at(stage) if op.id in ops]
        lines = self._history.first_lines(self.positions[stage], present)
        return [Relative(op.name, line, op.id) for op, line in zip(present, lines, strict=True)]


_NONE = frozenset[int]()
