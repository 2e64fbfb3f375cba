"""Batch normalization, which PyTorch exports whole."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit.dialects import stablehlo
from irkit.dialects.linalg.maps import shape_of
from irkit.lowerings.linalg.rewriter import Read, patterns, tensor_type, whole
from irkit.lowerings.linalg.scalars import widened
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit import ir
    from irkit.lowerings.linalg.rewriter import LinalgRewriter
    from irkit.lowerings.linalg.scalars import Scalar


class _Features:
    """Nests over tensors like the input, and over those that have one element for each feature."""

    def __init__(self, op: stablehlo.BatchNorm, rewriter: LinalgRewriter) -> None:
        self.op, self.rewriter, self.axis = op, rewriter, op.feature_index
        self.type, self.wide = tensor_type(op.scale), widened(tensor_type(op.scale).element)
        self.count = math.prod(n for i, n in enumerate(shape_of(op.input)) if i != self.axis)

    def per_element(self, values: Sequence[ir.Value], formula: Callable[..., Scalar]) -> ir.Value:
        reads = [Read(x, [self.axis]) if len(shape_of(x)) == 1 else whole(x) for x in values]

        def body(*elements: Scalar) -> Scalar:
            return formula(*[x.to(self.wide) for x in elements]).to(self.type.element)

        return self.rewriter.compute(reads, body)

    def total(self, values: Sequence[ir.Value], term: Callable[..., Scalar]) -> ir.Value:
        """For each feature, the sum of a term over all other dimensions."""
        at = list(range(1, len(shape_of(self.op.input))))
        at.insert(self.axis, 0)
        reads = [Read(x, [0] if len(shape_of(x)) == 1 else at) for x in values]

        def body(*scalars: Scalar) -> Scalar:
            return scalars[-1] + term(*[x.to(self.wide) for x in scalars[:-1]])

        zero = self.rewriter.constant(self.wide, 0)
        return self.rewriter.nest([self.type.replace(element=self.wide)], reads, body, [zero])[0]

    def rounded(self, total: ir.Value) -> ir.Value:
        return self.rewriter.converted_to(total, self.wide, self.type.element)

    def standardized(self, x: Scalar, mean: Scalar, variance: Scalar) -> Scalar:
        return (x - mean) / (variance + self.op.epsilon).apply("sqrt")

    def normalized(self, offset: ir.Value, mean: ir.Value, variance: ir.Value) -> ir.Value:
        values = self.op.scale, offset, self.op.input, mean, variance
        return self.per_element(values, lambda a, b, *rest: a * self.standardized(*rest) + b)


@patterns.add
def lower_batch_norm(op: stablehlo.BatchNormInference, rewriter: LinalgRewriter) -> Rewrite:
    """batch_norm_inference -> generic { scale * (x - mean) / sqrt(variance + epsilon) + offset }"""
    return _Features(op, rewriter).normalized(op.offset, op.mean, op.variance)


@patterns.add
def lower_batch_norm_training(op: stablehlo.BatchNormTraining, rewriter: LinalgRewriter) -> Rewrite:
    """batch_norm_training -> a sum for the mean, one for the variance, and then as for inference"""
    features = _Features(op, rewriter)
    mean = features.total([op.input], lambda x: x / features.count)
    variance = features.total([op.input, mean], lambda x, m: (d := x - m) * d / features.count)
    return [
        features.normalized(op.offset, mean, variance),
        *map(features.rounded, (mean, variance)),
    ]


@patterns.add
def lower_batch_norm_grad(op: stablehlo.BatchNormGrad, rewriter: LinalgRewriter) -> Rewrite:
    """batch_norm_grad -> two sums, the gradients of scale and offset, and then the input's"""
    features = _Features(op, rewriter)
    given = op.grad_output, op.input, op.mean, op.variance
    of_scale = features.total(given, lambda g, *rest: g * features.standardized(*rest))
    of_offset = features.total(given[:1], lambda g: g)

    def of_input(scale: Scalar, slope: Scalar, shift: Scalar, g: Scalar, *rest: Scalar) -> Scalar:
        shared = (shift + slope * features.standardized(*rest)) / features.count
        return features.standardized(g, shared, rest[-1]) * scale

    found = features.per_element([op.scale, of_scale, of_offset, *given], of_input)
    return [found, *map(features.rounded, (of_scale, of_offset))]
