"""A progress bar under a cell, for as long as its work goes on."""

from __future__ import annotations

import threading
import time
from contextlib import contextmanager
from contextvars import copy_context
from html import escape
from typing import TYPE_CHECKING, Any

from IPython.display import DisplayHandle

from irkit.debug import progress

if TYPE_CHECKING:
    from collections.abc import Iterator

_PATIENCE_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.25


class _Bar:
    """A thread draws it, since the work may be one long wait for a tool."""

    def __init__(self, work: str) -> None:
        self.work, self.part = work, 0.0
        self.finished = threading.Event()

    def hear(self, work: str, part: float) -> None:
        self.work, self.part = work, part

    def _bundle(self, seconds: float) -> dict[str, str]:
        value = f' value="{self.part:.3f}"' * (self.part > 0)
        words = f"{self.work} · {seconds:.0f} s"
        bar = f'<progress{value} style="vertical-align:middle;margin-right:10px"></progress>'
        return {"text/plain": words, "text/html": bar + escape(words)}

    def draw_until_finished(self) -> None:
        began = time.monotonic()
        if self.finished.wait(_PATIENCE_SECONDS):
            return
        handle: Any = DisplayHandle()  # type: ignore[no-untyped-call]
        handle.display(self._bundle(time.monotonic() - began), raw=True)
        while not self.finished.wait(_SECONDS_BETWEEN_UPDATES):
            handle.update(self._bundle(time.monotonic() - began), raw=True)
        handle.update({"text/plain": ""}, raw=True)


@contextmanager
def progress_bar(work: str) -> Iterator[None]:
    bar = _Bar(work)
    # The context tells the kernel which cell the thread's output belongs to.
    painter = threading.Thread(target=copy_context().run, args=[bar.draw_until_finished])
    painter.start()
    try:
        with progress.reporting_to(bar.hear):
            yield
    finally:
        bar.finished.set()
        painter.join()
