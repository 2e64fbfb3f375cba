"""Follows a column back to the tables, and finds the columns that a plan has a use for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import substrait as ops
from irkit.present.plan.building import column_read, feeding
from irkit.present.plan.phrases import Phrase, identifier, muted

if TYPE_CHECKING:
    from irkit.present.plan.model import Column, Operator, PlanTree


def lineage(column: Column) -> list[Column]:
    """It, and all whose values go into it. Those that only choose its rows are left out."""
    found, seen = [column], {column}
    for each in found:
        found += [source for source in dict.fromkeys(each.sources) if source not in seen]
        seen.update(each.sources)
    return found


def provenance(column: Column) -> Phrase:
    """Such as `from lineitem.l_extendedprice, l.l_discount (lineitem)`."""
    names = [
        f"{each.origin.alias or each.origin.table}.{identifier(each.name or '')}"
        + f" ({each.origin.table})" * each.origin.has_own_alias
        for each in sorted(lineage(column), key=lambda each: each.index)
        if isinstance(each.origin.op, ops.Read)
    ]
    return Phrase(muted(f"from {', '.join(names) or 'no column of a table'}"))


def carriers(tree: PlanTree, column: Column) -> list[Operator]:
    """The operators that make a column of its lineage, or pass one on towards its use."""
    columns = lineage(column)
    used_at = {column: -1}  # the index of the highest operator that makes another of them from it
    for each in columns:
        top = -1 if isinstance(each.origin.op, ops.Reference) else each.origin.index
        for source in each.sources:
            used_at[source] = min(top, used_at.get(source, top))
    origins = {each.origin for each in columns}
    return [
        operator
        for operator in tree.operators
        if operator in origins
        or any(used_at.get(each, operator.index) < operator.index for each in operator.columns)
    ]


def used_columns(tree: PlanTree) -> set[Column | None]:
    """Those that an expression reads, and those of a row that is taken whole."""
    used: set[Column | None] = {source for column in tree.columns for source in column.sources}
    for operator in tree.operators:
        values = [value for region in operator.op.regions for value in ops.yielded(region)]
        used.update(column_read(op, operator.rows) for op in feeding(values))
        taken = [
            query
            for op, query in operator.subqueries.items()
            if not (isinstance(op, ops.SetPredicate) and op.kind == "exists")
        ]
        if isinstance(operator.op, ops.PlanRelation | ops.Change | ops.Variadic | ops.Exchange):
            taken += operator.inputs
        used.update(column for each in taken for column in each.columns)
    return used
