"""What each operator gives when the plan runs on some tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.plan.phrases import printable
from irkit.dialects import substrait as ops

if TYPE_CHECKING:
    from irkit.debug.plan.model import Operator, PlanTree
    from irkit.formats.substrait.engine import Engine

_ROWS = 10
_CELL = 60


class Sample(NamedTuple):
    row_count: int | None = None
    rows: tuple[tuple[str | None, ...], ...] = ()
    """The first few, as text. None is NULL."""
    problem: str = ""
    """Why there is no count."""


def _cell(value: object) -> str | None:
    return None if value is None else printable(str(value), _CELL)


def _sample(operator: Operator, engine: Engine) -> Sample:
    assert isinstance(operator.relation.op, ops.Relation)
    try:
        found = engine.sample(operator.relation.op, limit=_ROWS)
    except ir.Error as error:
        return Sample(problem=printable(error.diagnostics[0].message, 400))
    if found is None:
        return Sample(problem="it depends on a row of the outer query, so it cannot run by itself")
    columns = [map(_cell, column.to_pylist()) for column in found.rows.columns]
    return Sample(found.row_count, tuple(zip(*columns, strict=True)))


def take_samples(tree: PlanTree, engine: Engine) -> list[Sample]:
    """One for each of `tree.operators`."""
    by_relation = {operator.relation: operator for operator in tree.operators}
    samples = {relation: _sample(operator, engine) for relation, operator in by_relation.items()}
    return [samples[operator.relation] for operator in tree.operators]
