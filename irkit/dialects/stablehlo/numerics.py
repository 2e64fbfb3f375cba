"""Fourier transforms, linear algebra, batch normalization and random numbers."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import Enum, NoEffects, Value, attribute, kinds, operand, returns
from irkit.dialects.stablehlo.attributes import (
    Axes,
    DistributionAttr,
    FftTypeAttr,
    RngAlgorithmAttr,
    TransposeAttr,
)
from irkit.dialects.stablehlo.families import (
    Checked,
    Inferred,
    check_axes,
    check_elements,
    check_types,
    common_shape,
    element,
    part_type,
    require,
    shape,
    tensor,
)
from irkit.dialects.stablehlo.fields import (
    Dims,
    Float,
    Floats,
    Inexact,
    Scalar,
    Sizes,
    Tensor,
    implied,
)
from irkit.dialects.stablehlo.shapes import check_shape_operand
from irkit.dialects.stablehlo.syntax import SIGNATURE


class Fft(NoEffects, Inferred, name="stablehlo.fft"):
    """A Fourier transform of the last dimensions. A real signal has half of its spectrum kept.

    %r = stablehlo.fft %u, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
    """

    input: Value = operand(Inexact, key="operand")
    fft_type: str = attribute(Enum(FftTypeAttr, "a kind of transform", bare=True))
    fft_length: Axes = attribute(Dims)
    result: Value = returns(Inexact)
    syntax = "$input `,` `type` `=` $fft_type `,` `length` `=` $fft_length" + SIGNATURE

    def infer(self) -> ir.Type:
        sizes, type, signal = shape(self.input), element(self.input), self.fft_length
        require(1 <= len(signal) <= min(3, len(sizes)), "transforms one to three of its dimensions")
        require(min(signal) >= 0, "expects no negative fft_length")
        is_real = part_type(type) is type
        require(
            is_real == (self.fft_type == "RFFT"), f"cannot take the {self.fft_type} of '{type}'"
        )
        if self.fft_type in ("FFT", "IFFT"):
            return tensor(shape(self.input), element(self.input))
        spectrum = (*signal[:-1], signal[-1] and signal[-1] // 2 + 1)
        old, new = (signal, spectrum) if is_real else (spectrum, signal)
        common_shape("the last dimensions and fft_length", sizes[-len(old) :], old)
        return tensor(
            sizes[: -len(old)] + new, ir.ComplexType(type) if is_real else part_type(type)
        )


def _check_square(matrices: Value) -> Axes:
    require(len(sizes := shape(matrices)) >= 2, "expects 'a' to have at least two dimensions")
    common_shape("the last two dimensions of 'a'", sizes[-2:-1], sizes[-1:])
    return sizes


class Cholesky(NoEffects, Inferred, name="stablehlo.cholesky"):
    """The triangular factor of each positive definite matrix.

    %r = stablehlo.cholesky %t, lower = true : tensor<8x8xf32>
    """

    a: Value = operand(Inexact)
    lower: bool = implied(kinds.Bool, False)
    result: Value = returns(Inexact)
    syntax = """$a (`,` `lower` `=` $lower^)? attr-dict `:`
        custom<OneType>("1", type($a), type($result))"""

    def infer(self) -> ir.Type:
        return tensor(_check_square(self.a), element(self.a))


class TriangularSolve(NoEffects, Inferred, name="stablehlo.triangular_solve"):
    """The x for which `a x = b`, or `x a = b`. Only one triangle of `a` is read.

    %r = "stablehlo.triangular_solve"(%t, %t) {left_side = true, lower = true,
        unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
        : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    a: Value = operand(Inexact)
    b: Value = operand(Inexact)
    left_side: bool = attribute(kinds.Bool)
    lower: bool = attribute(kinds.Bool)
    unit_diagonal: bool = attribute(kinds.Bool)
    transpose_a: str = attribute(Enum(TransposeAttr, "a way to transpose"))
    result: Value = returns(Inexact)

    def infer(self) -> ir.Type:
        check_elements("its operands", self.a, self.b)
        a, b = _check_square(self.a), shape(self.b)
        require(len(a) == len(b), "expects operands of one rank")
        require(self.transpose_a != "TRANSPOSE_INVALID", "expects a valid transpose_a")
        shared = (*b[:-2], b[-2 if self.left_side else -1])
        common_shape("the batch and shared dimensions of its operands", a[:-1], shared)
        return tensor(shape(self.b), element(self.b))


class NamesResults(ir.Op):
    def result_names(self) -> Sequence[str]:
        return [field.key for field in self.declaration.results]


class BatchNorm(NoEffects, Inferred):
    input: Value = operand(Floats, key="operand")
    scale: Value = operand(Floats)
    epsilon: float = attribute(Float, kw_only=True)
    feature_index: int = attribute(kinds.Int64, kw_only=True)

    def infer(self) -> Sequence[ir.Type]:
        sizes = shape(self.input)
        check_axes("feature_index", [self.feature_index], len(sizes))
        row = tensor([sizes[self.feature_index]], element(self.input))
        for field, value in zip(self.declaration.operands[1:], self._operands[1:], strict=True):
            check_types(
                field.key, [value], [self.input.type if field.key == "grad_output" else row]
            )
        return (self.input.type, row, row)[: len(self.declaration.results)]


class BatchNormInference(BatchNorm, name="stablehlo.batch_norm_inference"):
    """(x - mean) / sqrt(variance + epsilon) * scale + offset, for each feature.

    %r = "stablehlo.batch_norm_inference"(%u, %u, %u, %u, %u) {
        epsilon = 1.0e-5 : f32, feature_index = 0}
        : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
        -> tensor<4xf32>
    """

    offset: Value = operand(Floats)
    mean: Value = operand(Floats)
    variance: Value = operand(Floats)
    result: Value = returns(Floats)


class BatchNormTraining(BatchNorm, NamesResults, name="stablehlo.batch_norm_training"):
    """Normalizes each feature by its own mean and variance, and gives those too.

    %r:3 = "stablehlo.batch_norm_training"(%u, %u, %u) {
        epsilon = 1.0e-5 : f32, feature_index = 0}
        : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
        -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
    """

    offset: Value = operand(Floats)
    output: Value = returns(Floats)
    batch_mean: Value = returns(Floats)
    batch_var: Value = returns(Floats)


class BatchNormGrad(BatchNorm, NamesResults, name="stablehlo.batch_norm_grad"):
    """The gradients of `batch_norm_training`.

    %r:3 = "stablehlo.batch_norm_grad"(%u, %u, %u, %u, %u) {
        epsilon = 1.0e-5 : f32, feature_index = 0}
        : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
        -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
    """

    mean: Value = operand(Floats)
    variance: Value = operand(Floats)
    grad_output: Value = operand(Floats)
    grad_operand: Value = returns(Floats)
    grad_scale: Value = returns(Floats)
    grad_offset: Value = returns(Floats)


class Rng(Checked, name="stablehlo.rng"):
    """Random numbers: uniform in [a, b), or normal with mean a and deviation b.

    %r = stablehlo.rng %s, %s, %size, distribution = NORMAL
        : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
    """

    a: Value = operand(Scalar)
    b: Value = operand(Scalar)
    shape: Value = operand(Sizes)
    rng_distribution: str = attribute(Enum(DistributionAttr, "a distribution", bare=True))
    result: Value = returns(Tensor)
    syntax = "$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution" + SIGNATURE

    def check(self) -> None:
        check_elements("a, b and the result", self.a, self.b, self.result)
        check_shape_operand(self.shape, len(shape(self.result)))
        is_normal = self.rng_distribution == "NORMAL"
        require(not is_normal or Floats.accepts(self.a.type), "draws only floats from NORMAL")


class RngBitGenerator(NoEffects, Checked, NamesResults, name="stablehlo.rng_bit_generator"):
    """Random bits that follow from a state, and the next state.

    %r:2 = stablehlo.rng_bit_generator %n, algorithm = THREE_FRY
        : (tensor<4xi32>) -> (tensor<4xi32>, tensor<8xui32>)
    """

    initial_state: Value = operand(Tensor)
    rng_algorithm: str = attribute(Enum(RngAlgorithmAttr, "an algorithm", bare=True))
    output_state: Value = returns(Tensor)
    output: Value = returns(Tensor)
    syntax = "$initial_state `,` `algorithm` `=` $rng_algorithm" + SIGNATURE

    def check(self) -> None:
        check_types("output_state", [self.output_state], [self.initial_state.type])
