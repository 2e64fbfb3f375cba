"""Poison and unreachable code become LLVM's."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import llvm, ub
from irkit.lowerings.llvm.rewriter import LLVMRewriter, lower_to_llvm
from irkit.rewrite import Declined, PatternSet, Rewrite, define_pass

patterns = PatternSet()


@patterns.add
def lower_poison(op: ub.Poison, rewriter: LLVMRewriter) -> Rewrite:
    """ub.poison -> llvm.mlir.poison"""
    if not isinstance(op.value, ub.PoisonAttr):
        return Declined(f"LLVM has no counterpart of {op.value}")
    return llvm.Poison(result_types=rewriter.result_types)


@patterns.add
def lower_unreachable(op: ub.Unreachable, rewriter: LLVMRewriter) -> Rewrite:
    """ub.unreachable -> llvm.unreachable"""
    return llvm.Unreachable()


@define_pass("convert-ub-to-llvm", toward="llvm")
def convert_ub_to_llvm(op: ir.Op, *, index_bitwidth: int = 0) -> None:
    """Turn `ub` ops into `llvm` ops."""
    lower_to_llvm(op, patterns, index_bitwidth)
