"""Reductions and pools."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    apply,
    centered,
    constant,
    convert,
    extremum,
    is_float,
    limits,
    outside,
    poison_where,
    require,
    result_element,
    settled,
    tensor_of,
    zero_point,
)
from irkit.dialects.tosa.semantics.products import padding_for, require_rank
from irkit.dialects.tosa.semantics.scaling import scaled
from irkit.interpret.errors import Unsupported
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.convolving import slide
from irkit.interpret.tensors.products import kernel_named
from irkit.interpret.tensors.reductions import fold

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine


def _rows(tensor: Tensor, axis: int) -> Tensor:
    """A row for each place along the axis, which stays with size 1."""
    is_inside = 0 <= axis < len(tensor.shape) and tensor.size
    require(is_inside, f"reduces axis {axis} of shape {list(tensor.shape)}")
    return tensor.moved(lambda array: array[None].swapaxes(0, axis + 1))


def _folded(machine: Machine, name: str, rows: Tensor, first: Tensor | None = None) -> Tensor:
    if first is None:
        first, rows = rows.part((0,)), rows.part((slice(1, None),))
    return fold(machine, kernel_named(name, [rows.element] * 2, rows.element), first, rows)


@computes(tosa.ReduceAll, tosa.ReduceAny)
def reduce_truths(machine: Machine, op: ir.Op, input: Tensor, axis: int) -> Tensor:
    if is_float(input.element):
        raise Unsupported(f"is not specified for '{input.element}'")
    name = "arith.andi" if isinstance(op, tosa.ReduceAll) else "arith.ori"
    return _folded(machine, name, _rows(input, axis))


@computes(tosa.ReduceMax, tosa.ReduceMin)
def reduce_order(machine: Machine, op: ir.Op, input: Tensor, axis: int, nan_mode: str) -> Tensor:
    which = "max" if isinstance(op, tosa.ReduceMax) else "min"
    return _folded(machine, extremum(which, input.element, nan_mode), _rows(input, axis))


@computes(tosa.ReduceProduct)
def reduce_product(machine: Machine, input: Tensor, axis: int) -> Tensor:
    name = "arith.mulf" if is_float(input.element) else "arith.muli"
    return _folded(machine, name, _rows(input, axis))


@computes(tosa.ReduceSum)
def reduce_sum(machine: Machine, op: ir.Op, input: Tensor, axis: int) -> Tensor:
    if is_float(input.element):
        return _folded(machine, "arith.addf", _rows(input, axis), constant(0, input))
    rows = _rows(convert(machine, input, ir.i64), axis)
    return settled(machine, op, _folded(machine, "arith.addi", rows))


@computes(tosa.ArgMax)
def argmax(machine: Machine, op: ir.Op, input: Tensor, axis: int, nan_mode: str) -> Tensor:
    greatest = _folded(machine, extremum("max", input.element, nan_mode), _rows(input, axis))
    data, most = input.data, greatest.data
    places = ((data == most) | ((data != data) & (most != most))).argmax(axis)
    found = tensor_of(places, ir.i64, greatest.moved(lambda array: array.squeeze(axis)))
    return settled(machine, op, found)


def _pooled(machine: Machine, op: tosa.Pool, name: str, image: Tensor, border: float) -> Tensor:
    """Each window is combined in row-major order. `border` must change nothing."""
    total = constant(border, image)
    require_rank(4, image)
    edges = [(0, 0), *padding_for(image.shape[1:3], op.pad, op.kernel, op.stride, (1, 1)), (0, 0)]
    window, strides, ones = (1, *op.kernel, 1), (1, *op.stride, 1), (1, 1, 1, 1)
    seen = slide(machine, image, total, window, strides, edges, ones, ones)
    for y in range(op.kernel[0]):
        rows = seen.part((*[slice(None)] * 4, 0, y, slice(None), 0))
        total = _folded(machine, name, rows.moved(lambda x: np.moveaxis(x, -1, 0)), total)
    return total


@computes(tosa.MaxPool2d)
def max_pool(machine: Machine, op: tosa.MaxPool2d, input: Tensor, nan_mode: str) -> Tensor:
    least = math.nan if nan_mode == "IGNORE" else -math.inf
    if not is_float(element := input.element):
        least = limits(element)[0]
    elif isinstance(element, ir.FloatType) and element.format.specials != "ieee":
        wide = max_pool(machine, op, convert(machine, input, ir.f32), nan_mode)  # it has no -inf
        return convert(machine, wide, element)
    return _pooled(machine, op, extremum("max", element, nan_mode), input, least)


@computes(tosa.AvgPool2d)
def average_pool(
    machine: Machine, op: tosa.AvgPool2d, input: Tensor, input_zp: Tensor, output_zp: Tensor
) -> Tensor:
    image, offset = centered(machine, input, input_zp, op.acc_type), zero_point(machine, output_zp)
    sums = _pooled(machine, op, "arith.addf" if is_float(image.element) else "arith.addi", image, 0)
    ones = Tensor.full(1, ir.i64, (1, *image.shape[1:3], 1))
    counts, element = _pooled(machine, op, "arith.addi", ones, 0), result_element(op)
    if is_float(image.element):
        means = apply(machine, "arith.divf", sums, convert(machine, counts, sums.element))
        return convert(machine, means, element)
    # The specification divides by multiplying with a reciprocal of 31 bits.
    bits = np.frexp(counts.data - 1)[1].astype(np.int64)
    quotients = scaled(sums.data, ((1 << 30) + 1 << bits) // counts.data, 30 + bits)
    result = tensor_of(np.clip(quotients + offset, *limits(element)), element, sums)
    return poison_where(machine, op, outside(sums.data, limits(ir.i32)), result)
