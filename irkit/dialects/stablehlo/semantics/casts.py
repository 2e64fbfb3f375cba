"""Conversions between element types, and the orders of numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.arith import semantics as arith
from irkit.dialects.stablehlo.elementwise import bit_width
from irkit.dialects.stablehlo.families import element, part_type
from irkit.dialects.stablehlo.semantics.running import (
    Compute,
    is_unsigned,
    numbers_in,
    poisoned,
    runs,
)
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.numbers import Array, converted, from_bits, to_bits, wrap
from irkit.interpret.tensors.values import Tensor, any_poison
from irkit.ir.packed import word_code

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine


def on_numbers(function: Callable[..., Any], target: ir.Type) -> Compute:
    """From a function of `numbers_in` the operands, whose result is wrapped or rounded."""

    def compute(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        with np.errstate(all="ignore"):
            found = np.asarray(function(*[np.atleast_1d(numbers_in(x)) for x in operands]))
        if not any(operand.shape for operand in operands):
            found = found.reshape(())
        machine.charge_array(found.size, 32)
        return [Tensor(converted(found, target), target, any_poison(x.poison for x in operands))]

    return compute


def _saturate(machine: Machine, tensor: Tensor, target: ir.IntegerType | ir.IndexType) -> Tensor:
    low = 0 if is_unsigned(target) else -1 << target.width - 1
    end = low + (1 << target.width)
    with np.errstate(all="ignore"):
        whole = np.trunc(np.atleast_1d(tensor.data).astype(np.float64))
        is_below, is_above, is_nan = whole < low, whole >= float(end), whole != whole
        found = np.where(is_odd := is_below | is_above | is_nan, 0, whole).astype(
            "i8" if low else "u8"
        )
    found[is_below], found[is_above] = low, end - 1
    machine.charge_array(found.size, 32)
    result = Tensor(wrap(found, target).reshape(tensor.shape), target, tensor.poison)
    return poisoned(result, is_odd.reshape(tensor.shape)) if machine.is_strict else result


def convert(machine: Machine, tensor: Tensor, target: ir.Type) -> Tensor:
    source = tensor.element
    if source is target:
        return tensor
    if isinstance(target, ir.ComplexType):
        if not isinstance(source, ir.ComplexType):
            tensor = convert(machine, tensor, target.element)
        return on_numbers(lambda x: x, target)(machine, [tensor])[0]
    if isinstance(source, ir.ComplexType):
        return convert(machine, Tensor(tensor.data.real, source.element, tensor.poison), target)
    if target is ir.i1:
        return on_numbers(lambda x: x != 0, target)(machine, [tensor])[0]
    function: Callable[..., Any] = arith.from_unsigned if is_unsigned(source) else arith.from_signed
    if isinstance(source, ir.FloatType):
        if isinstance(target, ir.IntegerType | ir.IndexType):
            return _saturate(machine, tensor, target)
        function = arith.resize_float
    return ArrayKernel.of_function(function, (source,), (target,))(machine, [tensor])[0]


def total_order(tensor: Tensor) -> Array:
    """Numbers that are ordered as the elements are, with -0 below +0 and NaNs outermost."""
    if tensor.data.dtype.kind != "f":
        return numbers_in(tensor)
    words = tensor.data.view(f"i{tensor.data.itemsize}")
    return np.where(words < 0, words ^ np.iinfo(words.dtype).max, words)


def reinterpreted(machine: Machine, tensor: Tensor, target: ir.Type) -> Tensor:
    """`bitcast_convert`. Narrow elements are the low bits of a wide one first."""
    source, old, new = tensor.element, bit_width(tensor.element) or 1, bit_width(target) or 1
    if source is target:
        return tensor
    machine.charge_array(tensor.size * max(old // new, 1))
    data, marks = tensor.data[..., None], tensor.poison
    if isinstance(source, ir.ComplexType):
        data = np.concatenate([data.real, data.imag], -1)
    words = to_bits(data, part_type(source)).astype(np.uint64)
    shape = (
        (*tensor.shape, old // new)
        if old > new
        else tensor.shape[: len(tensor.shape) - (old < new)]
    )
    have, want = (bit_width(part_type(type)) or 1 for type in (source, target))
    if have != want:
        few, count = min(have, want), max(have, want) // min(have, want)
        shifts = np.arange(count, dtype=np.uint64) * np.uint64(few)
        if have > want:
            words = words[..., None] >> shifts & np.uint64((1 << few) - 1)
        else:
            words = np.bitwise_or.reduce(words.reshape(-1, count) << shifts, -1)
    if marks is not None and old != new:
        marks = marks[..., None] if old > new else np.asarray(marks.max(-1))
    found = from_bits(words.ravel().astype(word_code(part_type(target))), target)
    return Tensor(found.reshape(shape), target, marks)


@runs(hlo.BitcastConvert)
def bitcast_convert(machine: Machine, op: hlo.BitcastConvert, input: Tensor) -> Tensor:
    return reinterpreted(machine, input, element(op.result))


def reduce_precision(op: hlo.ReducePrecision) -> Compute:
    """What is too small for a normal number of the narrower format becomes zero."""
    type = element(op.input)
    assert isinstance(type, ir.FloatType)
    format, bias = type.format, (1 << min(op.exponent_bits, 11) - 1) - 1

    def rounded(x: Array) -> Array:
        found = wide = x.astype(np.float64)
        if op.mantissa_bits < format.mantissa_bits:
            exponent = np.maximum(np.frexp(wide)[1], 2 - format.bias)
            place = exponent - 1 - op.mantissa_bits
            steps = np.ldexp(wide, -place)
            if not op.mantissa_bits:  # then a tie goes to the even exponent
                is_down = (abs(steps) == 1.5) & ((exponent + format.bias) % 2 == 1)
                steps = np.where(is_down, np.trunc(steps), steps)
            found = np.ldexp(np.rint(steps), place)
        if op.exponent_bits < format.exponent_bits:
            size = np.where(abs(found) < 2.0 ** (1 - bias), 0, abs(found))
            found = np.copysign(np.where(size / 2 >= 2.0**bias, math.inf, size), wide)
        return found

    return on_numbers(rounded, type)
