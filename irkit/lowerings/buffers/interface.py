"""What bufferization has to know of an op: how it treats its tensors, and its form on buffers."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeGuard

from irkit import ir
from irkit.define import DestinationStyle

if TYPE_CHECKING:
    from collections.abc import Collection, Hashable, Mapping, Sequence

    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter
    from irkit.rewrite import Rewrite


def is_tensor(value: ir.Value | None) -> TypeGuard[ir.Value]:
    return value is not None and isinstance(value._type, ir.BaseTensorType)


def owner_of(value: ir.Value) -> ir.Op:
    """The op that has the value as a result, or as an argument of one of its blocks."""
    owner = value.op or value.owner.parent
    assert owner is not None
    return owner


class Access(NamedTuple):
    """What an op does to the buffer of one operand, if it is given that buffer and not a copy."""

    reads: bool = True
    """Whether the old elements matter. They do to a write that leaves some of them."""
    writes: bool = False
    aliases: Sequence[ir.Value] = ()
    """The results that may be in that buffer. Without `writes` they are views of it."""
    is_whole: bool = True
    """Whether each alias is all of the buffer, with its elements in the same order."""
    part: Hashable | None = None
    """The slice that is viewed or written, as something that is equal for equal slices."""
    is_pinned: bool = False
    """Whether a copy will not do."""
    escapes: bool = False
    """Whether the op hands the buffer out, so that it may be read at any later time."""


READS = Access()


class Carried(NamedTuple):
    """An operand of a terminator that goes round a loop."""

    terminator: ir.Op
    position: int
    argument: ir.Value | None
    """The block argument in whose buffer it should be."""
    result: ir.Value | None
    """The loop's result, which then is in the buffer that the loop was given."""


@dataclass(frozen=True)
class Accesses:
    operands: Mapping[int, Access] = field(default_factory=dict)
    """By position. A tensor that is left out is only read."""
    elementwise: Collection[int] = ()
    """The operands in which the op is done with each index before it writes any later one."""
    inserted: int | None = None
    """The operand that becomes the `part` of another."""
    undefined: Sequence[ir.Value] = ()
    """The results that hold nothing yet."""
    read_only: Sequence[ir.Value] = ()
    """The results and block arguments whose buffers may not be written."""
    sharing: Sequence[Sequence[ir.Value]] = ()
    """Groups of results that may be in one buffer, other than through an operand."""
    regions: Literal["once", "repeated", "parallel"] = "repeated"
    """With "once", at most one of them runs."""
    carried: Sequence[Carried] = ()

    def of(self, position: int) -> Access:
        return self.operands.get(position, READS)


class Bufferizable(ir.Op):
    """`one-shot-bufferize` can turn it into ops on memrefs."""

    @abstractmethod
    def accesses(self) -> Accesses: ...

    @abstractmethod
    def bufferize(self, rewriter: BufferRewriter) -> Rewrite:
        """Like a pattern. It gives a memref for each tensor result, and may write to the
        `rewriter.buffer` of any operand that `accesses` says it writes."""

    def buffer_type(self, value: ir.Value, types: BufferTypes) -> ir.Type | None:
        """The memref that `bufferize` will give for a result, so that a loop around the op can be
        typed first. None means that of the operand that it is a whole alias of, or any layout."""
        return None


def destination_accesses(op: DestinationStyle, unread: Collection[int] = ()) -> dict[int, Access]:
    """Each init is written, and its result is in its buffer."""
    written = zip(op.tied_positions(), op.results, strict=True)
    return {i: Access(reads=False) for i in unread} | {
        i: Access(i not in unread, writes=True, aliases=[result]) for i, result in written
    }


class BufferizableDestination(Bufferizable, DestinationStyle):
    """A destination-style op that takes memrefs as well as tensors, and has no other results."""

    def accesses(self) -> Accesses:
        return Accesses(destination_accesses(self))

    def bufferize(self, rewriter: BufferRewriter) -> Rewrite:
        return rewriter.write_in_place(self, self.tied_positions())
