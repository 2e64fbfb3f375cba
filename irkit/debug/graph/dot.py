"""Writes a graph as a `graphviz.Digraph`."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import graphviz

from irkit.debug.graph.model import Cluster
from irkit.debug.wording import shorten

if TYPE_CHECKING:
    from irkit.debug.graph.model import Graph

_LABEL_WIDTH = 44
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
    "closed": {
        "fillcolor": "#f6f8fa",
        "color": _MUTED,
        "shape": "box3d",
        "style": "filled",
        "margin": "0.18,0.12",
    },
}
_BRANCH = {"color": _FLOW, "penwidth": "1.8", "style": "dashed"}
_EDGES = {
    "data": {"weight": "2"},
    "far": {"color": "#c5ccd3"},
    "control": {**_BRANCH, "weight": "12"},
    "back": {**_BRANCH, "dir": "back"},
    "order": {"style": "invis", "weight": "2"},
}


def _text(text: str) -> str:
    """Graphviz expands both entities and backslash escapes in a label."""
    printable = "".join([c if c.isprintable() else "?" for c in shorten(text, _LABEL_WIDTH)])
    return html.escape(printable).replace("\\", "\\\\")


def _label(*lines: str) -> str:
    return "\\n".join([_text(line) for line in lines if line])


def _fill(dot: graphviz.Digraph, cluster: Cluster) -> None:
    for member in cluster.members:
        if not isinstance(member, Cluster):
            style = {"id": member.id, "class": member.kind, **_NODES[member.kind]}
            dot.node(member.id, _label(member.text, member.detail), **style)
            continue
        inner = graphviz.Digraph(member.id)
        inner.attr(id=member.id, label=_label(member.title), labeljust="l", margin="10")
        inner.attr(style="rounded,filled", color="#afb8c1", fillcolor="#8080800d")
        inner.attr(**{"class": member.kind})
        _fill(inner, member)
        dot.subgraph(inner)


def to_digraph(graph: Graph) -> graphviz.Digraph:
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
        edge_attr={"color": "#8c959f", "arrowsize": "0.6"},
    )
    if len(graph.top.members) > 1:
        dot.attr(pack="14", packmode="array_tu")  # functions in a grid, not in one long row
    if len(graph.nodes) > 100:
        dot.attr(nslimit="2", nslimit1="2")
    _fill(dot, graph.top)
    for tail, head, kind in graph.edges:
        # Loops are laid out as if they went forward, which keeps blocks in reading order.
        ends = (head, tail) if kind == "back" else (tail, head)
        dot.edge(*ends, **{"class": kind}, **_EDGES[kind])
    return dot
