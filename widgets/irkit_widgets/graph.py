"""The graph of an op, to pan and zoom."""

from __future__ import annotations

from base64 import b64encode
from html import escape
from typing import TYPE_CHECKING, Any

import traitlets

from irkit.debug.graph import draw
from irkit.debug.graph.model import Cluster
from irkit.debug.wording import count, shorten
from irkit_widgets.rows import MAX_COLUMNS
from irkit_widgets.view import View, assets

if TYPE_CHECKING:
    from collections.abc import Iterator

    import graphviz

    from irkit import ir


def _tooltips(cluster: Cluster) -> Iterator[tuple[str, str]]:
    for member in cluster.members:
        if isinstance(member, Cluster):
            yield member.id, shorten(member.title, MAX_COLUMNS)
            yield from _tooltips(member)
        else:
            yield member.id, shorten(f"{member.text}\n{member.detail}".strip(), MAX_COLUMNS)


class GraphView(View):
    _esm, _css = assets("graph")
    requests = ("_toggle",)

    opened: traitlets.Dict[int, bool] = traitlets.Dict(
        help="Ops to open (True) or collapse (False), by `op.id`."
    )
    _picture = traitlets.Dict().tag(sync=True)

    def __init__(self, op: ir.Op, max_ops: int = 200) -> None:
        if max_ops < 1:
            raise ValueError(f"max_ops must be at least 1, but is {max_ops}")
        self._op, self._max_ops = op, max_ops
        super().__init__()
        self._draw()

    @property
    def digraph(self) -> graphviz.Digraph:
        return self._drawing.digraph

    @property
    def svg(self) -> str:
        return self._drawing.svg

    @traitlets.observe("opened")
    def _draw(self, _: Any = None) -> None:
        self._drawing = draw(self._op, self._max_ops, self.opened)
        graph = self._drawing.graph
        self._picture = {
            "svg": self.svg,
            "summary": self._summary(),
            "tooltips": dict(_tooltips(graph.top)),
            "toggles": {name: op_id for name, (op_id, _) in graph.toggles.items()},
            "hasBranches": any(edge.kind in ("control", "back") for edge in graph.edges),
        }

    def _toggle(self, name: str) -> None:
        op_id, is_open = self._drawing.graph.toggles[name]
        self.opened = {**self.opened, op_id: not is_open}

    def _summary(self) -> str:
        graph = self._drawing.graph
        edges = sum(edge.kind != "order" for edge in graph.edges)
        hidden = f", {count(graph.hidden, 'op')} collapsed" if graph.hidden else ""
        return f"{count(len(graph.nodes), 'node')}, {count(edges, 'edge')}{hidden}"

    def fallbacks(self) -> dict[str, str]:
        """An untrusted notebook drops an inline `<svg>`, but keeps an image."""
        text = f"graph of {self._op.name}: {self._summary()}"
        address = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        image = f'<img alt="{escape(text)}" style="max-width:100%" src="{address}">'
        return {"text/plain": text, "text/html": image}
