"""The record of changes. Every mutation of IR passes through here or through `links`.

A change reads as a tuple `(kind, subject, a, b)`:

    INSERT, DETACH, ERASE   an op or block, its container, and the sibling that follows it
    ASSIGN                  any IR object, the name of a slot, and (old, new)
    REPLACE                 a value, the value that took over its uses, and None

Rewrite drivers read the journal to learn what to revisit, and a trace keeps it to replay.
On the record or off it, a change breaks the `seals` around it.
"""

from __future__ import annotations

from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import TYPE_CHECKING, Any

from irkit.ir import seals
from irkit.ir.seals import outside, sealed

if TYPE_CHECKING:
    from collections.abc import Iterator

INSERT, DETACH, ERASE, ASSIGN, REPLACE = range(5)
MOVES = INSERT, DETACH, ERASE
Change = tuple[int, Any, Any, Any]
Journal = list[Any]
"""The fields of its changes end to end, since the collector would scan a tuple for each. A position
is a length that it once had."""
WIDTH = 4
"""How many positions a change takes."""

active: ContextVar[Journal | None] = ContextVar("journal", default=None)
unread: ContextVar[Journal | None] = ContextVar("unread journal", default=None)
"""A journal of which the owner asks only whether it is empty, so a driver may cut it short."""
next_id = count().__next__
"""Ops and blocks draw their ids from one sequence, so ids also tell which is older."""


def record(kind: int, subject: Any, a: object, b: object) -> None:
    if sealed and kind != REPLACE:  # its assignments follow
        container = getattr(a, "id", -1)
        if subject.id in sealed or (container < seals.newest and container not in outside):
            seals.break_around(subject)
    if (changes := active.get()) is not None:
        changes += kind, subject, a, b


def assign(subject: Any, slot: str, value: object) -> None:
    if sealed and (serial := getattr(subject, "id", -1)) < seals.newest:
        if serial < 0 or getattr(subject._parent, "id", -1) not in outside:
            seals.break_around(subject)
    if (changes := active.get()) is not None:
        changes += ASSIGN, subject, slot, (getattr(subject, slot), value)
    setattr(subject, slot, value)


def read(changes: Journal, start: int = 0, end: int | None = None) -> Iterator[Change]:
    fields = iter(changes[start:end])
    return zip(fields, fields, fields, fields)  # noqa: B905 - `strict` doubles the cost of a call


def read_back(changes: Journal, start: int = 0, end: int | None = None) -> Iterator[Change]:
    """The latest first."""
    fields = changes[start:end]
    return zip(*[fields[field - WIDTH :: -WIDTH] for field in range(WIDTH)], strict=True)


@contextmanager
def recording(changes: Journal | None, is_read: bool = True) -> Iterator[None]:
    """Append the changes made inside the block to `changes`; None keeps them off the record."""
    tokens = active.set(changes), unread.set(None if is_read else changes)
    try:
        yield
    finally:
        active.reset(tokens[0])
        unread.reset(tokens[1])
