"""The stepper as one HTML file. Every step is worked out here, and a script plays the kernel."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.trace.protocol import Step, Trace
from irkit.formats.files import write_text
from irkit_widgets.base.assets import assets
from irkit_widgets.base.diff_rows import BLANK, DiffRows
from irkit_widgets.base.rows import MAX_COLUMNS
from irkit_widgets.base.view import PAGE
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.lists import source_rows, title
from irkit_widgets.stepper.navigation import Navigation

if TYPE_CHECKING:
    import os

    from irkit.debug.diffing.diff import Diff
    from irkit_widgets.base.rows import Row

MAX_STEPS = 5000
MAX_LINES = 1_000_000
"""In all diffs together, folded lines included."""
_LINES_PER_CHARACTER = 1 / 200
"""At least, in any likely dump. It lets a huge log be refused without reading it."""
_COLUMNS_SEARCHED = 10_000

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' blob:">
<title>irkit trace</title>
<style>{style}</style>
<body>
<noscript>This page needs JavaScript to step through the trace.</noscript>
<script id="trace" type="text/plain">{data}</script>
<script type="module">{script}</script>
"""


class _Recording:
    """Rows go by number, since most are in many diffs."""

    def __init__(self) -> None:
        self.rows: list[Row] = [BLANK]
        self.long_lines: dict[int, str] = {}
        """For a search: the text of the rows that show only its start."""
        self.sources: list[list[Row]] = []
        self._sources: dict[str, int] = {}
        self._numbers: dict[object, int] = {}
        self._steps = self._lines = 0
        self._has_rewrites = False

    def _add(self, row: Row, text: str = "") -> int:
        if len(text) > MAX_COLUMNS:
            self.long_lines[len(self.rows)] = text[:_COLUMNS_SEARCHED]
        self.rows.append(row)
        return len(self.rows) - 1

    def _line(self, diff: Diff, rows: DiffRows, index: int, root_id: int | None) -> int:
        line = diff[index]
        if line.sign != " " or line.owner == root_id or index in diff.notes:
            return self._add(rows.line(index), line.text)
        if line.text not in self._numbers:
            self._numbers[line.text] = self._add(rows.line(index), line.text)
        return self._numbers[line.text]

    def _step(self, navigation: Navigation, number: int, position: int) -> dict[str, Any]:
        """An entry is a row's number, or for a fold, its number and then those that it hides."""
        step = navigation.step_at(number, position)
        diff, root_id = step.diff, step.root_id
        self._lines += len(diff)
        if self._lines > MAX_LINES:
            raise _too_large(f"{MAX_LINES:,} lines of diffs", self._has_rewrites)
        rows = DiffRows(diff, root_id, is_whole=step.is_printed)
        entries = [
            self._line(diff, rows, shown, root_id)
            if isinstance(shown, int)
            else [self._add(rows[row]), *(self._line(diff, rows, i, root_id) for i in shown)]
            for row, shown in enumerate(rows.shown)
        ]
        if (code := str(step.source)) not in self._sources:
            self._sources[code] = len(self.sources)
            self.sources.append(source_rows(step))
        return {
            "shown": navigation.describe(number, position) | {"title": title(step, rows, False)},
            "code": self._sources[code],
            "entries": entries,
            "sides": [side.rows for side in rows.sides()],
            "isWhole": step.is_printed,
        }

    def trace(self, trace: Trace, rewrites: bool) -> dict[str, Any]:
        runs: list[Step] = list(trace.passes)
        flagged = {len(runs) - 1: rewrites_at_fault(trace)} if rewrites else {}
        navigation = Navigation(trace, lambda run: range(len(run.rewrites) * rewrites), flagged)
        lists = navigation.lists
        self._has_rewrites = any(rows.listed for rows in lists)
        self._steps += sum(map(len, lists))
        if self._steps > MAX_STEPS:
            raise _too_large(f"{MAX_STEPS:,} steps", self._has_rewrites)
        if self._lines + sum(run.size for run in runs) * _LINES_PER_CHARACTER > MAX_LINES:
            raise _too_large(f"{MAX_LINES:,} lines of diffs", self._has_rewrites)
        steps = [
            [self._step(navigation, number, position) for position in range(len(rows))]
            for number, rows in enumerate(lists)
        ]
        for number in range(len(runs)):
            navigation.survey.count(number)
        return {
            "overview": navigation.overview() | {"hasRewrites": self._has_rewrites, "edition": 0},
            "firstPlace": navigation.first_place(),
            "steps": steps,
            "rewrites": [[rows[row] for row in range(len(rows))] for rows in lists],
        }


def _too_large(limit: str, has_rewrites: bool) -> ir.Error:
    advice = "trace fewer passes or a smaller module: irkit.reduce can shrink one"
    if has_rewrites:
        advice = "save only the passes, with rewrites=False or --passes-only"
    error = ir.Diagnostic(f"this trace is too large for a page, which holds up to {limit}")
    return ir.Error(error.suggest(advice))


def _record(trace: Trace, rewrites: bool) -> dict[str, Any]:
    recording = _Recording()
    traces = {trace.compilation: recording.trace(trace, rewrites)}
    with suppress(ir.Error):  # the other compilations go along as far as there is room
        for number in range(len(trace.compilations)):
            if number not in traces:
                traces[number] = recording.trace(trace.compilations[number], rewrites)
    return {
        "traces": traces,
        "compilation": trace.compilation,
        "rows": recording.rows,
        "longLines": recording.long_lines,
        "sources": recording.sources,
        "pageSize": PAGE,
    }


def save_page(trace: Trace, path: str | os.PathLike[str], rewrites: bool) -> None:
    """The IR is in the page only as base64, so nothing in it can be taken for markup."""
    script, style = assets("stepper/page.js")
    data = json.dumps(_record(trace, rewrites), separators=(",", ":"))
    packed = b64encode(gzip.compress(data.encode(), 6, mtime=0)).decode()
    write_text(path, _PAGE.format(style=style, data=packed, script=script))
