"""Substrait plans as DuckDB's SQL, with a named step for each operator."""

from __future__ import annotations

from irkit import ir
from irkit.define.stages import unchanging
from irkit.dialects import substrait as ops
from irkit.formats.substrait.sql.steps import in_order, with_steps
from irkit.formats.substrait.sql.translation import Translation


def plan_in(module: ir.Op) -> ops.Plan:
    found = [module] if isinstance(module, ops.Plan) else module.children()
    if len(found) != 1 or not isinstance(plan := found[0], ops.Plan):
        raise ir.Error("expected a module that holds one 'substrait.plan' and nothing else")
    return plan


@unchanging()
def to_sql(module: ir.Op) -> str:
    """The query for the plan in a verified module."""
    step, _, select = Translation(plan_in(module)).result
    return with_steps(in_order([step]), select)
