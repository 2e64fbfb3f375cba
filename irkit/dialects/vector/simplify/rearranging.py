"""Slices, shuffles and transposes that a simpler op can stand for."""

from __future__ import annotations

from irkit.dialects import vector
from irkit.dialects.vector.matching import (
    broadcast_to,
    can_reshape,
    keeps_order,
    reshaped,
)
from irkit.dialects.vector.parts import with_part_replaced
from irkit.dialects.vector.shapes import vector_type
from irkit.rewrite import Rewrite, Rewriter, simplify
from irkit.rewrite.folding import make_constant


@simplify.add
def extract_all_of_reshaped(op: vector.Extract, rewriter: Rewriter) -> Rewrite:
    """shape_cast(v)[0] -> shape_cast(v), if that is every element"""
    cast, type = op.source.op, op.result.type
    if isinstance(cast, vector.ShapeCast) and can_reshape(cast.source, type):
        return reshaped(cast.source, type)
    return None


@simplify.add
def slice_as_extract(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[i:i+1, :] -> shape_cast(v[i])"""
    source, sizes = vector_type(op.source), op.sizes
    depth = max((dim + 1 for dim, size in enumerate(sizes) if size != source.shape[dim]), default=0)
    if source.is_scalable or depth in (0, source.rank) or any(size != 1 for size in sizes[:depth]):
        return None
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    return reshaped(rewriter.emit(vector.Extract.at(op.source, op.offsets[:depth])), op.result.type)


@simplify.add
def put_slice_back(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Rewrite:
    """insert_strided_slice(v[a:b], v, a) -> v"""
    slice = op.value.op
    if isinstance(slice, vector.ExtractStridedSlice) and slice.source is op.dest:
        return op.dest if slice.offsets == op.offsets else None
    return None


@simplify.add
def insert_constant_slice(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Rewrite:
    """insert_strided_slice(constant, constant) -> constant"""
    merged = with_part_replaced(op)
    return make_constant(merged, op.result.type) if merged else None


@simplify.add
def shuffle_as_interleave(op: vector.Shuffle, rewriter: Rewriter) -> Rewrite:
    """shuffle(a, b, [0, n, 1, n + 1, ...]) -> interleave(a, b)"""
    type = vector_type(op.lhs)
    if type.rank != 1 or op.rhs.type is not type or len(op.mask) != 2 * type.size:
        return None
    alternates = [*op.mask[::2], *op.mask[1::2]] == [*range(2 * type.size)]
    return vector.Interleave(op.lhs, op.rhs) if alternates else None


@simplify.add
def shuffle_as_broadcast(op: vector.Shuffle, rewriter: Rewriter) -> Rewrite:
    """shuffle(a, b, [0]) -> broadcast(a), if a and b are 0-D"""
    if vector_type(op.lhs).rank or len(op.mask) != 1:
        return None
    return broadcast_to(op.rhs if op.mask[0] else op.lhs, op.result.type)


@simplify.add
def transpose_reshaped(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(shape_cast(v)) -> shape_cast(v), if the transpose moves no element"""
    cast = op.source.op
    if isinstance(cast, vector.ShapeCast) and keeps_order(op):
        return reshaped(cast.source, op.result.type)
    return None


@simplify.add
def transpose_once(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(transpose(v)) -> transpose(v)"""
    inner = op.source.op
    if not isinstance(inner, vector.Transpose):
        return None
    order = [inner.permutation[dim] for dim in op.permutation]
    return vector.Transpose(inner.source, order, result_types=[op.result.type])
