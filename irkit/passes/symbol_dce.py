"""Erases the symbols that nothing can reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Symbol
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.rewrite import asked, define_pass, leave, step

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


@step
def erase_unused_symbols(root: ir.Op, unused: Iterable[ir.Op]) -> None:
    """Symbols that are not visible from outside, and that nothing live refers to, are erased.

    They go in one step, since they may refer to one another.
    """
    for symbol in unused:
        symbol.erase()


def visibility_of(op: ir.Op) -> str | None:
    """None for an op that is not a symbol."""
    return op.visibility if isinstance(op, Symbol) and symbol_name(op) is not None else None


def referenced_symbols(op: ir.Op, symbols: ir.SymbolTables) -> Iterator[ir.Op]:
    """What an op's own attributes name, with the tables on the way to a nested symbol."""
    for reference in symbol_references(op) if op.attributes else ():
        scope = op.parent if op.is_symbol_table else op
        found = scope and symbols.lookup(scope, reference.root)
        for name in reference.nested:
            if found is not None:
                yield found
                found = symbols.lookup_in(found, name)
        if found is not None:
            yield found


def _live_ops(root: ir.Op) -> set[ir.Op]:
    symbols, live, wanted = ir.SymbolTables(), set[ir.Op](), asked()
    # Nothing outside the module sees a `nested` symbol, but a nested root's neighbours may.
    is_hidden = root.parent is None or visibility_of(root) in (None, "private")
    discardable = ("private", "nested") if is_hidden else ("private",)
    pending = [root]
    while pending:
        if (op := pending.pop()) in live:
            continue
        live.add(op)
        for symbol in referenced_symbols(op, symbols):
            if symbol not in live:
                pending.append(symbol)
                leave(symbol, "{user} refers to it, and is live", user=op)
        if not op.is_symbol_table:
            pending += op.children()
            continue
        for child in op.children():
            if (visibility := visibility_of(child)) not in discardable or child.is_used:
                pending.append(child)
                if visibility and child in wanted:
                    why = "its result is used" if child.is_used else f"it is {visibility}"
                    leave(child, why)
    return live


@define_pass("symbol-dce")
def eliminate_dead_symbols(op: ir.Op) -> None:
    """Erase the private functions and globals that no public one needs."""
    if not op.is_symbol_table:
        message = f"'{op.name}' op was scheduled to run under SymbolDCE, but is not a symbol table"
        raise ir.Error(ir.Diagnostic.at(op, message))
    live = _live_ops(op)
    erase_unused_symbols(op, [o for o in op.walk() if o not in live and o.parent in live])
