"""The points of a loop nest, in boxes, and what an affine map picks at each."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.tensors.arranging import block_index, linear_view
from irkit.interpret.terms import AFFINE_OPERATIONS
from irkit.ir.affine_flatten import Flattener

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from irkit.interpret.tensors.numbers import Array
    from irkit.interpret.tensors.values import Tensor

Box = tuple[range, ...]
"""A part of each loop's range."""


def tiles(box: Box, sizes: Sequence[int]) -> Iterator[Box]:
    """Cut a box into smaller ones of at most these sizes, in row-major order."""
    split = next((i for i, axis in enumerate(box) if len(axis) > sizes[i]), None)
    if split is None:
        yield box
        return
    axis, size = box[split], sizes[split]
    for start in range(0, len(axis), size):
        yield from tiles((*box[:split], axis[start : start + size], *box[split + 1 :]), sizes)


def runs(box: Box, axes: Sequence[int], most: int) -> Iterator[Box]:
    """Cut a box along some axes, into consecutive runs of at most so many of their points."""
    sizes = list(map(len, box))
    for axis in reversed(axes):
        sizes[axis] = max(min(sizes[axis], most), 1)
        most //= len(box[axis])
    return tiles(box, sizes)


def counter(box: Box, axis: int) -> Array:
    """The values of one loop's counter, ready to broadcast."""
    shape = [len(each) if i == axis else 1 for i, each in enumerate(box)]
    return np.arange(box[axis].start, box[axis].stop, dtype=np.int64).reshape(shape)


def evaluate(expr: ir.AffineExpr, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
    """On arrays."""
    if isinstance(expr, ir.AffineBinary):
        lhs, rhs = evaluate(expr.lhs, dims, symbols), evaluate(expr.rhs, dims, symbols)
        if expr.operator not in "+*" and np.min(rhs) <= 0:
            raise UndefinedBehavior(f"divides by {np.min(rhs)} in an affine map")
        return AFFINE_OPERATIONS[expr.operator](lhs, rhs)
    if isinstance(expr, ir.AffineConstant):
        return np.int64(expr.value)
    assert isinstance(expr, ir.AffineDim | ir.AffineSymbol)
    inputs = dims if isinstance(expr, ir.AffineDim) else symbols
    if expr.position >= len(inputs):
        raise Unsupported("has a symbol in an indexing map")
    return inputs[expr.position]


def coordinates(map: ir.AffineMap, box: Box, shape: Sequence[int]) -> tuple[Array, ...]:
    """Where the map points throughout a box, which must be within the shape."""
    counters, one = [counter(box, axis) for axis in range(len(box))], (1,) * len(box)
    with np.errstate(all="ignore"):
        found = [evaluate(expr, counters) + np.zeros(one, np.int64) for expr in map.results]
    return block_index(shape, found) if found else ()


class Linear(NamedTuple):
    """A map with no division in it."""

    origin: tuple[int, ...]
    moves: tuple[tuple[int, ...], ...]
    """For each loop, how far a trip moves along each dimension."""

    def view(self, array: Array, sizes: Sequence[int]) -> Array:
        return linear_view(array, self.origin, self.moves, sizes)


@lru_cache(maxsize=1024)
def linear(map: ir.AffineMap) -> Linear | None:
    flattener = Flattener()
    forms = list(filter(None, [flattener.flatten(expr) for expr in map.results]))
    if len(forms) != len(map.results) or flattener.locals or map.symbols:
        return None
    dims = [ir.AffineDim(position) for position in range(map.dims)]
    moves = [tuple([form.terms.get(dim, 0) for form in forms]) for dim in dims]
    return Linear(tuple([form.constant for form in forms]), tuple(moves))


def within(box: Box, shape: Sequence[int]) -> tuple[slice, ...]:
    """The index of a box in a view that has size 1 along the loops that it ignores."""
    pairs = zip(box, shape, strict=True)
    return tuple([slice(axis.start, axis.stop) if n > 1 else slice(None) for axis, n in pairs])


def reader(tensor: Tensor, map: ir.AffineMap, sizes: Sequence[int]) -> Callable[[Box], Tensor]:
    """The function that gives a tensor's element at each point of a box."""
    if (form := linear(map)) is None:
        return lambda box: tensor.part(coordinates(map, box, tensor.shape))
    is_itself = tensor.shape == tuple(sizes) and map.is_identity
    view = tensor.moved(lambda array: array.view() if is_itself else form.view(array, sizes))
    return lambda box: view.part(within(box, view.shape))
