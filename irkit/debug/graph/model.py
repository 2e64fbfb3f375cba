"""The nodes, edges and clusters that stand for an op."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.debug.graph.selection import select
from irkit.debug.wording import count
from irkit.ir.symbols import symbol_name
from irkit.text import naming
from irkit.text.layout import lay_out
from irkit.text.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Mapping

NodeKind = Literal["op", "constant", "effect", "terminator", "argument", "block", "head", "closed"]
EdgeKind = Literal["data", "far", "control", "back", "order"]
"""`far` is data flow between the blocks of a region, and `back` a branch to an earlier block.
`order` is not drawn: it keeps a block together."""

_HEADLINE = PrintOptions(local_scope=True, skip_regions=True, elide_elements_above=16)
_MAX_ARGUMENT_NODES = 12


class Node(NamedTuple):
    id: str
    kind: NodeKind
    text: str
    detail: str = ""
    """The result types, or how much is hidden."""


class Edge(NamedTuple):
    tail: str
    head: str
    kind: EdgeKind


@dataclass
class Cluster:
    id: str
    kind: Literal["regions", "block"]
    title: str = ""
    members: list[Node | Cluster] = field(default_factory=list)


class Graph:
    """Data flow between ops and control flow between blocks, with regions as clusters."""

    def __init__(self, root: ir.Op, budget: int, wishes: Mapping[int, bool] | None = None) -> None:
        self.nodes: list[Node] = []
        self.toggles: dict[str, tuple[int, bool]] = {}
        """For each node or cluster that opens or closes an op: its id, and whether it is open."""
        self.hidden = 0
        """How many ops have no node of their own."""
        self.top = Cluster("top", "regions")
        self._root = root
        self._opened = select(root, budget, wishes or {})
        scope = next(op for op in (root, *root.ancestors()) if op.is_isolated or not op.parent)
        self._names = naming.number(scope)
        self._places: dict[ir.Op | ir.Block | ir.Value, Node] = {}
        self._bottoms: dict[ir.Op, Node | None] = {}
        """The last node in each open op."""
        self._edges: dict[Edge, None] = {}
        self._clusters = 0
        self._blocks: list[tuple[ir.Block, list[ir.Op]]] = []
        if root.is_symbol_table and root in self._opened:
            self._add_regions(root, self.top)
        else:
            self._add_op(root, self.top)
        self._connect()
        self.edges = list(self._edges)

    def _node(self, into: Cluster, kind: NodeKind, text: str, detail: str = "") -> Node:
        node = Node(f"n{len(self.nodes)}", kind, text, detail)
        self.nodes.append(node)
        into.members.append(node)
        return node

    def _cluster(self, into: Cluster, kind: Literal["regions", "block"], title: str) -> Cluster:
        self._clusters += 1
        cluster = Cluster(f"cluster{self._clusters}", kind, title)
        into.members.append(cluster)
        return cluster

    def _headline(self, op: ir.Op) -> str:
        if op.regions and (name := symbol_name(op)) is not None:
            return f"{op.name} {ir.SymbolRefAttr(name)}"
        line = lay_out(op, _HEADLINE, self._names).lines[0]
        return line.replace(" ({...})", "").replace(" {...}", "").removesuffix(" {")

    def _add_op(self, op: ir.Op, into: Cluster) -> None:
        text = self._headline(op)
        if op in self._opened:
            # An op that takes or gives values needs a node for their edges to meet.
            has_edges = bool(op.operands or op.results or op.successors or op.is_terminator)
            cluster = self._cluster(into, "regions", "" if has_edges else text)
            if has_edges:
                self._places[op] = self._node(cluster, "head", text)
            if op is not self._root:
                self.toggles[self._places[op].id if has_edges else cluster.id] = op.id, True
            self._add_regions(op, cluster)
            self._bottoms[op] = self.nodes[-1] if self.nodes else None
        elif op.regions and (inside := op.walk()[1:]):
            node = self._node(into, "closed", text, f"{count(len(inside), 'op')} inside")
            self.toggles[node.id] = op.id, False
            self.hidden += len(inside)
            self._places.update(dict.fromkeys([op, *inside], node))
        else:
            types = ", ".join([str(result.type) for result in op.results])
            if not op.is_registered:
                types = f"{types.strip('?, ')} (not verified)".lstrip()
            self._places[op] = self._node(into, _kind(op), _without_type(text), types)

    def _add_regions(self, op: ir.Op, into: Cluster) -> None:
        shown = self._opened[op]
        for region, in_region in groupby(shown, lambda child: child.block and child.block.region):
            assert region is not None
            outer = into
            if len(op.regions) > 1:
                outer = self._cluster(into, "block", f"region {op.regions.index(region)}")
            for block, ops in groupby(in_region, lambda child: child.block):
                assert block is not None
                inner = outer if region.has_one_block else self._cluster(outer, "block", "")
                self._add_block(block, list(ops), inner)
        if rest := [inner for child in op.children()[len(shown) :] for inner in child.walk()]:
            self.hidden += len(rest)
            self._node(into, "closed", count(len(rest), "more op"), "not drawn")

    def _add_block(self, block: ir.Block, ops: list[ir.Op], into: Cluster) -> None:
        assert block.region is not None
        names, arguments = self._names, block.arguments
        is_separate = block.is_entry and len(arguments) <= _MAX_ARGUMENT_NODES
        if not (is_separate and block.region.has_one_block):
            listed = "" if is_separate else ", ".join(f"{names[a]}: {a.type}" for a in arguments)
            node = self._node(into, "block", names[block] + (listed and f"({listed})"))
            self._places.update(dict.fromkeys([block, *arguments], node))
        for argument in arguments if is_separate else ():
            self._places[argument] = self._node(
                into, "argument", names[argument], str(argument.type)
            )
        for op in ops:
            if not _is_implied(op):
                self._add_op(op, into)
        self._blocks.append((block, ops))

    def _link(self, tail: Node | None, head: Node | None, kind: EdgeKind) -> None:
        if tail and head and (tail is not head or kind in ("control", "back")):
            self._edges[Edge(tail.id, head.id, kind)] = None

    def _definition(self, value: ir.Value) -> Node | None:
        """A value from outside the root gets a node when it is first used."""
        node = self._places.get(value.op or value)
        if node is None and not self._root.contains(value):
            node = self._node(self.top, "argument", self._names[value], str(value.type))
            self._places[value.op or value] = node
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
            self._keep_in_order(block, ops)

    def _keep_in_order(self, block: ir.Block, ops: list[ir.Op]) -> None:
        """Put a block's label or op above what is in it, and its terminator below."""
        places = self._places
        above = places.get(block) or (places.get(block.parent) if block.parent else None)
        below = places.get(ops[-1]) if ops[-1].is_terminator else None
        for argument in block.arguments:
            if places[argument] is not above:
                self._link(above, places[argument], "order")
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
