"""Writes a graph as a `graphviz.Digraph`."""

from __future__ import annotations

import html
import math
from typing import TYPE_CHECKING

import graphviz

from irkit.present.graph.diagram import Cluster
from irkit.support.wording import count, shorten

if TYPE_CHECKING:
    from irkit.present.graph.diagram import Diagram, Node

_LABEL_WIDTH = 44
_CODE_WIDTH = 64
_INK, _MUTED, _FLOW = "#1f2328", "#6e7781", "#c46a12"
# Graphviz knows the metrics of Courier without asking the host, and most code fonts share them.
_FONT = {"fontname": "Courier", "fontsize": "12", "fontcolor": _INK}

_NODES = {
    "op": {"fillcolor": "#f3edfb", "color": "#9458d8"},
    "head": {"fillcolor": "#f3edfb", "color": "#9458d8", "penwidth": "1.6"},
    "constant": {"fillcolor": "#f6f8fa", "color": "#afb8c1"},
    "effect": {"fillcolor": "#e5f4f3", "color": "#11908a", "style": "filled"},
    "terminator": {"fillcolor": "#fbf0e4", "color": _FLOW},
    "block": {"fillcolor": "#fbf0e4", "color": _FLOW, "style": "filled", "penwidth": "1.6"},
    "argument": {"fillcolor": "#e8f1fb", "color": "#2b7fd4"},
    "code": {"fillcolor": "#f6f8fa", "color": "#8c959f", "style": "filled", "margin": "0.12,0.08"},
    "more": {"fillcolor": "#e8f1fb", "color": "#2b7fd4", "style": "rounded,filled,dashed"},
    "closed": {
        "fillcolor": "#f6f8fa",
        "color": _MUTED,
        "shape": "box3d",
        "style": "filled",
        "margin": "0.18,0.12",
    },
}
_ORIGIN = {"fillcolor": "#fbeeb8", "color": _INK, "penwidth": "3"}
_CARRIED = {"color": "#2b7fd4", "penwidth": "1.6"}
_BRANCH = {"color": _FLOW, "penwidth": "1.8", "style": "dashed"}
_EDGES = {
    "data": {"weight": "2"},
    "far": {"color": "#c5ccd3"},
    "carried": {**_CARRIED, "weight": "2"},
    "around": {**_CARRIED, "dir": "back"},
    "control": {**_BRANCH, "weight": "12"},
    "back": {**_BRANCH, "dir": "back"},
    "call": {},
    "mention": {"style": "dotted", "penwidth": "1.8"},
    "order": {"style": "invis", "weight": "2"},
}


def _clip(text: str, width: int) -> str:
    return "".join([c if c.isprintable() else "?" for c in shorten(text, width)])


def code_lines(node: Node) -> list[str]:
    """The lines of a `code` node, as they are drawn."""
    return [_clip(line, _CODE_WIDTH) for line in node.text.split("\n")]


def _escape(text: str) -> str:
    """Graphviz expands both entities and backslash escapes in a label."""
    return html.escape(text).replace("\\", "\\\\")


def _label(*lines: str) -> str:
    return "\\n".join([_escape(_clip(line, _LABEL_WIDTH)) for line in lines if line])


def _node_label(node: Node) -> str:
    if node.kind == "code":
        return "".join([_escape(line) + "\\l" for line in code_lines(node)])
    return _label(node.text, node.detail)


def _fill(dot: graphviz.Digraph, cluster: Cluster, origin: str | None) -> None:
    for member in cluster.members:
        if not isinstance(member, Cluster):
            style = {"id": member.id, "class": member.kind, **_NODES[member.kind]}
            if member.id == origin:
                style |= {"class": f"{member.kind} origin", **_ORIGIN}
            dot.node(member.id, _node_label(member), **style)
            continue
        inner = graphviz.Digraph(member.id)
        inner.attr(id=member.id, label=_label(member.title), labeljust="l", margin="10")
        inner.attr(style="rounded,filled", color="#afb8c1", fillcolor="#8080800d")
        inner.attr(**{"class": member.kind})
        _fill(inner, member, origin)
        dot.subgraph(inner)


def _nodes_in(member: Node | Cluster) -> list[Node]:
    if isinstance(member, Cluster):
        return [node for inner in member.members for node in _nodes_in(inner)]
    return [member]


def _stack(dot: graphviz.Digraph, graph: Diagram) -> None:
    """Make a grid of unconnected parts with invisible edges, since `pack` loses edge labels."""
    linked = {end for edge in graph.edges for end in edge[:2]}
    loose = [m for m in graph.top.members if isinstance(m, Cluster) or m.id not in linked]
    parts = list(filter(None, map(_nodes_in, loose)))
    columns = max(math.isqrt(len(parts)), 3)
    for above, below in zip(parts, parts[columns:], strict=False):
        dot.edge(above[-1].id, below[0].id, style="invis")


def to_digraph(graph: Diagram, caption: str = "") -> graphviz.Digraph:
    dot = graphviz.Digraph(
        "ir",
        graph_attr={**_FONT, "nodesep": "0.22", "ranksep": "0.36", "pad": "0.1"},
        node_attr={
            **_FONT,
            "shape": "box",
            "style": "rounded,filled",
            "height": "0.3",
            "margin": "0.12,0.05",
        },
        edge_attr={**_FONT, "fontsize": "11", "color": "#8c959f", "arrowsize": "0.6"},
    )
    has_labels = any(graph.edges.values())
    if len(graph.top.members) > 1 and not (has_labels or graph.left_out or caption):
        dot.attr(pack="14", packmode="array_tu")  # functions in a grid, not in one long row
    if len(graph.nodes) > 100:
        dot.attr(nslimit="2", nslimit1="2")
    if any(edge.kind in ("call", "mention") for edge in graph.edges):
        dot.attr(rankdir="LR")  # names are wide, and a function may call many
    _fill(dot, graph.top, graph.origin)
    if has_labels and not graph.left_out:
        _stack(dot, graph)
    if caption:  # after the clusters, which would inherit it
        notes = [count(graph.dropped, "long edge")] * bool(graph.dropped) + graph.left_out
        caption += f"\nNot drawn: {', '.join(notes)}" * bool(notes)
        lines = [_escape(_clip(line, 2 * _CODE_WIDTH)) for line in caption.split("\n")]
        dot.attr(label="\\n".join(lines), labelloc="t")
    for (tail, head, kind), labels in graph.edges.items():
        # Loops are laid out as if they went forward, which keeps blocks in reading order.
        ends = (head, tail) if kind in ("back", "around") else (tail, head)
        label = _label(f" {shorten(', '.join(labels), 20)} ") if labels else None
        dot.edge(*ends, label, **{"class": kind}, **_EDGES[kind])
    return dot
