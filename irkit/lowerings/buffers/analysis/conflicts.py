"""Whether a write that falls between a value's definition and a read of it really spoils it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.lowerings.buffers.analysis.flow import Use

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable

    from irkit import ir
    from irkit.lowerings.buffers.analysis.alias_sets import Read, Write
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.interface import Access


class Conflicts:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._answers: dict[Hashable, dict[ir.Value, bool]] = {}

    def spoils(self, read: Read, write: Write) -> bool:
        reading, writing = read.use, write.use
        if reading.op is not writing.op and self._are_parallel_parts(reading, writing):
            return False
        if read.reader is None:
            return True
        if read.loop is None or write.at < read.loop.start:  # no later trip reads it again
            if reading == writing or self._are_exclusive(reading.op, write):
                return False
            if reading.op is writing.op and self._are_elementwise(reading, writing):
                return False
            if self._is_insertion(reading) and self._is_within_part(writing.value, reading):
                return False  # the insertion reads only the rest
        if self._is_insertion(writing):
            inserted = self._flow.accesses(writing.op).inserted
            if inserted is not None and reading.value is writing.op.operands[inserted]:
                return not self._is_within_part(reading.value, writing, exactly=True)
        return True

    def _is_insertion(self, use: Use) -> bool:
        access = self._flow.access(use)
        return access.writes and access.part is not None

    def _are_parallel_parts(self, *uses: Use) -> bool:
        """The parts that a parallel loop's trips give at their end go into one buffer anyhow."""
        return all(self._is_insertion(use) and self._flow.access(use).is_pinned for use in uses)

    def _are_exclusive(self, reader: ir.Op, write: Write) -> bool:
        """Whether they are in different regions of an op that runs only one."""
        order, inner = self._flow.order, reader
        for outer in reader.ancestors():
            if order.holds(inner, write.at):
                return False
            if order.holds(outer, write.at):
                assert inner.block is not None and inner.block.region is not None
                if outer is write.use.op or self._flow.accesses(outer).regions != "once":
                    return False
                return len(outer.regions) > 1 and not any(
                    order.holds(block, write.at) for block in inner.block.region
                )
            inner = outer
        return False

    def _are_elementwise(self, reading: Use, writing: Use) -> bool:
        elementwise = self._flow.accesses(reading.op).elementwise
        if reading.position not in elementwise or writing.position not in elementwise:
            return False
        earlier, later = sorted((reading.value, writing.value), key=self._flow.order.position_of)
        return self._comes_from(later, earlier, None, lambda access: access.is_whole)

    def _is_within_part(self, value: ir.Value, insertion: Use, exactly: bool = False) -> bool:
        """Whether a value lies, if anywhere in the destination, in the part that is replaced."""

        def stays_within(access: Access) -> bool:
            return not exactly or access.writes or access.part is None

        part = self._flow.access(insertion).part
        return self._comes_from(value, insertion.value, part, stays_within, exactly)

    def _comes_from(
        self,
        value: ir.Value,
        origin: ir.Value,
        part: Hashable | None,
        may_follow: Callable[[Access], bool],
        question: Hashable = None,
    ) -> bool:
        """Whether every chain of aliases leads back to `origin`, or to a view of a `part` of it."""
        flow, floor = self._flow, self._flow.order.position_of(origin)
        known = self._answers.setdefault((origin, part, question), {origin: part is None})
        pending, seen, answer = [value], set(), True
        while pending and answer:
            if (current := pending.pop()) in known:
                answer = known[current]
            elif current not in seen:
                seen.add(current)
                sources = flow.sources.get(current, ()) if current.op is not None else ()
                answer = bool(sources) and flow.order.position_of(current) > floor
                for use in sources:
                    access = flow.access(use)
                    is_view = part is not None and access.part == part and not access.writes
                    if not (is_view and use.value is origin):
                        answer = answer and may_follow(access)
                        pending.append(use.value)
        known.update(dict.fromkeys(seen, answer))
        return answer
