"""Arguments to try on a function: the edge cases of each type, then seeded random ones."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret import Unsupported
from irkit.interpret.numpy_values import dtype_of

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_DYNAMIC_SIZE = 5
"""One size for all, so that shapes agree, and odd, so that tiles and vectors leave a remainder."""
_MAX_ELEMENTS = 1 << 20
_ROUNDS_OF_EDGES = 8
_RANDOM_CASES = 24
_INDEX_BITS = 40
"""Passes rightly take it that no affine map overflows, so an index leaves room for products."""


def _width(type: ir.IntegerType | ir.IndexType) -> int:
    return _INDEX_BITS if type is ir.index else type.width


def _edges(type: ir.Type) -> Sequence[float]:
    if isinstance(type, ir.FloatType):
        largest = type.format.decode(type.format.largest) if type.width <= 64 else 1e308
        return 0.0, 1.0, -1.0, -0.0, largest, math.inf, -math.inf, math.nan
    if not isinstance(type, ir.IntegerType | ir.IndexType):
        raise Unsupported(f"cannot make up a value of type '{type}': pass args")
    half, past_32_bits = 1 << _width(type) >> 1, (1 << type.width >> 32) + 3
    return [type.wrap(n) for n in (0, 1, -1, 2, half - 1, -half, 3, past_32_bits)]


def _number(type: ir.Type, case: int, rng: random.Random) -> float:
    """Cases go from one edge value everywhere to a mix of small, edge and any values."""
    edges = _edges(type)
    if case < _ROUNDS_OF_EDGES:
        return edges[case]
    # Only small values are likely to make a defined run where they are sizes or indices.
    kind = "small" if case % 2 == 0 else rng.choice(["small", "edge", "any"])
    if kind == "edge":
        return rng.choice(edges)
    if isinstance(type, ir.IntegerType | ir.IndexType):
        small = rng.randrange(_DYNAMIC_SIZE) if type is ir.index else rng.randint(-9, 9)
        return type.wrap(small if kind == "small" else rng.getrandbits(_width(type)))
    return rng.randint(-32, 32) / 4 if kind == "small" else rng.uniform(-200, 200)


def _argument(type: ir.Type, case: int, rng: random.Random) -> Any:
    if not isinstance(type, ir.ShapedType):
        return _number(type, case, rng)
    import numpy

    shape: list[int] = []
    element: ir.Type = type
    while isinstance(element, ir.ShapedType):
        sizes = element.shape if isinstance(element, ir.RankedType) else [ir.DYNAMIC]
        shape += [_DYNAMIC_SIZE if size == ir.DYNAMIC else size for size in sizes]
        element = element.element
    if (size := math.prod(shape)) > _MAX_ELEMENTS:
        raise Unsupported(f"'{type}' is too large to make up a value for: pass args")
    numbers = [_number(element, case, rng) for _ in range(size)]
    return numpy.array(numbers, dtype_of(element)).reshape(shape)


def sample_arguments(types: Sequence[ir.Type], seed: int) -> Iterator[tuple[Any, ...]]:
    rng = random.Random(seed)
    for case in range(_ROUNDS_OF_EDGES + _RANDOM_CASES if types else 1):
        yield tuple([_argument(type, case, rng) for type in types])
