"""The ops of the bufferization dialect, and those that speak for themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization, memref
from irkit.dialects.bufferization.copying import dynamic_sizes
from irkit.lowerings.buffers.buffer_types import contiguous
from irkit.lowerings.buffers.interface import Access, Accesses, Bufferizable
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings
from irkit.rewrite import Declined, Rewrite, explain

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter


@accesses.add(benefit=2)
def own_accesses(op: Bufferizable, flow: Flow) -> Accesses:
    return op.accesses()


@layouts.add(benefit=2)
def own_layout(op: Bufferizable, value: ir.Value, types: BufferTypes) -> ir.Type | None:
    return op.buffer_type(value, types)


@lowerings.add(benefit=2)
def bufferize(op: Bufferizable, rewriter: BufferRewriter) -> Rewrite:
    """The op's own `bufferize` puts it on buffers."""
    return op.bufferize(rewriter)


@accesses.add
def to_tensor(op: bufferization.ToTensor, flow: Flow) -> Accesses:
    # Ops that were not there at the start are the borders of this very pass.
    if not op.restrict and op.is_used and op in flow.order.start:
        message = "to_tensor ops without `restrict` are not supported by One-Shot Analysis"
        error = ir.Diagnostic.at(op, f"'{op.name}' op {message}")
        raise ir.Error(error.suggest("`restrict` promises that no other tensor has this buffer"))
    return Accesses(read_only=() if op.writable else op.results)


@layouts.add
def given_layout(op: bufferization.ToTensor, value: ir.Value, types: BufferTypes) -> ir.Type:
    return op.buffer.type  # type: ignore[no-any-return]


@lowerings.add
def erase_unused_border(op: bufferization.ToTensor, rewriter: BufferRewriter) -> None:
    """A `to_tensor` that nothing uses is erased."""
    if not op.is_used:
        op.erase()


@accesses.add
def to_buffer(op: bufferization.ToBuffer, flow: Flow) -> Accesses:
    return Accesses({0: Access(writes=not op.read_only, escapes=op.is_used)})


@lowerings.add
def cancel_borders(op: bufferization.ToBuffer, rewriter: BufferRewriter) -> None:
    """to_buffer(to_tensor(m)) -> m"""
    rewriter.fold_border(op)


@accesses.add
def alloc_tensor(op: bufferization.AllocTensor, flow: Flow) -> Accesses:
    return Accesses(undefined=op.results if op.copy is None else ())


@layouts.add
def new_layout(op: bufferization.AllocTensor, value: ir.Value, types: BufferTypes) -> ir.Type:
    inherited = None if op.copy is None else types.of(op.copy).memory_space
    return contiguous(value.type, inherited if op.memory_space is None else op.memory_space)


@lowerings.add
def allocate_buffer(op: bufferization.AllocTensor, rewriter: BufferRewriter) -> Rewrite:
    """alloc_tensor() copy(t) -> alloc, copy"""
    program, type = rewriter.program, rewriter.types.infer(op.result)
    if not op.is_used:
        op.erase()
        return None
    if not isinstance(type, ir.MemRefType):
        return Declined("an unranked tensor cannot be copied")
    if reason := program.reasons.get(op):
        now = {part: program.successors.get(old, old) for part, old in reason.ops.items()}
        explain(reason.sentence, **now)
    if op.copy is None:
        return rewriter.allocate(type, op.sizes, type.memory_space)
    source = rewriter.buffer(op.copy)
    copy = rewriter.allocate(type, dynamic_sizes(source, type.shape, rewriter), type.memory_space)
    rewriter.insert(memref.Copy(source, copy))
    return copy


@accesses.add
def dealloc_tensor(op: bufferization.DeallocTensor, flow: Flow) -> Accesses:
    return Accesses({0: Access(reads=False)})


@lowerings.add
def free_buffer(op: bufferization.DeallocTensor, rewriter: BufferRewriter) -> Rewrite:
    """dealloc_tensor(t) -> dealloc(buffer of t)"""
    return memref.Dealloc(rewriter.buffer(op.tensor))


@accesses.add
def materialize(op: bufferization.MaterializeInDestination, flow: Flow) -> Accesses:
    dest = Access(reads=False, writes=True, aliases=op.results, is_pinned=True)
    return Accesses({1: dest}, elementwise=(0, 1))


@lowerings.add
def copy_to_destination(
    op: bufferization.MaterializeInDestination, rewriter: BufferRewriter
) -> Rewrite:
    """materialize_in_destination(t, d) -> copy(t, d)"""
    dest = rewriter.buffer(op.dest)
    rewriter.insert(memref.Copy(rewriter.buffer(op.source), dest))
    return [dest] * len(op.results)
