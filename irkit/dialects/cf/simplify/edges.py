"""Where a branch's edges lead, and where a block is entered from."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.dialects.cf.ops import Br

if TYPE_CHECKING:
    from irkit import ir
    from irkit.define import Branch

_LONGEST_DETOUR = 16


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


def only_jump(block: ir.Block) -> Br | None:
    """The branch that is all of a block, unless something else uses the block's arguments."""
    if type(jump := block._first) is not Br:
        return None
    for argument in block._arguments:
        if len(argument._users) > (jump in argument._users):
            return None
    return jump


def long_detour(block: ir.Block) -> list[Br]:
    """The jumps from a block on, if they are too many for `past_empty_blocks` and do end."""
    jumps: dict[Br, None] = {}
    while jump := only_jump(block):
        if jump in jumps:
            return []
        jumps[jump], block = None, jump.dest
    return list(jumps) if len(jumps) >= _LONGEST_DETOUR else []


def past_empty_blocks(start: Destination) -> Destination:
    """Where control arrives after the blocks that only branch on, unless they may be a cycle."""
    block, arguments = start
    for _ in range(_LONGEST_DETOUR):
        if (jump := only_jump(block)) is None:
            return Destination(block, arguments)
        passed: dict[ir.Value, ir.Value] = dict(zip(block.arguments, arguments, strict=True))
        block, arguments = jump.dest, tuple([passed.get(v, v) for v in jump.arguments])
    return start
