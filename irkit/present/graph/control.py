"""Control flow: a run of ops is a node, and a branch is an edge."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.interfaces import Edge, Loop
from irkit.present.graph.nesting import NestedDiagram, branch_label, headline
from irkit.present.graph.region_flow import region_edges, region_title
from irkit.support.wording import count

if TYPE_CHECKING:
    from irkit.present.graph.diagram import Cluster, EdgeKind, Node, Subject

_LONGEST_RUN = 24
_KEPT = 8
"""How much of a longer run is shown at each end, and on each side of the pinned op."""


def _splits(op: ir.Op) -> bool:
    """Whether control may leave the block here for regions of the op's own."""
    return any(not region.is_empty for region in op.regions)


class ControlFlow(NestedDiagram):
    """A block is cut at each op that has regions, whose blocks are drawn in a cluster."""

    def _children(self, op: ir.Op) -> list[ir.Op]:
        """Long runs lose their middle, since the branches are what this graph is for."""
        kept: list[ir.Op] = []
        pinned = self._outlook.path.get(op)
        runs = groupby(op.children(), lambda c: (c._parent, _splits(c) if c._regions else False))
        for (_, splits), members in runs:
            run = list(members)
            if splits or len(run) <= _LONGEST_RUN:
                kept += run
                continue
            at = run.index(pinned) if pinned is not None and pinned in run else 0
            middle = run[max(at - _KEPT, 0) : at + _KEPT + 1]
            kept += dict.fromkeys([*run[:_KEPT], *middle, *run[-_KEPT:]])
        return kept

    def _needs_head(self, op: ir.Op) -> bool:
        return not (op.is_isolated and (op.parent is None or op.parent.is_symbol_table))

    def _add_leaf(self, op: ir.Op, into: Cluster) -> None:
        self._add_run(None, [op], into)

    def _add_run(self, block: ir.Block | None, ops: list[ir.Op], into: Cluster) -> None:
        """`block` is given if its label goes above the ops."""
        name, names = f"n{len(self.nodes)}", self._names
        lines: list[str] = []

        def add(text: str, subject: Subject, is_itself: bool = True) -> None:
            self.subjects[f"{name}.{len(lines)}"] = subject
            if is_itself:
                self._stand_for(f"{name}.{len(lines)}", subject)
            lines.append(text.replace("\n", " "))

        if block is not None:
            listed = ", ".join([f"{names[value]}: {value.type}" for value in block.arguments])
            add(names[block] + (listed and f"({listed})") + ":", block)
        indent = "  " * len(lines)
        for op, following in zip(ops, [*ops[1:], None], strict=False):
            add(indent + headline(op, names), op)
            gap: list[ir.Op] = []
            while following and (skipped := (gap[-1] if gap else op).next) not in (following, None):
                assert skipped is not None
                gap.append(skipped)
            if gap:
                self.hidden += len(gap)
                add(f"{indent}// {count(len(gap), 'more op')}", gap[0], is_itself=False)
        node = self._node(into, "code", "\n".join(lines))
        self._places.update(dict.fromkeys([*ops, block] if block is not None else ops, node))

    def _add_block(self, block: ir.Block, ops: list[ir.Op], into: Cluster) -> None:
        assert block.region is not None
        has_label = ops[0].prev is None and bool(block.arguments or not block.region.has_one_block)
        if has_label and _splits(ops[0]):
            self._add_run(block, [], into)
        for splits, members in groupby(ops, _splits):
            run = list(members)
            for op in run if splits else ():
                self._add_op(op, into)
            if not splits:
                self._add_run(block if has_label and run[0] is ops[0] else None, run, into)
        if ops[0].prev is None and ops[0] in self._places:
            self._places.setdefault(block, self._places[ops[0]])

    def _connect(self) -> None:
        places = self._places
        order = {block: position for position, (block, _) in enumerate(self._blocks)}
        if self._root in self._opened and self._root in places:
            self._leave(self._root, None)
        for block, ops in self._blocks:
            parent = block.parent
            if parent is None or parent.is_symbol_table:
                continue
            earlier, later = self._earlier[parent], self._later[parent]
            if (start := places.get(block, earlier)) is not places[ops[0]]:
                self._link(start, places[ops[0]], "control")
            ends = [*map(places.get, ops[1:]), later if ops[-1].next else None]
            for op, following in zip(ops, ends, strict=True):
                self._leave(op, following)
            if ops[-1].next is not None:
                continue
            for position, target in enumerate(block.successors):
                label = branch_label(ops[-1], position)
                if target in places:
                    is_back = order[target] <= order[block]
                    self._link(places[ops[-1]], places[target], _direction(is_back), label)
                else:
                    is_back = self._is_before(target, block)
                    stub = earlier if is_back else later
                    self._link(places[ops[-1]], stub, _direction(is_back), self._names[target])

    def _is_before(self, block: ir.Block, other: ir.Block) -> bool:
        return int(self._names[block][3:]) <= int(self._names[other][3:])

    def _leave(self, op: ir.Op, following: Node | None) -> None:
        """Draw the ways from an op, through its regions, to the node after it."""
        places, node = self._places, self._places[op]
        if op not in self._opened or not (edges := region_edges(op)):
            if following is not node:
                self._link(node, following, "control")
            for region in op.regions if op in self._opened else ():
                self._link(node, None if region.is_empty else places.get(region.entry), "far")
            return
        ways = _ways(op, edges)
        is_loop = any(is_back for _, _, is_back in ways) or isinstance(op, Loop)
        is_choice = not is_loop and sum(source is None for source, _, _ in ways) > 1
        unused = [position for position, region in enumerate(op.regions) if region.is_empty]
        for source, position, is_back in ways:
            tail = node if source is None else places.get(source)
            head = following if position is None else places.get(op.regions[position].entry)
            if source is None and is_choice and (position is not None or unused):
                label = region_title(op, unused[0] if position is None else position)
            elif position is None:
                label = "skip" if source is None else "exit" * is_loop
            else:
                label = "repeat" * is_back
            self._link(tail, head, _direction(is_back), label)


def _ways(op: ir.Op, edges: list[Edge]) -> list[tuple[ir.Op | None, int | None, bool]]:
    """Between the op and its own regions: from where, into which, and whether that is back."""
    positions = {region: position for position, region in enumerate(op.regions)}
    ways = []
    for source, _, target, _ in edges:
        if (source is None or source.parent is op) and (target is None or target in positions):
            origin = positions[source.block.region] if source and source.block else -1  # type: ignore[index]
            position = None if target is None else positions[target]
            ways.append((source, position, position is not None and origin >= position))
    return list(dict.fromkeys(ways))


def _direction(is_back: bool) -> EdgeKind:
    return "back" if is_back else "control"
