"""Numbers the ops of a function so that an op runs after those with lower numbers, but in loops."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.dominance import reverse_postorder

if TYPE_CHECKING:
    from collections.abc import Container, Iterator


def _blocks(region: ir.Region) -> list[ir.Block]:
    if region.is_empty or region.has_one_block:
        return region.blocks
    return list(dict.fromkeys([*reverse_postorder(region), *region]))


class Order:
    def __init__(self, root: ir.Op, skipped: Container[ir.Op]) -> None:
        self.root = root
        self.start: dict[ir.Op | ir.Block, int] = {}
        """In the order of the numbers. An op or block starts before what it holds."""
        self.end: dict[ir.Op | ir.Block, int] = {}
        """In the order of the numbers too, so what is nested comes first."""
        numbers = count()
        self.start[root] = next(numbers)
        path: list[tuple[ir.Op | ir.Block, Iterator[ir.Op | ir.Block]]] = [(root, _parts(root))]
        while path:
            if (node := next(path[-1][1], None)) is None:
                self.end[path.pop()[0]] = next(numbers)
            elif node not in skipped:
                self.start[node] = next(numbers)
                path.append((node, _parts(node)))

    def holds(self, outer: ir.Op | ir.Block, position: int) -> bool:
        return self.start[outer] <= position <= self.end[outer]

    def position_of(self, value: ir.Value) -> int:
        """The value exists after this number."""
        return self.start.get(value.owner, -1) if value.op is None else self.end.get(value.op, -1)

    def cycles(self, region: ir.Region) -> dict[ir.Block, int]:
        """For each block that a branch goes back to, where its loop ends. The loops nest."""
        ends: dict[ir.Block, int] = {}
        inner: list[ir.Block] = []
        for block in sorted(region, key=self.start.__getitem__, reverse=True):
            end = max((self.end[other] for other in block.predecessors), default=-1)
            if end > self.start[block]:
                while inner and self.start[inner[-1]] < end:
                    end = max(end, ends[inner.pop()])
                ends[block] = end
                inner.append(block)
        return ends


def _parts(node: ir.Op | ir.Block) -> Iterator[ir.Op | ir.Block]:
    if isinstance(node, ir.Block):
        return iter(node)
    return iter([block for region in node._regions for block in _blocks(region)])
