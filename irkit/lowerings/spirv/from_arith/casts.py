"""Conversions, several of which vanish when both types become the same one."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, spirv
from irkit.dialects.spirv.counterparts import ROUNDING_MODES
from irkit.lowerings.spirv.rewriter import SpirvRewriter, width_of
from irkit.rewrite import Declined, PatternSet, Rewrite

patterns = PatternSet()

_UNSIGNED = arith.ExtUI, arith.IndexCastUI, arith.UIToFP


@patterns.add(benefit=3)
def drop_cast(
    op: arith.IndexConversion | arith.ExtF | arith.TruncF, rewriter: SpirvRewriter
) -> Rewrite:
    """cast(x) -> x, where both types become the same one"""
    source, target = op.input.type, op.result.type
    if rewriter.type(source) is not rewriter.type(target):
        return Declined("the types still differ")
    if rewriter.is_widened(source) or isinstance(source, ir.MemRefType | ir.TensorType):
        return Declined("the elements have bits to spare")
    if not isinstance(op, arith.IndexConversion) and 8 in (width_of(source), width_of(target)):
        return Declined("the floats are held as their bits")
    return rewriter.operands


@patterns.add(benefit=2)
def widen_bool(
    op: arith.IntegerResize | arith.IndexConversion | arith.IntegerToFloat, rewriter: SpirvRewriter
) -> Rewrite:
    """cast(p : i1) -> p ? 1 : 0, or p ? -1 : 0 if the cast is signed"""
    if ir.element_type(op.input.type) is not ir.i1:
        return Declined("its operand is not a boolean")
    (value,) = rewriter.numbers()
    return rewriter.from_bool(value, rewriter.result_types[0], not isinstance(op, _UNSIGNED))


@patterns.add(benefit=2)
def narrow_to_bool(op: arith.TruncI | arith.IndexConversion, rewriter: SpirvRewriter) -> Rewrite:
    """cast(x) : i1 -> x & 1 == 1 ? true : false"""
    if ir.element_type(op.result.type) is not ir.i1:
        return Declined("its result is not a boolean")
    (value,) = rewriter.numbers()
    one = rewriter.filled(1, value.type)
    is_odd = rewriter.make(spirv.IEqual, rewriter.make(spirv.BitwiseAnd, value, one), one)
    return rewriter.from_bool(is_odd, is_odd.type)


@patterns.add
def resize_integer(
    op: arith.IntegerResize | arith.IndexConversion, rewriter: SpirvRewriter
) -> Rewrite:
    """cast(x) -> SConvert(x) or UConvert(x), or masks and shifts within one word"""
    (value,), (type,) = rewriter.numbers(), rewriter.result_types
    is_signed = not isinstance(op, _UNSIGNED)
    if isinstance(op, arith.TruncI):
        if value.type is type:
            return rewriter.low_bits(value, width_of(op.result.type))
    elif rewriter.is_widened(op.input.type):
        extend = rewriter.sign_extended if is_signed else rewriter.low_bits
        value = extend(value, width_of(op.input.type))
    if value.type is type:
        return value
    return rewriter.make(spirv.SConvert if is_signed else spirv.UConvert, value, to=type)


@patterns.add
def convert_to_float(op: arith.IntegerToFloat, rewriter: SpirvRewriter) -> Rewrite:
    """sitofp(x) -> ConvertSToF(x), and uitofp(x) -> ConvertUToF(x)"""
    rewriter.numbers()
    is_signed = isinstance(op, arith.SIToFP)
    kind = spirv.ConvertSToF if is_signed else spirv.ConvertUToF
    return rewriter.make(kind, rewriter.extended(op.input, is_signed), to=rewriter.result_types[0])


@patterns.add
def convert_to_integer(op: arith.FloatToInteger, rewriter: SpirvRewriter) -> Rewrite:
    """fptosi(x) -> ConvertFToS(x), and fptoui(x) -> ConvertFToU(x)"""
    if ir.element_type(op.result.type) is ir.i1:
        return Declined("SPIR-V does not convert floats to booleans")
    kind = spirv.ConvertFToS if isinstance(op, arith.FPToSI) else spirv.ConvertFToU
    return kind.create(rewriter.numbers(), rewriter.result_types)


@patterns.add
def resize_float(op: arith.ExtF | arith.TruncF, rewriter: SpirvRewriter) -> Rewrite:
    """extf(x) and truncf(x) -> FConvert(x)"""
    (value,), (type,) = rewriter.checked(), rewriter.result_types
    if not all(isinstance(ir.element_type(t), ir.FloatType) for t in (value.type, type)):
        return Declined("the target does not have both types as floats")
    if width_of(value.type) == width_of(type):
        return Declined("both types become floats of one width")
    rounding = op.rounding if isinstance(op, arith.TruncF) else None
    if rounding is None:
        return rewriter.make(spirv.FConvert, value, to=type)
    if rounding not in ROUNDING_MODES:
        return Declined(f"SPIR-V has no rounding mode for {rounding}")
    mode = spirv.enums.FPRoundingMode(ROUNDING_MODES[rounding])
    return spirv.FConvert.create([value], [type], {"fp_rounding_mode": mode})


def _keeps_bits(type: ir.Type, rewriter: SpirvRewriter) -> bool:
    """Whether a scalar or a vector has the same bits once it is converted."""
    if isinstance(type, ir.TensorType | ir.BaseMemRefType):
        return False
    return width_of(type) == width_of(rewriter.type(type))


@patterns.add(root=arith.Bitcast)
def lower_bitcast(op: ir.Op, rewriter: SpirvRewriter) -> Rewrite:
    """bitcast x -> spirv.Bitcast x"""
    (value,), (type,) = rewriter.checked(), rewriter.result_types
    for written in op.operands[0].type, op.results[0].type:
        if not _keeps_bits(written, rewriter) or ir.element_type(written) is ir.i1:
            return Declined(f"the target does not hold '{written}' in the same bits")
    return value if value.type is type else rewriter.make(spirv.Bitcast, value, to=type)
