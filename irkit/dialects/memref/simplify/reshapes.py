"""Expansions and collapses that merge with one another, or with a cast."""

from __future__ import annotations

from irkit import ir
from irkit.define.reshapes import merged_size
from irkit.dialects import memref
from irkit.dialects.arith.regrouping import Merger
from irkit.dialects.arith.sizes import known_unless_negative
from irkit.dialects.memref.matching import before_forgetting, cast_to
from irkit.dialects.memref.reshapes import collapsed_type, expanded_type
from irkit.dialects.memref.types import ranked
from irkit.ir.strides import has_identity_layout
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices

_MERGER = Merger(memref.ExpandShape, memref.CollapseShape, memref.Cast)


def _before(op: memref.Regrouping) -> memref.Regrouping | None:
    """The expansion or collapse that an op follows, if all their layouts are the identity."""
    inner = op.source.op
    if not isinstance(inner, memref.Regrouping):
        return None
    buffers = inner.source, op.source, op.result
    return inner if all(has_identity_layout(ranked(buffer)) for buffer in buffers) else None


@simplify.add
def regroup_once(op: memref.Regrouping, rewriter: Rewriter) -> Rewrite:
    """expand(expand(m)) -> expand(m) and collapse(collapse(m)) -> collapse(m)"""
    inner = _before(op)
    return None if inner is None or type(inner) is not type(op) else _MERGER.alike(op, inner)


@simplify.add
def collapse_expanded(op: memref.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(expand(m)) -> collapse(m), expand(m) or cast(m)"""
    inner = _before(op)
    if not isinstance(inner, memref.ExpandShape):
        return None
    return _MERGER.collapse_expanded(op, inner, rewriter)


@simplify.add
def expand_collapsed(op: memref.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(collapse(m)) -> collapse(m) or expand(m)"""
    inner = _before(op)
    return _MERGER.expand_collapsed(op, inner) if isinstance(inner, memref.CollapseShape) else None


@simplify.add
def expand_before_cast(op: memref.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand(cast(m)) -> cast(expand(m)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is None:
        return None
    sizes, groups = known_unless_negative(op.mixed_sizes), op.reassociation
    shape = split_indices(sizes)[1]
    if [*ranked(source).shape] != [merged_size([shape[dim] for dim in group]) for group in groups]:
        return Declined("the source's type and the sizes do not agree on what is known")
    if expanded_type(ranked(source), shape, groups) is not op.result.type:
        return cast_to(op.of(source, groups, sizes).result, op.result.type)
    op.source = source
    return None


@simplify.add
def collapse_before_cast(op: memref.CollapseShape, rewriter: Rewriter) -> Rewrite:
    """collapse(cast(m)) -> cast(collapse(m)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is None:
        return None
    try:
        type = collapsed_type(ranked(source), op.reassociation)
    except ir.Invalid:
        return Declined("the dimensions are not contiguous in the source")
    if type is not op.result.type:
        return cast_to(op.of(source, op.reassociation).result, op.result.type)
    op.source = source
    return None
