"""Casts that change what a memref's type says, or where its pointers point."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import llvm, memref
from irkit.lowerings.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    RANK,
    RANKED,
    Descriptor,
    copy_bytes,
)
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.lowerings.llvm.types import POINTER_BYTES, pointer_into
from irkit.rewrite import PatternSet, Rewrite

patterns = PatternSet()


@patterns.add
def lower_cast(op: memref.Cast, rewriter: LLVMRewriter) -> Rewrite:
    """cast m -> m; to unranked: {rank, &m}; from unranked: *m.ranked"""
    (converted,), source = rewriter.result_types, Descriptor.of(rewriter, op.source)
    if source.value.type is converted:
        return source.value
    if not isinstance(source.type, ir.MemRefType):
        return rewriter.load(source[RANKED], converted)
    ranked = rewriter.spill(source.value)
    fields = rewriter.index(source.type.rank), ranked
    return Descriptor.new(rewriter, op.result.type, fields).value


@patterns.add
def lower_memory_space_cast(op: memref.MemorySpaceCast, rewriter: LLVMRewriter) -> Rewrite:
    """memory_space_cast m -> m, with addrspacecast on both its pointers"""
    type, pointer = op.result.type, pointer_into(op.result.type)
    source = Descriptor.of(rewriter, op.source)

    def moved(old: ir.Value) -> ir.Value:
        return rewriter.emit(llvm.AddrSpaceCast(old, result_types=[pointer]))

    if isinstance(type, ir.MemRefType):
        allocated, aligned, *layout = source.unpack()
        return Descriptor.pack(rewriter, type, [moved(allocated), moved(aligned), *layout]).value
    rank, old = source[RANK], source[RANKED]
    result, new, size = Descriptor.unranked_on_stack(rewriter, type, rank)
    pointers = [source.load_pointer(old, field) for field in (ALLOCATED, ALIGNED)]
    for field, value in zip((ALLOCATED, ALIGNED), list(map(moved, pointers)), strict=True):
        rewriter.insert(llvm.Store(value, result.slot(new, field)))
    read, write = source.slot(old, OFFSET), result.slot(new, OFFSET)
    layout_bytes = rewriter.emit(llvm.Sub(size, rewriter.index(2 * POINTER_BYTES)))
    copy_bytes(rewriter, write, read, layout_bytes)
    return result.value
