"""Common subexpression elimination, scoped by dominance."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import effects_of, is_dead
from irkit.ir.dominance import DominatorTree, is_graph_region
from irkit.rewrite import define_pass, step
from irkit.rewrite.regions import erase_dead_op

if TYPE_CHECKING:
    from collections.abc import Hashable

Known = dict["Hashable", ir.Op]
"""The ops that dominate the current one. Inner scopes come last, so leaving one pops."""


@step
def reuse_equal_op(op: ir.Op, existing: ir.Op) -> None:
    """An op that repeats one that has already run is replaced by it."""
    op.replace_with(existing.results)


def _signature(op: ir.Op, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    inputs = frozenset(operands) if op.is_commutative and len(operands) == 2 else operands
    attributes = frozenset(op._attributes.items()) if op._attributes else None
    return type(op), inputs, attributes, *[result._type for result in op._results]


def _contents(op: ir.Op) -> Hashable:
    """The structure of an op's regions, with the values defined in them numbered in order."""
    local: dict[Any, int] = {}
    parts: list[Hashable] = []
    for nested in op.walk():
        if nested is not op:
            parts.append(_signature(nested, tuple([local.get(v, v) for v in nested._operands])))
        for region in nested._regions:
            parts.append(tuple([(ir.types_of(b.arguments), len(b.ops)) for b in region]))
            for block in region:
                for argument in block.arguments:
                    local[argument] = len(local)
        for result in nested._results:
            local[result] = len(local)
    return tuple(parts)


def _block(block: ir.Block, known: Known, dead: list[ir.Op]) -> None:
    reads: Known = {}
    """Reads are reused only within a block, and only until something may have written."""
    is_ordered = block.region is None or not is_graph_region(block.region)
    for op in block:
        if op._regions:
            _regions(op, {} if op.is_isolated or not op.is_registered else known, dead)
        if op.is_terminator:
            continue
        effects = effects_of(op) if op._regions else op.own_effects()
        if effects & (ir.WRITE | ir.FREE):
            reads.clear()
        elif is_dead(op):
            dead.append(op)
        elif effects in (ir.NO_EFFECT, ir.READ) and (is_ordered or not effects):
            key: Hashable = _signature(op, op._operands)
            if op._regions:
                if any(r._first is not r._last for nested in op.walk() for r in nested._regions):
                    continue
                key = key, _contents(op)
            existing = (reads if effects else known).setdefault(key, op)
            if existing is not op:
                reuse_equal_op(op, existing)


def _regions(op: ir.Op, known: Known, dead: list[ir.Op]) -> None:
    for region in op._regions:
        if region.is_empty:
            continue
        children = {} if region.has_one_block else DominatorTree(region).children
        outer = len(known)
        pending = [(region.entry, outer)]
        while pending:
            block, inherited = pending.pop()
            _forget(known, inherited)
            _block(block, known, dead)
            pending += [(child, len(known)) for child in children.get(block, ())]
        _forget(known, outer)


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
