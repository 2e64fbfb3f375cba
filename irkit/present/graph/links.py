"""What a value or a function leads to, and comes from. Memory is not followed.

Links are worked out when asked for, so that a slice costs what it holds and not what its function
holds. Values that are handed on stay apart: one carried value does not bring in the others.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.interfaces import Branch
from irkit.ir.symbols import SymbolTables
from irkit.present.graph.calls import callees, functions_in
from irkit.present.graph.diagram import Subject
from irkit.present.graph.region_flow import region_edges
from irkit.present.placed import placed_users

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

Link = tuple[Subject, ir.Op | None]
"""Where it leads, and the op that hands a value on along it without computing anything."""


class _Handovers:
    """The values that one op passes to its successors, or through its regions."""

    def __init__(self, op: ir.Op) -> None:
        self.leaving: dict[ir.Value, list[Link]] = defaultdict(list)
        self.arriving: dict[ir.Value, list[Link]] = defaultdict(list)
        self.handed: dict[ir.Op, Counter[ir.Value]] = defaultdict(Counter)
        """The operands that each carrier only hands on."""
        for position, block in enumerate(op.successors if isinstance(op, Branch) else ()):
            assert isinstance(op, Branch)
            self._add(op, values := op.forwarded(position), block.arguments)
            self.handed[op].update(values)
        for source, values, _, receivers in region_edges(op):
            self._add(source or op, values, receivers)
            self.handed[source or op] |= Counter(values[: len(receivers)])

    def _add(self, carrier: ir.Op, values: Sequence[ir.Value], to: Sequence[ir.Value]) -> None:
        for value, receiver in zip(values, to, strict=False):
            self.leaving[value].append((receiver, carrier))
            self.arriving[receiver].append((value, carrier))


class ValueLinks(dict[ir.Op, _Handovers]):
    def __missing__(self, op: ir.Op) -> _Handovers:
        return self.setdefault(op, _Handovers(op))

    def _around(self, op: ir.Op | None) -> list[_Handovers]:
        """Those in which an op may take part. A loop reaches into the regions of its terminator."""
        if op is None or (op.results and not op.regions and not op.successors):
            return []
        ops = op, op.parent, op.parent and op.parent.parent
        return [self[x] for x in ops if x and (x.regions or x.successors) and not x.is_isolated]

    def reads(self, op: ir.Op) -> Sequence[ir.Value]:
        """The operands that it does more with than hand them on."""
        for handovers in self._around(op):
            if op in handovers.handed:
                return list(Counter(op.operands) - handovers.handed[op])
        return op.operands

    def _arriving(self, value: ir.Value) -> list[Link]:
        block = None if value.op else value.block
        if block is None or block.is_entry:
            holders = [block.parent if block else value.op]
        else:
            holders = [*placed_users(block)]
        tables = [table for op in holders for table in self._around(op)]
        return [link for table in tables for link in table.arriving.get(value, ())]

    def after(self, subject: Subject) -> Iterator[Link]:
        if isinstance(subject, ir.Value):
            for table in self._around(subject.block.parent) if _is_argument(subject) else ():  # type: ignore[union-attr]
                yield from table.leaving.get(subject, ())
            for user in placed_users(subject):
                tables = self._around(user)
                for table in tables:
                    yield from table.leaving.get(subject, ())
                if not tables or subject in self.reads(user):
                    yield user, None
        elif isinstance(subject, ir.Op):
            for result in subject.results:
                yield result, None
            for region in subject.regions if not subject.is_isolated else ():
                arguments = () if region.is_empty else region.arguments
                yield from [(value, None) for value in arguments if not self._arriving(value)]
            if _ends_region(subject) and subject.parent:
                yield from [(result, None) for result in subject.parent.results]

    def before(self, subject: Subject) -> Iterator[Link]:
        if isinstance(subject, ir.Op):
            for value in self.reads(subject):
                yield value, None
        elif isinstance(subject, ir.Value) and (op := subject.op):
            yield op, None
            if op.regions:
                yield from self._arriving(subject)
                ends = [block.last for region in op.regions for block in region]
                yield from [(end, None) for end in ends if end and _ends_region(end)]
        elif isinstance(subject, ir.Value) and (block := subject.block):
            yield from (arriving := self._arriving(subject))
            if not arriving and block.is_entry and block.parent and not block.parent.is_isolated:
                yield block.parent, None


def _is_argument(value: ir.Value) -> bool:
    return value.op is None and value.block is not None


def _ends_region(op: ir.Op) -> bool:
    return op.is_terminator and not op.successors


class CallLinks:
    def __init__(self, root: ir.Op) -> None:
        self._root, self._symbols = root, SymbolTables()

    @cached_property
    def _callers(self) -> dict[Subject, list[Link]]:
        found = defaultdict[Subject, list[Link]](list)
        for caller in functions_in(self._root):
            for callee, _ in self.after(caller):
                found[callee].append((caller, None))
        return found

    def after(self, subject: Subject) -> Iterator[Link]:
        assert isinstance(subject, ir.Op)
        return ((callee, None) for callee, _ in callees(subject, self._symbols) if callee)

    def before(self, subject: Subject) -> Iterator[Link]:
        return iter(self._callers.get(subject, ()))
