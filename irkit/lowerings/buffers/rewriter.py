"""Rewrites one op at a time, with `to_tensor` and `to_buffer` wherever tensors and buffers meet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization, memref
from irkit.dialects.bufferization.copying import fit
from irkit.lowerings.buffers.buffer_types import contiguous, recast
from irkit.lowerings.buffers.interface import is_tensor
from irkit.rewrite import Decline, Rewriter

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.ir import journal
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.program import Program


def _after_definition(value: ir.Value) -> ir.Op | ir.Block:
    assert value.block is not None
    return (value.block.first if value.op is None else value.op.next) or value.block


class BufferRewriter(Rewriter):
    """A pattern may replace a tensor result with a memref."""

    def __init__(self, root: ir.Op, types: BufferTypes, program: Program) -> None:
        super().__init__(root)
        self.types, self.program = types, program
        self._new_borders: list[bufferization.ToTensor] = []
        self._passed_borders: list[bufferization.ToTensor] = []

    def buffer(self, value: ir.Value) -> ir.Value:
        """The memref that holds a tensor. Any other value is its own."""
        if isinstance(value.op, bufferization.ToTensor):
            self._passed_borders.append(value.op)
            return value.op.buffer
        if not is_tensor(value):
            return value
        with self.at(_after_definition(value)):
            return self.emit(bufferization.ToBuffer(value, result_types=[self.types.of(value)]))

    def allocate(
        self, type: ir.Type, sizes: Sequence[ir.Value] = (), space: ir.Attribute | None = None
    ) -> ir.Value:
        """A new buffer for a tensor of this type, given a size for each `?`."""
        alignment = self.program.options.alignment
        return self.emit(memref.Alloc(sizes, (), alignment, result_types=[contiguous(type, space)]))

    def fit(self, buffer: ir.Value, type: ir.Type) -> ir.Value:
        """The buffer as another type of memref, by a cast or else a copy."""
        assert isinstance(type, ir.BaseMemRefType)
        try:
            return fit(buffer, type, self, self.program.options.alignment)
        except Decline as refusal:  # too late to decline, since the step is under way
            raise ir.Error(ir.Diagnostic.at(self.root, str(refusal))) from None

    def write_in_place(self, op: ir.Op, written: Sequence[int]) -> list[ir.Value]:
        """Insert the same op on buffers, without results, and give the operands at `written`."""
        buffers = [self.buffer(value) for value in op.operands]
        regions = [region.take() for region in op.regions]
        self.insert(op.create(buffers, (), op.attributes, regions))
        return [buffers[position] for position in written]

    def pass_buffers(self, op: ir.Op, types: Mapping[int, ir.Type]) -> None:
        """Have an op take, at these positions, buffers of these types in place of tensors."""
        operands = list(op.operands)
        with self.at(op):
            for position, type in types.items():
                operands[position] = self.fit(self.buffer(operands[position]), type)
        op.set_operands(operands)

    def retype(self, value: ir.Value, type: ir.Type) -> None:
        """Make a tensor a memref where it is defined. Its users get a tensor as before."""
        old = value.type
        value.set_type(type)
        if value.is_used:
            users = set(value.users)
            with self.at(_after_definition(value)):
                value.replace_uses(self.as_tensor(value, old), users.__contains__)

    def as_tensor(self, buffer: ir.Value, type: ir.Type) -> ir.Value:
        if bufferization.shape_or_none(buffer.type) != bufferization.shape_or_none(type):
            buffer = self.emit(memref.Cast(buffer, result_types=[recast(buffer.type, type)]))
        border = self.insert(bufferization.ToTensor(buffer, result_types=[type]))
        self._new_borders.append(border)
        return border.result

    def fold_border(self, op: bufferization.ToBuffer) -> None:
        """to_buffer(to_tensor(m)) -> m"""
        if isinstance(op.tensor.op, bufferization.ToTensor):
            with self.at(op):
                buffer = self.fit(self.buffer(op.tensor), op.result.type)
            op.replace_with([buffer])

    def _replace(self, op: ir.Op, values: Sequence[ir.Value]) -> None:
        values = list(values)
        for position, (result, value) in enumerate(zip(op.results, values, strict=False)):
            if is_tensor(result) and not is_tensor(value):
                with self.at(_after_definition(result)):
                    values[position] = self.as_tensor(value, result.type)
        op.replace_with(values)

    def _finish_step(self, changes: journal.Journal, start: int) -> None:
        borders = (value.op for value in self.root.operands)
        self._passed_borders += [op for op in borders if isinstance(op, bufferization.ToTensor)]
        self.tidy()

    def tidy(self) -> None:
        """Remove the borders that this step has left with buffers on both sides."""
        for border in self._new_borders:
            for user in border.result.users:
                if isinstance(user, bufferization.ToBuffer):
                    self.fold_border(user)
        for border in self._new_borders + self._passed_borders:
            if border.block is not None and not border.is_used:
                border.erase()
        self._new_borders, self._passed_borders = [], []
