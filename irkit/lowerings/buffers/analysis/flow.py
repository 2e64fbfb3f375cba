"""What holds of a function's tensors whichever of them are updated in place."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define import Call
from irkit.lowerings.buffers import tables
from irkit.lowerings.buffers.interface import Access, Accesses, is_tensor

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.lowerings.buffers.analysis.order import Order
    from irkit.lowerings.buffers.analysis.summaries import Summaries
    from irkit.lowerings.buffers.options import Options


class Use(NamedTuple):
    op: ir.Op
    position: int

    @property
    def value(self) -> ir.Value:
        return self.op._operands[self.position]


class Loop(NamedTuple):
    start: int
    end: int
    outer: Loop | None
    parallel: ir.Op | None
    """The innermost op, this or one around it, whose trips may run at once."""


class Gap(NamedTuple):
    """The regions before a later one, of an op that runs only one."""

    first: int
    last: int
    outer: Gap | None


def arguments_of(op: ir.Op) -> list[ir.Value]:
    return [value for region in op._regions for block in region for value in block._arguments]


def touches_tensors(op: ir.Op) -> bool:
    return any(map(is_tensor, (*op._operands, *op._results, *arguments_of(op))))


def _unknown_accesses(op: ir.Op) -> Accesses:
    """It may do anything to its operands, and owns what it defines."""
    entering = [value for region in op._regions for value in region.arguments]
    aliases = list(filter(is_tensor, [*op._results, *entering]))
    anything = Access(writes=True, aliases=aliases, is_whole=False)
    defined = list(filter(is_tensor, [*op._results, *arguments_of(op)]))
    return Accesses(dict.fromkeys(range(len(op._operands)), anything), read_only=defined)


class Flow:
    def __init__(self, order: Order, options: Options, summaries: Summaries) -> None:
        self.order, self.options, self.summaries = order, options, summaries
        self._accesses: dict[ir.Op, Accesses] = {}
        self.unknown: set[ir.Op] = set()
        """The ops that will stay on tensors."""
        self.ops: list[ir.Op] = []
        """Those that touch tensors, each after the ops in it."""
        self.reader: dict[ir.Value, ir.Op] = {}
        """The first op that reads a value, or a view of it."""
        self.sources: dict[ir.Value, list[Use]] = {}
        """The operands that a value may alias."""
        self.loop: dict[ir.Op | ir.Block, Loop | None] = {}
        """The innermost around each op."""
        self.written_at: dict[ir.Value, int | None] = {}
        """From where on a value's elements must be kept; None if it has none yet."""
        self.made_at: dict[ir.Value, int] = {}
        """Where its buffer was made or last written."""
        self._gaps: dict[ir.Block | None, Gap | None] = {}
        """The nearest before each block, of the ops around it."""
        self._find_readers()
        self._find_loops()
        self._find_gaps()
        self._find_definitions()

    def accesses(self, op: ir.Op) -> Accesses:
        if (found := self._accesses.get(op)) is None:
            models = tables.accesses.matching(type(op)) if self.options.admits(op) else ()
            found = next(filter(None, (model.function(op, self) for model in models)), None)
            if found is None:
                self.unknown.add(op)
                found = _unknown_accesses(op)
            self._accesses[op] = found
        return found

    def is_known(self, op: ir.Op | None) -> bool:
        if op is not None:
            self.accesses(op)
        return op is not None and op not in self.unknown

    def access(self, use: Use) -> Access:
        return self.accesses(use.op).of(use.position)

    def uses(self, op: ir.Op) -> Iterator[tuple[Use, Access]]:
        accesses = self.accesses(op)
        for position, value in enumerate(op._operands):
            if isinstance(value._type, ir.BaseTensorType):
                yield Use(op, position), accesses.of(position)

    def reader_through(self, use: Use, access: Access) -> ir.Op | None:
        """The op itself if it reads the operand, or else one that reads a view that it makes."""
        if access.reads:
            return use.op
        readers = (self.reader.get(alias) for alias in access.aliases)
        return None if access.writes else next(filter(None, readers), None)

    def _find_readers(self) -> None:
        """Last op first, since what a loop does to an operand depends on what its body reads."""
        touching = set()
        for op in reversed(self.order.start):
            if isinstance(op, ir.Op) and touches_tensors(op):
                touching.add(op)
                for use, access in self.uses(op):
                    if reader := self.reader_through(use, access):
                        self.reader[use.value] = reader
                    for alias in access.aliases:
                        self.sources.setdefault(alias, []).append(use)
        self.ops = [op for op in self.order.end if isinstance(op, ir.Op) and op in touching]

    def _find_loops(self) -> None:
        order, cycles = self.order, dict[ir.Block, int]()
        loop: Loop | None = None
        for node, start in order.start.items():
            while loop is not None and loop.end < start:
                loop = loop.outer
            self.loop[node], parallel = loop, loop.parallel if loop else None
            if isinstance(node, ir.Block):
                if node in cycles:
                    loop = Loop(start, cycles[node], loop, parallel)
            elif node._regions:
                for region in node._regions:
                    if not region.has_one_block:
                        cycles |= order.cycles(region)
                if (kind := self.accesses(node).regions) != "once" and node is not order.root:
                    parallel = node if kind == "parallel" else parallel
                    loop = Loop(start, order.end[node], loop, parallel)

    def _find_gaps(self) -> None:
        """Those with no write between them are one, so that a chain of `else if` has few."""
        start = self.order.start
        writers = (op for op in self.ops if any(access.writes for _, access in self.uses(op)))
        writes = sorted(map(start.__getitem__, writers))
        for block in start:
            if isinstance(block, ir.Block) and (region := block.region) and (op := region.parent):
                gap, first = self._gaps.get(op.block), start[op] + 1
                if region is not op._regions[0] and self.accesses(op).regions == "once":
                    if gap and bisect_right(writes, gap.last) == bisect_left(writes, first):
                        first, gap = gap.first, gap.outer
                    gap = Gap(first, start[region.entry] - 1, gap)
                self._gaps[block] = gap

    def way_to(self, op: ir.Op, first: int, last: int) -> list[tuple[int, int]]:
        """A stretch that holds an op, in pieces that leave out the branches not taken to it."""
        pieces, gap = [], self._gaps.get(op.block)
        while gap is not None and gap.last >= first:
            pieces.append((gap.last + 1, last))
            last, gap = gap.first - 1, gap.outer
        return [(first, last)] * (first <= last) + pieces[::-1]

    def _find_definitions(self) -> None:
        order, written_at, made_at = self.order, self.written_at, self.made_at
        for op in self.ops:
            for value in filter(is_tensor, op._operands):
                if value not in made_at:  # a block argument, or from outside
                    written_at[value] = made_at[value] = order.position_of(value)
            start, end = order.start[op], order.end[op]
            for result in filter(is_tensor, op._results):
                sources = self.sources.get(result, ())
                is_undefined = result in self.accesses(op).undefined
                written_at[result], made_at[result] = None if is_undefined else end, end
                if not sources or any(self.access(use).writes for use in sources):
                    continue
                made_at[result] = min(made_at[use.value] for use in sources)
                written = [at for use in sources if (at := written_at[use.value]) is not None]
                # A view has the elements of its source. A call may return a new buffer instead.
                if not isinstance(op, Call) and max(written, default=0) < start:
                    written_at[result] = min(written, default=None)

    def outermost_loop(self, op: ir.Op, since: int) -> Loop | None:
        """Of those around an op that start after a position."""
        found, loop = None, self.loop[op]
        while loop is not None and loop.start > since:
            found, loop = loop, loop.outer
        return found
