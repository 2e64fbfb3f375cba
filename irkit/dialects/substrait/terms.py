"""Conditions as lists of terms joined by `and`: what each one needs, and how to move it."""

from __future__ import annotations

from functools import cmp_to_key
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import catalog, types
from irkit.dialects.substrait.slots import yield_only

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.rewrite import Rewriter

    Columns = Callable[[int], int | ir.Value]
    """What a column is in another row: a position, or an expression in that row's columns."""

_DIGITS = {types.si8: 3, types.si16: 5, types.si32: 10, types.si64: 19}
_TEXT = types.StringType | types.VarCharType | types.FixedCharType


class Term(NamedTuple):
    value: ir.Value
    columns: list[int]
    """Those that it reads, once for each use."""
    may_fail: bool
    """On some rows, so it must not meet rows that it did not meet before."""
    obstacle: str | None
    """Why it has to stay where it is."""
    size: int
    """In ops."""
    height: int
    """How deep those are nested."""


def _compare_places(left: ir.Op, right: ir.Op) -> int:
    return -1 if left.is_before(right) else 1


def _ops_behind(value: ir.Value) -> list[ir.Op]:
    """Those in its block, in their order."""
    found, pending = set[ir.Op](), [value]
    while pending:
        if (op := pending.pop().op) and op.block is value.block and op not in found:
            found.add(op)
            pending += op.operands
    return sorted(found, key=cmp_to_key(_compare_places))


def _whole_and_fraction(type: ir.Type) -> tuple[int, int] | None:
    if isinstance(type, types.DecimalType):
        return type.precision - type.scale, type.scale
    return (_DIGITS[type], 0) if type in _DIGITS else None


def _cast_may_fail(cast: ops.Cast) -> bool:
    source, target = types.bare(cast.input.type), types.bare(cast.result.type)
    if cast.failure_behavior == "return_null" or source is target is not types.unknown:
        return False
    if (old := _whole_and_fraction(source)) and (new := _whole_and_fraction(target)):
        # An integer type holds only some of the numbers with its count of digits.
        return new[0] < old[0] + (target in _DIGITS) or new[1] < old[1]
    is_text = isinstance(source, _TEXT) and isinstance(target, types.StringType)
    return not (is_text or (old is not None and target is ir.f64))


def examine(value: ir.Value, region: ir.Region) -> Term:
    """Of an expression in a region that takes one row."""
    behind, row = _ops_behind(value), region.arguments[0]
    varying, may_fail, obstacle = set[ir.Value]([row]), False, None
    heights = dict[ir.Op | None, int]()
    for op in behind:
        heights[op] = 1 + max([heights.get(each.op, 0) for each in op.operands], default=0)
        is_risky = isinstance(op, ops.Cast) and _cast_may_fail(op)
        if isinstance(op, ops.Subquery):
            obstacle = "it has a subquery"
        elif isinstance(op, ops.Window):
            obstacle = "it has a window function"
        elif op.regions or not isinstance(op, ops.SubstraitOp) or isinstance(op, ops.Invoke):
            obstacle = f"it has a '{op.name}'"
        elif isinstance(op, ops.ContextVariable):
            obstacle = "it reads the clock"
        elif isinstance(op, ops.Call):
            if not op.is_deterministic():
                function = op.function()
                name = function.declared_name if function else op.callee
                obstacle = f"'{name}' is not known to be deterministic"
            is_risky = catalog.standard_name(op) not in catalog.NEVER_FAIL
        if not varying.isdisjoint(op.operands):
            varying.update(op.results)
            may_fail |= is_risky
    used = [value, *(operand for op in behind for operand in op.operands)]
    if any(each.block is not region.entry for each in used):
        obstacle = "it refers to an outer query"
    references = [each.op for each in used if isinstance(each.op, ops.FieldReference)]
    columns = [reference.position[0] for reference in references if reference.container is row]
    return Term(value, columns, may_fail, obstacle, len(behind), heights.get(value.op, 0))


def plain_column(value: ir.Value, op: ops.Relation) -> int | None:
    """The column of the relation's own row that an expression is, if it is nothing more."""
    read = value.op
    if isinstance(read, ops.FieldReference) and len(read.position) == 1:
        row = read.container
        return read.position[0] if row.op is None and row.block and row.block.parent is op else None
    return None


def conjuncts(region: ir.Region) -> list[ir.Value]:
    found, pending = dict[ir.Value, bool](), list(ops.yielded(region))
    while pending:
        if (value := pending.pop()) not in found:
            op = value.op
            name = catalog.standard_name(op)
            found[value] = name != "and"
            pending += op.operands[::-1] if op and name == "and" else ()
    return [value for value, is_term in found.items() if is_term]


def terms_of(region: ir.Region) -> list[Term]:
    return [examine(value, region) for value in conjuncts(region)]


def _copy(value: ir.Value, row: ir.Value, columns: Columns, rewriter: Rewriter) -> ir.Value:
    """The same expression in terms of another row."""
    copies: dict[Any, Any] = {}
    for op in _ops_behind(value):
        if not isinstance(op, ops.FieldReference) or op.container.op is not None:
            copy = rewriter.insert(op.clone(copies))
            if isinstance(copy, ops.Selection):
                copy.result.set_type(copy.infer_types()[0])
            continue
        column, inside = columns(op.position[0]), op.position[1:]
        if isinstance(column, int):
            new = rewriter.emit(ops.FieldReference(row, [column, *inside]))
        else:
            new = _copy(column, row, lambda position: position, rewriter)
            new = rewriter.emit(ops.FieldReference(new, inside)) if inside else new
        copies[op.result] = new
    return copies[value]  # type: ignore[no-any-return]


def set_terms(region: ir.Region, values: Sequence[ir.Value], rewriter: Rewriter) -> None:
    """Make a region yield the conjunction of some of its values."""
    end = region.entry.terminator
    with rewriter.at(end):
        if len(values) > 1:
            plan = end.enclosing(ops.Plan)
            assert plan is not None
            type = types.nullable(types.boolean, any(v.type is not types.boolean for v in values))
            both = ops.Call(catalog.declare_and(plan), values, result_types=[type])
            values = [rewriter.emit(both)]
        elif not values:
            true = ops.Literal(ir.IntegerAttr(types.boolean, 1), result_types=[types.boolean])
            values = [rewriter.emit(true)]
    yield_only(region, values)


def add_terms(
    op: ops.Filter | ops.Joining, terms: Sequence[tuple[Term, Columns]], rewriter: Rewriter
) -> None:
    """Add copies of other regions' terms to the end of a condition."""
    region = op.condition
    held = conjuncts(region)
    if region.is_empty:
        with rewriter.at(region.insert(ir.Block(op.row_types("condition")))):
            rewriter.insert(ops.Yield())
    with rewriter.at(region.entry.terminator):
        added = [
            _copy(term.value, region.arguments[0], columns, rewriter) for term, columns in terms
        ]
    set_terms(region, held + added, rewriter)
