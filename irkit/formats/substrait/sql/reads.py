"""Tables: named ones, and those that the plan writes out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import values
from irkit.formats.substrait.sql.building import Builder, column_list, where
from irkit.formats.substrait.sql.steps import Column
from irkit.formats.substrait.sql.terms import (
    Names,
    Term,
    Untranslatable,
    identifier,
    indented,
    listed,
)

if TYPE_CHECKING:
    from collections.abc import Callable


def _schema(op: ops.Read, build: Builder) -> tuple[list[Column], bool]:
    """Its columns, and whether they all have the plan's names."""
    names, columns, is_faithful = Names(), list[Column](), True
    for wanted, type, inner in values.members(op.schema.row, op.field_names):
        name, fields = names.take(wanted), values.field_names(type, inner)
        columns.append(
            Column(name, Term(identifier(name), build.translation.type(type), fields=fields))
        )
        is_faithful &= name == wanted
    return columns, is_faithful


def _finish(
    op: ops.Read, table: str, names: list[str], terms: Callable[[str], list[Term]], build: Builder
) -> None:
    """`terms` gives the columns of the schema, qualified by a table unless that is empty."""
    if any(mask is not ir.unit for mask in op.masks or ()):
        raise Untranslatable("irkit has no SQL for reading only some fields inside a column")
    own, picked = terms(""), range(len(names)) if op.projection is None else op.projection
    if not all(0 <= i < len(names) for i in picked):
        raise Untranslatable("it selects a column that is not there")
    build.step.columns = [build.column(names[i], own[i]) for i in picked]
    if not op.filter.is_empty:
        build.see(op.filter, (own, terms(table)))
        build.step.rest += where("WHERE", build.conditions(op.filter))


def named_table(op: ops.NamedTable, build: Builder) -> None:
    schema, is_faithful = _schema(op, build)
    alias = "" if op.filter.is_empty and is_faithful else build.translation.names.numbered("stored")
    if tables := build.translation.tables:
        source, stored = tables(op)
    else:
        source, stored = ".".join(map(identifier, (op.table.root, *op.table.nested))), schema
    # Names that SQL cannot spell or tell apart are given by position.
    renaming = "" if is_faithful or tables else f"({column_list(schema)})"
    build.step.rest = f"\nFROM {source}" + f" AS {alias}{renaming}" * bool(alias)

    def terms(table: str) -> list[Term]:
        pairs = zip(stored, schema, strict=True)
        return [_fitted(column.seen_from(table), wanted.term) for column, wanted in pairs]

    _finish(op, alias, [column.name for column in schema], terms, build)


def _fitted(term: Term, wanted: Term) -> Term:
    """A column of the table at hand, with the type that the plan gives it."""
    if not values.is_known(wanted.type):
        return term
    if not values.family(wanted.type) and not types.members(wanted.type):
        return term._replace(type=wanted.type)  # a user-defined type passes through
    if sorted(map(str.lower, term.fields)) != sorted(map(str.lower, wanted.fields)):
        term = values.renamed(term, wanted.fields)
    if term.fields and term.fields != wanted.fields:  # the cast pairs the fields by name
        term = term._replace(type=types.unknown, fields=wanted.fields)
    return values.converted(term, wanted.type)


def virtual_table(op: ops.VirtualTable, build: Builder) -> None:
    schema, _ = _schema(op, build)
    rows, alias = list[str](), build.translation.names.numbered("stored")
    for value in ops.yielded(op.rows):
        if not isinstance(value.op, ops.Nested) or (schema and len(value.op.inputs) != len(schema)):
            raise Untranslatable("a row does not fit its schema", value.op)
        pairs = zip(build.all(value.op.inputs), schema, strict=False)
        cells = [values.converted(values.renamed(t, c.term.fields), c.term.type) for t, c in pairs]
        rows.append(f"({listed([cell.exact for cell in cells]) or 'NULL'})")
    nulls = [values.converted(Term("NULL", fields=c.term.fields), c.term.type) for c in schema]
    body = ",\n".join(rows)
    query = f"VALUES\n{indented(body)}" if rows else f"SELECT {listed(nulls) or 'NULL'} LIMIT 0"
    build.step.rest = f"\nFROM ({query}) AS {alias}({column_list(schema) or 'nothing'})"
    names = [column.name for column in schema]
    _finish(op, alias, names, lambda table: [column.seen_from(table) for column in schema], build)
