"""Gathers dumps into passes. A nested pipeline runs, and dumps, one function at a time."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.tools.dump_log import Dump, Unit


class Visit(NamedTuple):
    """One pass on one op."""

    latest: Dump
    before: Dump | None
    after: Dump | None


def _visits(dumps: Sequence[Dump]) -> list[Visit]:
    visits: list[Visit | None] = []
    begun: dict[tuple[Unit, str], int] = {}
    for dump in dumps:
        if not dump.is_after:
            begun[dump.unit, dump.name] = len(visits)
            visits.append(Visit(dump, dump, None))
            continue
        before = None
        if (index := begun.pop((dump.unit, dump.name), None)) is not None:
            opened, visits[index] = visits[index], None
            before = opened and opened.before
        visits.append(Visit(dump, before, dump))
    return [visit for visit in visits if visit]


def _merge(steps: list[list[Visit]], names: list[object], visits: list[Visit]) -> None:
    """Add one op's visits in their order. With `-after-change` each op lacks some of the passes."""
    at = 0
    wanted: list[object] = [(visit.latest.name, visit.latest.options) for visit in visits]
    for number, (name, visit) in enumerate(zip(wanted, visits, strict=True)):
        try:
            at = names.index(name, at)
        except ValueError:
            if at < len(names):
                ahead = set(wanted[number:])
                at = next((i for i in range(at, len(names)) if names[i] in ahead), len(names))
            names.insert(at, name)
            steps.insert(at, [])
        steps[at].append(visit)
        at += 1


def level(dump: Dump) -> object:
    """Ops of one level do not hold each other, so the order among them does not matter."""
    return dump.is_whole, "func" in dump.unit[0] or dump.unit[0]


def group_into_passes(dumps: Sequence[Dump]) -> list[list[Visit]]:
    passes: list[list[Visit]] = []
    for _, stretch in groupby(_visits(dumps), key=lambda visit: level(visit.latest)):
        by_unit: dict[Unit, list[Visit]] = defaultdict(list)
        for visit in stretch:
            by_unit[("", "") if visit.latest.is_whole else visit.latest.unit].append(visit)
        steps: list[list[Visit]] = []
        names: list[object] = []
        for visits in by_unit.values():
            _merge(steps, names, visits)
        passes += steps
    return passes
