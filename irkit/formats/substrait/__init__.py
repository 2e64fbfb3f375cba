"""Substrait plans as protobuf, from spec 0.42 on. See `tree` for how nothing gets lost."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.builtin import Module
from irkit.dialects.substrait.conformance import diagnose_at
from irkit.formats.substrait import encodings
from irkit.formats.substrait.conventions import usual_encoding
from irkit.formats.substrait.read_plan import read_plan, read_plan_version
from irkit.formats.substrait.write_plan import write_plan, write_version
from irkit.ir.bulk import building, deep_recursion


def _check_encoding(encoding: str) -> None:
    if encoding not in encodings.ENCODINGS:
        raise ir.Error(f"'{encoding}' is not one of: {', '.join(encodings.ENCODINGS)}")


def import_plan(
    data: bytes, encoding: str, name: str, *, only_version: bool = False, first_line: int = 1
) -> ir.Op:
    """A module that holds the plan. `name` is the file name for locations and messages."""
    _check_encoding(encoding)
    kind, read = ("PlanVersion", read_plan_version) if only_version else ("Plan", read_plan)
    with building():
        try:
            plan = read(encodings.decode(data, encoding, kind, name, first_line), name)
        except RecursionError:
            raise encodings.too_deep(name) from None
    module = Module(body=ir.Region(ir.Block(ops=[plan])))
    module.locate_at(plan)
    return module


def export_plan(module: ir.Op, encoding: str) -> bytes:
    """The one `plan` or `plan_version` in a verified module."""
    _check_encoding(encoding)
    found = [module] if isinstance(module, ops.Versioned) else module.children()
    if len(found) != 1 or not isinstance(op := found[0], ops.Versioned):
        raise ir.Error("expected a module that holds one 'substrait.plan' and nothing else")
    join_names = "old" if usual_encoding("join names", op.version) == "retired" else "new"
    with deep_recursion():
        try:
            if isinstance(op, ops.Plan):
                return encodings.encode(write_plan(op), encoding, "Plan", join_names)
            return encodings.encode(write_version(op), encoding, "PlanVersion", join_names)
        except ir.Invalid as fault:
            raise ir.Error(
                diagnose_at(fault.at if isinstance(fault.at, ir.Op) else op, fault)
            ) from None
        except RecursionError:
            raise encodings.too_deep(None) from None
