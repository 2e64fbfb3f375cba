"""Casts of casts."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith
from irkit.dialects.arith.matching import width_of
from irkit.rewrite import Folded, folds


@folds.add
def extend_once(op: arith.ExtUI | arith.ExtSI) -> None:
    """extend(extend(x)) -> extend(x)"""
    inner = op.input.op
    if inner is not None and type(inner) is type(op):
        op.input = inner.operands[0]


@folds.add
def truncate_extended(op: arith.TruncI) -> Folded:
    """trunci(extend(x)) -> x, or trunci(x) if x is wider"""
    inner = op.input.op
    if not isinstance(inner, arith.ExtUI | arith.ExtSI):
        return None
    if width_of(inner.input) > width_of(op.result):
        op.input = inner.input
        return None
    return inner.input if inner.input.type is op.result.type else None


@folds.add
def truncate_once(op: arith.TruncI) -> None:
    """trunci(trunci(x)) -> trunci(x)"""
    inner = op.input.op
    if type(inner) is arith.TruncI:
        op.overflow = {*op.overflow} & {*inner.overflow}
        op.input = inner.input


@folds.add
def extend_truncated_float(op: arith.ExtF) -> Folded:
    """extf(truncf(x)) -> x, if both have the flag contract"""
    inner = op.input.op
    if type(inner) is not arith.TruncF or inner.input.type is not op.result.type:
        return None
    return inner.input if all("contract" in (o.fastmath or ()) for o in (op, inner)) else None


def _holds_every_value(wide: ir.FloatType, narrow: ir.FloatType) -> bool:
    outer, inner = wide.format, narrow.format
    return (
        outer.precision >= inner.precision
        and outer.bias >= inner.bias
        and outer.decode(outer.largest) >= inner.decode(inner.largest)
    )


@folds.add
def truncate_extended_float(op: arith.TruncF) -> Folded:
    """truncf(extf(x)) -> x, or truncf(x) if x is wider"""
    inner = op.input.op
    if type(inner) is not arith.ExtF:
        return None
    wide, narrow = ir.element_type(op.input.type), ir.element_type(inner.input.type)
    assert isinstance(wide, ir.FloatType) and isinstance(narrow, ir.FloatType)
    if not _holds_every_value(wide, narrow):
        return None
    if narrow.width > width_of(op.result):
        op.input = inner.input
    return inner.input if inner.input.type is op.result.type else None
