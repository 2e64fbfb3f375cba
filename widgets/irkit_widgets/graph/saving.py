"""A graph as a file."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.symbols import symbol_name
from irkit.present.graph import draw
from irkit.present.graph.calls import function_of, functions_in
from irkit.present.graph.diagram import op_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.present.graph.diagram import Subject
    from irkit.present.graph.drawing import Kind
    from irkit.present.graph.selection import Outlook
    from irkit.text.write.naming import Names

_MAX_OPS = 2000
_MAX_CROSSED_RANKS = 25_000
_SECONDS = 15


def whole_slice(
    root: ir.Op, kind: Kind, wishes: Mapping[int, bool], outlook: Outlook, title: str
) -> str:
    """A file is worth a longer wait than a click. It says what even that leaves out."""
    outlook = replace(outlook, pinned=None, max_crossed_ranks=_MAX_CROSSED_RANKS)
    return draw(root, _MAX_OPS, wishes, _SECONDS, kind=kind, outlook=outlook, caption=title).svg


def file_name(root: ir.Op, origin: Subject | None, names: Names, topic: str) -> str:
    """Such as `main-control.svg`, or `main-5-arith.addf-sources.svg` for a slice from `%5`."""
    op = None if origin is None else op_of(origin)
    functions = [function_of(op) or root] if op else functions_in(root)
    owner = functions[0] if len(functions) == 1 else root
    words = [symbol_name(owner) or "module"]
    if isinstance(origin, ir.Op) and origin is not owner:
        words += [*[names[result] for result in origin.results[:1]], origin.name]
    elif isinstance(origin, ir.Value | ir.Block):
        words.append(names[origin])
    safe = [re.sub(r"[^\w.]+", "_", word).strip("_.")[:60] for word in [*words, topic]]
    return "-".join(filter(None, safe)) + ".svg"
