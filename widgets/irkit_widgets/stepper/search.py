"""The stepper's search over all passes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.debug.trace.search import Changes, finding

if TYPE_CHECKING:
    from irkit.debug.trace.protocol import Trace
    from irkit.support.errands import Work


class Search:
    def __init__(self, query: str, changes: Changes) -> None:
        self._query, self.changes = query, changes
        self.passes = [change.number for change in changes]

    @classmethod
    def finding(cls, trace: Trace, query: str, function: str | None) -> Work[Search]:
        changes = (yield from finding(trace.passes, query, function)) if query else Changes()
        return cls(query, changes)

    def next_after(self, current: int, step: int) -> int | None:
        """It wraps around."""
        passes = self.passes if step > 0 else self.passes[::-1]
        ahead = [number for number in passes if (number - current) * step > 0]
        return next(iter(ahead or passes), None)

    def describe(self) -> dict[str, Any]:
        """The `Found` of `results.js`."""
        changes = [(x.number, x.before, x.after) for x in self.changes]
        return {"query": self._query, "note": self.changes.note, "changes": changes}
