"""Draws as much of an op as Graphviz can lay out in time."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit.ir.bulk import deep_recursion
from irkit.present.graph.calls import CallGraph
from irkit.present.graph.control import ControlFlow
from irkit.present.graph.diagram import Diagram, LeftOut
from irkit.present.graph.dot import to_digraph
from irkit.present.graph.layout import LayoutError, to_svg
from irkit.present.graph.model import Graph
from irkit.present.graph.selection import Outlook
from irkit.present.graph.slices import Slice

if TYPE_CHECKING:
    from collections.abc import Mapping

    import graphviz

    from irkit import ir

Kind = Literal["data", "control", "calls"]

_SMALLEST_BUDGET = 10
_MAX_CALLS = 250
"""Calls cross far more than data flow does, and a few hundred can take seconds."""


class Drawing(NamedTuple):
    graph: Diagram
    digraph: graphviz.Digraph
    svg: str


def _diagram(
    kind: Kind, op: ir.Op, budget: int, wishes: Mapping[int, bool] | None, outlook: Outlook
) -> tuple[Diagram, bool]:
    """And whether Graphviz will be quick with it."""
    left_out, room = list[LeftOut](), budget
    if isinstance(outlook.only, Slice):
        members, left_out = outlook.only.window(budget, outlook.pinned)
        outlook, room = replace(outlook, only=members), len(members)
    if kind == "calls":
        graph: Diagram = CallGraph(op, room, outlook)
        is_quick = len(graph.edges) <= max(_MAX_CALLS, budget)
    else:
        if kind == "control":  # a line costs less than a node
            graph = ControlFlow(op, 2 * room, wishes, outlook)
        else:
            graph = Graph(op, room, wishes, outlook)
        # Branches are never dropped, so many long ones, as to a common exit, take smaller pages.
        is_quick = sum(graph.crossed_ranks().values()) <= outlook.max_crossed_ranks
    for part in left_out:
        graph.add_left_out(part, kind == "calls")
    if outlook.origin is not None:
        graph.origin = graph.name_of(outlook.origin)
    return graph, is_quick


def draw(
    op: ir.Op,
    budget: int = 200,
    wishes: Mapping[int, bool] | None = None,
    seconds: float = 3,
    *,
    kind: Kind = "data",
    outlook: Outlook | None = None,
    caption: str = "",
) -> Drawing:
    """Draw about `budget` ops. If that takes more than `seconds`, draw a quarter as many."""
    while True:
        with deep_recursion():
            graph, is_quick = _diagram(kind, op, budget, wishes, outlook or Outlook())
            if not is_quick and budget >= _SMALLEST_BUDGET:
                budget //= 2
                continue
            digraph = to_digraph(graph, caption)
        try:
            return Drawing(graph, digraph, to_svg(digraph.source, seconds))
        except LayoutError:
            budget = min(budget, len(graph.nodes)) // 4
            if budget < _SMALLEST_BUDGET:
                raise
