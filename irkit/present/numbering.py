"""The printer's names, given out a region at a time: in turns, or only as far as they are used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.text.write import naming

if TYPE_CHECKING:
    from collections.abc import Iterator


class _Stepwise(naming._Numbering):
    def regions(self, root: ir.Op) -> Iterator[None]:
        self.results(root)
        # Generic names run on from one region to the next, so they must come in MLIR's order.
        order, taken = 1 if self.generic else -1, self.taken
        pending = [(x, self.values, 0, self.conflicts, len(taken)) for x in root.regions[::order]]
        while pending:
            region, values, arguments, conflicts, in_scope = pending.pop()
            if not self.generic:
                self.values, self.arguments, self.conflicts = values, arguments, conflicts
                while len(taken) > in_scope:
                    taken.popitem()
            for inner in self.region(region)[::order]:
                pending.append((inner, self.values, self.arguments, self.conflicts, len(taken)))
            yield


def numbering(root: ir.Op, names: naming.Names, generic: bool = False) -> Iterator[None]:
    """Fills `names` with those of `naming.number`, and pauses after each region."""
    numberer = _Stepwise(generic)
    numberer.names = names
    return numberer.regions(root)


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
        work = self._under_way.pop(unit, None) or numbering(unit, self)
        for _ in work:
            if key in self:
                break
        self._under_way[unit] = work  # not if it was interrupted, which would have ended it
        return self.get(key) or super().__missing__(key)
