"""Ops that read their result's shape from a tensor, as in a model with a symbolic batch size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import stablehlo, tensor
from irkit.dialects.arith.sizes import as_value
from irkit.dialects.linalg.building import size_of
from irkit.dialects.linalg.maps import shape_of
from irkit.lowerings.linalg.rewriter import Read, any_shape, tensor_type
from irkit.lowerings.linalg.scalars import Scalar
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.lowerings.linalg.rewriter import LinalgRewriter


def _size(rewriter: LinalgRewriter, source: ir.Value, dimension: int) -> Scalar:
    size = size_of(rewriter.converted(source), dimension, rewriter)
    return Scalar(rewriter, as_value(size, rewriter))


def _in_shape(
    rewriter: LinalgRewriter, shape: ir.Value, reads: Sequence[Read], body: Callable[..., Scalar]
) -> Rewrite:
    type = tensor_type(rewriter.root.results[0])
    unknown = [i for i, size in enumerate(type.shape) if size == ir.DYNAMIC]
    sizes = [rewriter.element(shape, [rewriter.index(i)]).to(ir.index).value for i in unknown]
    return rewriter.nest([type], reads, body, sizes=sizes)


@any_shape.add
def lower_dimension_size(op: stablehlo.GetDimensionSize, rewriter: LinalgRewriter) -> Rewrite:
    """get_dimension_size(a) -> from_elements(dim(a))"""
    size = _size(rewriter, op.operands[0], op.dimension)
    return tensor.FromElements.of([size.to(ir.i32).value], ())


@any_shape.add
def lower_dynamic_iota(op: stablehlo.DynamicIota, rewriter: LinalgRewriter) -> Rewrite:
    """dynamic_iota(shape, d) -> generic outs(empty(shape)) { yield index(d) }"""
    element, along = tensor_type(op.result).element, [op.iota_dimension]
    return _in_shape(rewriter, op.operands[0], [], lambda: rewriter.counters(along)[0].to(element))


@any_shape.add
def lower_dynamic_broadcast(
    op: stablehlo.DynamicBroadcastInDim, rewriter: LinalgRewriter
) -> Rewrite:
    """dynamic_broadcast_in_dim(a, shape) -> generic outs(empty(shape)) { yield a[...] }"""
    (source, shape), loops = op.operands, op.broadcast_dimensions
    if ir.DYNAMIC not in (sizes := shape_of(source)):
        at = [ir.AffineConstant(0) if sizes[i] == 1 else loop for i, loop in enumerate(loops)]
        return _in_shape(rewriter, shape, [Read(source, at)], lambda x: x)
    # No map can say that a dimension repeats only if its size turns out to be 1.
    lasts = [_size(rewriter, source, i) - 1 for i in range(len(sizes))]

    def body() -> Scalar:
        return rewriter.element(source, map(Scalar.min, rewriter.counters(loops), lasts))

    return _in_shape(rewriter, shape, [], body)


@any_shape.add
def lower_dynamic_reshape(op: stablehlo.DynamicReshape, rewriter: LinalgRewriter) -> Rewrite:
    """dynamic_reshape(a, shape) -> tensor.reshape(a, shape)"""
    return tensor.Reshape(*rewriter.operands, result_types=rewriter.result_types)
