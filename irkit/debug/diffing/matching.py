"""Finds the ops of one dump in the next: by location where there is one, else by structure."""

from __future__ import annotations

from collections import defaultdict, deque
from itertools import takewhile
from typing import TYPE_CHECKING

from irkit.debug.diffing.diff import Diff, Lines, aligning
from irkit.debug.diffing.outline import AT_ONCE
from irkit.debug.diffing.pauses import feeding, gathering
from irkit.debug.diffing.telling_names import is_telling
from irkit.support.errands import finish
from irkit.support.sequences import lining_up

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterator

    from irkit.debug.diffing.outline import Node, Outline, Value
    from irkit.support.errands import Work

    Earlier = Callable[[Node | None], object]
    Keys = Callable[[Node, Earlier], Iterator[Hashable]]


def _inputs(node: Node, earlier: Earlier) -> tuple[Hashable, ...]:
    """Blocks are left out, since a branch mostly comes before the label that it names."""
    return tuple(
        [(earlier(owner), owner.defines.index(name)) for owner, name in node.operands if name < "^"]
    )


def _with_inputs(nodes: list[Node]) -> Work[list[str]]:
    shapes = []
    for number, node in enumerate(nodes):
        if not number % AT_ONCE:
            yield
        shapes.append("".join([node.shape, *[owner.shape for owner, _ in node.mentions]]))
    return shapes


def _symbol_keys(node: Node, earlier: Earlier) -> Iterator[Hashable]:
    if node.parent is None or (node.symbol and node.has_regions):
        yield earlier(node.parent), node.symbol, node.has_regions


def _sure_keys(node: Node, earlier: Earlier) -> Iterator[Hashable]:
    yield from _symbol_keys(node, earlier)
    yield earlier(node.parent), node.location, node.shape, _inputs(node, earlier)
    if node.location:
        yield earlier(node.scope), node.location, node.shape


def _holder_keys(node: Node, earlier: Earlier) -> Iterator[Hashable]:
    """A loop that changed must be found before a new one around it can pass for it."""
    if node.location and node.has_regions:
        yield node.location, node.name


def _likely_keys(node: Node, earlier: Earlier) -> Iterator[Hashable]:
    parent, scope, inputs = earlier(node.parent), earlier(node.scope), _inputs(node, earlier)
    yield "unchanged", parent, node.shape, inputs
    if node.location and not node.is_label:
        yield "changed in place", node.location, node.name
    if not node.is_label:
        yield "moved", scope, node.shape, inputs
    for position, value in enumerate(inputs):
        yield "shares an operand", parent, node.shape, position, value
    yield "alike", parent, node.shape
    if node.has_regions or node.is_label:
        yield "holds the same ops", parent, node.name, node.symbol


class Matching:
    def __init__(self, before: Outline, after: Outline) -> None:
        finish(self._fill(before, after))

    @classmethod
    def finding(cls, before: Outline, after: Outline) -> Work[Matching]:
        yield from (matching := cls.__new__(cls))._fill(before, after)
        return matching

    def _fill(self, before: Outline, after: Outline) -> Work[None]:
        self.before, self.after = before, after
        self.earlier: dict[Node, Node] = {}
        self.later: dict[Node, Node] = {}
        if all(any(node.location for node in side.nodes) for side in (before, after)):
            yield from self._pair(_sure_keys)
            yield from self._pair(_holder_keys)
        else:
            yield from self._pair(_symbol_keys)
            yield from self._pair_in_order()
            yield from self._pair_inputs()
        yield from self._pair(_likely_keys)

    def _link(self, old: Node, new: Node) -> None:
        self.earlier[new], self.later[old] = old, new

    def _pair_in_order(self) -> Work[None]:
        """Most passes keep most ops in order. Constants often move, so they go by their users."""
        functions: dict[Node | None, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
        for old in self.before.nodes:
            if old not in self.later and not old.is_leaf:
                functions[old.scope][0].append(old)
        yield
        for new in self.after.nodes:
            if new not in self.earlier and not new.is_leaf:
                functions[new.scope and self.earlier.get(new.scope, new.scope)][1].append(new)
        for olds, news in functions.values():
            yield
            plain = [old.shape for old in olds], [new.shape for new in news]
            views = [plain]
            if plain[0] != plain[1]:
                views.insert(0, ((yield from _with_inputs(olds)), (yield from _with_inputs(news))))
            for i, j in (yield from lining_up(views)):
                self._link(olds[i], news[j])

    def _pair_inputs(self) -> Work[None]:
        for old, new in list(self.later.items()):
            if not old.id % AT_ONCE:
                yield
            for (a, _), (b, _) in zip(old.mentions, new.mentions, strict=False):
                if a not in self.later and b not in self.earlier and a.shape == b.shape:
                    self._link(a, b)

    def _pair(self, keys: Keys) -> Work[None]:
        """Each op takes the first free one that shares its best key. Users follow their inputs."""
        waiting: dict[Hashable, deque[Node]] = defaultdict(deque)
        for old in self.before.nodes:
            if not old.id % AT_ONCE:
                yield
            if old not in self.later:
                for key in keys(old, lambda node: node):
                    waiting[key].append(old)

        def earlier(node: Node | None) -> object:
            return node and self.earlier.get(node, node)

        for new in self.after.nodes:
            if not new.id % AT_ONCE:
                yield
            for key in () if new in self.earlier else keys(new, earlier):
                queue = waiting.get(key)
                while queue and queue[0] in self.later:
                    queue.popleft()
                if queue:
                    self._link(queue[0], new)
                    break

    def _successors(self) -> Work[dict[Value, Value]]:
        """What each value is afterwards. A new value that takes over its uses counts."""
        pairs, values = self.later.items(), dict["Value", "Value"]()
        results = (
            ((old, a), (new, b))
            for old, new in pairs
            if len(old.defines) == len(new.defines)
            for a, b in zip(old.defines, new.defines, strict=True)
        )
        yield from feeding(values.update, results)
        taken = set(values.values())
        for old, new in pairs:
            if not old.id % AT_ONCE:
                yield
            if old.shape == new.shape:
                for a, b in zip(old.mentions, new.mentions, strict=False):
                    if a not in values and b not in taken:
                        values[a] = b
                        taken.add(b)
        return values

    def naming(self) -> Work[Callable[[Value], str]]:
        """What `diff` calls each value of `before`."""
        values = yield from self._successors()

        def scope(node: Node) -> Node | None:
            return node if node.symbol and node.has_regions else node.scope

        taken: dict[Node | None, set[str]] = defaultdict(set)
        # Results that went to different regions may have one name there, but must not here.
        holders: dict[str, Value] = {}
        refused: set[Value] = set()
        for number, (old, (heir, name)) in enumerate(values.items()):
            if not number % AT_ONCE:
                yield
            taken[scope(node := old[0])].add(name)
            if node.shape != heir.shape and old[1] != name and is_telling(name):
                refused.add(old)
            elif not (node.has_regions or node.is_label):
                if (first := holders.setdefault(f"{node.region}{name}", old)) is not old:
                    refused |= {first, old}
        for old in refused:
            del values[old]

        def name_of(value: Value) -> str:
            if value in values:
                return values[value][1]
            return value[1] + "_old" * (value[1] in taken[scope(value[0])])

        return name_of

    def diff(self) -> Diff:
        return finish(self.diffing())

    def diffing(self) -> Work[Diff]:
        """In the names of `after`. A removed op's `owner` is `~id`, to tell it from the others."""
        later, after = self.later, self.after
        owners = yield from gathering(
            later[node].id if node in later else ~node.id for node in self.before.owners
        )
        rows = yield from self.before.renaming((yield from self.naming()))
        diff = yield from aligning(
            Lines(rows[: len(owners)], owners),
            Lines(after.rows[: len(after.owners)], [x.id for x in after.owners]),
        )
        diff.lacks_contents = self.before.lacks_contents or self.after.lacks_contents
        return diff

    def diffing_heads(self) -> Work[Diff]:
        """For outlines that are cut short: `diff`, as far as what follows is unlikely to alter it.

        That is up to the last function's end, or, where most ops have found their match, up to a
        common line well before the cut. Failing both, it is the constants that are new at the top.
        """
        diff, nodes = (yield from self.diffing()), self.after.nodes
        is_alike = 2 * len(self.later) > min(len(self.before.nodes), len(nodes))
        common = [(i, row) for i, row in enumerate(diff) if row.sign == " "]
        sure = [i for i, row in common if row.text.strip() == "}" and nodes[row.owner or 0].symbol]
        if is_alike and not sure:
            sure = [i for i, _ in common[: len(common) * 3 // 4]]
        if not sure:
            later = (row for row in diff if row.sign != "-")
            top = takewhile(lambda row: row.sign == " " or nodes[row.owner or 0].is_leaf, later)
            return Diff(top if len(nodes) < 2 * sum(x.is_leaf for x in nodes) else ())
        del diff[sure[-1] + 1 :]
        return diff
