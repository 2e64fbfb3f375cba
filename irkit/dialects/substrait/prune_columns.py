"""Drops columns that nothing uses. An `emit` says what is needed, and moves towards the reads."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.slots import (
    Slot,
    has_hints,
    input_slots,
    references_to,
    require_only_user,
    require_understood,
    result_slots,
    row_slots,
    yield_only,
)
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

patterns = PatternSet()

_ROW_BY_ROW = ops.Filter | ops.Sort | ops.Fetch | ops.TopN | ops.Project | ops.PartitionWindow
_PAIRING = ops.Cross | ops.Join | ops.NestedLoopJoin | ops.EquiJoin


def _at_least_one(positions: Iterable[int], width: int) -> list[int]:
    """Engines lose count of rows that have no columns."""
    return sorted(set(positions)) or [0][:width]


def _remapped(emit: ops.Emit, kept: Sequence[int]) -> ops.Emit:
    """The same emit, for an input that has only these of its columns left."""
    places = {old: new for new, old in enumerate(kept)}
    return ops.Emit.of(emit.input, [places[old] for old in emit.mapping])


def _takes_emit(input: ir.Value) -> bool:
    """A reference has no output mapping, and the columns of the others are a guess."""
    is_closed = isinstance(input.op, ops.Reference | ops.Custom | ops.OpaqueRelation | ops.Change)
    return not is_closed and not has_hints(input.op)


def _keep_columns(op: ops.Relation, kept: Mapping[int, Sequence[int]], rewriter: Rewriter) -> None:
    """`kept` has the columns of each side that loses any."""
    inputs, merged = list(op.operands), list[ops.Emit]()
    for side, columns in kept.items():
        # Left to the fold, the old emit would linger as a second user of the relation below.
        if isinstance(old := inputs[side].op, ops.Emit) and old.result.has_one_use:
            new = ops.Emit.of(old.input, [old.mapping[i] for i in columns])
            new.nonconforming = any(new.faults())
            new.locate_at(old)
            merged.append(old)
        else:
            new = ops.Emit.of(inputs[side], columns)
        with rewriter.at(op):
            inputs[side] = rewriter.emit(new)
    op.set_operands(inputs)
    for old in merged:
        old.erase()


def _narrow_inputs(op: ops.Relation, passed: Iterable[Slot], rewriter: Rewriter) -> set[Slot]:
    """Drop what is neither passed on nor referred to, and return it."""
    rows, needed, dropped = list(row_slots(op)), set(passed), set[Slot]()
    for _, row, slots in rows:
        needed.update(slots[reference.position[0]] for reference in references_to(row))
    narrowed: dict[int, Sequence[int]] = {}
    for side, (input, slots) in enumerate(zip(op.operands, input_slots(op), strict=True)):
        kept = _at_least_one(map(itemgetter(1), needed.intersection(slots)), len(slots))
        if len(kept) < len(slots) and _takes_emit(input):
            narrowed[side] = kept
            dropped |= set(slots).difference(slots[i] for i in kept)
    _keep_columns(op, narrowed, rewriter)
    for region, row, slots in rows if dropped else ():
        places = {slot: i for i, slot in enumerate(s for s in slots if s not in dropped)}
        row.set_type(op.row_types(region)[row.index])
        for reference in references_to(row):
            reference.position = [places[slots[reference.position[0]]], *reference.position[1:]]
    return dropped


def _drop_yields(emit: ops.Emit, op: ops.Relation, region: ir.Region, least: int) -> Rewrite:
    """For a region that computes the last columns of `op`."""
    values, width = ops.yielded(region), len(op.result.type.fields)
    first = width - len(values)
    used = sorted({i - first for i in emit.mapping if i >= first}) or [0] * least
    if len(used) >= len(values):
        return None
    require_understood(emit)
    require_only_user(op)
    if used:
        yield_only(region, [values[i] for i in used])
    else:
        region.entry.erase()
    op.retype()
    return _remapped(emit, [*range(first), *(first + i for i in used)])


@patterns.add
def drop_unused_expressions(emit: ops.Emit, rewriter: Rewriter) -> Rewrite:
    """emit [b] from project x { yield a, b } -> emit [b] from project x { yield b }"""
    if not isinstance(op := emit.input.op, ops.Project | ops.PartitionWindow):
        return None
    if isinstance(op, ops.Project):  # without expressions, it folds away
        return _drop_yields(emit, op, op.expressions, least=not _takes_emit(op.input))
    if not _takes_emit(op.input) or any(i >= len(op.input.type.fields) for i in emit.mapping):
        return _drop_yields(emit, op, op.functions, least=1)
    require_understood(emit)
    return ops.Emit.of(op.input, emit.mapping)


@patterns.add
def drop_unused_measures(emit: ops.Emit, rewriter: Rewriter) -> Rewrite:
    """emit [k, n] from aggregate x by k { m, n } -> emit [k, n] from aggregate x by k { n }"""
    if not isinstance(op := emit.input.op, ops.Aggregate):
        return None
    if len(op.grouping_sets) > 1 or op.repeated:
        return Declined("engines disagree on where the number of the grouping set goes")
    return _drop_yields(emit, op, op.measures, least=op.groupings.is_empty)


@patterns.add
def narrow_inputs(emit: ops.Emit, rewriter: Rewriter) -> Rewrite:
    """emit [a] from op(x) { uses b } -> emit [a] from op(emit [a, b] from x) { uses b }"""
    if not isinstance(op := emit.input.op, _ROW_BY_ROW | _PAIRING):
        return None
    require_understood(emit)
    require_only_user(op)
    slots = result_slots(op)
    if not (dropped := _narrow_inputs(op, [slots[i] for i in emit.mapping], rewriter)):
        return Declined("it needs every column of its inputs")
    op.retype()
    return _remapped(emit, [i for i, slot in enumerate(slots) if slot not in dropped])


@patterns.add
def narrow_hidden_input(op: ops.Aggregate | ops.Joining, rewriter: Rewriter) -> Rewrite:
    """aggregate x { uses a } -> aggregate (emit [a] from x) { uses a }, and so for a semi-join"""
    if isinstance(op, ops.Aggregate | _PAIRING):
        require_understood(op)
        _narrow_inputs(op, result_slots(op), rewriter)
    return None


@patterns.add
def narrow_union(emit: ops.Emit, rewriter: Rewriter) -> Rewrite:
    """emit [a] from union_all x, y -> union_all (emit [a] from x), (emit [a] from y)"""
    width = len(emit.input.type.fields)
    kept = _at_least_one(emit.mapping, width)
    if not isinstance(op := emit.input.op, ops.Set) or len(kept) == width:
        return None
    if op.kind != "union_all":
        return Declined(f"'{op.kind}' compares whole rows")
    if op.nonconforming or not all(map(_takes_emit, op.inputs)):
        return Declined("one of its inputs cannot be narrowed")
    require_understood(emit)
    require_only_user(op)
    _keep_columns(op, dict.fromkeys(range(len(op.inputs)), kept), rewriter)
    op.retype()
    return _remapped(emit, kept)


@patterns.add
def narrow_read(emit: ops.Emit, rewriter: Rewriter) -> Rewrite:
    """emit [b] from read t -> read t select [b]"""
    width = len(emit.input.type.fields)
    kept = _at_least_one(emit.mapping, width)
    if not isinstance(op := emit.input.op, ops.Read) or len(kept) == width:
        return None
    if isinstance(op, ops.VirtualTable):
        return Declined("its rows are in the plan, so there is no reading to save")
    require_understood(emit)
    require_only_user(op)
    selected = range(width) if op.projection is None else op.projection
    op.base_schema, op.projection = op.schema, [selected[i] for i in kept]
    if masks := op.masks:
        op.masks = [masks[i] if i < len(masks) else ir.unit for i in kept]
    op.retype()
    return _remapped(emit, kept)


@define_pass("substrait-prune-columns")
def prune_columns(op: ir.Op) -> None:
    """Neither read nor compute the columns that nothing uses."""
    apply_greedily(op, patterns, top_down=False, max_sweeps=-1, may_loop=False)
