"""Casts, broadcasts, transposes and shuffles that move nothing, or that merge with one before."""

from __future__ import annotations

from irkit.dialects import vector
from irkit.dialects.vector.matching import can_broadcast, keeps_order
from irkit.dialects.vector.shapes import dims_of, vector_type
from irkit.rewrite import Folded, folds


@folds.add(benefit=2)
def keep_type(op: vector.Broadcast | vector.Reinterpret) -> Folded:
    """op(x : T to T) -> x"""
    return op.source if op.source.type is op.result.type else None


@folds.add
def cast_once(op: vector.Reinterpret) -> None:
    """cast(cast(v)) -> cast(v)"""
    inner = op.source.op
    if inner is not None and type(inner) is type(op):
        op.source = inner.operands[0]


@folds.add
def reshape_transposed(op: vector.ShapeCast) -> None:
    """shape_cast(transpose(v)) -> shape_cast(v), if the transpose moves no element"""
    inner = op.source.op
    if isinstance(inner, vector.Transpose) and keeps_order(inner):
        op.source = inner.source


@folds.add
def broadcast_reshaped(op: vector.Broadcast) -> None:
    """broadcast(shape_cast(v)) -> broadcast(v), if the cast only adds or drops leading ones"""
    cast = op.source.op
    if isinstance(cast, vector.ShapeCast) and can_broadcast(cast.source, op.result.type):
        before, after = dims_of(cast.source.type), dims_of(op.source.type)
        if all(a == b for a, b in zip(reversed(before), reversed(after), strict=False)):
            op.source = cast.source


@folds.add
def transpose_nothing(op: vector.Transpose) -> Folded:
    """transpose(v) -> v, if the type stays and no element moves"""
    return op.source if op.source.type is op.result.type and keeps_order(op) else None


@folds.add(benefit=2)
def shuffle_nothing(op: vector.Shuffle) -> Folded:
    """shuffle(a, b, [0, 1, ...]) -> a, and likewise b"""
    start, mask = 0, list(op.mask)
    for chosen in op.operands if vector_type(op.lhs).rank else ():
        if chosen.type is op.result.type and mask == [*range(start, start + len(mask))]:
            return chosen
        start += vector_type(chosen).shape[0]
    return None
