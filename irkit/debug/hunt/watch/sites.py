"""Where in a program there is something to see, and which blocks run within which."""

from __future__ import annotations

from typing import NamedTuple

from irkit import ir
from irkit.define import DestinationStyle, Function, Loop, RegionBranch
from irkit.define.symbols import Call
from irkit.ir.dominance import DominatorTree, reverse_postorder


class Site(NamedTuple):
    """A value where it is defined, or a memref after an op that writes to it."""

    owner: ir.Op | ir.Block
    value: ir.Value

    @classmethod
    def of(cls, value: ir.Value) -> Site:
        return cls(value.owner, value)

    @property
    def is_definition(self) -> bool:
        return self.owner is self.value.owner

    @property
    def block(self) -> ir.Block:
        block = self.owner if isinstance(self.owner, ir.Block) else self.owner.block
        assert block is not None
        return block

    @property
    def op(self) -> ir.Op:
        """For a block's argument, the op that holds the block."""
        op = self.owner.parent if isinstance(self.owner, ir.Block) else self.owner
        assert op is not None
        return op


def defined_by(op: ir.Op) -> list[ir.Value]:
    """Its results, and the arguments of its blocks."""
    return [*op.results, *[x for region in op.regions for b in region for x in b.arguments]]


def is_array(type: ir.Type) -> bool:
    return isinstance(type, ir.BaseTensorType | ir.BaseMemRefType)


def _written_by_itself(op: ir.Op) -> list[ir.Value]:
    memrefs = [x for x in op.operands if isinstance(x.type, ir.BaseMemRefType)]
    if not memrefs or not op.own_effects() & ir.WRITE:
        return []
    if isinstance(op, DestinationStyle):
        return [x for x in op.inits if x in memrefs]
    return memrefs if isinstance(op, Call) else memrefs[-1:]


def _written(op: ir.Op) -> list[ir.Value]:
    """The memrefs from outside an op that it, or an op in it, may write to."""
    if not op.regions:
        return _written_by_itself(op)
    inside = dict.fromkeys(op.walk())
    found = {x: None for inner in inside for x in _written_by_itself(inner)}
    return [x for x in found if Site.of(x).op not in inside]


def sites_of(owner: ir.Op | ir.Block) -> list[Site]:
    if isinstance(owner, ir.Block):
        return [Site(owner, value) for value in owner.arguments]
    if owner.is_terminator or (owner.is_isolated and not owner.results):
        return []
    return [Site(owner, value) for value in (*owner.results, *_written(owner))]


def works_in_bulk(op: ir.Op) -> bool:
    """Whether reading a whole memref after it costs about as much as the op did."""
    is_indexed = any(x.type is ir.index for x in op.operands)
    return not (is_indexed or isinstance(op, Loop | RegionBranch | Call))


def may_run_on_arrays(block: ir.Block) -> bool:
    """Whether it is a body for single elements, of an op that works on whole arrays."""
    op = block.parent
    if op is None or isinstance(op, Function | Loop | RegionBranch) or not block.arguments:
        return False
    return any(is_array(x.type) for x in (*op.operands, *op.results))


class Nesting:
    """A block's trips are counted within one trip of its outer block."""

    def __init__(self) -> None:
        self._headers: dict[ir.Region, dict[ir.Block, ir.Block]] = {}

    def outer(self, block: ir.Block) -> ir.Block | None:
        """None for the first block of a function, whose trips are its calls."""
        op, region = block.parent, block.region
        assert op is not None and region is not None
        if not block.is_entry:
            if region not in self._headers:
                self._headers[region] = _loop_headers(region)
            return self._headers[region].get(block, region.entry)
        if isinstance(op, Function):
            return None
        if isinstance(op, Loop) and region is not op.regions[0]:
            return op.regions[0].entry
        return op.block


def _loop_headers(region: ir.Region) -> dict[ir.Block, ir.Block]:
    """The header of the innermost loop around each block. For a header, that of the next loop."""
    tree, headers = DominatorTree(region), {}
    for header in reverse_postorder(region):  # outer loops come first
        pending = [b for b in header.predecessors if tree.reaches(b) and tree.dominates(header, b)]
        members = {header}
        for block in pending:
            if block not in members and tree.reaches(block):
                members.add(block)
                headers[block] = header
                pending += block.predecessors
    return headers
