"""The folds of memref ops."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import memref
from irkit.dialects.arith.regrouping import before_round_trip
from irkit.dialects.arith.sizes import as_value, known, takes_everything
from irkit.dialects.memref.matching import (
    before_cast,
    before_forgetting,
    is_fully_static,
    refined_metadata,
)
from irkit.ir.shaped import compatible_shapes
from irkit.rewrite import Folded, Rewriter, folds

# Casts


@folds.add(
    root=(
        *(memref.Load, memref.Store, memref.AtomicRMW, memref.Prefetch, memref.Dealloc),
        *(memref.DmaStart, memref.DmaWait),
    )
)
def access_before_cast(op: ir.Op) -> None:
    """access(cast(m)) -> access(m)"""
    stored = op.operands[: isinstance(op, memref.Store)]
    op.set_operands([*stored, *map(before_cast, op.operands[len(stored) :])])


@folds.add
def copy_before_cast(op: memref.Copy) -> None:
    """copy(cast(a), cast(b)) -> copy(a, b), for casts that only forget"""
    operands = [before_forgetting(buffer) or buffer for buffer in op.operands]
    if compatible_shapes(ir.types_of(operands)):
        op.set_operands(operands)


@folds.add
def cast_once(op: memref.Cast) -> None:
    """cast(cast(m)) -> cast(m)"""
    source = before_cast(op.source)
    if source is not op.source and op.can_cast([source.type], [op.result.type]):
        op.source = source


@folds.add
def change_space_once(op: memref.MemorySpaceCast) -> None:
    """memory_space_cast(memory_space_cast(m)) -> memory_space_cast(m)"""
    if isinstance(inner := op.source.op, memref.MemorySpaceCast):
        op.source = inner.source


@folds.add
def assume_once(op: memref.AssumeAlignment) -> Folded:
    """assume_alignment(assume_alignment(m, n), n) -> assume_alignment(m, n)"""
    inner = op.memref.op
    is_repeated = isinstance(inner, memref.AssumeAlignment) and inner.alignment == op.alignment
    return op.memref if is_repeated else None


# Questions about a buffer


@folds.add
def known_rank(op: memref.Rank) -> Folded:
    """rank(m) -> the rank in its type"""
    type = op.memref.type
    return ir.IntegerAttr(ir.index, type.rank) if isinstance(type, ir.MemRefType) else None


@folds.add
def known_size(op: memref.Dim) -> Folded:
    """dim(m, i) -> the size in m's type, or the operand that gave it"""
    type, dim, maker = op.source.type, integer_of(op.index), op.source.op
    if not isinstance(type, ir.MemRefType) or dim is None or not 0 <= dim < type.rank:
        return None
    if type.shape[dim] != ir.DYNAMIC:
        return ir.IntegerAttr(ir.index, type.shape[dim])
    if isinstance(maker, memref.Allocation | memref.View | memref.SubView):
        return maker.sizes[type.shape[:dim].count(ir.DYNAMIC)]
    op.source = before_cast(op.source)
    return None


@folds.add
def known_metadata(op: memref.ExtractStridedMetadata) -> None:
    """Each offset, size and stride that the type gives becomes a constant."""
    # A fold can only give all results or none, so this one makes its constants itself.
    results, rewriter = op.results[1:], Rewriter(op)
    for result, size in zip(results, refined_metadata(op.source, results), strict=True):
        if result.is_used:
            result.replace_uses(as_value(size, rewriter))
    op.source = before_cast(op.source)


# Views


@folds.add
def reinterpret_origin(op: memref.ReinterpretCast) -> None:
    """reinterpret_cast(view(m)) -> reinterpret_cast(m), for a cast or a subview at 0"""
    view = op.source.op
    if isinstance(view, memref.ReinterpretCast | memref.Cast) or (
        isinstance(view, memref.SubView) and all(known(n) == 0 for n in view.mixed_offsets)
    ):
        op.source = view.source


@folds.add
def view_same_type(op: memref.Slice | memref.View) -> Folded:
    """view(m : T to T) -> m, if T leaves nothing open"""
    if op.source.type is not op.result.type or not is_fully_static(op.result.type):
        return None
    if isinstance(op, memref.View):
        return op.source if integer_of(op.byte_shift) == 0 else None
    return op.source if isinstance(op, memref.SubView) or op.static_offsets[0] == 0 else None


@folds.add
def slice_whole_slice(op: memref.SubView) -> Folded:
    """m[a : a + n][0 : n] -> m[a : a + n]"""
    inner = op.source.op
    if not isinstance(inner, memref.SubView) or op.source.type is not op.result.type:
        return None
    return op.source if takes_everything(op, inner.mixed_sizes) else None


@folds.add
def transpose_nothing(op: memref.Transpose) -> Folded:
    """transpose(m, identity) -> m"""
    return op.source if op.permutation.is_identity and op.source.type is op.result.type else None


@folds.add
def transpose_once(op: memref.Transpose) -> None:
    """transpose(transpose(m)) -> transpose(m)"""
    if isinstance(inner := op.source.op, memref.Transpose):
        op.source, op.permutation = inner.source, op.permutation.compose(inner.permutation)


@folds.add
def regroup_back(op: memref.Regrouping) -> Folded:
    """collapse(expand(m)) -> m and expand(collapse(m)) -> m, if the sizes must be the same"""
    return before_round_trip(op)
