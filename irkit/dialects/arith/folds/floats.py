"""Identities of floats, which must hold for NaN, infinities and both zeros."""

from __future__ import annotations

import math

from irkit.dialects import arith
from irkit.dialects.arith.matching import is_float, is_nan
from irkit.rewrite import Folded, folds


@folds.add
def negate_twice(op: arith.NegF) -> Folded:
    """-(-x) -> x"""
    inner = op.input.op
    return inner.input if type(inner) is arith.NegF else None


@folds.add
def add_negative_zero(op: arith.AddF | arith.SubF) -> Folded:
    """x + -0.0 -> x, x - 0.0 -> x

    Adding +0.0 would turn -0.0 into +0.0.
    """
    return op.lhs if is_float(op.rhs, -0.0 if type(op) is arith.AddF else 0.0) else None


@folds.add
def scale_float_by_one(op: arith.MulF | arith.DivF) -> Folded:
    """x * 1.0 -> x, x / 1.0 -> x"""
    return op.lhs if is_float(op.rhs, 1.0) else None


@folds.add
def multiply_float_by_zero(op: arith.MulF) -> Folded:
    """x * 0.0 -> 0.0, given the flags nnan and nsz"""
    flags = op.fastmath
    if "nnan" in flags and "nsz" in flags and (is_float(op.rhs, 0.0) or is_float(op.rhs, -0.0)):
        return op.rhs
    return None


@folds.add
def bound_float_by_self(
    op: arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF,
) -> Folded:
    """max(x, x) -> x, min(x, x) -> x"""
    return op.lhs if op.lhs is op.rhs else None


@folds.add
def bound_by_infinity(op: arith.MaximumF | arith.MinimumF) -> Folded:
    """maximumf(x, -inf) -> x, minimumf(x, inf) -> x"""
    return (
        op.lhs if is_float(op.rhs, -math.inf if type(op) is arith.MaximumF else math.inf) else None
    )


@folds.add
def bound_by_nan(op: arith.MaxNumF | arith.MinNumF) -> Folded:
    """maxnumf(x, NaN) -> x, minnumf(x, NaN) -> x"""
    return op.lhs if is_nan(op.rhs) else None
