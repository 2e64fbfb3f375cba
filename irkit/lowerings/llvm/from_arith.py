"""Arithmetic becomes LLVM's instructions and intrinsics."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import arith, llvm
from irkit.dialects.arith import expand
from irkit.dialects.llvm import intrinsics
from irkit.ir.op import Attributes
from irkit.ir.types import MAX_INTEGER_WIDTH
from irkit.lowerings.llvm.elementwise import (
    add_one_to_one,
    flat_type,
    require_native_floats,
    unroll,
)
from irkit.lowerings.llvm.rewriter import Extension, LLVMRewriter, lower_to_llvm
from irkit.lowerings.llvm.types import LLVMTypes
from irkit.rewrite import Declined, PatternSet, Rewrite, Target, convert, define_pass
from irkit.rewrite.folding import try_folds

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()

_ONE_TO_ONE: dict[type[ir.Op], type[ir.Op]] = {
    arith.AddF: llvm.FAdd,
    arith.AddI: llvm.Add,
    arith.AndI: llvm.And,
    arith.DivF: llvm.FDiv,
    arith.DivSI: llvm.SDiv,
    arith.DivUI: llvm.UDiv,
    arith.ExtF: llvm.FPExt,
    arith.ExtSI: llvm.SExt,
    arith.ExtUI: llvm.ZExt,
    arith.FPToSI: llvm.FPToSI,
    arith.FPToUI: llvm.FPToUI,
    arith.MaximumF: intrinsics.FLOAT_BINARY["maximum"],
    arith.MaxNumF: intrinsics.FLOAT_BINARY["maxnum"],
    arith.MaxSI: intrinsics.INTEGER_BINARY["smax"],
    arith.MaxUI: intrinsics.INTEGER_BINARY["umax"],
    arith.MinimumF: intrinsics.FLOAT_BINARY["minimum"],
    arith.MinNumF: intrinsics.FLOAT_BINARY["minnum"],
    arith.MinSI: intrinsics.INTEGER_BINARY["smin"],
    arith.MinUI: intrinsics.INTEGER_BINARY["umin"],
    arith.MulF: llvm.FMul,
    arith.MulI: llvm.Mul,
    arith.NegF: llvm.FNeg,
    arith.OrI: llvm.Or,
    arith.RemF: llvm.FRem,
    arith.RemSI: llvm.SRem,
    arith.RemUI: llvm.URem,
    arith.ShLI: llvm.Shl,
    arith.ShRSI: llvm.AShr,
    arith.ShRUI: llvm.LShr,
    arith.SIToFP: llvm.SIToFP,
    arith.SubF: llvm.FSub,
    arith.SubI: llvm.Sub,
    arith.TruncF: llvm.FPTrunc,
    arith.TruncI: llvm.Trunc,
    arith.UIToFP: llvm.UIToFP,
    arith.XOrI: llvm.XOr,
}
for _source, _target in _ONE_TO_ONE.items():
    add_one_to_one(patterns, _source, _target)
add_one_to_one(patterns, arith.Bitcast, llvm.Bitcast, computes=False)
add_one_to_one(patterns, arith.Select, llvm.Select, computes=False)

_ROUNDING = {
    "to_nearest_even": "tonearest",
    "downward": "downward",
    "upward": "upward",
    "toward_zero": "towardzero",
    "to_nearest_away": "tonearestaway",
}


@patterns.add
def lower_constant(op: arith.Constant, rewriter: LLVMRewriter) -> Rewrite:
    """arith.constant c -> llvm.mlir.constant(c)"""
    return llvm.Constant.create((), rewriter.result_types, op.attributes)


def _may_hold(value: ir.Value, negative: int) -> bool:
    """Whether some lane of a converted value may be this number."""
    if value.op is not None and value.op.name == "llvm.intr.smax":
        floors = [integer_of(operand) for operand in value.op.operands]
        return all(floor is None or floor <= negative for floor in floors)
    if isinstance(known := constant_of(value), ir.DenseElementsAttr):
        return negative in known.data
    return integer_of(value) in (None, negative)


@patterns.add(benefit=2)
def lower_remsi_by_minus_one(op: arith.RemSI, rewriter: LLVMRewriter) -> Rewrite:
    """remsi x, y -> srem (y == -1 ? 0 : x), y, since the least integer would trap"""
    least = -1 << llvm.bit_width(rewriter.type(ir.element_type(op.result.type))) - 1
    lhs, rhs = rewriter.operands
    if not (_may_hold(lhs, least) and _may_hold(rhs, -1)) or (lhs is rhs and least != -1):
        return Declined("it cannot divide the least integer by -1")

    def build(sides: Sequence[ir.Value], type: ir.Type) -> ir.Value:
        is_minus_one = rewriter.emit(llvm.ICmp("eq", sides[1], rewriter.filled(-1, type)))
        dividend = rewriter.emit(llvm.Select(is_minus_one, rewriter.filled(0, type), sides[0]))
        return rewriter.emit(llvm.SRem(dividend, sides[1]))

    return unroll(rewriter, build)


@cache
def _predicate(name: str) -> Attributes:
    stored = llvm.ICmp.declaration.fields["predicate"].kind.store(name)
    assert stored is not None
    return Attributes(predicate=stored)


@patterns.add
def lower_cmpi(op: arith.CmpI, rewriter: LLVMRewriter) -> Rewrite:
    """arith.cmpi p, x, y -> llvm.icmp p x, y"""
    test = _predicate(op.predicate)
    return unroll(
        rewriter, lambda sides, type: rewriter.emit(llvm.ICmp.create(sides, [type], test))
    )


@patterns.add
def lower_cmpf(op: arith.CmpF, rewriter: LLVMRewriter) -> Rewrite:
    """arith.cmpf p, x, y -> llvm.fcmp p x, y"""
    require_native_floats(op)
    predicate = "_" * (op.predicate in ("false", "true")) + op.predicate
    return unroll(
        rewriter,
        lambda sides, _: rewriter.emit(llvm.FCmp(predicate, *sides, fastmath=op.fastmath)),
    )


@patterns.add(benefit=2)
def lower_rounded_truncf(op: arith.TruncF, rewriter: LLVMRewriter) -> Rewrite:
    """arith.truncf x mode -> llvm.intr.experimental.constrained.fptrunc x mode"""
    if op.rounding is None:
        return Declined("it has no rounding mode")
    require_native_floats(op)
    truncate = intrinsics.CONSTRAINED_ROUNDING["experimental.constrained.fptrunc"]
    mode = _ROUNDING[op.rounding]
    return unroll(
        rewriter,
        lambda x, type: rewriter.emit(truncate(x[0], mode, "ignore", result_types=[type])),
    )


@patterns.add(benefit=2)
def drop_cast(op: arith.Bitcast | arith.IndexConversion, rewriter: LLVMRewriter) -> Rewrite:
    """cast(x) -> x, where both types become the same one"""
    if rewriter.type(op.input.type) is not rewriter.type(op.result.type):
        return Declined("the types still differ")
    if _resizes_elements(op, rewriter):
        return Declined("the elements in memory have different widths")
    return rewriter.operands


def _resizes_elements(op: ir.Op, rewriter: LLVMRewriter) -> bool:
    source, target = (rewriter.type(ir.element_type(v.type)) for v in (*op.operands, *op.results))
    return llvm.bit_width(source) != llvm.bit_width(target)


@patterns.add
def lower_index_cast(op: arith.IndexConversion, rewriter: LLVMRewriter) -> Rewrite:
    """index_cast x -> trunc x, or sext x; index_castui x -> trunc x, or zext x"""
    if isinstance(op.input.type, ir.BaseMemRefType):
        return Declined("it casts a memref")
    extend: Extension = llvm.SExt if isinstance(op, arith.IndexCast) else llvm.ZExt
    return unroll(rewriter, lambda x, type: rewriter.resized(x[0], type, extend))


@patterns.add
def lower_addui_extended(op: arith.AddUIExtended, rewriter: LLVMRewriter) -> Rewrite:
    """addui_extended x, y -> the two members of llvm.intr.uadd.with.overflow x, y"""
    pair = llvm.StructType(tuple([flat_type(result, rewriter) for result in op.results]))
    add = intrinsics.WITH_OVERFLOW["uadd.with.overflow"]
    return rewriter.members(rewriter.emit(add(*rewriter.operands, result_types=[pair])))


@patterns.add
def lower_mul_extended(op: arith.ExtendedMultiplication, rewriter: LLVMRewriter) -> Rewrite:
    """mul_extended x, y -> p = ext(x) * ext(y); trunc(p), trunc(p >> width)"""
    narrow = flat_type(op.low, rewriter)
    width = llvm.bit_width(ir.element_type(narrow))
    if 2 * width > MAX_INTEGER_WIDTH:
        return Declined("no integer type can hold the product")
    wide = ir.with_element(narrow, ir.IntegerType(2 * width))
    extend: Extension = llvm.SExt if isinstance(op, arith.MulSIExtended) else llvm.ZExt
    lhs, rhs = (rewriter.resized(factor, wide, extend) for factor in rewriter.operands)
    product = rewriter.emit(llvm.Mul(lhs, rhs))
    low = rewriter.resized(product, narrow)
    high = rewriter.emit(llvm.LShr(product, rewriter.filled(width, wide)))
    return low, rewriter.resized(high, narrow)


def expand_rounded_divisions(root: ir.Op) -> None:
    """LLVM only divides towards zero.

    This comes before the lowering, so that the new ops can fold with constants that are still ops
    of `arith`.
    """
    kinds, types = (arith.CeilDivSI, arith.CeilDivUI, arith.FloorDivSI), LLVMTypes()
    divisions = [
        op
        for op in root.walk()
        if type(op) in kinds and types.convert(op.results[0].type) and not try_folds(op)
    ]
    convert(root, expand.patterns, Target(illegal=kinds, others=True), order=divisions)


@define_pass("convert-arith-to-llvm", toward="llvm")
def convert_arith_to_llvm(op: ir.Op, *, index_bitwidth: int = 0) -> None:
    """Turn `arith` ops on scalars and vectors into `llvm` ops."""
    expand_rounded_divisions(op)
    lower_to_llvm(op, patterns, index_bitwidth)
