"""Comparisons and selection."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, spirv
from irkit.dialects.spirv.counterparts import RELATIONS
from irkit.lowerings.spirv.rewriter import SpirvRewriter, with_element
from irkit.rewrite import Declined, PatternSet, Rewrite

patterns = PatternSet()


def _instruction(prefix: str, predicate: str) -> type[ir.Op]:
    kind: type[ir.Op] = getattr(spirv, prefix + RELATIONS[predicate[-2:]])
    return kind


@patterns.add
def lower_cmpi(op: arith.CmpI, rewriter: SpirvRewriter) -> Rewrite:
    """arith.cmpi p, x, y -> the instruction for p, with booleans ordered as integers"""
    operands, order = rewriter.numbers(), op.predicate[:-2].upper()
    if ir.element_type(op.lhs.type) is not ir.i1:
        operands = [rewriter.extended(value, order != "U") for value in op.operands]
    elif order:
        type = with_element(operands[0].type, ir.i32)
        operands = [rewriter.from_bool(value, type, order == "S") for value in operands]
    else:
        order = "Logical"
    return rewriter.make(_instruction(order or "I", op.predicate), *operands)


@patterns.add
def lower_cmpf(op: arith.CmpF, rewriter: SpirvRewriter) -> Rewrite:
    """arith.cmpf p, x, y -> the instruction for p, or in a shader IsNan(x) || IsNan(y) for uno"""
    operands, predicate = rewriter.numbers(), op.predicate
    if predicate in ("true", "false"):
        return rewriter.filled(predicate == "true", rewriter.result_types[0])
    if predicate not in ("ord", "uno"):
        prefix = "FOrd" if predicate[0] == "o" else "FUnord"
        return rewriter.make(_instruction(prefix, predicate), *operands)
    if "Kernel" in rewriter.environment:
        return rewriter.make(spirv.Ordered if predicate == "ord" else spirv.Unordered, *operands)
    if "nnan" in op.fastmath:
        return rewriter.filled(predicate == "ord", rewriter.result_types[0])
    has_nan = rewriter.make(spirv.LogicalOr, *[rewriter.make(spirv.IsNan, x) for x in operands])
    return has_nan if predicate == "uno" else rewriter.make(spirv.LogicalNot, has_nan)


@patterns.add
def lower_select(op: arith.Select, rewriter: SpirvRewriter) -> Rewrite:
    """arith.select c, x, y -> spirv.Select c, x, y, with a c for each lane before version 1.4"""
    if isinstance(op.result.type, ir.TensorType):
        return Declined("SPIR-V does not select between arrays")
    condition, *choices = rewriter.checked()
    if condition.type is ir.i1 and "v1.4" not in rewriter.environment:
        condition = rewriter.gathered([condition] * spirv.length_of(choices[0].type))
    return rewriter.make(spirv.Select, condition, *choices)
