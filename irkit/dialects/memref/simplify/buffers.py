"""Allocations, copies and the views that give a buffer its sizes."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, memref
from irkit.dialects.arith.sizes import known_unless_negative
from irkit.dialects.memref.matching import before_cast, cast_to
from irkit.dialects.memref.types import ranked
from irkit.ir.strides import has_identity_layout
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import merge_indices, split_indices


@simplify.add
def inline_constant_sizes(op: memref.Allocation | memref.View, rewriter: Rewriter) -> Rewrite:
    """alloc(constant 4) : memref<?> -> cast(alloc() : memref<4>)"""
    if not op.sizes:
        return None
    type = ranked(op.result)
    sizes, shape = split_indices(known_unless_negative(merge_indices(op.sizes, type.shape)))
    if shape == type.shape:
        return None
    known = type.replace(shape=shape)
    new = (
        memref.View(op.source, op.byte_shift, sizes, result_types=[known])
        if isinstance(op, memref.View)
        else op.__class__(sizes, op.symbols, op.alignment, result_types=[known])
    )
    return cast_to(new.result, type)


@simplify.add
def erase_unread_buffer(op: memref.Allocation | memref.Realloc, rewriter: Rewriter) -> Rewrite:
    """A buffer that is only stored to and freed is erased, along with those ops."""
    users = op.result.users
    for user in users:
        is_store = isinstance(user, memref.Store) and user.value is not op.result
        if not (is_store or isinstance(user, memref.Dealloc)):
            return None
    for user in users:
        user.erase()
    op.erase()
    return None


@simplify.add
def copy_nothing(op: memref.Copy, rewriter: Rewriter) -> Rewrite:
    """copy(m, m) -> nothing, and likewise for an empty buffer"""
    types = ir.types_of(op.operands)
    is_empty = any(isinstance(type, ir.MemRefType) and 0 in type.shape for type in types)
    return () if is_empty or op.source is op.target else None


@simplify.add
def view_allocation(op: memref.View, rewriter: Rewriter) -> None:
    """view(cast(alloc)) -> view(alloc)"""
    source = before_cast(op.source)
    if isinstance(source.op, memref.Alloc) and has_identity_layout(ranked(source)):
        op.source = source


def _is_defined_before(value: ir.Value, op: ir.Op) -> bool:
    """Whether a value that reaches a later op is sure to reach this one."""
    block = value.block
    if block is op.block:
        return value.op is None or value.op.is_before(op)
    region = block.region if block else None
    return any(outer.block and outer.block.region is region for outer in op.ancestors())


@simplify.add
def load_reshaped_size(op: memref.Dim, rewriter: Rewriter) -> Rewrite:
    """dim(reshape(m, shape), i) -> shape[i]"""
    reshape = op.source.op
    if not isinstance(reshape, memref.Reshape):
        return None
    is_beside = op.block is reshape.block is not op.index.block
    if not (is_beside or _is_defined_before(op.index, reshape)):
        return Declined("the index is not known yet where the shape is read")
    # The shape may be overwritten later, so it is loaded right where the reshape read it.
    rewriter.go_to(reshape.next or op)
    size = rewriter.emit(memref.Load(reshape.shape, [op.index]))
    if size.type is ir.index:
        return size
    return rewriter.emit(arith.IndexCast(size, result_types=[ir.index]))
