"""Where the poison that stopped a run can have come from.

Poison carries no history, which keeps it cheap. So a run only notes which allocations it read
before writing them, and of those, the ones that the failing op depends on are named.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Function
from irkit.interpret.layouts import has_lanes
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.symbols import symbol_references

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

_MOST_NAMED = 3


def _addresses(values: Iterable[ir.Value]) -> list[ir.Value]:
    """Those through which memory may be reached."""
    return [v for v in values if not (isinstance(v.type, NUMBER_TYPES) or has_lanes(v.type))]


def _blocks(op: ir.Op) -> list[ir.Block]:
    return [block for region in op.regions for block in region]


class _Dependence:
    def __init__(self, module: ir.Op) -> None:
        tables = ir.SymbolTables()
        self._symbols: dict[ir.Op, list[ir.Op]] = defaultdict(list)
        self._mentions: dict[ir.Op, list[ir.Op]] = defaultdict(list)
        for op in module.walk():
            for symbol in filter(None, [tables.lookup(op, x) for x in symbol_references(op)]):
                self._symbols[op].append(symbol)
                self._mentions[symbol].append(op)

    def _of_op(self, op: ir.Op) -> Iterator[ir.Op | ir.Value]:
        yield from op.operands
        yield from self._symbols[op]
        yield from filter(None, [block.last for block in _blocks(op)])
        for mention in (
            () if isinstance(op, Function) else self._mentions[op]
        ):  # other handles on a global
            yield from _addresses(mention.results)

    def _of_value(self, value: ir.Value) -> Iterator[ir.Op | ir.Value]:
        if value.op is not None:
            yield value.op
        elif value.block is not None and (owner := value.block.parent) is not None:
            yield owner
            yield from self._mentions[owner]
        is_address = _addresses([value]) and not (value.op and value.op.is_constant)
        for user in value.users if is_address else ():  # any may write through it
            blocks = [block for op in (user, *self._symbols[user]) for block in _blocks(op)]
            yield from user.operands
            yield from _addresses(user.results)
            yield from _addresses(x for b in (*blocks, *user.successors) for x in b.arguments)

    def behind(self, values: Iterable[ir.Value]) -> set[ir.Op | ir.Value]:
        pending: list[ir.Op | ir.Value] = list(values)
        found = set(pending)
        for node in pending:
            for source in self._of_op(node) if isinstance(node, ir.Op) else self._of_value(node):
                if source not in found:
                    found.add(source)
                    pending.append(source)
        return found


def _never_written(site: ir.Op) -> str:
    if any(isinstance(operand.type, ir.BaseTensorType) for operand in site.operands):
        return "this op has no defined result for some of its elements, and so gave poison"
    is_tensor = any(isinstance(result.type, ir.BaseTensorType) for result in site.results)
    what = "an element of this tensor" if is_tensor else "memory allocated here"
    return f"{what} was read, but never written, and so gave poison"


def unwritten_behind(op: ir.Op, read_unwritten: Collection[ir.Op]) -> list[ir.Diagnostic]:
    """A note at each of these allocations that the op's operands depend on, the last read first."""
    if not read_unwritten:
        return []
    sources = _Dependence([op, *op.ancestors()][-1]).behind(op.operands)
    sites = [site for site in read_unwritten if site in sources][::-1]
    return [ir.Diagnostic.at(site, _never_written(site), "note") for site in sites[:_MOST_NAMED]]
