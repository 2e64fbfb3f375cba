from __future__ import annotations

from irkit.dialects.arith.matching import complemented
from irkit.dialects.scf.conditionals import If
from irkit.rewrite import folds


@folds.add
def swap_negated_branches(op: If) -> None:
    """if !c { A } else { B } -> if c { B } else { A }"""
    if not op.otherwise.is_empty and (condition := complemented(op.condition)):
        op.condition = condition
        then, otherwise = op.then.entry, op.otherwise.entry
        op.then.insert(otherwise)
        op.otherwise.insert(then)
