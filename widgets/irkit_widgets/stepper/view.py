"""Steps through a trace, pass by pass and rewrite by rewrite."""

from __future__ import annotations

import time
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.trace.protocol import Trace
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row
from irkit_widgets.base.source_rows import excerpts
from irkit_widgets.base.view import Unfinished
from irkit_widgets.stepper.diff import StepDiff
from irkit_widgets.stepper.lists import MAX_DIAGNOSTICS
from irkit_widgets.stepper.reading import Reading
from irkit_widgets.stepper.saved_output import saved_output
from irkit_widgets.stepper.scene import DIFFING, DiffKey, Scene
from irkit_widgets.stepper.static import head_rows, pass_rows, step_rows

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.debug.trace.lineage import Place
    from irkit.support.errands import Work
    from irkit_widgets.stepper.scene import Staged

_PASSES_AHEAD = 20
_SECONDS_BETWEEN_NEWS = 0.4


class _Visit(NamedTuple):
    """A trace that `run` replaced, as the reader left it."""

    trace: Trace
    start: str
    function: str | None
    place: Place


class Stepper(Reading):
    """Setting the traits moves the view, and moving the view sets them."""

    _esm, _css = assets("stepper/view.js")
    requests = (
        *Reading.requests,
        *("_pass_names", "_rest_of_pipeline", "_run", "_back", "_reproducer"),
    )

    def __init__(self, trace: Trace) -> None:
        self._earlier: list[_Visit] = []
        self._start = ""
        """What the trace's input came after, if it is from another trace."""
        self._ran: tuple[object, Trace, str] | None = None
        """A request to run that is unfinished, with its trace and that trace's start."""
        super().__init__()
        self._load(trace)

    def run(self, pipeline: str, from_here: bool = False) -> None:
        """Replace `trace` with one of this pipeline, on the input or after the step on show."""
        trace = self.trace.rerun(pipeline, self.step if from_here else None)
        self._replace(trace, self._place() if from_here else self._start)

    def _replace(self, trace: Trace, start: str) -> None:
        place = self.pass_index, self.rewrite_index
        self._earlier.append(_Visit(self.trace, self._start, self.function, place))
        self._start = start
        self._load(trace)

    def _load(self, trace: Trace, function: str | None = None, place: Place | None = None) -> None:
        self._plan = trace.work_ahead()
        self._diffing: dict[tuple[str | None, bool], Iterator[object]] = {}
        super()._load(trace, function, place)

    def _describe_trace(self) -> dict[str, Any]:
        return super()._describe_trace() | {
            "start": self._start,
            "depth": len(self._earlier),
            "hasReproducer": self.trace.has_reproducer,
        }

    def _diff_passes(self, function: str | None, is_whole: bool) -> Iterator[object]:
        for run in self._runs[:_PASSES_AHEAD]:
            if not run.is_printed and (key := DiffKey(run, function, is_whole)) not in self._diffs:
                self._diffs.setdefault(key, (yield from StepDiff.making(*key)))
        if self._runs:
            yield from self.step.approach() or ()

    def _ahead(self) -> Iterator[object]:
        lens = self.function, self.whole
        diffing = self._diffing.setdefault(lens, self._diff_passes(*lens))
        return chain(self._navigation.survey.ahead, self._plan, diffing)

    def _work_ahead(self) -> bool:
        has_more = super()._work_ahead()
        if not has_more or time.monotonic() > self._told_at + _SECONDS_BETWEEN_NEWS:
            self._tell_news()
        return has_more

    def _pass_names(self) -> list[str]:
        return self.trace.pass_names()

    def _rest_of_pipeline(self) -> tuple[str, str]:
        """The step on show, and what is left to run: its pass too, if that is under way."""
        is_done = self.rewrite_index in (None, self._runs[self.pass_index].rewrite_count - 1)
        return self._place(), self.trace.pipeline(self.pass_index + is_done)

    def _run(self, pipeline: str, from_here: bool) -> list[Row]:
        """What is wrong, if the pipeline could not start."""
        if self._ran is None or self._ran[0] != self._request:
            try:
                trace = self.trace.rerun(pipeline, self.step if from_here else None)
            except ir.Error as error:
                return excerpts(error.diagnostics[:MAX_DIAGNOSTICS])
            self._ran = self._request, trace, self._place() if from_here else self._start
            if self._request is not None:  # the passes have taken this answer's time
                raise Unfinished(DIFFING)
        _, trace, start = self._ran
        self._staged = self._await("trace", DIFFING, trace, lambda: self._opening(trace))
        self._ran = None
        self._replace(trace, start)
        return []

    def _opening(self, trace: Trace) -> Work[Staged | None]:
        navigation = self._navigation_of(trace, None)
        if (first := navigation.first_place()) is None:
            return None
        place = first[0], navigation.rewrite_at(*first)
        return (yield from self._staging(self._scene_in(trace, None, place)))

    def _scene_in(self, trace: Trace, function: str | None, place: Place) -> Scene:
        return Scene(trace, *place, function, self.whole, self.query, self.mode)

    def _back(self) -> None:
        if not self._earlier:
            return
        trace, start, function, place = self._earlier[-1]
        if trace.passes:
            scene = self._scene_in(trace, function, place)
            self._staged = self._await("trace", "Going back", scene, lambda: self._staging(scene))
        self._earlier.pop()
        self._start = start
        self._load(trace, function, place)

    def _reproducer(self) -> str | None:
        return self.trace.reproducer

    def saved(self) -> dict[str, object] | None:
        if not self._runs:
            return None
        place = self.pass_index, self.rewrite_index
        opening = {"mode": self.mode, "whole": self.whole, "query": self.query}
        return saved_output(self.trace, self._flags[self.trace], place, opening)

    def fallbacks(self) -> dict[str, str]:
        """The passes, and the step on show. Times and line numbers would go stale, so none."""
        if not self._runs:
            return static.fallbacks([Row([("muted", "no passes")], kind="heading")])
        diff = self._diff.rows if self._diff else None
        rows = head_rows(self.trace, self.query, self._search.changes)
        rows += pass_rows(self._navigation.survey, self.pass_index)
        rewrites = self._navigation.lists[self.pass_index]
        diagnostics = rewrites.diagnostics(self.rewrite_index, static.MAX_MESSAGES)
        return static.fallbacks(rows + step_rows(self._shown | {"diagnostics": diagnostics}, diff))
