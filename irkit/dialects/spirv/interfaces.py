"""Entry points list the global variables that they use: all of them, from version 1.4."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import spirv
from irkit.ir.symbols import symbol_references

_BEFORE_1_4 = ("Input", "Output")


def _storage_class(op: ir.Op | None) -> str | None:
    """None unless it is a global variable."""
    if isinstance(op, spirv.GlobalOp) and op.instruction == "OpVariable":
        return getattr(op.arguments[0], "value", None)
    return op.type.storage_class if isinstance(op, spirv.GlobalVariable) else None


def used_variables(
    function: ir.Op, symbols: ir.SymbolTables, *, is_complete: bool = False
) -> list[ir.SymbolRefAttr]:
    """The inputs and outputs that a function or its callees use, or all the variables."""
    used, reached = dict[ir.SymbolRefAttr, None](), {function}
    for op in (ops := function.walk()):
        for name in symbol_references(op):
            found = symbols.lookup(op, name)
            if isinstance(found, spirv.Func) and found not in reached:
                reached.add(found)
                ops += found.walk()
            elif (storage := _storage_class(found)) and (is_complete or storage in _BEFORE_1_4):
                used[name] = None
    return list(used)


def _listed(entry: ir.Op) -> list[ir.Attribute]:
    if isinstance(entry, spirv.GlobalOp):
        return list(entry.arguments[3:])
    assert isinstance(entry, spirv.EntryPoint)
    return list(entry.interface)


def needs_1_4(entry: ir.Op, symbols: ir.SymbolTables) -> bool:
    """Whether an entry point lists more than its inputs and outputs."""
    names = [name for name in _listed(entry) if isinstance(name, ir.SymbolRefAttr)]
    return any(_storage_class(symbols.lookup(entry, name)) not in _BEFORE_1_4 for name in names)


def complete_interface(entry: ir.Op, symbols: ir.SymbolTables) -> None:
    function = symbols.lookup(entry, spirv.entry_function(entry) or "")
    used = used_variables(function, symbols, is_complete=True) if function else []
    names = list(dict.fromkeys([*_listed(entry), *used]))
    if names != _listed(entry):
        key = "arguments" if isinstance(entry, spirv.GlobalOp) else "interface"
        head = entry.arguments[:3] if isinstance(entry, spirv.GlobalOp) else ()
        entry.set_attribute(key, ir.ArrayAttr((*head, *names)))
