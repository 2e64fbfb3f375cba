"""Lets whoever waits for long work on a trace see how far it has got."""

from __future__ import annotations

from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING

from irkit.support import hooks

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("progress", default=None)


def report(work: str, done: int, total: int) -> None:
    if (listener := _listener.get()) is not None:
        listener(work, done / max(total, 1))


@contextmanager
def reporting_to(listener: Callable[[str, float], None]) -> Iterator[None]:
    """It hears what the work is and what part of it is done, perhaps very often."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def shown_under_cell(work: str) -> AbstractContextManager[None]:
    """Show what is reported within, if that takes long and someone is watching.

    Only editors name the cell. Batch runs do not, so their outputs stay the same on every run.
    """
    if "cellId" in hooks.current_request().get("metadata", ()) and _listener.get() is None:
        return hooks.views().progress_bar(work)
    return nullcontext()
