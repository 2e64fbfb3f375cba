"""`linalg-decompose`: ops that are no single loop nest become structured ops and reshapes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, linalg, memref, tensor
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.building import cast_to, evaluate, expanded, numbered, sizes_of
from irkit.dialects.linalg.maps import element_of, loops_in, projection, shape_of
from irkit.dialects.linalg.scalars import Scalars
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, Target, convert, define_pass
from irkit.text import split_indices

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.tensors.numbers import Array

patterns = PatternSet()


def _nest(
    operands: Sequence[tuple[ir.Value, ir.AffineMap]],
    compute: Callable[..., ir.Value],
    rewriter: Rewriter,
) -> ir.Value:
    """Insert a generic op whose last operand is its init, and return the updated init."""
    values, maps = zip(*operands, strict=True)
    scalars, kept = Scalars(map(element_of, values)), loops_in(*maps[-1].results)
    scalars.block.insert(linalg.Yield([compute(scalars, *scalars.block.arguments)]))
    kinds = ["parallel" if loop in kept else "reduction" for loop in range(maps[-1].dims)]
    op = linalg.Generic.of(
        values[:-1], values[-1:], ir.Region(scalars.block), indexing_maps=maps, iterator_types=kinds
    )
    return (rewriter.insert(op).results or values)[-1]


@patterns.add
def decompose_softmax(op: linalg.Softmax, rewriter: Rewriter) -> Rewrite:
    """softmax(x) -> e / sum(e), where e = exp(x - max(x))"""
    element = element_of(op.input)
    if not isinstance(element, ir.FloatType) or not (op.is_on_tensors or op.is_on_memrefs):
        return Declined("its operands are not two tensors, or two memrefs, of floats")
    sizes = sizes_of(op.input, rewriter)
    whole = ir.AffineMap.identity(len(sizes))
    rest = projection(len(sizes), [i for i in range(len(sizes)) if i != op.dimension])
    del sizes[op.dimension]

    def filled(number: float) -> ir.Value:
        dynamic, shape = split_indices(sizes)
        buffer = ir.MemRefType(shape, element)
        array = rewriter.emit(
            tensor.Empty.of(sizes, element)
            if op.results
            else memref.Alloc(dynamic, result_types=[buffer])
        )
        fill = linalg.Fill.of([rewriter.emit(arith.Constant.of(element, number))], [array])
        return (rewriter.insert(fill).results or [array])[0]

    top = _nest(
        [(op.input, whole), (filled(-math.inf), rest)],
        lambda scalars, x, top: scalars.emit("arith.maxnumf", element, x, top),
        rewriter,
    )
    powers = _nest(
        [(op.input, whole), (top, rest), (op.output, whole)],
        lambda scalars, x, top, _: scalars.apply("exp", scalars.apply("sub", x, top)),
        rewriter,
    )
    total = _nest(
        [(powers, whole), (filled(0), rest)],
        lambda scalars, x, total: scalars.apply("add", x, total),
        rewriter,
    )
    result = _nest(
        [(total, rest), (powers, whole)],
        lambda scalars, total, x: scalars.apply("div", x, total),
        rewriter,
    )
    if op.results:
        return result
    for buffer in top, total:
        rewriter.insert(memref.Dealloc(buffer))
    return ()


def _groups(op: linalg.Relayout) -> list[list[int]]:
    """For each dimension of the plain tensor, those of the packed one that it is split into."""
    rank = len(op.outer_order)
    groups = [[list(op.outer_order).index(i)] for i in range(rank)]
    for number, i in enumerate(op.inner_dims_pos):
        groups[i].append(rank + number)
    return groups


def _excess(count: Size, tile: Size, size: Size, rewriter: Rewriter) -> Size:
    """How far `count` tiles stick out of `size` elements."""
    if not isinstance(tile, int):
        count, tile = rewriter.emit(arith.MulI(as_value(count, rewriter), tile)), 1
    return evaluate(ir.AffineDim(0) * tile - ir.AffineDim(1), [count, size], rewriter)


@patterns.add
def decompose_pack(op: linalg.Pack, rewriter: Rewriter) -> Rewrite:
    """pack(t) -> transpose(expand_shape(pad(t)))"""
    groups, sizes, source = _groups(op), sizes_of(op.dest, rewriter), op.source
    parts = [[sizes[i] for i in group] for group in groups]
    if op.padding_value and op.pads:
        high = [
            _excess(part[0], part[1], size, rewriter) if len(part) == 2 else 0
            for part, size in zip(parts, sizes_of(source, rewriter), strict=True)
        ]
        source = rewriter.emit(tensor.Pad.of(source, [0] * len(high), high, op.padding_value))
    order = [i for group in groups for i in group]
    permutation = [order.index(i) for i in range(len(order))]
    return linalg.Transpose.of(
        [expanded(source, parts, rewriter)], [op.dest], permutation=permutation
    )


@patterns.add
def decompose_unpack(op: linalg.Unpack, rewriter: Rewriter) -> Rewrite:
    """unpack(t) -> extract_slice(collapse_shape(transpose(t)))"""
    groups, sizes = _groups(op), sizes_of(op.source, rewriter)
    order = [i for group in groups for i in group]
    empty = rewriter.emit(tensor.Empty.of([sizes[i] for i in order], element_of(op.source)))
    whole = rewriter.emit(linalg.Transpose.of([op.source], [empty], permutation=order))
    if op.inner_dims_pos:
        whole = rewriter.emit(tensor.CollapseShape.of(whole, numbered(groups)))
    zeros, ones = [0] * len(groups), [1] * len(groups)
    part = rewriter.emit(tensor.ExtractSlice.of(whole, zeros, sizes_of(op.dest, rewriter), ones))
    return linalg.Copy.of([part], [op.dest])


def _multiplied(tiles: ir.Value, matrix: Array, rewriter: Rewriter) -> ir.Value:
    """`matrix` times the tiles, along each of the first two dimensions whose size is not 1."""
    element, rank = element_of(tiles), len(shape_of(tiles))
    type = ir.TensorType(matrix.shape, element)
    weights = rewriter.emit(arith.Constant(ir.DenseElementsAttr.of(type, matrix.ravel().tolist())))
    zero = rewriter.emit(arith.Constant.of(element, 0))
    for axis in [axis for axis in (0, 1) if shape_of(tiles)[axis] != 1]:
        sizes = sizes_of(tiles, rewriter)
        sizes[axis] = len(matrix)
        empty = rewriter.emit(tensor.Empty.of(sizes, element))
        operands = (
            (weights, [axis, rank]),
            (tiles, [rank if i == axis else i for i in range(rank)]),
            (rewriter.emit(linalg.Fill.of([zero], [empty])), range(rank)),
        )
        tiles = _nest(
            [(value, projection(rank + 1, loops)) for value, loops in operands],
            lambda scalars, w, x, total: scalars.apply("add", total, scalars.apply("mul", w, x)),
            rewriter,
        )
    return tiles


def _in_image(steps: Sequence[int]) -> ir.AffineMap:
    """From (H, W, tile's row, tile's column, N, C) to (N, H, W, C)."""
    h, w, row, column, n, c = map(ir.AffineDim, range(6))
    return ir.AffineMap(6, 0, (n, row * steps[0] + h, column * steps[1] + w, c))


@patterns.add
def decompose_winograd(op: linalg.Winograd, rewriter: Rewriter) -> Rewrite:
    """A Winograd transform multiplies each tile by a constant matrix, from both sides."""
    from irkit.dialects.linalg.semantics.winograd import MATRICES  # it loads NumPy

    matrices, element = MATRICES[op.fmr], element_of(op.input)
    tiled = op.input if isinstance(op, linalg.WinogradOutputTransform) else op.output
    if not isinstance(element, ir.FloatType) or ir.DYNAMIC in shape_of(tiled)[:2]:
        return Declined("its tiles are not floats of a static size")
    steps = [1 if inside == 1 else op.sizes[0] for inside in shape_of(tiled)[:2]]
    whole = ir.AffineMap.identity(6)
    if isinstance(op, linalg.WinogradFilterTransform):
        sizes, order = sizes_of(op.input, rewriter), (1, 2, 3, 0)
        empty = rewriter.emit(tensor.Empty.of([sizes[i] for i in order], element))
        tiles = rewriter.emit(linalg.Transpose.of([op.input], [empty], permutation=order))
        return cast_to(_multiplied(tiles, matrices.filter, rewriter), op.result.type, rewriter)
    if isinstance(op, linalg.WinogradInputTransform):
        operands = [(op.input, _in_image(steps)), (op.output, whole)]
        tiles = _nest(operands, lambda scalars, x, _: x, rewriter)
        return cast_to(_multiplied(tiles, matrices.input, rewriter), op.result.type, rewriter)
    tiles = _multiplied(op.input, matrices.output, rewriter)
    scale = rewriter.emit(arith.Constant.of(element, matrices.scale ** sum(n > 1 for n in steps)))
    return _nest(
        [(tiles, whole), (op.output, _in_image(steps))],
        lambda scalars, x, old: scalars.apply("add", scalars.apply("mul", scale, x), old),
        rewriter,
    )


@define_pass("linalg-decompose")
def linalg_decompose(op: ir.Op) -> None:
    """Write `softmax`, `pack`, `unpack` and the Winograd transforms with structured ops."""
    composite = linalg.Softmax, linalg.Relayout, linalg.Winograd
    convert(op, patterns, Target(illegal=composite, others=True))
