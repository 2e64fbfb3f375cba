"""The call graph: a function is a node, and its calls to another are an edge."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, cast

from irkit import ir
from irkit.define.symbols import Call, Function
from irkit.ir.symbols import SymbolTables, symbol_name, symbol_references
from irkit.present.graph.diagram import Diagram
from irkit.present.graph.selection import Outlook, page
from irkit.support.wording import count

if TYPE_CHECKING:
    from irkit.present.graph.diagram import EdgeKind, Node


def _is_function(op: ir.Op) -> bool:
    """An op of an unknown dialect counts if it has a name and a body."""
    if op.is_registered:
        return isinstance(op, Function)
    return bool(op.regions) and symbol_name(op) is not None


def function_of(op: ir.Op) -> ir.Op | None:
    return next(filter(_is_function, (op, *op.ancestors())), None)


def functions_in(root: ir.Op) -> list[ir.Op]:
    """For an op inside a function, that function."""
    if function := function_of(root):
        return [function]
    found, pending = list[ir.Op](), [root]
    while pending:
        if _is_function(op := pending.pop()):
            found.append(op)
        else:
            pending += reversed(op.children())
    return found


def callees(function: ir.Op, symbols: SymbolTables) -> Counter[tuple[ir.Op | None, bool]]:
    """How often it calls (True) or only names (False) each function. None is called by value."""
    found: Counter[tuple[ir.Op | None, bool]] = Counter()
    ops = function.walk()
    calling = {cls for cls in set(map(type, ops)) if issubclass(cls, Call)}  # `isinstance` is slow
    for op in [op for op in ops if op._attributes or type(op) in calling]:
        is_call = type(op) in calling
        if is_call and isinstance(cast("Call", op).target, ir.Value):
            found[None, True] += 1
        for reference in symbol_references(op):
            if (target := symbols.lookup(op, reference)) and _is_function(target):
                found[target, is_call] += 1
    return found


class CallGraph(Diagram):
    def __init__(self, root: ir.Op, budget: int, outlook: Outlook | None = None) -> None:
        outlook = outlook or Outlook()
        super().__init__(outlook.sizes)
        functions = list(filter(outlook.has, functions_in(root)))
        if not functions:
            self._node(self.top, "constant", "no functions")
            return
        shown = page(functions, budget, outlook.pinned and function_of(outlook.pinned))
        start = functions.index(shown[0])
        self._more(self.top, functions[:start], True)
        nodes: dict[ir.Op | None, Node] = {op: self._add_function(op) for op in shown}
        symbols = SymbolTables()
        for function in shown:
            for (callee, is_call), times in callees(function, symbols).items():
                if callee not in nodes and (callee is None or outlook.has(callee)):
                    is_full = len(nodes) >= 2 * budget
                    if is_full and callee is not None:
                        self.dropped += 1
                        continue
                    nodes[callee] = self._add_outsider(callee)
                label = f"{times} calls" if times > 1 and is_call else ""
                kind: EdgeKind = "call" if is_call else "mention"
                self._link(nodes[function], nodes.get(callee), kind, label)
        self._more(self.top, functions[start + len(shown) :], False)

    def _add_function(self, op: ir.Op) -> Node:
        if size := self._sizes[op] - 1:
            return self._node(self.top, "op", _symbol(op), count(size, "op"), op)
        return self._node(self.top, "constant", _symbol(op), "declared", op)

    def _add_outsider(self, op: ir.Op | None) -> Node:
        if op is None:
            return self._node(self.top, "argument", "indirect call")
        node = self._node(self.top, "more", _symbol(op))
        self.subjects[node.id] = op
        return node


def _symbol(op: ir.Op) -> str:
    return str(ir.SymbolRefAttr(symbol_name(op) or ""))
