"""Sharing one block among those that do the same, with arguments for where they differ."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define import Branch
from irkit.rewrite.steps import step

if TYPE_CHECKING:
    from collections.abc import Hashable

    from irkit import ir


def _shape(block: ir.Block) -> Hashable | None:
    """All but the values from outside, or None if the block cannot stand in for another."""
    if block in block.successors:
        return None  # its own branch would pass values that the other blocks cannot see
    local: dict[ir.Value, int] = {argument: i for i, argument in enumerate(block.arguments)}
    rows: list[Hashable] = []
    for op in block:
        if any(not region.is_empty for region in op.regions):
            return None
        operands = tuple([local.get(value, value.type) for value in op.operands])
        rows.append((type(op), frozenset(op.attributes.items()), operands, op.successors))
        for result in op.results:
            local[result] = len(local)
    if any(user.block is not block for value in local for user in value.users):
        return None
    return len(block.arguments), tuple([value.type for value in local]), tuple(rows)


def _is_entered_by_branches(block: ir.Block) -> bool:
    return all(isinstance(branch, Branch) for branch, _ in block.incoming)


@step
def merge_equal_blocks(owner: ir.Op | None, blocks: list[ir.Block]) -> None:
    """Blocks that differ only in values from outside become one, which is passed those values."""
    kept = blocks[0]
    added: dict[tuple[ir.Value, ...], ir.Value] = {}
    for ops in zip(*blocks, strict=True):
        for position, values in enumerate(zip(*[op.operands for op in ops], strict=True)):
            if values[0].block is not kept and len(set(values)) > 1:
                if values not in added:
                    added[values] = kept.add_argument(values[0].type)
                ops[0].set_operand(position, added[values])
    for number, block in enumerate(blocks):
        for branch, edge in block.incoming:
            assert isinstance(branch, Branch)
            branch.forward(edge, [*branch.forwarded(edge), *[values[number] for values in added]])
            branch.set_successors([*branch.successors[:edge], kept, *branch.successors[edge + 1 :]])
    for block in blocks[1:]:
        block.erase()


@step
def drop_uniform_arguments(owner: ir.Op | None, block: ir.Block) -> None:
    """An argument that gets the same value along every edge is replaced by that value."""
    edges = [(branch, edge) for branch, edge in block.incoming if isinstance(branch, Branch)]
    columns = zip(*[branch.forwarded(edge) for branch, edge in edges], strict=True)
    uniform = {i: values[0] for i, values in enumerate(columns) if len(set(values)) == 1}
    if not uniform:
        return
    for branch, edge in edges:
        branch.forward(edge, [v for i, v in enumerate(branch.forwarded(edge)) if i not in uniform])
    for position, value in uniform.items():
        block.arguments[position].replace_uses(value)
    block.erase_arguments(uniform)


def _merge_once(region: ir.Region) -> bool:
    alike: dict[Hashable, list[ir.Block]] = {}
    for block in filter(_is_entered_by_branches, region.blocks[1:]):
        if (shape := _shape(block)) is not None:
            alike.setdefault(shape, []).append(block)
    merged = False
    for shape, blocks in alike.items():
        # An earlier merge may have changed where these branch to, and with what.
        if len(blocks) > 1 and all(_shape(block) == shape for block in blocks):
            merge_equal_blocks(region.parent, blocks)
            merged = True
    return merged


def merge_blocks(region: ir.Region) -> None:
    """The region must have no unreachable blocks."""
    while _merge_once(region):
        pass
    for block in filter(_is_entered_by_branches, region.blocks[1:]):
        drop_uniform_arguments(region.parent, block)
