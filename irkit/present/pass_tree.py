"""A trace's passes as the tree that they ran in. It reads no IR, and keeps the passes' order."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from irkit.debug.trace.protocol import Step


@dataclass(eq=False)
class Fold:
    """Passes in a row that ran in one kind of op; or those that a pass ran, and then that pass."""

    span: range
    """Their indices."""
    items: list[int | Fold] = field(default_factory=list)
    label: str = ""
    ran_on: str = ""
    """What goes without saying for the passes in it."""
    path: tuple[str, ...] = ()


Item = int | Fold


def _shared(a: Sequence[object], b: Sequence[object]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False))))


def _way_to(run: Step) -> tuple[str | Step, ...]:
    """The ops and the passes that it ran in, from the outside in."""
    if (outer := run.inside) is None:
        return run.path
    return *_way_to(outer), outer, *run.path[_shared(outer.path, run.path) :]


def _finish(fold: Fold, holder: str | Step, passes: Sequence[Step]) -> Item:
    """A fold of one item is just that item."""
    if len(fold.items) == 1:
        return fold.items[0]
    own = [passes[item] for item in fold.items if isinstance(item, int)]
    if not isinstance(holder, str):
        fold.ran_on, fold.path = holder.ran_on, holder.path
        fold.label = f"{holder.name} on {holder.ran_on}"
        return fold
    inner = [item.path for item in fold.items if isinstance(item, Fold)]
    paths = [run.path for run in own] + inner
    fold.path = paths[0][: min([_shared(paths[0], path) for path in paths])]
    targets = list(dict.fromkeys([run.ran_on for run in own if run.path == fold.path]))
    fold.ran_on = targets[0] if targets else holder
    fold.label = fold.ran_on + " and others" * (len(targets) > 1)
    return fold


def pass_tree(passes: Sequence[Step]) -> list[Item]:
    outers = {run.inside for run in passes}
    folds, way = [Fold(range(len(passes)))], list["str | Step"]()

    def leave(depth: int, end: int) -> None:
        while len(way) > depth:
            fold = folds.pop()
            fold.span = range(fold.span.start, end)
            folds[-1].items.append(_finish(fold, way.pop(), passes))

    for index, run in enumerate(passes):
        wanted = (*_way_to(run), run) if run in outers else _way_to(run)
        leave(_shared(way, wanted), index)
        for holder in wanted[len(way) :]:
            way.append(holder)
            folds.append(Fold(range(index, index)))
        folds[-1].items.append(index)
    leave(0, len(passes))
    return folds[0].items


def span_of(item: Item) -> range:
    return item.span if isinstance(item, Fold) else range(item, item + 1)


def unfolded(
    items: Sequence[Item], is_open: Callable[[Fold], bool], around: tuple[Fold, ...] = ()
) -> Iterator[tuple[Item, tuple[Fold, ...]]]:
    """The rows of the tree, each with the folds around it."""
    for item in items:
        yield item, around
        if isinstance(item, Fold) and is_open(item):
            yield from unfolded(item.items, is_open, (*around, item))
