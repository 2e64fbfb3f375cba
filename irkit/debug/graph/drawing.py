"""Draws as much of an op as Graphviz can lay out in time."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.graph.dot import to_digraph
from irkit.debug.graph.layout import LayoutError, to_svg
from irkit.debug.graph.model import Graph
from irkit.ir.bulk import bulk_work

if TYPE_CHECKING:
    from collections.abc import Mapping

    import graphviz

    from irkit import ir

_SMALLEST_BUDGET = 10


class Drawing(NamedTuple):
    graph: Graph
    digraph: graphviz.Digraph
    svg: str


def draw(
    op: ir.Op, budget: int = 200, wishes: Mapping[int, bool] | None = None, seconds: float = 3
) -> Drawing:
    """Draw about `budget` ops. If that takes more than `seconds`, draw a quarter as many."""
    while True:
        with bulk_work():
            graph = Graph(op, budget, wishes)
            digraph = to_digraph(graph)
        try:
            return Drawing(graph, digraph, to_svg(digraph.source, seconds))
        except LayoutError:
            budget = min(budget, len(graph.nodes)) // 4
            if budget < _SMALLEST_BUDGET:
                raise
