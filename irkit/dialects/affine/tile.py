"""Makes loop nests work through their index space one box at a time."""

from __future__ import annotations

import math
from itertools import takewhile
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import affine, func, memref
from irkit.dialects.affine.aliasing import Aliases
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, join, tidy
from irkit.dialects.affine.dependence import Pair, terms_of_reordering
from irkit.dialects.affine.footprint import footprint
from irkit.dialects.affine.normalize import can_count_from_zero, count_from_zero
from irkit.dialects.affine.overflow import GREATEST, LEAST, reach_of
from irkit.dialects.affine.trips import Trips, checked_step
from irkit.rewrite import Rewriter, asked, define_pass, leave, step

if TYPE_CHECKING:
    from collections.abc import Sequence

_DEFAULT_SIZE = 4


def _perfect_nest(root: affine.For) -> list[affine.For]:
    nest = [root]
    while isinstance(inner := nest[-1].body.entry.first, affine.For):
        if inner.next is not nest[-1].body.entry.last:
            break
        nest.append(inner)
    return nest


def _is_box(nest: Sequence[affine.For]) -> bool:
    """Whether the loops only count, each between bounds that the others do not move."""
    root, owners = nest[0], dict[ir.Value, ir.Op]({loop.counter: loop for loop in nest})
    for loop in nest:
        if loop.step <= 0:
            return leave(root, "the step of {loop} is not positive", loop=loop)
        if loop.inits:
            return leave(root, "{loop} carries values from one trip to the next", loop=loop)
        if outer := next(filter(None, map(owners.get, loop.operands)), None):
            sentence = "the bounds of {inner} depend on the counter of {outer}"
            return leave(root, sentence, inner=loop, outer=outer)
    return True


def _explain_inner_loops() -> None:
    """A loop of a nest that is tried has the reason of that nest's outermost loop."""
    for loop in asked():
        if not isinstance(loop, affine.For) or isinstance(loop.parent, func.Func):
            continue
        *_, top = loop, *takewhile(lambda op: not isinstance(op, func.Func), loop.ancestors())
        if not isinstance(top, affine.For):
            leave(loop, "it is in {holder}, and a nest must be directly in a function", holder=top)
        elif loop not in (nest := _perfect_nest(top)):
            sentence = "the perfect nest ends at {last}, whose body is not just one loop"
            leave(loop, sentence, last=nest[-1])


def _as_divisor(size: int, loop: affine.For) -> int:
    """A size near this one that makes at least two tiles, all of them full."""
    if not (count := Trips.of(loop).constant):
        return size
    return next(n for n in range(min(size, max(1, count // 2)), 0, -1) if count % n == 0)


def _sizes_for_cache(nest: Sequence[affine.For], cache_bytes: int) -> list[int]:
    """MLIR's rule of thumb: the sizes multiply to the number of caches that the data would fill."""
    sizes = [_DEFAULT_SIZE if cache_bytes else 1] * len(nest)
    if cache_bytes and (touched := footprint(nest[0])) is not None:
        excess = min(max(1, -(-touched // cache_bytes)), 1 << 20)
        sizes = [math.floor(excess ** (1 / len(nest)))] * (len(nest) - 1)
        sizes.append(max(1, excess // math.prod(sizes)))
    return [_as_divisor(size, loop) for size, loop in zip(sizes, nest, strict=True)]


def _tile_end(loop: affine.For, start: ir.Value, size: int) -> AppliedMap:
    trips = Trips.of(loop)
    if trips.constant is not None and trips.constant < size:
        return AppliedMap.dimension(start, trips.constant * loop.step)
    full = AppliedMap.dimension(start, size * loop.step)
    if trips.is_multiple_of(size):
        return full
    both, (end,) = join(loop.upper, full)
    return both.with_results([end, *both.map.results])


def _nears_the_limits(loop: affine.For, size: int) -> bool:
    """Whether the bounds of a tile could overflow."""
    low, high = reach_of(loop.counter)
    return low == LEAST or high + checked_step(loop, size) > GREATEST


@step
def promise_apart(root: affine.For, pairs: Sequence[Pair]) -> None:
    """nest(a, b) -> nest(distinct_objects(a, b)), for each written memref and each other one"""
    rewriter, latest = Rewriter(root), {value: value for pair in pairs for value in pair}
    for value in latest:
        if value.op is not None and root.contains(value):  # the address of a global
            value.op.move_before(root)
    for a, b in pairs:
        latest[a], latest[b] = rewriter.insert(
            memref.DistinctObjects([latest[a], latest[b]])
        ).results
    for op in root.walk():
        if not latest.keys().isdisjoint(op.operands):
            op.set_operands([latest.get(operand, operand) for operand in op.operands])


@step
def count_nest_from_zero(root: affine.For, loops: Sequence[affine.For]) -> None:
    """for i = lo to hi -> for k = 0 to hi - lo, so that the end of a tile cannot wrap around"""
    first = _perfect_nest(root)[-1].body.entry.ops[0]
    for loop in loops:
        count_from_zero(loop, root, first)


@step
def tile_nest(root: affine.For, sizes: Sequence[int]) -> None:
    """for i { for j { body } }
    -> for I step 8 { for J step 8 { for i = I to I + 8 { for j = J to J + 8 { body } } } }"""
    rewriter, nest = Rewriter(root), _perfect_nest(root)
    strides = [checked_step(loop, size) for loop, size in zip(nest, sizes, strict=True)]
    for loop, size, stride in zip(nest, sizes, strides, strict=True):
        tiles = rewriter.insert(affine.For.build(loop.lower, loop.upper, stride))
        loop.upper = _tile_end(loop, tiles.counter, size)
        loop.lower = AppliedMap.dimension(tiles.counter)
        rewriter.go_to(tiles.body.entry.terminator)
    rewriter.insert(root)


@step
def separate_full_tiles(root: affine.For, depth: int) -> None:
    """for i = I to min(I + 8, n) -> if I + 8 <= n { for i = I to I + 8 } else { as it was }"""
    room = AppliedMap(ir.AffineMap(0, 0, ()))
    for loop in _perfect_nest(root)[:depth]:
        room, (full_end, *ends) = join(room, loop.upper)
        room = room.with_results([*room.map.results, *(end - full_end for end in ends)])
    if not room.map.results:
        return
    full = root.clone()
    for loop in _perfect_nest(full)[:depth]:
        loop.upper = tidy(loop.upper.with_results(loop.upper_map.results[:1]), root)
    map, inputs = compose(room, root)
    condition = ir.IntegerSet(map.dims, map.symbols, map.results, (False,) * len(map.results))
    then, otherwise = (ir.Block(ops=[affine.Yield()]) for _ in range(2))
    then.insert(full, then.first)
    Rewriter(root).insert(
        affine.If(inputs, condition, ir.Region(then), ir.Region(otherwise), result_types=())
    )
    otherwise.insert(root, otherwise.first)


@define_pass("affine-loop-tile")
def affine_loop_tile(
    op: ir.Op,
    *,
    tile_size: int = 0,
    tile_sizes: tuple[int, ...] = (),
    cache_size: int = 512,
    separate: bool = False,
) -> None:
    """Tile the outermost perfect nests of affine loops, where their dependences allow it."""
    if min(tile_size, cache_size) < 0 or not all(type(n) is int and n > 0 for n in tile_sizes):
        raise ir.Error("the sizes given to affine-loop-tile must be positive integers")
    _explain_inner_loops()
    aliases = Aliases(op)  # one for all functions, since it indexes the calls between them
    functions = [op] if isinstance(op, func.Func) else op.children()
    for root in [root for f in functions if isinstance(f, func.Func) for root in f.children()]:
        nest = _perfect_nest(root) if isinstance(root, affine.For) else []
        if not (nest and _is_box(nest)) or (terms := terms_of_reordering(nest, aliases)) is None:
            continue
        if tile_size:
            sizes = [tile_size] * len(nest)
        elif tile_sizes:
            sizes = [*tile_sizes, *[_DEFAULT_SIZE] * len(nest)][: len(nest)]
        else:
            sizes = _sizes_for_cache(nest, cache_size * 1024)
        far = [loop for loop, n in zip(nest, sizes, strict=True) if _nears_the_limits(loop, n)]
        if not all(can_count_from_zero(loop.lower, loop.upper, loop.step) for loop in far):
            leave(root, "the bounds of its tiles could overflow an index")
            continue
        if terms:
            promise_apart(nest[0], terms)
        if far:
            count_nest_from_zero(nest[0], far)
        tile_nest(nest[0], sizes)
        if separate:
            separate_full_tiles(nest[0], len(nest))
