"""Sizes, offsets and strides that are a number where they are known, and else a value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from irkit import ir
from irkit.define import integer_of
from irkit.define.slices import Slicing
from irkit.dialects.arith.constant import Constant
from irkit.dialects.arith.integers import MulI
from irkit.rewrite import Rewriter

Size = ir.Value | int
"""A size, stride or offset: a number where it is known."""


def known(size: Size) -> Size:
    """The number, if the size is a constant."""
    number = size if isinstance(size, int) else integer_of(size)
    return size if number is None or number == ir.DYNAMIC else number


def known_unless_negative(sizes: Iterable[Size]) -> list[Size]:
    """No type can spell a negative size, so such a constant stays an operand."""
    return [n if isinstance(n := known(size), int) and n >= 0 else size for size in sizes]


def takes_everything(op: Slicing, sizes: Sequence[Size]) -> bool:
    """Whether a slice covers a source of the given sizes, in order."""
    return (
        all(known(offset) == 0 for offset in op.mixed_offsets)
        and all(known(stride) == 1 for stride in op.mixed_strides)
        and [*map(known, op.mixed_sizes)] == [*map(known, sizes)]
    )


def as_value(size: Size, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(Constant.of(ir.index, size)) if isinstance(size, int) else size


def product_of(sizes: Sequence[Size], rewriter: Rewriter) -> Size:
    values = [n for n in sizes if not isinstance(n, int)]
    factor = prod([n for n in sizes if isinstance(n, int)])
    if not values:
        return factor
    product = values[0]
    others: list[Size] = [*values[1:], *([] if factor == 1 else [factor])]
    for other in others:
        product = rewriter.emit(MulI(product, as_value(other, rewriter)))
    return product
