"""The order of inlining: callees are finished and simplified before their callers."""

from __future__ import annotations

from collections import Counter
from math import inf
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Call, Function
from irkit.ir import journal
from irkit.passes.canonicalize import canonicalize
from irkit.passes.inline.call_graph import callee_of, callees_first, own_ops
from irkit.passes.inline.chains import LARGE, LONG, Constants
from irkit.passes.inline.legality import can_inline, fits_any_region, is_in_affine_op
from irkit.passes.inline.splice import inline_call
from irkit.passes.symbol_dce import erase_unused_symbols, referenced_symbols
from irkit.rewrite import asked, define_pass, leave
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import Pipeline, parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Iterable


class _Inliner:
    def __init__(
        self, root: ir.Op, default: Pipeline, by_op: Pipeline, threshold: int, max_iterations: int
    ) -> None:
        self.root = root
        self.max_iterations = max(max_iterations, 1)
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
        self.waiting: dict[Function, Constants] = {}
        """The links of chains, which have nothing inlined into them yet."""
        self.portable: set[Function] = set()
        """The links that will fit any region, with all that is to be inlined into them."""
        self.sizes: dict[Function, int] = {}
        """How many ops a function holds, while calls are inlined into it."""
        self.depth: dict[Function, float] = {}
        """The longest chain of calls from each function. It is infinite if they lead to a cycle."""
        self.pools = bool(default)
        is_plain = all(
            x.definition.function is canonicalize and not (x.options or x.path) for x in default
        )
        self.may_wait = is_plain and not by_op and threshold < 0 and max_iterations > 1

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

    def should_inline(self, call: Call, caller: Function, callee: Function) -> bool:
        if callee is caller or callee in self.callees[callee] or callee.contains(call):
            return leave(call, "{callee} calls itself", callee=callee)
        if caller in self.callees[callee]:
            return leave(call, "{callee} calls this function back", callee=callee)
        if self.threshold == 0:
            return leave(call, "inlining-threshold is 0")
        if self.threshold > 0:
            share = 100 * (len(callee.walk()) - 1) // self.sizes[caller]
            if share > self.threshold:
                sentence = (
                    "{callee} is {share}% of its caller's size, over inlining-threshold={most}"
                )
                return leave(call, sentence, callee=callee, share=share, most=self.threshold)
        return can_inline(call, callee)

    def wait(self, function: Function) -> bool:
        """Put off inlining into a link of a chain, where that cannot change what is inlined."""
        is_link = self.uses[function] == 1 and function.visibility in self.discardable
        if not (self.may_wait and is_link):
            return False
        calls = self.calls(own_ops(function))
        if not any(callee in self.waiting or len(callee.walk()) > LARGE for _, callee in calls):
            return False
        parts: dict[ir.Op, Constants] = {}
        is_portable = fits_any_region(function)
        for call, callee in calls:
            if self.depth.get(callee, inf) == inf:
                return False
            is_inlined = self.should_inline(call, function, callee)
            if callee not in self.waiting:
                parts |= {call: Constants.of(callee)} if is_inlined else {}
                is_portable &= not is_inlined or fits_any_region(callee)
            elif is_inlined and self.takes_whole_chain(function, call, callee):
                parts[call] = self.waiting[callee]
                is_portable &= callee in self.portable
            else:
                return False
        if is_portable:
            self.portable.add(function)
        self.waiting[function] = Constants.after_inlining(function, parts)
        return True

    def takes_whole_chain(self, caller: Function, call: Call, link: Function) -> bool:
        """Whether all that is to be inlined into a link may also stand in the place of its call."""
        fits = call.parent is caller or (link in self.portable and not is_in_affine_op(call))
        return fits and type(link) is type(caller)

    def finish(self, function: Function) -> None:
        """Expand the whole chain below a function that has waited."""
        constants = self.waiting.pop(function)
        self.inline_into(function, is_chain=True)
        if self.pools:
            constants.arrange(function)
        self.settle([function], self.max_iterations - 1)
        self.dead.pop(function, None)  # it had a use when its turn came

    def inline_into(self, caller: Function, is_chain: bool = False) -> bool:
        """Last call first, so that splitting a block at a call has few ops to move."""
        pending = [(*pair, frozenset[Function]()) for pair in self.calls(own_ops(caller))]
        changed, self.sizes[caller] = False, len(caller.walk()) - 1
        while pending:
            call, callee, expanding = pending.pop()
            if callee in self.waiting and not is_chain:
                self.finish(callee)
            if callee in expanding or not self.should_inline(call, caller, callee):
                continue
            gone = self.references([call])
            copies = [op for op in inline_call(call, callee) if op.block is not None]
            self.sizes[caller] += len(copies) - 1
            for tally in self.uses, self.uses_by[caller]:
                tally.update(self.references(copies))
                tally.subtract(gone)
            if self.is_unused(callee):
                self.dead[callee] = None
                self.uses.subtract(self.uses_by.pop(callee))
            if self.waiting.pop(callee, None) is None:  # else it is in no cycle
                expanding |= {callee}
            pending += [(*pair, expanding) for pair in self.calls(copies)]
            changed = True
        return changed

    def settle(self, group: list[Function], rounds: int, may_wait: bool = False) -> None:
        for _ in range(rounds):
            for function in group:
                if function not in self.dead:
                    self.simplify(function)
            self.dead.update(dict.fromkeys(filter(self.is_unused, group)))
            if may_wait and self.wait(group[0]):
                break
            may_wait = False
            if not sum(self.inline_into(f) for f in group if f not in self.dead):
                break

    def run(self) -> None:
        for group in callees_first(self.callees):
            below = [self.depth.get(callee, inf) for callee in self.callees[group[0]]]
            self.depth |= dict.fromkeys(group, depth := 1 + max(below, default=0))
            self.settle(group, self.max_iterations, may_wait=LONG < depth < inf)
        while self.waiting:  # their callers did not take them
            self.finish(next(reversed(self.waiting)))
        for op in asked():
            if isinstance(op, Function) and op not in self.dead:
                self.explain_kept(op)
        erase_unused_symbols(self.root, self.dead)

    def explain_kept(self, function: Function) -> None:
        live = (op for x in self.uses_by if x not in self.dead for op in own_ops(x))
        if function not in self.callees:
            leave(function, "it has no body")
        elif function.visibility not in self.discardable:
            leave(function, "it is {visibility}, so it stays", visibility=function.visibility)
        elif user := next((op for op in live if function in self.references([op])), None):
            leave(function, "{user} still refers to it", user=user)
        else:
            leave(function, "its last use went by other means than inlining: run symbol-dce")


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
    _Inliner(op, *pipelines, inlining_threshold, max_iterations).run()
