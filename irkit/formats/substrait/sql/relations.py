"""Relations that keep, order or extend the rows of one input, and set operations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import values
from irkit.formats.substrait.sql.building import Builder, column_list, union_all, where
from irkit.formats.substrait.sql.steps import Choice, Column, Key, Step
from irkit.formats.substrait.sql.terms import Binding, Term, Untranslatable, listed

if TYPE_CHECKING:
    from collections.abc import Sequence

_SET_OPERATORS = {
    "union_all": ("UNION ALL", "UNION ALL"),
    "union_distinct": ("UNION", "UNION"),
    "minus_primary": ("EXCEPT", "EXCEPT"),
    "minus_primary_all": ("EXCEPT ALL", "EXCEPT ALL"),
    "intersection_multiset": ("INTERSECT", "INTERSECT"),
    "intersection_multiset_all": ("INTERSECT ALL", "INTERSECT ALL"),
    "intersection_primary": ("INTERSECT", "UNION ALL"),
    "minus_multiset": ("", "INTERSECT"),
}
"""What follows the first input, and what stands between the others."""


def emit(op: ops.Emit, build: Builder) -> None:
    """It joins the step below it, where that changes nothing else."""
    input = build.translation.step(op.input)
    if not input.refusal and not all(0 <= i < len(input.columns) for i in op.mapping):
        raise Untranslatable("it names a column that is not there")
    repeats = len(set(op.mapping)) < len(op.mapping)
    if (
        input.is_select
        and not input.refusal
        and op.input.has_one_use
        and op.mapping
        and not (repeats and input.is_volatile)
    ):
        build.step = input.picking(input.columns, op)
        build.reserve([*input.columns, *input.hidden])
    else:
        build.step.name = build.translation.names.numbered("select")
        build.read_from(op)
    # A name that the step drops stays taken, since its other clauses may still use it.
    columns, seen, picked = build.step.columns, set[str](), list[Column]()
    plain = {c.term.text: c for c in columns if c == c.passed_on}
    for i in op.mapping:
        column = plain.get(columns[i].term.text, columns[i])  # a copy gets the original's name back
        picked.append(build.column(*column) if column.name in seen else column)
        seen.add(column.name)
    build.step.columns = picked


def filter_(op: ops.Filter, build: Builder) -> None:
    build.read_from(op)
    if op.condition.is_empty:
        raise Untranslatable("it has no condition")
    build.step.rest += where("WHERE", build.conditions(op.condition))


def _append(region: ir.Region, op: ops.Unary, build: Builder) -> None:
    input, _, source = build.read_from(op)
    columns = list(build.step.columns)
    columns += [build.computed(v, build(v), input.columns) for v in ops.yielded(region)]
    build.step.columns = columns
    if any(isinstance(each, ops.Window) for each in ([] if region.is_empty else region.entry.ops)):
        build.step.order = ()
    build.note_ties(source, input.columns)


def project(op: ops.Project, build: Builder) -> None:
    _append(op.expressions, op, build)


def partition_window(op: ops.PartitionWindow, build: Builder) -> None:
    build.shared_window = ops.yielded(op.partitions), ops.yielded(op.sorts)
    _append(op.functions, op, build)


def _order(region: ir.Region, build: Builder) -> None:
    """A key that is no column becomes a hidden one, by which later steps keep the order."""
    plain = {column.term.text: column for column in build.step.columns}
    keys = [build.sort_key(value) for value in ops.yielded(region)]
    if keys:
        build.step.order = [
            Key(plain.get(term.text) or build.made_up("key", term), way) for term, way in keys
        ]


def sort(op: ops.Sort, build: Builder) -> None:
    build.read_from(op)
    _order(op.sorts, build)
    build.step.rest += build.step.order_by()


def _number(region: ir.Region, otherwise: int | None, build: Builder) -> str:
    for value in ops.yielded(region):
        return build(value).atom
    if otherwise is not None and otherwise < 0:
        raise Untranslatable("it has a negative count or offset")
    return "" if otherwise is None else str(otherwise)


def _limit(count: str, offset: str, source: str, row: Sequence[Column], build: Builder) -> None:
    step = build.step
    step.rest += step.order_by() + f"\nLIMIT {count}" * bool(count)
    step.rest += f"\nOFFSET {offset}" * (offset != "0")
    if count == "0" or (not count and offset == "0"):
        return
    keys = [f"{key.column.term.exact.text} {key.direction}" for key in step.order]
    cuts = [f"coalesce({offset}, 0)", f"coalesce({offset}, 0)::HUGEINT + {count or 'NULL'}"]
    probe = (
        f"SELECT 1 FROM (SELECT rank() OVER ({'ORDER BY ' * bool(keys)}{', '.join(keys)}) - 1, "
        f"row({column_list(row) or 'NULL'}) FROM {source}) AS ranked(before, whole) "
        "GROUP BY before HAVING count(DISTINCT whole) > 1 AND "
        f"({' OR '.join([f'{cut} BETWEEN before + 1 AND before + count(*) - 1' for cut in cuts])})"
    )
    step.choices.append(
        Choice(step.op, "keeps only some of the rows that its order leaves tied", probe)
    )


def fetch(op: ops.Fetch, build: Builder) -> None:
    input, _, source = build.read_from(op)
    count = _number(op.count_expr, None if op.count == ops.ALL else op.count, build)
    _limit(count, _number(op.offset_expr, op.offset, build), source, input.columns, build)


def top_n(op: ops.TopN, build: Builder) -> None:
    input, _, source = build.read_from(op)
    _order(op.sorts, build)
    count, offset = _number(op.count, None, build), _number(op.offset, 0, build)
    if op.mode == "with_ties" and count not in ("", "0"):
        keys = [f"{k.column.term.repeatable().exact.text} {k.direction}" for k in build.step.order]
        rank = f"rank() OVER ({'ORDER BY ' * bool(keys)}{', '.join(keys)})"
        last = count if offset == "0" else f"coalesce({offset}, 0) + {count}"
        build.step.rest += f"\nQUALIFY coalesce({rank} <= {last}, TRUE)"
        count = ""
    _limit(count, offset, source, input.columns, build)


def exchange(op: ops.Exchange, build: Builder) -> None:
    build.read_from(op)
    build.step.order = ()


def expand(op: ops.Expand, build: Builder) -> None:
    input, _, _ = build.read_from(op)
    step, given = build.step, ops.yielded(op.fields)
    choices = [
        values.aligned(build.all(v.op.inputs)) if isinstance(v.op, ops.Switching) else [build(v)]
        for v in given
    ]
    lengths = {len(v.op.inputs) for v in given if isinstance(v.op, ops.Switching)} or {1}
    if len(lengths) > 1 or 0 in lengths:
        raise Untranslatable("its fields disagree on the number of copies")
    kept = step.columns[len(given) :]
    made = [
        build.computed(v, each[0], input.columns) for v, each in zip(given, choices, strict=True)
    ]
    step.columns = [*made, *kept, build.column("copy", Term("0", types.si32))]
    copies = [
        (
            [*[each[n % len(each)] for each in choices], *[c.term for c in kept], Term(str(n))],
            step.rest,
        )
        for n in range(lengths.pop())
    ]
    step.rest, step.is_select, step.order = union_all(step.columns, copies), False, ()


def reference(op: ops.Reference, build: Builder) -> None:
    if (target := op.target) is None or len(target.type.fields) != len(op.result.type.fields):
        raise Untranslatable("it refers to no relation with such columns")
    input, _, source = build.input(target)
    build.step.columns = [column.passed_on for column in input.columns]
    build.step.order, build.step.rest = input.passed_order, f"\nFROM {source}"


def _merged(inputs: Sequence[Step]) -> list[Column]:
    columns = [column.passed_on for column in inputs[0].columns]
    if any(len(input.columns) != len(columns) for input in inputs):
        raise Untranslatable("its inputs differ in their number of columns")
    for i, (name, term) in enumerate(columns):
        if not all(types.are_alike([each.columns[i].term.type], [term.type]) for each in inputs):
            columns[i] = Column(name, term._replace(type=types.unknown))
    return columns


def set_(op: ops.Set, build: Builder) -> None:
    if op.kind not in _SET_OPERATORS or len(op.inputs) < 2:
        raise Untranslatable("it needs a kind, and two inputs or more")
    inputs, step = [build.input(each) for each in op.inputs], build.step
    step.columns, selects = _merged([input for input, _, _ in inputs]), list[str]()
    for input, _, source in inputs:
        pairs = zip(input.columns, step.columns, strict=True)
        terms = [values.renamed(own.seen_from(), first.term.fields) for own, first in pairs]
        selects.append(f"SELECT {listed(terms) or 'NULL AS nothing'} FROM {source}")
    first, between = _SET_OPERATORS[op.kind]
    others = f"\n{between}\n".join(selects[1:])
    if first:
        others = others if first == between or len(inputs) == 2 else f"({others})"
        step.rest, step.is_select = f"{selects[0]}\n{first}\n{others}", False
        return
    # Unlike EXCEPT, this keeps the copies of a row.
    (_, table, source), common = inputs[0], build.translation.names.numbered("common")
    names = [column.seen_from().text for column in step.columns]
    same = [
        Term(f"{table}.{n} IS NOT DISTINCT FROM {common}.{n}", binding=Binding.COMPARISON)
        for n in names
    ]
    named = f"{common}({', '.join(names) or 'nothing'})"
    step.rest = f"\nFROM {source}\nANTI JOIN ({others}) AS {named}" + where(
        "ON", same or [Term("TRUE")]
    )
