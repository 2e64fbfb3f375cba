"""The plan whose result is one relation of another plan."""

from __future__ import annotations

from typing import Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.names import count_names
from irkit.ir.clone import clone_ops


def _ops_behind(relation: ops.Relation) -> list[ir.Op] | None:
    """What it takes to compute a relation, in order. None if that takes an outer query's row."""
    found, pending = {relation: None}, list[ir.Op]([relation])
    while pending:
        op = pending.pop()
        for value in [value for inner in op.walk() for value in inner.operands]:
            if op.contains(value) or value.op in found:
                continue
            if value.op is None:
                return None
            found[value.op] = None  # type: ignore[index]
            pending.append(value.op)
    tree = relation.enclosing(ops.PlanRelation)
    return [op for op in tree.walk() if op in found] if tree else None


def subplan(relation: ops.Relation) -> ops.Plan | None:
    """A new plan, whose columns have made-up names. None if the relation has outer references."""
    plan, needed = relation.enclosing(ops.Plan), _ops_behind(relation)
    if plan is None or needed is None:
        return None
    copies: dict[Any, Any] = {}
    body = ir.Block(ops=clone_ops(needed, copies))
    body.insert(ops.Yield([copies[relation.result]]))
    names = [f"column {i}" for i in range(count_names(relation.result.type.row))]
    declarations = [op.clone() for op in plan.children() if isinstance(op, ops.Anchored)]
    contents = ir.Block(ops=[*declarations, ops.PlanRelation(names, ir.Region(body))])
    return ops.Plan.create(attributes=plan.attributes, regions=[ir.Region(contents)])
