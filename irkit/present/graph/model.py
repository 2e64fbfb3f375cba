"""Data flow: an op is a node, and a use is an edge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.present.graph.nesting import NestedDiagram, headline

if TYPE_CHECKING:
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
            if not _is_implied(op):
                self._add_op(op, into)

    def _definition(self, value: ir.Value) -> Node | None:
        """A value from outside the root gets a node when it is first used."""
        node = self._places.get(value) or self._places.get(value.op or value)
        if node is None and self._outlook.has(value) and not self._root.contains(value):
            return self._add_argument(value, self.top)
        return node

    def _connect(self) -> None:
        places = self._places
        for user, node in list(places.items()):
            if isinstance(user, ir.Op):
                for operand in user.operands:
                    is_far = _are_siblings(operand.block, user.block)
                    self._link(self._definition(operand), node, "far" if is_far else "data")
        passed: set[ir.Block] = set()
        for block, ops in self._blocks:
            passed.add(block)
            for successor in block.successors:
                kind: EdgeKind = "back" if successor in passed else "control"
                self._link(places.get(block.terminator), places.get(successor), kind)
            if not (block.parent and block.parent.is_symbol_table):
                self._keep_in_order(block, ops)
        self._drop_longest_edges()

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
