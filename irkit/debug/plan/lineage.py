"""Follows a column back to the tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.plan.phrases import Phrase, identifier, muted
from irkit.dialects import substrait as ops

if TYPE_CHECKING:
    from irkit.debug.plan.model import Column, Operator, PlanTree


class Lineage(NamedTuple):
    columns: list[Column]
    """The column, and all whose values go into it. Those that only choose its rows are not here."""
    operators: list[Operator]
    """Those that compute one of the columns or pass it on its way."""

    @property
    def stored(self) -> list[Column]:
        """Those of the columns that are in tables."""
        return sorted(
            (column for column in self.columns if isinstance(column.origin.op, ops.Read)),
            key=lambda column: column.index,
        )

    def sources(self) -> Phrase:
        """Such as `from lineitem.l_extendedprice, lineitem.l_discount`."""
        names = [
            f"{c.origin.alias or c.origin.table}.{identifier(c.name or '')}" for c in self.stored
        ]
        return Phrase(muted(f"from {', '.join(names) or 'no column of a table'}"))

    def summary(self) -> Phrase:
        return Phrase(self.columns[0].label, " ", self.sources())


def lineage(tree: PlanTree, column: Column) -> Lineage:
    consumers = {column: -1}
    """For each column, the index of the highest operator that makes one of the others from it."""
    for later in reversed(tree.columns[: column.index + 1]):
        if later in consumers:
            top = -1 if isinstance(later.origin.op, ops.Reference) else later.origin.index
            for source in later.sources:
                consumers[source] = min(top, consumers.get(source, top))
    origins = {each.origin for each in consumers}
    operators = [
        operator
        for operator in tree.operators
        if operator in origins
        or any(consumers.get(each, operator.index) < operator.index for each in operator.columns)
    ]
    return Lineage(list(consumers), operators)
