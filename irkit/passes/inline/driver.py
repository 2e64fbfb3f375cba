"""The order of inlining: callees are finished and simplified before their callers."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Call, Function
from irkit.ir import journal
from irkit.passes.inline.call_graph import callee_of, callees_first, own_ops
from irkit.passes.inline.legality import can_inline
from irkit.passes.inline.splice import inline_call
from irkit.passes.symbol_dce import erase_unused_symbols, referenced_symbols
from irkit.rewrite import define_pass
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import Pipeline, parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Iterable


class _Inliner:
    def __init__(self, root: ir.Op, default: Pipeline, by_op: Pipeline, threshold: int) -> None:
        self.root = root
        self.default_pipeline = default
        self.op_pipelines = by_op
        self.threshold = threshold
        self.symbols = ir.SymbolTables()
        self.discardable = ("private", "nested") if root.parent is None else ("private",)
        functions = [op for op in root.walk() if isinstance(op, Function)]
        self.callees = {f: dict[Function, None]() for f in functions if not f.regions[0].is_empty}
        for function, callees in self.callees.items():
            callees.update({callee: None for _, callee in self.calls(own_ops(function))})
        self.uses = Counter[ir.Op]()
        self.uses_by: dict[ir.Op, Counter[ir.Op]] = {}
        for owner in root, *functions:
            self.recount(owner)
        self.dead: dict[Function, None] = {}

    def calls(self, ops: Iterable[ir.Op]) -> list[tuple[Call, Function]]:
        found = ((op, callee_of(op, self.symbols)) for op in ops if isinstance(op, Call))
        return [(call, callee) for call, callee in found if callee and callee in self.callees]

    def references(self, ops: Iterable[ir.Op]) -> Counter[ir.Op]:
        return Counter(symbol for op in ops for symbol in referenced_symbols(op, self.symbols))

    def recount(self, owner: ir.Op) -> None:
        self.uses.subtract(self.uses_by.get(owner, ()))
        self.uses_by[owner] = self.references(own_ops(owner))
        self.uses.update(self.uses_by[owner])

    def is_unused(self, function: Function) -> bool:
        return not self.uses[function] and function.visibility in self.discardable

    def simplify(self, function: Function) -> None:
        own = [each for each in self.op_pipelines if each.path == (function.name,)]
        for invocation in own or self.default_pipeline:
            if invocation.path in ((), (function.name,)):
                whole = invocation._replace(path=())
                run_pass(function, whole, verify=False, changes=journal.active.get())
        self.recount(function)

    def is_worthwhile(self, caller: Function, callee: Function) -> bool:
        if callee is caller or callee in self.callees[callee] or caller in self.callees[callee]:
            return False
        if self.threshold <= 0:
            return self.threshold < 0
        return 100 * (len(callee.walk()) - 1) // (len(caller.walk()) - 1) <= self.threshold

    def inline_into(self, caller: Function) -> bool:
        """Last call first, so that splitting a block at a call has few ops to move."""
        pending = [(*pair, frozenset[Function]()) for pair in self.calls(own_ops(caller))]
        changed = False
        while pending:
            call, callee, expanding = pending.pop()
            if callee in expanding or not self.is_worthwhile(caller, callee):
                continue
            if callee.contains(call) or not can_inline(call, callee):
                continue
            gone = self.references([call])
            copies = [op for op in inline_call(call, callee) if op.block is not None]
            for tally in self.uses, self.uses_by[caller]:
                tally.update(self.references(copies))
                tally.subtract(gone)
            if self.is_unused(callee):
                self.dead[callee] = None
                self.uses.subtract(self.uses_by.pop(callee))
            pending += [(*pair, expanding | {callee}) for pair in self.calls(copies)]
            changed = True
        return changed

    def run(self, max_iterations: int) -> None:
        for group in callees_first(self.callees):
            for _ in range(max(max_iterations, 1)):
                for function in group:
                    if function not in self.dead:
                        self.simplify(function)
                self.dead.update(dict.fromkeys(filter(self.is_unused, group)))
                if not sum(self.inline_into(f) for f in group if f not in self.dead):
                    break
        erase_unused_symbols(self.root, self.dead)


@define_pass("inline")
def inline_calls(
    op: ir.Op,
    *,
    default_pipeline: str = "canonicalize",
    op_pipelines: str = "",
    max_iterations: int = 4,
    inlining_threshold: int = -1,
) -> None:
    """Replace calls with their callees' bodies, and erase private functions left unused."""
    if not op.is_symbol_table:
        message = (
            f"'{op.name}' op was scheduled to run under the inliner, but is not a symbol table"
        )
        raise ir.Error(ir.Diagnostic.at(op, message))
    pipelines = parse_pipeline(default_pipeline), parse_pipeline(op_pipelines)
    _Inliner(op, *pipelines, inlining_threshold).run(max_iterations)
