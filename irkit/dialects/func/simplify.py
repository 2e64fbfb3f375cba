from __future__ import annotations

from irkit import ir
from irkit.dialects.func.ops import Call, CallIndirect, Constant
from irkit.rewrite import Rewrite, Rewriter, simplify


@simplify.add
def call_directly(op: CallIndirect, rewriter: Rewriter) -> Rewrite:
    """call_indirect (constant @f)(x) -> call @f(x)"""
    callee = op.callee.op
    if not isinstance(callee, Constant):
        return None
    return Call(callee.value, op.arguments, result_types=ir.types_of(op.results))
