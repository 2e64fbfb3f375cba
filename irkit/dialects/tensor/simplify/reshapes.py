"""Expansions and collapses that merge with one another, with a cast, or with their source."""

from __future__ import annotations

from irkit import ir
from irkit.define.reshapes import merged_shape
from irkit.dialects import tensor
from irkit.dialects.arith.regrouping import Merger
from irkit.dialects.arith.sizes import known_unless_negative
from irkit.dialects.tensor.matching import as_type, before_forgetting, static_type
from irkit.dialects.tensor.types import ranked
from irkit.ir.shaped import compatible_sizes
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices

_MERGER = Merger(tensor.ExpandShape, tensor.CollapseShape, tensor.Cast)


@simplify.add
def regroup_once(op: tensor.Regrouping, rewriter: Rewriter) -> Rewrite:
    """expand(expand(t)) -> expand(t) and collapse(collapse(t)) -> collapse(t)"""
    inner = op.source.op
    is_alike = isinstance(inner, tensor.Regrouping) and type(inner) is type(op)
    return _MERGER.alike(op, inner) if isinstance(inner, tensor.Regrouping) and is_alike else None


@simplify.add
def collapse_expanded(op: tensor.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(expand(t)) -> collapse(t), expand(t) or cast(t)"""
    if not isinstance(inner := op.source.op, tensor.ExpandShape):
        return None
    return _MERGER.collapse_expanded(op, inner, rewriter)


@simplify.add
def expand_collapsed(op: tensor.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(collapse(t)) -> collapse(t) or expand(t)"""
    inner = op.source.op
    return _MERGER.expand_collapsed(op, inner) if isinstance(inner, tensor.CollapseShape) else None


@simplify.add
def regroup_scalars(op: tensor.Regrouping, rewriter: Rewriter) -> Rewrite:
    """expand(splat(x)) -> splat(x), and likewise for collapse and from_elements"""
    maker = op.source.op
    if not isinstance(maker, tensor.Splat | tensor.FromElements):
        return None
    if static_type(op.source) is None or static_type(op.result) is None:
        return Declined("the shape is not static")
    return maker.create(maker.operands, [op.result.type])


@simplify.add
def expand_before_cast(op: tensor.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(cast(t)) -> cast(expand(t)), if the cast only forgets and the new sizes are known"""
    if (source := before_forgetting(op.source)) is op.source:
        return None
    sizes, groups = list(op.mixed_sizes), op.reassociation
    for group, size in zip(groups, ranked(source).shape, strict=True):
        if size != ir.DYNAMIC:
            for dim in group:
                [sizes[dim]] = known_unless_negative([sizes[dim]])
    shape = split_indices(sizes)[1]
    merged = merged_shape(shape, groups)
    if not compatible_sizes(merged, ranked(source).shape):
        return Declined("the static sizes disagree")
    if shape == tuple(op.static_sizes) or not compatible_sizes(shape, ranked(op.result).shape):
        return Declined("it would learn no size")
    source = as_type(source, ranked(source).replace(shape=merged))
    return as_type(op.of(source, groups, sizes).result, op.result.type)


@simplify.add
def collapse_before_cast(op: tensor.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(cast(t)) -> cast(collapse(t)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is op.source:
        return None
    return as_type(op.of(source, op.reassociation).result, op.result.type)
