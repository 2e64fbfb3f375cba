"""Draws as much of an op as Graphviz can lay out in time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit.ir.bulk import deep_recursion
from irkit.present.graph.calls import CallGraph
from irkit.present.graph.control import ControlFlow
from irkit.present.graph.diagram import MAX_CROSSED_RANKS
from irkit.present.graph.dot import to_digraph
from irkit.present.graph.layout import LayoutError, to_svg
from irkit.present.graph.model import Graph

if TYPE_CHECKING:
    from collections.abc import Mapping

    import graphviz

    from irkit import ir
    from irkit.present.graph.diagram import Diagram
    from irkit.present.graph.selection import Outlook

Kind = Literal["data", "control", "calls"]

_SMALLEST_BUDGET = 10
_MAX_CALLS = 250
"""Calls cross far more than data flow does, and a few hundred can take seconds."""


class Drawing(NamedTuple):
    graph: Diagram
    digraph: graphviz.Digraph
    svg: str


def _diagram(
    kind: Kind, op: ir.Op, budget: int, wishes: Mapping[int, bool] | None, outlook: Outlook | None
) -> Diagram:
    if kind == "calls":
        while len((calls := CallGraph(op, budget, outlook)).edges) > max(_MAX_CALLS, budget):
            budget //= 2
        return calls
    while True:
        if kind == "control":  # a line costs less than a node
            graph: Diagram = ControlFlow(op, 2 * budget, wishes, outlook)
        else:
            graph = Graph(op, budget, wishes, outlook)
        # Branches are never dropped, so many long ones, as to a common exit, take smaller pages.
        if sum(graph.crossed_ranks().values()) <= MAX_CROSSED_RANKS or budget < _SMALLEST_BUDGET:
            return graph
        budget //= 2


def draw(
    op: ir.Op,
    budget: int = 200,
    wishes: Mapping[int, bool] | None = None,
    seconds: float = 3,
    *,
    kind: Kind = "data",
    outlook: Outlook | None = None,
) -> Drawing:
    """Draw about `budget` ops. If that takes more than `seconds`, draw a quarter as many."""
    while True:
        with deep_recursion():
            graph = _diagram(kind, op, budget, wishes, outlook)
            digraph = to_digraph(graph)
        try:
            return Drawing(graph, digraph, to_svg(digraph.source, seconds))
        except LayoutError:
            budget = min(budget, len(graph.nodes)) // 4
            if budget < _SMALLEST_BUDGET:
                raise
