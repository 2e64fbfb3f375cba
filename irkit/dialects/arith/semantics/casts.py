"""Conversions."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith
from irkit.interpret.numbers import round_directed, rounder
from irkit.interpret.scalars import Bits, Unsigned, scalar


@scalar(arith.ExtSI, arith.TruncI, arith.IndexCast, arith.SIToFP, inline=True)
def from_signed(a: int) -> int:
    return a


@scalar(arith.ExtUI, arith.IndexCastUI, arith.UIToFP, inline=True)
def from_unsigned(a: Unsigned, *, width: int, non_negative: bool = False) -> int | None:
    return None if non_negative and a >> width - 1 else a


@scalar(arith.ExtF, arith.TruncF, inline=True)
def resize_float(x: float, *, target: ir.FloatType, rounding: str | None = None) -> float:
    if x != x:
        return x + x  # quiets a signalling NaN
    return round_directed(x, target, rounding) if rounding else x


def _power_of_two(scale: float) -> float:
    return rounder(ir.FloatType("f8E8M0FNU"))(scale)


@scalar(arith.ScalingExtF)
def scaling_extf(x: float, scale: float) -> float:
    return x * _power_of_two(scale)


@scalar(arith.ScalingTruncF)
def scaling_truncf(x: float, scale: float, *, target: ir.FloatType, rounding: str | None) -> float:
    return resize_float(x / _power_of_two(scale), target=target, rounding=rounding)


@scalar(arith.FPToSI)
def fptosi(x: float, *, target: ir.IntegerType) -> int | None:
    half = 1 << target.width >> 1
    return int(x) if -half - 1 < x < half else None


@scalar(arith.FPToUI)
def fptoui(x: float, *, target: ir.IntegerType) -> int | None:
    return int(x) if -1 < x < 1 << target.width else None


@scalar(arith.Bitcast)
def bitcast(x: Bits) -> Bits:
    return x
