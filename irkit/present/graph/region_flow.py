"""How control and values pass through the regions of an op, as far as that is known."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define.interfaces import Edge, Loop, RegionFlow

if TYPE_CHECKING:
    from irkit import ir


def region_edges(op: ir.Op) -> list[Edge]:
    """Empty if the op does not say."""
    try:
        edges = list(op.edges()) if isinstance(op, RegionFlow) else _loop_edges(op)
    except Exception:  # an invalid op must still be drawn
        return []
    if isinstance(op, RegionFlow):
        # An op need not list an entry that passes no values.
        entered = {edge.target for edge in edges}
        edges += [Edge(None, (), region, ()) for region in op.regions if region not in entered]
    # To enter an empty region, such as a missing `else`, is to skip the op.
    return [
        edge._replace(target=None) if edge.target is not None and edge.target.is_empty else edge
        for edge in edges
    ]


def _loop_edges(op: ir.Op) -> list[Edge]:
    if not isinstance(op, Loop) or len(op.regions) != 1 or not op.regions[0].has_one_block:
        return []
    body = op.regions[0]
    end, (inits, carried) = body.entry.terminator, op.carries()
    return [
        Edge(source, values, target, receivers)
        for source, values in ((None, inits), (end, end.operands))
        for target, receivers in ((body, carried), (None, op.results))
    ]


def region_title(op: ir.Op, position: int) -> str:
    """`then`, `body` or `case 2`."""
    if isinstance(op, RegionFlow) and (title := op.region_title(position)):
        return title
    fields = op.declaration.with_role("region")
    if len(fields) == len(op.regions):
        return fields[position].key.removesuffix("Region").removesuffix("_region")
    return f"region {position}"
