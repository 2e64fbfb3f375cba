"""Slices, casts and reshapes, which become views of the buffer."""

from __future__ import annotations

from itertools import chain, pairwise
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.slices import dropped_ones
from irkit.dialects import memref, tensor
from irkit.dialects.arith.sizes import known
from irkit.dialects.bufferization.copying import allocate_like
from irkit.dialects.memref.reshapes import collapsed_type, expanded_type
from irkit.dialects.memref.types import strided_layout
from irkit.ir.strides import has_identity_layout, multiply_sizes
from irkit.lowerings.buffers.buffer_types import contiguous, recast
from irkit.lowerings.buffers.interface import Access, Accesses, owner_of
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings
from irkit.rewrite import Rewrite, explain

if TYPE_CHECKING:
    from collections.abc import Hashable

    from irkit.define.reshapes import Groups
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter

# Slices


def _part(op: tensor.Slice) -> Hashable:
    return tuple(map(known, chain(op.mixed_offsets, op.mixed_sizes, op.mixed_strides)))


def _sliced_type(op: tensor.Slice, whole: ir.MemRefType) -> ir.MemRefType:
    lists = op.static_offsets, op.static_sizes, op.static_strides
    full = memref.SubView.sliced_type(ir.Value(whole, op), *lists)
    layout, dropped = strided_layout(full), dropped_ones(full.shape, op.part.type.shape) or ()
    strides = tuple(stride for i, stride in enumerate(layout.strides) if i not in dropped)
    return full.replace(shape=op.part.type.shape, layout=layout.replace(strides=strides))


def subview(op: tensor.Slice, buffer: ir.Value) -> memref.SubView:
    lists = op.mixed_offsets, op.mixed_sizes, op.mixed_strides
    return memref.SubView.of(buffer, *lists, _sliced_type(op, buffer.type))


@accesses.add
def extract_slice(op: tensor.ExtractSlice, flow: Flow) -> Accesses:
    return Accesses({0: Access(reads=False, aliases=op.results, is_whole=False, part=_part(op))})


@layouts.add
def slice_layout(op: tensor.ExtractSlice, value: ir.Value, types: BufferTypes) -> ir.Type:
    return _sliced_type(op, types.of(op.source))


@lowerings.add
def slice_to_subview(op: tensor.ExtractSlice, rewriter: BufferRewriter) -> Rewrite:
    """extract_slice -> subview"""
    return subview(op, rewriter.buffer(op.source))


def _overwrites_all(op: tensor.Insertion) -> bool:
    shape = op.dest.type.shape
    return ir.DYNAMIC not in shape and _part(op) == (*[0] * len(shape), *shape, *[1] * len(shape))


@accesses.add
def insert_slice(op: tensor.Insertion, flow: Flow) -> Accesses | None:
    is_pinned = isinstance(op, tensor.ParallelInsertSlice)
    if is_pinned and not flow.is_known(owner_of(op.dest)):
        return None  # it changes only along with its loop
    dest = Access(not _overwrites_all(op), True, op.results, part=_part(op), is_pinned=is_pinned)
    return Accesses({1: dest}, inserted=0)


def copy_into_slice(op: tensor.Insertion, rewriter: BufferRewriter) -> ir.Value:
    dest = rewriter.buffer(op.dest)
    part = rewriter.emit(subview(op, dest))
    explain(
        "An insertion always copies its source to that part of the destination. If the source was "
        "computed right there, `cse` and `canonicalize` remove the copy.",
        copy=rewriter.insert(memref.Copy(rewriter.buffer(op.source), part)),
    )
    return dest


@lowerings.add
def insertion_to_copy(op: tensor.InsertSlice, rewriter: BufferRewriter) -> Rewrite:
    """insert_slice(s, t) -> copy(s, subview(t))"""
    return copy_into_slice(op, rewriter)


# Other shapes


@accesses.add
def view(op: tensor.Cast | tensor.Regrouping | tensor.Reshape, flow: Flow) -> Accesses:
    may_copy = isinstance(op, tensor.CollapseShape | tensor.Reshape)
    return Accesses({0: Access(reads=may_copy, aliases=op.results)})


@layouts.add
def cast_layout(op: tensor.Cast, value: ir.Value, types: BufferTypes) -> ir.Type:
    return recast(types.of(op.source), value.type)


@lowerings.add
def cast_buffer(op: tensor.Cast, rewriter: BufferRewriter) -> Rewrite:
    """tensor.cast -> memref.cast"""
    buffer = rewriter.buffer(op.source)
    type = recast(buffer.type, op.result.type)
    return buffer if type is buffer.type else memref.Cast(buffer, result_types=[type])


@layouts.add
def expanded_layout(op: tensor.ExpandShape, value: ir.Value, types: BufferTypes) -> ir.Type:
    return expanded_type(types.of(op.source), value.type.shape, op.reassociation)


@lowerings.add
def expand_buffer(op: tensor.ExpandShape, rewriter: BufferRewriter) -> Rewrite:
    """tensor.expand_shape -> memref.expand_shape"""
    buffer = rewriter.buffer(op.source)
    type = expanded_type(buffer.type, op.result.type.shape, op.reassociation)
    return memref.ExpandShape(
        buffer, op.reassociation, op.sizes, op.static_sizes, result_types=[type]
    )


def _is_collapsible(type: ir.MemRefType, groups: Groups) -> bool:
    """Whether the dimensions of each group are sure to leave no gaps."""
    if has_identity_layout(type):
        return True
    strides = strided_layout(type).strides
    for group in groups:
        for outer, inner in pairwise(i for i in group if type.shape[i] != 1):
            expected = multiply_sizes(strides[inner], type.shape[inner])
            if expected == ir.DYNAMIC or expected != strides[outer]:
                return False
    return True


def _collapsible(type: ir.MemRefType, groups: Groups) -> ir.MemRefType:
    return type if _is_collapsible(type, groups) else type.replace(layout=None)


@layouts.add
def collapsed_layout(op: tensor.CollapseShape, value: ir.Value, types: BufferTypes) -> ir.Type:
    return collapsed_type(_collapsible(types.of(op.source), op.reassociation), op.reassociation)


def packed(op: ir.Op, buffer: ir.Value, rewriter: BufferRewriter) -> ir.Value:
    type = buffer.type
    plain = contiguous(type, type.memory_space)
    copy = allocate_like(buffer, plain, rewriter, rewriter.program.options.alignment)
    explain(
        f"`{op.name}` needs elements with no gaps between them, and `{type}` may have some.",
        copy=rewriter.insert(memref.Copy(buffer, copy)),
    )
    return copy


@lowerings.add
def collapse_buffer(op: tensor.CollapseShape, rewriter: BufferRewriter) -> Rewrite:
    """tensor.collapse_shape -> memref.collapse_shape, of a copy if the buffer may have gaps"""
    buffer = rewriter.buffer(op.source)
    if not _is_collapsible(buffer.type, op.reassociation):
        buffer = packed(op, rewriter.buffer(op.source), rewriter)  # a second border, as in MLIR
    return memref.CollapseShape.of(buffer, op.reassociation)


@layouts.add
def reshaped_layout(op: tensor.Reshape, value: ir.Value, types: BufferTypes) -> ir.Type:
    return contiguous(value.type, types.of(op.source).memory_space)


@lowerings.add
def reshape_buffer(op: tensor.Reshape, rewriter: BufferRewriter) -> Rewrite:
    """tensor.reshape -> memref.reshape, of a copy if the buffer may have gaps"""
    source, shape = rewriter.buffer(op.source), rewriter.buffer(op.shape)
    if not (isinstance(source.type, ir.MemRefType) and has_identity_layout(source.type)):
        source = packed(op, source, rewriter)
    return memref.Reshape(source, shape, result_types=[rewriter.types.infer(op.result)])
