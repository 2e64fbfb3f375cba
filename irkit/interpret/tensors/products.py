"""Sums of products that round as loops would: contractions and convolutions."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.interpret.scalars import scalars
from irkit.interpret.tensors.arranging import windows
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.reductions import contract, fold
from irkit.interpret.tensors.sweeps import MOST_ORDERED
from irkit.interpret.tensors.values import Tensor, make_room, require_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine

_MOST_TERMS = 1 << 18
"""How many products are held at once."""


def kernel_named(
    name: str, inputs: Sequence[ir.Type], output: ir.Type, **fields: Any
) -> ArrayKernel:
    """What an elementwise op such as `arith.addf` computes."""
    function = scalars.find(name)
    assert function is not None
    signature = tuple(inputs), (output,), frozenset[str](), tuple(fields.items())
    return ArrayKernel.of_function(function, *signature)


def add_products(machine: Machine, total: Tensor, lhs: Tensor, rhs: Tensor, count: int) -> Tensor:
    """`total` plus the sums of `lhs * rhs` over their last `count` axes, which they share.

    In their other axes all three broadcast together, and they have one type of integer or float.
    """
    element, kept = total.element, len(lhs.shape) - count
    shape = make_room(machine, np.broadcast_shapes(lhs.shape[:kept], rhs.shape[:kept]), element)
    terms, size = math.prod(lhs.shape[kept:]), math.prod(shape)
    if not terms * size:
        return total.broadcast(shape)
    is_float = isinstance(element, ir.FloatType)
    add, multiply = (
        kernel_named(f"arith.{name}{'if'[is_float]}", [element] * 2, element)
        for name in ("add", "mul")
    )
    for side in lhs, rhs:
        require_room(machine, side.shape, element)  # a view of windows is copied
    if not is_float or (terms * size > MOST_ORDERED and element in (ir.f32, ir.f64)):
        sums = contract(machine, lhs, rhs, range(kept, kept + count))
        return add(machine, [total, sums.reshaped(shape)])[0]
    order = [*range(kept, kept + count), *range(kept)]
    rows = [
        side.moved(lambda x: x.transpose(order).reshape(terms, *x.shape[:kept]))
        for side in (lhs, rhs)
    ]
    step = max(_MOST_TERMS // size, 1)
    for first in range(0, terms, step):
        [products] = multiply(machine, [side.part((slice(first, first + step),)) for side in rows])
        total = fold(machine, add, total, products)
    return total


def convolve(
    machine: Machine,
    total: Tensor,
    image: Tensor,
    weights: Tensor,
    strides: Sequence[int],
    dilations: Sequence[int],
) -> Tensor:
    """`total` plus the convolution of an image that is already padded.

    The image's axes are batch, space, groups, inputs. Those of the weights are groups, outputs,
    space, inputs, and those of the result batch, space, groups, outputs.
    """
    rank, window = len(strides), weights.shape[2:-1]
    seen = windows(
        image, (1, *window, 1, image.shape[-1]), (1, *strides, 1, 1), (1, *dilations, 1, 1)
    )
    # Where a window stands among the inputs, of which there is one place, becomes the outputs.
    lhs = seen.moved(lambda x: x.squeeze((rank + 3, 2 * rank + 4)))
    rhs = weights.reshaped((1,) * (rank + 1) + weights.shape)
    return add_products(machine, total, lhs, rhs, rank + 1)
