"""The sizes of a tensor, from the op that made it where MLIR takes them from there."""

from __future__ import annotations

from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import affine, bufferization, linalg, tensor
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose
from irkit.dialects.arith.sizes import Size, as_value

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.rewrite import Rewriter


def size_of(value: ir.Value, dimension: int, rewriter: Rewriter) -> Size:
    if (size := value.type.shape[dimension]) != ir.DYNAMIC:
        return int(size)
    return rewriter.emit_folded(tensor.Dim(value, as_value(dimension, rewriter)))


def sizes_of(value: ir.Value, rewriter: Rewriter) -> list[Size]:
    return [size_of(value, dimension, rewriter) for dimension in range(value.type.rank)]


def total(terms: Sequence[Size], rewriter: Rewriter) -> Size:
    values = [term for term in terms if not isinstance(term, int)]
    expr: ir.AffineExpr = ir.AffineConstant(sum(term for term in terms if isinstance(term, int)))
    for position in range(len(values)):
        expr += ir.AffineSymbol(position)
    map, inputs = compose(AppliedMap(ir.AffineMap(0, len(values), (expr,)), values), rewriter.root)
    match map.results[0]:
        case ir.AffineConstant(number):
            return number
        case ir.AffineDim() | ir.AffineSymbol():
            return inputs[0]
    return rewriter.emit(affine.Apply(map, inputs))


def padded_sizes(op: tensor.Pad, rewriter: Rewriter) -> list[Size]:
    sizes: list[Size] = list(op.result.type.shape)
    for i, (low, high) in enumerate(zip(op.mixed_low, op.mixed_high, strict=True)):
        if sizes[i] == ir.DYNAMIC:
            inner = rewriter.emit_folded(tensor.Dim(op.source, as_value(i, rewriter)))
            sizes[i] = total([inner, low, high], rewriter)
    return sizes


def _loop_sizes(op: linalg.Structured, result: ir.Value, rewriter: Rewriter) -> list[Size]:
    """Each is that of the first operand that the same loop runs along."""
    shaped = [isinstance(value.type, ir.RankedType) for value in op.operands]
    known = [
        sizes_of(x, rewriter) if has else [] for x, has in zip(op.operands, shaped, strict=True)
    ]
    position, sources = op.tied_positions()[result.index], op.loop_sources
    places = [
        sources[expr.position] if isinstance(expr, ir.AffineDim) else (position, dimension)
        for dimension, expr in enumerate(op.indexing_maps[position].results)
    ]
    return [known[operand][dimension] for operand, dimension in places]


def _merged_size(source: ir.Value, group: Sequence[int], rewriter: Rewriter) -> Size:
    factors = [rewriter.emit_folded(tensor.Dim(source, as_value(i, rewriter))) for i in group]
    symbols: list[ir.AffineExpr] = [ir.AffineSymbol(i) for i in range(len(group))]
    product = ir.AffineMap(0, len(group), (reduce(mul, symbols),))
    return rewriter.emit(affine.Apply(*compose(AppliedMap(product, factors), rewriter.root)))


def dynamic_sizes_of(value: ir.Value, rewriter: Rewriter) -> list[ir.Value]:
    """One for each `?` in its type."""
    op, shape = value.op, value.type.shape
    if isinstance(op, tensor.Sized | tensor.ExtractSlice | bufferization.AllocTensor):
        if len(op.sizes) == shape.count(ir.DYNAMIC):
            return list(op.sizes)
    if isinstance(op, linalg.Structured):
        sizes = _loop_sizes(op, value, rewriter)
    elif isinstance(op, tensor.Pad):
        sizes = padded_sizes(op, rewriter)
    elif isinstance(op, tensor.CollapseShape) and ir.DYNAMIC in shape:
        sizes = [_merged_size(op.source, group, rewriter) for group in op.reassociation]
    elif isinstance(op, tensor.ExpandShape):
        sizes = op.mixed_sizes
    else:
        unknown = (i for i, size in enumerate(shape) if size == ir.DYNAMIC)
        return [rewriter.emit(tensor.Dim(value, as_value(i, rewriter))) for i in unknown]
    pairs = zip(sizes, shape, strict=True)
    return [as_value(size, rewriter) for size, static in pairs if static == ir.DYNAMIC]
