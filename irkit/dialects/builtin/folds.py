from __future__ import annotations

from irkit import ir
from irkit.dialects.builtin.ops import UnrealizedConversionCast
from irkit.rewrite import Folded, folds


@folds.add
def cancel_casts(op: UnrealizedConversionCast) -> Folded:
    """cast(x : A to A) -> x, cast(cast(x : A to B) to A) -> x"""
    inputs, wanted = op.operands, ir.types_of(op.results)
    if ir.types_of(inputs) == wanted:
        return inputs
    inner = inputs[0].op if inputs else None
    if type(inner) is UnrealizedConversionCast and inner.results == inputs:
        return inner.operands if ir.types_of(inner.operands) == wanted else None
    return None
