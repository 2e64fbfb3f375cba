"""Ops on constants and on poison. A splat stays one element, however large its shape."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of, scalar_of
from irkit.dialects import vector
from irkit.dialects.arith.matching import filled, is_poison
from irkit.dialects.ub import poison
from irkit.dialects.vector.matching import dense_of, fixed_position, linear, uniform_mask
from irkit.dialects.vector.parts import Part, raw_elements, with_part_replaced
from irkit.dialects.vector.shapes import POISON_INDEX, vector_type
from irkit.rewrite import Folded, folds
from irkit.text import split_indices


@folds.add
def rearrange_poison(
    op: vector.Extract | vector.Broadcast | vector.ShapeCast | vector.Transpose,
) -> Folded:
    """op(poison) -> poison"""
    return poison if is_poison(op.source) else None


@folds.add
def inline_constant_position(op: vector.Extract | vector.Insert) -> None:
    """v[constant 2] -> v[2]"""
    if not op.dynamic_position:
        return
    position = op.position
    shape = vector_type(op.source if isinstance(op, vector.Extract) else op.dest).shape
    for dim, index in enumerate(position):
        number = None if isinstance(index, int) else integer_of(index)
        if number is not None and POISON_INDEX <= number < shape[dim]:
            position[dim] = number
    op.dynamic_position, op.static_position = split_indices(position)


@folds.add
def poison_position(op: vector.Extract | vector.Insert) -> Folded:
    """v[-1] -> poison"""
    return poison if POISON_INDEX in op.static_position else None


@folds.add
def rearrange_splat(
    op: vector.Broadcast | vector.Transpose | vector.ExtractStridedSlice,
) -> Folded:
    """op(splat c) -> splat c"""
    data = raw_elements(op.source)
    return ir.DenseElementsAttr(op.result.type, data) if data and len(data) == 1 else None


@folds.add
def reshape_constant(op: vector.ShapeCast) -> Folded:
    """shape_cast(constant) -> constant"""
    dense = dense_of(op.source)
    return ir.DenseElementsAttr(op.result.type, dense.data) if dense else None


@folds.add
def extract_from_constant(op: vector.Extract) -> Folded:
    """constant[i] -> constant"""
    if (dense := dense_of(op.source)) is None:
        return None
    type, start = op.result.type, 0
    if not dense.is_splat:
        if (position := fixed_position(op)) is None:
            return None
        start = linear(position, dense.type.shape)
    if isinstance(type, ir.VectorType):
        return ir.DenseElementsAttr(type, dense.data[start : start + type.size])
    is_number = isinstance(type, ir.IntegerType | ir.IndexType | ir.FloatType)
    return dense.item(start) if is_number else None


@folds.add
def slice_constant(op: vector.ExtractStridedSlice) -> Folded:
    """constant[i:j] -> constant"""
    dense = dense_of(op.source)
    if dense is None or dense.is_splat:
        return None
    data = tuple([dense.data[number] for number in Part.of(op).numbers()])
    return ir.DenseElementsAttr(op.result.type, data)


@folds.add
def insert_into_constant(op: vector.Insert) -> Folded:
    """insert(constant, constant) -> constant"""
    return None if fixed_position(op) is None else with_part_replaced(op)


@folds.add
def gather_constants(op: vector.FromElements) -> Folded:
    """from_elements(constants) -> constant"""
    data: list[int] = []
    for element in op.elements:
        if (raw := raw_elements(element)) is None:
            return None
        data += raw
    return ir.DenseElementsAttr(op.result.type, tuple(data))


@folds.add
def shuffle_constants(op: vector.Shuffle) -> Folded:
    """shuffle(constant, constant) -> constant"""
    inputs, shape = (op.lhs, op.rhs), vector_type(op.lhs).shape
    if shape and all(map(is_poison, inputs)):
        return poison
    if len(shape) != 1 or not all(dense_of(value) or is_poison(value) for value in inputs):
        return None
    lhs, rhs = (dense.data if (dense := dense_of(value)) else () for value in inputs)
    anything = (lhs or rhs)[0]  # serves for poison

    def pick(index: int) -> object:
        data, at = (lhs, index) if index < shape[0] else (rhs, index - shape[0])
        return data[at % len(data)] if data and index != POISON_INDEX else anything

    return ir.DenseElementsAttr(op.result.type, tuple(map(pick, op.mask)))


@folds.add
def widen_splat(op: vector.BitCast) -> Folded:
    """bitcast(splat c) -> splat of c's bits repeated, for integers and from f16 to f32"""
    scalar, wide = scalar_of(op.source), vector_type(op.result).element
    if isinstance(scalar, ir.FloatAttr) and scalar.type is ir.f16 and wide is ir.f32:
        return ir.DenseElementsAttr(op.result.type, (scalar.bits << 16 | scalar.bits,))
    if not (isinstance(scalar, ir.IntegerAttr) and isinstance(wide, ir.IntegerType)):
        return None
    width = scalar.type.width
    if not 0 < width < wide.width or wide.width % width:
        return None
    ones = ((1 << wide.width) - 1) // ((1 << width) - 1)  # the lowest bit of each copy
    return ir.DenseElementsAttr.of(op.result.type, [scalar.unsigned * ones])


@folds.add
def fill_uniform_mask(op: vector.ConstantMask) -> Folded:
    """a mask that is all on or all off -> splat"""
    is_on = uniform_mask(op.result)
    return None if is_on is None else filled(op.result, is_on)
