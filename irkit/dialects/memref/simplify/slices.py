"""Subviews and reinterpreting casts whose types can say more than they do."""

from __future__ import annotations

from irkit import ir
from irkit.define.slices import Mixed, bounds_fault
from irkit.dialects import memref
from irkit.dialects.arith.sizes import Size, known, known_unless_negative, takes_everything
from irkit.dialects.memref.matching import before_forgetting, cast_to, refined_metadata
from irkit.dialects.memref.types import ranked, strided_layout
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


def _sliced_again(op: memref.SubView, source: ir.Value, *lists: Mixed) -> Rewrite:
    """A subview that drops the same dimensions, cast to the type that `op` has."""
    static = [split_indices(mixed)[1] for mixed in lists]
    if fault := bounds_fault(ranked(source).shape, *static):
        return Declined(fault)
    full, dropped = op.sliced_type(source, *static), op.dropped
    layout, kept = strided_layout(full), [d for d in range(full.rank) if d not in dropped]
    type = full.replace(
        shape=tuple([full.shape[dim] for dim in kept]),
        layout=layout.replace(strides=tuple([layout.strides[dim] for dim in kept])),
    )
    offsets, sizes, strides = lists
    return cast_to(op.of(source, offsets, sizes, strides, type).result, op.result.type)


@simplify.add
def inline_constant_slice(op: memref.SubView, rewriter: Rewriter) -> Rewrite:
    """m[constant 2][constant 4][constant 1] -> cast(m[2][4][1])"""
    if all(known(index) is index for index in op.operands[1:]):
        return None
    before = op.mixed_offsets, op.mixed_sizes, op.mixed_strides
    after = *map(known_unless_negative, before[:2]), [*map(known, op.mixed_strides)]
    # One list at a time, so that sizes out of bounds do not hold back the offsets.
    for count in 1, 2, 3:
        if after[:count] != before[:count]:
            return _sliced_again(op, op.source, *after[:count], *before[count:])
    return None


@simplify.add
def slice_before_cast(op: memref.SubView, rewriter: Rewriter) -> Rewrite:
    """subview(cast(m)) -> cast(subview(m)), if the cast only forgets"""
    source = before_forgetting(op.source)
    if source is None or any(known(index) is not index for index in op.operands[1:]):
        return None
    return _sliced_again(op, source, op.mixed_offsets, op.mixed_sizes, op.mixed_strides)


@simplify.add
def slice_everything(op: memref.SubView, rewriter: Rewriter) -> Rewrite:
    """m[0][all][1] -> m"""
    source, result = ranked(op.source), ranked(op.result)
    if source.rank != result.rank or not takes_everything(op, source.shape):
        return None
    return op.source if source is result else cast_to(op.source, result)


def _metadata(op: memref.ReinterpretCast) -> list[Size]:
    return [*op.mixed_offsets, *op.mixed_sizes, *op.mixed_strides]


@simplify.add
def reassemble_metadata(op: memref.ReinterpretCast, rewriter: Rewriter) -> Rewrite:
    """reinterpret_cast(base of m) -> m if it restores m's metadata, else reinterpret_cast(m)"""
    parts = op.source.op
    if not isinstance(parts, memref.ExtractStridedMetadata):
        return None
    buffer = parts.source
    if refined_metadata(op.result, _metadata(op)) != refined_metadata(buffer, parts.results[1:]):
        op.source = buffer
        return None
    return buffer if buffer.type is op.result.type else cast_to(buffer, op.result.type)


@simplify.add
def inline_constant_metadata(op: memref.ReinterpretCast, rewriter: Rewriter) -> Rewrite:
    """reinterpret_cast(m, constant 4) -> cast(reinterpret_cast(m, 4))"""
    before, rank = _metadata(op), len(op.static_sizes)
    after = known_unless_negative(before[: 1 + rank]) + [*map(known, before[1 + rank :])]
    if after == before:
        return None
    new = op.of(op.source, after[:1], after[1 : 1 + rank], after[1 + rank :])
    return cast_to(new.result, op.result.type)
