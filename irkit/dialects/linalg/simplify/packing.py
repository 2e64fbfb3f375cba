"""Packs and unpacks that cancel, pad nothing, or can have more static types."""

from __future__ import annotations

from irkit import ir
from irkit.define import DestinationStyle
from irkit.dialects import linalg, tensor
from irkit.dialects.arith.sizes import known
from irkit.dialects.linalg.building import cast_to, with_operands
from irkit.dialects.linalg.maps import shape_of
from irkit.dialects.linalg.simplify.shapes import retyped
from irkit.dialects.tensor.matching import before_forgetting
from irkit.rewrite import Decline, Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


@simplify.add
def cancel_relayouts(op: linalg.Relayout, rewriter: Rewriter) -> Rewrite:
    """pack(unpack(t)) -> t and unpack(pack(t)) -> t, if the tiles are the same and all full"""
    inner = op.source.op
    if not isinstance(inner, linalg.Relayout) or type(inner) is type(op):
        return None
    if inner.source.type is not op.result.type:
        return Declined("the types at the two ends differ")
    if any(isinstance(x, linalg.Pack) and x.padding_value for x in (op, inner)):
        return Declined("there is padding")
    first, second = (
        (x.inner_dims_pos, list(x.outer_order), list(map(known, x.tiles))) for x in (op, inner)
    )
    return inner.source if first == second else Declined("the tiles differ")


@simplify.add
def drop_padding_value(op: linalg.Pack, rewriter: Rewriter) -> None:
    """A pack whose tiles are all full needs no padding value."""
    if op.padding_value and not op.pads:
        op.padding_value = None


@simplify.add
def unpack_over_result(op: linalg.Unpack, rewriter: Rewriter) -> None:
    """unpack into (op outs(t)) -> unpack into t, since every element is overwritten"""
    if isinstance(maker := op.dest.op, DestinationStyle):
        op.dest = maker.tied_init(op.dest)


def _check(op: linalg.Relayout, types: list[ir.Type], attributes: dict[str, ir.Attribute]) -> None:
    """Decline if the op would be invalid on such operands."""
    trial = op.create(ir.Block(types).arguments, types[1:2], attributes)
    try:
        trial._check(True)
    except ir.Invalid as fault:
        raise Decline(f"the static sizes disagree: {fault.message}") from None


@simplify.add
def infer_untiled_sizes(op: linalg.Relayout, rewriter: Rewriter) -> Rewrite:
    """A dimension that is not tiled has one size in the source and the result."""
    plain, packed = list(shape_of(op.plain)), list(shape_of(op.packed))
    for outer, i in enumerate(op.outer_order):
        if i not in op.inner_dims_pos and ir.DYNAMIC in (plain[i], packed[outer]):
            plain[i] = packed[outer] = max(plain[i], packed[outer])
    shapes = (plain, packed) if isinstance(op, linalg.Pack) else (packed, plain)
    types = list(ir.types_of(op.operands))
    types[:2] = [t.replace(shape=tuple(shape)) for t, shape in zip(types, shapes, strict=False)]
    if tuple(types) == ir.types_of(op.operands):
        return None
    return retyped(op, op.operands, types, rewriter)


@simplify.add
def absorb_relayout_casts(op: linalg.Relayout, rewriter: Rewriter) -> Rewrite:
    """pack(cast(t)) -> cast(pack(t)), for casts that only forget sizes; likewise for unpack"""
    source, dest = before_forgetting(op.source), before_forgetting(op.dest)
    if (source, dest) == (op.source, op.dest):
        return None
    packed = shape_of(before_forgetting(op.packed))[len(shape_of(op.plain)) :]
    dynamic, static = split_indices(
        [tile if size == ir.DYNAMIC else size for tile, size in zip(op.tiles, packed, strict=True)]
    )
    padding = op.operands[2 : len(op.operands) - op.static_tiles.count(ir.DYNAMIC)]
    attributes = {**op.attributes, "static_inner_tiles": ir.DenseArrayAttr(ir.i64, static)}
    if isinstance(op, linalg.Pack):
        sizes = (1, 1, len(padding), len(dynamic))
        attributes["operandSegmentSizes"] = ir.DenseArrayAttr(ir.i32, sizes)
    operands = [source, dest, *padding, *dynamic]
    _check(op, list(ir.types_of(operands)), attributes)
    new = rewriter.emit(op.create(operands, [dest.type], attributes))
    return cast_to(new, op.result.type, rewriter)


@simplify.add
def unpack_less(op: tensor.ExtractSlice, rewriter: Rewriter) -> Rewrite:
    """extract_slice(unpack into t) -> unpack into extract_slice(t), if it only trims the tiles"""
    unpack, shape = op.source.op, shape_of(op.result)
    if not isinstance(unpack, linalg.Unpack) or not op.source.has_one_use:
        return None
    if op.dropped or any(op.static_offsets) or set(op.static_strides) - {1}:
        return Declined("the slice is not a corner of the result")
    needed = unpack.packed_shape(shape, unpack.static_tiles)
    if ir.DYNAMIC in needed or needed != shape_of(unpack.source):
        return Declined("the slice may leave out whole tiles")
    dest = rewriter.emit(op.clone({op.source: unpack.dest}))
    return with_operands(unpack, [unpack.source, dest, *unpack.dynamic_tiles])
