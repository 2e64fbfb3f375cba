"""Works out which op each dump is of.

A header gives at most a name and a symbol, which many ops may share: unnamed modules,
initializers, a variant in each executable. Their text tells most apart, and the order the rest.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import takewhile
from typing import TYPE_CHECKING

from irkit.debug.tools.logs.compilations import distance
from irkit.debug.tools.logs.pieces import MODULE, Kind
from irkit.debug.tools.logs.places import Place

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Piece, Slot

_LOOK_AHEAD = 2000
_LONGEST_ROUND = 50


def _descend(piece: Piece, path: tuple[Slot, ...] = ()) -> Iterator[tuple[tuple[Slot, ...], Piece]]:
    for slot, inner in piece.slots.items():
        yield (*path, slot), inner
        yield from _descend(inner, (*path, slot))


def _apart(a: Piece, b: Piece) -> float:
    """Names of ops tell more of how far an op has been lowered than of which it is."""
    return distance(a.marks, b.marks) + distance(a.words, b.words) / 10


def _period(keys: Sequence[object], most: int) -> int:
    """Into how many equal runs, at most `most`, the keys divide."""
    counts = (n for n in range(min(most, len(keys)), 0, -1) if len(keys) % n == 0)
    return next(n for n in counts if list(keys[: len(keys) // n]) * n == list(keys))


class Placer:
    def __init__(self, dumps: Sequence[Dump]) -> None:
        self._dumps = dumps
        modules = [dump for dump in dumps if dump.op_name == MODULE and not dump.scope]
        self._has_marks = any(dump.looks_whole for dump in modules or dumps)
        largest = max(modules, key=lambda dump: dump.end - dump.start, default=None)
        self._top_kind = largest.kind if largest else Kind(MODULE, "")
        self.root = self._last = Place(None, (self._top_kind, 0), None)
        self._index: dict[Kind, list[Place]] = defaultdict(list)
        self._by_symbol: dict[str, list[Place]] = defaultdict(list)
        self._unopened = {self.root: None}
        self._planned: dict[Dump, Place] = {}
        first = next((x for x in dumps if x.scope or self._is_surely_top(x)), None)
        if first is not None and (first.scope or not first.is_after or first.is_wrapper):
            self.root.epochs[0].piece, self.root.epochs[0].is_ahead = first.root, True
        for dump in dumps:
            self._last = place = self._place_of(dump)
            place.add(dump, (dump.scope and dump.root.at(place.path)) or dump.root)
            self._unopened[place] = None

    def _is_surely_top(self, dump: Dump) -> bool:
        return not dump.scope and self._has_marks and dump.looks_whole

    def _adopt(self, parent: Place, slot: Slot, piece: Piece | None) -> Place:
        place = Place(parent, slot, piece)
        self._index[slot[0]].append(place)
        self._by_symbol[slot[0].symbol].append(place)
        self._unopened[place] = None
        return place

    def _named(self, kind: Kind) -> list[Place]:
        """The ops of a kind below the top, in the order of the text."""
        while self._unopened:
            place = self._unopened.popitem()[0]
            if (piece := place.epochs[-1].piece) and place.is_current:
                for slot, inner in piece.slots.items():
                    self._adopt(place, slot, inner)
        found = self._index[kind] = [place for place in self._index[kind] if place.is_current]
        return sorted(found, key=lambda place: place.order) if len(found) > 1 else found

    def _place_of(self, dump: Dump) -> Place:
        if self._is_surely_top(dump) or not dump.has_ir:
            return self.root
        candidates, top = self._named(dump.kind), self.root.epochs[-1].piece
        if dump.scope:
            may_be_top = dump.scope == dump.root.kind
        elif self._has_marks or dump.op_name != MODULE:
            may_be_top = False
        elif top is None:
            may_be_top = dump.kind == self._top_kind
        else:
            may_be_top = dump.kind == top.kind or not candidates
        if may_be_top and (not candidates or top is None):
            return self.root
        if not candidates or self._is_another(dump, candidates):
            return self._new_place(dump)
        if len(candidates) + may_be_top == 1:
            return candidates[0]
        if dump.scope:
            return self._by_change(dump, candidates, may_be_top)
        return self._by_text(dump, [*candidates, *[self.root] * may_be_top])

    def _is_another(self, dump: Dump, candidates: list[Place]) -> bool:
        """Before the module is first dumped, one nameless op may be followed by the next."""
        if dump.scope or dump.kind.symbol or any(x.epochs[0].piece for x in candidates):
            return False
        pieces = (x.epochs[-1].piece for x in candidates if x.inside[0].key == dump.key)
        apart = [distance(piece.words, dump.root.words) for piece in pieces if piece]
        is_first = all(x.inside[0].is_after == dump.is_after for x in candidates)
        return is_first and len(apart) == len(candidates) and min(apart) > 0

    def _new_place(self, dump: Dump) -> Place:
        """For an op that the last dump around it did not have."""
        if dump.scope:
            place = self.root
            paths = (path for path, piece in _descend(dump.root) if piece.kind == dump.scope)
            for slot in next(paths, ()):
                known = (child for child in place.epochs[-1].children if child.slot == slot)
                place = next(known, None) or self._adopt(place, slot, None)
            return place
        place = self._adopt(self.root, (dump.kind, -1 - len(self._named(dump.kind))), None)
        siblings = self.root.epochs[-1]
        for (slot, *deeper), _ in _descend(dump.root):  # they may have been dumped before it
            for other in [x for x in self._named(slot[0]) if x.home is siblings and x.slot[1] < 0]:
                if not deeper and other is not place:
                    _move(other, place, slot)
        return place

    def _by_text(self, dump: Dump, candidates: list[Place]) -> Place:
        owners: set[Place] = set()
        for symbol in {inner.kind.symbol for _, inner in _descend(dump.root)} - {""}:
            known = self._by_symbol[symbol] = [x for x in self._by_symbol[symbol] if x.is_current]
            owners.update(known[0].lineage() if len(known) == 1 else ())
        holders = [place for place in candidates if place in owners]
        if len(holders) == 1:
            return holders[0]
        apart: dict[Place, float] = {}
        for place in holders or candidates:
            piece = place.epochs[-1].piece
            apart[place] = _apart(piece, dump.root) if piece else 1
        least = min(apart.values())
        nearest = [place for place, far in apart.items() if far == least]
        if len(nearest) > 1:
            essence = dump.root.essence()
            same = [x for x in nearest if (now := x.epochs[-1].piece) and now.essence() == essence]
            place = self._by_turn(dump, same or nearest)
            texts = {now.essence() for x in nearest if (now := x.epochs[-1].piece)}
            place.is_guessed |= not same and len(texts) > 1
            return place
        rivals = [x for x, far in apart.items() if least < far < 1.3 * least]
        nearest[0].is_guessed |= bool(rivals)
        return nearest[0]

    def _by_turn(self, dump: Dump, twins: list[Place]) -> Place:
        """Ops that read alike get the same passes, each in the same order."""
        event = dump.key, dump.is_after

        def events(place: Place) -> list[object]:
            return [(x.dump.key, x.dump.is_after) for x in place.epochs if x.dump]

        kin = [x for x in self._named(dump.kind) if x.inside] or twins
        longest = max(map(events, kin), key=len)
        due = [x for x in twins if longest[len(events(x)) :][:1] == [event]]
        return max(due or twins, key=lambda place: (len(events(place)), place is self._last))

    def _by_change(self, dump: Dump, candidates: list[Place], may_be_top: bool) -> Place:
        """Such logs come from one thread, which takes ops in the order of the text."""
        following = self._next_named(dump)
        neighbours = [x for x in (self._last, following) if x and x is not self.root]
        if may_be_top:
            near = [x for x in neighbours if any(map(x.is_related, candidates))]
            if len(near) < 2 or near[0].order[0] > near[1].order[0]:
                return self._by_rounds(dump, candidates)
        if dump not in self._planned:
            self._plan(dump, candidates, following)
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

    def _plan(self, dump: Dump, candidates: list[Place], following: Place | None) -> None:
        """Deal a run of dumps of one kind out to the ops that lie between its neighbours."""
        last, later = self._last, self._dumps[dump.index :]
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


def _differs(earlier: Dump, later: Dump, place: Place) -> bool:
    old, new = earlier.root.at(place.path), later.root.at(place.path)
    return bool(old and new and old.text != new.text and old.essence() != new.essence())


def _move(place: Place, parent: Place, slot: Slot) -> None:
    assert place.home is not None
    place.home.children.remove(place)
    place.home.visited.remove(place)
    home = parent.epochs[-1]
    place.parent, place.slot, place.home = parent, slot, home
    place.path, place.order = (*parent.path, slot), (*parent.order, len(home.children))
    home.children.append(place)
    home.visited.append(place)
    if parent.home and not parent.inside:
        parent.home.visited.append(parent)
    parent.inside += place.inside
