"""The three steps of a Winograd convolution."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from irkit import ir
from irkit.dialects import linalg
from irkit.dialects.arith.semantics import addf, mulf
from irkit.dialects.linalg.semantics.softmax import binary, float_type, require_same_shape
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.arranging import windows
from irkit.interpret.tensors.reductions import fold
from irkit.interpret.tensors.values import from_array, make_room

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array


def _matrix(rows: str, divisor: int = 1) -> Array:
    return np.array([[int(x) / divisor for x in row.split()] for row in rows.split(",")])


class _Matrices(NamedTuple):
    """Those that MLIR's decomposition uses. Any others would give the same convolution."""

    filter: Array
    input: Array
    output: Array
    scale: int = 1
    """What the output has to be multiplied by, for each dimension that is transformed."""


MATRICES = {
    "F_2_3": _Matrices(
        _matrix("-2 0 0, 1 -1 1, 1 1 1, 0 0 2", 2),
        _matrix("-1 0 1 0, 0 -1 1 0, 0 1 1 0, 0 -1 0 1"),
        _matrix("1 1 1 0, 0 -1 1 1"),
    ),
    "F_4_3": _Matrices(
        _matrix("12 0 0, -4 4 -4, -4 -4 -4, 1 -2 4, 1 2 4, 0 0 12", 12),
        _matrix(
            "4 0 -5 0 1 0, 0 4 -4 -1 1 0, 0 -4 -4 1 1 0,0 4 -2 -4 2 0, 0 -4 -2 4 2 0, 0 4 0 -5 0 1",
            16,
        ),
        _matrix("1 2 2 1 1 0, 0 -2 2 -2 2 0, 0 2 2 4 4 0, 0 -2 2 -8 8 4", 8),
        32,
    ),
    "F_2_5": _Matrices(
        _matrix(
            "60 0 0 0 0, 10 -10 10 -10 10, -10 -10 -10 -10 -10,"
            "-16 8 -4 2 -1, 1 2 4 8 16, 0 0 0 0 60",
            60,
        ),
        _matrix(
            "2 3 -4 -3 2 0, 0 2 1 -5 2 0, 0 -2 -5 -1 2 0,"
            "0 4 -2 -4 2 0, 0 -2 -4 2 4 0, 0 2 3 -4 -3 2",
            16,
        ),
        _matrix("1 2 2 4 2 0, 0 -2 2 -2 4 1", 2),
        16,
    ),
}


def _transformed(machine: Machine, op: ir.Op, matrix: Array, tiles: Tensor) -> Tensor:
    """Multiply along each of the first two dimensions, unless it has size 1."""
    element = float_type(op)
    for _ in range(2):
        if tiles.shape[0] != 1:
            require_same_shape(tiles.shape[:1], matrix.shape[1:])
            make_room(machine, (len(matrix), *tiles.shape), element)
            weights = matrix.T.reshape(matrix.T.shape + (1,) * (len(tiles.shape) - 1))
            factors = [from_array(weights, element), tiles.moved(lambda array: array[:, None])]
            [terms] = binary(mulf, element)(machine, factors)
            zero = Tensor.full(0.0, element, terms.shape[1:])
            tiles = fold(machine, binary(addf, element), zero, terms)
        tiles = tiles.moved(lambda array: array.swapaxes(0, 1))
    return tiles


@computes(linalg.WinogradFilterTransform)
def filter_transform(
    machine: Machine, op: linalg.Winograd, input: Tensor, output: Tensor
) -> Tensor:
    tiles = input.moved(lambda array: array.transpose(1, 2, 3, 0))
    result = _transformed(machine, op, MATRICES[op.fmr].filter, tiles)
    require_same_shape(result.shape, output.shape)
    return result


@computes(linalg.WinogradInputTransform)
def input_transform(machine: Machine, op: linalg.Winograd, input: Tensor, output: Tensor) -> Tensor:
    insides = output.shape[:2]
    steps = [1 if inside == 1 else op.sizes[0] for inside in insides]
    view = windows(input, (1, *insides, 1), (1, *steps, 1), (1,) * 4)
    tiles = view.moved(lambda array: array[..., 0, :, :, 0].transpose(4, 5, 1, 2, 0, 3))
    require_same_shape(tiles.shape, output.shape)
    return _transformed(machine, op, MATRICES[op.fmr].input, tiles)


@computes(linalg.WinogradOutputTransform)
def output_transform(
    machine: Machine, op: linalg.Winograd, input: Tensor, output: Tensor
) -> Tensor:
    matrices, element = MATRICES[op.fmr], input.element
    tiles = _transformed(machine, op, matrices.output, input)
    height, width, rows, columns, batch, filters = tiles.shape
    require_same_shape((batch, rows * height, columns * width, filters), output.shape)
    image = tiles.moved(lambda array: array.transpose(4, 2, 0, 3, 1, 5).reshape(output.shape))
    scale = float(matrices.scale ** ((height > 1) + (width > 1)))
    [image] = binary(mulf, element)(machine, [Tensor.full(scale, element, (1,) * 4), image])
    return binary(addf, element)(machine, [image, output])[0]
