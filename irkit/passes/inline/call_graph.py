"""Which functions call which."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.define import Call, Function
from irkit.rewrite import leave

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit import ir


def own_ops(function: ir.Op) -> list[ir.Op]:
    """A function and what is in it, apart from the functions nested in it."""
    found, pending = [], [function]
    while pending:
        found.append(op := pending.pop())
        if op.regions:
            pending += [child for child in op.children()[::-1] if not isinstance(child, Function)]
    return found


def callee_of(op: ir.Op, symbols: ir.SymbolTables) -> Function | None:
    """The function that an op calls, if that is known and has a body."""
    if not isinstance(op, Call):
        return None
    if not isinstance(op.target, str):
        leave(op, "its callee is known only at run time")
    elif not isinstance(callee := symbols.lookup(op, op.target), Function):
        leave(op, "`@{name}` is not a function in its symbol table", name=op.target)
    elif callee.regions[0].is_empty:
        leave(op, "{callee} has no body", callee=callee)
    else:
        return callee
    return None


def callees_first(callees: dict[Function, dict[Function, None]]) -> Iterator[list[Function]]:
    """The groups of functions that call one another, each after those it calls (Tarjan)."""
    unfinished: list[Function] = []
    position: dict[Function, int] = {}
    lowest: dict[Function, int] = {}
    for start in callees:
        path = [] if start in position else [(start, iter(callees[start]))]
        while path:
            function, remaining = path[-1]
            if function not in position:
                position[function] = lowest[function] = len(unfinished)
                unfinished.append(function)
            if unseen := next((callee for callee in remaining if callee not in position), None):
                path.append((unseen, iter(callees[unseen])))
                continue
            path.pop()
            lowest[function] = min(lowest[f] for f in (function, *callees[function]) if f in lowest)
            if lowest[function] == position[function]:
                group = unfinished[position[function] :]
                del unfinished[position[function] :]
                for member in group:
                    del lowest[member]
                yield group[::-1]
