"""Identities of integer arithmetic."""

from __future__ import annotations

from irkit.define import integer_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import filled, unsigned_of, width_of
from irkit.rewrite import Folded, folds


@folds.add
def add_zero(op: arith.AddI | arith.SubI) -> Folded:
    """x + 0 -> x, x - 0 -> x"""
    return op.lhs if integer_of(op.rhs) == 0 else None


@folds.add
def cancel_subtraction(op: arith.AddI) -> Folded:
    """(x - y) + y -> x"""
    lhs, rhs = op.operands
    for difference, other in (lhs.op, rhs), (rhs.op, lhs):
        if type(difference) is arith.SubI and difference.rhs is other:
            return difference.lhs
    return None


@folds.add(benefit=2)
def subtract_self(op: arith.SubI) -> Folded:
    """x - x -> 0"""
    return filled(op.result, 0) if op.lhs is op.rhs else None


@folds.add
def cancel_addition(op: arith.SubI) -> Folded:
    """(x + y) - y -> x"""
    total = op.lhs.op
    if type(total) is not arith.AddI or op.rhs not in total.operands:
        return None
    return total.lhs if total.rhs is op.rhs else total.rhs


@folds.add
def multiply_by_zero(op: arith.MulI) -> Folded:
    """x * 0 -> 0"""
    return op.rhs if integer_of(op.rhs) == 0 else None


@folds.add
def scale_by_one(op: arith.MulI | arith.UnsignedDivision | arith.SignedDivision) -> Folded:
    """x * 1 -> x, x / 1 -> x, x % 1 -> 0"""
    if unsigned_of(op.rhs) != 1:
        return None
    return filled(op.result, 0) if isinstance(op, arith.RemUI | arith.RemSI) else op.lhs


@folds.add
def cancel_multiplication(op: arith.DivUI | arith.DivSI) -> Folded:
    """(x * y) / y -> x, if the product promises not to overflow"""
    product = op.lhs.op
    if type(product) is not arith.MulI or op.rhs not in product.operands:
        return None
    if ("nuw" if isinstance(op, arith.DivUI) else "nsw") not in product.overflow:
        return None
    return product.rhs if product.lhs is op.rhs else product.lhs


@folds.add
def add_zero_with_carry(op: arith.AddUIExtended) -> Folded:
    """x + 0 -> x, with no carry"""
    carry = filled(op.overflow, 0) if integer_of(op.rhs) == 0 else None
    return None if carry is None else (op.lhs, carry)


@folds.add
def multiply_wide_by_zero(op: arith.ExtendedMultiplication) -> Folded:
    """x * 0 -> 0 in both halves"""
    zero = filled(op.low, 0) if integer_of(op.rhs) == 0 else None
    return None if zero is None else (zero, zero)


@folds.add
def multiply_wide_by_one(op: arith.MulUIExtended) -> Folded:
    """x * 1 -> x, with a high half of 0"""
    zero = filled(op.high, 0) if unsigned_of(op.rhs) == 1 else None
    return None if zero is None else (op.lhs, zero)


@folds.add
def bound_by_extreme(op: arith.MaxSI | arith.MaxUI | arith.MinSI | arith.MinUI) -> Folded:
    """max(x, lowest) -> x, max(x, highest) -> highest, and likewise for min"""
    if (bound := integer_of(op.rhs)) is None:
        return None
    half = 1 << width_of(op.rhs) >> 1
    lowest, highest = (-half, half - 1) if isinstance(op, arith.MaxSI | arith.MinSI) else (0, -1)
    if bound not in (lowest, highest):
        return None
    return op.rhs if (bound == highest) == isinstance(op, arith.MaxSI | arith.MaxUI) else op.lhs


@folds.add(benefit=2)
def bound_by_self(op: arith.MaxSI | arith.MaxUI | arith.MinSI | arith.MinUI) -> Folded:
    """max(x, x) -> x, min(x, x) -> x"""
    return op.lhs if op.lhs is op.rhs else None
