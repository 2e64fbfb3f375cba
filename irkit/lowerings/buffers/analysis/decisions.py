"""Puts each operand in place in turn, unless that would spoil a read or write what is read-only."""

from __future__ import annotations

from itertools import chain, combinations
from typing import TYPE_CHECKING

from irkit import ir
from irkit.lowerings.buffers.analysis import reasons
from irkit.lowerings.buffers.analysis.alias_sets import AliasSet, AliasSets, Read, Write
from irkit.lowerings.buffers.analysis.conflicts import Conflicts
from irkit.lowerings.buffers.analysis.flow import Use, arguments_of
from irkit.lowerings.buffers.interface import is_tensor

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.interface import Access, Carried
    from irkit.rewrite.steps import Reason


def refusal(op: ir.Op, message: str, reason: Reason | None, advice: str | None = None) -> ir.Error:
    error = ir.Diagnostic.at(op, message)
    return ir.Error(error.suggest(reason and reason.sentence).suggest(advice))


def _precedence(operand: tuple[Use, Access]) -> int:
    """What must be in place goes first, and then what a region yields, as in MLIR."""
    use, access = operand
    is_yielded = any(alias.op is use.op.parent for alias in access.aliases)
    return 0 if access.is_pinned else 1 if is_yielded else 2


class Decisions:
    def __init__(self, flow: Flow, always_copies: bool) -> None:
        self.flow, self._conflicts = flow, Conflicts(flow)
        self.sets = AliasSets()
        self.copied: dict[Use, Reason] = {}
        """The operands that are not in place."""
        self._same: dict[ir.Value, ir.Value] = {}
        self._kept: dict[Use, Read] = {}
        """The writes whose op may read them back, after another write in it has had its turn."""
        self._gather()
        ops = flow.ops if flow.options.is_top_down else flow.ops[::-1]
        uses = [(u, a) for op in ops for u, a in flow.uses(op) if a.writes or a.aliases]
        for use, access in sorted(uses, key=_precedence):
            if access.is_pinned:
                self._pin(use, access, is_checked=not always_copies)
            elif always_copies and access.writes:
                self.copied[use] = reasons.unanalysed(use)
            elif reason := self._objection(use, access):
                self.copied[use] = reason
            else:
                self._place(use, access)
        for op in flow.ops:
            self._follow(op, may_move=always_copies or flow.options.allows_new_buffers_from_loops)

    def _gather(self) -> None:
        flow, order, sets = self.flow, self.flow.order, self.sets
        last_write = -1
        for op in flow.ops:
            for value in chain(op._operands, op._results, arguments_of(op)):
                if value not in sets and is_tensor(value):
                    sets[value] = AliasSet(value, order.position_of(value))
            for value in flow.accesses(op).read_only:
                sets[value].read_only.append(value)
            uses, start, end = list(flow.uses(op)), order.start[op], order.end[op]
            for use, access in uses:
                since, reader = flow.written_at[use.value], flow.reader_through(use, access)
                if reader is not None and since is not None:
                    loop = flow.outermost_loop(op, since)
                    last = order.end[order.root] if access.escapes else loop.end if loop else end
                    way = [(since + 1, last)] if loop else flow.way_to(op, since + 1, last)
                    sets[use.value].reads += [Read(*piece, use, reader, loop) for piece in way]
            written = [use for use, access in uses if access.writes and op not in flow.unknown]
            if len(written) > 1 or last_write > start:
                self._kept |= {use: Read(start, end, use, None) for use in written}
            last_write = max(last_write, start) if written else last_write
        for op in flow.ops:
            for first, *others in flow.accesses(op).sharing:
                for other in others:
                    sets.join(first, other)

    def _write(self, use: Use) -> Write:
        return Write(self.flow.order.start[use.op], use)

    def _races(self, use: Use) -> bool:
        flow = self.flow
        if not flow.options.checks_parallel_regions or (loop := flow.loop[use.op]) is None:
            return False
        return (
            loop.parallel is not None and flow.made_at[use.value] < flow.order.start[loop.parallel]
        )

    def _objection(self, use: Use, access: Access) -> Reason | None:
        """Each set is sound by itself, so only what is new needs a look."""
        flow = self.flow
        sets = list(dict.fromkeys([self.sets[value] for value in (use.value, *access.aliases)]))
        own = self._write(use) if access.writes else None
        write = own or next((each.writes[0] for each in sets if each.writes), None)
        if write is None:
            return None
        if read_only := next((each.read_only[0] for each in sets if each.read_only), None):
            return reasons.unwritable(flow, read_only, write)
        racing = next(filter(None, (each.racing for each in sets)), None)
        racing = own if own and self._races(use) else racing
        if racing and any(each.reads for each in sets):
            return reasons.racing(flow, racing)
        kept = self._kept.get(use)
        overlaps = chain(
            ((read, own) for each in sets if own for read in each.reads_around(own.at)),
            ((kept, write) for each in sets if kept for write in each.writes_within(kept)),
            (pair for one, other in combinations(sets, 2) for pair in one.overlaps(other)),
        )
        for read, write in overlaps:
            if self._conflicts.spoils(read, write):
                return reasons.spoiled(flow, read, write)
        return None

    def _place(self, use: Use, access: Access) -> None:
        for alias in access.aliases:
            self.sets.join(use.value, alias)
        if access.writes:
            shared = self.sets[use.value]
            shared.add_write(write := self._write(use))
            shared.reads += [self._kept[use]] if use in self._kept else []
            shared.racing = write if self._races(use) else shared.racing

    def _pin(self, use: Use, access: Access, is_checked: bool) -> None:
        if is_checked and (reason := self._objection(use, access)):
            fault = "cannot avoid RaW conflict"
            if self.sets[use.value].read_only:
                fault = "would write to read-only buffer"
            message = f"'{use.op.name}' op not bufferizable under the given constraints: {fault}"
            raise refusal(use.op, message, reason)
        self._place(use, access)

    def same_as(self, value: ir.Value) -> ir.Value:
        """The first value that is sure to have the very buffer that this one has."""
        return self._same.get(value, value)

    def _follow(self, op: ir.Op, may_move: bool) -> None:
        """Find out which buffers an op's results are, now that those of the ops in it are known."""
        flow, carried = self.flow, self.flow.accesses(op).carried
        moved = [each for each in carried if not self._stays(each)]
        if moved and not may_move:
            raise self._moved_error(moved[0])
        self._copy_shared(op, moved)
        staying = {each.result for each in carried} - {each.result for each in moved}
        for result in op._results:
            sources = flow.sources.get(result, ())
            is_whole = result in staying or all(flow.access(use).is_whole for use in sources)
            if is_whole and not any(use in self.copied for use in sources):
                if len(found := {self.same_as(use.value) for use in sources}) == 1:
                    self._same[result] = found.pop()

    def _stays(self, carried: Carried) -> bool:
        return self.same_as(carried.terminator.operands[carried.position]) is carried.argument

    def _copy_shared(self, loop: ir.Op, moved: list[Carried]) -> None:
        """The analysis took each carried buffer for the loop's own, so it must be."""
        owners: dict[AliasSet, list[ir.Value]] = {}
        for argument in filter(is_tensor, arguments_of(loop) if moved else ()):
            owners.setdefault(self.sets[argument], []).append(argument)
        taken: set[AliasSet] = set()
        for terminator, position, own, _ in moved:
            shared = self.sets[(use := Use(terminator, position)).value]
            is_foreign = shared.earliest < self.flow.order.start[loop] or bool(shared.read_only)
            if is_foreign or shared in taken or owners.get(shared, [own]) != [own]:
                self.copied[use] = reasons.escaping(use, loop)
            taken.add(shared)

    def _moved_error(self, carried: Carried) -> ir.Error:
        end, position = carried.terminator, carried.position
        value = self.same_as(end.operands[position])
        copies = (self.copied.get(use) for use in self.flow.sources.get(value, ()))
        what = f"Yield operand #{position}"
        if end.name == "scf.condition":
            what = f"Condition arg #{position - 1}"
        return refusal(
            end,
            f"{what} is not equivalent to the corresponding iter bbArg",
            next(filter(None, copies), None),
            "with allow-return-allocs-from-loops, a trip may pass on another buffer",
        )
