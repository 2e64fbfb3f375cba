"""Data flow: an op is a node, and a use is an edge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.interfaces import Branch
from irkit.present.graph.links import ValueLinks
from irkit.present.graph.nesting import NestedDiagram, branch_label, headline
from irkit.present.graph.region_flow import region_edges
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.present.graph.diagram import Cluster, EdgeKind, Node, NodeKind

_MAX_ARGUMENT_NODES = 12


class Graph(NestedDiagram):
    """Data flow between ops and control flow between blocks, with regions as clusters."""

    def _needs_head(self, op: ir.Op) -> bool:
        return bool(op.operands or op.results or op.successors or op.is_terminator)

    def _add_op(self, op: ir.Op, into: Cluster) -> None:
        super()._add_op(op, into)
        if op.regions and op not in self._opened and not op.is_isolated:
            inside = filter(self._outlook.has, op.walk())
            self._places.update(dict.fromkeys(inside, self._places[op]))

    def _add_leaf(self, op: ir.Op, into: Cluster) -> None:
        types = ", ".join([str(result.type) for result in op.results])
        if not op.is_registered:
            types = f"{types.strip('?, ')} (not verified)".lstrip()
        text = _without_type(headline(op, self._names))
        self._places[op] = self._node(into, _kind(op), text, types, op)

    def _add_argument(self, value: ir.Value, into: Cluster) -> Node:
        node = self._node(into, "argument", self._names[value], str(value.type), value)
        self._places[value] = node
        return node

    def _add_block(self, block: ir.Block, ops: list[ir.Op], into: Cluster) -> None:
        assert block.region is not None
        if not block.region.has_one_block:
            into = self._cluster(into, "block", "")
        names, arguments = self._names, list(filter(self._outlook.has, block.arguments))
        is_separate = block.is_entry and len(arguments) <= _MAX_ARGUMENT_NODES
        if not (is_separate and block.region.has_one_block):
            listed = "" if is_separate else ", ".join(f"{names[a]}: {a.type}" for a in arguments)
            node = self._node(into, "block", names[block] + (listed and f"({listed})"), "", block)
            self._places.update(dict.fromkeys([block, *arguments], node))
        for argument in arguments if is_separate else ():
            self._add_argument(argument, into)
        for op in ops:
            # A case with nothing in it would not be drawn at all.
            if not _is_implied(op) or (
                op.prev is None and op.parent and len(op.parent.regions) > 1
            ):
                self._add_op(op, into)

    def _add_results(self, op: ir.Op, into: Cluster) -> None:
        """Only if the op says where they come from. Otherwise they leave from its head."""
        results = list(filter(self._outlook.has, op.results)) if region_edges(op) else []
        last = self.nodes[-1] if self.nodes else None
        if len(results) > _MAX_ARGUMENT_NODES:
            node = self._node(into, "argument", count(len(results), "result"), "", results[0])
            self._places.update(dict.fromkeys(results, node))
        for result in results:
            node = self._places.get(result) or self._add_argument(result, into)
            if len(op.regions) > 1:  # they may leave from the first, but belong at the foot
                self._link(last, node, "order")

    def _carry(self, op: ir.Op, order: dict[Node, int]) -> None:
        """Draw the values that an open op passes into, around and out of its regions."""
        places, edges = self._places, region_edges(op)
        yielded = {value for edge in edges if edge.source for value in edge.receivers}
        for source, values, target, receivers in edges:
            for value, receiver in zip(values, receivers, strict=False):
                if source is None and target is None and receiver in yielded:
                    continue  # a loop that makes no trip is not worth an edge
                tail, head, label = self._definition(value), places.get(receiver), ""
                if source is not None and value in source.operands:
                    tail = places.get(source) or self._later[op]
                    is_plain = len(set(receivers)) == 1 or len(values) > _MAX_ARGUMENT_NODES
                    label = "" if is_plain else self._names[value]
                if tail and head and self._outlook.has(value):
                    is_back = source is not None and order[head] < order.get(tail, 0)
                    self._link(tail, head, "around" if is_back else "carried", label)

    def _reads(self, op: ir.Op) -> Sequence[ir.Value]:
        """An open loop's initial values go to its arguments, and not to its head."""
        return self._links.reads(op) if op in self._opened and not op.is_terminator else op.operands

    def _definition(self, value: ir.Value) -> Node | None:
        """A value from outside the root gets a node when it is first used."""
        node = self._places.get(value) or self._places.get(value.op or value)
        if node is None and self._outlook.has(value) and not self._root.contains(value):
            return self._add_argument(value, self.top)
        return node

    def _connect(self) -> None:
        places, self._links = self._places, ValueLinks()
        order = {node: position for position, node in enumerate(self.nodes)}
        for op in self._opened:
            self._carry(op, order)
        for user, node in list(places.items()):
            if isinstance(user, ir.Op):
                for operand in self._reads(user):
                    is_far = _are_siblings(operand.block, user.block)
                    self._link(self._definition(operand), node, "far" if is_far else "data")
        passed: set[ir.Block] = set()
        for block, ops in self._blocks:
            passed.add(block)
            for position, successor in enumerate(block.successors):
                kind: EdgeKind = "back" if successor in passed else "control"
                end = block.terminator
                label = branch_label(end, position) if _has_cases(end) else ""
                self._link(places.get(end), places.get(successor), kind, label)
            if not (block.parent and block.parent.is_symbol_table):
                self._keep_in_order(block, ops)
        self._drop_longest_edges(self._outlook.max_crossed_ranks)

    def _keep_in_order(self, block: ir.Block, ops: list[ir.Op]) -> None:
        """Put a block's label or op above what is in it, and its terminator below."""
        places = self._places
        above = places.get(block) or (places.get(block.parent) if block.parent else None)
        above = (self._earlier.get(block.parent) if block.parent and ops[0].prev else None) or above
        below = places.get(ops[-1]) if ops[-1].is_terminator else None
        inner = next(filter(None, map(self._tops.get, ops)), None)
        for argument in block.arguments:
            self._link(above, places.get(argument), "order")
            # Or dot sets it beside the regions that use it, which doubles the width.
            self._link(places.get(argument), inner, "order")
        for op in ops:
            if not any(operand.block is block for operand in op.operands):
                self._link(above, places.get(op), "order")
            users = (user for result in op.results for user in result.users)
            if op is not ops[-1] and not any(user.block is block for user in users):
                self._link(self._bottoms.get(op) or places.get(op), below, "order")


def _has_cases(op: ir.Op) -> bool:
    return isinstance(op, Branch) and op.case_number(len(op.successors) - 1) is not None


def _are_siblings(a: ir.Block | None, b: ir.Block | None) -> bool:
    return a is not None and b is not None and a is not b and a.region is b.region


def _is_implied(op: ir.Op) -> bool:
    """A bare yield at the end of a loop's body says nothing, and the listing omits it too."""
    return op.is_terminator and op.name.endswith(".yield") and not op.operands


def _kind(op: ir.Op) -> NodeKind:
    if op.is_constant:
        return "constant"
    if op.is_terminator:
        return "terminator"
    return "effect" if op.own_effects() and not op.regions else "op"


def _without_type(text: str) -> str:
    """Cut at the last colon, unless that is inside brackets or a string."""
    head, colon, type = text.rpartition(" : ")
    is_outside = all(type.count(a) == type.count(b) for a, b in ("()", "[]", "{}"))
    return head if colon and is_outside and '"' not in type else text
