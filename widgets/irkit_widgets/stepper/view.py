"""Steps through a trace, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from itertools import chain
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
from irkit_widgets.stepper.diff import StepDiff
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.lists import MAX_DIAGNOSTICS, source_rows, title
from irkit_widgets.stepper.navigation import Navigation
from irkit_widgets.stepper.op import lineage_of, why_not_rows
from irkit_widgets.stepper.search import Search
from irkit_widgets.stepper.static import head_rows, pass_rows, step_rows
from irkit_widgets.stepper.watching import Watching

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


Mode = Literal["unified", "split", "graph"]
_DiffKey = tuple[int, int | None, str | None]
"""A pass, a rewrite and a function."""

_MOMENT = 0.03
"""Seconds of working ahead, which is the most that a click should have to wait for."""
_PASSES_AHEAD = 20
_SECONDS_BETWEEN_NEWS = 0.4


class Stepper(Watching):
    """Setting the traits moves the view, and moving the view sets them."""

    _esm, _css = assets("stepper/view.js")
    requests = (
        *Watching.requests,
        *("go_to", "_go", "_set", "_unfold", "_read_source", "_lineage", "_why_not"),
        *("_pass_names", "_rest_of_pipeline", "_run", "_back", "_count", "_work_ahead"),
        *("_survey", "_next_match"),
    )

    pass_index = traitlets.Int(0, help="An index into `trace.passes`.")
    rewrite_index = traitlets.Int(
        None, allow_none=True, help="An index into the pass's rewrites, or None for the whole pass."
    )
    function = traitlets.Unicode(None, allow_none=True, help="Show only this one, named without @.")
    mode = traitlets.Enum[Mode](get_args(Mode), "unified")
    query = traitlets.Unicode("", help="Text to find in all passes, and to mark.").tag(sync=True)
    compilation = traitlets.Int(0, help="An index into `trace.compilations`.")
    _overview = traitlets.Dict().tag(sync=True)
    _news = traitlets.Dict().tag(sync=True)
    _found = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, trace: Trace) -> None:
        self._is_moving = False
        self._edition, self._told_at = 0, 0.0
        """Overviews and news are numbered, so that a browser can tell if it has missed some."""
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

    def next_match(self, step: int = 1) -> None:
        """Go to the next pass that adds or removes `query`, or with -1 to the previous one."""
        if (found := self._search.next_after(self.pass_index, step)) is not None:
            self.go_to(found)

    _next_match = next_match

    def flag(self, pass_index: int, rewrites: Sequence[int] = ()) -> None:
        """Mark a pass, or some of its rewrites, as at fault, and go there."""
        self._flagged = {pass_index: rewrites or [None]}
        self._list_again()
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
        self._is_moving = True
        self.function, self.compilation, self._is_moving = None, trace.compilation, False
        with self.hold_sync():
            self._shown = {}
            self._find()
            self._list()
            if place := self._navigation.first_place():
                self._go(*place)
            self._survey()

    def _list(self) -> None:
        def listed(run: Step) -> Sequence[int]:
            if self.function is None:
                return range(len(run.rewrites))
            return run.rewrites_in(self.function)

        self._navigation = Navigation(self.trace, listed, self._flagged, self.function)

    def _list_again(self) -> None:
        learnt = self._navigation.survey.learnt
        self._list()
        self._navigation.survey.learn(sorted(learnt))
        self._survey()

    def _survey(self) -> None:
        self._edition += 1
        history = {"start": self._start, "depth": len(self._earlier), "edition": self._edition}
        self._overview = self._navigation.overview() | history

    def _tell_news(self) -> None:
        if news := self._navigation.survey.news():
            self._edition, self._told_at = self._edition + 1, time.monotonic()
            self._news = news | {"edition": self._edition}

    def _find(self) -> None:
        self._search = Search(self.trace, self.query)
        self._found = self._search.describe()

    @traitlets.validate("query")
    def _check_query(self, proposal: Any) -> str:
        if "\n" in proposal.value:
            raise traitlets.TraitError("query must be text from one line, such as 'memref.copy'")
        return str(proposal.value)

    @traitlets.validate("pass_index", "rewrite_index", "compilation")
    def _check_index(self, proposal: Any) -> int | None:
        index: int | None = proposal.value
        name, passes = proposal.trait.name, self._runs
        if name == "compilation":
            size = len(self.trace.compilations) or 1
        else:
            size = len(passes if name == "pass_index" else passes[self.pass_index].rewrites)
        if index is not None and not 0 <= index < size:
            raise traitlets.TraitError(f"{name} must be in range({size}), but is {index}")
        return index

    @traitlets.observe(
        "pass_index", "rewrite_index", "function", "mode", "query", "compilation", "values"
    )
    def _follow(self, change: Any) -> None:
        if change.name == "pass_index" and self.rewrite_index is not None:
            self.rewrite_index = None  # which comes back here
        elif self._is_moving or not self._runs:
            return
        elif change.name == "compilation":
            self._load(self.trace.compilations[self.compilation], self._start)
        elif change.name == "function":
            with self.hold_sync():
                self._list_again()
                position = self._navigation.position_of(self.pass_index, self.rewrite_index)
                self._go(self.pass_index, position or 0)
        else:
            if change.name == "query":
                self._find()
            self._show()

    def _show(self) -> None:
        step, navigation = self.step, self._navigation
        if (position := navigation.position_of(self.pass_index, self.rewrite_index)) is None:
            self.function = None  # which comes back here
            return
        key = self.pass_index, self.rewrite_index, self.function
        if self._diff is None or key != self._diff_key:
            self._diff, self._diff_key = self._diff_at(key), key
        is_match = self.rewrite_index is None and self.pass_index in self._search.passes
        self._diff.mark(self.query, is_match)
        navigation.survey.in_sight(self.pass_index)
        navigation.survey.note_count(self.pass_index)  # the diff may have had its ops counted
        self._tell_news()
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
        self._add_values(self.step, diff.rows)
        offers: dict[str, Any] = {"title": title(self.step, diff.rows, diff.diff.is_cut)}
        if self.mode == "graph":
            from irkit_widgets.stepper.graph import graph_of  # Graphviz is slow to import

            return {**offers, "graph": graph_of(self.step, diff.diff)}
        is_split = self.mode == "split"
        row = diff.opening(is_split) if focus is None else focus
        for name, rows in diff.panes(is_split).items():
            self._panes.pop(name, None)
            offers[name] = {**self._offer(name, rows, row), "keepsPlace": focus is not None}
        return offers

    def _place(self) -> str:
        name = self._runs[self.pass_index].name
        return name if self.rewrite_index is None else f"rewrite {self.rewrite_index + 1} of {name}"

    # What the browser asks for

    def _go(self, pass_index: int, position: int) -> None:
        self.go_to(pass_index, self._navigation.rewrite_at(pass_index, position))

    def _set(self, trait: str, value: str | int | None) -> None:
        if trait in ("function", "mode", "query", "compilation", "values"):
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
            self._redraw(row)

    def _redraw(self, row: int) -> None:
        if self._diff:
            self._shown = {**self._shown, **self._offer_diff(self._diff, row)}

    def _count(self) -> None:
        """The diff has read only the start of a large dump."""
        self._navigation.survey.count(self.pass_index)
        self._tell_news()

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
        until, work = time.monotonic() + _MOMENT, chain(self._navigation.survey.ahead, self._ahead)
        with deep_recursion(), progress.reporting_to(lambda work, part: None):
            has_more = any(time.monotonic() > until for _ in work)
        if not has_more or until > self._told_at + _SECONDS_BETWEEN_NEWS:
            self._tell_news()
        return has_more

    def _read_source(self) -> list[Row]:
        return source_rows(self.step)

    def _lineage(self, pane: str, version: int, row: int) -> dict[str, Any] | None:
        """Where the op on a row of the diff came from, and what it became."""
        if not self._diff or (unified := self._unified_row(pane, version, row)) is None:
            return None
        self._inspect(self._diff.rows, unified)
        if (owner := self._diff.rows.owner(unified)) is None:
            return None
        return lineage_of(self.trace, self.pass_index, owner, self._diff.rows[unified])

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
        diff = self._diff.rows if self._diff else None
        rows = head_rows(self.trace, self.query, self._search.changes)
        rows += pass_rows(self._navigation.survey, self.pass_index)
        return static.fallbacks(rows + step_rows(self._shown, diff))
