"""Faults that a plan has, and that `nonconforming` turns into warnings, and doubts about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.reporting import describe
from irkit.define.stages import unchanging
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.base import SubstraitOp
from irkit.dialects.substrait.extensions import library
from irkit.dialects.substrait.extensions.model import STANDARD_URN, is_urn
from irkit.dialects.substrait.newer_fields import newer_field_doubts
from irkit.dialects.substrait.signatures import call_doubts, declaration_doubts
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator


@unchanging()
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


def doubts(op: ir.Op) -> Iterator[ir.Invalid]:
    """Unlike faults they are never errors, since they depend on which files and spec irkit has."""
    match op:
        case ops.ExtensionSource() if not op.address.strip():
            yield ir.Invalid(f"has an empty {op.name[-3:].upper()}")
        case ops.ExtensionUrn() if not is_urn(op.address):
            address = shorten(op.address, 100)
            yield ir.Invalid(f"has '{address}', which is not of the form 'extension:OWNER:ID'")
        case ops.ExtensionUrn() if op.address.startswith(STANDARD_URN):
            if not library.extension_at(op.address):
                yield ir.Invalid(f"has '{shorten(op.address, 100)}', which is no standard file")
        case ops.ExtensionFunction():
            yield from declaration_doubts(op)
        case ops.FunctionCall():
            yield from call_doubts(op)
    yield from newer_field_doubts(op)


@unchanging()
def warnings(root: ir.Op) -> list[ir.Diagnostic]:
    """The ways in which a plan breaks the spec."""
    symbols, found = ir.SymbolTables(), list[ir.Diagnostic]()
    for op in root.walk():
        if isinstance(op, SubstraitOp):
            for fault in *(op.all_faults(symbols) if op.nonconforming else ()), *doubts(op):
                found.append(diagnose_at(op, fault))
                found[-1].severity = "warning"
    return found
