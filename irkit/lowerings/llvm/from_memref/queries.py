"""Ops that read a descriptor, or promise something about it."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import llvm, memref
from irkit.dialects.llvm import intrinsics
from irkit.lowerings.llvm.descriptors import (
    ALIGNED,
    OFFSET,
    RANK,
    RANKED,
    SIZES,
    Descriptor,
    fields_of,
    size_field,
)
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.lowerings.llvm.types import pointer_into
from irkit.rewrite import PatternSet, Rewrite

patterns = PatternSet()


@patterns.add
def lower_rank(op: memref.Rank, rewriter: LLVMRewriter) -> Rewrite:
    """rank(m) -> m.rank, or a constant"""
    descriptor, type = Descriptor.of(rewriter, op.memref), op.memref.type
    return rewriter.index(type.rank) if isinstance(type, ir.MemRefType) else descriptor[RANK]


@patterns.add
def lower_dim(op: memref.Dim, rewriter: LLVMRewriter) -> Rewrite:
    """dim(m, i) -> m.sizes[i], read through memory unless i is a constant"""
    type, word = op.source.type, rewriter.types.index
    header = rewriter.types.descriptor(pointer_into(type), 0)
    descriptor, index = Descriptor.of(rewriter, op.source), rewriter.operands[1]
    known = rewriter.constant_of(op.index)
    if not isinstance(type, ir.MemRefType):
        offset = rewriter.address(descriptor[RANKED], header, 0, *OFFSET)
        after_offset = rewriter.emit(llvm.Add(rewriter.index(1), index))
        return rewriter.load(rewriter.address(offset, word, after_offset), word)
    if isinstance(known, ir.IntegerAttr) and 0 <= known.value < type.rank:
        return descriptor.known(type.shape[known.value], size_field(known.value))
    one, sizes = rewriter.index(1), descriptor[SIZES]
    return rewriter.load(rewriter.address(rewriter.spill(sizes, one), sizes.type, 0, index), word)


@patterns.add
def lower_aligned_pointer(
    op: memref.ExtractAlignedPointerAsIndex, rewriter: LLVMRewriter
) -> Rewrite:
    """extract_aligned_pointer_as_index m -> ptrtoint m.aligned"""
    pointer = Descriptor.of(rewriter, op.source).pointer(ALIGNED)
    return llvm.PtrToInt(pointer, result_types=rewriter.result_types)


@patterns.add
def lower_strided_metadata(op: memref.ExtractStridedMetadata, rewriter: LLVMRewriter) -> Rewrite:
    """extract_strided_metadata m -> {m.allocated, m.aligned, 0}, m.offset, m.sizes, m.strides"""
    source = Descriptor.of(rewriter, op.source)
    base = Descriptor.around(rewriter, op.base_buffer.type, *source.pointers())
    return [base.value, *[source[field] for field in fields_of(source.type) if field >= OFFSET]]


@patterns.add
def lower_assume_alignment(op: memref.AssumeAlignment, rewriter: LLVMRewriter) -> Rewrite:
    """assume_alignment m, n -> m, after llvm.intr.assume ["align"(&m[0], n)]"""
    start = Descriptor.of(rewriter, op.memref).start()
    true, bundle = rewriter.integer(1, ir.i1), (start, rewriter.index(op.alignment))
    rewriter.insert(intrinsics.Assume(true, bundle_tags=[ir.StringAttr("align")], bundles=[bundle]))
    return rewriter.operands


@patterns.add
def lower_distinct_objects(op: memref.DistinctObjects, rewriter: LLVMRewriter) -> Rewrite:
    """distinct_objects a, b -> a, b"""
    # MLIR 22 assumes `separate_storage`, which is false of two disjoint views of one buffer.
    return rewriter.operands
