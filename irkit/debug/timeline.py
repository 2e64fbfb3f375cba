"""Moves one private module back and forth along its journal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import journal, links
from irkit.ir.bulk import bulk_work

if TYPE_CHECKING:
    from collections.abc import Iterable


class Timeline:
    """A position is a number of changes applied.

    Replay restores structure, operands and attributes, but not use lists. That is all that
    printing and cloning read, so the module itself must never be handed out: see `snapshot`.
    """

    def __init__(self, module: ir.Op) -> None:
        self._first_id = journal.next_id()
        with bulk_work():
            self.module = module.clone()
        self.changes: list[journal.Change] = []
        self.position = 0

    def seek(self, position: int) -> ir.Op:
        if position > self.position:
            self._replay(self.changes[self.position : position], forward=True)
        elif position < self.position:
            self._replay(reversed(self.changes[position : self.position]), forward=False)
        self.position = position
        return self.module

    def snapshot(self, position: int) -> ir.Op:
        with bulk_work():
            return self.seek(position).clone()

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
