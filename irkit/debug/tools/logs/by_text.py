"""Tells ops of one kind apart by what a dump of one of them says."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from irkit.debug.tools.logs.compilations import distance

if TYPE_CHECKING:
    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Piece
    from irkit.debug.tools.logs.places import Place

_CLEARLY = 1.7
"""How many times as far the next likest must be."""


def _apart(a: Piece, b: Piece) -> float:
    """Names of ops tell more of how far an op has been lowered than of which it is."""
    return distance(a.marks, b.marks) + distance(a.words, b.words) / 10


def _reads_as(place: Place, dump: Dump) -> bool:
    now = place.epochs[-1].piece
    return now is not None and now.essence() == dump.root.essence()


def _behind(places: list[Place], dump: Dump) -> list[Place]:
    """Those that have had this pass less often than another, and so are yet to get it."""
    levels = zip(*[place.order for place in places], strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    branches = [next(x for x in place.lineage() if len(x.order) <= shared + 1) for place in places]
    if len({branch.slot[0].name for branch in branches}) > 1:
        return places  # only ops of one name share a pipeline
    event = dump.key, dump.is_after, dump.op_name
    counts = [
        [(x.key, x.is_after, x.op_name) for x in each.inside].count(event) for each in branches
    ]
    return [place for place, count in zip(places, counts, strict=True) if count < max(counts)]


def _by_turn(dump: Dump, twins: list[Place], kin: list[Place]) -> Place:
    """Ops that read alike get the same passes, each in the same order."""

    def events(place: Place) -> list[object]:
        return [(x.dump.key, x.dump.is_after) for x in place.epochs if x.dump]

    longest, event = max(map(events, kin), key=len), (dump.key, dump.is_after)
    due = [x for x in twins if longest[len(events(x)) :][:1] == [event]]
    return max(due or twins, key=lambda place: len(events(place)))


def likest(dump: Dump, candidates: list[Place]) -> Place:
    """It is marked as a guess unless the choice is clear."""
    if not dump.is_after:  # an op that no pass has touched yet reads as it did
        candidates = [x for x in candidates if x.inside or _reads_as(x, dump)] or candidates
    apart = {x: _apart(now, dump.root) if (now := x.epochs[-1].piece) else 1 for x in candidates}
    least = min(apart.values())
    near = [place for place, far in apart.items() if far <= _CLEARLY * least]
    if len(near) == 1:
        return near[0]
    if same := [place for place in near if _reads_as(place, dump)]:
        return _by_turn(dump, same, candidates)
    due = _behind(near, dump) or near
    place = _by_turn(
        dump, [x for x in due if apart[x] == min(map(apart.__getitem__, due))], candidates
    )
    texts = {now.essence() for x in near if (now := x.epochs[-1].piece)}
    place.is_guessed |= len(texts) > 1
    return place
