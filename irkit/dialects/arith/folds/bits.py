"""Identities of bitwise ops and shifts."""

from __future__ import annotations

from irkit.define import constant_of, integer_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import complemented, filled
from irkit.rewrite import Folded, folds


@folds.add
def keep_all_bits(op: arith.OrI | arith.XOrI | arith.ShLI | arith.ShRUI | arith.ShRSI) -> Folded:
    """x | 0 -> x, x ^ 0 -> x, x << 0 -> x, x >> 0 -> x"""
    return op.lhs if integer_of(op.rhs) == 0 else None


@folds.add
def mask_all_or_nothing(op: arith.AndI) -> Folded:
    """x & 0 -> 0, x & -1 -> x"""
    mask = integer_of(op.rhs)
    return op.rhs if mask == 0 else op.lhs if mask == -1 else None


@folds.add
def set_all_bits(op: arith.OrI) -> Folded:
    """x | -1 -> -1"""
    return constant_of(op.rhs) if integer_of(op.rhs) == -1 else None


@folds.add
def combine_with_complement(op: arith.AndI | arith.OrI) -> Folded:
    """x & ~x -> 0, x | ~x -> -1"""
    for plain, flipped in (op.lhs, op.rhs), (op.rhs, op.lhs):
        if flipped.op is not None and complemented(flipped) is plain:
            return filled(op.result, 0) if isinstance(op, arith.AndI) else flipped.op.operands[1]
    return None


@folds.add
def mask_again(op: arith.AndI) -> Folded:
    """x & (x & y) -> x & y"""
    for masked, other in (op.lhs, op.rhs), (op.rhs, op.lhs):
        if type(masked.op) is arith.AndI and other in masked.op.operands:
            return masked
    return None


@folds.add(benefit=0)
def combine_with_self(op: arith.AndI | arith.OrI) -> Folded:
    """x & x -> x, x | x -> x"""
    return op.lhs if op.lhs is op.rhs else None


@folds.add
def xor_self(op: arith.XOrI) -> Folded:
    """x ^ x -> 0"""
    return filled(op.result, 0) if op.lhs is op.rhs else None


@folds.add
def cancel_xor(op: arith.XOrI) -> Folded:
    """(x ^ y) ^ y -> x"""
    for inner, other in (op.lhs.op, op.rhs), (op.rhs.op, op.lhs):
        if type(inner) is arith.XOrI and other in inner.operands:
            return inner.lhs if inner.rhs is other else inner.rhs
    return None
