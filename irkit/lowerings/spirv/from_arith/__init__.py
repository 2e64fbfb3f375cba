"""Arithmetic becomes SPIR-V's, in the types that the target environment has."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith
from irkit.dialects.arith import expand
from irkit.lowerings.spirv.from_arith import casts, comparisons, constants, operators
from irkit.lowerings.spirv.rewriter import lower_to_spirv
from irkit.lowerings.spirv.types import Options
from irkit.rewrite import PatternSet, define_pass

patterns = PatternSet(casts.patterns, comparisons.patterns, constants.patterns, operators.patterns)

_with_divisions = PatternSet(patterns)
_with_divisions.add(root=arith.CeilDivSI)(expand.expand_ceildivsi)
_with_divisions.add(root=arith.CeilDivUI)(expand.expand_ceildivui)
_with_divisions.add(root=arith.FloorDivSI)(expand.expand_floordivsi)


@define_pass("convert-arith-to-spirv", toward="spirv")
def convert_arith_to_spirv(
    op: ir.Op,
    *,
    emulate_lt_32_bit_scalar_types: bool = True,
    emulate_unsupported_float_types: bool = True,
) -> None:
    """Turn every `arith` op into `spirv` ops, or fail."""
    options = Options(emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types)
    lower_to_spirv(op, _with_divisions, options, illegal=["arith"])
