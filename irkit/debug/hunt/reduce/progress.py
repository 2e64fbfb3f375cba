"""How far a reduction has come."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit.support.wording import count

if TYPE_CHECKING:
    from irkit import ir
    from irkit.debug.hunt.reduce.report import Report


class Progress(NamedTuple):
    module: ir.Op
    """The smallest so far. It must not be edited."""
    ops: int
    original_ops: int
    tries: int
    """How often the predicate has been called."""
    state: Literal["Reducing", "Reduced", "Interrupted"]
    report: Report | None = None
    """At the end, if the predicate is one of irkit's."""

    def __str__(self) -> str:
        sizes = f"{count(self.original_ops, 'op')} to {self.ops:,}"
        tries = f"{self.tries:,} {'try' if self.tries == 1 else 'tries'}"
        line, least = f"{self.state}: {sizes} in {tries}", self.ops
        if self.report is not None:
            least = len(self.report.module.walk())
        return line if least == self.ops else f"{line}; the report has {count(least, 'op')}"


class ProgressLine:
    """One line that rewrites itself in a notebook or a terminal. A log gets one now and then."""

    def __init__(self, shows_report: bool = True) -> None:
        self._shows_report = shows_report
        in_notebook = "ipykernel" in type(sys.stdout).__module__
        self._stream = sys.stdout if in_notebook else sys.stderr
        self._rewrites = in_notebook or self._stream.isatty()
        self._shown_at, self._width = time.monotonic(), 0

    def __call__(self, progress: Progress) -> None:
        is_last = progress.state != "Reducing"
        if is_last or time.monotonic() - self._shown_at > (0.2 if self._rewrites else 10):
            line = str(progress).ljust(self._width)
            if self._rewrites:
                line, self._width = "\r" + line, len(line)
            ending = "\n" if is_last or not self._rewrites else ""
            print(line, end=ending, file=self._stream, flush=True)
            self._shown_at = time.monotonic()
        if progress.report is not None and self._shows_report:
            print(f"\n{progress.report}", file=self._stream, flush=True)
