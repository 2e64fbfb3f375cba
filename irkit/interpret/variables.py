"""Global variables, as code outside the module sees them after a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.interpret.layouts import MemRef, placement
from irkit.ir import registry
from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from irkit.interpret.boundary import Boundary
    from irkit.interpret.machine import Machine
    from irkit.ir.tables import Table


class Variable(NamedTuple):
    shared_type: Callable[[Any], ir.Type | None]
    """None unless the module defines it, may change it, and lets others read it."""
    address: Callable[[Any, Machine], int]


variables: Table[str, Variable] = registry.semantics_table()
"""By the name of the op that defines one."""


def shared_variables(module: ir.Op) -> dict[str, ir.Type]:
    kinds = ((op, variables.find(op.name)) for op in module.children())
    types = {symbol_name(op) or "": kind.shared_type(op) for op, kind in kinds if kind}
    return {name: type for name, type in types.items() if type is not None}


def read_variables(
    boundary: Boundary, module: ir.Op, types: Mapping[str, ir.Type]
) -> dict[str, Any]:
    """The types are those from before any lowering."""
    found = {}
    for op in module.children() if types else ():
        if (name := symbol_name(op) or "") in types and (kind := variables.find(op.name)):
            address, type = kind.address(op, boundary.machine), types[name]
            if isinstance(type, ir.MemRefType):
                strides, offset = placement(type, type.shape)
                value = MemRef(address, address, offset, type.shape, strides)
            else:
                value = boundary.machine.memory.load(address, type)
            found[f"@{name}"] = boundary.give(value, type)
    return found
