"""The interpreter settings that irkit borrows for large IR. Each is put back by its last user."""

from __future__ import annotations

import gc
import sys
from _thread import RLock

MAX_NESTING = 1000
"""How deep regions, types and attributes may nest in text."""

_FRAMES_PER_LEVEL = 20
_FRAMES = 1000 + MAX_NESTING * _FRAMES_PER_LEVEL
_MANY_OBJECTS = 10_000
_GROWTH = 1.5
_lock = RLock()


class _RecursionLimit:
    def __init__(self) -> None:
        self.needs: dict[deep_recursion, int] = {}
        self.hosts = self.ours = 0
        """The limit that the host process chose, and the one that was last set here."""

    def settle(self, user: deep_recursion, is_entering: bool) -> None:
        with _lock:
            if (limit := sys.getrecursionlimit()) != self.ours or not self.needs:
                self.hosts = limit
            if is_entering:
                self.needs[user] = self.hosts + user.more if user.more else _FRAMES
            else:
                del self.needs[user]
            self.ours = max(self.hosts, *self.needs.values()) if self.needs else self.hosts
            if self.ours != limit:
                sys.setrecursionlimit(self.ours)


_limit = _RecursionLimit()


class deep_recursion:
    """Allows the recursion that `MAX_NESTING` needs, or so many frames more than the host does."""

    def __init__(self, more: int = 0) -> None:
        self.more = more

    def __enter__(self) -> None:
        _limit.settle(self, True)

    def __exit__(self, *_: object) -> None:
        _limit.settle(self, False)


class _Promotions:
    """Objects that were moved to the oldest generation since the heap was last looked at."""

    count = 0
    full_collections = -1
    blocks = 0
    """The size of the heap soon after the last full collection, or the least since."""


def _skip_young_collections() -> None:
    """Move what was just built straight to the oldest generation.

    It would survive both younger ones, and being scanned by them costs a third of parsing.
    Python does not count such a move towards its next full collection, so `_collect_if_due` does.
    """
    young = gc.get_count()[0]
    # Unfreezing would undo a `gc.freeze()` of the user's. Python 3.12 freezes a few hundred itself.
    if young > _MANY_OBJECTS and gc.get_freeze_count() < 1000:
        _Promotions.count += young
        gc.freeze()
        gc.unfreeze()


def _collect_if_due() -> None:
    """It takes a second on a large heap, so not if what was moved has been freed without it."""
    if _Promotions.count < 50 * _MANY_OBJECTS:
        return
    collections, blocks = gc.get_stats()[-1]["collections"], sys.getallocatedblocks()
    if collections == _Promotions.full_collections:
        if blocks < _GROWTH * _Promotions.blocks:
            blocks = min(blocks, _Promotions.blocks)
        else:
            gc.collect()
            collections, blocks = collections + 1, sys.getallocatedblocks()
    _Promotions.count, _Promotions.full_collections, _Promotions.blocks = 0, collections, blocks


class building(deep_recursion):
    """For parsing and cloning: also pauses the cyclic collector, which would rescan the growing
    IR again and again. Only the block that paused it starts it again, so that blocks may overlap.
    """

    def __enter__(self) -> None:
        if gc.isenabled():
            _collect_if_due()
        with _lock:
            super().__enter__()
            self._was_collecting = gc.isenabled()
            if self._was_collecting:
                gc.disable()

    def __exit__(self, *_: object) -> None:
        try:
            super().__exit__()
            if self._was_collecting:
                _skip_young_collections()
        finally:
            if self._was_collecting:
                gc.enable()
