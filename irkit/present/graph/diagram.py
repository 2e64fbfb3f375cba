"""Nodes, edges and clusters, and the parts of the IR that they stand for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.define.symbols import Function
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

Subject = ir.Op | ir.Value | ir.Block
NodeKind = Literal[
    "op", "constant", "effect", "terminator", "argument", "block", "head", "closed", "code", "more"
]
EdgeKind = Literal[
    "data", "far", "carried", "around", "control", "back", "call", "mention", "order"
]
"""`far` is data flow between the blocks of a region, and `back` a branch to an earlier block.
`carried` hands a value into or out of a region, and `around` back for a loop's next trip.
`mention` takes a function's address. `order` is not drawn: it keeps a block together."""

MAX_CROSSED_RANKS = 1200
_MAX_STUB_EDGES = 6


class Node(NamedTuple):
    id: str
    kind: NodeKind
    text: str
    """Several lines in a `code` node."""
    detail: str = ""
    """The result types, or how much is hidden."""


class Edge(NamedTuple):
    tail: str
    head: str
    kind: EdgeKind


class LeftOut(NamedTuple):
    """The ops of a slice that are not drawn, on one side of those that are."""

    ops: list[ir.Op]
    """The nearest is first."""
    are_sources: bool
    are_all: bool
    """False if the slice has not been followed to its end."""
    neighbours: list[Subject]


@dataclass
class Cluster:
    id: str
    kind: Literal["regions", "block"]
    title: str = ""
    members: list[Node | Cluster] = field(default_factory=list)


class Diagram:
    """A name is the id of a node or cluster, or `n3.1` for line 1 of the `code` node `n3`."""

    def __init__(self, sizes: Mapping[ir.Op, int]) -> None:
        self._sizes = sizes
        self.top = Cluster("top", "regions")
        self.nodes: list[Node] = []
        self.edges: dict[Edge, list[str]] = {}
        """With their labels."""
        self.subjects: dict[str, Subject] = {}
        """By name, in the order of the text. A stand-in for ops left out has the nearest one."""
        self.toggles: dict[str, tuple[int, bool]] = {}
        """For each node or cluster that opens or closes an op: its id, and whether it is open."""
        self.hidden = 0
        """How many ops are left out."""
        self.dropped = 0
        """How many edges are left out to keep the layout quick."""
        self.origin: str | None = None
        """The name of what a slice starts from."""
        self.left_out: list[str] = []
        """What a slice has beyond the picture, in words."""
        self._homes: dict[Subject, str] = {}
        self._clusters = 0

    def name_of(self, subject: Subject) -> str | None:
        """None unless it is drawn itself."""
        return self._homes.get(subject)

    def nearest_name(self, subject: Subject) -> str | None:
        """What is hidden is marked at the nearest thing around it."""
        op = op_of(subject)
        block = [subject.block] if isinstance(subject, ir.BlockArgument) else []
        around = [subject, *block, *([op, *op.ancestors()] if op else [])]
        return next(filter(None, map(self._homes.get, around)), None)

    def add_left_out(self, part: LeftOut, are_calls: bool) -> None:
        """Stand in for it, with edges from or to the ops at which the slice is cut."""
        noun = ("callee", "caller") if are_calls else ("dependent op", "source op")
        text = count(len(part.ops), f"more {noun[part.are_sources]}")
        text = "at least " * (not part.are_all) + text
        self.left_out.append(text)
        nodes = {node.id: node for node in self.nodes}
        stub = self._node(self.top, "more", text)
        self.subjects[stub.id] = part.ops[0]
        near = dict.fromkeys([nodes.get(self.nearest_name(x) or "") for x in part.neighbours])
        for node in list(near)[:_MAX_STUB_EDGES]:
            tail, head = (stub, node) if part.are_sources else (node, stub)
            self._link(tail, head, "call" if are_calls else "data")

    def _stand_for(self, name: str, subject: Subject) -> None:
        self.subjects[name], self._homes[subject] = subject, name

    def _node(
        self,
        into: Cluster,
        kind: NodeKind,
        text: str,
        detail: str = "",
        subject: Subject | None = None,
    ) -> Node:
        node = Node(f"n{len(self.nodes)}", kind, text, detail)
        self.nodes.append(node)
        into.members.append(node)
        if subject is not None:
            self._stand_for(node.id, subject)
        return node

    def _cluster(self, into: Cluster, kind: Literal["regions", "block"], title: str) -> Cluster:
        self._clusters += 1
        cluster = Cluster(f"cluster{self._clusters}", kind, title)
        into.members.append(cluster)
        return cluster

    def _more(self, into: Cluster, ops: Sequence[ir.Op], is_earlier: bool) -> Node | None:
        """Stand in for the ops before or after those that are drawn."""
        if not ops:
            return None
        size = len(ops) + sum([self._sizes[op] - 1 for op in ops if op._regions])
        self.hidden += size
        word = "earlier" if is_earlier else "more"
        if all(isinstance(op, Function) for op in ops):
            text = count(len(ops), f"{word} function")
        else:
            text = count(size, f"{word} op")
        node = self._node(into, "more", text)
        self.subjects[node.id] = ops[-1 if is_earlier else 0]
        return node

    def _link(self, tail: Node | None, head: Node | None, kind: EdgeKind, label: str = "") -> None:
        if (
            tail
            and head
            and (tail is not head or kind not in ("data", "far", "carried", "around", "order"))
        ):
            labels = self.edges.setdefault(Edge(tail.id, head.id, kind), [])
            labels += [label] * bool(label)

    def crossed_ranks(self) -> dict[Edge, int]:
        """Graphviz gives an edge a hidden node in each rank that it crosses, and time follows."""
        position = {node.id: number for number, node in enumerate(self.nodes)}
        forward = [edge for edge in self.edges if position[edge.tail] < position[edge.head]]
        ranks = dict.fromkeys(position, 0)
        for tail, head, _ in sorted(forward, key=lambda edge: position[edge.head]):
            ranks[head] = max(ranks[head], ranks[tail] + 1)
        spanning = forward + [edge for edge in self.edges if edge.kind == "around"]
        return {edge: max(abs(ranks[edge.head] - ranks[edge.tail]) - 1, 0) for edge in spanning}

    def _drop_longest_edges(self, limit: int) -> None:
        crossed = self.crossed_ranks()
        total = sum(crossed.values())
        for edge in sorted(crossed, key=lambda e: (e.kind in ("carried", "around"), -crossed[e])):
            if total > limit and crossed[edge] and edge.kind != "control":
                total -= crossed[edge]
                self.dropped += edge.kind != "order"
                del self.edges[edge]


def op_of(subject: Subject) -> ir.Op | None:
    """The op that it is, that defines it, or that holds it."""
    owner = subject.owner if isinstance(subject, ir.Value) else subject
    return owner.parent if isinstance(owner, ir.Block) else owner
