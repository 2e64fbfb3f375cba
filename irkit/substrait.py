"""Substrait query plans. `irkit.load` and `irkit.save` read and write them as files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import api

if TYPE_CHECKING:
    from irkit import ir


def from_plan(plan: Any, *, name: str = "<plan>") -> ir.Op:
    """A module, from a plan's bytes, its JSON, or the object that a producer returned."""
    from irkit.formats.substrait import import_plan

    if isinstance(plan, str):
        return import_plan(plan.encode("utf-8", "replace"), "json", name)
    for method in "SerializeToString", "encode", "to_pybytes":  # protobuf, DataFusion, Arrow
        if hasattr(plan, method):
            return import_plan(bytes(getattr(plan, method)()), "binary", name)
    if not isinstance(plan, bytes | bytearray | memoryview):
        raise TypeError(f"expected a Substrait plan, not {type(plan).__name__}")
    data = bytes(plan)
    return import_plan(data, "json" if data.startswith(b"{") else "binary", name)


def to_bytes(module: ir.Op | str) -> bytes:
    """The plan as binary protobuf, which is what engines take."""
    from irkit.formats.substrait import export_plan

    return export_plan(api.as_module(module), "binary")


def warnings(module: ir.Op | str) -> list[ir.Diagnostic]:
    """The ways in which a plan breaks the spec."""
    from irkit.dialects.substrait import conformance

    return conformance.warnings(api.as_module(module))
