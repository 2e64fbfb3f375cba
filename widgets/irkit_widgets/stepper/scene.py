"""What the stepper is asked to show, and the long work of getting that ready."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit_widgets.stepper.diff import StepDiff
from irkit_widgets.stepper.search import Search

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.debug.trace.protocol import Step, Trace
    from irkit.support.errands import Work

DIFFING = "Working out the diff"


class DiffKey(NamedTuple):
    step: Step
    function: str | None
    is_whole: bool


class Scene(NamedTuple):
    """The stepper's traits, as they are or as a request would leave them."""

    trace: Trace
    pass_index: int
    rewrite_index: int | None
    function: str | None
    whole: bool
    query: str
    mode: str

    @property
    def step(self) -> Step:
        run = self.trace.passes[self.pass_index]
        return run if self.rewrite_index is None else run.rewrite(self.rewrite_index)

    @property
    def diff_key(self) -> DiffKey:
        return DiffKey(self.step, self.function, self.whole)

    @property
    def search_key(self) -> tuple[Trace, str, str | None]:
        return self.trace, self.query, self.function


class Staged(NamedTuple):
    scene: Scene
    search: Search
    diff: StepDiff
    graph: dict[str, Any] | None


def _narrowing(scene: Scene) -> Work[Scene]:
    """To a function, where the whole pass stands in for a rewrite that is elsewhere."""
    for run in scene.trace.passes:
        yield from run.prepare_counts(scene.function) if run.rewrite_count else ()
    run = scene.trace.passes[scene.pass_index]
    is_listed = scene.function is None or scene.rewrite_index in run.rewrites_in(scene.function)
    return scene if is_listed else scene._replace(rewrite_index=None)


def staging(scene: Scene, last: Staged | None, diffs: Mapping[DiffKey, StepDiff]) -> Work[Staged]:
    """It takes what it can from the `last` one and from `diffs`, and changes neither."""
    if last and last.scene == scene:
        return last
    if scene.function is not None and not (last and last.scene.function == scene.function):
        scene = yield from _narrowing(scene)
    if last and last.scene.search_key == scene.search_key:
        search = last.search
    else:
        search = yield from Search.finding(*scene.search_key)
    if last and last.scene.diff_key == scene.diff_key:
        diff = last.diff
    else:
        diff = diffs.get(scene.diff_key) or (yield from StepDiff.making(*scene.diff_key))
    if scene.rewrite_index is None and scene.pass_index in search.passes:
        yield from (diff := copy.copy(diff)).reaching(scene.query)
    if scene.mode != "graph":
        return Staged(scene, search, diff, None)
    from irkit_widgets.stepper.graph import graphing  # Graphviz is slow to import

    return Staged(scene, search, diff, (yield from graphing(scene.step, diff.diff)))
