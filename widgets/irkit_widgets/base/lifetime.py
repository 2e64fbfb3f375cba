"""Keeps a widget alive only while some cell's output shows it.

ipywidgets holds on to every widget from its birth until it is closed, and with it to all its IR.
"""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Any, NamedTuple

import ipywidgets  # type: ignore[import-untyped]

from irkit.support.hooks import current_request

_WIDGET = "application/vnd.jupyter.widget-view+json"
_RUNS_OF_UNNAMED_CELLS = 10
"""Cells without ids go by their text, which several of them may share."""


class _Run(NamedTuple):
    request: str
    widgets: list[Transient]


_runs: defaultdict[str, list[_Run]] = defaultdict(list)


def _hold(widget: Transient, request: dict[str, Any]) -> None:
    """Tie a widget to the running cell, and let go of what that cell showed before."""
    cell, content = request["metadata"].get("cellId"), request["content"]
    key = cell or content.get("code") or content.get("comm_id", "")
    runs = _runs[key]
    if not runs or runs[-1].request != request["header"]["msg_id"]:
        runs.append(_Run(request["header"]["msg_id"], []))
    runs[-1].widgets.append(widget)
    widget._outputs += 1
    if len(runs) > (1 if cell else _RUNS_OF_UNNAMED_CELLS):
        for earlier in runs.pop(0).widgets:
            earlier._outputs -= 1
            if not earlier._outputs:
                earlier.close()


def _has_reader(request: dict[str, Any]) -> bool:
    """nbconvert, papermill and nbval take no input and name no cell.

    Given a widget, nbconvert would write a page that loads it from the internet. Voilà runs cells
    as they do, but for a browser.
    """
    if request["content"].get("allow_stdin") is not False or "cellId" in request["metadata"]:
        return True
    return any(name.startswith("VOILA_") for name in os.environ)


class Transient(ipywidgets.DOMWidget):  # type: ignore[misc]
    """It connects to the browser when it is shown. Closed, it works from Python as before."""

    _outputs = 0

    def fallbacks(self) -> dict[str, str]:
        """`text/plain` and `text/html`, the same on every run and machine."""
        raise NotImplementedError

    def saved(self) -> dict[str, object] | None:
        """What the output's metadata holds for the extension, beyond the static form."""
        return None

    def _parts(self) -> list[Any]:
        """The widgets that close with this one."""
        return []

    def open(self) -> None:
        """`Widget.__init__` calls this, too early to know whether it will ever be shown."""

    @property
    def model_id(self) -> str:
        if self.comm is None:
            self.layout.open()
            super().open()
        return str(self.comm.comm_id)

    def get_view_spec(self) -> dict[str, Any]:
        return {"version_major": 2, "version_minor": 1, "model_id": self.model_id}

    def close(self) -> None:
        if self.comm is not None:
            for part in self._parts():
                part.close()
            self.layout.close()
            super().close()
            self._model_id = self.layout._model_id = None
            del self._repr_mimebundle_

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The data of an output. In a kernel, it is paired with the metadata if there is any."""
        bundle: dict[str, Any] = self.fallbacks()
        if not (request := current_request()):
            bundle[_WIDGET] = self.get_view_spec()
            self.close()  # no browser is listening
            return bundle
        saved = self.saved()
        if _has_reader(request):
            bundle[_WIDGET] = self.get_view_spec()
            _hold(self, request)
        return bundle if saved is None else (bundle, {"irkit": saved})
