"""Identities. Those that rounding, infinities or signed zeros break need the op's `fastmath`."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import complex
from irkit.rewrite import Folded, folds


def _is_real(value: ir.Value, number: float) -> bool:
    parts, type = constant_of(value), complex.part_type(value.type)
    if not (isinstance(parts, ir.ArrayAttr) and isinstance(type, ir.FloatType)):
        return False
    return parts.items == (ir.FloatAttr.of(type, number), ir.FloatAttr.of(type, 0.0))


@folds.add
def take_part(op: complex.Re | complex.Im) -> Folded:
    """re(create(x, y)) -> x, im(create(x, y)) -> y, and likewise of a constant"""
    position = isinstance(op, complex.Im)
    if isinstance(parts := constant_of(op.input), ir.ArrayAttr):
        return parts.items[position]
    return op.input.op.operands[position] if isinstance(op.input.op, complex.Create) else None


@folds.add
def rejoin_parts(op: complex.Create) -> Folded:
    """create(re(z), im(z)) -> z"""
    real, imaginary = op.real.op, op.imaginary.op
    if isinstance(real, complex.Re) and isinstance(imaginary, complex.Im):
        return real.input if real.input is imaginary.input else None
    return None


@folds.add
def flip_twice(op: complex.Neg | complex.Conj) -> Folded:
    """-(-z) -> z, conj(conj(z)) -> z"""
    inner = op.input.op
    return inner.operands[0] if inner is not None and type(inner) is type(op) else None


@folds.add
def cast_back(op: complex.Bitcast) -> Folded:
    """bitcast(z) -> z, bitcast(bitcast(z)) -> z, if the type is that of z"""
    inner = op.input.op
    sources = [op.input, *([inner.input] if isinstance(inner, complex.Bitcast) else [])]
    return next((source for source in sources if source.type is op.result.type), None)


@folds.add
def add_zero(op: complex.Add | complex.Sub) -> Folded:
    """z - 0 -> z, and z + 0 -> z with nsz"""
    is_exact = isinstance(op, complex.Sub) or "nsz" in op.fastmath
    return op.lhs if is_exact and _is_real(op.rhs, 0.0) else None


@folds.add
def scale_by_one(op: complex.Mul | complex.Div) -> Folded:
    """z * 1 -> z, z / 1 -> z, with nnan and nsz"""
    return op.lhs if {"nnan", "nsz"} <= set(op.fastmath) and _is_real(op.rhs, 1.0) else None


@folds.add
def cancel_term(op: complex.Add | complex.Sub) -> Folded:
    """(z - w) + w -> z, (z + w) - w -> z, with reassoc"""
    if "reassoc" not in op.fastmath:
        return None
    if isinstance(op, complex.Sub):
        total = op.lhs.op
        return total.lhs if isinstance(total, complex.Add) and total.rhs is op.rhs else None
    for difference, other in (op.lhs.op, op.rhs), (op.rhs.op, op.lhs):
        if isinstance(difference, complex.Sub) and difference.rhs is other:
            return difference.lhs
    return None


@folds.add
def undo_logarithm(op: complex.Exp) -> Folded:
    """exp(log(z)) -> z, with afn"""
    inner = op.input.op
    return inner.input if "afn" in op.fastmath and isinstance(inner, complex.Log) else None
