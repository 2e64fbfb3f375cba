"""Convolutions, products of matrices, and Fourier transforms."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    apply,
    centered,
    convert,
    is_float,
    poison_where,
    require,
    result_element,
    settled,
    tensor_of,
)
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.convolving import convolve, matmul, zeros
from irkit.interpret.tensors.values import make_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array

    Numbers = Sequence[int]


def require_rank(rank: int, *tensors: Tensor) -> None:
    for tensor in tensors:
        message = f"has an operand of shape {list(tensor.shape)}, and needs {rank} sizes above 0"
        require(len(tensor.shape) == rank and tensor.size, message)


def padding_for(
    image: Numbers, edges: Numbers, window: Numbers, strides: Numbers, dilations: Numbers
) -> list[tuple[int, int]]:
    """The edges in pairs. The last window has to end where the padded image does."""
    pairs = list(zip(edges[::2], edges[1::2], strict=True))
    for size, pair, count, step, gap in zip(image, pairs, window, strides, dilations, strict=True):
        reach = size + sum(pair) - 1 - (count - 1) * gap
        message = f"has windows that do not fit an image of {list(image)} exactly"
        require(reach >= 0 and reach % step == 0, message)
    return pairs


@computes(tosa.Conv2D, tosa.Conv3D, tosa.DepthwiseConv2D, tosa.TransposeConv2D)
def convolution(machine: Machine, op: tosa.Convolution, operands: Sequence[Tensor]) -> Tensor:
    input, weight, bias, input_zp, weight_zp = operands
    require_rank(len(op.stride) + 2, input, weight)
    image = centered(machine, input, input_zp, op.acc_type)
    weights = centered(machine, weight, weight_zp, op.acc_type)
    if is_depthwise := isinstance(op, tosa.DepthwiseConv2D):
        image = image.moved(lambda array: np.moveaxis(array, -1, 0)[..., None])
        weights = weights.moved(lambda array: np.moveaxis(array, 2, 0)[..., None, :])
    else:
        image = image.moved(lambda array: array[None])
        weights = weights.moved(lambda array: np.moveaxis(array, 0, -1)[None])
    groups, *window, inputs, outputs = weights.shape
    require(
        input.shape[-1] == groups * inputs and bias.shape in ((1,), (groups * outputs,)),
        f"convolves shape {list(input.shape)} with {list(weight.shape)} and {list(bias.shape)}",
    )
    ones: Numbers = [1] * len(window)
    if isinstance(op, tosa.ForwardConvolution):
        edges, strides, spacing, dilations = op.pad, op.stride, ones, op.dilation
    else:  # a plain convolution of the input, spread out, with the weights mirrored
        assert isinstance(op, tosa.TransposeConv2D)
        edges = [pad + window[i // 2] - 1 for i, pad in enumerate(op.out_pad)]
        strides, spacing, dilations = ones, op.stride, ones
        weights = weights.moved(lambda array: np.flip(array, (1, 2)))
    spans = [(size - 1) * step + 1 for size, step in zip(input.shape[1:-1], spacing, strict=True)]
    geometry = strides, padding_for(spans, edges, window, strides, dilations), spacing, dilations
    start = convert(machine, bias, image.element).broadcast([groups * outputs])
    start = start.reshaped((groups, 1, outputs))
    # The order of a sum is free. This is that of MLIR's lowering, so that floats round alike.
    if is_depthwise and is_float(image.element):
        sums = convolve(machine, image, weights, *geometry, zeros(image.element, start.shape))
        sums = apply(machine, "arith.addf", sums, start.reshaped((groups, 1, 1, 1, outputs)))
    else:
        sums = convolve(machine, image, weights, *geometry, start)
    if is_float(image.element) and (is_wild := ~np.isfinite(weights.data)).any():
        # An implementation may skip the padding or multiply by it, which for these gives NaN.
        pixels, wild = Tensor.full(1, ir.i32, image.shape), tensor_of(is_wild, ir.i32)
        met = convolve(machine, pixels, wild, *geometry).data
        total = is_wild.sum(tuple(range(1, met.ndim - 1)), keepdims=True)
        sums = poison_where(machine, op, met != total, sums)
    shape = (*sums.shape[1:-1], groups * outputs)
    return settled(machine, op, sums.moved(lambda array: np.moveaxis(array, 0, -2).reshape(shape)))


@computes(tosa.MatMul)
def product(
    machine: Machine, op: ir.Op, a: Tensor, b: Tensor, a_zp: Tensor, b_zp: Tensor
) -> Tensor:
    require_rank(3, a, b)
    fits = a.shape[0] == b.shape[0] and a.shape[2] == b.shape[1]
    require(fits, f"multiplies shape {list(a.shape)} by {list(b.shape)}")
    element = result_element(op)
    lhs = centered(machine, a, a_zp, element)
    rhs = centered(machine, b, b_zp, element)
    require(lhs.element is rhs.element, f"multiplies '{a.element}' by '{b.element}'")
    return settled(machine, op, matmul(machine, lhs, rhs, zeros(lhs.element, (1, 1, 1))))


@computes(tosa.FFT2d, tosa.RFFT2d)
def fourier(machine: Machine, op: ir.Op, operands: Sequence[Tensor]) -> list[Tensor]:
    require_rank(3, *operands)
    shape, element = (
        make_room(machine, operands[0].shape, ir.ComplexType(ir.f64)),
        operands[0].element,
    )
    is_valid = operands[-1].shape == shape and all(size.bit_count() == 1 for size in shape[1:])
    require(is_valid, f"transforms shapes {[list(x.shape) for x in operands]}")
    found: Array
    with np.errstate(all="ignore"):
        values = operands[0].data.astype(np.complex128)
        if isinstance(op, tosa.FFT2d):
            values.imag = operands[1].data
            found = np.fft.ifft2(values, norm="forward") if op.inverse else np.fft.fft2(values)
        else:
            found = np.fft.rfft2(values.real)
    spoiled = [
        x.moved(lambda a: a.max((1, 2), keepdims=True)) for x in operands if x.poison is not None
    ]
    return [tensor_of(part, element, *spoiled) for part in (found.real, found.imag)]
