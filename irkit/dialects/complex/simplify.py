"""The patterns of `canonicalize`."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, complex
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def negate_one_part(op: complex.Re | complex.Im, rewriter: Rewriter) -> Rewrite:
    """re(-create(x, y)) -> -x, im(-create(x, y)) -> -y"""
    negation = op.input.op
    if not (isinstance(negation, complex.Neg) and isinstance(negation.input.op, complex.Create)):
        return Declined("it is not the negation of known parts")
    return arith.NegF(negation.input.op.operands[isinstance(op, complex.Im)])


@simplify.add
def merge_bitcasts(op: complex.Bitcast, rewriter: Rewriter) -> Rewrite:
    """bitcast(bitcast(x)) -> bitcast(x)"""
    inner = op.input.op
    if not isinstance(inner, complex.Bitcast | arith.Bitcast):
        return Declined("it does not follow another bitcast")
    ends = [isinstance(value.type, ir.ComplexType) for value in (inner.input, op.result)]
    if all(ends):
        return Declined("no one cast takes a complex number to another")
    if not any(ends) and not arith.Bitcast.can_cast([inner.input.type], [op.result.type]):
        return Declined("arith has no integers with a sign")
    kind = complex.Bitcast if any(ends) else arith.Bitcast
    return kind.create([inner.input], [op.result.type])
