"""Ops that describe the same memory with other sizes and strides."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import llvm, memref
from irkit.dialects.memref.types import strided_layout
from irkit.lowerings.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    RANKED,
    SIZES,
    Descriptor,
    size_field,
    stride_field,
)
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.lowerings.llvm.types import pointer_into
from irkit.rewrite import Declined, PatternSet, Rewrite

patterns = PatternSet()


def _source_and_view(rewriter: LLVMRewriter) -> tuple[Descriptor, Descriptor]:
    """The descriptor of the root's first operand, and an empty one for its result."""
    type = rewriter.root.results[0].type
    rewriter.type(type)
    return Descriptor.of(rewriter, rewriter.root.operands[0]), Descriptor.new(rewriter, type)


@patterns.add
def lower_reinterpret_cast(op: memref.ReinterpretCast, rewriter: LLVMRewriter) -> Rewrite:
    """reinterpret_cast m to o, sizes, strides -> {m.allocated, m.aligned, o, sizes, strides}"""
    source, view = _source_and_view(rewriter)

    def converted(number: ir.Value | int) -> ir.Value | int:
        return number if isinstance(number, int) else rewriter.converted(number)

    view[ALLOCATED], view[ALIGNED] = source.pointers()
    view[OFFSET] = converted(op.mixed_offsets[0])
    for i, (size, stride) in enumerate(zip(op.mixed_sizes, op.mixed_strides, strict=True)):
        view[size_field(i)], view[stride_field(i)] = converted(size), converted(stride)
    return view.value


@patterns.add
def lower_transpose(op: memref.Transpose, rewriter: LLVMRewriter) -> Rewrite:
    """transpose m -> m, with its sizes and strides permuted"""
    if op.permutation.is_identity:
        return rewriter.operands
    source, view = _source_and_view(rewriter)
    for field in ALLOCATED, ALIGNED, OFFSET:
        view[field] = source[field]
    for new, old in enumerate(op.order):
        view[size_field(new)] = source[size_field(old)]
        view[stride_field(new)] = source[stride_field(old)]
    return view.value


@patterns.add
def lower_view(op: memref.View, rewriter: LLVMRewriter) -> Rewrite:
    """view m[shift][sizes] -> {m.allocated, m.aligned + shift, 0, sizes, row-major strides}"""
    source, view = _source_and_view(rewriter)
    type, (_, shift, *given) = op.result.type, rewriter.operands
    view[ALLOCATED] = source[ALLOCATED]
    view[ALIGNED] = rewriter.address(source[ALIGNED], rewriter.type(source.type.element), shift)
    view[OFFSET] = 0
    inner: tuple[ir.Value, ...] = ()
    for i, static in reversed(list(enumerate(strided_layout(type).strides))):
        size = given.pop() if type.shape[i] == ir.DYNAMIC else rewriter.index(type.shape[i])
        view[size_field(i)] = size
        stride = rewriter.emit(llvm.Mul(*inner)) if static == ir.DYNAMIC else rewriter.index(static)
        view[stride_field(i)] = stride
        inner = stride, size
    return view.value


def _read_size(rewriter: LLVMRewriter, op: memref.Reshape, address: ir.Value) -> ir.Value:
    size = rewriter.load(address, rewriter.type(op.shape.type.element))
    return rewriter.resized(size, rewriter.types.index)


@patterns.add
def lower_reshape(op: memref.Reshape, rewriter: LLVMRewriter) -> Rewrite:
    """reshape m(shape) -> {m.allocated, m.aligned, 0, shape, row-major strides}"""
    if not isinstance(type := op.result.type, ir.MemRefType):
        return Declined("the result is unranked")
    source, view = _source_and_view(rewriter)
    shape = Descriptor.of(rewriter, op.shape)
    view[ALLOCATED], view[ALIGNED] = source.pointers()
    view[OFFSET] = 0
    for i, static in reversed(list(enumerate(strided_layout(type).strides))):
        if static != ir.DYNAMIC:  # as the innermost one is
            stride = rewriter.index(static)
        if type.shape[i] == ir.DYNAMIC:
            address = shape.element_pointer([rewriter.index(i)], in_bounds=True)
            size = _read_size(rewriter, op, address)
        else:
            size = rewriter.index(type.shape[i])
        view[size_field(i)], view[stride_field(i)] = size, stride
        stride = rewriter.emit(llvm.Mul(stride, size))
    return view.value


@patterns.add
def lower_unranked_reshape(op: memref.Reshape, rewriter: LLVMRewriter) -> Rewrite:
    """reshape m(shape) -> a descriptor on the stack, which a loop over `shape` fills"""
    if not isinstance(type := op.result.type, ir.UnrankedMemRefType):
        return Declined("the result is ranked")
    word, pointer = rewriter.types.index, pointer_into(type)
    source, shape = (Descriptor.of(rewriter, operand) for operand in (op.source, op.shape))
    done = rewriter.split_block()
    rank = shape[size_field(0)]
    view, ranked, _ = Descriptor.unranked_on_stack(rewriter, type, rank)
    for field, value in zip((ALLOCATED, ALIGNED, OFFSET), _origin(source), strict=True):
        rewriter.insert(llvm.Store(value, view.slot(ranked, field)))
    header = llvm.StructType((pointer, pointer, word, word))
    sizes = rewriter.address(ranked, header, 0, *SIZES)
    strides, given = rewriter.address(sizes, word, rank), shape[ALIGNED]

    assert done.region is not None
    test = done.region.insert(ir.Block([word, word]), done)
    body = done.region.insert(ir.Block(), done)
    one = rewriter.index(1)
    rewriter.insert(llvm.Br(test, [rewriter.emit(llvm.Sub(rank, one)), one]))
    rewriter.go_to(test)
    i, stride = test.arguments
    goes_on = rewriter.emit(llvm.ICmp("sge", i, rewriter.index(0)))
    rewriter.insert(llvm.CondBr(goes_on, body, (), done, ()))
    rewriter.go_to(body)
    size = _read_size(rewriter, op, rewriter.address(given, rewriter.type(shape.type.element), i))
    rewriter.insert(llvm.Store(size, rewriter.address(sizes, word, i)))
    rewriter.insert(llvm.Store(stride, rewriter.address(strides, word, i)))
    outer_stride = rewriter.emit(llvm.Mul(stride, size))
    rewriter.insert(llvm.Br(test, [rewriter.emit(llvm.Sub(i, one)), outer_stride]))
    return view.value


def _origin(source: Descriptor) -> list[ir.Value]:
    """Both pointers and the offset."""
    if isinstance(source.type, ir.MemRefType):
        return [*source.pointers(), source[OFFSET]]
    rewriter, ranked = source.rewriter, source[RANKED]
    pointers = [source.load_pointer(ranked, field) for field in (ALLOCATED, ALIGNED)]
    return [*pointers, rewriter.load(source.slot(ranked, OFFSET), rewriter.types.index)]
