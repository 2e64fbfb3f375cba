"""Convolutions, products of matrices, and Fourier transforms."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    apply,
    centered,
    constant,
    convert,
    is_float,
    poison_where,
    require,
    result_element,
    settled,
    tensor_of,
)
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor, arranging
from irkit.interpret.tensors.products import add_products, convolve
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


def padded_image(
    machine: Machine,
    image: Tensor,
    border: Tensor,
    edges: Numbers,
    window: Numbers,
    strides: Numbers,
    dilations: Numbers,
    gaps: Numbers = (),
) -> Tensor:
    """The last window has to end where the padded image does."""
    require_rank(len(window) + 2, image)
    if any(edges) or any(gaps):
        low, high = (0, *edges[::2], 0), (0, *edges[1::2], 0)
        image = arranging.pad(machine, image, border, low, high, gaps and (0, *gaps, 0))
    for size, count, step, gap in zip(image.shape[1:-1], window, strides, dilations, strict=True):
        reach = size - 1 - (count - 1) * gap
        message = f"has windows that do not fit the padded shape {list(image.shape)} exactly"
        require(reach >= 0 and reach % step == 0, message)
    return image


@computes(tosa.Conv2D, tosa.Conv3D, tosa.DepthwiseConv2D, tosa.TransposeConv2D)
def convolution(machine: Machine, op: tosa.Convolution, operands: Sequence[Tensor]) -> Tensor:
    input, weight, bias, input_zp, weight_zp = operands
    require_rank(len(op.stride) + 2, input, weight)
    image = centered(machine, input, input_zp, op.acc_type)
    weights = centered(machine, weight, weight_zp, op.acc_type)
    is_depthwise = isinstance(op, tosa.DepthwiseConv2D)
    weights = weights.moved(
        lambda x: x.transpose(2, 3, 0, 1)[..., None] if is_depthwise else x[None]
    )
    groups, outputs, *window, inputs = weights.shape
    require(
        image.shape[-1] == groups * inputs and bias.shape in ((1,), (groups * outputs,)),
        f"convolves shape {list(input.shape)} with {list(weight.shape)} and {list(bias.shape)}",
    )
    gaps: Numbers = ()
    if isinstance(op, tosa.TransposeConv2D):
        # That is a plain convolution of the input, spread out, with the weights mirrored.
        edges: Numbers = [pad + window[i // 2] - 1 for i, pad in enumerate(op.out_pad)]
        weights = weights.moved(lambda array: np.flip(array, (2, 3)))
        steps: tuple[Numbers, Numbers] = (1, 1), (1, 1)
        gaps = [step - 1 for step in op.stride]
    else:
        assert isinstance(op, tosa.ForwardConvolution)
        edges, steps = op.pad, (op.stride, op.dilation)

    def grouped(source: Tensor, border: float) -> Tensor:
        whole = padded_image(machine, source, constant(border, source), edges, window, *steps, gaps)
        return whole.reshaped((*whole.shape[:-1], groups, inputs))

    image = grouped(image, 0)
    offsets = convert(machine, bias, image.element).broadcast([groups * outputs])
    offsets = offsets.reshaped((*[1] * (len(window) + 1), groups, outputs))
    # The order of a sum is free. This is that of MLIR's lowering, so that floats round alike.
    if is_depthwise and is_float(image.element):
        sums = convolve(machine, constant(0, offsets), image, weights, *steps)
        sums = apply(machine, "arith.addf", sums, offsets)
    else:
        sums = convolve(machine, offsets, image, weights, *steps)
    if is_float(image.element) and (is_wild := ~np.isfinite(weights.data)).any():
        # An implementation may skip the padding or multiply by it, which for these gives NaN.
        padding, wild = grouped(Tensor.full(0, ir.i32, input.shape), 1), tensor_of(is_wild, ir.i32)
        meetings = convolve(machine, constant(0, padding), padding, wild, *steps)
        sums = poison_where(machine, op, meetings.data != 0, sums)
    return settled(machine, op, sums.reshaped((*sums.shape[:-2], groups * outputs)))


@computes(tosa.MatMul)
def matmul(machine: Machine, op: ir.Op, a: Tensor, b: Tensor, a_zp: Tensor, b_zp: Tensor) -> Tensor:
    require_rank(3, a, b)
    fits = a.shape[0] == b.shape[0] and a.shape[2] == b.shape[1]
    require(fits, f"multiplies shape {list(a.shape)} by {list(b.shape)}")
    element = result_element(op)
    lhs = centered(machine, a, a_zp, element).moved(lambda array: array[:, :, None])
    rhs = centered(machine, b, b_zp, element).moved(lambda array: array.swapaxes(1, 2)[:, None])
    require(lhs.element is rhs.element, f"multiplies '{a.element}' by '{b.element}'")
    zero = Tensor.full(0, lhs.element, (1, 1, 1))
    return settled(machine, op, add_products(machine, zero, lhs, rhs, 1))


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
