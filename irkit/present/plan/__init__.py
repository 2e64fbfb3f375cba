"""A Substrait plan as a tree of operators, with named columns and SQL for its expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.stages import unchanging
from irkit.ir.bulk import deep_recursion
from irkit.present.plan.building import build_tree
from irkit.present.plan.clauses import describe_operators
from irkit.present.plan.naming import name_columns
from irkit.present.plan.warnings import attach_warnings

if TYPE_CHECKING:
    from irkit.present.plan.model import PlanTree


def plan_tree(module: ir.Op) -> PlanTree:
    """Of a `substrait.plan`, or of a module that holds one and nothing else."""
    with deep_recursion(), unchanging():
        try:
            tree = build_tree(module)
            name_columns(tree)
            describe_operators(tree)
        except RecursionError:
            raise ir.Error("the plan is nested too deeply to show as a tree") from None
        attach_warnings(tree)
    return tree
