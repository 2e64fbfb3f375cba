"""Joins of every kind."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import scalars, values
from irkit.formats.substrait.sql.building import Builder, where
from irkit.formats.substrait.sql.functions import function_name
from irkit.formats.substrait.sql.steps import Column, Step
from irkit.formats.substrait.sql.terms import (
    Binding,
    Term,
    Untranslatable,
    compare,
    connect,
)

if TYPE_CHECKING:
    from irkit import ir

_PAIRING = {
    "inner": "JOIN",
    "outer": "FULL JOIN",
    "left": "LEFT JOIN",
    "right": "RIGHT JOIN",
    "single": "LEFT JOIN",
    "right_single": "RIGHT JOIN",
}
_ONE_SIDED = "semi", "anti", "left_mark", "right_semi", "right_anti", "right_mark"


def _terms(step: Step, table: str) -> list[Term]:
    return [column.seen_from(table) for column in step.columns]


def _key(value: ir.Value, build: Builder) -> Term:
    if not isinstance(op := value.op, ops.JoinKey):
        raise Untranslatable("a key is no 'join_key'", op)
    left, right = values.aligned([build(op.left), build(op.right)])
    if op.comparison == "might_equal":
        return Term(f"coalesce({compare(left, '=', right).text}, TRUE)", types.boolean)
    name = op.comparison or "eq"
    if op.comparator:
        name = function_name(op, op.comparator, build.translation.symbols)
    if name not in scalars.SIGNS:
        raise Untranslatable(f"irkit has no SQL for comparing keys by {name!a}", op)
    return compare(left, scalars.SIGNS[name], right)


def _select(build: Builder, *sides: tuple[Step, str]) -> None:
    """The columns of these sides; those of the first under their own names."""
    (first, table), *others = sides
    columns = [Column(column.name, column.seen_from(table)) for column in first.columns]
    build.step.all_of = None if first.hidden else (f"{table}.*", list(columns))
    build.reserve(columns)
    columns += [
        build.column(c.name, c.seen_from(name)) for side, name in others for c in side.columns
    ]
    build.step.columns = columns


def cross(op: ops.Cross, build: Builder) -> None:
    left, right = build.input(op.left), build.input(op.right)
    _select(build, left[:2], right[:2])
    build.step.rest = f"\nFROM {left[2]}\nCROSS JOIN {right[2]}"


def _lateral(op: ops.LateralJoin, row: list[Term], build: Builder) -> tuple[Step, str, str]:
    if op.kind == "outer" or op.kind.startswith("right"):
        raise Untranslatable("a lateral join cannot keep the rows of its right side")
    build.see(op.right, (row, row))
    query = build.inner_query(op.sides[1], lambda step: f"SELECT * FROM {step.name}")
    alias = build.translation.names.numbered("each")
    return build.translation.step(op.sides[1]), alias, f"LATERAL {query} AS {alias}"


def join(op: ops.Joining, build: Builder) -> None:
    if op.kind not in (*_PAIRING, *_ONE_SIDED):
        raise Untranslatable("it does not say what kind of join it is")
    left = build.input(op.left)
    row = _terms(*left[:2])
    right = (
        _lateral(op, row, build) if isinstance(op, ops.LateralJoin) else build.input(op.sides[1])
    )
    other_row, conditions = _terms(*right[:2]), list[Term]()
    if isinstance(op, ops.EquiJoin):
        build.see(op.keys, (row, row), (other_row, other_row))
        conditions += [_key(value, build) for value in ops.yielded(op.keys)]
    build.see(op.condition, (row + other_row,) * 2)
    conditions = [*conditions, *build.conditions(op.condition)] or [Term("TRUE")]
    kept, other = (right, left) if op.kind.startswith("right") else (left, right)
    condition, filters = connect("AND", conditions), list[Term]()
    partners = f"FROM {other[2]} WHERE "
    exists = f"EXISTS (SELECT 1 {partners}{condition.text})"
    if op.kind.endswith(("single", "mark")):
        for each in conditions:
            each.repeatable()
    if op.kind in _PAIRING:
        is_right_only = op.kind == "single" and op.result.type is op.sides[1].type
        _select(build, *[left[:2], right[:2]][is_right_only:])
        rest = f"\nFROM {left[2]}\n{_PAIRING[op.kind]} {right[2]}" + where("ON", conditions)
    else:
        _select(build, kept[:2])
        rest = f"\nFROM {kept[2]}"
    if op.kind.endswith(("semi", "anti")):
        filters.append(Term("NOT " * op.kind.endswith("anti") + exists, binding=Binding.NOT))
    elif op.kind.endswith("mark"):
        unknown = f"EXISTS (SELECT 1 {partners}{condition.atom} IS NULL)"
        mark = Term(
            f"CASE WHEN {exists} THEN TRUE\nWHEN {unknown} THEN NULL ELSE FALSE END", types.boolean
        )
        build.step.columns = [*build.step.columns, build.column("mark", mark)]
    elif op.kind.endswith("single"):
        failure = "error('a single join has several partners for one row')"
        filters.append(
            Term(f"if((SELECT count(*) {partners}{condition.text}) > 1, {failure}, TRUE)")
        )
    if not isinstance(op, ops.NestedLoopJoin):
        after = op.post_join_filter  # type: ignore[attr-defined]
        build.see(after, ([column.term for column in build.step.columns],) * 2)
        filters += build.conditions(after)
    build.step.rest = rest + where("WHERE", filters)
