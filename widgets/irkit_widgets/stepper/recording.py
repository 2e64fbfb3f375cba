"""Every step of a trace, worked out, for a stepper that has no kernel.

Notebooks store this, so later releases must read it. `saved_format.js` has its fields: add to them
freely, but to change or drop one takes a new `VERSION`.
"""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit.ir.bulk import building
from irkit_widgets.base.diff_rows import DiffRows
from irkit_widgets.stepper.lists import source_rows, title
from irkit_widgets.stepper.navigation import Navigation
from irkit_widgets.stepper.saved_lineage import record_lineage
from irkit_widgets.stepper.saved_lines import Listings, RowTable, saved_row

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.trace.protocol import Step, Trace
    from irkit_widgets.stepper.saved_lines import Listing

VERSION = 1

_CHARACTERS_IN_A_LINE = 200
"""At most, in any likely dump. It lets a huge log be refused without reading it."""
_OF_TRACE = "input", "tree", "summaries", "compilations", "compilation"
_OF_PASS = (
    *("name", "rewrites", "opening", "seconds", "ranOn", "outcome"),
    *("isIdle", "isExact", "growth", "dialects"),
)
_OF_STEP = "isFlagged", "equation", "doubts", "source", "empty"


class Limits(NamedTuple):
    steps: int
    lines: int
    """In all diffs together, folded lines included."""
    ops: int
    """For lineage: in the input and after each pass that changed it, together."""


class TooLarge(Exception):
    """Its text is the limit."""


def _only(names: Iterable[str], facts: Mapping[str, Any]) -> dict[str, Any]:
    """What the live stepper tells its browser may change, and must not leak into the format."""
    return {name: facts[name] for name in names if name in facts}


def _joined(places: Iterable[range]) -> list[list[int]]:
    joined: list[list[int]] = []
    for place in places:
        if joined and joined[-1][1] == place.start:
            joined[-1][1] = place.stop
        else:
            joined.append([place.start, place.stop])
    return joined


class Recording:
    def __init__(self, limits: Limits) -> None:
        self._limits, self._table = limits, RowTable()
        self._listings = Listings(self._table)
        self._sources: dict[str, tuple[int, list[object]]] = {}
        self._traces: list[dict[str, Any]] = []
        self._steps = self._lines = self._ops = 0
        self._owners: set[int] = set()

    def _check_lines(self, to_come: int = 0) -> None:
        if max(self._lines + to_come, self._listings.printed) > self._limits.lines:
            raise TooLarge(f"{self._limits.lines:,} lines of diffs")

    def _entries(self, step: Step, diff: Diff, rows: DiffRows, listing: Listing) -> list[Any]:
        places, table = listing.places(diff), self._table

        def entry(row: int, index: int | range) -> list[Any]:
            if isinstance(index, range):
                return [table.add(rows[row]), None, _joined(places[index.start : index.stop])]
            sign, text, owner = diff[index]
            if sign == " " and owner != step.root_id and index not in diff.notes:
                return [table.plain(text, owner in diff.unverified), owner]
            if owner is not None:
                self._owners.add(owner)
            return [table.add(rows.line(index), text), owner]

        return [entry(row, index) for row, index in enumerate(rows.shown)]

    def _step(
        self, navigation: Navigation, place: tuple[int, int], before: Listing | None
    ) -> tuple[dict[str, Any], Listing]:
        step = navigation.step_at(*place)
        diff = step.diff
        self._lines += len(diff)
        self._check_lines()
        listing = self._listings.after(step, diff, before)
        rows = DiffRows(diff, step.root_id, is_whole=step.is_printed)
        if (code := str(step.source)) not in self._sources:
            self._sources[code] = len(self._sources), list(map(saved_row, source_rows(step)))
        described = navigation.describe(*place)
        return _only(_OF_STEP, described) | {
            "rewrite": navigation.rewrite_at(*place),
            "item": saved_row(navigation.lists[place[0]][place[1]]),
            "title": title(step, rows, False),
            "diagnostics": list(map(saved_row, described["diagnostics"])),
            "code": self._sources[code][0],
            "listing": listing.number,
            "margin": 0 if step.is_printed else listing.margin(diff),
            "entries": self._entries(step, diff, rows, listing),
            "sides": [side.rows for side in rows.sides()],
            "isWhole": step.is_printed,
            "isUnchanged": step.has_before and step.has_after and not (rows.added or rows.removed),
        }, listing

    def _steps_of(self, navigation: Navigation) -> list[list[dict[str, Any]]]:
        first, steps = navigation.lists[0].run, []
        start = None if first.is_printed else self._listings.whole(first, None, is_after=False)
        for number, rows in enumerate(navigation.lists):
            whole_pass, end = self._step(navigation, (number, 0), start)
            steps.append([whole_pass])
            listing, following = start, 0
            for position, index in enumerate(rows.listed, 1):
                if index != following:
                    listing = self._listings.whole(rows.run.rewrite(index), start, is_after=False)
                step, listing = self._step(navigation, (number, position), listing)
                steps[-1].append(step)
                following = index + 1
            start = end
            navigation.survey.count(number)
        return steps

    def add(
        self,
        trace: Trace,
        listed: Callable[[Step], Sequence[int]],
        flagged: Mapping[int, Sequence[int | None]],
    ) -> Navigation:
        """Record a trace's passes and the `listed` rewrites, or raise `TooLarge`."""
        self._steps += sum([1 + len(listed(run)) for run in trace.passes])
        if self._steps > self._limits.steps:
            raise TooLarge(f"{self._limits.steps:,} steps")
        self._check_lines(sum([run.size for run in trace.passes]) // _CHARACTERS_IN_A_LINE)
        navigation, self._owners = Navigation(trace, listed, flagged), set()
        with building():
            steps = self._steps_of(navigation) if trace.passes else []
            overview = navigation.overview()
            changes = [entry.get("dialects") for entry in overview["passes"] if not entry["isIdle"]]
            self._ops += sum([sum(x.values()) for x in [overview["input"], *changes] if x])
            has_lineage = steps and self._ops <= self._limits.ops
            lineage = record_lineage(trace, self._owners, self._table) if has_lineage else None
        passes = [_only(_OF_PASS, entry) for entry in overview["passes"]]
        saved: dict[str, object] = {"passes": passes, "steps": steps, "lineage": lineage}
        saved |= {"firstPlace": navigation.first_place(), "reproducer": trace.reproducer}
        self._traces.append(_only(_OF_TRACE, overview) | saved)
        return navigation

    def packed(self, **opening: object) -> str:
        """As base64, in which nothing can be taken for markup."""
        saved = {
            "traces": self._traces,
            "rows": self._table.rows,
            "longLines": self._table.long_lines,
            "listings": self._listings.saved,
            "sources": [rows for _, rows in self._sources.values()],
            "opening": opening,
        }
        data = json.dumps(saved, separators=(",", ":")).encode()
        return b64encode(gzip.compress(data, 6, mtime=0)).decode()
