"""Chains of casts, and ops that can be done before a cast."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith
from irkit.dialects.arith.matching import unsigned_of, width_of
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


def _recast(kind: type[ir.Op], value: ir.Value, op: ir.Op) -> ir.Op:
    """A cast of `value` to the type of `op`'s result."""
    return kind.create([value], ir.types_of(op.results))


def narrow_operands(op: ir.Op) -> tuple[type[ir.Op], ir.Value, ir.Value] | None:
    """If both operands are extended in one way from one type: that way, and what was extended."""
    lhs, rhs = op.operands[0].op, op.operands[1].op
    if type(lhs) is not type(rhs) or not isinstance(lhs, arith.ExtUI | arith.ExtSI) or rhs is None:
        return None
    x, y = lhs.input, rhs.operands[0]
    return (type(lhs), x, y) if x.type is y.type else None


@simplify.add
def combine_before_extending(
    op: arith.AndI | arith.OrI | arith.XOrI, rewriter: Rewriter
) -> Rewrite:
    """extend(x) & extend(y) -> extend(x & y), and likewise for | and ^"""
    if (narrow := narrow_operands(op)) is None:
        return None
    extension, x, y = narrow
    return _recast(extension, type(op)(x, y).result, op)


@simplify.add
def extend_clear_sign(op: arith.ExtSI, rewriter: Rewriter) -> Rewrite:
    """extsi(extui(x)) -> extui(x)"""
    inner = op.input.op
    return _recast(arith.ExtUI, inner.input, op) if type(inner) is arith.ExtUI else None


@simplify.add
def extend_less(op: arith.TruncI, rewriter: Rewriter) -> Rewrite:
    """trunci(extend(x)) -> extend(x), if x is narrower than the result"""
    inner = op.input.op
    if isinstance(inner, arith.ExtUI | arith.ExtSI) and width_of(inner.input) < width_of(op.result):
        return _recast(type(inner), inner.input, op)
    return None


@simplify.add
def shift_without_sign(op: arith.TruncI, rewriter: Rewriter) -> Rewrite:
    """trunci(shrsi(x, c)) -> trunci(shrui(x, c)), if just the c bits shifted in are cut off"""
    shift = op.input.op
    if type(shift) is not arith.ShRSI:
        return None
    if unsigned_of(shift.rhs) != width_of(op.input) - width_of(op.result):
        return None
    shifted = arith.ShRUI(shift.lhs, shift.rhs, shift.exact).result
    # The bits that are cut off are now zeros, so they need not equal the sign.
    return arith.TruncI(shifted, {*op.overflow} - {"nsw"}, result_types=[op.result.type])


@simplify.add
def convert_to_narrow_float(op: arith.TruncF, rewriter: Rewriter) -> Rewrite:
    """truncf(sitofp(x)) -> sitofp(x), and likewise for uitofp"""
    inner, wide = op.input.op, ir.element_type(op.input.type)
    if not isinstance(inner, arith.IntegerToFloat) or op.rounding is not None:
        return None
    assert isinstance(wide, ir.FloatType)
    if width_of(inner.input) - isinstance(inner, arith.SIToFP) > wide.format.precision:
        return Declined("rounding once can differ from rounding twice")
    return _recast(type(inner), inner.input, op)


@simplify.add
def cancel_index_casts(op: arith.IndexConversion, rewriter: Rewriter) -> Rewrite:
    """index_cast(index_cast(x)) -> x"""
    inner = op.input.op
    if inner is None or type(inner) is not type(op):
        return None
    (x,) = inner.operands
    if x.type is not op.result.type:
        return None
    return x if width_of(op.input) >= width_of(x) else Declined("the first cast drops bits")


@simplify.add
def index_cast_extended(op: arith.IndexConversion, rewriter: Rewriter) -> Rewrite:
    """index_cast(extsi(x)) -> index_cast(x), index_castui(extui(x)) -> index_castui(x)"""
    inner, extension = op.input.op, arith.ExtSI if type(op) is arith.IndexCast else arith.ExtUI
    if inner is None or type(inner) is not extension:
        return None
    return _recast(type(op), inner.operands[0], op)


@simplify.add
def bitcast_once(op: arith.Bitcast, rewriter: Rewriter) -> Rewrite:
    """bitcast(bitcast(x)) -> bitcast(x)"""
    inner = op.input.op
    return _recast(arith.Bitcast, inner.input, op) if type(inner) is arith.Bitcast else None
