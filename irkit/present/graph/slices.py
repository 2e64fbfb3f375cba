"""What a value is computed from and what is computed from it, nearest first."""

from __future__ import annotations

from collections import deque
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.present.graph.calls import function_of
from irkit.present.graph.diagram import LeftOut, Subject, op_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.present.graph.links import CallLinks, ValueLinks

Direction = Literal["backward", "forward", "both"]

_LOOKAHEAD = 3000
"""How many ops past those in sight are found, to count them. All could take seconds."""
_SIDES = {"backward": [-1], "forward": [1], "both": [-1, 1]}


class Window(NamedTuple):
    """The part of a slice that is drawn."""

    members: set[Subject]
    """With the ops around them."""
    left_out: list[LeftOut]


def _op(subject: Subject) -> ir.Op | None:
    """The op that is drawn for it, unless it is an argument or a block."""
    if isinstance(subject, ir.Value):
        return subject.op
    return subject if isinstance(subject, ir.Op) else None


class Slice:
    def __init__(
        self, starts: list[Subject], direction: Direction, links: ValueLinks | CallLinks
    ) -> None:
        self._starts, self._links, self._sides = starts, links, _SIDES[direction]
        self._distances: dict[Subject, int] = {}
        """From the start. Sources have negative ones."""
        self._ops: dict[ir.Op, int] = {}
        """With their places in the order in which they were found."""
        self._growth = self._grow()
        self._is_whole = False
        self._extend(_LOOKAHEAD)

    def __contains__(self, subject: object) -> bool:
        """As far as it has been followed."""
        return subject in self._distances

    def _grow(self) -> Iterator[None]:
        """Breadth first, with a pause after each op."""
        pending = deque([(start, side, 0) for start in self._starts for side in self._sides])
        seen = {side: set(self._starts) for side in self._sides}
        for start in self._starts:
            yield from self._admit(start, 0)
        while pending:
            subject, side, distance = pending.popleft()
            for other, carrier in (self._links.after if side > 0 else self._links.before)(subject):
                if carrier is not None:
                    yield from self._admit(carrier, distance + side)
                if other not in seen[side]:
                    seen[side].add(other)
                    pending.append((other, side, distance + side))
                    yield from self._admit(other, distance + side)
        self._is_whole = True

    def _admit(self, subject: Subject, distance: int) -> tuple[None, ...]:
        self._distances.setdefault(subject, distance)
        if (op := _op(subject)) is None or op in self._ops:
            return ()
        self._distances.setdefault(op, distance)
        self._ops[op] = len(self._ops)
        return (None,)

    def _extend(self, count: int) -> None:
        deque(islice(self._growth, max(count - len(self._ops), 0)), maxlen=0)

    def _neighbours(self, subject: Subject) -> Iterator[Subject]:
        for link in chain(self._links.before(subject), self._links.after(subject)):
            if link[0] in self._distances:
                yield from [end for end in reversed(link) if end in self._distances]

    def window(self, size: int, centre: ir.Op | None = None) -> Window:
        """The `size` ops that are nearest to the start, or to another op of the slice."""
        starts = self._starts
        if centre is not None and centre in self._ops and self._distances[centre]:
            self._extend(self._ops[centre] + size + _LOOKAHEAD)
            starts = [centre, *centre.operands]  # one that only hands values on has no links
        else:
            self._extend(size + _LOOKAHEAD)
        members: set[Subject] = set()
        ops: set[ir.Op] = set()
        borders: dict[ir.Op, list[Subject]] = {}
        pending: deque[tuple[Subject, Subject]] = deque([(x, x) for x in starts if x in self])
        while pending:
            subject, source = pending.popleft()
            if subject in members:
                continue
            if (op := _op(subject)) is not None and op not in ops:
                if len(ops) >= size:
                    borders.setdefault(op, []).append(source)
                    continue
                ops.add(op)
            members.add(subject)
            pending += [(other, subject) for other in self._neighbours(subject)]
        members = _with_surroundings(members | ops)
        return Window(members, self._left_out(members, borders, self._distances[starts[0]]))

    def _left_out(
        self, members: set[Subject], borders: dict[ir.Op, list[Subject]], middle: int
    ) -> list[LeftOut]:
        sides: dict[bool, list[ir.Op]] = {True: [], False: []}
        for op in chain(borders, [op for op in self._ops if op not in borders]):
            if op not in members:
                sides[self._distances[op] < middle].append(op)
        return [
            LeftOut(
                ops,
                is_source,
                self._is_whole or (-1 if is_source else 1) not in self._sides,
                [source for op in ops[: len(borders)] for source in borders.get(op, ())],
            )
            for is_source, ops in sides.items()
            if ops
        ]


def _with_surroundings(found: set[Subject]) -> set[Subject]:
    for member in list(found):
        around = member.parent if isinstance(member, ir.Op) else op_of(member)
        while around is not None and around not in found:
            found.add(around)
            around = around.parent
    drawn = {member.block for member in found if isinstance(member, ir.Op)}
    for block in {member.block for member in found if isinstance(member, ir.BlockArgument)}:
        if block is not None and block not in drawn and block.last is not None:
            found.add(block.last)  # a block is drawn only if one of its ops is
    return found


def value_slice(subject: Subject, direction: Direction, links: ValueLinks) -> Slice | set[Subject]:
    """A block means its arguments, and a function all that it holds."""
    starts: list[Subject] = [subject]
    if isinstance(subject, ir.Block):
        starts += subject.arguments or subject.ops[-1:]
    elif isinstance(subject, ir.Op):
        starts += subject.results
        if subject.is_isolated and subject.regions and not subject.results:
            return {*subject.ancestors(), *_contents(subject)}
        if subject.is_terminator and direction != "forward":
            starts += subject.operands
    return Slice(starts, direction, links)


def _contents(root: ir.Op) -> list[Subject]:
    found: list[Subject] = [*(ops := root.walk())]
    for op in [op for op in ops if op._regions]:
        found += chain(op.results, *[block.arguments for region in op.regions for block in region])
    return found


def call_slice(subject: Subject, direction: Direction, links: CallLinks) -> Slice | None:
    """The callers or callees of the function that a subject is in, however indirect."""
    op = op_of(subject)
    function = op and function_of(op)
    return None if function is None else Slice([function], direction, links)
