"""A drawing as `picture.js` takes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.present.graph.diagram import Cluster
from irkit.present.graph.dot import code_lines
from irkit.support.wording import count, shorten
from irkit_widgets.base.rows import MAX_COLUMNS, highlight

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.present.graph import Drawing
    from irkit.present.graph.diagram import Diagram


def _tooltips(cluster: Cluster) -> Iterator[tuple[str, str]]:
    for member in cluster.members:
        if isinstance(member, Cluster):
            yield member.id, shorten(member.title, MAX_COLUMNS)
            yield from _tooltips(member)
        elif member.kind == "code":
            for number, line in enumerate(member.text.split("\n")):
                yield f"{member.id}.{number}", shorten(line.strip(), MAX_COLUMNS)
        else:
            yield member.id, shorten(f"{member.text}\n{member.detail}".strip(), MAX_COLUMNS)


def summary(graph: Diagram) -> str:
    edges = sum(edge.kind != "order" for edge in graph.edges)
    hidden = f", {count(graph.hidden, 'op')} collapsed" if graph.hidden else ""
    dropped = f", {count(graph.dropped, 'more edge')} not drawn" if graph.dropped else ""
    return f"{count(len(graph.nodes), 'node')}, {count(edges, 'edge')}{hidden}{dropped}"


def picture(drawing: Drawing) -> dict[str, Any]:
    graph = drawing.graph
    code = [node for node in graph.nodes if node.kind == "code"]
    return {
        "svg": drawing.svg,
        "summary": summary(graph),
        "tooltips": dict(_tooltips(graph.top)),
        "toggles": {name: op_id for name, (op_id, _) in graph.toggles.items()},
        "code": {node.id: list(map(highlight, code_lines(node))) for node in code},
        "edgeKinds": sorted({edge.kind for edge in graph.edges}),
    }
