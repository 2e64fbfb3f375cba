"""Moves the blocks of each selection and loop into the region of an op, innermost first.

A region has one way out, while SPIR-V lets a selection also `break` or `continue`. Such a
selection gets a flag among its results for each other way out, and the branch is made after it.
Values that are used after a construct become results too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from irkit import ir
from irkit.define import Branch
from irkit.dialects import spirv
from irkit.formats.spirv.words import Cursor
from irkit.ir.dominance import DominatorTree, reverse_postorder

MAX_CONSTRUCT_DEPTH = 800
"""With the types inside them, this stays within what the parser reads."""


class Header(NamedTuple):
    """What a merge instruction says of its block."""

    merge: ir.Block
    continue_target: ir.Block | None
    """None for a selection."""
    attributes: dict[str, ir.Attribute]
    cursor: Cursor

    def boundaries(self, block: ir.Block) -> list[ir.Block]:
        """The blocks that a construct nested in this one ends at."""
        return [self.merge] + ([block, self.continue_target] if self.continue_target else [])


def _redirect(branch: ir.Op, changes: dict[ir.Block, ir.Block]) -> None:
    branch.set_successors([changes.get(block, block) for block in branch.successors])


def _only_entrance(block: ir.Block) -> spirv.Branch | None:
    branch, *others = islice(block._users, 2) if block._users else [None]
    return branch if isinstance(branch, spirv.Branch) and not others else None


class _Nester:
    def __init__(self, body: ir.Region, headers: dict[ir.Block, Header]) -> None:
        self.body = body
        self.headers = headers
        """Those that are still to do."""
        self.boundaries = Counter(b for h in headers for b in headers[h].boundaries(h))
        self.positions = {block: (position, 0) for position, block in enumerate(body)}
        self.depths = Counter[ir.Block]()
        """How deep the constructs in each block go."""
        self.joints: set[ir.Op] = set()
        """Branches that go, once the blocks on their two sides can safely be made one."""

    def _new_block(self, after: ir.Block, types: Sequence[ir.Type] = ()) -> ir.Block:
        block = self.body.insert(ir.Block(types), after.next)
        self.positions[block] = self.positions[after][0], len(self.positions)
        return block

    def _join_to_predecessor(self, block: ir.Block) -> None:
        branch = _only_entrance(block)
        if branch and not self.boundaries[block] and branch.block not in self.headers:
            self.joints.add(branch)

    def _members(self, first: ir.Block, merge: ir.Block) -> tuple[list[ir.Block], list[ir.Block]]:
        """The construct's blocks in their order, and those that it leaves to, the merge last."""
        members, exits, pending = {first}, dict[ir.Block, None](), [first]
        while pending:
            for block in pending.pop().successors:
                if block is merge or self.boundaries[block]:
                    exits[block] = None
                elif block not in members:
                    members.add(block)
                    pending.append(block)
        if self.body.entry in members or any(
            branch.block not in members for block in members for branch in block.users
        ):
            raise ir.Invalid("control enters the construct other than through its header")
        ordered = sorted(members - {first}, key=self.positions.__getitem__)
        return [first, *ordered], sorted(exits, key=lambda block: block is merge)

    def _open_loop(self, block: ir.Block, header: Header) -> tuple[list[ir.Block], list[ir.Block]]:
        """Like `_members`, after making the entry, header and continue blocks that a loop has."""
        types = ir.types_of(block.arguments)
        entry = self._new_block(block)
        top = self._new_block(entry, types)
        for old, new in zip(block.arguments, top.arguments, strict=True):
            old.replace_uses(new)
        for op in block:
            top.insert(op)
        entry.insert(spirv.Branch(top, block.arguments))
        self.boundaries[block] += 1
        members, exits = self._members(entry, header.merge)
        self.boundaries[block] -= 1
        members = [entry, top, *[member for member in members[1:] if member is not top]]
        back_edges = [m.terminator for m in members if block in m.successors]
        if (latch := header.continue_target) not in members:  # it was the header, or unreachable
            latch = self._new_block(top, types if back_edges else ())
            latch.insert(spirv.Branch(top, latch.arguments or top.arguments))
        for branch in back_edges:
            _redirect(branch, {block: top if latch is header.continue_target else latch})
        tail = self._continue_construct(latch)
        members = [member for member in members if member not in tail] + list(tail)
        return members, [exit for exit in exits if exit is not block]

    def _continue_construct(self, first: ir.Block) -> dict[ir.Block, None]:
        """Its blocks, which must become one."""
        blocks, end = {first: None}, first.terminator
        while isinstance(end, spirv.Branch) and _only_entrance(end.dest) and end.dest not in blocks:
            if self.boundaries[end.dest] or len(end.dest.successors) == 0:
                break
            self.joints.add(end)
            blocks[end.dest], end = None, end.dest.terminator
        return blocks

    def _is_inside(self, op: ir.Op, members: set[ir.Block]) -> bool:
        return op.block in members or any(each.block in members for each in op.ancestors())

    def _escaping(self, members: Sequence[ir.Block]) -> dict[ir.Value, set[ir.Op]]:
        """The values that are used after the construct, and by which ops."""
        inside, found = set(members), {}
        for block in members:
            for value in (*block.arguments, *[result for op in block for result in op.results]):
                if users := {op for op in value.users if not self._is_inside(op, inside)}:
                    found[value] = users
        return found

    def nest(self, block: ir.Block) -> ir.Op:
        header = self.headers.pop(block)
        self.boundaries.subtract(header.boundaries(block))
        if header.continue_target is None:
            entry = self._new_block(block)
            entry.insert(block.terminator)
            self.boundaries[block] += 1
            members, exits = self._members(entry, header.merge)
            self.boundaries[block] -= 1
        else:
            members, exits = self._open_loop(block, header)
            self._join_to_predecessor(block)
        self.depths[block] = 1 + max([self.depths[member] for member in members])
        if self.depths[block] > MAX_CONSTRUCT_DEPTH:
            raise ir.Invalid(f"control flow is nested more than {MAX_CONSTRUCT_DEPTH} levels deep")
        escaping = self._escaping(members)
        region = ir.Region(*members)
        merged = _funnel(region, exits, list(escaping))
        cls = spirv.Selection if header.continue_target is None else spirv.Loop
        op = block.insert(cls.create((), merged, header.attributes, [region]))
        results = iter(op.results)
        self._dispatch(block, exits, results)
        for (value, users), result in zip(escaping.items(), results, strict=True):
            value.replace_uses(result, users.__contains__)
        if exits == [header.merge]:
            self._join_to_predecessor(header.merge)
        return op

    def _dispatch(
        self, block: ir.Block, exits: Sequence[ir.Block], results: Iterator[ir.Value]
    ) -> None:
        """End the block that holds a construct with the branches that the construct made."""
        if not exits:  # in a block of its own, since the verifier refuses it in a first block
            block.insert(spirv.Branch(end := self._new_block(block)))
            end.insert(spirv.Unreachable())
            return
        flags = list(islice(results, len(exits) - 1))
        *tested, last = [(exit, list(islice(results, len(exit.arguments)))) for exit in exits]
        if not tested:
            block.insert(spirv.Branch(*last))
        for flag, edge in zip(flags, tested, strict=True):
            otherwise = last if edge is tested[-1] else (self._new_block(block), [])
            block.insert(spirv.BranchConditional(flag, *edge, *otherwise))
            block = otherwise[0]

    def splice(self) -> None:
        regions = [self.body] + [
            r for b in self.body for op in b for o in op.walk() for r in o.regions
        ]
        for block in [block for region in regions for block in region]:
            while block.region and (branch := block.last) in self.joints:
                assert isinstance(branch, spirv.Branch)
                self.joints.remove(branch)
                following, values = branch.dest, branch.arguments
                if not _only_entrance(following) or following is block:
                    break
                if isinstance(following.last, spirv.Unreachable | spirv.Merge):
                    break
                for argument, value in zip(following.arguments, values, strict=True):
                    argument.replace_uses(value)
                branch.erase()
                for op in following:
                    block.insert(op)
                following.erase()


def _funnel(
    region: ir.Region, exits: Sequence[ir.Block], escaping: Sequence[ir.Value]
) -> Sequence[ir.Type]:
    """Send every way out of a region through a new merge block, and give the types it merges:
    a flag for each exit but the last, the arguments of each exit, and the `escaping` values."""
    edges = [
        (block, position, target)
        for block in region
        for position, target in enumerate(block.successors)
        if target in exits
    ]
    merge = region.insert(
        ir.Block([ir.i1] * (len(exits) - 1) + [a.type for exit in exits for a in exit.arguments])
    )
    for block in region.blocks[:-1]:
        _redirect(block.terminator, dict.fromkeys(exits, merge))
    tree, merged = DominatorTree(region), list[ir.Value](merge.arguments)

    def reaches(value: ir.Value, block: ir.Block) -> bool:
        return value.block is not None and tree.dominates(value.block, block)

    passed = [value for value in escaping if not reaches(value, merge)]
    merged += [v if reaches(v, merge) else merge.add_argument(v.type) for v in escaping]
    merge.insert(spirv.Merge(merged))
    for block, position, target in edges:
        branch = block.terminator
        assert isinstance(branch, Branch)
        values: list[ir.Value | ir.Op] = [
            spirv.Constant(ir.true if exit is target else ir.false) for exit in exits[:-1]
        ]
        for exit in exits:
            unset = (spirv.Undef(result_types=[a.type]) for a in exit.arguments)
            values += branch.forwarded(position) if exit is target else unset
        values += [v if reaches(v, block) else spirv.Undef(result_types=[v.type]) for v in passed]
        branch.forward(
            position,
            [block.insert(v, branch).results[0] if isinstance(v, ir.Op) else v for v in values],
        )
    return ir.types_of(merged)


def nest_constructs(body: ir.Region, headers: dict[ir.Block, Header]) -> list[tuple[ir.Op, Cursor]]:
    """Structure a function's body, and give each new op with its merge instruction.

    Blocks that control cannot reach are dropped.
    """
    order = reverse_postorder(body)
    for block in set(body).difference(order):
        block.erase()
    nester = _Nester(body, {block: headers[block] for block in order if block in headers})
    made = []
    for block in reversed(order):
        if block in headers:
            with headers[block].cursor.blamed():
                made.append((nester.nest(block), headers[block].cursor))
    nester.splice()
    return made
