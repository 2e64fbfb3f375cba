"""Faults that a plan has, and that `nonconforming` turns into warnings."""

from __future__ import annotations

from irkit import ir
from irkit.define.reporting import describe
from irkit.dialects.substrait.base import SubstraitOp


def mark_faults(root: ir.Op) -> None:
    """Make `nonconforming` say which ops break the spec."""
    symbols = ir.SymbolTables()
    for op in root.walk():
        if isinstance(op, SubstraitOp) and any(op.all_faults(symbols)) != op.nonconforming:
            op.nonconforming = not op.nonconforming


def path_in_plan(op: ir.Op) -> str | None:
    """Such as `relations[0].root.input.filter`, for an op that was imported."""
    return op.location.name if isinstance(op.location, ir.NameLocation) else None


def diagnose_at(op: ir.Op, fault: ir.Invalid) -> ir.Diagnostic:
    """One diagnostic, which gives the path in the plan where there is no line to point at."""
    diagnostic = describe(op, fault)[0]
    diagnostic.message += f": {fault.then}" if fault.then else ""
    if diagnostic.source is None and (path := path_in_plan(op)):
        for each in diagnostic, *diagnostic.notes:
            each.line = each.column = None
        diagnostic.suggest(f"at {path}")
    return diagnostic


def warnings_by_op(root: ir.Op) -> dict[ir.Op, list[ir.Diagnostic]]:
    symbols, found = ir.SymbolTables(), dict[ir.Op, list[ir.Diagnostic]]()
    for op in root.walk():
        if isinstance(op, SubstraitOp) and op.nonconforming:
            for fault in op.all_faults(symbols):
                found.setdefault(op, []).append(diagnose_at(op, fault))
                found[op][-1].severity = "warning"
    return found


def warnings(root: ir.Op) -> list[ir.Diagnostic]:
    """The ways in which a plan breaks the spec."""
    return [warning for listed in warnings_by_op(root).values() for warning in listed]
