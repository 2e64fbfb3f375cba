"""What a value is computed from, and what is computed from it. Memory is not followed."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain
from typing import TYPE_CHECKING, Literal

from irkit import ir
from irkit.define.interfaces import Branch
from irkit.ir.symbols import SymbolTables
from irkit.present.graph.calls import callees, function_of, functions_in
from irkit.present.graph.diagram import Subject, op_of
from irkit.present.graph.region_flow import region_edges
from irkit.text.write.naming import scope_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

Direction = Literal["backward", "forward", "both"]
Link = tuple[Subject, Subject, ir.Op | None]
"""From, to, and the op that hands a value on between them without computing anything."""


def _handovers(op: ir.Op) -> Iterator[tuple[ir.Value, ir.Value, ir.Op]]:
    if isinstance(op, Branch):
        for position, block in enumerate(op.successors):
            for value, argument in zip(op.forwarded(position), block.arguments, strict=False):
                yield value, argument, op
    for source, values, _, receivers in region_edges(op):
        for value, receiver in zip(values, receivers, strict=False):
            yield value, receiver, source or op


def _value_links(scope: ir.Op) -> Iterator[Link]:
    """Values that are handed on stay apart, so one carried value does not bring in the others."""
    handed: dict[ir.Op, list[ir.Value]] = defaultdict(list)
    for op in scope.walk():
        received = set()
        if op.regions or op.successors:
            for value, receiver, carrier in _handovers(op):
                yield value, receiver, carrier
                handed[carrier].append(value)
                received.add(receiver)
        read: Iterable[ir.Value] = op.operands
        if op in handed:
            read = Counter(read) - Counter(handed.pop(op))
        yield from [(operand, op, None) for operand in read]
        yield from [(op, result, None) for result in op.results]
        for region in op.regions if not op.is_isolated else ():
            for argument in () if region.is_empty else region.arguments:
                if argument not in received:
                    yield op, argument, None
        if op.is_terminator and not op.successors and (parent := op.parent):
            yield from [(op, result, None) for result in parent.results]


class _Links:
    def __init__(self, links: Iterable[Link]) -> None:
        self._leaving: dict[Subject, list[Link]] = defaultdict(list)
        self._arriving: dict[Subject, list[Link]] = defaultdict(list)
        for link in links:
            self._leaving[link[0]].append(link)
            self._arriving[link[1]].append(link)

    def reach(self, starts: list[Subject], direction: Direction) -> set[Subject]:
        found = set(starts)
        sides = {"backward": [False], "forward": [True], "both": [False, True]}
        for is_forward in sides[direction]:
            onward = self._leaving if is_forward else self._arriving
            seen, pending = set(starts), list(starts)
            while pending:
                for tail, head, carrier in onward.get(pending.pop(), ()):
                    if carrier is not None:
                        found.add(carrier)
                    if (other := head if is_forward else tail) not in seen:
                        seen.add(other)
                        pending.append(other)
            found |= seen
        return found


class Flows(dict[ir.Op, _Links]):
    """The links of each function that has been sliced, kept for its next slice."""

    def __missing__(self, scope: ir.Op) -> _Links:
        return self.setdefault(scope, _Links(_value_links(scope)))


def value_slice(subject: Subject, direction: Direction, flows: Flows) -> set[Subject]:
    """The values and ops of the slice, and the ops around them. A block means its arguments."""
    start = op_of(subject)
    assert start is not None
    starts: list[Subject] = [subject]
    if isinstance(subject, ir.Block):
        starts += [*subject.arguments, *subject.ops[-1:] * (not subject.arguments)]
    elif isinstance(subject, ir.Op):
        starts += subject.results
        if subject.is_isolated and subject.regions and not subject.results:
            return {*subject.ancestors(), *_contents(subject)}
        if subject.is_terminator and direction != "forward":
            starts += subject.operands
    found = flows[scope_of(start)].reach(starts, direction)
    for member in list(found):
        around = member.parent if isinstance(member, ir.Op) else op_of(member)
        while around is not None and around not in found:
            found.add(around)
            around = around.parent
    for block in {member.block for member in found if isinstance(member, ir.BlockArgument)}:
        if found.isdisjoint(ops := block.ops):
            found.update(ops[-1:])  # a block is drawn only if one of its ops is
    return found


def _contents(root: ir.Op) -> Iterator[Subject]:
    for op in root.walk():
        yield op
        yield from chain(*[block.arguments for region in op.regions for block in region.blocks])


def call_slice(root: ir.Op, subject: Subject, direction: Direction) -> set[Subject] | None:
    """The callers or callees of the function that a subject is in, however indirect."""
    op = op_of(subject)
    if op is None or (function := function_of(op)) is None:
        return None
    symbols = SymbolTables()
    links = [
        (caller, callee, None)
        for caller in functions_in(root)
        for callee, _ in callees(caller, symbols)
        if callee is not None
    ]
    return _Links(links).reach([function], direction)
