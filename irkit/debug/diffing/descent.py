"""Which ops of one dump each op of the next comes from, by the locations that passes hand on."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from irkit.debug.diffing.outline import AT_ONCE
from irkit.debug.diffing.printed import origins

if TYPE_CHECKING:
    from collections.abc import Callable, Container, Sequence

    from irkit.debug.diffing.matching import Matching
    from irkit.debug.diffing.outline import Node
    from irkit.support.errands import Work


class OneOf(frozenset[int]):
    """Ops that share a location, of which nothing tells the one that is meant."""


def _ids(nodes: Sequence[Node]) -> frozenset[int]:
    return (OneOf if len(nodes) > 1 else frozenset)([node.id for node in nodes])


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    return "".join(sorted(name.rpartition(".")[2])).translate(_KINDS_OF_NUMBER)


def _stem(node: Node) -> str:
    """`arith.mulf` and `llvm.fmul` share one."""
    return _letters(node.name)


_KINDS_OF_NUMBER = str.maketrans("", "", "fi")
_LIKENESS: tuple[Callable[[Node], str], ...] = lambda x: x.shape, lambda x: x.name, _stem


def _pair_up(olds: list[Node], news: list[Node]) -> Work[dict[Node, Node]]:
    """A pass keeps the order of ops, and mostly the gist of their names."""
    pairs: dict[Node, Node] = {}
    for likeness in _LIKENESS:
        taken = set(pairs.values())
        alike: dict[str, list[Node]] = defaultdict(list)
        for old in olds:
            alike[likeness(old)] += [old] * (old not in taken)
        yield
        unpaired = [new for new in news if new not in pairs]
        counts, seen = Counter(map(likeness, unpaired)), Counter[str]()
        for number, new in enumerate(unpaired):
            if not number % AT_ONCE:
                yield
            kin = alike[key := likeness(new)]
            is_copied = len(kin) == 1 and likeness is not _stem
            if len(kin) == counts[key] or is_copied:
                pairs[new] = kin[seen[key] % len(kin)]
                seen[key] += 1
    return pairs


def _share_out(olds: list[Node], news: list[Node]) -> Work[dict[Node, frozenset[int]]]:
    """Among ops of one location."""
    pairs = (yield from _pair_up(olds, news)) if len(olds) > 1 else {}
    anchors = [new for new in news if new in pairs]
    places, numbers = [new.id for new in anchors], {old: n for n, old in enumerate(olds)}
    between: dict[tuple[int, bool], frozenset[int]] = {}
    found = {new: _ids([old]) for new, old in pairs.items()}
    for new in (new for new in news if new not in pairs):
        at = bisect_left(places, new.id)
        if (at, new.has_regions) not in between:
            low = numbers[pairs[anchors[at - 1]]] if at else 0
            high = numbers[pairs[anchors[at]]] if at < len(anchors) else len(olds)
            near = olds[low : high + 1] or olds
            holders = [old for old in near if old.has_regions and new.has_regions]
            between[at, new.has_regions] = _ids(holders or near)
        found[new] = between[at, new.has_regions]
    return found


class _Descent:
    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._at: dict[str, list[Node]] = defaultdict(list)
        self._by_shape: dict[str, list[Node]] = defaultdict(list)
        for old in matching.before.nodes:
            if not old.is_label:
                self._at[old.location].append(old)
                self._by_shape[old.shape].append(old)
        self._at.pop("", None)

    def _known(self, location: str) -> list[str]:
        """The locations of earlier ops that this one is, or is made of."""
        if location in self._at:
            return [location]
        return [known for part in origins(location) for known in self._known(part)]

    def _sources(self, location: str) -> list[Node]:
        """What a pass makes replaces something, unless nothing of that location went away."""
        gone = [old for old in self._at[location] if old not in self._matching.later]
        return [x for x in gone if not x.name.endswith("yield")] or gone or self._at[location]

    def _unplaced(self, found: Container[Node]) -> Work[dict[Node, Node]]:
        """Ops without a location, each with the one in its function that it seems to replace."""
        matching = self._matching
        sides: dict[Node | None, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for old in matching.before.nodes:
            if not (old.location or old.is_label or old.is_leaf or old in matching.later):
                sides[old.scope][0].append(old)
        yield
        for new in matching.after.nodes:
            if not (new.location or new.is_label or new.is_leaf or new in found):
                sides[matching.earlier.get(new.scope or new, new)][1].append(new)
        pairs: dict[Node, Node] = {}
        for olds, news in sides.values():
            pairs |= yield from _pair_up(olds, news)
        return pairs

    def parents(self) -> Work[dict[int, frozenset[int]]]:
        earlier, nodes = self._matching.earlier, self._matching.after.nodes
        found: dict[Node, frozenset[int]] = {}
        made: dict[str, list[Node]] = defaultdict(list)
        for new in nodes:
            if not new.id % AT_ONCE:
                yield
            same = earlier.get(new)
            known = [] if same and same.location == new.location else self._known(new.location)
            if same and (not known or same.location in known):
                found[new] = frozenset([same.id])
            for location in known:
                made[location] += [new] * (not same or same.location != location)
        for location, news in made.items():
            yield
            for new, ids in (yield from _share_out(self._sources(location), news)).items():
                is_sure = type(ids) is not OneOf and type(found.get(new)) is not OneOf
                if new in found:
                    ids = found[new] | ids if is_sure else OneOf(found[new] | ids)
                found[new] = ids
        found |= {new: _ids([old]) for new, old in (yield from self._unplaced(found)).items()}
        for new in (new for new in nodes if new not in found):
            if not new.id % AT_ONCE:
                yield
            twins = self._by_shape.get(new.shape, ())
            if (
                len(twins) == 1
                and twins[0].scope is not earlier.get(new.scope or new)
                and not new.is_leaf
            ):
                found[new] = _ids(twins)  # it was copied from another function
            elif new.parent and new.parent not in earlier and not new.parent.symbol:
                found[new] = found.get(new.parent, frozenset())  # it came with the op around it
        return {new.id: found.get(new, frozenset()) for new in nodes}


def finding_parents(matching: Matching) -> Work[dict[int, frozenset[int]]]:
    return _Descent(matching).parents()
