"""Branches become SPIR-V's. They stay unstructured, which only OpenCL kernels allow."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import cf, spirv
from irkit.lowerings.spirv.rewriter import SpirvRewriter, lower_to_spirv
from irkit.lowerings.spirv.types import Options
from irkit.rewrite import PatternSet, Rewrite, define_pass

patterns = PatternSet()


@patterns.add
def lower_branch(op: cf.Br | cf.CondBr, rewriter: SpirvRewriter) -> Rewrite:
    """cf.br -> spirv.Branch, and cf.cond_br -> spirv.BranchConditional"""
    rewriter.require_function()
    operands = rewriter.checked()
    for block in op.successors:
        rewriter.convert_arguments(block)
    if isinstance(op, cf.Br):
        return spirv.Branch(op.dest, operands)
    split = 1 + len(op.true_arguments)
    return spirv.BranchConditional(
        operands[0], op.true_dest, operands[1:split], op.false_dest, operands[split:]
    )


@define_pass("convert-cf-to-spirv", toward="spirv")
def convert_cf_to_spirv(
    op: ir.Op,
    *,
    emulate_lt_32_bit_scalar_types: bool = True,
    emulate_unsupported_float_types: bool = True,
) -> None:
    """Turn `cf.br` and `cf.cond_br` into `spirv` ops."""
    options = Options(emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types)
    lower_to_spirv(op, patterns, options)
