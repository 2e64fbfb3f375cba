"""Where the stepper stands in its trace, and what it shows there."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, get_args
from weakref import WeakKeyDictionary

import traitlets

from irkit.debug.trace.protocol import Step, Trace
from irkit.debug.trace.search import Changes
from irkit.ir.bulk import building
from irkit.support.errands import finish
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.lists import title
from irkit_widgets.stepper.navigation import Navigation
from irkit_widgets.stepper.scene import DIFFING, Scene, staging
from irkit_widgets.stepper.search import Search
from irkit_widgets.stepper.watching import Watching

if TYPE_CHECKING:
    from irkit.debug.trace.lineage import Place
    from irkit.support.errands import Work
    from irkit_widgets.stepper.diff import StepDiff
    from irkit_widgets.stepper.scene import DiffKey, Staged

Mode = Literal["unified", "split", "graph"]
_Suspects = Sequence[int | None]


class Stepping(Watching):
    requests = (*Watching.requests, "_go_to", "_go", "_set", "_count", "_survey")

    pass_index = traitlets.Int(0, help="An index into `trace.passes`.")
    rewrite_index = traitlets.Int(
        None, allow_none=True, help="An index into the pass's rewrites, or None for the whole pass."
    )
    function = traitlets.Unicode(None, allow_none=True, help="Show only this one, named without @.")
    mode = traitlets.Enum[Mode](get_args(Mode), "unified")
    whole = traitlets.Bool(False, help="Show all the IR of the step, not only what it changed.")
    query = traitlets.Unicode("", help="Text to find in all passes, and to mark.").tag(sync=True)
    compilation = traitlets.Int(0, help="An index into `trace.compilations`.")
    _overview = traitlets.Dict().tag(sync=True)
    _news = traitlets.Dict().tag(sync=True)
    _found = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        self._is_moving = False
        self._edition, self._told_at = 0, 0.0
        """Overviews and news are numbered, so that a browser can tell if it has missed some."""
        self._flags = WeakKeyDictionary[Trace, dict[int, _Suspects]]()
        """For each trace that has been on show, the rewrites at fault by pass."""
        self._staged: Staged | None = None
        """What is on show, or is just about to be."""
        self._step_shown: Step | None = None
        super().__init__()

    @property
    def step(self) -> Step:
        """The pass or rewrite on show."""
        return self._scene().step

    @property
    def _diff(self) -> StepDiff | None:
        return self._staged.diff if self._staged else None

    @property
    def _search(self) -> Search:
        return self._staged.search if self._staged else Search(self.query, Changes())

    def _scene(self, **changes: Any) -> Scene:
        return Scene(**{name: getattr(self, name) for name in Scene._fields} | changes)

    def _staging(self, scene: Scene) -> Work[Staged]:
        return staging(scene, self._staged, self._diffs)

    def _stage(self, topic: str, **changes: Any) -> None:
        """Get ready for these traits, so that setting them takes no time."""
        scene = self._scene(**changes)
        name = "Searching" if "query" in changes else DIFFING
        self._staged = self._await(topic, name, scene, lambda: self._staging(scene))

    def go_to(self, pass_index: int, rewrite_index: int | None = None) -> None:
        """Set both indices, and work out only the diff that they end at."""
        with self._moving():
            self.pass_index = pass_index
            self.rewrite_index = rewrite_index

    @contextmanager
    def _moving(self) -> Iterator[None]:
        self._is_moving = True
        try:
            yield
        finally:
            self._is_moving = False
            self._show()

    def next_match(self, step: int = 1) -> None:
        """Go to the next pass that adds or removes `query`, or with -1 to the previous one."""
        if (found := self._search.next_after(self.pass_index, step)) is not None:
            self.go_to(found)

    def flag(self, pass_index: int, rewrites: Sequence[int] = ()) -> None:
        """Mark a pass, or some of its rewrites, as at fault, and go there."""
        suspects: _Suspects = rewrites or [None]
        self._flags[self.trace] = {pass_index: suspects}
        self._list_again()
        self.go_to(pass_index, suspects[0])

    def _load(self, trace: Trace, function: str | None = None, place: Place | None = None) -> None:
        self.trace = trace
        self._runs: Sequence[Step] = trace.passes
        self._drop(*self._unfinished)
        self._diffs: dict[DiffKey, StepDiff] = {}
        """Those of whole passes, which each take replaying the pass, and those with a fold open."""
        if self._staged and self._staged.scene.trace is not trace:
            self._staged = None
        self._is_moving = True
        self.function, self.compilation, self._is_moving = function, trace.compilation, False
        with self.hold_sync():
            self._shown = {}
            self._found = self._search.describe()
            self._list()
            if place and self._runs:
                self.go_to(*place)
            elif first := self._navigation.first_place():
                self.go_to(first[0], self._navigation.rewrite_at(*first))
            self._survey()

    def _navigation_of(self, trace: Trace, function: str | None) -> Navigation:
        def listed(run: Step) -> Sequence[int]:
            return range(run.rewrite_count) if function is None else run.rewrites_in(function)

        if trace not in self._flags:
            self._flags[trace] = {len(trace.passes) - 1: rewrites_at_fault(trace)}
        return Navigation(trace, listed, self._flags[trace], function)

    def _list(self) -> None:
        self._navigation = self._navigation_of(self.trace, self.function)

    def _list_again(self) -> None:
        functions = self._navigation.survey.functions
        self._list()
        self._navigation.survey.functions |= functions
        self._survey()

    def _survey(self) -> None:
        self._edition += 1
        self._overview = self._describe_trace() | {"edition": self._edition}

    def _describe_trace(self) -> dict[str, Any]:
        return self._navigation.overview()

    def _tell_news(self) -> None:
        if news := self._navigation.survey.news():
            self._edition, self._told_at = self._edition + 1, time.monotonic()
            self._news = news | {"edition": self._edition}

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
            size = len(passes) if name == "pass_index" else passes[self.pass_index].rewrite_count
        if index is not None and not 0 <= index < size:
            raise traitlets.TraitError(f"{name} must be in range({size}), but is {index}")
        return index

    @traitlets.observe(
        "pass_index", "rewrite_index", "function", "mode", "query", "compilation", "values", "whole"
    )
    def _follow(self, change: Any) -> None:
        if change.name == "pass_index" and self.rewrite_index is not None:
            self.rewrite_index = None  # which comes back here
        elif self._is_moving or not self._runs:
            return
        elif change.name == "compilation":
            self._load(self.trace.compilations[self.compilation])
        elif change.name == "function":
            with self.hold_sync():
                self._list_again()
                is_listed = self._navigation.position_of(self.pass_index, self.rewrite_index)
                self.go_to(self.pass_index, self.rewrite_index if is_listed else None)
        else:
            self._show()

    def _show(self) -> None:
        step, navigation = self.step, self._navigation
        if (position := navigation.position_of(self.pass_index, self.rewrite_index)) is None:
            self.function = None  # which comes back here
            return
        with building():
            self._staged = scene, search, diff, _ = finish(self._staging(self._scene()))
        if self.rewrite_index is None or scene.diff_key in self._diffs:
            self._diffs[scene.diff_key] = diff
        if step is not self._step_shown:
            self._drop("line", "op")
        self._step_shown, self._found = step, search.describe()
        diff.mark(self.query)
        navigation.survey.in_sight(self.pass_index)
        navigation.survey.note_count(self.pass_index)  # the diff may have had its ops counted
        self._tell_news()
        self._shown = {
            **navigation.describe(self.pass_index, position),
            "mode": self.mode,
            "isWhole": self.whole,
            "isUnchanged": diff.is_unchanged,
            "place": self._place(),
            "rewrites": self._offer("rewrites", navigation.lists[self.pass_index], position),
            "isUncounted": step.is_printed and step.has_after and not step.census(self.function),
            **self._offer_diff(diff),
        }

    def _offer_diff(self, diff: StepDiff, focus: int | None = None) -> dict[str, Any]:
        self._add_values(self.step, diff.rows)
        offers: dict[str, Any] = {"title": title(self.step, diff.rows, diff.diff.is_cut)}
        if self._staged and self.mode == "graph":
            return {**offers, "graph": self._staged.graph}
        is_split = self.mode == "split"
        row = diff.opening(is_split) if focus is None else focus
        for name, rows in diff.panes(is_split).items():
            self._panes.pop(name, None)
            offers[name] = {**self._offer(name, rows, row), "keepsPlace": focus is not None}
        return offers

    def _place(self) -> str:
        name = self._runs[self.pass_index].name
        return name if self.rewrite_index is None else f"rewrite {self.rewrite_index + 1} of {name}"

    def _go(self, pass_index: int, position: int) -> None:
        self._go_to(pass_index, self._navigation.rewrite_at(pass_index, position))

    def _go_to(self, pass_index: int, rewrite_index: int | None) -> None:
        if self._navigation.position_of(pass_index, rewrite_index) is not None:
            self._stage("place", pass_index=pass_index, rewrite_index=rewrite_index)
        self.go_to(pass_index, rewrite_index)

    def _set(self, trait: str, value: str | int | None) -> None:
        if trait in ("function", "mode", "query", "whole") and self._runs:
            self._stage(trait, **{trait: value})
        if trait in ("function", "mode", "query", "compilation", "values", "whole"):
            setattr(self, trait, value)

    def _redraw(self, row: int, **more: str) -> None:
        if self._diff:
            offers = self._offer_diff(self._diff, row)
            self._shown = {**self._shown, **offers, "picksIn": "", "lacks": "", **more}

    def _count(self) -> None:
        """The diff has read only the start of a large dump."""
        self._navigation.survey.count(self.pass_index)
        self._tell_news()
