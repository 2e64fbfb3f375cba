"""The whole IR at one moment, as a tool printed it."""

from __future__ import annotations

import copy
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property, partial

from irkit import ir
from irkit.debug.diffing.outline import Node, Outline, nodes_before
from irkit.debug.diffing.printed import definitions_for
from irkit.debug.tools.logs.pieces import Context, Piece, heads_of
from irkit.debug.trace.census import Census
from irkit.ir.bulk import building
from irkit.support.errands import Errand, Work
from irkit.text.read.file import parse_module


def full_name(node: Node) -> str:
    """With the prefix that an op may leave out inside another of its dialect."""
    if "." in node.name or node.is_label:
        return node.name
    outer = "builtin" if node.parent is None else full_name(node.parent).partition(".")[0]
    return f"{outer}.{node.name}"


class Snapshot:
    """The whole IR at one moment. Nothing is read or parsed until it is asked for."""

    size = 0
    """About how many characters it has."""
    source: ir.Source
    read_module: Callable[[ir.Source], ir.Op] = staticmethod(
        partial(parse_module, verify=False, lenient=True)
    )
    """It does not verify: the tool did that, by rules that may differ from irkit's."""

    @cached_property
    def outlining(self) -> Errand[Outline]:
        return Errand(partial(Outline.reading, self.source.text))

    @cached_property
    def outline(self) -> Outline:
        with building():
            return self.outlining.result()

    def reading_outline(self) -> Work[Outline]:
        yield from self.outlining.turns()
        return self.outline

    @cached_property
    def counted(self) -> Census:
        ops = [node for node in self.outline.nodes if node.parent and not node.is_label]
        return Census.of_names(map(full_name, ops), [op.symbol for op in ops if op.has_regions])

    def census(self) -> Census | None:
        """None until something else has had the text read, since that can take long."""
        return self.counted if "outline" in vars(self) else None

    def within(self, function: str | None) -> Snapshot:
        """The functions of that name, to count and compare."""
        if function is None:
            return self
        if function not in self._functions:
            self._functions[function] = self._cut_out(function)
        return self._functions[function]

    @cached_property
    def _functions(self) -> dict[str, Snapshot]:
        return {}

    def _cut_out(self, function: str) -> Snapshot:
        rows, part = self.outline.rows, Snapshot()
        named = [x for x in self.outline.nodes if x.symbol == function and x.has_regions]
        lines = [row for x in named for row in rows[x.rows[0] : x.rows[-1] + 1]]
        part.source = ir.Source("\n".join(lines))
        part.outline = Outline(part.source.text)
        return part

    def _named(self, function: str) -> list[Piece]:
        text = self.source.text
        return Piece(text, 0, len(text), Context(heads_of(set()))).named(function)

    def share_of(self, function: str) -> float:
        """The part of the text that the functions of this name take."""
        return sum([x.end - x.start for x in self._named(function)]) / max(len(self.source.text), 1)

    def outlining_function(self, function: str) -> Work[Outline | None]:
        """With the ids that `outline` has. None if it takes reading all the text."""
        text, named = self.source.text, self._named(function)
        if len(named) != 1 or (first := nodes_before(text, named[0].start)) is None:
            return None
        outline = yield from Outline.reading(definitions_for(named[0].text, text) + named[0].text)
        for node in outline.nodes:
            node.id += first
        return outline

    def outlining_head(self, part: float) -> Work[Outline]:
        """The outline of about that part of the text, with the same ids."""
        if "outline" not in vars(self):
            text = self.source.text
            start = text[: text.rfind("\n", 0, int(part * len(text))) + 1]
            # Locations are defined at the end, about in the order of their uses.
            below = text.find("\n#loc", text.rfind("\n}")) if " loc(" in start else -1
            locations = text[below : below + 2 * len(start)].rpartition("\n")[0] * (below > 0)
            return (yield from Outline.reading(start + locations))
        head = copy.copy(self.outline)
        head.owners = head.owners[: int(part * len(head.owners))]
        head.nodes = head.nodes[: max([node.id + 1 for node in head.owners], default=0)]
        return head

    def module(self) -> ir.Op:
        return self.read_module(self.source)

    def lines_with(self, text: str) -> int:
        return sum([text in row for row in self.outline.rows])

    def is_same(self, other: Snapshot) -> bool:
        """Whether the two have the same ops, however they were printed."""
        return self.outline.rows == other.outline.rows

    def node_of(self, op: ir.Op) -> Node:
        """For an op of `module()`."""
        line = self.source.position(op._offset)[0] - 1
        if (row := bisect_left(self.outline.line_numbers, line)) == len(self.outline.owners):
            message = "this op cannot be followed, since it has no line of its own in the dump"
            raise ir.Error(ir.Diagnostic(message, self.source, op._offset))
        return self.outline.owners[row]
