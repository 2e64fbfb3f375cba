"""Loop nests that do nothing, and rearrangements that combine."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import linalg, tensor
from irkit.dialects.linalg.building import cast_to, sizes_of
from irkit.dialects.linalg.maps import element_of, is_permutation, shape_of
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def erase_empty_nest(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """An op on a memref with no elements does nothing."""
    return () if op.is_on_memrefs and any(0 in shape_of(value) for value in op.operands) else None


@simplify.add
def erase_identity(
    op: linalg.Generic | linalg.Broadcast | linalg.Copy, rewriter: Rewriter
) -> Rewrite:
    """generic ins(a) { yield x } -> a, where every operand has the same map"""
    body, maps = op.body.entry, op.indexing_maps
    if body.first is not body.last or not all(value.owner is body for value in op.yielded):
        return Declined("the body does more than yield its arguments")
    if len(set(maps)) != 1 or not is_permutation(maps[0]):
        return Declined("the operands are not all walked in one order, element by element")
    sources = [op.operands[value.index] for value in op.yielded]
    if not op.results:
        return () if sources == list(op.inits) else Declined("it copies between buffers")
    if isinstance(op, linalg.Copy) and sources != list(op.inits):
        return Declined("a `linalg.copy` asks for a buffer of its own")
    pairs = list(zip(sources, ir.types_of(op.results), strict=True))
    if not all(tensor.Cast.can_cast([source.type], [type]) for source, type in pairs):
        return Declined("it changes the type of the tensor")
    return [cast_to(source, type, rewriter) for source, type in pairs]


@simplify.add
def transpose_once(op: linalg.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(transpose(t)) -> transpose(t)"""
    if not isinstance(inner := op.input.op, linalg.Transpose):
        return None
    order = [inner.permutation[i] for i in op.permutation]
    return linalg.Transpose.of([inner.input], [op.init], permutation=order)


@simplify.add
def broadcast_last(op: linalg.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(broadcast(t)) -> broadcast(transpose(t)), which moves fewer elements"""
    if not isinstance(inner := op.input.op, linalg.Broadcast) or not op.input.has_one_use:
        return None
    order = [inner.kept.index(i) for i in op.permutation if i in inner.kept]
    sizes = sizes_of(inner.input, rewriter)
    empty = rewriter.emit(tensor.Empty.of([sizes[i] for i in order], element_of(inner.input)))
    transposed = rewriter.emit(linalg.Transpose.of([inner.input], [empty], permutation=order))
    added = [op.permutation.index(i) for i in inner.dimensions]
    return linalg.Broadcast.of([transposed], [op.init], dimensions=added)


@simplify.add
def broadcast_once(op: linalg.Broadcast, rewriter: Rewriter) -> Rewrite:
    """broadcast(broadcast(t)) -> broadcast(t)"""
    if not isinstance(inner := op.input.op, linalg.Broadcast):
        return None
    added = sorted([*op.dimensions, *(op.kept[i] for i in inner.dimensions)])
    return linalg.Broadcast.of([inner.input], [op.init], dimensions=added)
