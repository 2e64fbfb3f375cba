"""Ops whose operands are constant, or poison."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import is_poison
from irkit.interpret.constant_folding import fold_constants
from irkit.interpret.constants import elements_of
from irkit.ir import registry
from irkit.rewrite import Folded, folds


def ops_of(dialect: str, but: tuple[type[ir.Op], ...]) -> list[type[ir.Op]]:
    """Families cross dialects, so one cannot stand for a dialect's ops."""
    members = [cls for name, cls in registry.ops.items() if registry.dialect_of(name) == dialect]
    return [cls for cls in members if not issubclass(cls, but)]


_LEFT_IF_POISON = arith.ShLI, arith.ShRUI, arith.ShRSI, arith.CmpI, arith.CmpF


@folds.add(root=_LEFT_IF_POISON)
def fold_unless_poison(op: ir.Op) -> Folded:
    """c1 << c2 -> c, c1 < c2 -> c"""
    folded = fold_constants(op)
    return None if folded is None or any(map(is_poison, op.operands)) else folded


@folds.add
def fold_exact_truncation(op: arith.TruncF) -> Folded:
    """truncf(c) -> c, if nothing is rounded"""
    if not isinstance(folded := fold_constants(op), Sequence):
        return None
    assert isinstance(folded[0], ir.Attribute)
    before, after = elements_of(constant_of(op.input)) or (), elements_of(folded[0]) or ()
    is_exact = len(before) == len(after) and all(
        x == y or (x != x and y != y) for x, y in zip(before, after, strict=True)
    )
    return folded if is_exact else None


_SPECIAL = arith.Constant, arith.Scaled, arith.TruncF, *_LEFT_IF_POISON
folds.add(root=ops_of("arith", but=_SPECIAL))(fold_constants)
