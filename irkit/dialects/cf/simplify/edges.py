"""Where a branch's edges lead, and where a block is entered from."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.dialects.cf.ops import Br

if TYPE_CHECKING:
    from irkit import ir
    from irkit.define import Branch


class Destination(NamedTuple):
    block: ir.Block
    arguments: tuple[ir.Value, ...]


def destination(op: Branch, position: int) -> Destination:
    return Destination(op.successors[position], tuple(op.forwarded(position)))


def only_edge_into(block: ir.Block | None) -> tuple[ir.Op, int] | None:
    """The branch and the successor's position, if no other edge leads to the block."""
    if block is None or len(block._users) != 1:
        return None
    edges = block.incoming
    return edges[0] if len(edges) == 1 else None


def past_empty_blocks(start: Destination) -> Destination:
    """Where control arrives after the blocks that only branch on, unless they form a cycle."""
    (block, arguments), seen = start, set()
    while type(jump := block.first) is Br:
        if any(user is not jump for argument in block.arguments for user in argument.users):
            break
        if block in seen:
            return start
        seen.add(block)
        passed: dict[ir.Value, ir.Value] = dict(zip(block.arguments, arguments, strict=True))
        block, arguments = jump.dest, tuple([passed.get(v, v) for v in jump.arguments])
    return Destination(block, arguments)
