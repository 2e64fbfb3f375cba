"""`linalg-tile`: a structured op becomes loops around the same op on slices of its operands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.effects import CHANGES_MEMORY, effects_of
from irkit.dialects import affine, arith, linalg, memref, scf, tensor
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import tidy
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.building import evaluate, loop_sizes, open_loops, size_of, with_operands
from irkit.dialects.linalg.generalize import as_generic
from irkit.dialects.linalg.maps import loops_in, shape_of
from irkit.ir.affine_flatten import Flattener
from irkit.ir.strides import strides_and_offset
from irkit.rewrite import Decline, PatternSet, Rewrite, Rewriter, Target, convert, define_pass

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


def _only_grows(expression: ir.AffineExpr) -> bool:
    flattener = Flattener()
    form = flattener.flatten(expression)
    return form is not None and not flattener.locals and min(form.terms.values(), default=0) >= 0


def _ordered_loops(op: linalg.Structured) -> set[int]:
    """The loops whose order shows: those whose trips may write to one place, however declared."""
    loops, inits = range(len(op.iterator_types)), op.indexing_maps[len(op.inputs) :]
    if any(effects_of(inner) & CHANGES_MEMORY for inner in op.body.entry):
        return set(loops)
    return {loop for loop in loops if any(ir.AffineDim(loop) not in map.results for map in inits)}


def _choose_tiles(op: linalg.Structured, sizes: Sequence[int], may_reorder: bool) -> dict[int, int]:
    """By loop. One that cannot be tiled is left whole, and if all are, the reasons are raised."""
    ranges, tiles, reasons = op.loop_ranges(), dict[int, int](), list[str]()
    if 0 in ranges:
        raise Decline("it has no iterations")
    if any(
        isinstance(v.type, ir.MemRefType) and not strides_and_offset(v.type) for v in op.operands
    ):
        raise Decline("a memref's layout is not strided")
    expressions = [result for map in op.indexing_maps for result in map.results]
    uneven = loops_in(*[expression for expression in expressions if not _only_grows(expression)])
    ordered, is_in_order = _ordered_loops(op), True
    for loop, size in enumerate(sizes[: len(ranges)]):
        if not size or 0 <= ranges[loop] <= size:
            reasons.append(f"loop {loop} is one tile")
        elif loop in uneven:
            reasons.append(f"a tile of loop {loop} is no slice of an operand")
        elif loop in ordered and not (is_in_order or may_reorder):
            reasons.append(f"tiling loop {loop} would reorder the reduction")
        else:
            tiles[loop] = size
        is_in_order &= loop not in ordered or 1 in (ranges[loop], tiles.get(loop))
    if not tiles:
        raise Decline("; ".join(reasons) or "it has no loop to tile")
    return tiles


def _tile_size(counter: ir.Value, tile: int, size: Size, rewriter: Rewriter) -> Size:
    """The last tile may be short."""
    if tile == 1 or (isinstance(size, int) and size % tile == 0):
        return tile
    left = (size if isinstance(size, int) else ir.AffineDim(1)) - ir.AffineDim(0)
    inputs = [counter] if isinstance(size, int) else [counter, size]
    applied = AppliedMap(ir.AffineMap(len(inputs), 0, (left, ir.AffineConstant(tile))), inputs)
    return rewriter.emit(affine.Min(*tidy(applied, rewriter.root)))


def _slice(
    array: ir.Value,
    map: ir.AffineMap,
    counters: Mapping[int, ir.Value],
    sizes: Sequence[Size],
    rewriter: Rewriter,
) -> ir.Value:
    """The part of an operand that a tile touches."""
    if counters.keys().isdisjoint(loops_in(*map.results)):
        return array
    firsts: list[Size] = [counters.get(loop, 0) for loop in range(map.dims)]
    zeros = [ir.AffineConstant(0)] * map.dims
    lasts = [ir.AffineDim(loop) - 1 for loop in range(map.dims)]
    offsets, extents = list[Size](), list[Size]()
    for i, result in enumerate(map.results):
        if counters.keys().isdisjoint(loops_in(result)):
            offsets.append(0)
            extents.append(size_of(array, i, rewriter))
        else:  # the op on the slice adds the constant term itself
            offsets.append(evaluate(result - result.substitute(zeros, ()), firsts, rewriter))
            extents.append(evaluate(result.substitute(lasts, ()) + 1, sizes, rewriter))
    slicing = tensor.ExtractSlice if isinstance(array.type, ir.TensorType) else memref.SubView
    return rewriter.emit(slicing.of(array, offsets, extents, [1] * len(shape_of(array))))


def _tile(op: linalg.Structured, tiles: Mapping[int, int], rewriter: Rewriter) -> scf.For:
    sizes = loop_sizes(op, rewriter)
    bounds = [[as_value(n, rewriter) for n in (0, sizes[i], tile)] for i, tile in tiles.items()]
    loops = open_loops(bounds, op.inits if op.results else (), rewriter)
    carried, counters = loops[-1].carried, dict(zip(tiles, [x.counter for x in loops], strict=True))
    for number, counter in counters.items():
        sizes[number] = _tile_size(counter, tiles[number], sizes[number], rewriter)
    wholes = [*op.inputs, *(carried or op.inits)]
    pairs = zip(wholes, op.indexing_maps, strict=True)
    parts = [_slice(whole, map, counters, sizes, rewriter) for whole, map in pairs]
    shifted = [index for index in op.index_ops if index.dim in counters]
    for index in shifted:
        with rewriter.at(index):
            inner = rewriter.emit(linalg.Index(index.dim))
            rewriter.replace(index, arith.AddI(inner, counters[index.dim]))
    tile = rewriter.insert(with_operands(op, parts))
    if shifted and isinstance(tile, linalg.Named):  # whose text cannot show the changed body
        generic = rewriter.insert(as_generic(tile))
        tile.erase()
        tile = generic
    updated = []
    for result, part, whole in zip(tile.results, parts[len(op.inputs) :], carried, strict=False):
        if isinstance(at := part.op, tensor.ExtractSlice):
            lists = at.mixed_offsets, at.mixed_sizes, at.mixed_strides
            updated.append(rewriter.emit(tensor.InsertSlice.of(result, whole, *lists)))
        else:
            updated.append(result)
    rewriter.insert(scf.Yield(updated))
    return loops[0]


@define_pass("linalg-tile")
def linalg_tile(
    op: ir.Op, *, tile_sizes: tuple[int, ...] = (), reorder_reductions: bool = False
) -> None:
    """Tile each structured op, on tensors or memrefs, with `scf.for`.

    `tile-sizes` go with the op's loops in order, and 0 leaves a loop whole. So does a tile that
    would change the order of a reduction, unless `reorder-reductions` is set.
    """
    if not all(type(size) is int and 0 <= size < 2**62 for size in tile_sizes):
        raise ir.Error("the tile-sizes of linalg-tile must be integers that are not negative")
    patterns, untiled = PatternSet(), {x for x in op.walk() if isinstance(x, linalg.Structured)}

    @patterns.add
    def tile_nest(nest: linalg.Structured, rewriter: Rewriter) -> Rewrite:
        """op(a) -> for i { op(a[i : i + tile]) }"""
        if nest not in untiled:
            raise Decline("it is a tile already")
        return _tile(nest, _choose_tiles(nest, tile_sizes, reorder_reductions), rewriter)

    convert(op, patterns, Target(optional=linalg.Structured, others=True))
