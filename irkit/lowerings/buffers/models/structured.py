"""The ops of linalg, which take memrefs as they take tensors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import linalg
from irkit.dialects.linalg.maps import loops_in, shape_of
from irkit.lowerings.buffers.interface import Accesses, destination_accesses
from irkit.lowerings.buffers.tables import accesses, lowerings
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.rewriter import BufferRewriter


def _sweeping_loop(expr: ir.AffineExpr, size: int, ranges: list[int]) -> int | None:
    """The loop that takes an index over all of a dimension, forwards or backwards."""
    if isinstance(expr, ir.AffineDim):
        return expr.position
    for loop in loops_in(expr):
        if ranges[loop] == size > 0 and expr is ir.AffineDim(loop) * -1 + (size - 1):
            return loop
    return None


def _overwrites_all(op: linalg.Structured, position: int) -> bool:
    """Whether the loops are sure to reach every element of an init."""
    map, shape = op.indexing_maps[position], shape_of(op.operands[position])
    if map.is_identity:
        return True
    ranges = op.loop_ranges()
    moving = [(expr, size) for expr, size in zip(map.results, shape, strict=True) if size != 1]
    loops = {_sweeping_loop(expr, size, ranges) for expr, size in moving} - {None}
    return len(loops) == len(moving) and all(n > 0 or i in loops for i, n in enumerate(ranges))


@accesses.add
def loop_nest(op: linalg.Structured, flow: Flow) -> Accesses:
    inits, maps = op.init_positions(), op.indexing_maps
    unread = [
        position
        for position in range(len(op.operands))
        if not op.reads(position) and (position not in inits or _overwrites_all(op, position))
    ]
    is_parallel = "reduction" not in op.iterator_types
    elementwise = [i for i, map in enumerate(maps) if is_parallel and map.is_identity]
    return Accesses(destination_accesses(op, unread), elementwise)


@accesses.add
def softmax(op: linalg.Softmax, flow: Flow) -> Accesses:
    return Accesses(destination_accesses(op, unread=op.init_positions()))


@lowerings.add
def compute_in_place(op: linalg.Structured | linalg.Softmax, rewriter: BufferRewriter) -> Rewrite:
    """The op writes into the buffers of its inits, and has no results."""
    return rewriter.write_in_place(op, op.tied_positions())
