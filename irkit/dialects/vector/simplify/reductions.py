"""Reductions with nothing to reduce, and sums that a contraction can take on."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import arith, vector
from irkit.dialects.arith.matching import filled
from irkit.dialects.vector.attributes import can_combine
from irkit.dialects.vector.matching import UNIT, combine, reshaped
from irkit.dialects.vector.shapes import dims_of, vector_type
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


def _without_unit_dims(value: ir.Value, like: ir.Value, rewriter: Rewriter) -> ir.Value:
    type = vector_type(value)
    if isinstance(like.type, ir.VectorType):
        return rewriter.emit(reshaped(value, like.type.replace(element=type.element)))
    return rewriter.emit(vector.Extract.at(value, [0] * type.rank))


@simplify.add
def reduce_one_element(op: vector.Reduction | vector.MultiReduction, rewriter: Rewriter) -> Rewrite:
    """reduce(v, acc) -> combine(v, acc), if every dimension that is reduced has size 1"""
    dims, masking = dims_of(op.source.type), op.masking_op
    kept = op.kept_dims if isinstance(op, vector.MultiReduction) else ()
    if any(dim != UNIT for number, dim in enumerate(dims) if number not in kept):
        return None
    if not can_combine(op.kind, vector_type(op.source).element):
        return None
    if masking and op.acc is None:
        return Declined("with the mask off, the result is the neutral element")
    rewriter.go_to(masking or op)
    mask = _without_unit_dims(masking.mask, op.result, rewriter) if masking else None
    result = _without_unit_dims(op.source, op.result, rewriter)
    if op.acc is not None:
        result = rewriter.emit_folded(
            combine(op.kind, result, op.acc, op.fastmath)
            if isinstance(op, vector.Reduction)
            else combine(op.kind, op.acc, result)
        )
        if mask is not None:
            result = rewriter.emit(arith.Select(mask, result, op.acc))
    rewriter.replace(masking or op, result)
    return None


@simplify.add
def accumulate_in_contraction(op: arith.AddI | arith.AddF, rewriter: Rewriter) -> Rewrite:
    """contract(a, b, 0) + c -> contract(a, b, c)"""
    for product, addend in (op.lhs, op.rhs), (op.rhs, op.lhs):
        contract = product.op
        if type(contract) is not vector.Contract or contract.kind != "add":
            continue
        if constant_of(contract.acc) is filled(contract.acc, 0):
            if isinstance(op, arith.AddF) and "reassoc" not in op.fastmath:
                return Declined("the floats would be added in another order")
            operands = contract.lhs, contract.rhs, addend
            return vector.Contract.create(operands, [addend.type], contract.attributes)
    return None
