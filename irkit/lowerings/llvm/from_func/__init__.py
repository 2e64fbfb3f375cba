"""Functions, calls and returns become LLVM's."""

from __future__ import annotations

from irkit import ir
from irkit.lowerings.llvm.from_func import calls, functions
from irkit.lowerings.llvm.rewriter import Options, lower_to_llvm
from irkit.rewrite import PatternSet, define_pass

patterns = PatternSet(functions.patterns, calls.patterns)


@define_pass("convert-func-to-llvm", toward="llvm")
def convert_func_to_llvm(
    op: ir.Op, *, index_bitwidth: int = 0, use_bare_ptr_memref_call_conv: bool = False
) -> None:
    """Turn `func` ops into `llvm` ops. A memref is passed as the fields of its descriptor."""
    options = Options(bare_pointers=use_bare_ptr_memref_call_conv)
    lower_to_llvm(op, patterns, index_bitwidth, options)
