"""Arithmetic on `index` becomes LLVM's, at the width that `index` is given."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import index, llvm
from irkit.dialects.llvm.intrinsics import INTEGER_BINARY
from irkit.lowerings.llvm.elementwise import add_one_to_one
from irkit.lowerings.llvm.from_arith import lower_cmpi, lower_remsi_by_minus_one
from irkit.lowerings.llvm.rewriter import Extension, LLVMRewriter, lower_to_llvm
from irkit.rewrite import PatternSet, Rewrite, define_pass

patterns = PatternSet()

_ONE_TO_ONE: dict[type[ir.Op], type[ir.Op]] = {
    index.Add: llvm.Add,
    index.Sub: llvm.Sub,
    index.Mul: llvm.Mul,
    index.DivS: llvm.SDiv,
    index.DivU: llvm.UDiv,
    index.RemS: llvm.SRem,
    index.RemU: llvm.URem,
    index.MaxS: INTEGER_BINARY["smax"],
    index.MaxU: INTEGER_BINARY["umax"],
    index.MinS: INTEGER_BINARY["smin"],
    index.MinU: INTEGER_BINARY["umin"],
    index.Shl: llvm.Shl,
    index.ShrS: llvm.AShr,
    index.ShrU: llvm.LShr,
    index.And: llvm.And,
    index.Or: llvm.Or,
    index.XOr: llvm.XOr,
}
for _source, _target in _ONE_TO_ONE.items():
    add_one_to_one(patterns, _source, _target)
patterns.add(root=index.RemS, benefit=2)(lower_remsi_by_minus_one)
patterns.add(root=index.Cmp)(lower_cmpi)


@patterns.add
def lower_constant(op: index.Constant | index.BoolConstant, rewriter: LLVMRewriter) -> Rewrite:
    """index.constant c -> llvm.mlir.constant(c)"""
    return rewriter.filled(int(op.value), rewriter.result_types[0])


@patterns.add
def lower_sizeof(op: index.SizeOf, rewriter: LLVMRewriter) -> Rewrite:
    """index.sizeof -> the width of an index"""
    (type,) = rewriter.result_types
    return rewriter.filled(llvm.bit_width(type), type)


@patterns.add
def lower_cast(op: index.Conversion, rewriter: LLVMRewriter) -> Rewrite:
    """casts x -> trunc x, or sext x; castu x -> trunc x, or zext x"""
    extend: Extension = llvm.SExt if isinstance(op, index.CastS) else llvm.ZExt
    return rewriter.resized(rewriter.operands[0], rewriter.result_types[0], extend)


@patterns.add
def lower_rounded_division(
    op: index.CeilDivS | index.CeilDivU | index.FloorDivS, rewriter: LLVMRewriter
) -> Rewrite:
    """a / b, moved by 1 if it is inexact and was rounded the wrong way"""
    emit, (a, b), is_signed = rewriter.emit, rewriter.operands, not isinstance(op, index.CeilDivU)
    is_floor = isinstance(op, index.FloorDivS)
    quotient = emit(llvm.SDiv(a, b) if is_signed else llvm.UDiv(a, b))
    is_off = emit(llvm.ICmp("ne", a, emit(llvm.Mul(quotient, b))))
    if is_signed:
        signs, zero = emit(llvm.XOr(a, b)), rewriter.filled(0, a.type)
        is_off = emit(llvm.And(is_off, emit(llvm.ICmp("slt" if is_floor else "sge", signs, zero))))
    moved = emit(llvm.Add(quotient, rewriter.filled(-1 if is_floor else 1, a.type)))
    return llvm.Select(is_off, moved, quotient)


@define_pass("convert-index-to-llvm", toward="llvm")
def convert_index_to_llvm(op: ir.Op, *, index_bitwidth: int = 0) -> None:
    """Turn `index` ops into `llvm` ops."""
    lower_to_llvm(op, patterns, index_bitwidth)
