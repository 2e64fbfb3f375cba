"""Holds Ctrl-C back during work that must not stop halfway, such as the replay of a journal."""

from __future__ import annotations

import signal
import threading
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

_is_holding = False


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Changing the handler is slow, and one inside another has no need to."""
    global _is_holding
    is_needless = _is_holding or threading.current_thread() is not threading.main_thread()
    if is_needless or not callable(handler := signal.getsignal(signal.SIGINT)):
        yield
        return
    held = []
    try:
        signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
        _is_holding = True
        yield
    finally:
        _is_holding = False
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])
