"""A view that prepares, while its reader is idle, what a later action would wait for."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Literal

from IPython.core.getipython import get_ipython

from irkit.debug import progress
from irkit.ir.bulk import building
from irkit_widgets.base.view import Unfinished, View

if TYPE_CHECKING:
    from collections.abc import Iterator

MANY_OPS = 3000
"""Fewer are printed in the time of a click, so nothing needs preparing."""
_MOMENT = 0.03
"""Seconds of working ahead, which is the most that a click should have to wait for."""


def cells_run() -> int:
    """Any of them may have edited the IR that a view is halfway through."""
    return getattr(get_ipython(), "execution_count", 0)


def _take_a_turn(work: Iterator[object]) -> Literal["idle", "finished", "unfinished"]:
    with building(), progress.reporting_to(lambda work, part: None):
        until, was_busy = time.monotonic() + _MOMENT, False
        for _ in work:
            if time.monotonic() > until:
                return "unfinished"
            was_busy = True
        return "finished" if was_busy else "idle"


def await_work(name: str, work: Iterator[object]) -> None:
    """For a request that needs what is not prepared yet. Others are answered between its turns."""
    if _take_a_turn(work) != "idle":  # the request itself gets a turn of its own
        raise Unfinished(name)


class WorkingAhead(View):
    requests = (*View.requests, "_work_ahead")

    def _ahead(self) -> Iterator[object]:
        """What is left to do, a little for each item."""
        raise NotImplementedError

    def _work_ahead(self) -> bool:
        """For a moment. Whether there is more to do."""
        return _take_a_turn(self._ahead()) == "unfinished"
