"""The printer's names, given out only as far as they are used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.text.write import naming

if TYPE_CHECKING:
    from collections.abc import Iterator


class LazyNames(naming.Names):
    """Numbers a function as far as the region of the value or block that is asked for."""

    def __init__(self, root: ir.Op) -> None:
        self._scope = scope = naming.scope_of(root)
        self._under_way: dict[ir.Op, Iterator[None]] = {}
        # Numbers start afresh in each function only if the module has no values of its own.
        self._is_divisible = scope.is_symbol_table and not (
            any(block.arguments for region in scope.regions for block in region)
            or any(op.results for op in scope.children())
        )

    def __missing__(self, key: ir.Value | ir.Block) -> str:
        unit, owner = self._scope, key.owner if isinstance(key, ir.Value) else key
        op = owner.parent if isinstance(owner, ir.Block) else owner
        if self._is_divisible and op:
            unit = next((x for x in (op, *op.ancestors()) if x.parent is unit), unit)
        work = self._under_way.pop(unit, None) or naming.numbering(unit, self)
        for _ in work:
            if key in self:
                break
        self._under_way[unit] = work  # not if it was interrupted, which would have ended it
        return self.get(key) or super().__missing__(key)
