"""Vector ops become `llvm` ops, once they are broken down into those that LLVM has."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import builtin
from irkit.dialects.vector.lowering.stage import simplifying_patterns
from irkit.lowerings.llvm.from_vector import elements, memory, output, reductions
from irkit.lowerings.llvm.rewriter import lower_to_llvm
from irkit.rewrite import PatternSet, apply_greedily, define_pass

_without_masks = PatternSet(
    elements.patterns, memory.patterns, reductions.patterns, output.patterns
)

patterns = PatternSet(_without_masks, elements.scalable_masks_in(ir.i64))
"""Converts the vector ops that have a direct counterpart."""


@define_pass("convert-vector-to-llvm", toward="llvm")
def convert_vector_to_llvm(
    op: ir.Op,
    *,
    force_32bit_vector_indices: bool = False,
    reassociate_fp_reductions: bool = False,
    use_vector_alignment: bool = False,
    vector_contract_lowering: str = "dot",
    vector_transpose_lowering: str = "eltwise",
) -> None:
    """Turn vector ops into LLVM's, with N-D vectors as arrays of 1-D vectors."""
    lane_type = ir.i32 if force_32bit_vector_indices else ir.i64
    apply_greedily(
        op,
        simplifying_patterns(lane_type, vector_contract_lowering, vector_transpose_lowering),
        top_down=False,
        may_loop=False,
    )
    if reassociate_fp_reductions:
        apply_greedily(op, reductions.reassociation, max_sweeps=1)
    if use_vector_alignment:
        apply_greedily(op, memory.vector_alignment, max_sweeps=1)
    lower_to_llvm(
        op,
        PatternSet(_without_masks, elements.scalable_masks_in(lane_type)),
        legal=["arith", "memref", builtin.UnrealizedConversionCast],
    )
