"""Indexing maps: which element of an operand each point of a loop nest touches."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.affine_simplify import evaluate_map

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_ARRAYS = (ir.TensorType, ir.MemRefType)


def shape_of(value: ir.Value) -> tuple[int, ...]:
    """The shape that an indexing map ranges over. A vector counts as one element."""
    type = value._type
    return type.shape if isinstance(type, _ARRAYS) else ()


def element_of(value: ir.Value) -> ir.Type:
    """What the body sees of an operand."""
    type = value._type
    return type.element if isinstance(type, _ARRAYS) else type


def projection(count: int, loops: Iterable[int]) -> ir.AffineMap:
    """The map from `count` loops to some of them."""
    return _projection(count, tuple(loops))


@lru_cache(maxsize=1024)
def _projection(count: int, loops: tuple[int, ...]) -> ir.AffineMap:
    return ir.AffineMap(count, 0, tuple(map(ir.AffineDim, loops)))


def projected_loops(map: ir.AffineMap) -> list[int] | None:
    """The loop along each dimension, if each has one of its own."""
    loops = [result.position for result in map.results if isinstance(result, ir.AffineDim)]
    return loops if len(set(loops)) == len(map.results) and not map.symbols else None


def is_permutation(map: ir.AffineMap) -> bool:
    return len(map.results) == map.dims and projected_loops(map) is not None


def loops_in(*expressions: ir.AffineExpr) -> set[int]:
    parts = (part for expression in expressions for part in expression.walk())
    return {part.position for part in parts if isinstance(part, ir.AffineDim)}


def loop_sources(maps: Iterable[ir.AffineMap]) -> dict[int, tuple[int, int]]:
    """For each loop, the first operand and dimension that it alone indexes."""
    sources: dict[int, tuple[int, int]] = {}
    for operand, map in enumerate(maps):
        for dimension, result in enumerate(map.results):
            if isinstance(result, ir.AffineDim):
                sources.setdefault(result.position, (operand, dimension))
    return sources


@lru_cache(maxsize=1024)
def verify_maps(
    maps: tuple[ir.AffineMap, ...], shapes: tuple[tuple[int, ...], ...], loops: int
) -> None:
    """Check that the shapes determine the loops, and that these stay within the shapes."""
    if len(maps) != len(shapes):
        raise ir.Invalid(
            f"expected the number of indexing_map ({len(maps)}) to be equal to the number of "
            f"input/output operands ({len(shapes)})"
        )
    for i, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
        if map.symbols:
            raise ir.Invalid(f"unexpected symbols in indexing_map #{i}")
        if len(map.results) != len(shape):
            raise ir.Invalid(
                f"expected operand #{i} rank ({len(shape)}) to match the result rank of "
                f"indexing_map ({len(map.results)})"
            )
    sources, dims = loop_sources(maps), max([map.dims for map in maps], default=0)
    if len(sources) != dims:
        joined = ir.AffineMap(dims, 0, tuple([result for map in maps for result in map.results]))
        raise ir.Invalid(f"invalid indexing maps are non-invertible: ({joined.spell_body()})")
    sizes = [shapes[operand][dimension] for _, (operand, dimension) in sorted(sources.items())]
    if ir.DYNAMIC not in sizes and all(map.dims == dims for map in maps):
        for i, (map, shape) in enumerate(zip(maps, shapes, strict=True)):
            _verify_reach(i, map, shape, sizes)
    for i, map in enumerate(maps):
        if map.dims != loops:
            raise ir.Invalid(
                f"expected indexing_map #{i} to have {loops} dim(s) to match the number of loops"
            )


def _verify_reach(operand: int, map: ir.AffineMap, shape: Sequence[int], sizes: list[int]) -> None:
    if (loops := projected_loops(map)) is not None and [sizes[i] for i in loops] == list(shape):
        return
    try:
        firsts = evaluate_map(map, [0] * len(sizes))
        lasts = evaluate_map(map, [size - 1 for size in sizes])
    except ArithmeticError:
        raise ir.Invalid(f"indexing_map #{operand} divides by zero") from None
    for i, (size, first, last) in enumerate(zip(shape, firsts, lasts, strict=True)):
        if size in (0, ir.DYNAMIC):
            continue
        if min(first, last) < 0:
            raise ir.Invalid(
                f"unexpected result less than 0 at expression #{i} in {map.spell_body()}"
            )
        needed, is_exact = max(first, last) + 1, isinstance(map.results[i], ir.AffineDim)
        if needed > size or (is_exact and needed != size):
            raise ir.Invalid(
                f"inferred input/output operand #{operand} has shape's dimension #{i} to be "
                f"{'' if is_exact else 'greater than or equal to '}{needed}, but found {size}"
            )
