"""Gathers dumps into passes.

A nested pipeline runs, and dumps, one op at a time, and with threads in any order. Ops that do not
hold each other are independent, so their passes are lined up as if all had run in step.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import count, takewhile
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.tools.logs.places import Epoch
from irkit.support.sequences import line_up

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.pieces import Piece
    from irkit.debug.tools.logs.places import Place

_KNOWN_HOSTS = {"inline": "canonicalize"}
"""Passes that run another inside, for logs that do not show where a pass both begins and ends."""


class Visit(NamedTuple):
    """One pass on one op."""

    place: Place
    before: Epoch | None
    after: Epoch | None
    dump: Dump
    """The later one."""


class Pass:
    def __init__(self, visit: Visit, inner: list[Pass]) -> None:
        self.visits, self.inner = [visit], inner
        self.key = visit.dump.key
        self.begins = self.ends = 0
        """The times just before and after it."""

    @property
    def dump(self) -> Dump:
        return self.visits[0].dump

    def flattened(self) -> list[Pass]:
        """The passes that ran inside it, however deep."""
        return [each for run in self.inner for each in (*run.flattened(), run)]


def _merge(ours: list[Pass], theirs: list[Pass]) -> list[Pass]:
    keys = [x.key for x in ours], [x.key for x in theirs]
    merged: list[Pass] = []
    i = j = 0
    for next_i, next_j in sorted(line_up([keys])):
        kept, other = ours[next_i], theirs[next_j]
        kept.visits += other.visits
        kept.inner = _merge(kept.inner, other.inner) if other.inner else kept.inner
        merged += *ours[i:next_i], *theirs[j:next_j], kept
        i, j = next_i + 1, next_j + 1
    return [*merged, *ours[i:], *theirs[j:]]


def _canonical_order(place: Place) -> tuple[object, ...]:
    """Not the log's order, which depends on threads."""
    return (1, place.kind, -place.slot[1]) if place.slot[1] < 0 else (0, place.order)


class _Gatherer:
    def __init__(self, dumps: Sequence[Dump], is_silent_if_idle: bool) -> None:
        self._dumps, self._is_silent = dumps, is_silent_if_idle

    def within(self, epoch: Epoch) -> list[Pass]:
        by_name: dict[str, list[Pass]] = defaultdict(list)
        for place in sorted(epoch.visited, key=_canonical_order):
            by_name[place.kind.name] = _merge(by_name[place.kind.name], self.of(place))
        groups: list[list[Pass]] = []
        for passes in by_name.values():
            # Functions of several kinds often share a pipeline. Otherwise it only looks so.
            keys = {x.key for x in passes}
            for number, group in enumerate(groups):
                if keys <= (others := {x.key for x in group}) or others <= keys:
                    groups[number] = _merge(group, passes)
                    break
            else:
                groups.append(passes)
        return [each for group in groups for each in group]

    def of(self, place: Place) -> list[Pass]:
        epochs = place.epochs[1:]
        passes = self.within(place.epochs[0])
        begun: list[tuple[int, Epoch]] = []
        """Where the passes stand that have been dumped before, but not yet after."""
        for epoch in epochs:
            assert epoch.dump is not None
            inner = self.within(epoch)
            if not epoch.dump.is_after:
                begun.append((len(passes), epoch))
                passes.append(Pass(Visit(place, epoch, None, epoch.dump), []))
            else:
                passes.append(self._finish(place, epoch, passes, begun))
            passes += inner
        for position, _ in reversed(begun):
            self._infer_end(passes, position)
        return passes

    def _finish(
        self, place: Place, epoch: Epoch, passes: list[Pass], begun: list[tuple[int, Epoch]]
    ) -> Pass:
        assert epoch.dump is not None
        key, before, start = epoch.dump.key, None, len(passes)
        opened = [n for n, (_, x) in enumerate(begun) if x.dump and x.dump.key == key]
        if opened:
            start, before = begun[opened[-1]]
            del begun[opened[-1] :], passes[start]
        else:
            start -= len(_hosted(epoch.dump, place, passes[::-1]))
        inner, passes[start:] = passes[start:], []
        return Pass(Visit(place, before, epoch, epoch.dump), inner)

    def _infer_end(self, passes: list[Pass], position: int) -> None:
        """A pass that is dumped only before it runs has left what the next dump shows."""
        if self._is_silent:
            return
        run = passes[position]
        place, before, _, dump = run.visits[0]
        run.inner = _hosted(dump, place, passes[position + 1 :])
        del passes[position + 1 : position + 1 + len(run.inner)]
        assert before is not None
        if dump.scope:
            last = max([dump.index, *(v.dump.index for x in run.inner for v in x.visits)])
            piece = next((x.root.at(place.path) for x in self._dumps[last + 1 : last + 2]), None)
        else:
            piece = _next_piece(place, before)
        if piece is not None:
            after = Epoch(piece)
            is_all_hosted = (
                not passes[position + 1 :] or passes[position + 1].visits[0].place is place
            )
            after.visited = [] if is_all_hosted else before.visited
            after.is_ahead = True
            place.epochs.insert(place.epochs.index(before) + 1, after)
            run.visits[0] = Visit(place, before, after, dump)


def _hosted(host: Dump, place: Place, neighbours: list[Pass]) -> list[Pass]:
    def is_hosted(other: Pass) -> bool:
        return other.key[0] == _KNOWN_HOSTS.get(host.name) and other.visits[0].place is not place

    return list(takewhile(is_hosted, neighbours))


def _next_piece(place: Place, epoch: Epoch) -> Piece | None:
    """The op as its next dump has it, or that of an op around it, if that precedes a pass."""
    later = (x for x in place.epochs[place.epochs.index(epoch) + 1 :] if x.dump)
    if (following := next(later, None)) and following.dump:
        return (
            None if following.dump.is_after and not following.dump.is_wrapper else following.piece
        )
    around = place.parent and place.home and _next_piece(place.parent, place.home)
    return place.find_in(around) if around else None


def _in_order(passes: list[Pass], clock: Iterator[int]) -> Iterator[Pass]:
    for run in passes:
        run.begins = next(clock)
        yield from _in_order(run.inner, clock)
        run.ends = next(clock)
        for _, before, after, _ in run.visits:
            if before is not None:
                before.time = run.begins
            if after is not None:
                after.time = run.ends
        yield run


def _note_closings(place: Place, hosts: set[Epoch]) -> None:
    for epoch, following in zip(place.epochs, [*place.epochs[1:], None], strict=True):
        if following and (dump := following.dump):
            if not dump.is_after or dump.is_wrapper or following in hosts:
                epoch.closing = following
        for child in epoch.visited if epoch.dump or epoch is place.epochs[0] else ():
            _note_closings(child, hosts)


def gather(root: Place, dumps: Sequence[Dump], is_silent_if_idle: bool) -> list[Pass]:
    """In the order in which they end. With `-after-change`, a tool `is_silent_if_idle`."""
    passes = list(_in_order(_Gatherer(dumps, is_silent_if_idle).of(root), count()))
    _note_closings(root, {v.after for run in passes if run.inner for v in run.visits if v.after})
    return passes
