"""Clean-ups of regions with several blocks, which no pattern on one op could do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Branch, is_dead, is_removable
from irkit.define.traits import KeepsBlocks
from irkit.ir.dominance import reverse_postorder
from irkit.rewrite.steps import step

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence


def ops_in(node: ir.Op | ir.Block) -> list[ir.Op]:
    """At any depth and in post-order, so an op ends its own list."""
    ops = node.ops if isinstance(node, ir.Block) else [node]
    return [nested for op in ops for nested in op.walk("post")]


def branching_regions(ops: Iterable[ir.Op]) -> list[ir.Region]:
    return [r for op in ops if op._regions for r in op._regions if r._first is not r._last]


@step
def erase_dead_op(op: ir.Op) -> None:
    """An op with no effects whose results are unused is erased."""
    op.erase()


@step
def erase_unreachable_blocks(owner: ir.Op | None, region: ir.Region) -> int:
    """A block that no path from the entry reaches is erased.

    It returns how many there were.
    """
    if isinstance(owner, KeepsBlocks):
        return 0
    reachable = set(reverse_postorder(region))
    unreachable = [block for block in region if block not in reachable]
    for block in unreachable:
        block.erase()
    return len(unreachable)


def _trace_needs(ops: Sequence[ir.Op]) -> tuple[set[ir.Value], list[ir.Op]]:
    """The values that are needed by the ops that must stay, and the ops that need not stay.

    Passing a value to a dead argument does not count.
    """
    live: set[ir.Value] = set()
    passed: dict[ir.Value, list[ir.Value]] = {}
    staying: set[ir.Op] = set()
    idle: dict[ir.Op, None] = {}
    for op in reversed(ops):  # which finds most ops needed by the time it comes to them
        if op._successors:
            live.update(_needs_of_branch(op, passed))
        elif not live.isdisjoint(op._results) or not is_removable(op, staying):
            live.update(op._operands)
        else:
            idle[op] = None
    pending = list(live)
    while pending:
        value = pending.pop()
        if value.op in idle:
            del idle[value.op]
            needed: Sequence[ir.Value] = value.op._operands
        elif not (needed := passed.pop(value, ())):
            continue
        pending += needed
        live.update(needed)
    return live, list(idle)[::-1]


def _needs_of_branch(op: ir.Op, passed: dict[ir.Value, list[ir.Value]]) -> list[ir.Value]:
    """What it needs whichever arguments are live. What it gives to each is added to `passed`."""
    if not isinstance(op, Branch):
        return [*op._operands, *[value for to in op._successors for value in to._arguments]]
    needed = dict.fromkeys(op._operands, 0)
    for value in op._operands:
        needed[value] += 1
    for position, successor in enumerate(op._successors):
        if successor._arguments:
            for argument, value in zip(successor._arguments, op.forwarded(position), strict=False):
                passed.setdefault(argument, []).append(value)
                needed[value] -= 1
    return [value for value, count in needed.items() if count]


@step
def erase_dead_values(root: ir.Op, ops: Sequence[ir.Op], regions: Sequence[ir.Region]) -> None:
    """Block arguments and ops that only feed one another are erased."""
    live, doomed = _trace_needs(ops)
    blocks = [block for region in regions for block in region.blocks[1:]]
    dead = {
        b: {i for i, a in enumerate(b._arguments) if a not in live} for b in blocks if b._arguments
    }
    for block, positions in dead.items():
        for branch, edge in block.incoming if positions else ():
            assert isinstance(branch, Branch)
            branch.forward(
                edge, [v for i, v in enumerate(branch.forwarded(edge)) if i not in positions]
            )
    for op in doomed:
        op.drop_uses()
    for op in reversed(doomed):
        op.erase()
    for block, positions in dead.items():
        if positions:
            block.erase_arguments(positions)


def simplify_regions(root: ir.Op, walk: Callable[[], list[ir.Op]]) -> None:
    """`walk` gives the ops inside `root` that are worth a look, in pre-order."""
    ops = walk()
    if not (regions := branching_regions([root, *ops])):
        staying: set[ir.Op] = set()
        for op in reversed(ops):
            if is_dead(op, staying):
                erase_dead_op(op)
        return
    if sum([erase_unreachable_blocks(region.parent, region) for region in regions]):
        ops = walk()
        regions = branching_regions([root, *ops])
    erase_dead_values(root, ops, regions)
