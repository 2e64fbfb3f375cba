"""Mathematical functions become LLVM's intrinsics, where it has them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm, math
from irkit.dialects.llvm import intrinsics
from irkit.dialects.llvm.intrinsics import FLOAT_BINARY, FLOAT_UNARY
from irkit.lowerings.llvm import precise_math
from irkit.lowerings.llvm.elementwise import (
    add_one_to_one,
    flat_type,
    llvm_attributes,
    require_native_floats,
    unroll,
)
from irkit.lowerings.llvm.rewriter import LLVMRewriter, Options, lower_to_llvm
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, define_pass

if TYPE_CHECKING:
    from collections.abc import Callable

patterns = PatternSet(precise_math.patterns)

_ONE_TO_ONE: dict[type[ir.Op], type[ir.Op]] = {
    math.AbsF: FLOAT_UNARY["fabs"],
    math.Acos: FLOAT_UNARY["acos"],
    math.Asin: FLOAT_UNARY["asin"],
    math.Atan: FLOAT_UNARY["atan"],
    math.Atan2: FLOAT_BINARY["atan2"],
    math.Ceil: FLOAT_UNARY["ceil"],
    math.CopySign: FLOAT_BINARY["copysign"],
    math.Cos: FLOAT_UNARY["cos"],
    math.Cosh: FLOAT_UNARY["cosh"],
    math.CtPop: intrinsics.INTEGER_UNARY["ctpop"],
    math.Exp: FLOAT_UNARY["exp"],
    math.Exp2: FLOAT_UNARY["exp2"],
    math.Floor: FLOAT_UNARY["floor"],
    math.Fma: intrinsics.MULTIPLY_ADD["fma"],
    math.Log: FLOAT_UNARY["log"],
    math.Log10: FLOAT_UNARY["log10"],
    math.Log2: FLOAT_UNARY["log2"],
    math.PowF: FLOAT_BINARY["pow"],
    math.Round: FLOAT_UNARY["round"],
    math.RoundEven: FLOAT_UNARY["roundeven"],
    math.Sin: FLOAT_UNARY["sin"],
    math.Sinh: FLOAT_UNARY["sinh"],
    math.Sqrt: FLOAT_UNARY["sqrt"],
    math.Tan: FLOAT_UNARY["tan"],
    math.Tanh: FLOAT_UNARY["tanh"],
    math.Trunc: FLOAT_UNARY["trunc"],
}
for _source, _target in _ONE_TO_ONE.items():
    add_one_to_one(patterns, _source, _target)

_NAN_CLASSES, _FINITE_CLASSES = 0b0000000011, 0b0111111000
"""As bits of `llvm.is.fpclass`."""


def _like_root(rewriter: LLVMRewriter, kind: type[ir.Op], *operands: ir.Value) -> ir.Value:
    """Emit an op with the root's fast-math flags, and the type of its own first operand."""
    attributes = llvm_attributes(rewriter.root, kind)
    return rewriter.emit(kind.create(operands, [operands[0].type], attributes))


def _formula(rewriter: LLVMRewriter, build: Callable[[ir.Value, ir.Value], ir.Value]) -> ir.Value:
    """Lower a function of a float to `build(x, 1.0)`."""
    require_native_floats(rewriter.root)
    return unroll(rewriter, lambda x, type: build(x[0], rewriter.filled(1, type)))


def _require_leave_to_approximate(op: math.Log1p | math.ExpM1, rewriter: LLVMRewriter) -> None:
    if not (rewriter.options.approximate_log1p or "afn" in op.fastmath):
        raise Decline("that loses precision near zero, and neither afn nor approximate-log1p is on")


@patterns.add(benefit=3)
def lower_expm1(op: math.ExpM1, rewriter: LLVMRewriter) -> Rewrite:
    """expm1(x) -> exp(x) - 1"""
    _require_leave_to_approximate(op, rewriter)

    def build(x: ir.Value, one: ir.Value) -> ir.Value:
        return _like_root(rewriter, llvm.FSub, _like_root(rewriter, FLOAT_UNARY["exp"], x), one)

    return _formula(rewriter, build)


@patterns.add(benefit=3)
def lower_log1p(op: math.Log1p, rewriter: LLVMRewriter) -> Rewrite:
    """log1p(x) -> log(1 + x)"""
    _require_leave_to_approximate(op, rewriter)

    def build(x: ir.Value, one: ir.Value) -> ir.Value:
        return _like_root(rewriter, FLOAT_UNARY["log"], _like_root(rewriter, llvm.FAdd, one, x))

    return _formula(rewriter, build)


@patterns.add
def lower_rsqrt(op: math.Rsqrt, rewriter: LLVMRewriter) -> Rewrite:
    """rsqrt(x) -> 1 / sqrt(x)"""

    def build(x: ir.Value, one: ir.Value) -> ir.Value:
        return _like_root(rewriter, llvm.FDiv, one, _like_root(rewriter, FLOAT_UNARY["sqrt"], x))

    return _formula(rewriter, build)


@patterns.add(benefit=2)
def lower_fpowi(op: math.FPowI, rewriter: LLVMRewriter) -> Rewrite:
    """math.fpowi x, n -> llvm.intr.powi x, n"""
    if "afn" not in op.fastmath:
        return Declined("that rounds after each multiplication, and afn is not on")
    if op.rhs.type is not ir.i32:
        return Declined("LLVM takes one 'i32' as the exponent")
    require_native_floats(op)
    return _like_root(rewriter, intrinsics.FLOAT_WITH_EXPONENT["powi"], *rewriter.operands)


@patterns.add
def lower_sincos(op: math.SinCos, rewriter: LLVMRewriter) -> Rewrite:
    """math.sincos x -> the two members of llvm.intr.sincos x"""
    require_native_floats(op)
    pair = llvm.StructType((flat_type(op.input, rewriter),) * 2)
    attributes = llvm_attributes(op, intrinsics.Sincos)
    return rewriter.members(
        rewriter.emit(intrinsics.Sincos.create(rewriter.operands, [pair], attributes))
    )


@patterns.add
def lower_classification(op: math.IsNaN | math.IsFinite, rewriter: LLVMRewriter) -> Rewrite:
    """isnan(x), isfinite(x) -> llvm.intr.is.fpclass x, classes"""
    require_native_floats(op)
    classes = _NAN_CLASSES if isinstance(op, math.IsNaN) else _FINITE_CLASSES
    return unroll(
        rewriter,
        lambda x, type: rewriter.emit(intrinsics.IsFPClass(x[0], classes, result_types=[type])),
    )


@patterns.add
def lower_absi(op: math.AbsI, rewriter: LLVMRewriter) -> Rewrite:
    """math.absi x -> llvm.intr.abs x, which is to wrap at the least integer"""
    return unroll(
        rewriter, lambda x, type: rewriter.emit(intrinsics.Abs(x[0], False, result_types=[type]))
    )


@patterns.add
def lower_count_zeros(
    op: math.CountLeadingZeros | math.CountTrailingZeros, rewriter: LLVMRewriter
) -> Rewrite:
    """ctlz(x), cttz(x) -> the intrinsic of that name, which is to be defined at zero"""
    count = intrinsics.COUNT_ZEROS[op.name.removeprefix("math.")]
    return unroll(rewriter, lambda x, _: rewriter.emit(count(x[0], False)))


@define_pass("convert-math-to-llvm", toward="llvm")
def convert_math_to_llvm(op: ir.Op, *, approximate_log1p: bool = False) -> None:
    """Turn `math` ops into LLVM's intrinsics or calls of C's functions. The others stay."""
    lower_to_llvm(op, patterns, options=Options(approximate_log1p=approximate_log1p))
