"""Arguments to try: edge cases, seeded random ones, and what the constants suggest."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret import Unsupported
from irkit.interpret.numpy_values import dtype_of
from irkit.ir.affine_expr import AffineConstant

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

_SIZE = 5
"""For all dynamic sizes, so that shapes agree. It is odd, so that tiles leave a remainder."""
_LARGEST_HINTED_SIZE = 1024
_MAX_ELEMENTS = 1 << 24
_MAX_LANES = 1 << 18
"""In a container of vectors, whose lanes are copied one by one."""
_ROUNDS_OF_EDGES = 8
_RANDOM_CASES = 24
_INDEX_BITS = 40
"""Passes rightly take it that no affine map overflows, so an index leaves room for products."""
_NARROW_INDEX = 1 << 10
"""The target may give an index 32 bits. Products of three below this mean the same there."""


class Recipe(NamedTuple):
    """For one set of arguments."""

    kind: Literal["edge", "small", "mixed"]
    """Small floats are quarters, whose sums and products are exact in any order."""
    number: int = 0
    sizes: tuple[int, ...] = (_SIZE,)
    """The dynamic sizes of each argument, over and over."""
    hint: float | None = None
    position: int | None = None
    """Of the argument that is the `hint`. With None, every scalar is."""


STANDARD = (
    Recipe("small", 0),
    Recipe("mixed", 1),
    *[Recipe("edge", n) for n in range(_ROUNDS_OF_EDGES)],
    *[Recipe("small", 0, sizes) for sizes in ((3, 4, 2), (1,), (0,), (2,))],
    *[Recipe("mixed" if n % 2 else "small", n) for n in range(2, _RANDOM_CASES)],
)


def constants_in(module: ir.Op) -> dict[float, None]:
    """The numbers in attributes, and the sizes of vectors, in the order of the text."""
    found: dict[float, None] = {}
    ops = module.walk()
    for attribute in dict.fromkeys([x for op in ops for x in op.attributes.values()]):
        if isinstance(attribute, ir.IntegerAttr | ir.FloatAttr):
            found[attribute.value] = None
        elif isinstance(attribute, ir.DenseElementsAttr) and attribute.is_splat:
            if isinstance(item := attribute.item(), ir.IntegerAttr | ir.FloatAttr):
                found[item.value] = None
        elif isinstance(attribute, ir.DenseArrayAttr) and len(attribute.values) < 32:
            found |= dict.fromkeys([n for n in attribute.values if n != ir.DYNAMIC])
        elif isinstance(attribute, ir.AffineMap | ir.IntegerSet):
            exprs = (
                attribute.results if isinstance(attribute, ir.AffineMap) else attribute.constraints
            )
            parts = (x for expr in exprs for x in expr.walk() if isinstance(x, AffineConstant))
            found |= dict.fromkeys([n for x in parts for n in (x.value, -x.value)])
    for type in dict.fromkeys([result.type for op in ops for result in op.results]):
        found |= dict.fromkeys(type.shape if isinstance(type, ir.VectorType) else ())
    return {n: None for n in found if abs(n) > 1 and abs(n) != math.inf}


def _is_dynamic(type: ir.Type) -> bool:
    return isinstance(type, ir.ShapedType) and not (
        isinstance(type, ir.RankedType) and type.is_static
    )


def hinted(types: Sequence[ir.Type], constants: Collection[float]) -> Iterator[Recipe]:
    """Each constant as a size and as a value, and then its neighbours."""
    is_dynamic = any(map(_is_dynamic, types))
    for scale, offset in (2, 1), (1, 0), (1, 1), (1, -1):
        for constant in constants:
            near = scale * constant + offset
            if isinstance(near, int) and 0 < constant <= _LARGEST_HINTED_SIZE:
                if is_dynamic:
                    yield Recipe("small", 0, (near,))
                if ir.index in types:
                    yield Recipe("small", 0, (near,), near)
            elif scale > 1:
                continue
            for position, type in enumerate(types):
                if isinstance(near, int) or isinstance(ir.element_type(type), ir.FloatType):
                    if scale == 1 or type is ir.index:
                        yield Recipe("small", 0, (_SIZE,), near, position)


def _width(type: ir.IntegerType | ir.IndexType) -> int:
    return _INDEX_BITS if type is ir.index else type.width


def _edges(type: ir.Type, may_overflow: bool) -> Sequence[float]:
    if isinstance(type, ir.FloatType):
        largest = type.format.decode(type.format.largest) if type.width <= 64 else 1e308
        return 0.0, 1.0, -1.0, -0.0, largest if may_overflow else 2.0, math.inf, -math.inf, math.nan
    if not isinstance(type, ir.IntegerType | ir.IndexType):
        raise Unsupported(f"cannot make up a value of type '{type}': pass args")
    half, past_32_bits = 1 << _width(type) >> 1, (1 << type.width >> 32) + 3
    return [type.wrap(n) for n in (0, 1, -1, 2, half - 1, -half, 3, past_32_bits)]


class Sampler:
    def __init__(
        self, types: Sequence[ir.Type], seed: int, may_overflow: bool, is_index_narrow: bool = False
    ) -> None:
        """Where the order of a sum is open, so is whether the largest float overflows it."""
        self.types, self._seed, self._may_overflow = types, seed, may_overflow
        self._is_index_narrow = is_index_narrow

    def __call__(self, recipe: Recipe) -> tuple[Any, ...]:
        rng = np.random.default_rng([abs(self._seed), recipe.number, *recipe.sizes])
        arguments = []
        for position, type in enumerate(self.types):
            shape, element = self._shape(type, recipe.sizes)
            is_hinted = recipe.position == position or (recipe.position is None and not shape)
            own = recipe if is_hinted else recipe._replace(hint=None)
            numbers = self._numbers(element, math.prod(shape), own, rng)
            if element is ir.index and self._is_index_narrow:
                numbers %= _NARROW_INDEX
            if not isinstance(type, ir.ShapedType):
                arguments.append(numbers.tolist()[0])
                continue
            with np.errstate(all="ignore"):
                arguments.append(numbers.astype(dtype_of(element)).reshape(shape))
        return tuple(arguments)

    @staticmethod
    def _shape(type: ir.Type, dynamic: Sequence[int]) -> tuple[list[int], ir.Type]:
        shape: list[int] = []
        element = type
        while isinstance(element, ir.ShapedType):
            shape += element.shape if isinstance(element, ir.RankedType) else [ir.DYNAMIC]
            element = element.element
        shape = [dynamic[n % len(dynamic)] if x == ir.DYNAMIC else x for n, x in enumerate(shape)]
        is_flat = ir.element_type(type) is element
        if math.prod(filter(None, shape)) > (_MAX_ELEMENTS if is_flat else _MAX_LANES):
            raise Unsupported(f"'{type}' is too large to make up a value for: pass args")
        return shape, element

    def _numbers(self, type: ir.Type, count: int, recipe: Recipe, rng: np.random.Generator) -> Any:
        if isinstance(type, ir.ComplexType):
            parts = [self._numbers(type.element, count, recipe, rng) for _ in "xy"]
            return np.stack(parts, -1).astype(float).view(complex).ravel()
        is_float = isinstance(type, ir.FloatType)
        edges = np.array(_edges(type, self._may_overflow), float if is_float else object)
        if recipe.kind == "edge":
            return edges[[recipe.number] * count]
        # Only small values are likely to make a defined run where they are sizes or indices.
        if isinstance(type, ir.IntegerType | ir.IndexType):
            low, high = (0, max(min(recipe.sizes), 1)) if type is ir.index else (-9, 10)
            pool = [*range(low, high)] if recipe.hint is None else [int(recipe.hint)]
            small = np.array(list(map(type.wrap, pool)), object)
            wide = (
                int.from_bytes(rng.bytes(_width(type) // 8 + 1)) for _ in range(min(count, 256))
            )
            rest = np.array([type.wrap(n % (1 << _width(type))) for n in wide], object)
        else:
            small = (
                np.arange(-32, 33) / 4 if recipe.hint is None else np.array([float(recipe.hint)])
            )
            rest = rng.uniform(-200, 200, count)
        chosen = small[rng.integers(len(small), size=count)]
        # One NaN in a large array would hide all that is summed with it.
        if recipe.kind == "mixed" and count:
            for other, share in (rest, 1 / 2), (edges, min(1 / 3, 2 / count)):
                is_taken = rng.random(count) < share
                chosen = np.where(is_taken, other[rng.integers(len(other), size=count)], chosen)
        return chosen
