"""A view that prepares, while its reader is idle, what a later action would wait for."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython

from irkit.debug import progress
from irkit.ir.bulk import building
from irkit_widgets.base.view import View

if TYPE_CHECKING:
    from collections.abc import Iterator

MANY_OPS = 3000
"""Fewer are printed in the time of a click, so nothing needs preparing."""
_MOMENT = 0.03
"""Seconds of working ahead, which is the most that a click should have to wait for."""


def cells_run() -> int:
    """Any of them may have edited the IR that a view is halfway through."""
    return getattr(get_ipython(), "execution_count", 0)


class WorkingAhead(View):
    requests = (*View.requests, "_work_ahead")

    def _ahead(self) -> Iterator[object]:
        """What is left to do, a little for each item."""
        raise NotImplementedError

    def _work_ahead(self) -> bool:
        """For a moment. Whether there is more to do."""
        with building(), progress.reporting_to(lambda work, part: None):
            until = time.monotonic() + _MOMENT
            return any(time.monotonic() > until for _ in self._ahead())
