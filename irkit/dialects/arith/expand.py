"""Spells the ops that most targets lack with those that they have."""

from __future__ import annotations

from irkit import ir
from irkit.define import scalar_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import filled, width_of
from irkit.rewrite import Decline, PatternSet, Rewrite, Rewriter, Target, convert, define_pass

patterns = PatternSet()

_SCALE = ir.FloatType("f8E8M0FNU")
_Extremum = arith.MaxSI | arith.MaxUI | arith.MinSI | arith.MinUI


def _require_static(value: ir.Value) -> None:
    if filled(value, 0) is None:
        raise Decline(f"'{value.type}' has no constants, since its shape is not static")


def _constants(like: ir.Value, rewriter: Rewriter, *numbers: int) -> list[ir.Value]:
    return [rewriter.emit(arith.Constant.of(like.type, number)) for number in numbers]


def _cast(kind: type[ir.Op], value: ir.Value, element: ir.Type, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(kind.create([value], [ir.with_element(value.type, element)]))


@patterns.add
def expand_ceildivui(op: arith.CeilDivUI, rewriter: Rewriter) -> Rewrite:
    """ceildivui(a, b) -> a == 0 ? 0 : (a - 1) / b + 1"""
    _require_static(op.result)
    emit = rewriter.emit
    (zero,) = _constants(op.result, rewriter, 0)
    is_zero = emit(arith.CmpI("eq", op.lhs, zero))
    (one,) = _constants(op.result, rewriter, 1)
    quotient = emit(arith.DivUI(emit(arith.SubI(op.lhs, one)), op.rhs))
    return arith.Select(is_zero, zero, emit(arith.AddI(quotient, one)))


def _divide(op: arith.SignedDivision, rewriter: Rewriter) -> tuple[ir.Value, ir.Value]:
    """The quotient rounded towards zero, and whether it is inexact."""
    quotient = rewriter.emit(arith.DivSI(op.lhs, op.rhs))
    product = rewriter.emit(arith.MulI(quotient, op.rhs))
    return quotient, rewriter.emit(arith.CmpI("ne", op.lhs, product))


def _compare_signs(op: ir.Op, predicate: str, zero: ir.Value, rewriter: Rewriter) -> ir.Value:
    lhs, rhs = (rewriter.emit(arith.CmpI("slt", operand, zero)) for operand in op.operands)
    return rewriter.emit(arith.CmpI(predicate, lhs, rhs))


@patterns.add
def expand_ceildivsi(op: arith.CeilDivSI, rewriter: Rewriter) -> Rewrite:
    """ceildivsi(a, b) -> a / b, plus 1 if that is inexact and the signs agree"""
    _require_static(op.result)
    zero, one = _constants(op.result, rewriter, 0, 1)
    quotient, is_inexact = _divide(op, rewriter)
    is_low = rewriter.emit(arith.AndI(is_inexact, _compare_signs(op, "eq", zero, rewriter)))
    return arith.Select(is_low, arith.AddI(quotient, one).result, quotient)


@patterns.add
def expand_floordivsi(op: arith.FloorDivSI, rewriter: Rewriter) -> Rewrite:
    """floordivsi(a, b) -> a / b, minus 1 if that is inexact and the signs differ"""
    _require_static(op.result)
    quotient, is_inexact = _divide(op, rewriter)
    (zero,) = _constants(op.result, rewriter, 0)
    is_high = rewriter.emit(arith.AndI(is_inexact, _compare_signs(op, "ne", zero, rewriter)))
    (minus_one,) = _constants(op.result, rewriter, -1)
    return arith.Select(is_high, arith.AddI(quotient, minus_one).result, quotient)


@patterns.add
def expand_extremum(op: _Extremum, rewriter: Rewriter) -> Rewrite:
    """max(a, b) -> a > b ? a : b, min(a, b) -> a < b ? a : b"""
    sign = "s" if isinstance(op, arith.MaxSI | arith.MinSI) else "u"
    relation = "gt" if isinstance(op, arith.MaxSI | arith.MaxUI) else "lt"
    return arith.Select(arith.CmpI(sign + relation, op.lhs, op.rhs).result, op.lhs, op.rhs)


def _zeros_may_tie(op: arith.FloatBinary) -> bool:
    if "nsz" in op.fastmath or ir.element_type(op.result.type) is _SCALE:
        return False
    return not any(scalar and scalar.value for scalar in map(scalar_of, op.operands))


@patterns.add
def expand_float_extremum(op: arith.MaximumF | arith.MinimumF, rewriter: Rewriter) -> Rewrite:
    """maximumf(a, b) -> isnan(b) ? b : (a > b or isnan(a)) ? a : b, and +0.0 beats -0.0"""
    emit, (a, b), is_max = rewriter.emit, op.operands, isinstance(op, arith.MaximumF)
    if may_tie := _zeros_may_tie(op):
        _require_static(a)
    wins = emit(arith.CmpF("ugt" if is_max else "ult", a, b))
    if may_tie:
        bits = _cast(arith.Bitcast, a, ir.IntegerType(width_of(a)), rewriter)
        has_sign = emit(
            arith.CmpI("sge" if is_max else "slt", bits, *_constants(bits, rewriter, 0))
        )
        wins = emit(arith.OrI(wins, emit(arith.AndI(emit(arith.CmpF("oeq", a, b)), has_sign))))
    best = emit(arith.Select(wins, a, b))
    return arith.Select(emit(arith.CmpF("uno", b, b)), b, best)


@patterns.add
def expand_number_extremum(op: arith.MaxNumF | arith.MinNumF, rewriter: Rewriter) -> Rewrite:
    """maxnumf(a, b) -> isnan(a) ? b : (a > b or isnan(b)) ? a : b"""
    emit, (a, b) = rewriter.emit, op.operands
    wins = emit(arith.CmpF("ugt" if isinstance(op, arith.MaxNumF) else "ult", a, b))
    best = emit(arith.Select(wins, a, b))
    return arith.Select(emit(arith.CmpF("uno", a, a)), b, best)


def _power_of_two(op: arith.Scaled, type: ir.Type, rewriter: Rewriter) -> ir.Value:
    """The op's scale, reduced to its exponent, as a value of `type`."""
    scale, flags = op.scale, op.fastmath
    if width_of(scale) >= 16:
        narrow = ir.with_element(scale.type, _SCALE)
        scale = rewriter.emit(arith.TruncF(scale, fastmath=flags, result_types=[narrow]))
    elif ir.element_type(scale.type) is not _SCALE:
        raise Decline(f"a scale of type '{scale.type}' cannot be converted to '{_SCALE}'")
    return rewriter.emit(arith.ExtF(scale, fastmath=flags, result_types=[type]))


@patterns.add
def expand_scaling_extf(op: arith.ScalingExtF, rewriter: Rewriter) -> Rewrite:
    """scaling_extf(x, scale) -> extf(x) * extf(scale)"""
    factor = _power_of_two(op, op.result.type, rewriter)
    wide = arith.ExtF(op.input, fastmath=op.fastmath, result_types=[op.result.type])
    return arith.MulF(wide.result, factor, op.fastmath or ())


@patterns.add
def expand_scaling_truncf(op: arith.ScalingTruncF, rewriter: Rewriter) -> Rewrite:
    """scaling_truncf(x, scale) -> truncf(x / extf(scale))"""
    scaled = arith.DivF(op.input, _power_of_two(op, op.input.type, rewriter), op.fastmath or ())
    return arith.TruncF(
        scaled.result, fastmath=op.fastmath, rounding=op.rounding, result_types=[op.result.type]
    )


@patterns.add
def expand_bf16_extension(op: arith.ExtF, rewriter: Rewriter) -> Rewrite:
    """extf(x : bf16 to f32) -> the bits of x, shifted left by 16"""
    _require_static(op.result)
    bits = _cast(arith.ExtUI, _cast(arith.Bitcast, op.input, ir.i16, rewriter), ir.i32, rewriter)
    shifted = rewriter.emit(arith.ShLI(bits, _constants(bits, rewriter, 16)[0]))
    return _cast(arith.Bitcast, shifted, ir.f32, rewriter)


@patterns.add
def expand_bf16_truncation(op: arith.TruncF, rewriter: Rewriter) -> Rewrite:
    """truncf(x : f32 to bf16) -> the high 16 bits of x, rounded to nearest even"""
    if op.rounding is not None:
        raise Decline("only the default rounding is expanded")
    _require_static(op.result)
    emit, x = rewriter.emit, op.input
    is_nan = emit(arith.CmpF("une", x, x))
    almost_half, nan, sixteen, one = (
        emit(arith.Constant.of(ir.with_element(x.type, element), number))
        for element, number in ((ir.i32, 0x7FFF), (ir.i16, 0x7FC0), (ir.i32, 16), (ir.i32, 1))
    )
    bits = _cast(arith.Bitcast, x, ir.i32, rewriter)
    is_odd = emit(arith.AndI(emit(arith.ShRUI(bits, sixteen)), one))
    rounded = emit(arith.AddI(bits, emit(arith.AddI(is_odd, almost_half))))
    high = _cast(arith.TruncI, emit(arith.ShRUI(rounded, sixteen)), ir.i16, rewriter)
    return _cast(arith.Bitcast, emit(arith.Select(is_nan, nan, high)), ir.bf16, rewriter)


def _keeps_clear_of_bf16(op: arith.FloatResize) -> bool:
    return {ir.element_type(op.input.type), ir.element_type(op.result.type)} != {ir.bf16, ir.f32}


@define_pass("arith-expand")
def expand_arithmetic(
    op: ir.Op,
    *,
    include_bf16: bool = False,
    include_f8e8m0: bool = False,
    include_f4e2m1: bool = False,
) -> None:
    """Expand rounding divisions, minima, maxima and scaled casts into simpler arithmetic."""
    if include_f8e8m0 or include_f4e2m1:
        raise ir.Error("arith-expand does not support include-f8e8m0 or include-f4e2m1")
    expanded = (
        *(arith.CeilDivSI, arith.CeilDivUI, arith.FloorDivSI, arith.Scaled),
        *(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI),
        *(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF),
    )
    target = Target(legal=("arith", "vector"), illegal=expanded)
    for cast in (arith.ExtF, arith.TruncF) if include_bf16 else ():
        target.legal_if(cast, _keeps_clear_of_bf16)
    convert(op, patterns, target)
