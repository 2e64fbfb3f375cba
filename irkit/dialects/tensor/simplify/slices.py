"""Slices whose types can say more than they do."""

from __future__ import annotations

from irkit import ir
from irkit.define.slices import Mixed, bounds_fault
from irkit.dialects import tensor
from irkit.dialects.arith.sizes import known, known_unless_negative
from irkit.dialects.tensor.matching import as_type, before_forgetting
from irkit.dialects.tensor.types import keeps_static_sizes, ranked
from irkit.ir.shaped import compatible_sizes
from irkit.rewrite import Decline, Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


def _part_type(op: tensor.Slice, whole: ir.Value, *lists: Mixed) -> ir.TensorType:
    """That of a slice with other lists, which drops the same dimensions."""
    static = [split_indices(mixed)[1] for mixed in lists]
    if fault := bounds_fault(ranked(whole).shape, *static):
        raise Decline(fault)
    shape = [size for dim, size in enumerate(static[1]) if dim not in op.dropped]
    if not compatible_sizes(shape, ranked(op.part).shape):
        raise Decline("the static sizes disagree")
    return ranked(op.part).replace(shape=tuple(shape))


def _refined_sizes(op: tensor.Slice, part: ir.Value) -> Mixed:
    """With those that a type for the part gives."""
    kept = iter(ranked(part).shape)
    static = [1 if dim in op.dropped else next(kept) for dim in range(len(op.static_sizes))]
    return [size if n == ir.DYNAMIC else n for size, n in zip(op.mixed_sizes, static, strict=True)]


def _inserted(op: tensor.Insertion, source: ir.Value, dest: ir.Value, *lists: Mixed) -> Rewrite:
    new = op.of(source, dest, *lists)
    return as_type(new.results[0], op.dest.type) if op.results else new


def _cast_part(op: tensor.Insertion, type: ir.Type, rewriter: Rewriter) -> ir.Value:
    """Only updates may stand beside a parallel one, so its cast goes before their terminator."""
    if op.source.type is type:
        return op.source
    with rewriter.at(op if op.results else op.parent or op):
        return rewriter.emit(tensor.Cast.of(op.source, type))


@simplify.add
def inline_constant_slice(op: tensor.Slice, rewriter: Rewriter) -> Rewrite:
    """t[constant 2][constant 4][constant 1] -> cast(t[2][4][1])"""
    before = op.mixed_lists
    after = *map(known_unless_negative, before[:2]), [*map(known, before[2])]
    # One list at a time, so that sizes out of bounds do not hold back the offsets.
    count = next((n for n in (1, 2, 3) if after[:n] != before[:n]), None)
    if count is None:
        return None
    offsets, sizes, strides = lists = *after[:count], *before[count:]
    type = _part_type(op, op.whole, *lists)
    if isinstance(op, tensor.Insertion):
        return _inserted(op, _cast_part(op, type, rewriter), op.dest, *lists)
    new = tensor.ExtractSlice.of(op.source, offsets, sizes, strides, type)
    return as_type(new.result, op.part.type)


@simplify.add
def slice_before_cast(op: tensor.ExtractSlice, rewriter: Rewriter) -> Rewrite:
    """cast(t)[s] -> t[s], if the cast only forgets"""
    source = before_forgetting(op.source)
    if source is not op.source:
        _part_type(op, source, *op.mixed_lists)
        op.source = source
    return None


@simplify.add
def cast_slice(op: tensor.Cast, rewriter: Rewriter) -> Rewrite:
    """cast(t[0][n][1] to a static size) -> t[0][that size][1]"""
    maker = op.source.op
    if not isinstance(maker, tensor.ExtractSlice) or op.source.type is op.result.type:
        return None
    if not keeps_static_sizes(op.source.type, op.result.type):
        return Declined("the cast forgets a size")
    lists = maker.mixed_offsets, _refined_sizes(maker, op.result), maker.mixed_strides
    return maker.of(maker.source, *lists, _part_type(maker, maker.source, *lists))


@simplify.add
def insert_before_casts(op: tensor.Insertion, rewriter: Rewriter) -> Rewrite:
    """insert_slice(cast(a), cast(t)[s]) -> cast(insert_slice(a, t[s])), if they only forget"""
    source, dest = before_forgetting(op.source), before_forgetting(op.dest)
    if source is op.source and dest is op.dest:
        return None
    lists = op.mixed_offsets, _refined_sizes(op, source), op.mixed_strides
    _part_type(op, dest, *lists)
    return _inserted(op, source, dest, *lists)
