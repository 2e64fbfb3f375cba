"""Keeps one copy of each constant, at the top of its function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.rewrite.steps import step

if TYPE_CHECKING:
    from irkit import ir


@step
def reuse_constant(op: ir.Op, existing: ir.Op) -> None:
    """A constant that the function already has is not made again."""
    op.replace_with(existing.results)


@step
def hoist_constant(op: ir.Op, entry: ir.Block) -> None:
    """Constants go to the top of the function."""
    entry.insert(op, entry.first)


def constant_key(op: ir.Op) -> tuple[object, ...]:
    """What two constants share if one can stand for the other."""
    held = map(op._attributes.get, op.declaration.attribute_keys)
    return type(op), op._results[0]._type, *held


class ConstantPool:
    def __init__(self, root: ir.Op) -> None:
        self._root = root
        self._constants: dict[tuple[object, ...], ir.Op] = {}
        self._pooled: set[ir.Op] = set()
        self._entries: dict[ir.Block, ir.Block] = {}

    def _entry(self, block: ir.Block) -> ir.Block:
        """The first block of the nearest region that may be isolated."""
        climbed = []
        while block not in self._entries:
            climbed.append(block)
            owner, region = block.parent, block.region
            assert owner is not None and region is not None
            if (
                owner.is_isolated
                or not owner.is_registered
                or owner is self._root
                or not owner.block
            ):
                self._entries[block] = region.entry
            else:
                block = owner.block
        self._entries.update(dict.fromkeys(climbed, self._entries[block]))
        return self._entries[block]

    def adopt(self, op: ir.Op) -> bool:
        """Pool a constant op. False if it was a repeat, and is gone."""
        block = op._parent
        assert block is not None
        entry = self._entries.get(block) or self._entry(block)
        if (existing := self._constants.setdefault((entry, constant_key(op)), op)) is not op:
            reuse_constant(op, existing)
            return False
        if block is not entry or not (op._prev is None or op._prev in self._pooled):
            hoist_constant(op, entry)
        self._pooled.add(op)
        return True
