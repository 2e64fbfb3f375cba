"""Sizes move from operands and casts into types, and questions about them go to their source."""

from __future__ import annotations

from irkit import ir
from irkit.define import DestinationStyle, integer_of
from irkit.dialects import arith, scf, tensor
from irkit.dialects.arith.sizes import known_unless_negative
from irkit.dialects.tensor.matching import as_type, before_forgetting
from irkit.dialects.tensor.types import keeps_static_sizes, ranked
from irkit.ir.shaped import compatible_shapes
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


def _joined(*types: ir.Type) -> tuple[int, ...] | None:
    """The sizes that any of the types gives. None if none is ranked."""
    shapes = [type.shape for type in types if isinstance(type, ir.TensorType)]
    return tuple(map(max, zip(*shapes, strict=True))) if shapes else None


@simplify.add
def cast_once(op: tensor.Retyping, rewriter: Rewriter) -> Rewrite:
    """cast(cast(t)) -> cast(t), and likewise for bitcast"""
    inner = op.source.op
    if not isinstance(inner, tensor.Retyping) or type(inner) is not type(op):
        return None
    first, middle, last = ir.types_of([inner.source, op.source, op.result])
    if not compatible_shapes([first, last]):
        return Declined("the shapes contradict each other")
    if isinstance(op, tensor.Cast) and _joined(first, middle, last) != _joined(first, last):
        return Declined("the first cast asserts a size that would be lost")
    return op.of(inner.source, last)


@simplify.add
def cast_empty(op: tensor.Cast, rewriter: Rewriter) -> Rewrite:
    """cast(empty(n) to a static size) -> empty of that size"""
    maker, type = op.source.op, op.result.type
    if not isinstance(maker, tensor.Empty):
        return None
    if not keeps_static_sizes(op.source.type, type):
        return Declined("the cast forgets a size")
    pairs = zip(maker.mixed_sizes, type.shape, strict=True)
    sizes = [size if static == ir.DYNAMIC else static for size, static in pairs]
    return tensor.Empty.of(sizes, type.element, type.encoding)


@simplify.add
def inline_constant_sizes(op: tensor.Empty | tensor.Generate, rewriter: Rewriter) -> Rewrite:
    """empty(constant 4) -> cast(empty of size 4), and likewise for generate"""
    dynamic, static = split_indices(known_unless_negative(op.mixed_sizes))
    if (type := ranked(op.result).replace(shape=static)) is op.result.type:
        return None
    new = op.create(dynamic, [type], {}, [region.take() for region in op.regions])
    return as_type(new.results[0], op.result.type)


@simplify.add
def insert_before_cast(op: tensor.Insert, rewriter: Rewriter) -> Rewrite:
    """insert(x, cast(t)) -> cast(insert(x, t)), if the cast only forgets"""
    if (dest := before_forgetting(op.dest)) is op.dest:
        return None
    return as_type(tensor.Insert(op.scalar, dest, op.indices).result, op.result.type)


@simplify.add
def dim_of_source(op: tensor.Dim, rewriter: Rewriter) -> Rewrite:
    """dim(cast(t)) -> dim(t), and dim(an update of t) -> dim(t)"""
    maker = op.source.op
    if isinstance(maker, tensor.Cast):
        if isinstance(type := maker.source.type, ir.TensorType) and not type.rank:
            return Declined("the source has no dimensions")
        op.source = maker.source
    elif isinstance(maker, DestinationStyle):
        op.source = maker.tied_init(op.source)
    elif isinstance(maker, tensor.Insert | tensor.InsertSlice):
        op.source = maker.dest
    elif isinstance(maker, scf.Forall):
        op.source = maker.shared[op.source.index]
    return None


@simplify.add
def dim_of_empty(op: tensor.Dim, rewriter: Rewriter) -> Rewrite:
    """dim(empty(n), 0) -> n"""
    maker, dim = op.source.op, integer_of(op.index)
    if not isinstance(maker, tensor.Empty):
        return None
    if dim is None or not 0 <= dim < len(sizes := maker.mixed_sizes):
        return Declined("the dimension is not known to be one of the tensor's")
    return size if isinstance(size := sizes[dim], ir.Value) else None


@simplify.add
def dim_of_reshape(op: tensor.Dim, rewriter: Rewriter) -> Rewrite:
    """dim(reshape(t, shape), i) -> shape[i]"""
    if not isinstance(maker := op.source.op, tensor.Reshape):
        return None
    size = tensor.Extract(maker.shape, [op.index]).result
    return size if size.type is ir.index else arith.IndexCast(size, result_types=[ir.index])
