"""An uncaught `irkit.Error` in IPython: the user's own frames, and then the diagnostics."""

from __future__ import annotations

import traceback
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython
from IPython.display import display

import irkit
from irkit_widgets.listing.view import ListingView

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit import ir

_ANSI = {"error": "1;31", "warning": "1;33", "remark": "1;34", "note": "1;34", "place": "32"}
_MAX_DIAGNOSTICS = 50


def _paint(style: str, text: str) -> str:
    return f"\x1b[{_ANSI[style]}m{text}\x1b[0m"


def _frames(error: irkit.Error) -> Iterator[str]:
    shell = get_ipython()
    insides = Path(irkit.__file__).parent, Path(__file__).parents[1]
    for frame, number in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        is_ipython = frame.f_globals.get("__name__", "").startswith("IPython.")
        if is_ipython or file.startswith("<irkit") or any(map(Path(file).is_relative_to, insides)):
            continue
        place = " ".join((shell and shell.compile.format_code_name(file)) or ("File", file))
        line = traceback.FrameSummary(file, number, "").line
        yield _paint("place", f"{place}, line {number}") + (f"\n    {line}" if line else "")


def _lines(diagnostic: irkit.Diagnostic) -> Iterator[str]:
    label = f"{diagnostic.severity}:"
    yield diagnostic.headline().replace(label, _paint(diagnostic.severity, label), 1)
    if excerpt := diagnostic.excerpt():
        yield from (excerpt[0], _paint(diagnostic.severity, excerpt[1]))
    for note in diagnostic.notes:
        yield from _lines(note)


def _display_listing(error: irkit.Error) -> ir.Source | None:
    """In a notebook, show the text that the error is about, and return it."""
    source = next((d.source for d in error.diagnostics if d.source is not None), None)
    if source is None or not hasattr(get_ipython(), "kernel"):
        return None
    # IPython renders an error twice: for the screen and for its history.
    if vars(error).get("_shown_for") != id(error.__traceback__):
        vars(error)["_shown_for"] = id(error.__traceback__)
        display(ListingView.of_source(source, error.diagnostics))  # type: ignore[no-untyped-call]
    return source


def render_error(error: irkit.Error) -> list[str]:
    shown, listed = error.diagnostics[:_MAX_DIAGNOSTICS], _display_listing(error)
    lines = [*_frames(error), ""]
    for diagnostic in shown:
        is_listed = listed is not None and diagnostic.source is listed
        lines += islice(_lines(diagnostic), 1 if is_listed else None)
    if rest := len(error.diagnostics) - len(shown):
        lines.append(f"and {rest:,} more, in the error's .diagnostics")
    return [*lines, *getattr(error, "__notes__", ())]
