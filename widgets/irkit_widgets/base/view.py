"""What the views share: rows on offer, and requests to the kernel."""

from __future__ import annotations

import time
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget

from irkit.debug import progress
from irkit_widgets.base.lifetime import Transient
from irkit_widgets.base.rows import text_of

if TYPE_CHECKING:
    from irkit_widgets.base.rows import Row, Rows

PAGE = 40
"""How many rows travel together."""

_ROWS_IN_SIGHT = 38
"""At most, on one side of a pane's focus, with those that it draws ahead."""
_SECONDS_BETWEEN_REPORTS = 0.2
_versions = count()


def _page(rows: Rows, number: int) -> list[Row]:
    return [rows[i] for i in range(number * PAGE, min((number + 1) * PAGE, len(rows)))]


class Unfinished(Exception):
    """A request has changed nothing yet, and the browser is to repeat it. It names the work."""


class View(Transient, anywidget.AnyWidget):
    requests: ClassVar[tuple[str, ...]] = ("_read_page", "_read_text")
    """The methods that the browser may call."""

    def __init__(self, **traits: Any) -> None:
        self._panes: dict[str, tuple[int, Rows]] = {}
        super().__init__(**traits)
        self.on_msg(self._answer)

    def _offer(self, name: str, rows: Rows, focus: int = 0) -> dict[str, Any]:
        """Describe rows to a pane. Those near `focus` go along, to paint without a round trip."""
        if name not in self._panes or self._panes[name][1] is not rows:
            self._panes[name] = next(_versions), rows
        pages = range(max(focus - _ROWS_IN_SIGHT, 0) // PAGE, (focus + _ROWS_IN_SIGHT) // PAGE + 1)
        return {
            "name": name,
            "version": self._panes[name][0],
            "count": len(rows),
            "pageSize": PAGE,
            "focus": focus,
            "pages": {str(number): _page(rows, number) for number in pages},
        }

    def _read_page(self, name: str, version: int, number: int) -> list[Row] | None:
        current, rows = self._panes[name]
        return _page(rows, number) if version == current else None

    def _read_text(self, name: str, version: int, start: int, stop: int) -> str | None:
        current, rows = self._panes[name]
        return text_of(rows, range(len(rows))[start:stop]) if version == current else None

    def _serve(self, method: str, arguments: list[Any]) -> Any:
        return getattr(self, method)(*arguments)

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("method") not in self.requests:
            return
        self._reported_at = time.monotonic()
        try:
            with self.hold_sync(), progress.reporting_to(self._report_progress):
                reply = {"result": self._serve(message["method"], message["arguments"])}
        except Unfinished as work:
            reply = {"result": None, "work": str(work), "isUnfinished": True}
        except Exception as error:  # there is no cell to raise it in, so the view shows it
            reply = {"error": f"{type(error).__name__}: {error}"}
        self.send({"id": message["id"], **reply})

    def _report_progress(self, work: str, part: float) -> None:
        if (now := time.monotonic()) > self._reported_at + _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self.send({"work": work, "part": part})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
