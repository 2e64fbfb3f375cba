"""Which blocks, and so which values, are certain to have run before others."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit.ir.block import Block, Region
    from irkit.ir.op import Op
    from irkit.ir.value import Value


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks, each before its successors except along back edges."""
    order: list[Block] = []
    seen = {region.entry}
    stack = [(region.entry, iter(region.entry.successors))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in seen and successor._parent is region:
                seen.add(successor)
                stack.append((successor, iter(successor.successors)))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


def _immediate_dominators(order: list[Block]) -> list[int]:
    """Cooper, Harvey and Kennedy's iteration, on positions in reverse postorder."""
    position = {block: i for i, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for i, block in enumerate(order):
        for successor in block.successors:
            if successor in position:
                predecessors[position[successor]].append(i)
    parents = [0] + [-1] * (len(order) - 1)
    changed = True
    while changed:
        changed = False
        for i in range(1, len(order)):
            # Deepest first, so that many edges from one chain climb it only once.
            common = -1
            for other in reversed(predecessors[i]):
                if parents[other] < 0:
                    continue
                common = other if common < 0 else common
                while common != other:
                    if common > other:
                        common = parents[common]
                    else:
                        other = parents[other]
            if parents[i] != common:
                parents[i], changed = common, True
    return parents


class DominatorTree:
    """The dominator tree of a region's reachable blocks."""

    def __init__(self, region: Region) -> None:
        order = reverse_postorder(region)
        parents = _immediate_dominators(order)
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        sizes = [1] * len(order)
        for i in range(len(order) - 1, 0, -1):
            sizes[parents[i]] += sizes[i]
        # Each subtree takes a range of numbers, so dominance is containment of ranges.
        self._ranges = {order[0]: range(sizes[0])}
        free = [1] * len(order)
        for i in range(1, len(order)):
            self.children[order[parents[i]]].append(order[i])
            start = free[parents[i]]
            free[parents[i]], free[i] = start + sizes[i], start + 1
            self._ranges[order[i]] = range(start, start + sizes[i])

    def reaches(self, block: Block) -> bool:
        return block in self._ranges

    def dominates(self, a: Block, b: Block) -> bool:
        """Every block dominates an unreachable one."""
        return b not in self._ranges or self._ranges[b].start in self._ranges.get(a, ())


def is_graph_region(region: Region) -> bool:
    """Whether order does not matter in it. One block of an unknown op gets the benefit of doubt."""
    owner = region._parent
    return (
        owner is not None
        and region.has_one_block
        and (owner.has_graph_regions or not owner.is_registered)
    )


class Dominance:
    """Answers dominance questions for as long as no branch changes."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def is_known_before(self, a: Block, b: Block) -> bool:
        """Whether a block dominates another of its region, if that needs no new tree."""
        tree = self._trees.get(a._parent)  # type: ignore[arg-type]
        return tree is not None and tree.dominates(a, b)

    def is_reachable(self, block: Block) -> bool:
        return (
            block._prev is None or block._parent is None or self.tree(block._parent).reaches(block)
        )

    def is_available(self, value: Value, at: Op) -> bool:
        """Whether `at` may use `value`."""
        home = value.block
        if home is None:
            return False
        region = home._parent
        user: Op | None = at
        while user is not None and user._parent is not None and user._parent._parent is not region:
            user = user.parent
        if user is None or user._parent is None:
            return False
        if user._parent is not home:
            return region is not None and self.tree(region).dominates(home, user._parent)
        definition = value.op
        if definition is None or (region is not None and is_graph_region(region)):
            return True
        return definition.is_before(user)
