"""Works out which op each dump is of.

A header gives at most a name and a symbol, which many ops may share: unnamed modules,
initializers, a variant in each executable. Their text tells most apart, and the order the rest.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from irkit.debug.tools.logs.by_order import Order
from irkit.debug.tools.logs.by_text import likest
from irkit.debug.tools.logs.compilations import distance
from irkit.debug.tools.logs.pieces import MODULE, Kind
from irkit.debug.tools.logs.places import Place

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Piece, Slot


def _descend(piece: Piece, path: tuple[Slot, ...] = ()) -> Iterator[tuple[tuple[Slot, ...], Piece]]:
    for slot, inner in piece.slots.items():
        yield (*path, slot), inner
        yield from _descend(inner, (*path, slot))


def _is_under_way(place: Place, dump: Dump) -> bool:
    last = place.epochs[-1].dump
    return last is not None and not last.is_after and last.key == dump.key


class Placer:
    def __init__(self, dumps: Sequence[Dump], is_serial: bool) -> None:
        """`is_serial` says that the tool is known to have had one thread."""
        self._dumps, self._is_serial = dumps, is_serial
        modules = [dump for dump in dumps if dump.op_name == MODULE and not dump.scope]
        self._has_marks = any(dump.looks_whole for dump in modules or dumps)
        self._is_spaced = any(dump.has_own_newline for dump in modules)
        largest = max(modules, key=lambda dump: dump.end - dump.start, default=None)
        self._top_kind = largest.kind if largest else Kind(MODULE, "")
        self.root = self._last = Place(None, (self._top_kind, 0), None)
        self._index: dict[Kind, list[Place]] = defaultdict(list)
        self._by_symbol: dict[str, list[Place]] = defaultdict(list)
        self._unopened = {self.root: None}
        self._order = Order(dumps, self.root, self._named)
        first = next((x for x in dumps if x.scope or self._is_surely_top(x)), None)
        if first is not None and (first.scope or not first.is_after or first.is_wrapper):
            self.root.epochs[0].piece, self.root.epochs[0].is_ahead = first.root, True
        for dump in dumps:
            self._last = place = self._place_of(dump)
            place.add(dump, (dump.scope and dump.root.at(place.path)) or dump.root)
            self._unopened[place] = None

    def _is_surely_top(self, dump: Dump) -> bool:
        return not dump.scope and self._has_marks and dump.looks_whole

    def _is_surely_inner(self, dump: Dump) -> bool:
        """An editor or a web page may have dropped blank lines: all of them, or the last."""
        if dump.op_name != MODULE:
            return True
        return self._is_spaced and dump is not self._dumps[-1]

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
        elif self._is_surely_inner(dump):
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
            return self._order.choose(dump, candidates, may_be_top, self._last)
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
        if dump.is_after:
            begun = [x for x in candidates if _is_under_way(x, dump)]
            if len(begun) == 1 or (self._last in begun and self._is_serial):
                return begun[0] if len(begun) == 1 else self._last
        owners: set[Place] = set()
        for symbol in {inner.kind.symbol for _, inner in _descend(dump.root)} - {""}:
            known = self._by_symbol[symbol] = [x for x in self._by_symbol[symbol] if x.is_current]
            owners.update(known[0].lineage() if len(known) == 1 else ())
        holders = [place for place in candidates if place in owners]
        return holders[0] if len(holders) == 1 else likest(dump, holders or candidates)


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
