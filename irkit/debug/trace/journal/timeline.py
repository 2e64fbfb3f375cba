"""Moves one private module back and forth along its journal."""

from __future__ import annotations

import signal
import threading
from contextlib import contextmanager
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import journal, links

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the end. A replay that stopped halfway would ruin the trace."""
    handler, held = signal.getsignal(signal.SIGINT), []
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    try:
        signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])


class Timeline:
    """A position is a number of changes applied.

    Replay restores structure, operands and attributes, but not use lists. That is all that
    printing and cloning read, so the module itself must never be handed out: see `snapshot`.
    """

    def __init__(self, module: ir.Op) -> None:
        self._first_id = journal.next_id()
        self.module = module.clone()
        self.changes: list[journal.Change] = []
        self.position = 0
        self.lock = threading.RLock()
        """To hold from a `seek` until the module has been read."""
        self._copies: list[tuple[range, int]] = []
        """For each snapshot, the ids of its ops and its position."""

    def seek(self, position: int) -> ir.Op:
        if position != self.position:
            with _uninterrupted():
                if position > self.position:
                    self._replay(self.changes[self.position : position], forward=True)
                else:
                    self._replay(reversed(self.changes[position : self.position]), forward=False)
                self.position = position
        return self.module

    def snapshot(self, position: int) -> ir.Op:
        with self.lock:
            first = journal.next_id()
            copy = self.seek(position).clone()
            self._copies.append((range(first, journal.next_id()), position))
        return copy

    def in_turns(self, work: Iterator[object]) -> Iterator[object]:
        """Each item is made under the lock, which others may take in between."""
        while True:
            with self.lock:
                if (item := next(work, work)) is work:
                    return
            yield item

    def original_of(self, op: ir.Op) -> tuple[int, ir.Op] | None:
        """The position of the snapshot that an op is from, and the op that it is a copy of."""
        for ids, position in self._copies:
            if op.id in ids:
                # Copying again hands out ids in the same order, so no table has to be kept.
                copies = self.snapshot(position).walk()
                again = self._copies.pop()[0]
                pairs = zip(copies, self.module.walk(), strict=True)
                found = [(copy.id, x) for copy, x in pairs if x.origin == op.origin]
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
