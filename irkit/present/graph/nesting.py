"""What data flow and control flow share: regions as clusters that open and collapse."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.interfaces import Branch
from irkit.ir.symbols import symbol_name
from irkit.present.graph.diagram import Diagram
from irkit.present.graph.region_flow import region_title
from irkit.present.graph.selection import Outlook, select
from irkit.present.numbering import LazyNames
from irkit.support.wording import count
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.present.graph.diagram import Cluster, Node
    from irkit.text.write.naming import Names

_CASE = re.compile(r"(?<=[ \[])-?\d+(?=: \^)")
_HEADLINE = PrintOptions(local_scope=True, skip_regions=True, elide_elements_above=16)


def with_signed_cases(op: ir.Op, text: str) -> str:
    """MLIR prints the case -5 of a switch as 4294967291."""
    if not isinstance(op, Branch):
        return text
    numbers = (op.case_number(position) for position in range(len(op.successors)))
    cases = (number for number in numbers if number is not None)
    return _CASE.sub(lambda found: str(next(cases, found[0])), text)


def branch_label(op: ir.Op, position: int) -> str:
    """`true`, `default` or `unwind` from the successor's field, or the value of a case."""
    if len(op.successors) == 1:
        return ""
    if isinstance(op, Branch) and (number := op.case_number(position)) is not None:
        return str(number)
    fields = op.declaration.with_role("successor")
    if position < len(fields) and fields[position].arity == "one":
        return fields[position].name.partition("_")[0]
    return f"#{position}"


def headline(op: ir.Op, names: Names) -> str:
    """An op on one line, without its regions."""
    if op.regions and (name := symbol_name(op)) is not None:
        return f"{op.name} {ir.SymbolRefAttr(name)}"
    lines = lay_out(op, _HEADLINE, names).lines
    line = with_signed_cases(op, " ".join(map(str.strip, lines))) if op.successors else lines[0]
    return (
        line.replace(" ({...})", "").replace(" {...}", "").removesuffix(" {").removesuffix(" else")
    )


class NestedDiagram(Diagram):
    def __init__(
        self,
        root: ir.Op,
        budget: int,
        wishes: Mapping[int, bool] | None = None,
        outlook: Outlook | None = None,
    ) -> None:
        self._root, self._outlook = root, outlook or Outlook()
        super().__init__(self._outlook.sizes)
        names = self._outlook.names
        self._names = LazyNames(root) if names is None else names
        self._opened = select(root, budget, wishes or {}, self._outlook.path, self._children)
        self._places: dict[ir.Op | ir.Block | ir.Value, Node] = {}
        """The node at which the edges of each one meet."""
        self._tops: dict[ir.Op, Node | None] = {}
        self._bottoms: dict[ir.Op, Node | None] = {}
        """The first and last node in each open op."""
        self._later: dict[ir.Op, Node | None] = {}
        self._earlier: dict[ir.Op, Node | None] = {}
        self._blocks: list[tuple[ir.Block, list[ir.Op]]] = []
        if root.is_symbol_table and root in self._opened:
            self._add_regions(root, self.top)
        else:
            self._add_op(root, self.top)
        self._connect()

    def _add_leaf(self, op: ir.Op, into: Cluster) -> None:
        raise NotImplementedError

    def _add_block(self, block: ir.Block, ops: list[ir.Op], into: Cluster) -> None:
        raise NotImplementedError

    def _needs_head(self, op: ir.Op) -> bool:
        """Whether an open op has edges, and so needs a node for them to meet."""
        raise NotImplementedError

    def _connect(self) -> None:
        raise NotImplementedError

    def _add_results(self, op: ir.Op, into: Cluster) -> None:
        """Of an open op, below its regions."""

    def _children(self, op: ir.Op) -> list[ir.Op]:
        return self._outlook.children(op)

    def _add_op(self, op: ir.Op, into: Cluster) -> None:
        if op in self._opened:
            text, has_head = headline(op, self._names), self._needs_head(op)
            first = len(self.nodes)
            cluster = self._cluster(into, "regions", "" if has_head else text)
            if has_head:
                self._places[op] = self._node(cluster, "head", text, subject=op)
            else:
                self._stand_for(cluster.id, op)
            if op is not self._root:
                self.toggles[self._homes[op]] = op.id, True
            self._add_regions(op, cluster)
            self._add_results(op, cluster)
            self._tops[op] = self.nodes[first] if len(self.nodes) > first else None
            self._bottoms[op] = self.nodes[-1] if self.nodes else None
        elif op.regions and (size := self._sizes[op] - 1):
            text, detail = headline(op, self._names), f"{count(size, 'op')} inside"
            node = self._places[op] = self._node(into, "closed", text, detail, op)
            self.hidden += size
            if self._children(op):
                self.toggles[node.id] = op.id, False
        else:
            self._add_leaf(op, into)

    def _add_regions(self, op: ir.Op, into: Cluster) -> None:
        shown, children = self._opened[op], self._outlook.children(op)
        first = len(self.nodes)
        self._earlier[op] = self._more(into, children[: children.index(shown[0])], True)
        for region, in_region in groupby(shown, lambda child: child.block and child.block.region):
            assert region is not None
            outer = into
            if len(op.regions) > 1:
                outer = self._cluster(into, "block", region_title(op, op.regions.index(region)))
            for block, members in groupby(in_region, lambda child: child.block):
                assert block is not None
                ops = list(members)
                self._blocks.append((block, ops))
                self._add_block(block, ops, outer)
        inside = self.nodes[first:]
        self._later[op] = self._more(into, children[children.index(shown[-1]) + 1 :], False)
        if inside and not op.is_symbol_table:
            self._link(inside[-1], self._later[op], "order")
            self._link(self._earlier[op], inside[:2][-1], "order")
