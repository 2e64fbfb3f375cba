"""Ops whose operands are constant, or poison."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import arith
from irkit.interpret.constant_folding import fold_constants
from irkit.ir import registry
from irkit.rewrite import folds

if TYPE_CHECKING:
    from irkit import ir


def fold_by_evaluating(dialect: str, but: tuple[type[ir.Op], ...]) -> None:
    """Let the ops of a dialect be folded by running them on their constant operands."""
    members = [cls for name, cls in registry.ops.items() if registry.dialect_of(name) == dialect]
    roots = [cls for cls in members if not issubclass(cls, but)]
    folds.add(root=roots, name=f"fold_{dialect}_constants")(fold_constants)


fold_by_evaluating("arith", but=(arith.Constant, arith.Scaled))
