"""Interpreter settings for building or walking a lot of IR at once."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 1000
"""How deep regions, types and attributes may nest in text."""

_FRAMES_PER_LEVEL = 8


@contextmanager
def bulk_work() -> Iterator[None]:
    """Pause the cyclic collector, which would rescan the growing IR again and again, and allow
    the recursion that `MAX_NESTING` needs. Both are put back as they were."""
    collecting, limit = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(max(limit, 1000 + MAX_NESTING * _FRAMES_PER_LEVEL))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()
