"""Steps through a trace, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, Literal, get_args

import traitlets

from irkit import ir
from irkit.debug import progress
from irkit.debug.trace.protocol import Step, Trace
from irkit.ir.bulk import deep_recursion
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.diff_rows import Side
from irkit_widgets.base.rows import Row
from irkit_widgets.base.source_rows import excerpts
from irkit_widgets.base.view import View
from irkit_widgets.stepper.diff import StepDiff
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.lists import MAX_DIAGNOSTICS, pass_table, source_rows, title
from irkit_widgets.stepper.navigation import Navigation
from irkit_widgets.stepper.op import lineage_entries, why_not_rows

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


Mode = Literal["unified", "split", "graph"]
_DiffKey = tuple[int, int | None, str | None]
"""A pass, a rewrite and a function."""

_MOMENT = 0.03
"""Seconds of working ahead, which is the most that a click should have to wait for."""
_PASSES_AHEAD = 20


class Stepper(View):
    """Setting the traits moves the view, and moving the view sets them."""

    _esm, _css = assets("stepper/view.js")
    requests = (
        *View.requests,
        *("go_to", "_go", "_choose", "_unfold", "_read_source", "_lineage", "_why_not"),
        *("_pass_names", "_rest_of_pipeline", "_run", "_back", "_count", "_work_ahead"),
    )

    pass_index = traitlets.Int(0, help="An index into `trace.passes`.")
    rewrite_index = traitlets.Int(
        None, allow_none=True, help="An index into the pass's rewrites, or None for the whole pass."
    )
    function = traitlets.Unicode(None, allow_none=True, help="Show only this one, named without @.")
    mode = traitlets.Enum[Mode](get_args(Mode), "unified")
    _overview = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, trace: Trace) -> None:
        self._is_moving = False
        self._flagged: dict[int, Sequence[int | None]] = {}
        self._earlier: list[tuple[Trace, int, int | None, str]] = []
        """The traces that `run` replaced, each with its place and `_start`."""
        super().__init__()
        self._load(trace, "")

    @property
    def step(self) -> Step:
        """The pass or rewrite on show."""
        run = self._runs[self.pass_index]
        return run if self.rewrite_index is None else run.rewrites[self.rewrite_index]

    def go_to(self, pass_index: int, rewrite_index: int | None = None) -> None:
        """Set both indices, and work out only the diff that they end at."""
        self._is_moving = True
        try:
            self.pass_index = pass_index
            self.rewrite_index = rewrite_index
        finally:
            self._is_moving = False
            self._show()

    def flag(self, pass_index: int, rewrites: Sequence[int] = ()) -> None:
        """Mark a pass, or some of its rewrites, as at fault, and go there."""
        self._flagged = {pass_index: rewrites or [None]}
        self._list()
        self.go_to(pass_index, self._flagged[pass_index][0])

    def run(self, pipeline: str, from_here: bool = False) -> None:
        """Replace `trace` with one of this pipeline, on the input or after the step on show."""
        trace = self.trace.rerun(pipeline, self.step if from_here else None)
        self._earlier.append((self.trace, self.pass_index, self.rewrite_index, self._start))
        self._load(trace, self._place() if from_here else self._start)

    def _load(self, trace: Trace, start: str) -> None:
        """`start` says what the trace's input came after, if it is from another trace."""
        self.trace, self._start = trace, start
        self._runs: Sequence[Step] = trace.passes
        self._flagged = {len(self._runs) - 1: rewrites_at_fault(trace)}
        self._diffs: dict[_DiffKey, StepDiff] = {}
        """Those of whole passes, which each take replaying the pass, and those with a fold open."""
        self._diff: StepDiff | None = None
        self._diff_key: _DiffKey | None = None
        self._ahead = self._plan_ahead()
        self._is_moving, self.function, self._is_moving = True, None, False
        with self.hold_sync():
            self._shown = {}
            self._list()
            if place := self._overview["firstPlace"]:
                self._go(*place)

    def _list(self) -> None:
        def listed(run: Step) -> Sequence[int]:
            if self.function is None:
                return range(len(run.rewrites))
            return run.rewrites_in(self.function)

        self._navigation = Navigation(self.trace, listed, self._flagged, self.function)
        self._survey()

    def _survey(self) -> None:
        history = {"start": self._start, "depth": len(self._earlier)}
        self._overview = self._navigation.overview() | history

    @traitlets.validate("pass_index", "rewrite_index")
    def _check_index(self, proposal: Any) -> int | None:
        index: int | None = proposal.value
        name, passes = proposal.trait.name, self._runs
        size = len(passes if name == "pass_index" else passes[self.pass_index].rewrites)
        if index is not None and not 0 <= index < size:
            raise traitlets.TraitError(f"{name} must be in range({size}), but is {index}")
        return index

    @traitlets.observe("pass_index", "rewrite_index", "function", "mode")
    def _follow(self, change: Any) -> None:
        if change.name == "pass_index" and self.rewrite_index is not None:
            self.rewrite_index = None  # which comes back here
        elif self._is_moving or not self._runs:
            return
        elif change.name == "function":
            with self.hold_sync():
                self._list()
                position = self._navigation.position_of(self.pass_index, self.rewrite_index)
                self._go(self.pass_index, position or 0)
        else:
            self._show()

    def _show(self) -> None:
        step, navigation = self.step, self._navigation
        if (position := navigation.position_of(self.pass_index, self.rewrite_index)) is None:
            self.function = None  # which comes back here
            return
        key = self.pass_index, self.rewrite_index, self.function
        if self._diff is None or key != self._diff_key:
            self._diff, self._diff_key = self._diff_at(key), key
        if step.is_printed:  # its ops may have been counted now
            self._survey()
        self._shown = {
            **navigation.describe(self.pass_index, position),
            "mode": self.mode,
            "rewrites": self._offer("rewrites", navigation.lists[self.pass_index], position),
            "isUncounted": step.is_printed and step.has_after and not step.census(),
            **self._offer_diff(self._diff),
        }

    def _diff_at(self, key: _DiffKey) -> StepDiff:
        pass_index, rewrite_index, function = key
        if key in self._diffs:
            return self._diffs[key]
        run = self._runs[pass_index]
        if rewrite_index is not None:
            return StepDiff(run.rewrites[rewrite_index], function)
        return self._diffs.setdefault(key, StepDiff(run, function))

    def _offer_diff(self, diff: StepDiff, focus: int | None = None) -> dict[str, Any]:
        offers: dict[str, Any] = {"title": title(self.step, diff.rows, diff.diff.is_cut)}
        if self.mode == "graph":
            from irkit_widgets.stepper.graph import graph_of  # Graphviz is slow to import

            return {**offers, "graph": graph_of(self.step, diff.diff)}
        for name, rows in diff.panes(self.mode == "split").items():
            self._panes.pop(name, None)
            offers[name] = {**self._offer(name, rows, focus or 0), "keepsPlace": focus is not None}
        return offers

    def _place(self) -> str:
        name = self._runs[self.pass_index].name
        return name if self.rewrite_index is None else f"rewrite {self.rewrite_index + 1} of {name}"

    # What the browser asks for

    def _go(self, pass_index: int, position: int) -> None:
        self.go_to(pass_index, self._navigation.rewrite_at(pass_index, position))

    def _choose(self, trait: str, value: str | None) -> None:
        if trait in ("function", "mode"):
            setattr(self, trait, value)

    def _unified_row(self, pane: str, version: int, row: int) -> int | None:
        current, rows = self._panes[pane]
        if version != current:
            return None
        return rows.rows[row] if isinstance(rows, Side) else row

    def _unfold(self, pane: str, version: int, row: int) -> None:
        if self._diff and (unified := self._unified_row(pane, version, row)) is not None:
            self._diff.unfold(unified)
            self._diffs[self.pass_index, self.rewrite_index, self.function] = self._diff
            self._shown = {**self._shown, **self._offer_diff(self._diff, row)}

    def _count(self) -> None:
        """The diff has read only the start of a large dump."""
        self.step.read()
        self._survey()

    def _plan_ahead(self) -> Iterator[object]:
        yield from self.trace.work_ahead()
        for index, run in enumerate(self._runs[:_PASSES_AHEAD]):
            if (way := run.approach()) is not None:
                yield from way
                yield self._diff_at((index, None, self.function))
        if self._runs:
            yield from self.step.approach() or ()

    def _work_ahead(self) -> bool:
        """For a moment, while the reader is idle. Whether there is more to do."""
        until = time.monotonic() + _MOMENT
        with deep_recursion(), progress.reporting_to(lambda work, part: None):
            return any(time.monotonic() > until for _ in self._ahead)

    def _read_source(self) -> list[Row]:
        return source_rows(self.step)

    def _lineage(self, pane: str, version: int, row: int) -> dict[str, Any] | None:
        """Where the op on a row of the diff came from, and what it became."""
        if not self._diff or (unified := self._unified_row(pane, version, row)) is None:
            return None
        if (owner := self._diff.rows.owner(unified)) is None:
            return None
        spans = self._diff.rows[unified].spans
        text = "".join([text for style, text in spans if style != "part"]).strip()
        return {
            "owner": owner,
            "entries": lineage_entries(self.trace, self.pass_index, owner, text),
            "hasPatterns": self.step.pipeline is not None,
        }

    def _why_not(self, owner: int) -> list[Row]:
        return why_not_rows(self.step, owner)

    def _pass_names(self) -> list[str]:
        return self.trace.pass_names()

    def _rest_of_pipeline(self) -> tuple[str, str]:
        """The step on show, and what is left to run: its pass too, if that is under way."""
        is_done = self.rewrite_index in (None, len(self._runs[self.pass_index].rewrites) - 1)
        return self._place(), self.trace.pipeline(self.pass_index + is_done)

    def _run(self, pipeline: str, from_here: bool) -> list[Row]:
        """What is wrong, if the pipeline could not start."""
        try:
            self.run(pipeline, from_here)
        except ir.Error as error:
            return excerpts(error.diagnostics[:MAX_DIAGNOSTICS])
        return []

    def _back(self) -> None:
        trace, pass_index, rewrite_index, start = self._earlier.pop()
        with self.hold_sync():
            self._load(trace, start)
            if trace.passes:
                self.go_to(pass_index, rewrite_index)

    def fallbacks(self) -> dict[str, str]:
        """The passes, and the step on show. Times and line numbers would go stale, so none."""
        if not self._runs:
            return static.fallbacks([Row([("muted", "no passes")], kind="heading")])
        rows = pass_table(self._overview, self.pass_index)
        rows += [Row([], kind="heading"), Row(self._shown["title"], kind="heading")]
        if sentence := self._shown["equation"]:
            rows.append(Row([("muted", sentence.replace("`", ""))], kind="heading"))
        rows += self._shown["diagnostics"]
        return static.fallbacks(
            rows + static.excerpt(self._diff.rows if self._diff else [], limit=60)
        )
