"""Where the stepper stands in its trace, and what it shows there."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args
from weakref import WeakKeyDictionary

import traitlets

from irkit.debug.trace.protocol import Step, Trace
from irkit_widgets.stepper.diff import StepDiff
from irkit_widgets.stepper.failure import rewrites_at_fault
from irkit_widgets.stepper.lists import title
from irkit_widgets.stepper.navigation import Navigation
from irkit_widgets.stepper.search import Search
from irkit_widgets.stepper.watching import Watching

if TYPE_CHECKING:
    from irkit.debug.trace.lineage import Place

Mode = Literal["unified", "split", "graph"]
_Suspects = Sequence[int | None]


class DiffKey(NamedTuple):
    pass_index: int
    rewrite_index: int | None
    function: str | None
    is_whole: bool


class Stepping(Watching):
    requests = (*Watching.requests, "go_to", "_go", "_set", "_count", "_survey")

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
        super().__init__()

    @property
    def step(self) -> Step:
        """The pass or rewrite on show."""
        run = self._runs[self.pass_index]
        return run if self.rewrite_index is None else run.rewrite(self.rewrite_index)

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

    def flag(self, pass_index: int, rewrites: Sequence[int] = ()) -> None:
        """Mark a pass, or some of its rewrites, as at fault, and go there."""
        suspects: _Suspects = rewrites or [None]
        self._flags[self.trace] = {pass_index: suspects}
        self._list_again()
        self.go_to(pass_index, suspects[0])

    def _load(self, trace: Trace, function: str | None = None, place: Place | None = None) -> None:
        self.trace = trace
        self._runs: Sequence[Step] = trace.passes
        if trace not in self._flags:
            self._flags[trace] = {len(self._runs) - 1: rewrites_at_fault(trace)}
        self._diffs: dict[DiffKey, StepDiff] = {}
        """Those of whole passes, which each take replaying the pass, and those with a fold open."""
        self._diff: StepDiff | None = None
        self._diff_key: DiffKey | None = None
        self._is_moving = True
        self.function, self.compilation, self._is_moving = function, trace.compilation, False
        with self.hold_sync():
            self._shown = {}
            self._find()
            self._list()
            if place and self._runs:
                self.go_to(*place)
            elif first := self._navigation.first_place():
                self._go(*first)
            self._survey()

    def _list(self) -> None:
        def listed(run: Step) -> Sequence[int]:
            if self.function is None:
                return range(run.rewrite_count)
            return run.rewrites_in(self.function)

        self._navigation = Navigation(self.trace, listed, self._flags[self.trace], self.function)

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

    def _find(self) -> None:
        self._search = Search(self.trace, self.query, self.function)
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
                self._find()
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
        key = DiffKey(self.pass_index, self.rewrite_index, self.function, self.whole)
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
            "isWhole": self.whole,
            "isUnchanged": self._diff.is_unchanged,
            "place": self._place(),
            "rewrites": self._offer("rewrites", navigation.lists[self.pass_index], position),
            "isUncounted": step.is_printed and step.has_after and not step.census(self.function),
            **self._offer_diff(self._diff),
        }

    def _diff_at(self, key: DiffKey) -> StepDiff:
        if key in self._diffs:
            return self._diffs[key]
        run = self._runs[key.pass_index]
        if key.rewrite_index is not None:
            return StepDiff(run.rewrite(key.rewrite_index), key.function, key.is_whole)
        return self._diffs.setdefault(key, StepDiff(run, key.function, key.is_whole))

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

    def _go(self, pass_index: int, position: int) -> None:
        self.go_to(pass_index, self._navigation.rewrite_at(pass_index, position))

    def _set(self, trait: str, value: str | int | None) -> None:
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
