"""Puts each of a plan's faults on the operator that has it."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.conformance import doubts
from irkit.present.plan.phrases import printable

if TYPE_CHECKING:
    from irkit.present.plan.model import PlanTree

_MOST_NAMED = 8


def _subject(op: ir.Op, symbols: ir.SymbolTables) -> str:
    match op:
        case ops.FunctionCall():
            return (op.function_name(symbols) or op.callee).partition(":")[0]
        case ops.Declaration():
            return op.plain_name
        case ops.Relation() | ops.PlanRelation() if not isinstance(op, ops.Emit):
            return ""
    return op.name.removeprefix("substrait.")


def _message(op: ir.Op, fault: ir.Invalid) -> str:
    if isinstance(op, ops.Declaration) and fault.message.startswith("refers to"):
        return "declared in an extension that the plan does not list"
    if fault.message.startswith("has mismatching 'field_names'"):
        return f"the names do not fit the columns: {fault.then or fault.notes[0][0]}"
    return fault.message.removeprefix("is ")


def _sentences(faults: dict[str, set[str]]) -> list[str]:
    """A fault that several functions share is told once."""
    sentences = []
    for message, subjects in faults.items():
        names = sorted(filter(None, subjects))  # DataFusion declares them in a random order
        listed = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
        if names and message.startswith("has "):
            message = f"{listed} {'have' if names[1:] else 'has'}{message.removeprefix('has')}"
        elif names:
            message = f"{listed}: {message}"
        sentences.append(printable(message, 300))
    return sentences


def attach_warnings(tree: PlanTree) -> None:
    symbols = ir.SymbolTables()
    owners = {op: each.op for each in tree.operators for op in (each.op, *each.emits)}
    found = defaultdict[ir.Op | None, dict[str, set[str]]](dict)
    for op in tree.plan.walk():
        if not isinstance(op, ops.SubstraitOp):
            continue
        faults = list(op.all_faults(symbols)) if op.nonconforming else []
        is_implied = isinstance(op, ops.Emit) and op.implied  # the last fault, and told otherwise
        for fault in *(faults[:-1] if is_implied else faults), *doubts(op):
            owner: ir.Op | None = op
            while owner is not None and owner not in owners:
                owner = owner.parent
            subjects = found[owner and owners[owner]].setdefault(_message(op, fault), set())
            subjects.add(_subject(op, symbols))
    for operator in tree.operators:
        operator.warnings = _sentences(found[operator.op])
    tree.warnings = _sentences(found[None])
    if any(operator.replaces_columns for operator in tree.operators):
        tree.warnings.append(
            "Project† replaces its input's columns, as this producer means it to, where the spec "
            "appends to them"
        )
