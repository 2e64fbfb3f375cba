"""The folds of linalg ops."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import linalg
from irkit.dialects.linalg.building import fit
from irkit.dialects.linalg.maps import shape_of
from irkit.dialects.memref.matching import before_cast
from irkit.ir.shaped import compatible_shapes
from irkit.rewrite import Folded, folds


@folds.add
def nest_before_cast(op: linalg.Segmented) -> None:
    """op(memref.cast(m)) -> op(m)"""
    operands = tuple(map(before_cast, op.operands))
    if operands != op.operands and fit(
        op.indexing_maps, ir.types_of(operands), len(op.iterator_types)
    ):
        op.set_operands(operands)


@folds.add
def softmax_before_cast(op: linalg.Softmax) -> None:
    """softmax(memref.cast(m)) -> softmax(m)"""
    if compatible_shapes(ir.types_of(operands := list(map(before_cast, op.operands)))):
        op.set_operands(operands)


@folds.add
def only_index(op: linalg.Index) -> Folded:
    """The counter of a loop that runs once is 0."""
    nest = op.parent
    runs_once = isinstance(nest, linalg.Structured) and nest.loop_ranges()[op.dim] == 1
    return ir.IntegerAttr(ir.index, 0) if runs_once else None


@folds.add
def transpose_nothing(op: linalg.Transpose) -> Folded:
    """transpose(t, identity) -> t"""
    is_identity = list(op.permutation) == sorted(op.permutation)
    return op.input if is_identity and ir.types_of(op.results) == (op.input.type,) else None


@folds.add
def relayout_splat(op: linalg.Relayout) -> Folded:
    """pack(splat c) -> splat c, and likewise for unpack"""
    source, type = constant_of(op.source), op.result.type
    if not isinstance(source, ir.DenseElementsAttr) or not source.is_splat:
        return None
    if ir.DYNAMIC in shape_of(op.result) or type.element is not source.type.element:
        return None
    padding = op.padding_value if isinstance(op, linalg.Pack) and op.pads else None
    if padding is not None:
        is_number = isinstance(padding.type, ir.IntegerType | ir.IndexType | ir.FloatType)
        if not is_number or constant_of(padding) is not source.item():
            return None
    return source.replace(type=type)
