"""Memrefs become descriptors and pointers.

Subviews and the ops that expand or collapse shapes stay: `expand-strided-metadata` rewrites them.
"""

from __future__ import annotations

from irkit import ir
from irkit.lowerings.llvm.from_memref import access, allocation, casts, queries, views
from irkit.lowerings.llvm.rewriter import Options, lower_to_llvm
from irkit.rewrite import PatternSet, define_pass

patterns = PatternSet(
    access.patterns, allocation.patterns, casts.patterns, queries.patterns, views.patterns
)


@define_pass("finalize-memref-to-llvm", toward="llvm")
def finalize_memref_to_llvm(
    op: ir.Op,
    *,
    index_bitwidth: int = 0,
    use_aligned_alloc: bool = False,
    use_generic_functions: bool = False,
) -> None:
    """Turn `memref` ops into `llvm` ops on descriptors and pointers."""
    options = Options(aligned_alloc=use_aligned_alloc, generic_allocator=use_generic_functions)
    lower_to_llvm(op, patterns, index_bitwidth, options)
