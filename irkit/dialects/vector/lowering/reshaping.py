"""Shape casts and transposes become moves of the largest pieces that stay together."""

from __future__ import annotations

from math import gcd

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.vector.lowering.building import (
    extract,
    insert,
    insert_slice,
    poison,
    positions,
    row_type,
    slice_of,
    unrolled,
)
from irkit.dialects.vector.matching import UNIT, reshaped
from irkit.dialects.vector.shapes import dims_of, vector_type
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter

patterns = PatternSet()


@patterns.add
def unroll_shape_cast(op: vector.ShapeCast, rewriter: Rewriter) -> Rewrite:
    """shape_cast(v) -> the pieces of v that both shapes keep whole, inserted one by one"""
    source, type = vector_type(op.source), vector_type(op.result)
    if source.is_scalable:
        return None
    old, new = list(source.shape), list(type.shape)
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    result = poison(type, rewriter)
    if old and new and gcd(old[-1], new[-1]) > 1:
        return _move_slices(op.source, result, old, new, rewriter)
    for before, after in zip(positions(old, rewriter), positions(new, rewriter), strict=True):
        result = insert(extract(op.source, before, rewriter), result, after, rewriter)
    return result


def _move_slices(
    source: ir.Value, result: ir.Value, old: list[int], new: list[int], rewriter: Rewriter
) -> ir.Value:
    """`old` and `new` are the two shapes up to the last dimension in which they differ."""
    length, shared = gcd(old[-1], new[-1]), vector_type(source).shape[len(old) :]
    zeros = [0] * len(shared)
    row = blank = poison(row_type(vector_type(result), len(new) - 1), rewriter)
    source_row = source
    reads, writes = (positions([*s[:-1], s[-1] // length], rewriter) for s in (old, new))
    for (*before, read), (*after, write) in zip(reads, writes, strict=True):
        if not read:
            source_row = extract(source, before, rewriter)
        piece = slice_of(source_row, [read * length, *zeros], [length, *shared], rewriter)
        row = insert_slice(piece, row if write else blank, [write * length, *zeros], rewriter)
        if (write + 1) * length == new[-1]:
            result = insert(row, result, after, rewriter)
    return result


@patterns.add
def unroll_scalable_shape_cast(op: vector.ShapeCast, rewriter: Rewriter) -> Rewrite:
    """shape_cast(v) -> scalable pieces of the rows of v, inserted one by one"""
    source, type = vector_type(op.source), vector_type(op.result)
    if not all(t.is_scalable and True not in t.scalable[:-1] for t in (source, type)):
        return Declined("only the last dimension may be scalable")
    old, new = source.shape, type.shape
    length = gcd(old[-1], new[-1])
    piece_type = ir.VectorType((length,), type.element, (True,))
    row = result = poison(type, rewriter)
    source_row = op.source
    reads, writes = (positions([*s[:-1], s[-1] // length], rewriter) for s in (old, new))
    for (*before, read), (*after, write) in zip(reads, writes, strict=True):
        if before and not read:
            source_row = extract(op.source, before, rewriter)
        piece = source_row
        if length < old[-1]:
            part = vector.ScalableExtract(piece, read * length, result_types=[piece_type])
            piece = rewriter.emit(part)
        if length < new[-1]:
            if after and not write:
                row = extract(result, after, rewriter)
            piece = row = rewriter.emit(vector.ScalableInsert(piece, row, write * length))
        if (write + 1) * length == new[-1]:
            result = insert(piece, result, after, rewriter)
    return result


@patterns.add
def reshape_thin_transpose(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(v : 1xN or Nx1) -> shape_cast(v)"""
    is_thin = tuple(op.permutation) == (1, 0) and UNIT in dims_of(op.result.type)
    return reshaped(op.source, op.result.type) if is_thin else None


@patterns.add
def unroll_transpose(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(v)[j, i] = v[i, j], a row at a time where the last dimensions stay"""
    source, order = vector_type(op.source), list(op.permutation)
    if source.is_scalable:
        return Declined("a scalable dimension cannot be unrolled")
    while order and order[-1] == len(order) - 1:
        order.pop()
    result = poison(op.result.type, rewriter)
    for position in positions(source.shape[: len(order)], rewriter):
        piece = rewriter.emit_folded(vector.Extract.at(op.source, position))
        result = rewriter.emit_folded(vector.Insert.at(piece, result, [position[d] for d in order]))
    return result


by_shuffle = PatternSet()


@by_shuffle.add(benefit=2)
def shuffle_transpose(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(v) -> shape_cast(shuffle(shape_cast(v))), if v is a matrix but for unit dims"""
    source = vector_type(op.source)
    moved = [dim for dim in op.permutation if source.shape[dim] > 1]
    if source.is_scalable or len(moved) != 2 or moved[0] < moved[1]:
        return None
    width = source.shape[moved[0]]
    mask = sorted(unrolled(source.size, rewriter), key=lambda number: number % width)
    flat = rewriter.emit(reshaped(op.source, ir.VectorType((source.size,), source.element)))
    return reshaped(rewriter.emit(vector.Shuffle(flat, flat, mask)), op.result.type)
