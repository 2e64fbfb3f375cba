"""The memref type that each tensor will get. A loop's body is rewritten first, and needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import Branch
from irkit.dialects import bufferization
from irkit.lowerings.buffers import tables
from irkit.lowerings.buffers.interface import is_tensor, owner_of
from irkit.lowerings.buffers.options import IDENTITY

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.analysis.order import Order


def contiguous(type: ir.Type, space: ir.Attribute | None = None) -> ir.BaseMemRefType:
    """The memref with the shape and elements of `type`, and the identity layout."""
    if isinstance(type, ir.RankedType):
        return ir.MemRefType(type.shape, type.element, None, space)
    return ir.UnrankedMemRefType(ir.element_type(type), space)


def any_layout(type: ir.Type, space: ir.Attribute | None = None) -> ir.BaseMemRefType:
    """The one that every strided buffer of that shape can be cast to."""
    plain = contiguous(type, space)
    if isinstance(plain, ir.MemRefType):
        return plain.replace(layout=ir.StridedLayout((ir.DYNAMIC,) * plain.rank, ir.DYNAMIC))
    return plain


def recast(buffer: ir.BaseMemRefType, type: ir.Type) -> ir.BaseMemRefType:
    """What a buffer becomes when its tensor is cast to `type`."""
    if isinstance(buffer, ir.MemRefType) and isinstance(type, ir.RankedType):
        return buffer.replace(shape=type.shape)
    return any_layout(type, buffer.memory_space)


class BufferTypes:
    def __init__(self, flow: Flow, order: Order) -> None:
        """`order` is of the ops as they are now, which may have changed since `flow` saw them."""
        self.flow = flow
        self._types: dict[ir.Value, Any] = {}
        values = [
            value
            for node in order.start
            for value in (node.arguments if isinstance(node, ir.Block) else node.results)
            if is_tensor(value)
        ]
        values.sort(key=order.position_of)
        self._is_guess = False
        """Whether a type rests on what comes back round a loop."""
        while self._sweep(values) and self._is_guess:
            pass

    def _sweep(self, values: list[ir.Value]) -> bool:
        before = dict(self._types)
        for value in values:
            try:
                self._types[value] = self.infer(value)
            except ir.Invalid as fault:  # such as a slice of a layout that has no strides
                raise ir.Error(ir.Diagnostic.at(owner_of(value), fault.message)) from None
        return self._types != before

    def of(self, value: ir.Value) -> Any:
        """A `MemRefType`, or for an unranked tensor an `UnrankedMemRefType`."""
        if isinstance(value.op, bufferization.ToTensor):
            return value.op.buffer.type
        if not is_tensor(value):
            return value.type
        if value not in self._types:
            self._types[value] = self.infer(value)
        return self._types[value]

    def merge(self, value: ir.Value, sources: Iterable[ir.Value]) -> ir.BaseMemRefType:
        """For a value that may be any of `sources`: their type if they agree, else any layout."""
        found = {self._types[value]} if value in self._types else set()
        for source in sources:
            if source in self._types or not is_tensor(source):
                found.add(self.of(source))
            elif isinstance(source.op, bufferization.ToTensor):
                found.add(source.op.buffer.type)
            else:
                self._is_guess = True
        if len(spaces := {type.memory_space for type in found}) > 1:
            place = owner_of(value)
            message = "the buffers that may reach one of its values are in different memory spaces"
            raise ir.Error(ir.Diagnostic.at(place, f"'{place.name}' op {message}"))
        return found.pop() if len(found) == 1 else any_layout(value.type, *spaces)

    def infer(self, value: ir.Value) -> Any:
        """Like `of`, but worked out anew from the types of the operands."""
        op, block = owner_of(value), value.block
        assert block is not None
        if self.flow.is_known(op):
            if value.op is None and not block.is_entry:
                edges = [(end, i) for end, i in block.incoming if isinstance(end, Branch)]
                return self.merge(value, [end.forwarded(i)[value.index] for end, i in edges])
            for layout in tables.layouts.matching(type(op)):
                if (found := layout.function(op, value, self)) is not None:
                    return found
            for position, access in self.flow.accesses(op).operands.items():
                source = op.operands[position]
                if value in access.aliases:
                    given = self.of(source)
                    is_same = access.is_whole and source.type is value.type
                    return given if is_same else any_layout(value.type, given.memory_space)
        is_plain = self.flow.options.unknown_layout == IDENTITY
        return contiguous(value.type) if is_plain else any_layout(value.type)
