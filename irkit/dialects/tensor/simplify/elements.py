"""An element is read from where it was made."""

from __future__ import annotations

from irkit import ir
from irkit.define import effects_of
from irkit.dialects import arith, tensor
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def extract_before_cast(op: tensor.Extract, rewriter: Rewriter) -> Rewrite:
    """cast(t)[i] -> t[i], and index_cast(t)[i] -> index_cast(t[i])"""
    maker = op.tensor.op
    if not isinstance(maker, tensor.Cast | arith.IndexCast):
        return None
    if not isinstance((source := maker.operands[0]).type, ir.TensorType):
        return Declined("the source has no rank")
    element = tensor.Extract(source, op.indices)
    if isinstance(maker, tensor.Cast):
        return element
    return arith.IndexCast(element.result, result_types=[op.result.type])


@simplify.add
def extract_generated(op: tensor.Extract, rewriter: Rewriter) -> Rewrite:
    """generate(f)[i] -> f(i)"""
    if not isinstance(maker := op.tensor.op, tensor.Generate):
        return None
    if effects_of(maker) != ir.NO_EFFECT:
        return Declined("the region touches memory, which may have changed since")
    block = maker.body.entry
    copies: dict[ir.Value, ir.Value] = dict(zip(block.arguments, op.indices, strict=True))
    *ops, end = block.ops
    for original in ops:
        copy = rewriter.insert(original.clone(copies))
        copies.update(zip(original.results, copy.results, strict=True))
    return [copies.get(value, value) for value in end.operands]
