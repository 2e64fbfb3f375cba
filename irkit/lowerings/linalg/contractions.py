"""Sums of products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import stablehlo
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.lowerings.linalg.rewriter import Read, any_shape, patterns, tensor_type
from irkit.lowerings.linalg.scalars import widened
from irkit.lowerings.linalg.shaping import padded, reshaped
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.linalg.rewriter import LinalgRewriter
    from irkit.lowerings.linalg.scalars import Scalar


def _contract(rewriter: LinalgRewriter, type: ir.TensorType, lhs: Read, rhs: Read) -> ir.Value:
    """Floats of under 32 bits are summed as `f32`, and rounded once."""
    elements = [element_of(value) for value in rewriter.root.operands]
    wide = widened(type.element)
    if elements[0] is ir.f64 and wide is ir.f32:
        wide = ir.f64

    def body(x: Scalar, y: Scalar, total: Scalar) -> Scalar:
        return total + x.read_as(elements[0]).to(wide) * y.read_as(elements[1]).to(wide)

    start = rewriter.constant(wide, 0)
    [sums] = rewriter.nest([type.replace(element=wide)], [lhs, rhs], body, [start])
    return rewriter.converted_to(sums, wide, type.element)


@any_shape.add
def lower_dot_general(
    op: stablehlo.DotGeneral | stablehlo.Dot, rewriter: LinalgRewriter
) -> Rewrite:
    """dot_general(a, b) -> generic ins(a, b) outs(fill(0)) { yield total + x * y }"""
    numbers, type = op.dot_dimension_numbers, tensor_type(op.result)
    free = iter(range(len(numbers.lhs_batching_dimensions), type.rank))
    reads = []
    for value, batch, summed in (
        (op.lhs, numbers.lhs_batching_dimensions, numbers.lhs_contracting_dimensions),
        (op.rhs, numbers.rhs_batching_dimensions, numbers.rhs_contracting_dimensions),
    ):
        loops = {i: loop for loop, i in (*enumerate(batch), *enumerate(summed, type.rank))}
        at = [loops[i] if i in loops else next(free) for i in range(len(shape_of(value)))]
        reads.append(Read(value, at))
    return _contract(rewriter, type, *reads)


@patterns.add
def lower_convolution(op: stablehlo.Convolution, rewriter: LinalgRewriter) -> Rewrite:
    """convolution(a, k) -> generic ins(pad(a), k), where a is read at position * stride + offset

    With groups, the result's features are two loops: the group, and the feature within it.
    """
    numbers, window, type = op.dimension_numbers, op.window, tensor_type(op.result)
    zero, kernel_shape = rewriter.constant(element_of(op.lhs), 0), shape_of(op.rhs)
    if 0 in kernel_shape:
        return rewriter.filled(rewriter.empty(type), zero.to(type.element))
    feature, groups = (
        numbers.output_feature_dimension,
        op.feature_group_count * op.batch_group_count,
    )
    shape, loops = list(type.shape), list[ir.AffineExpr](map(ir.AffineDim, range(2 * type.rank)))
    group: ir.AffineExpr = ir.AffineConstant(0)
    if groups > 1:
        shape[feature : feature + 1] = groups, shape[feature] // groups
        group = loops.pop(feature)
    channel, *offsets = loops[type.rank :]
    batch = numbers.output_batch_dimension
    in_feature_group, in_batch_group = op.feature_group_count > 1, op.batch_group_count > 1
    channels = kernel_shape[numbers.kernel_input_feature_dimension]
    image = {
        numbers.input_batch_dimension: group * (type.shape[batch] * in_batch_group) + loops[batch],
        numbers.input_feature_dimension: group * (channels * in_feature_group) + channel,
    }
    kernel: dict[int, ir.AffineExpr] = {
        numbers.kernel_output_feature_dimension: group * (type.shape[feature] // groups)
        + loops[feature],
        numbers.kernel_input_feature_dimension: channel,
    }
    edges, steps = [(0, 0)] * type.rank, [1] * type.rank
    for i, source in enumerate(numbers.input_spatial_dimensions):
        along, position = numbers.kernel_spatial_dimensions[i], numbers.output_spatial_dimensions[i]
        kernel[along] = offset = offsets[i]
        if op.window_reversal and op.window_reversal[i]:
            offset = offset * -1 + (kernel_shape[along] - 1)
        image[source] = loops[position] * window.strides[i] + offset * window.dilations[i]
        edges[source], steps[source] = window.padding[i], window.base_dilations[i]
    reads = [
        Read(source, [at[i] for i in range(type.rank)])
        for source, at in ((padded(rewriter, op.lhs, zero, edges, steps), image), (op.rhs, kernel))
    ]
    return reshaped(
        rewriter, _contract(rewriter, type.replace(shape=tuple(shape)), *reads), type.shape
    )
