"""Sums and differences: constants are gathered, and negations become subtractions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import filled
from irkit.rewrite import Rewrite, Rewriter, simplify

if TYPE_CHECKING:
    from collections.abc import Callable


def _literal(value: ir.Value) -> ir.IntegerAttr | None:
    constant = constant_of(value)
    return constant if type(constant) is ir.IntegerAttr else None


def merge_constants(
    outer: arith.MayOverflow,
    inner: arith.MayOverflow,
    a: ir.IntegerAttr,
    b: ir.IntegerAttr,
    combine: Callable[[int, int], int],
) -> tuple[ir.Value, set[str]]:
    """One constant for two, and the flags that still hold for the op that uses it.

    A flag needs both ops' promise, and is lost if combining the constants itself overflows.
    """
    merged = ir.IntegerAttr(a.type, combine(a.value, b.value))
    flags = {*outer.overflow} & {*inner.overflow}
    if merged.value != combine(a.value, b.value):
        flags.discard("nsw")
    if merged.unsigned != combine(a.unsigned, b.unsigned):
        flags.discard("nuw")
    return arith.Constant(merged).result, flags


def _split(op: ir.Op | None) -> tuple[int, ir.Value, int, ir.IntegerAttr] | None:
    """An op as ±x ± c: the sign of x, x, the sign of c, and c."""
    if type(op) is not arith.AddI and type(op) is not arith.SubI:
        return None
    lhs, rhs = op.operands
    if (constant := _literal(rhs)) is not None:
        return 1, lhs, 1 if type(op) is arith.AddI else -1, constant
    if type(op) is arith.SubI and (constant := _literal(lhs)) is not None:
        return -1, rhs, 1, constant
    return None


@simplify.add
def gather_constants(op: arith.AddI | arith.SubI, rewriter: Rewriter) -> Rewrite:
    """(x + a) + b -> x + (a + b), b - (x + a) -> (b - a) - x, and so on"""
    if (outside := _split(op)) is None:
        return None
    outer_sign, nested, b_sign, b = outside
    inner = nested.op
    if (inside := _split(inner)) is None:
        return None
    assert isinstance(inner, arith.MayOverflow)
    x_sign, x, a_sign, a = inside
    x_sign, a_sign = x_sign * outer_sign, a_sign * outer_sign
    flip = -1 if a_sign == b_sign == -1 else 1  # (x - a) - b stays a subtraction
    constant, flags = merge_constants(
        op, inner, a, b, lambda a, b: flip * (a_sign * a + b_sign * b)
    )
    if x_sign < 0:
        return arith.SubI(constant, x, flags)
    return (arith.AddI if flip > 0 else arith.SubI)(x, constant, flags)


@simplify.add
def add_negated(op: arith.AddI, rewriter: Rewriter) -> Rewrite:
    """x + y * -1 -> x - y"""
    lhs, rhs = op.operands
    for x, product in (lhs, rhs.op), (rhs, lhs.op):
        if type(product) is arith.MulI and integer_of(product.rhs) == -1:
            return arith.SubI(x, product.lhs)
    return None


@simplify.add
def subtract_minuend(op: arith.SubI, rewriter: Rewriter) -> Rewrite:
    """(x - y) - x -> 0 - y"""
    inner = op.lhs.op
    if type(inner) is not arith.SubI or inner.lhs is not op.rhs or filled(op.result, 0) is None:
        return None
    zero = arith.Constant.of(op.result.type, 0).result
    return arith.SubI(zero, inner.rhs, {*op.overflow} & {*inner.overflow})


@simplify.add
def drop_unused_carry(op: arith.AddUIExtended, rewriter: Rewriter) -> Rewrite:
    """addui_extended(x, y) -> x + y, if the carry is unused"""
    if op.overflow.is_used:
        return None
    op.sum.replace_uses(rewriter.emit(arith.AddI(op.lhs, op.rhs)))
    op.erase()
    return None
