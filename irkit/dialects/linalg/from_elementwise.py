"""Scalar ops that are applied to whole tensors become `linalg.generic`."""

from __future__ import annotations

from irkit import ir
from irkit.define import Elementwise
from irkit.dialects import linalg, tensor
from irkit.dialects.linalg.building import size_of
from irkit.dialects.linalg.maps import element_of, projection, shape_of
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, Target, convert, define_pass

patterns = PatternSet()


def _tensors(op: ir.Op) -> list[ir.Value]:
    return [value for value in op.operands if isinstance(value.type, ir.TensorType)]


def _init_for(op: ir.Op, type: ir.TensorType, rewriter: Rewriter) -> ir.Value:
    if same := next((value for value in op.operands if value.type is type), None):
        return same
    sizes = [
        size_of(_tensors(op)[0], i, rewriter) if size == ir.DYNAMIC else size
        for i, size in enumerate(type.shape)
    ]
    return rewriter.emit(tensor.Empty.of(sizes, type.element, type.encoding))


@patterns.add
def elementwise_to_generic(op: Elementwise, rewriter: Rewriter) -> Rewrite:
    """f(a, b) on tensors -> generic ins(a, b) { yield f(x, y) }"""
    types = ir.types_of([*op.operands, *op.results])
    if any(isinstance(type, ir.UnrankedTensorType) for type in types):
        return Declined("a tensor has no rank")
    inits = [_init_for(op, result.type, rewriter) for result in op.results]
    operands, rank = [*op.operands, *inits], len(shape_of(inits[0]))
    block = ir.Block(map(element_of, operands))
    scalars, elements = block.arguments[: len(op.operands)], map(element_of, inits)
    block.insert(linalg.Yield(block.insert(op.create(scalars, elements, op.attributes)).results))
    return linalg.Generic.of(
        op.operands,
        inits,
        ir.Region(block),
        indexing_maps=[projection(rank, range(len(shape_of(value)))) for value in operands],
        iterator_types=["parallel"] * rank,
    )


def _may_stay(op: ir.Op) -> bool:
    types = ir.types_of([*op.operands, *op.results])
    return not _tensors(op) or any(isinstance(type, ir.UnrankedTensorType) for type in types)


@define_pass("convert-elementwise-to-linalg")
def convert_elementwise_to_linalg(op: ir.Op) -> None:
    """Turn elementwise ops on ranked tensors into `linalg.generic`."""
    convert(op, patterns, Target(others=True).legal_if(Elementwise, _may_stay))
