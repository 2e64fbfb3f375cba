"""Sampling an image at other points."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    apply,
    constant,
    convert,
    is_float,
    require,
    settled,
    tensor_of,
)
from irkit.dialects.tosa.semantics.products import require_rank
from irkit.dialects.tosa.types import sizes_of
from irkit.interpret.semantics import computes
from irkit.interpret.tensors.values import make_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors import Tensor
    from irkit.interpret.tensors.numbers import Array

    Numbers = Sequence[int]


def _picked(image: Tensor, axis: int, places: Array) -> Tensor:
    return image.moved(lambda array: array.take(places, axis, mode="clip"))


def _mixed(machine: Machine, image: Tensor, axis: int, points: Array, unit: int) -> Tensor:
    """Between the neighbours of `points / unit`. Integers come out `unit` times too large."""
    places, rests = np.divmod(points, unit)
    if is_float(image.element) and np.isfinite(image.data).all():
        # Before the first pixel both neighbours are that one. These shares round as MLIR's do.
        rests = np.fmod(points, unit)
    far = tensor_of(rests.reshape(-1, *[1] * (3 - axis))[(None,) * axis], image.element)
    kind, whole = "i", constant(unit, image)
    if is_float(image.element):
        if image.shape[axis] == 1:
            return _picked(image, axis, places)
        kind, far, whole = "f", apply(machine, "arith.divf", far, whole), constant(1, image)
    shares = apply(machine, f"arith.sub{kind}", whole, far), far
    parts = [
        apply(machine, f"arith.mul{kind}", _picked(image, axis, places + i), share)
        for i, share in enumerate(shares)
    ]
    return apply(machine, f"arith.add{kind}", *parts)


@computes(tosa.Resize)
def resize(
    machine: Machine,
    op: tosa.Resize,
    input: Tensor,
    scale: Numbers,
    offset: Numbers,
    border: Numbers,
) -> Tensor:
    require_rank(4, input)
    require(min(scale) > 0, f"has the scale {list(scale)}")
    image = input if is_float(input.element) else convert(machine, input, ir.i64)
    for axis in 2, 1:
        (up, down), start = scale[2 * axis - 2 : 2 * axis], offset[axis - 1]
        size, declared = input.shape[axis], sizes_of(op.output, 4)[axis]
        last, rest = divmod((size - 1) * up - start + border[axis - 1], down)
        if size == 1 and declared != ir.DYNAMIC:  # MLIR lets this stretch to any size
            last, rest = declared - 1, 0
        require(last >= 0 and not rest, f"has a scale that does not fit shape {list(input.shape)}")
        make_room(machine, (*image.shape[:axis], last + 1, *image.shape[axis + 1 :]), image.element)
        points = np.arange(last + 1) * down + start
        if op.mode == "BILINEAR":
            image = _mixed(machine, image, axis, points, up)
        else:
            image = _picked(image, axis, (2 * points + up) // (2 * up))
    return settled(machine, op, image)
