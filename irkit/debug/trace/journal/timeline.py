"""Moves one private module back and forth along its journal."""

from __future__ import annotations

import copy
import threading
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

from irkit import ir
from irkit.ir import journal, links
from irkit.ir.bulk import deep_recursion
from irkit.ir.users import FEW
from irkit.rewrite.apply import as_module
from irkit.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit.support.errands import Work

T = TypeVar("T")

_STRIDE = 10_000 * journal.WIDTH


class Uses(NamedTuple):
    """The users of each value and block. Their order steers passes, and no journal holds it.

    They are in one list, since the collector would scan a tuple for each.
    """

    users: list[ir.Op]
    counts: list[int]


def _regions_in(ops: Sequence[ir.Op]) -> list[ir.Region]:
    return [region for op in ops if op._regions for region in op._regions]


def _usable_in(ops: Sequence[ir.Op]) -> list[Any]:
    blocks = [block for region in _regions_in(ops) for block in links.nodes(region)]
    arguments = [argument for block in blocks for argument in block._arguments]
    return [result for op in ops for result in op._results] + arguments + blocks


def uses_in(ops: Sequence[ir.Op]) -> Uses:
    """For the walk of a module whose use lists are right."""
    each = [used._users for used in _usable_in(ops)]
    return Uses(list(chain.from_iterable(each)), list(map(len, each)))


class _Stand:
    """Which changes have been applied to a module."""

    def __init__(self, changes: journal.Journal, passes: list[range]) -> None:
        self.changes: journal.Journal | None = changes
        """None while a pass is at work on it."""
        self.passes = passes
        self.position = 0


class Timeline:
    """It stands at a position of its journal.

    Replay restores structure, operands and attributes, but not use lists. That is all that
    printing and cloning read, so the module itself must never be handed out: see `snapshot`.
    Forks share the module, and each moves it back to where they part before it goes its own way.
    """

    def __init__(self, module: ir.Op | str) -> None:
        self._first_id = journal.next_id()
        self.module = as_module(module) if isinstance(module, str) else module.clone()
        self.changes: journal.Journal = []
        self._passes: list[range] = []
        """The positions that each wrote. A fork has the very same objects for those it shares."""
        self._stand = _Stand(self.changes, self._passes)
        self._is_fork = False
        self.lock = threading.RLock()
        """To hold from a `seek` until the module has been read."""
        self._copies: list[tuple[range, int]] = []
        """For each snapshot, the ids of its ops and its position."""

    @property
    def position(self) -> int:
        stand, ours = self._stand, self.changes
        if (theirs := stand.changes) is not ours:
            if theirs is None:
                raise ir.Error("a pass cannot read the trace that it is being run from")
            both = zip(self._passes, stand.passes, strict=False)
            shared = min(sum([len(x) for x, y in both if x is y]), stand.position)
            with uninterrupted():
                self._replay(journal.read_back(theirs, shared, stand.position), forward=False)
                stand.changes, stand.passes, stand.position = ours, self._passes, shared
        return stand.position

    def seek(self, position: int) -> ir.Op:
        if position != (now := self.position):
            with uninterrupted():
                if position > now:
                    self._replay(journal.read(self.changes, now, position), forward=True)
                else:
                    self._replay(journal.read_back(self.changes, position, now), forward=False)
                self._stand.position = position
        return self.module

    def between(self, start: int, end: int) -> list[journal.Change]:
        return list(journal.read(self.changes, start, end))

    def approach(self, end: int) -> Work[ir.Op]:
        """`seek`, in strides. It ends even if others move the module between them."""
        for _ in range(abs(end - self.position) // _STRIDE):
            position = self.position
            self.seek(position + max(-_STRIDE, min(end - position, _STRIDE)))
            yield
        return self.seek(end)

    def fork(self, position: int) -> Self:
        """One with the same ops, and the same changes up to a position between passes."""
        fork = copy.copy(self)
        fork.changes, fork._copies, fork._is_fork = self.changes[:position], [], True
        fork._passes = [written for written in self._passes if written.stop <= position]
        return fork

    @contextmanager
    def extending(self, uses: Uses) -> Iterator[None]:
        """Lend the module at its end to a pass that appends to `changes`."""
        with self.lock:
            start, layout = len(self.changes), list[tuple[Any, list[Any]]]()
            if self._is_fork:  # else it has not moved since the pass before, and is nobody else's
                ops, remaining = self.seek(start).walk(), iter(uses.users)
                for used, count in zip(_usable_in(ops), uses.counts, strict=True):
                    users = tuple(islice(remaining, count))
                    used._users = users if len(users) < FEW else dict.fromkeys(users)
                layout = [(region, links.nodes(region)) for region in _regions_in(ops)]
                layout += [(block, links.nodes(block)) for _, blocks in layout for block in blocks]
            try:
                self._stand.changes = None
                yield
            except BaseException:
                with uninterrupted():
                    self._take_back(start, layout)
                raise
            finally:
                self._passes.append(range(start, len(self.changes)))
                self._stand.changes, self._stand.position = self.changes, len(self.changes)

    def _take_back(self, start: int, layout: list[tuple[Any, list[Any]]]) -> None:
        """Ctrl-C may come in the middle of a move, so the journal's moves cannot be trusted."""
        changes = journal.read_back(self.changes, start)
        self._replay([change for change in changes if change[0] == journal.ASSIGN], False)
        del self.changes[start:]
        for container, nodes in layout:
            container._first = container._last = None
            for node in nodes:
                links.link(node, container, None)
            if type(container) is ir.Block:
                container._is_numbered = False

    def snapshot(self, position: int) -> ir.Op:
        with self.lock:
            first = journal.next_id()
            clone = self.seek(position).clone()
            self._copies.append((range(first, journal.next_id()), position))
        return clone

    def in_turns(self, work: Work[T]) -> Work[T]:
        """Each turn is taken under the lock, and with the module where the last one left it."""
        left: int | None = None
        way: Iterator[None] = iter(())
        is_back = True
        while True:
            with self.lock, deep_recursion():
                if is_back and left is not None:
                    way = self.approach(left)
                if is_back := next(way, way) is way:
                    try:
                        next(work)
                    except StopIteration as end:
                        return cast("T", end.value)
                    left = self.position
            yield

    def original_of(self, op: ir.Op) -> tuple[int, ir.Op] | None:
        """The position of the snapshot that an op is from, and the op that it is a copy of."""
        for ids, position in self._copies:
            if op.id in ids:
                # Copying again hands out ids in the same order, so no table has to be kept.
                copies = self.snapshot(position).walk()
                again = self._copies.pop()[0]
                pairs = zip(copies, self.module.walk(), strict=True)
                found = [(clone.id, x) for clone, x in pairs if x.origin == op.origin]
                if len(again) == len(ids):  # else another thread drew ids meanwhile
                    found = [pair for pair in found if pair[0] == again[ids.index(op.id)]]
                return (position, found[0][1]) if len(found) == 1 else None
        return None

    def _replay(self, changes: Iterable[journal.Change], forward: bool) -> None:
        # A pattern may have edited other IR on the side. That is older, and is not ours to undo.
        first_id = self._first_id
        for kind, subject, a, b in changes:
            if kind == journal.ASSIGN:
                if (subject.owner if isinstance(subject, ir.Value) else subject).id > first_id:
                    setattr(subject, a, b[forward])
            elif kind != journal.REPLACE and (a if type(a) is ir.Block else subject).id > first_id:
                if (kind == journal.INSERT) == forward:
                    links.link(subject, a, b)
                else:
                    links.unlink(subject)
                if type(a) is ir.Block:
                    a._is_numbered = False
