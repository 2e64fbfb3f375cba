"""What the views share: their scripts, their requests to the kernel, and their fallbacks."""

from __future__ import annotations

import posixpath
import re
import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget

from irkit.debug import progress
from irkit_widgets.base.lifetime import Transient
from irkit_widgets.base.rows import COLOURS

if TYPE_CHECKING:
    from irkit_widgets.base.rows import Row, Rows

PAGE = 40
"""How many rows travel together."""

_ROWS_IN_SIGHT = 38
"""At most, on one side of a pane's focus, with those that it draws ahead."""
_HERE = Path(__file__).parents[1]
_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+)\.js";\n', re.MULTILINE)
_COMMENT = re.compile(r"^ */\*\*.*?\*/\n", re.MULTILINE | re.DOTALL)
_SECONDS_BETWEEN_REPORTS = 0.2
_versions = count()


def assets(name: str) -> tuple[str, str]:
    """A view's script and style sheet, joined with those of the modules that it imports.

    anywidget loads a script from a string, where a relative import has nothing to resolve against.
    """
    scripts: dict[str, str] = {}

    def add(module: str) -> None:
        text = (_HERE / f"{module}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            add(posixpath.normpath(posixpath.join(module, "..", imported)))
        scripts.setdefault(module, _COMMENT.sub("", _IMPORT.sub("", text)))

    add(name)
    palette = [
        f".irkit {{ --{style}: color-mix(in oklab, {colour} 85%, var(--ink)); "
        f"--pure-{style}: {colour}; .ir-{style} {{ color: var(--{style}); }} }}\n"
        for style, colour in COLOURS.items()
    ]
    files = filter(Path.exists, [_HERE / f"{module}.css" for module in scripts])
    sheets = [file.read_text(encoding="utf-8") for file in files]
    return "".join(scripts.values()), "".join(palette + sheets)


def _page(rows: Rows, number: int) -> list[Row]:
    return [rows[i] for i in range(number * PAGE, min((number + 1) * PAGE, len(rows)))]


class View(Transient, anywidget.AnyWidget):  # type: ignore[misc]
    requests: ClassVar[tuple[str, ...]] = ("_read_page",)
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

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("method") not in self.requests:
            return
        self._reported_at = time.monotonic()
        try:
            with self.hold_sync(), progress.reporting_to(self._report_progress):
                reply = {"result": getattr(self, message["method"])(*message["arguments"])}
        except Exception as error:  # there is no cell to raise it in, so the view shows it
            reply = {"error": f"{type(error).__name__}: {error}"}
        self.send({"id": message["id"], **reply})

    def _report_progress(self, work: str, part: float) -> None:
        if (now := time.monotonic()) > self._reported_at + _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self.send({"work": work, "part": part})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
