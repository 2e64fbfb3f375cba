"""Masks that are known, or that can be made in their final shape."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, vector
from irkit.dialects.vector.matching import UNIT, has_exact_type, uniform_mask
from irkit.dialects.vector.shapes import Dim, dims_of, vector_type
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify

MakesMask = vector.CreateMask | vector.ConstantMask


def _constant_mask(sizes: Sequence[int], type: ir.VectorType) -> vector.ConstantMask:
    pairs = zip(sizes, type.shape or (1,), strict=True)
    clamped = [max(0, min(size, most)) for size, most in pairs]
    return vector.ConstantMask(clamped if all(clamped) else [0] * len(sizes), result_types=[type])


def _with_dims(mask: MakesMask, dims: Sequence[int], type: ir.Type) -> ir.Op:
    """A mask of the same kind, with the sizes of the given dimensions."""
    if isinstance(mask, vector.CreateMask):
        return vector.CreateMask([mask.sizes[dim] for dim in dims], result_types=[type])
    return vector.ConstantMask([mask.sizes[dim] for dim in dims], result_types=[type])


def _vscale_factor(size: ir.Value) -> int | None:
    """The `c` of a size that is `c * vscale`."""
    op = size.op
    if isinstance(op, arith.MulI):
        for scale, factor in (op.lhs, op.rhs), (op.rhs, op.lhs):
            if isinstance(scale.op, vector.VScale):
                return integer_of(factor)
    return 1 if isinstance(op, vector.VScale) else None


def _constant_size(size: ir.Value, dim: Dim) -> int | None:
    if (number := integer_of(size)) is not None:
        return None if dim.is_scalable and number >= 0 else number
    factor = _vscale_factor(size)
    return factor if factor is not None and factor >= dim.size else None


@simplify.add
def create_constant_mask(op: vector.CreateMask, rewriter: Rewriter) -> Rewrite:
    """create_mask(constants) -> constant_mask"""
    found = map(_constant_size, op.sizes, dims_of(op.result.type) or [UNIT])
    sizes = [size for size in found if size is not None]
    return _constant_mask(sizes, op.result.type) if len(sizes) == len(op.sizes) else None


@simplify.add
def extract_from_mask(op: vector.Extract, rewriter: Rewriter) -> Rewrite:
    """create_mask(a, b)[i] -> create_mask(b) if i < a, and all off if not"""
    mask, type = op.source.op, op.result.type
    if not isinstance(mask, vector.CreateMask) or not isinstance(type, ir.VectorType):
        return None
    if not has_exact_type(op):
        return None
    is_off, is_known = uniform_mask(op.source) is False, True
    bounds = map(integer_of, mask.sizes)
    for index, bound, dim in zip(op.static_position, bounds, dims_of(op.source.type), strict=False):
        if bound is None:
            is_known = False
        elif index == ir.DYNAMIC:
            is_known &= bound >= dim.size and not dim.is_scalable
        else:
            is_off |= index >= bound
    if is_off:
        return arith.Constant.of(type, 0)
    if not is_known:
        return Declined("whether the position is inside the mask is known only at run time")
    return _with_dims(mask, range(len(op.static_position), len(mask.sizes)), type)


@simplify.add(benefit=2)
def slice_mask(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Rewrite:
    """mask(n)[a:b] -> mask(n - a)"""
    mask, type = op.source.op, vector_type(op.result)
    if isinstance(mask, vector.ConstantMask):
        offsets = [*op.offsets] + [0] * (type.rank - len(op.offsets))
        return _constant_mask([n - a for n, a in zip(mask.sizes, offsets, strict=True)], type)
    if not isinstance(mask, vector.CreateMask):
        return None
    sizes = list(mask.sizes)
    for dim, offset in enumerate(op.offsets):
        start = rewriter.emit(arith.Constant.of(ir.index, offset))
        if offset and (integer_of(sizes[dim]) or -1) < 0:  # or the difference could wrap
            sizes[dim] = rewriter.emit(arith.MaxSI(sizes[dim], start))
        sizes[dim] = rewriter.emit(arith.SubI(sizes[dim], start))
    return vector.CreateMask(sizes, result_types=[type])


@simplify.add
def transpose_mask(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(mask(a, b)) -> mask(b, a)"""
    mask = op.source.op
    if isinstance(mask, MakesMask) and op.permutation:
        return _with_dims(mask, op.permutation, op.result.type)
    return None


@simplify.add
def drop_unit_dims_of_mask(op: vector.ShapeCast, rewriter: Rewriter) -> Rewrite:
    """shape_cast(mask(n, 1) : Nx1 to N) -> mask(n)"""
    mask = op.source.op
    if not isinstance(mask, MakesMask):
        return None
    dims = dims_of(op.source.type)
    while len(dims) > 1 and dims[-1] == UNIT:
        dims.pop()
    if not dims or dims != dims_of(op.result.type):
        return None
    if any((n if isinstance(n, int) else integer_of(n)) != 1 for n in mask.sizes[len(dims) :]):
        return Declined("a dimension that is dropped may be off")
    return _with_dims(mask, range(len(dims)), op.result.type)


@simplify.add
def drop_needless_mask(op: vector.Mask, rewriter: Rewriter) -> Rewrite:
    """mask(all on) { op } -> op, and likewise if there is no op"""
    if uniform_mask(op.mask) or (op.masked_op is None and op.passthru is None):
        return rewriter.inline_body(op.body.entry)
    return None


@simplify.add
def empty_mask_as_select(op: vector.Mask, rewriter: Rewriter) -> Rewrite:
    """mask(m, passthru) { yield x } -> select(m, x, passthru)"""
    if op.masked_op is not None or op.passthru is None or len(op.outputs) != 1:
        return None
    (value,) = op.body.entry.terminator.operands
    fits = value.type is op.passthru.type and ir.with_element(value.type, ir.i1) is op.mask.type
    return arith.Select(op.mask, value, op.passthru) if fits else None
