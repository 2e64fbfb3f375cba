"""Common subexpression elimination, scoped by dominance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import effects_of, is_dead
from irkit.define.effects import CHANGES_MEMORY
from irkit.ir.dominance import DominatorTree, is_graph_region
from irkit.passes.cse.keys import contents, signature
from irkit.passes.cse.reasons import explain_effects, explain_miss
from irkit.rewrite import asked, define_pass, leave, step
from irkit.rewrite.regions import erase_dead_op

if TYPE_CHECKING:
    from collections.abc import Hashable

Known = dict["Hashable", ir.Op]
"""The ops that dominate the current one. Inner scopes come last, so leaving one pops."""


@step
def reuse_equal_op(op: ir.Op, existing: ir.Op) -> None:
    """An op that repeats one that has already run is replaced by it."""
    op.replace_with(existing.results)


def _with_contents(op: ir.Op, key: Hashable, known: Known) -> Hashable | None:
    """The key of an op with regions. They are read only once two ops agree in all else."""
    if (first := known.setdefault((key, "first"), op)) is op:
        return None
    if (key, "read") not in known:
        known[key, "read"] = known[key, contents(first)] = first
    return key, contents(op)


def _block(block: ir.Block, known: Known, dead: list[ir.Op]) -> int:
    """Returns the effects of its ops."""
    reads: Known = {}
    """Reads are reused only within a block, and only until something may have written."""
    is_ordered = block.region is None or not is_graph_region(block.region)
    all_effects, wanted = ir.NO_EFFECT, asked()
    for op in block:
        effects = op.own_effects()
        if op._regions:
            inner = _regions(op, {} if op.is_isolated or not op.is_registered else known, dead)
            effects |= inner if op.has_recursive_effects else ir.NO_EFFECT
        all_effects |= effects
        if op.is_terminator:
            leave(op, "it ends its block")
        elif effects & CHANGES_MEMORY:
            reads.clear()
            if op in wanted:
                explain_effects(op)
        elif is_dead(op):
            dead.append(op)
        elif not effects or (effects == ir.READ and is_ordered):
            table = reads if effects else known
            key: Hashable = signature(op, op._operands)
            key = _with_contents(op, key, table) if op._regions else key
            if key is not None and (existing := table.setdefault(key, op)) is not op:
                reuse_equal_op(op, existing)
            elif op in wanted:
                explain_miss(op, is_read=table is reads)
        elif op in wanted:
            explain_effects(op)
    return all_effects


def _regions(op: ir.Op, known: Known, dead: list[ir.Op]) -> int:
    """Returns the effects of the ops in them."""
    effects, outer = ir.NO_EFFECT, len(known)
    for region in op._regions:
        if region.has_one_block:
            effects |= _block(region.entry, known, dead)
        elif not region.is_empty:
            children, pending = DominatorTree(region).children, [(region.entry, outer)]
            while pending:
                block, inherited = pending.pop()
                _forget(known, inherited)
                effects |= _block(block, known, dead)
                pending += [(child, len(known)) for child in children[block]]
            for unreached in (nested for b in region if b not in children for nested in b):
                effects |= effects_of(unreached)
                leave(unreached, "no path from the entry reaches its block")
        _forget(known, outer)
    return effects


def _forget(known: Known, size: int) -> None:
    for _ in range(len(known) - size):
        known.popitem()


@define_pass("cse")
def eliminate_common_subexpressions(op: ir.Op) -> None:
    """Replace ops that repeat earlier ones, and erase those that were unused."""
    dead: list[ir.Op] = []
    _regions(op, {}, dead)
    # Last, so that an op which only a dead op uses stays, as it does in MLIR.
    for unused in dead:
        erase_dead_op(unused)
