"""Work that cannot pause, such as a pass or a parse, done on a thread so that a view can."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, TypeVar

from irkit_widgets.base.ahead import MANY_OPS

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.debug.trace.protocol import Step
    from irkit.support.errands import Work

T = TypeVar("T")

_CHARACTERS_IN_AN_OP = 60
_SECONDS_IN_A_TURN = 0.005
_worker = ThreadPoolExecutor(1, "irkit")


def aside(run: Step, read: Callable[[], T]) -> Work[T]:
    """For what only reads a pass. A small one stays on this thread, where Ctrl-C can reach it."""
    sizes = [run.size // _CHARACTERS_IN_AN_OP] if run.is_printed else run.op_counts()
    if max(filter(None, sizes), default=0) < MANY_OPS:
        return read()
    future = _worker.submit(read)
    try:
        while not wait([future], _SECONDS_IN_A_TURN).done:
            yield
        return future.result()
    finally:
        future.cancel()
