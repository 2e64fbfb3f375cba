"""The functions whose obvious formula loses their result: `log1p`, `expm1` and `fpowi`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm, math
from irkit.dialects.llvm.intrinsics import FLOAT_BINARY, FLOAT_UNARY
from irkit.lowerings import near_zero
from irkit.lowerings.llvm.elementwise import require_native_floats, unroll
from irkit.lowerings.llvm.rewriter import lower_to_llvm
from irkit.rewrite import Declined, PatternSet, Rewrite

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.lowerings.llvm.rewriter import LLVMRewriter

patterns = PatternSet()

_MOST_CALLS = 1024
"""A vector with more lanes gets a formula."""

_OPERATIONS: dict[str, type[ir.Op]] = {
    "add": llvm.FAdd,
    "sub": llvm.FSub,
    "mul": llvm.FMul,
    "div": llvm.FDiv,
    "log": FLOAT_UNARY["log"],
    "exp": FLOAT_UNARY["exp"],
    "select": llvm.Select,
}


def _arithmetic(rewriter: LLVMRewriter, operation: str, *operands: ir.Value) -> ir.Value:
    if operation == "equal":
        return rewriter.emit(llvm.FCmp("oeq", *operands))
    return rewriter.emit(_OPERATIONS[operation].create(operands, [operands[-1].type]))


def _as_floats(value: ir.Value, element: ir.Type, rewriter: LLVMRewriter) -> ir.Value:
    """Floats, extended or rounded to another format."""
    if (old := ir.element_type(value.type)) is element:
        return value
    kind = llvm.FPExt if llvm.bit_width(old) < llvm.bit_width(element) else llvm.FPTrunc
    return rewriter.emit(kind(value, result_types=[ir.with_element(value.type, element)]))


def _at_least(narrowest: ir.FloatType, element: ir.Type) -> ir.Type:
    return narrowest if llvm.bit_width(element) < narrowest.width else element


@patterns.add(benefit=2)
def call_libm(op: math.Log1p | math.ExpM1, rewriter: LLVMRewriter) -> Rewrite:
    """log1p(x), expm1(x) -> a call of the C library's function for each lane"""
    return _call_for_each_lane(op, rewriter)


def _call_for_each_lane(op: ir.Op, rewriter: LLVMRewriter) -> Rewrite:
    require_native_floats(op)
    element = ir.element_type(written := op.operands[0].type)
    if isinstance(written, ir.VectorType) and (written.is_scalable or written.size > _MOST_CALLS):
        return Declined("it has too many lanes to make a call for each")
    if (wide := _at_least(ir.f32, element)) not in (ir.f32, ir.f64):
        return Declined(f"no function of C is sure to take '{element}'")
    name = op.name.removeprefix("math.") + "f" * (wide is ir.f32)
    if not rewriter.can_call(name, [wide], wide):
        return Declined(f"the module has a symbol '{name}' of its own")

    def call(x: ir.Value) -> ir.Value:
        (result,) = rewriter.call(name, _as_floats(x, wide, rewriter), result=wide).results
        return _as_floats(result, element, rewriter)

    def build(operands: Sequence[ir.Value], type: ir.Type) -> ir.Value:
        if not isinstance(type, ir.VectorType):
            return call(operands[0])
        row = rewriter.poison(type)
        for lane in [rewriter.integer(number, ir.i64) for number in range(type.size)]:
            result = call(rewriter.emit(llvm.ExtractElement(operands[0], lane)))
            row = rewriter.emit(llvm.InsertElement(row, result, lane))
        return row

    return unroll(rewriter, build)


_without_intrinsics = PatternSet()


@_without_intrinsics.add
def call_libm_too(
    op: math.Erf | math.Erfc | math.Cbrt | math.Asinh | math.Acosh | math.Atanh,
    rewriter: LLVMRewriter,
) -> Rewrite:
    """erf(x) and the like -> a call of the C library's function for each lane"""
    return _call_for_each_lane(op, rewriter)


def call_libm_for_the_rest(root: ir.Op) -> None:
    """For the functions that `convert-math-to-llvm` leaves, as MLIR's does."""
    lower_to_llvm(root, _without_intrinsics)


@patterns.add
def correct_for_rounding(op: math.Log1p | math.ExpM1, rewriter: LLVMRewriter) -> Rewrite:
    """log1p(x) -> log(u) * x / (u - 1), where u = 1 + x; and likewise for expm1"""
    require_native_floats(op)
    formula = near_zero.log1p if isinstance(op, math.Log1p) else near_zero.expm1
    element = ir.element_type(op.input.type)

    def build(operands: Sequence[ir.Value], _: ir.Type) -> ir.Value:
        x = _as_floats(operands[0], _at_least(ir.f32, element), rewriter)
        result = formula(x, rewriter.filled(1, x.type), partial(_arithmetic, rewriter))
        return _as_floats(result, element, rewriter)

    return unroll(rewriter, build)


@patterns.add
def raise_in_double(op: math.FPowI, rewriter: LLVMRewriter) -> Rewrite:
    """fpowi(x, n) -> pow(|x|, n) in double precision, with the sign of x if n is odd"""
    require_native_floats(op)
    element, emit = ir.element_type(op.lhs.type), rewriter.emit

    def build(operands: Sequence[ir.Value], type: ir.Type) -> ir.Value:
        x, n = _as_floats(operands[0], _at_least(ir.f64, element), rewriter), operands[1]
        size = emit(FLOAT_UNARY["fabs"].create([x], [x.type]))
        power = emit(llvm.SIToFP(n, result_types=[x.type]))
        size = emit(FLOAT_BINARY["pow"].create([size, power], [x.type]))
        signed = emit(FLOAT_BINARY["copysign"].create([size, x], [x.type]))
        result = emit(llvm.Select(rewriter.resized(n, ir.with_element(type, ir.i1)), signed, size))
        # Not every runtime library rounds a double straight to 16 bits.
        result = _as_floats(result, _at_least(ir.f32, element), rewriter)
        return _as_floats(result, element, rewriter)

    return unroll(rewriter, build)
