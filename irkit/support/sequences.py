"""Lines up two long sequences whose items repeat a lot, in about linear time.

This is patience diff on runs of items: what occurs once on each side is an anchor, and the gaps
between anchors are lined up in the same way.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from irkit.support.errands import finish

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterator, Sequence

    from irkit.support.errands import Work

    Side = Sequence[Hashable]

Pair = tuple[int, int]

_RUNS = 4, 1
_MAX_DEPTH = 20
_NUMBERS_AT_ONCE = 5000


def longest_rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that rise in their first item, given that they do in their second."""
    return [pairs[i] for i in finish(finding_rising([first for first, _ in pairs]))]


def finding_rising(numbers: Sequence[int]) -> Work[list[int]]:
    """The positions of the most numbers that rise."""
    ends: list[int] = []
    lasts: list[int] = []
    """For each length, where the run with the lowest end stops."""
    previous: list[int] = []
    for position, number in enumerate(numbers):
        if not position % _NUMBERS_AT_ONCE:
            yield
        length = bisect_left(ends, number)
        previous.append(lasts[length - 1] if length else -1)
        ends[length : length + 1], lasts[length : length + 1] = [number], [position]
    kept, position = [], lasts[-1] if lasts else -1
    while position >= 0:
        kept.append(position)
        position = previous[position]
    return kept[::-1]


def _unique_runs(side: Side, span: range, length: int) -> dict[Hashable, int]:
    """Where each run starts, or -1 if it occurs again."""
    shifted = [side[span.start + shift : span.stop] for shift in range(length)]
    starts: dict[Hashable, int] = {}
    for position, run in enumerate(zip(*shifted, strict=False), span.start):
        starts[run] = -1 if run in starts else position
    return starts


def _anchors(views: Sequence[tuple[Side, Side]], olds: range, news: range) -> Work[list[Pair]]:
    for old, new in views:
        for length in _RUNS:
            known = _unique_runs(old, olds, length)
            yield
            found = _unique_runs(new, news, length).items()
            yield
            if pairs := [(known[run], j) for run, j in found if j >= 0 and known.get(run, -1) >= 0]:
                return [pairs[i] for i in (yield from finding_rising([x for x, _ in pairs]))]
    return []


def _greedy(old: Side, new: Side, olds: range, news: range) -> Iterator[Pair]:
    """For a gap with no anchor: the nth of each kind goes with the nth, as far as order allows."""
    places: dict[Hashable, list[int]] = {}
    for i in reversed(olds):
        places.setdefault(old[i], []).append(i)
    yield from longest_rising([(places[new[j]].pop(), j) for j in news if places.get(new[j])])


def line_up(views: Sequence[tuple[Side, Side]]) -> list[Pair]:
    """The positions of the items that go together, in no order.

    Each view gives both sequences, with less detail than the one before. Items that are equal
    in one must be so in the later ones.
    """
    return finish(lining_up(views))


def lining_up(views: Sequence[tuple[Side, Side]]) -> Work[list[Pair]]:
    old, new = views[-1]
    pairs: list[Pair] = []
    gaps = [(range(len(old)), range(len(new)), 0)]
    while gaps:
        olds, news, depth = gaps.pop()
        if not olds or not news:
            continue
        if old[olds.start : olds.stop] == new[news.start : news.stop]:
            pairs += zip(olds, news, strict=True)
        elif depth < _MAX_DEPTH and (anchors := (yield from _anchors(views, olds, news))):
            pairs += anchors
            i, j = olds.start, news.start
            for next_i, next_j in [*anchors, (olds.stop, news.stop)]:
                if i < next_i and j < next_j:
                    gaps.append((range(i, next_i), range(j, next_j), depth + 1))
                i, j = next_i + 1, next_j + 1
        else:
            pairs += _greedy(old, new, olds, news)
    return pairs
