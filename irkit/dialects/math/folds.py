"""Functions of constants. As in MLIR, some are left for the target to compute."""

from __future__ import annotations

from math import copysign

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import math
from irkit.dialects.arith.folds.constants import ops_of
from irkit.dialects.arith.matching import is_poison
from irkit.interpret.constant_folding import fold_constants
from irkit.interpret.constants import elements_of
from irkit.rewrite import Folded, folds

_NEVER = math.Cbrt, math.ClampF, math.Fma, math.FPowI, math.Rsqrt, math.SinCos
_AT_ANY_WIDTH = (
    *(math.AbsF, math.Ceil, math.CopySign, math.Floor, math.RoundEven),
    *(math.IntegerUnary, math.IPowI, math.Classification),
)
_DOMAIN_STARTS: dict[type[ir.Op], float] = {
    **dict.fromkeys((math.Log, math.Log2, math.Log10, math.Sqrt), 0.0),
    math.Log1p: -1.0,
}


@folds.add(root=ops_of("math", but=_NEVER))
def fold_function(op: ir.Op) -> Folded:
    """f(c) -> the value of f at c"""
    argument = op.operands[0]
    if any(map(is_poison, op.operands)):
        return None if isinstance(op, math.Classification) else fold_constants(op)
    if not isinstance(op, _AT_ANY_WIDTH) and ir.element_type(argument.type) not in (ir.f32, ir.f64):
        return None
    if (start := _DOMAIN_STARTS.get(type(op))) is not None:
        if any(copysign(1, x - start) < 0 for x in elements_of(constant_of(argument)) or ()):
            return None
    return fold_constants(op)
