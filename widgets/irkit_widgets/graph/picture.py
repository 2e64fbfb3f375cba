"""A drawing as `picture.js` takes it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.present.graph.diagram import Cluster
from irkit.present.graph.dot import code_lines
from irkit.present.graph.search import written_names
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


def _with_origins(graph: Diagram) -> dict[str, str]:
    """Tooltips, with what the user's file calls each thing, and the line of their program."""
    tooltips = dict(_tooltips(graph.top))
    for name, subject in graph.subjects.items():
        if graph.name_of(subject) != name:
            continue
        words = set(re.split(r"[\s,:(]", tooltips[name]))
        if written := [word for word in written_names(subject) if word not in words]:
            tooltips[name] += shorten(f"\n{', '.join(written)} in the source", MAX_COLUMNS)
        op = subject.op if isinstance(subject, ir.Value) else subject
        if isinstance(op, ir.Op) and op.program_line:
            tooltips[name] += f"\nfrom {op.program_line}"
    return tooltips


def summary(graph: Diagram) -> str:
    edges = sum(edge.kind != "order" for edge in graph.edges)
    hidden = f", {count(graph.hidden, 'op')} collapsed" if graph.hidden else ""
    dropped = f", {count(graph.dropped, 'more edge')} not drawn" if graph.dropped else ""
    beyond = "".join([f", {text} not drawn" for text in graph.left_out])
    return f"{count(len(graph.nodes), 'node')}, {count(edges, 'edge')}{hidden}{dropped}{beyond}"


def picture(drawing: Drawing) -> dict[str, Any]:
    graph = drawing.graph
    code = [node for node in graph.nodes if node.kind == "code"]
    return {
        "svg": drawing.svg,
        "summary": summary(graph),
        "tooltips": _with_origins(graph),
        "toggles": {name: op_id for name, (op_id, _) in graph.toggles.items()},
        "code": {node.id: list(map(highlight, code_lines(node))) for node in code},
        "edgeKinds": sorted({edge.kind for edge in graph.edges}),
    }
