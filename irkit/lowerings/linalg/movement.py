"""Ops that move elements and compute nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import chlo, stablehlo, tensor
from irkit.dialects.linalg.maps import shape_of
from irkit.lowerings.linalg.bodies import scalar_of
from irkit.lowerings.linalg.rewriter import Read, any_shape, patterns, tensor_type
from irkit.lowerings.linalg.shaping import flipped, padded, reshaped, sliced
from irkit.rewrite import Declined, Rewrite

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.dialects.arith.sizes import Size
    from irkit.lowerings.linalg.rewriter import LinalgRewriter


_MAKERS = (
    *(stablehlo.Pointwise, stablehlo.Reshape, stablehlo.Concatenate, stablehlo.BitcastConvert),
    *(
        stablehlo.Convolution,
        stablehlo.Reducing,
        stablehlo.Gather,
        stablehlo.Scatter,
        stablehlo.Fft,
    ),
    *(stablehlo.SelectAndScatter, stablehlo.Sort, chlo.TopK),
    *(stablehlo.BroadcastInDim, stablehlo.Slice, stablehlo.DynamicSlice, stablehlo.Pad),
)


@patterns.add(root=_MAKERS, benefit=2)
def lower_empty(op: ir.Op, rewriter: LinalgRewriter) -> Rewrite:
    """An op whose results have no elements -> tensor.empty"""
    if 0 not in shape_of(op.results[0]):
        return Declined("its results have elements")
    return [rewriter.empty(tensor_type(result)) for result in op.results]


@patterns.add
def lower_broadcast(op: stablehlo.BroadcastInDim, rewriter: LinalgRewriter) -> Rewrite:
    """broadcast_in_dim(a) -> generic ins(a), whose map leaves loops out"""
    shape, pairs = (
        shape_of(op.result),
        zip(op.broadcast_dimensions, shape_of(op.input), strict=True),
    )
    at = [loop if size == shape[loop] else ir.AffineConstant(0) for loop, size in pairs]
    return rewriter.compute([Read(op.input, at)], lambda x: x)


@any_shape.add
def lower_transpose(op: stablehlo.Transpose, rewriter: LinalgRewriter) -> Rewrite:
    """transpose(a) -> generic ins(a), whose map permutes the loops"""
    at = map(op.permutation.index, range(len(op.permutation)))
    return rewriter.compute([Read(op.input, at)], lambda x: x)


@patterns.add
def lower_reverse(op: stablehlo.Reverse, rewriter: LinalgRewriter) -> Rewrite:
    """reverse(a) -> generic ins(a), whose map runs backwards"""
    loops = range(len(shape_of(op.result)))
    return rewriter.compute([flipped(op.input, op.dimensions, loops)], lambda x: x)


@patterns.add
def lower_reshape(op: stablehlo.Reshape, rewriter: LinalgRewriter) -> Rewrite:
    """reshape(a) -> expand_shape(collapse_shape(a))"""
    return reshaped(rewriter, op.input, shape_of(op.result))


@patterns.add
def lower_slice(op: stablehlo.Slice, rewriter: LinalgRewriter) -> Rewrite:
    """slice(a) -> extract_slice(a)"""
    return sliced(rewriter, op.input, shape_of(op.result), op.start_indices, op.strides)


@any_shape.add
def lower_concatenate(op: stablehlo.Concatenate, rewriter: LinalgRewriter) -> Rewrite:
    """concatenate(a, b) -> tensor.concat(a, b)"""
    parts = [x for x in rewriter.operands if shape_of(x)[op.dimension]] or rewriter.operands
    return tensor.Concat(op.dimension, parts, result_types=rewriter.result_types)


@patterns.add
def lower_pad(op: stablehlo.Pad, rewriter: LinalgRewriter) -> Rewrite:
    """pad(a, x) -> insert_slice(a, fill(x)), with a stride for padding between elements"""
    edges = list(zip(op.edge_padding_low, op.edge_padding_high, strict=True))
    steps = [gap + 1 for gap in op.interior_padding]
    return padded(rewriter, op.input, scalar_of(rewriter, op.padding_value), edges, steps)


def _clamped(
    rewriter: LinalgRewriter, starts: Sequence[ir.Value], whole: ir.Value, part: ir.Value
) -> list[Size]:
    """The nearest offsets at which the part lies within the whole."""
    rooms = [a - b for a, b in zip(shape_of(whole), shape_of(part), strict=True)]
    return [
        scalar_of(rewriter, start).clamped_index(0, room).value if room else 0
        for start, room in zip(starts, rooms, strict=True)
    ]


@patterns.add
def lower_dynamic_slice(op: stablehlo.DynamicSlice, rewriter: LinalgRewriter) -> Rewrite:
    """dynamic_slice(a, i) -> extract_slice(a)[clamp(i)]"""
    offsets = _clamped(rewriter, op.start_indices, op.input, op.result)
    return sliced(rewriter, op.input, shape_of(op.result), offsets)


@patterns.add
def lower_dynamic_update(op: stablehlo.DynamicUpdateSlice, rewriter: LinalgRewriter) -> Rewrite:
    """dynamic_update_slice(a, u, i) -> insert_slice(u, a)[clamp(i)]"""
    dest, update = map(rewriter.converted, (op.input, op.update))
    if 0 in (sizes := shape_of(update)):
        return dest
    offsets = _clamped(rewriter, op.start_indices, dest, update)
    return tensor.InsertSlice.of(update, dest, offsets, sizes, [1] * len(sizes))
