"""Tells ops of one kind apart in a log that prints the whole module for each.

Such a log comes from one thread, which takes ops in the order of the text, and gives siblings the
same passes.
"""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Kind
    from irkit.debug.tools.logs.places import Place

_LOOK_AHEAD = 2000
_LONGEST_ROUND = 50


def _period(keys: Sequence[object], most: int) -> int:
    """Into how many equal runs, at most `most`, the keys divide."""
    counts = (n for n in range(min(most, len(keys)), 0, -1) if len(keys) % n == 0)
    return next(n for n in counts if list(keys[: len(keys) // n]) * n == list(keys))


def _differs(earlier: Dump, later: Dump, place: Place) -> bool:
    old, new = earlier.root.at(place.path), later.root.at(place.path)
    return bool(old and new and old.text != new.text and old.essence() != new.essence())


class Order:
    def __init__(
        self, dumps: Sequence[Dump], root: Place, named: Callable[[Kind], list[Place]]
    ) -> None:
        self._dumps, self.root, self._named = dumps, root, named
        self._planned: dict[Dump, Place] = {}

    def choose(self, dump: Dump, candidates: list[Place], may_be_top: bool, last: Place) -> Place:
        """`last` is the op of the dump before."""
        following = self._next_named(dump)
        neighbours = [x for x in (last, following) if x and x is not self.root]
        if may_be_top:
            near = [x for x in neighbours if any(map(x.is_related, candidates))]
            if len(near) < 2 or near[0].order[0] > near[1].order[0]:
                return self._by_rounds(dump, candidates)
        if dump not in self._planned:
            self._plan(dump, candidates, last, following)
        planned = self._planned.pop(dump)
        if (
            dump.is_after
            and dump.index
            and not _differs(self._dumps[dump.index - 1], dump, planned)
        ):
            before = self._dumps[dump.index - 1]
            changed = [place for place in candidates if _differs(before, dump, place)]
            planned = changed[0] if len(changed) == 1 else planned
        return planned

    def _by_rounds(self, dump: Dump, candidates: list[Place]) -> Place:
        """The top module, unless the same passes come round once for each of its namesakes."""
        since = self.root.epochs[-1].dump
        later = self._dumps[since.index + 1 if since else 0 :][:_LOOK_AHEAD]
        alike = [other for other in later if other.kind == dump.kind]
        keys, rounds = [(other.key, other.is_after) for other in alike], len(candidates)
        for length in range(1, min(len(keys) // rounds, _LONGEST_ROUND) + 1) if rounds > 1 else ():
            if keys[:length] * rounds == keys[: length * rounds]:
                dealt = {x: candidates[n // length] for n, x in enumerate(alike[: length * rounds])}
                if dump in dealt and all(self._changes_only(*each) for each in dealt.items()):
                    return dealt[dump]
        return self.root

    def _changes_only(self, dump: Dump, place: Place) -> bool:
        """Whether all else is as the dump before left it."""
        if not dump.is_after or not dump.index:
            return True
        sides = self._dumps[dump.index - 1].root, dump.root
        inner = [side.at(place.path) for side in sides]
        rests = [
            x.essence().replace(y.essence(), "", 1) for x, y in zip(sides, inner, strict=True) if y
        ]
        return len(rests) == 2 and rests[0] == rests[1]

    def _next_named(self, dump: Dump) -> Place | None:
        for later in self._dumps[dump.index + 1 : dump.index + _LOOK_AHEAD]:
            found = self._named(later.kind)
            if later.kind == later.root.kind and not found:
                return self.root
            if len(found) == 1 and later.kind not in (dump.kind, later.root.kind):
                return found[0]
        return None

    def _plan(
        self, dump: Dump, candidates: list[Place], last: Place, following: Place | None
    ) -> None:
        """Deal a run of dumps of one kind out to the ops that lie between its neighbours."""
        later = self._dumps[dump.index :]
        run = list(takewhile(lambda other: other.kind == dump.kind, later))
        window = [x for x in candidates if x.order > last.order or x.is_related(last)]
        if following is not None and following.order:
            until = [x for x in window if x.order < following.order or x.is_related(following)]
            window = until or [x for x in candidates if x.is_related(following)] or window
        window = window or candidates
        keys = [(other.key, other.is_after) for other in later[: len(run) + 3]]
        if len(window) > 1 and window[0].is_related(last) and not last.holds(window[1]):
            # The op that was under way goes on until the passes start over.
            branch = next(x for x in window[0].lineage() if x.parent and x.parent.holds(window[1]))
            history = [(other.key, other.is_after) for other in branch.inside[:3]]
            restarts = (n for n in range(len(run)) if keys[n : n + len(history)] == history)
            own = next(restarts, len(run))
            self._planned |= dict.fromkeys(run[:own], window[0])
            run, keys, window = run[own:], keys[own:], window[1:]
        if run:
            count = _period(keys[: len(run)], len(window))
            ends = [x for x in (window[0], window[-1]) if following and x.is_related(following)]
            is_leading = ends == window[-1:]
            window = window[-count:] if is_leading else window[:count]
            self._planned |= {x: window[n * count // len(run)] for n, x in enumerate(run)}
