"""Lineage from the journal: what a step creates descends from its root and from what it erased."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.trace.lineage import Fate, Relative
from irkit.ir import journal
from irkit.support.errands import Errand
from irkit.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.trace.journal.history import History
    from irkit.debug.trace.lineage import Family, Place
    from irkit.rewrite.steps import Mark
    from irkit.support.errands import Work

Parents = dict[int, frozenset[int]]

_NEIGHBOURS = 100
_STEPS_AT_ONCE = 200
_POSITIONS_AT_ONCE = 10_000 * journal.WIDTH


def _ops_in(node: ir.Op | ir.Block) -> list[ir.Op]:
    return node.walk() if isinstance(node, ir.Op) else [x for op in node for x in op.walk()]


def _place(op: ir.Op) -> object:
    return op._source, op._offset, op._location


def _finding_ends(
    changes: journal.Journal, start: int
) -> Work[tuple[dict[int, int | None], dict[int, int]]]:
    """For the nodes that ever move, the changes that made them and those that erased them."""
    made: dict[int, int | None] = {}
    erased: dict[int, int] = {}
    for first in range(start, len(changes), _POSITIONS_AT_ONCE):
        some = journal.read(changes, first, first + _POSITIONS_AT_ONCE)
        for number, (kind, node, _, _) in zip(count(first, journal.WIDTH), some):
            if kind in journal.MOVES:
                made.setdefault(node.id, number if kind == journal.INSERT else None)
                if kind == journal.ERASE:
                    erased[node.id] = number
        yield
    return made, erased


class JournalAncestry:
    def __init__(
        self, history: History, start: int, passes: Sequence[tuple[int, Sequence[Mark]]]
    ) -> None:
        """`passes` gives, for each, where it ends in the journal and its steps."""
        self._history = history
        self.positions = [start, *(end for end, _ in passes)]
        self._marks = [marks for _, marks in passes]
        self._parents: dict[int, Parents] = {}
        self._under_way: dict[int, tuple[Parents, dict[int, int]]] = {}
        self._followed: dict[int, int] = defaultdict(int)
        """For each stage, how many of its steps."""
        self._lines: dict[int, dict[ir.Op, str]] = {}
        self._ops: dict[int, dict[int, ir.Op]] = {}
        self._ends = Errand(partial(_finding_ends, history.changes, start))

    def _by_id(self, stage: int) -> dict[int, ir.Op]:
        if (position := self.positions[stage]) not in self._ops:
            self._ops[position] = {op.id: op for op in self._history.seek(position).walk()}
        return self._ops[position]

    def holds(self, stage: int, op: int) -> bool:
        return op in self._by_id(stage)

    def ids(self, stage: int) -> Collection[int]:
        return self._by_id(stage)

    def precedes(self, index: int) -> bool:
        return True

    def ops_at(self, stage: int) -> Collection[ir.Op]:
        """In the order of the text. What they hold may be that of another stage."""
        return self._by_id(stage).values()

    def work_ahead(self) -> Work[None]:
        """Works out, a little at a time, what the first question would have to wait for."""
        for stage in range(1, len(self.positions)):
            yield from self.following(stage)
        yield from self._ends.turns()

    def listing(self, stage: int) -> Work[None]:
        if (position := self.positions[stage]) not in self._ops:
            yield from self._history.approach(position)
            self._by_id(stage)
            yield

    def following(self, stage: int) -> Work[Parents]:
        """It may be left at any point, and the next one for the stage goes on from there."""
        yield from self.listing(stage - 1)
        if stage in self._parents:
            return self._parents[stage]
        if stage not in self._under_way:
            before = self._by_id(stage - 1)
            parents = {id: frozenset([id]) for id in before}
            self._under_way[stage] = parents, {op.origin: id for id, op in reversed(before.items())}
        (parents, originals), marks = self._under_way[stage], self._marks[stage - 1]
        while (done := self._followed[stage]) < len(marks):
            progress.report("Following ops", marks[done].end, self.positions[-1])
            yield
            yield from self._history.approach(marks[done].start)
            with uninterrupted():
                done = self._followed[stage]  # others may have gone on
                for mark in marks[done : done + _STEPS_AT_ONCE]:
                    self._follow(mark, parents, originals)
                self._followed[stage] = done + _STEPS_AT_ONCE
        yield from self.listing(stage)
        self._parents[stage] = {id: parents.get(id, _NONE) for id in self._by_id(stage)}
        self._under_way.pop(stage, None)
        return self._parents[stage]

    def _follow(self, mark: Mark, parents: Parents, originals: dict[int, int]) -> None:
        changes = self._history.between(mark.start, mark.end)
        if all(change[0] in (journal.ERASE, journal.ASSIGN) for change in changes):
            return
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

    def _step_of(self, change: int | None) -> Place | None:
        if change is None:
            return None
        index = bisect_right(self.positions, change) - 1
        return index, bisect_right(self._marks[index], change, key=lambda mark: mark.end)

    def fates(self, ops: Collection[int]) -> dict[int, Fate]:
        """An op that comes or goes only as part of another has no entry for that."""
        with self._history.lock:
            made, erased = self._ends.result()
        ends = {id: (made[id], erased.get(id)) for id in ops if id in made}
        return {id: Fate(*map(self._step_of, changes)) for id, changes in ends.items()}

    def advice(self) -> str:
        return ""

    def _in_order(self, stage: int, ops: Collection[int]) -> list[ir.Op]:
        present = self._by_id(stage)
        return [present[id] for id in (filter(ops.__contains__, present) if len(ops) > 1 else ops)]

    def names(self, stage: int, ops: Collection[int]) -> list[str]:
        return [op.name for op in self._in_order(stage, ops)]

    def _lines_of(self, stage: int, ops: list[ir.Op]) -> Work[dict[ir.Op, str]]:
        """Getting to a stage costs more than printing the neighbours, which may be asked next."""
        if not all(map(self._lines.get(stage, {}).__contains__, ops)):
            yield from self._history.naming(self.positions[stage])
            yield from self._history.approach(self.positions[stage])
            present = list(self.ops_at(stage))
            place = present.index(ops[0])
            wanted = ops + present[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
            lines = self._history.first_lines(self.positions[stage], wanted)
            self._lines.setdefault(stage, {}).update(zip(wanted, lines, strict=True))
        return self._lines[stage]

    def describing(self, family: Family) -> Work[dict[int, list[Relative]]]:
        """It starts at the end that is nearer to where the history stands."""
        described: dict[int, list[Relative]] = {stage: [] for stage in family}
        stages = [stage for stage, ops in family.items() if ops]
        middle = (self.positions[stages[0]] + self.positions[stages[-1]]) / 2
        for stage in sorted(stages, reverse=self._history.position > middle):
            ops = self._in_order(stage, family[stage])
            lines = yield from self._lines_of(stage, ops)
            described[stage] = [Relative(op.name, lines[op], op.id, op.program_line) for op in ops]
        return described


_NONE = frozenset[int]()
