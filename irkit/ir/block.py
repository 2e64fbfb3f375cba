"""Blocks and regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from irkit.ir import journal, links
from irkit.ir.value import BlockArgument

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from irkit.ir.interned import Type
    from irkit.ir.op import Op
    from irkit.ir.users import Users

OpT = TypeVar("OpT", bound="Op")

_ORDER_GAP = 1 << 20


class Block:
    """A list of ops, with arguments. Iterating takes a snapshot, so the loop may edit it."""

    __slots__ = (
        *("_arguments", "_first", "_last", "_next", "_parent", "_prev"),
        *("_is_numbered", "_users", "id"),
    )

    def __init__(self, types: Iterable[Type] = (), ops: Iterable[Op] = ()) -> None:
        self.id = journal.next_id()
        self._arguments: tuple[BlockArgument, ...] = (
            tuple([BlockArgument(t, self) for t in types]) if types else ()
        )
        self._first: Op | None = None
        self._last: Op | None = None
        self._parent: Region | None = None
        self._prev: Block | None = None
        self._next: Block | None = None
        self._users: Users = ()
        self._is_numbered = False
        for op in ops:
            self.insert(op)

    @property
    def arguments(self) -> tuple[BlockArgument, ...]:
        return self._arguments

    @property
    def region(self) -> Region | None:
        return self._parent

    @property
    def parent(self) -> Op | None:
        """The op whose region holds this block."""
        return None if self._parent is None else self._parent._parent

    @property
    def first(self) -> Op | None:
        return self._first

    @property
    def last(self) -> Op | None:
        return self._last

    @property
    def next(self) -> Block | None:
        return self._next

    @property
    def terminator(self) -> Op:
        """The last op of a block that is known to have one."""
        assert self._last is not None, "the block is empty"
        return self._last

    @property
    def is_entry(self) -> bool:
        return self._prev is None

    @property
    def ops(self) -> list[Op]:
        return links.nodes(self)

    def __iter__(self) -> Iterator[Op]:
        return iter(links.nodes(self))

    @property
    def successors(self) -> tuple[Block, ...]:
        return () if self._last is None else self._last._successors

    @property
    def users(self) -> list[Op]:
        """The ops that branch to it, each once."""
        return list(self._users)

    @property
    def incoming(self) -> list[tuple[Op, int]]:
        """Each edge into this block, as the branch and the successor's position."""
        return [(op, i) for op in self._users for i, to in enumerate(op._successors) if to is self]

    @property
    def predecessors(self) -> list[Block]:
        """One block for each incoming edge."""
        return [op._parent for op, _ in self.incoming if op._parent is not None]

    def insert(self, op: OpT, before: Op | None = None) -> OpT:
        """Put `op` before another op of this block, or at the end. An op in a block moves."""
        if before is not None and before._parent is not self:
            raise ValueError(f"cannot insert before a '{before.name}' that is not in this block")
        if op is before:
            return op
        if op._parent is not None:
            op.detach()
        links.link(op, self, before)
        if self._is_numbered:
            _number_new(op)
        journal.record(journal.INSERT, op, self, before)
        return op

    def _number(self) -> None:
        for position, op in enumerate(links.nodes(self)):
            op._order = position * _ORDER_GAP
        self._is_numbered = True

    def add_argument(self, type: Type, position: int | None = None) -> BlockArgument:
        argument: BlockArgument = BlockArgument(type, self)
        old, at = self._arguments, len(self._arguments) if position is None else position
        journal.assign(self, "_arguments", (*old[:at], argument, *old[at:]))
        return argument

    def erase_arguments(self, positions: Collection[int]) -> None:
        gone = {self._arguments[position] for position in positions}
        self.set_arguments([argument for argument in self._arguments if argument not in gone])

    def set_arguments(self, arguments: Iterable[BlockArgument]) -> None:
        """Each must have this block as its owner."""
        if (new := tuple(arguments)) != self._arguments:
            if any(gone._users for gone in set(self._arguments).difference(new)):
                raise ValueError("cannot erase a block argument that is still used")
            journal.assign(self, "_arguments", new)

    def split(self, first: Op | None) -> Block:
        """Move `first` and the ops after it to a new block that follows this one."""
        assert self._parent is not None, "only a block in a region can be split"
        tail = self._parent.insert(Block(), self._next)
        while first is not None:
            moving, first = first, first._next
            tail.insert(moving)
        return tail

    def detach(self, kind: int = journal.DETACH) -> Block:
        if self._parent is not None:
            journal.record(kind, self, self._parent, self._next)
            links.unlink(self)
        return self

    def erase(self) -> None:
        """Remove the block and its ops. Nothing that stays may still refer to them."""
        for op in self:
            op.drop_uses()
        self.detach(journal.ERASE)

    def __repr__(self) -> str:
        return f"<block ({', '.join(str(a.type) for a in self._arguments)}), {len(self.ops)} ops>"


def _number_new(op: Op) -> None:
    """Give an inserted op an order between its neighbours', respacing as few as needed.

    This is Dietz and Sleator's rule: widen the window until it spans its size squared.
    """
    if op._prev is None:
        op._order = 0 if op._next is None else op._next._order - _ORDER_GAP
        return
    low, window, end = op._prev._order, [op], op._next
    while end is not None and end._order - low <= (len(window) + 1) ** 2:
        window.append(end)
        end = end._next
    gap = _ORDER_GAP if end is None else (end._order - low) // (len(window) + 1)
    for step, moved in enumerate(window, 1):
        moved._order = low + step * gap


class Region:
    """A list of blocks, owned by an op. Iterating takes a snapshot."""

    __slots__ = ("_first", "_last", "_parent")

    def __init__(self, *blocks: Block) -> None:
        self._first: Block | None = None
        self._last: Block | None = None
        self._parent: Op | None = None
        for block in blocks:
            self.insert(block)

    @property
    def parent(self) -> Op | None:
        return self._parent

    @property
    def blocks(self) -> list[Block]:
        return links.nodes(self)

    def __iter__(self) -> Iterator[Block]:
        return iter(links.nodes(self))

    @property
    def is_empty(self) -> bool:
        return self._first is None

    @property
    def has_one_block(self) -> bool:
        return self._first is not None and self._first is self._last

    @property
    def entry(self) -> Block:
        assert self._first is not None, "the region is empty"
        return self._first

    @property
    def last(self) -> Block:
        assert self._last is not None, "the region is empty"
        return self._last

    @property
    def arguments(self) -> tuple[BlockArgument, ...]:
        return () if self._first is None else self._first._arguments

    def insert(self, block: Block, before: Block | None = None) -> Block:
        """Put `block` before another block of this region, or at the end. A placed one moves."""
        if before is not None and before._parent is not self:
            raise ValueError("cannot insert before a block that is not in this region")
        if block is not before:
            links.link(block.detach(), self, before)
            journal.record(journal.INSERT, block, self, before)
        return block

    def take(self) -> Region:
        """A new region with this one's blocks, to hand to a new op. This one is left empty."""
        return Region(*self.blocks)

    def __repr__(self) -> str:
        return f"<region, {len(self.blocks)} blocks>"
