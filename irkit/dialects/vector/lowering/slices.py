"""Strided slices become moves of rows, and in the end shuffles."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.vector.lowering.building import (
    extract,
    insert,
    insert_slice,
    rows,
    slice_of,
    stack,
    unrolled,
    zeros,
)
from irkit.dialects.vector.shapes import vector_type
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter

patterns = PatternSet()

_SCALABLE = Declined("scalable vectors cannot be shuffled")


@patterns.add
def unroll_slice(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[a:b, c:d][i] = v[a + i][c:d]"""
    type = vector_type(op.result)
    if type.rank < 2 or len(op.offsets) < (1 if type.is_scalable else 2):
        return None
    start, *offsets = op.offsets

    def row(index: int) -> ir.Value:
        whole = extract(op.source, [start + index], rewriter)
        return slice_of(whole, offsets, op.sizes[1:], rewriter) if offsets else whole

    indices = rows(type, rewriter)
    return stack(zeros(type, rewriter), indices, row, rewriter)


@patterns.add
def shuffle_slice(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[a:b] -> shuffle(v, v, [a, ..., b - 1])"""
    if len(op.offsets) != 1:
        return None
    if vector_type(op.source).is_scalable:
        return _SCALABLE
    start = op.offsets[0]
    mask = [start + index for index in unrolled(op.sizes[0], rewriter)]
    return vector.Shuffle(op.source, op.source, mask)


@patterns.add
def insert_slice_into_row(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[i, a:b] = x -> row = v[i]; row[a:b] = x; v[i] = row"""
    if not (depth := len(op.offsets) - len(op.strides)):
        return None
    position, offsets = op.offsets[:depth], op.offsets[depth:]
    row = insert_slice(op.value, extract(op.dest, position, rewriter), offsets, rewriter)
    return insert(row, op.dest, position, rewriter)


@patterns.add
def unroll_insert_slice(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[a:b, c:d] = x -> v[a + i][c:d] = x[i]"""
    if not len(op.offsets) == len(op.strides) > 1:
        return None
    (start, *offsets), result = op.offsets, op.dest
    for index in rows(vector_type(op.value), rewriter):
        part = extract(op.value, [index], rewriter)
        row = insert_slice(part, extract(op.dest, [start + index], rewriter), offsets, rewriter)
        result = insert(row, result, [start + index], rewriter)
    return result


@patterns.add
def shuffle_insert_slice(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Rewrite:
    """v[a:b] = x -> shuffle(x made as long as v, v)"""
    part, whole = vector_type(op.value), vector_type(op.dest)
    if whole.rank != 1:
        return None
    if whole.is_scalable:
        return _SCALABLE
    lanes, length, start = unrolled(whole.size, rewriter), part.size, op.offsets[0]
    padded = vector.Shuffle(op.value, op.value, [i if i < length else 0 for i in lanes])
    mask = [i - start if 0 <= i - start < length else len(lanes) + i for i in lanes]
    return vector.Shuffle(rewriter.emit(padded), op.dest, mask)
