"""Multiplying integers by `multiplier / 2 ** shift`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    integers,
    limits,
    number_in,
    outside,
    poison_where,
    require,
    result_element,
    tensor_of,
)
from irkit.interpret.numbers import width_of
from irkit.interpret.scalars import Unsigned, scalar
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor, Unsure, on_arrays
from irkit.interpret.tensors.values import make_room

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array


def scaled(value: Any, multiplier: Any, shift: Any, rounding_mode: str = "SINGLE_ROUND") -> Any:
    """On numbers or on arrays. Ties round up."""
    product = value * multiplier + (1 << shift >> 1)
    if rounding_mode == "DOUBLE_ROUND":
        product = product + (shift > 31) * (1 - 2 * (value < 0)) * (1 << 30)
    return product >> shift


@scalar(tosa.ApplyScale)
def apply_scale(value: int, multiplier: int, shift: Unsigned, *, rounding_mode: str) -> int | None:
    """It allows more than `rescale` does, since `mul` is lowered to it too."""
    return scaled(value, multiplier, shift, rounding_mode) if shift < 64 else None


@on_arrays(apply_scale)
def apply_scale_to_arrays(a: Array, b: Array, shift: Array, *, rounding_mode: str) -> Unsure:
    is_large = np.abs(np.multiply(a, b, dtype=np.float64)) >= 2.0**62
    words = [x.astype(np.int64) for x in (a, b, shift)]
    return Unsure(scaled(words[0], words[1], words[2], rounding_mode), is_large | (shift > 62))


@computes(tosa.Rescale)
def rescale(
    machine: Machine,
    op: tosa.Rescale,
    input: Tensor,
    multiplier: Tensor,
    shift: Tensor,
    input_zp: Tensor,
    output_zp: Tensor,
) -> Tensor:
    make_room(machine, input.shape, ir.i64)
    element, channels = result_element(op), input.shape[-1:] if op.per_channel else (1,)
    require(
        multiplier.shape == shift.shape == channels,
        f"has {multiplier.size} multipliers and {shift.size} shifts for shape {list(input.shape)}",
    )
    require(width_of(input.element) <= 32 or not op.scale32, f"has scale32 for '{input.element}'")
    require(op.scale32 or op.rounding_mode != "DOUBLE_ROUND", "rounds twice without scale32")
    if not op.per_channel:
        multiplier, shift = multiplier.reshaped(()), shift.reshaped(())
    factor, by = integers(multiplier), integers(shift)
    is_bad, by = (factor < 0) | outside(by, (2, 62)), np.clip(by, 2, 62)
    with np.errstate(over="ignore"):
        values = integers(input, op.input_unsigned)
        values = values - number_in(machine, input_zp, "a zero point", op.input_unsigned)
        if op.scale32:
            is_bad = is_bad | ((values >> by - 1) + 1 >> 1 != 0)  # it needs more than `by` bits
        found = scaled(values, factor, by, op.rounding_mode)
        moved = found + number_in(machine, output_zp, "a zero point", op.output_unsigned)
    is_bad = is_bad | outside(found, limits(ir.i32)) | outside(moved, limits(ir.i32))
    clipped = np.clip(moved, *limits(element, op.output_unsigned))
    return poison_where(machine, op, is_bad, tensor_of(clipped, element, input, multiplier, shift))
