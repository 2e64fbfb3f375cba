"""Ops that arrange elements, or pick them by index."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import require
from irkit.dialects.tosa.semantics.products import require_rank
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor, arranging
from irkit.interpret.tensors.values import make_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array

    Numbers = Sequence[int]


def require_axis(tensor: Tensor, axis: int) -> None:
    require(0 <= axis < len(tensor.shape), f"asks for axis {axis} of shape {list(tensor.shape)}")


@computes(tosa.Identity)
def identity(input1: Tensor) -> Tensor:
    return input1


@computes(tosa.Concat)
def concat(machine: Machine, input1: Sequence[Tensor], axis: int) -> Tensor:
    for part in input1:
        require_axis(part, axis)
    return arranging.concatenate(machine, input1, axis)


@computes(tosa.Pad)
def pad(machine: Machine, input1: Tensor, padding: Numbers, pad_const: Tensor) -> Tensor:
    is_valid = len(padding) == 2 * len(input1.shape) and min(padding, default=0) >= 0
    require(is_valid, f"pads shape {list(input1.shape)} by {list(padding)}")
    border = arranging.reshape(pad_const, ())
    return arranging.pad(machine, input1, border, padding[::2], padding[1::2])


@computes(tosa.Reshape)
def reshape(machine: Machine, input1: Tensor, shape: Numbers) -> Tensor:
    rest = input1.size // max(-math.prod(shape), 1)
    sizes = [rest if size == -1 else size for size in shape]
    return arranging.reshape(input1, make_room(machine, sizes, input1.element))


@computes(tosa.Slice)
def slice_(input1: Tensor, start: Numbers, size: Numbers) -> Tensor:
    require_rank(len(start), input1)
    require_rank(len(size), input1)
    # In MLIR, -1 takes the rest.
    lists = zip(input1.shape, start, size, strict=True)
    sizes = [whole - first if count == -1 else count for whole, first, count in lists]
    require(all(sizes), f"takes an empty slice of shape {sizes}")
    return input1.part(arranging.slice_index(input1.shape, start, sizes, [1] * len(sizes)))


@computes(tosa.Tile)
def tile(machine: Machine, input1: Tensor, multiples: Numbers) -> Tensor:
    require_rank(len(multiples), input1)
    require(min(multiples, default=1) > 0, f"has the multiples {list(multiples)}")
    make_room(
        machine, [a * b for a, b in zip(input1.shape, multiples, strict=True)], input1.element
    )
    return input1.moved(lambda array: np.tile(array, multiples))


@computes(tosa.Reverse)
def reverse(input1: Tensor, axis: int) -> Tensor:
    require_axis(input1, axis)
    return input1.moved(lambda array: np.flip(array, axis))


@computes(tosa.Transpose)
def transpose(input1: Tensor, perms: Numbers) -> Tensor:
    require_rank(len(perms), input1)
    return input1.moved(lambda array: array.transpose(perms))


def _rows(machine: Machine, values: Tensor, indices: Tensor) -> tuple[Array, ...]:
    """NumPy's index for some rows of each matrix."""
    require_rank(3, values)
    require_rank(2, indices)
    batch = values.shape[0]
    require(
        indices.shape[0] == batch,
        f"has indices of shape {list(indices.shape)} for {batch} matrices",
    )
    make_room(machine, (*indices.shape, values.shape[2]), values.element)
    starts = [np.arange(batch)[:, None], indices.defined(machine, "an index")]
    return arranging.block_index(values.shape[:2], starts)


@computes(tosa.Gather)
def gather(machine: Machine, values: Tensor, indices: Tensor) -> Tensor:
    return values.part(_rows(machine, values, indices))


@computes(tosa.Scatter)
def scatter(machine: Machine, values_in: Tensor, indices: Tensor, input: Tensor) -> Tensor:
    index, wanted = _rows(machine, values_in, indices), [*indices.shape, values_in.shape[-1]]
    require(list(input.shape) == wanted, f"scatters shape {list(input.shape)}, not {wanted}")
    require(np.diff(np.sort(indices.data)).all(), "writes one row twice")
    return values_in.updated(machine, index, input)
