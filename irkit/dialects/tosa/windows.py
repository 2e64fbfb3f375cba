"""Convolutions and pools. Images are laid out as batch, space, channels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irkit import ir
from irkit.define import Invalid, Value, attribute, kinds, operand, returns, signature_only
from irkit.define.versions import OnceValid
from irkit.dialects.tosa import checks
from irkit.dialects.tosa.attributes import Accumulator, numbers
from irkit.dialects.tosa.checks import agree, is_integer, known, listed, require
from irkit.dialects.tosa.families import Operator, WithNanMode
from irkit.dialects.tosa.types import (
    Tensor1D,
    Tensor4D,
    Tensor5D,
    ZeroPoint,
    shape_of,
    sizes_of,
    stored_in,
)

_AXES = (
    ("depth", "d", "front", "back"),
    ("height", "y", "top", "bottom"),
    ("width", "x", "left", "right"),
)
_FLOAT_SUMS = {"f16": "f16/f32", "bf16": "f32", "f32": "f32"}
_CONVOLUTION_SUMS = {"i8": "i32", "i16": "i48", "f8": "f16", **_FLOAT_SUMS}


def _at_least(least: int, what: str, values: Sequence[int]) -> None:
    require(
        min(values) >= least, f"expect all {what} values to be >= {least}, got {listed(values)}"
    )


def _accumulates(kind: str, allowed: str | None, accumulator: ir.Type) -> None:
    if allowed and str(accumulator) not in allowed.split("/"):
        raise Invalid(f"accumulator type for {kind} tensor is not {allowed}")


def _window_count(axis: str, reach: int, step: int, size: int, formula: str, found: str) -> None:
    """`reach` is how far the last window starts from the first."""
    if reach % step:
        raise OnceValid(f"expected {formula}, got ({found}) / {step}")
    count = reach // step + 1
    message = (
        f"calculated output {axis} did not match expected: calculated={count}, expected={size}"
    )
    require(agree(count, size), message)


class Pool(Operator):
    input: Value = operand(Tensor4D)
    kernel: Sequence[int] = attribute(numbers(2), kw_only=True)
    stride: Sequence[int] = attribute(numbers(2), kw_only=True)
    pad: Sequence[int] = attribute(numbers(4), kw_only=True)
    output: Value = returns(Tensor4D)

    @signature_only
    def verify(self) -> None:
        _at_least(1, "kernel", self.kernel)
        _at_least(1, "stride", self.stride)
        _at_least(0, "padding", self.pad)
        axes = list(zip(_AXES[1:], self.kernel, self.pad[::2], self.pad[1::2], strict=True))
        for (axis, letter, start, end), window, low, high in reversed(axes):
            require(
                max(low, high) < window,
                f"expected {start}/{end} padding to be less than the {axis} of the kernel, "
                f"got pad_{start}={low}, pad_{end}={high}, kernel_{letter}={window}",
            )
        source, result = shape_of(self.input), shape_of(self.output)
        for i, ((axis, letter, start, end), window, low, high) in enumerate(axes):
            if source and result and known(size := source[i + 1]):
                formula = (
                    f"input_{axis} + pad_{start} + pad_{end} - kernel_{letter} "
                    f"to be wholly divisible by stride_{letter}"
                )
                reach, found = size + low + high - window, f"{size} + {low} + {high} - {window}"
                _window_count(axis, reach, self.stride[i], result[i + 1], formula, found)


class _KeepsElements(ir.Op):
    @signature_only
    def verify(self) -> None:
        checks.same_elements(self.operands[0], self.results[0])


class MaxPool2d(WithNanMode, _KeepsElements, Pool, name="tosa.max_pool2d"):
    """The greatest element in each window."""


class AvgPool2d(Pool, name="tosa.avg_pool2d"):
    """The mean of each window. Padding does not count."""

    input_zp: Value = operand(ZeroPoint)
    output_zp: Value = operand(ZeroPoint)
    acc_type: ir.Type = attribute(Accumulator, kw_only=True)

    def verify(self) -> None:
        if is_integer(element := stored_in(self.input)):
            _accumulates("integer", "i32", self.acc_type)
        _accumulates(str(element), _FLOAT_SUMS.get(str(element)), self.acc_type)
        checks.zero_point_type("input", self.input, self.input_zp)
        checks.zero_point_type("output", self.output, self.output_zp)
        checks.zero_point_values(input=self.input_zp, output=self.output_zp)


class Convolution(Operator):
    input: Value = operand(Tensor4D)
    weight: Value = operand(Tensor4D)
    bias: Value = operand(Tensor1D)
    input_zp: Value = operand(ZeroPoint)
    weight_zp: Value = operand(ZeroPoint)
    stride: Sequence[int] = attribute(numbers(2), kw_only=True)
    acc_type: ir.Type = attribute(Accumulator, kw_only=True)
    local_bound: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    output: Value = returns(Tensor4D)

    def verify(self) -> None:
        x, w, bias, result = map(stored_in, (self.input, self.weight, self.bias, self.output))
        if isinstance(bias, ir.FloatType) and isinstance(result, ir.FloatType):
            message = "expect both bias and result to have same element type"
            require(bias is result, f"{message}, got '{bias}' and '{result}'")
        both, found = "expect both input and weight to", f"got '{x}' and '{w}'"
        if {str(x), str(w)} & {"f8E5M2", "f8E4M3FN"}:
            require(x is w, f"{both} have same element type, {found}")
        is_alike = isinstance(x, ir.FloatType) == isinstance(w, ir.FloatType)
        require(is_alike, f"{both} be float or not together, {found}")
        checks.zero_point_type("input", self.input, self.input_zp)
        checks.zero_point_type("weight", self.weight, self.weight_zp)
        checks.zero_point_values(input=self.input_zp, weight=self.weight_zp)
        kind = "f8" if str(x) in ("f8E5M2", "f8E4M3") else str(x).removeprefix("u")
        _accumulates(kind, _CONVOLUTION_SUMS.get(kind), self.acc_type)

    def verify_bias(self) -> None:
        [count], channels = sizes_of(self.bias, 1), sizes_of(self.output, 1)[-1]
        message = f"bias channels expected to be equal to output channels ({channels}) or 1"
        require(count == 1 or agree(count, channels), f"{message}, got {count}")


class ForwardConvolution(Convolution):
    window_at: ClassVar[int] = 1
    """The first axis of the weights that is one of space."""
    pad: Sequence[int] = attribute(numbers(4), kw_only=True)
    dilation: Sequence[int] = attribute(numbers(2), kw_only=True)

    @signature_only
    def verify(self) -> None:
        _at_least(0, "padding", self.pad)
        _at_least(1, "stride", self.stride)
        _at_least(1, "dilation", self.dilation)
        source, weight, result = map(shape_of, (self.input, self.weight, self.output))
        for i, (axis, letter, start, end) in enumerate(_AXES[-len(self.stride) :]):
            if not (source and weight and result):
                break
            size, window, gap = source[i + 1], weight[i + self.window_at], self.dilation[i]
            low, high = self.pad[2 * i : 2 * i + 2]
            if known(size, window):
                formula = (
                    f"input_{axis} - 1 + pad_{start} + pad_{end} - (kernel_{axis} - 1) * "
                    f"dilation_{letter} to be wholly divisible by stride_{letter}"
                )
                reach = size - 1 + low + high - (window - 1) * gap
                found = f"{size} - 1 + {low} + {high} - ({window} - 1) * {gap}"
                _window_count(axis, reach, self.stride[i], result[i + 1], formula, found)
        self.verify_bias()


class Conv2D(ForwardConvolution, name="tosa.conv2d"):
    """Convolves with weights laid out as outputs, height, width, inputs, and adds the bias."""


class DepthwiseConv2D(ForwardConvolution, name="tosa.depthwise_conv2d"):
    """Convolves each channel by itself. Weights are laid out as height, width, channels, copies."""

    window_at = 0


class Conv3D(ForwardConvolution, name="tosa.conv3d"):
    """Convolves with weights laid out as outputs, depth, height, width, inputs."""

    input: Value = operand(Tensor5D)
    weight: Value = operand(Tensor5D)
    stride: Sequence[int] = attribute(numbers(3), kw_only=True)
    pad: Sequence[int] = attribute(numbers(6), kw_only=True)
    dilation: Sequence[int] = attribute(numbers(3), kw_only=True)
    output: Value = returns(Tensor5D)


class TransposeConv2D(Convolution, name="tosa.transpose_conv2d"):
    """Each element of the input adds its multiple of the weights to a window of the output."""

    out_pad: Sequence[int] = attribute(numbers(4), kw_only=True)

    @signature_only
    def verify(self) -> None:
        message = f"expect all stride values to be >= 1, got [{listed(self.stride)}]"
        require(min(self.stride) >= 1, message)
        source, weight, result = (sizes_of(x, 4) for x in (self.input, self.weight, self.output))
        for i, pad in enumerate(self.out_pad):
            edge, k, window = _AXES[1 + i // 2][2 + i % 2], "K" + "HW"[i // 2], weight[1 + i // 2]
            found = f"but got: out_pad_{edge}={pad} and {k}={window}"
            require(not known(window) or pad > -window, f"expected out_pad_{edge} > -{k}, {found}")
        for i, (axis, letter, start, end) in enumerate(_AXES[1:]):
            size, window, total, x = source[i + 1], weight[i + 1], result[i + 1], axis[0].upper()
            step, (low, high) = self.stride[i], self.out_pad[2 * i : 2 * i + 2]
            require(
                not known(size, window, total) or total == (size - 1) * step + low + high + window,
                f"dimension mismatch: expected O{x} == (I{x} - 1) * stride_{letter} + "
                f"out_pad_{start} + out_pad_{end} + K{x}, "
                f"but got {total} != ({size} - 1) * {step} + {low} + {high} + {window}",
            )
        self.verify_bias()
