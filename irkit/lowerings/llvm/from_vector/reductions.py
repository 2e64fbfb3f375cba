"""Reductions of 1-D vectors, with and without a mask."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, llvm, vector
from irkit.dialects.arith.semantics import neutral
from irkit.dialects.llvm import intrinsics
from irkit.dialects.vector.lowering.building import require_unmasked
from irkit.dialects.vector.shapes import vector_type
from irkit.lowerings.llvm.elementwise import require_native_floats
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.lowerings.llvm.rewriter import LLVMRewriter

patterns = PatternSet()
reassociation = PatternSet()

_LLVM_NAMES = {
    "minui": "umin",
    "minsi": "smin",
    "maxui": "umax",
    "maxsi": "smax",
    "minnumf": "fmin",
    "maxnumf": "fmax",
    "minimumf": "fminimum",
    "maximumf": "fmaximum",
}
_INTEGER_OPS: dict[str, Callable[[ir.Value, ir.Value], ir.Op]] = {
    "add": llvm.Add,
    "mul": llvm.Mul,
    "and": llvm.And,
    "or": llvm.Or,
    "xor": llvm.XOr,
}
_KEEPS_LEFT_IF = {"minui": "ule", "minsi": "sle", "maxui": "uge", "maxsi": "sge"}


def _intrinsic_name(op: vector.Reduction) -> str:
    prefix = "f" if isinstance(op.result.type, ir.FloatType) else ""
    return _LLVM_NAMES.get(op.kind, prefix + op.kind)


def _neutral(kind: str, type: ir.Type) -> llvm.Constant:
    """The scalar that leaves any other as it is when the two are combined."""
    assert isinstance(type, ir.IntegerType | ir.FloatType)
    # MLIR 22 takes finite numbers for `minimumf` and `maximumf`, and so gets wrong results.
    return llvm.Constant.of(-math.nan if kind == "minnumf" else neutral(kind, type), type)


def _start(op: vector.Reduction, rewriter: LLVMRewriter) -> ir.Value:
    if op.acc is not None:
        return rewriter.converted(op.acc)
    return rewriter.emit(_neutral(op.kind, rewriter.type(op.result.type)))


def _reduce(op: vector.Reduction, source: ir.Value, rewriter: LLVMRewriter) -> ir.Value:
    name, types = f"vector.reduce.{_intrinsic_name(op)}", [rewriter.type(op.result.type)]
    if ordered := intrinsics.ORDERED_REDUCTION.get(name):
        start = _start(op, rewriter)
        return rewriter.emit(ordered(start, source, fastmath=op.fastmath, result_types=types))
    if extreme := intrinsics.FLOAT_REDUCTION.get(name):
        result = rewriter.emit(extreme(source, fastmath=op.fastmath, result_types=types))
    else:
        result = rewriter.emit(intrinsics.INTEGER_REDUCTION[name](source, result_types=types))
    if op.acc is None:
        return result
    return rewriter.emit(_accumulate(op.kind, rewriter.converted(op.acc), result, rewriter))


def _accumulate(kind: str, acc: ir.Value, result: ir.Value, rewriter: LLVMRewriter) -> ir.Op:
    if kind in _INTEGER_OPS:
        return _INTEGER_OPS[kind](acc, result)
    if kind in _KEEPS_LEFT_IF:
        return llvm.Select(rewriter.emit(llvm.ICmp(_KEEPS_LEFT_IF[kind], acc, result)), acc, result)
    return intrinsics.FLOAT_BINARY[kind.removesuffix("f")].create((result, acc), (acc.type,))


@patterns.add
def lower_reduction(op: vector.Reduction, rewriter: LLVMRewriter) -> Rewrite:
    """reduction<kind>(v, acc) -> vector.reduce.kind(v), combined with acc"""
    require_unmasked(op)
    require_native_floats(op)
    return _reduce(op, rewriter.converted(op.source), rewriter)


def _length(type: ir.VectorType, rewriter: LLVMRewriter) -> ir.Value:
    length = rewriter.integer(type.size, ir.i32)
    if not type.is_scalable:
        return length
    scale = arith.IndexCast(rewriter.emit(vector.VScale()), result_types=[ir.i32])
    return rewriter.emit(arith.MulI(length, rewriter.emit(scale)))


@patterns.add
def lower_masked_reduction(op: vector.Mask, rewriter: LLVMRewriter) -> Rewrite:
    """mask(m) { reduction(v) } -> vp.reduce(v, m), or a reduction of select(m, v, neutral)"""
    if not isinstance(reduction := op.masked_op, vector.Reduction):
        return Declined("the op under the mask is not a reduction")
    require_native_floats(reduction)
    source, name = rewriter.converted(reduction.source), f"vp.reduce.{_intrinsic_name(reduction)}"
    type = vector_type(source)
    predicated = intrinsics.VP_FLOAT_REDUCTION.get(name) or intrinsics.VP_INTEGER_REDUCTION.get(
        name
    )
    if predicated:
        start, length = _start(reduction, rewriter), _length(type, rewriter)
        return predicated(start, source, op.mask, length, result_types=[type.element])
    scalar = _neutral(reduction.kind, type.element).value
    assert isinstance(scalar, ir.FloatAttr)
    fill = llvm.Constant(ir.DenseElementsAttr.splat(type, scalar), result_types=[type])
    kept = rewriter.emit(llvm.Select(op.mask, source, rewriter.emit(fill)))
    # `ninf` promises nothing about the infinities that stand in for the lanes that are off.
    reduction.fastmath -= {"ninf"}
    return _reduce(reduction, kept, rewriter)


@reassociation.add
def allow_reassociation(op: vector.Reduction, rewriter: Rewriter) -> None:
    """A reduction of floats may combine them in any order."""
    if isinstance(op.result.type, ir.FloatType) and "reassoc" not in op.fastmath:
        op.fastmath |= {"reassoc"}
