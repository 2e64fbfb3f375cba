"""Cutting tensors into tiles, and putting them together again."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from irkit.dialects import linalg
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.arranging import pad

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine


class _Tiling:
    """Between the plain and the packed shape lies one with each tile's inside next to its count."""

    def __init__(
        self, op: linalg.Relayout, plain: Tensor, packed: Tensor, tiles: Sequence[int]
    ) -> None:
        if min(tiles, default=1) <= 0:
            raise UndefinedBehavior(f"has the tile size {min(tiles)}, which is not positive")
        expected, rank = op.packed_shape(plain.shape, tiles), len(plain.shape)
        # What is unpacked may have tiles to spare, but packing must not make any.
        fits = operator.eq if isinstance(op, linalg.Pack) else operator.ge
        if packed.shape[rank:] != expected[rank:] or not all(map(fits, packed.shape, expected)):
            raise UndefinedBehavior(
                f"has shapes that disagree: {list(plain.shape)} packs into {list(expected)}, "
                f"not {list(packed.shape)}"
            )
        tiled = [*op.outer_order, *op.inner_dims_pos]
        self.order = sorted(range(len(tiled)), key=tiled.__getitem__)
        """The packed dimension at each place of the shape in between."""
        self.padded = [1] * rank
        for dimension, size in zip(tiled, packed.shape, strict=True):
            self.padded[dimension] *= size


@computes(linalg.Pack)
def pack(
    machine: Machine,
    op: linalg.Pack,
    source: Tensor,
    dest: Tensor,
    tiles: Sequence[int],
    padding_value: Any | None,
) -> Tensor:
    tiling = _Tiling(op, source, dest, tiles)
    missing = [whole - size for whole, size in zip(tiling.padded, source.shape, strict=True)]
    if any(missing):
        if op.padding_value is None:
            raise UndefinedBehavior(
                f"has no padding value, but tiles {list(tiles)} do not divide {list(source.shape)}"
            )
        border = Tensor.full(padding_value, source.element)
        source = pad(machine, source, border, [0] * len(missing), missing)
    machine.charge_array(dest.size)
    order = tiling.order
    back = sorted(range(len(order)), key=order.__getitem__)
    return source.moved(lambda x: x.reshape([dest.shape[i] for i in order]).transpose(back))


@computes(linalg.Unpack)
def unpack(
    machine: Machine, op: linalg.Unpack, source: Tensor, dest: Tensor, tiles: Sequence[int]
) -> Tensor:
    tiling = _Tiling(op, dest, source, tiles)
    machine.charge_array(source.size)
    whole = source.moved(lambda array: array.transpose(tiling.order).reshape(tiling.padded))
    return whole.part(tuple(map(slice, dest.shape)))
