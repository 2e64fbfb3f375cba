"""How control and values pass through the regions of an op, as far as that is known."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define.interfaces import Edge, Loop, RegionBranch

if TYPE_CHECKING:
    from irkit import ir


def region_edges(op: ir.Op) -> list[Edge]:
    """Empty if the op does not say."""
    if isinstance(op, RegionBranch):
        # An op need not list an entry that passes no values.
        edges = list(op.edges())
        entered = {edge.target for edge in edges}
        edges += [Edge(None, (), region, ()) for region in op.regions if region not in entered]
        # To enter an empty region, such as a missing `else`, is to skip the op.
        return [
            edge._replace(target=None) if edge.target is not None and edge.target.is_empty else edge
            for edge in edges
        ]
    if not isinstance(op, Loop) or len(op.regions) != 1 or not op.regions[0].has_one_block:
        return []
    body = op.regions[0]
    end, (inits, carried) = body.entry.last, op.carries()
    if end is None:
        return []
    yielded = end.operands if carried else ()
    return [
        Edge(source, values, target, receivers)
        for source, values in ((None, inits), (end, yielded))
        for target, receivers in ((body, carried), (None, op.results))
    ]
