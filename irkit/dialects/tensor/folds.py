"""The folds of tensor ops."""

from __future__ import annotations

from typing import Any

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import tensor
from irkit.dialects.arith.regrouping import before_round_trip
from irkit.dialects.arith.sizes import known, takes_everything
from irkit.dialects.tensor.matching import (
    before_forgetting,
    dense_of,
    same_place,
    same_sizes,
    static_type,
)
from irkit.dialects.tensor.types import ranked
from irkit.ir.elements import NUMBER_TYPES
from irkit.rewrite import Folded, folds

# Shapes


@folds.add
def known_rank(op: tensor.Rank) -> Folded:
    """rank(t) -> the rank in its type"""
    type = op.tensor.type
    return ir.IntegerAttr(ir.index, type.rank) if isinstance(type, ir.TensorType) else None


@folds.add
def known_size(op: tensor.Dim) -> Folded:
    """dim(t, i) -> the size in t's type, or the operand that gave it"""
    type, dim, maker = op.source.type, integer_of(op.index), op.source.op
    if not isinstance(type, ir.TensorType) or dim is None or not 0 <= dim < type.rank:
        return None
    if type.shape[dim] != ir.DYNAMIC:
        return ir.IntegerAttr(ir.index, type.shape[dim])
    if isinstance(maker, tensor.Generate) or (
        isinstance(maker, tensor.ExtractSlice) and not maker.dropped
    ):
        return maker.sizes[type.shape[:dim].count(ir.DYNAMIC)]
    op.source = before_forgetting(op.source)
    return None


# Elements


def _raw(value: ir.Value) -> Any:
    """A scalar constant as `DenseElementsAttr.data` holds it, or None."""
    constant = constant_of(value)
    if isinstance(constant, ir.FloatAttr) and constant.type is value.type:
        return constant.bits
    is_integer = isinstance(constant, ir.IntegerAttr) and constant.type is value.type
    return constant.value if isinstance(constant, ir.IntegerAttr) and is_integer else None


def _position(op: tensor.Extract) -> int | None:
    """The row-major position of the element, if it is known and in bounds."""
    position = 0
    for index, size in zip(map(integer_of, op.indices), ranked(op.tensor).shape, strict=True):
        if index is None or not 0 <= index < size:
            return None
        position = position * size + index
    return position


@folds.add
def known_element(op: tensor.Extract) -> Folded:
    """constant[i] -> constant, and from_elements(a, b)[1] -> b"""
    dense, position = dense_of(op.tensor), _position(op)
    if dense is not None and isinstance(op.result.type, NUMBER_TYPES):
        return dense.item(position or 0) if dense.is_splat or position is not None else None
    if isinstance(maker := op.tensor.op, tensor.FromElements) and position is not None:
        return maker.elements[position]
    return None


@folds.add
def extract_inserted(op: tensor.Extract) -> Folded:
    """insert(x, t, i)[i] -> x"""
    maker = op.tensor.op
    if isinstance(maker, tensor.Insert) and same_sizes(maker.indices, op.indices):
        return maker.scalar
    return None


@folds.add
def insert_same(op: tensor.Insert) -> Folded:
    """insert(c, constant that is c throughout) -> that constant"""
    dense = dense_of(op.dest)
    return op.dest if dense and dense.is_splat and dense.data[0] == _raw(op.scalar) else None


@folds.add
def constant_elements(op: tensor.FromElements | tensor.Splat) -> Folded:
    """from_elements(c1, c2, ...) -> constant, and splat(c) -> constant"""
    if (type := static_type(op.result)) is None:
        return None
    data = tuple(map(_raw, op.operands))
    return None if None in data else ir.DenseElementsAttr(type, data)


@folds.add
def part_of_splat(op: tensor.ExtractSlice | tensor.Gather) -> Folded:
    """A part of a constant that has one value throughout is such a constant."""
    dense, type = dense_of(op.source), static_type(op.result)
    return ir.DenseElementsAttr(type, dense.data) if dense and dense.is_splat and type else None


# Slices


def _is_whole(op: tensor.Slice) -> bool:
    type = static_type(op.whole)
    return type is not None and op.part.type is type and takes_everything(op, type.shape)


@folds.add
def slice_everything(op: tensor.ExtractSlice | tensor.InsertSlice) -> Folded:
    """t[0][all][1] -> t, and insert_slice(t, u[0][all][1]) -> t"""
    return op.source if _is_whole(op) else None


@folds.add
def extract_inserted_slice(op: tensor.ExtractSlice) -> Folded:
    """insert_slice(part, t[s])[s] -> part"""
    maker = op.source.op
    if not isinstance(maker, tensor.InsertSlice) or maker.source.type is not op.result.type:
        return None
    # With a stride of 0, later elements have overwritten earlier ones.
    return maker.source if same_place(op, maker) and 0 not in map(known, op.mixed_strides) else None


@folds.add
def overwrite_slice(op: tensor.InsertSlice) -> None:
    """insert_slice(b, insert_slice(a, t[s])[s]) -> insert_slice(b, t[s])"""
    maker = op.dest.op
    if isinstance(maker, tensor.InsertSlice) and maker.source.type is op.source.type:
        if same_place(op, maker):
            op.dest = maker.dest


@folds.add
def insert_nothing_new(op: tensor.InsertSlice) -> Folded:
    """insert_slice(t[s], t[s]) -> t, and likewise for an empty slice"""
    maker = op.source.op
    if isinstance(maker, tensor.ExtractSlice) and maker.source is op.dest and same_place(op, maker):
        return op.dest
    return op.dest if 0 in map(known, op.mixed_sizes) else None


@folds.add
def concat_one(op: tensor.Concat) -> Folded:
    """concat(t) -> t"""
    return op.inputs if ir.types_of(op.inputs) == (op.result.type,) else None


@folds.add
def pad_to_same_shape(op: tensor.Pad) -> Folded:
    """pad(t : T to T) -> t, if T is static"""
    return op.source if op.source.type is static_type(op.result) and not op.nofold else None


# Reshapes


@folds.add
def reshape_constant(op: tensor.Reshape | tensor.Regrouping) -> Folded:
    """reshape(constant) -> constant"""
    dense, type = dense_of(op.source), static_type(op.result)
    if dense is None or type is None or type.size != dense.type.size:
        return None
    is_copy_cheap = dense.is_splat or not isinstance(op, tensor.Reshape)
    return ir.DenseElementsAttr(type, dense.data) if is_copy_cheap else None


@folds.add
def regroup_back(op: tensor.Regrouping) -> Folded:
    """collapse(expand(t)) -> t and expand(collapse(t)) -> t, if the sizes must be the same"""
    return before_round_trip(op)


@folds.add
def reshape_once(op: tensor.Reshape) -> None:
    """reshape(reshape(t)) -> reshape(t)"""
    if isinstance(inner := op.source.op, tensor.Reshape):
        sizes = [static_type(value) for value in (inner.source, op.result)]
        if len({type.size for type in sizes if type is not None}) < 2:
            op.source = inner.source


@folds.add
def reshape_to_own_shape(op: tensor.Reshape) -> Folded:
    """reshape(t, the shape of t) -> t"""
    type, shape = op.source.type, op.shape.op
    if type is not op.result.type or not isinstance(type, ir.TensorType):
        return None
    if type.rank <= 1:
        return op.source
    if not isinstance(shape, tensor.FromElements):
        return None
    for dim, size in enumerate(shape.elements):
        asked = size.op
        is_own = isinstance(asked, tensor.Dim) and same_sizes(asked.operands, [op.source, dim])
        if not is_own and known(size) != type.shape[dim]:
            return None
    return op.source
