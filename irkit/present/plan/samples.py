"""What each operator gives when the plan runs on some tables."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.present.plan.cells import cell_text
from irkit.present.plan.literals import literal
from irkit.present.plan.phrases import printable

if TYPE_CHECKING:
    from irkit.formats.substrait.engine import Engine, Run
    from irkit.present.plan.model import Operator, PlanTree

_ROWS = 8
_MOST_PAIRS = 1_000_000


class Sample(NamedTuple):
    row_count: int | None = None
    rows: tuple[tuple[str | None, ...], ...] = ()
    """The first few, as text. None is NULL."""
    problem: str = ""
    """Why there are no rows."""
    refusal: str = ""
    """The same, at the operator that is to blame and not at those above it."""


def _sample(operator: Operator, run: Run) -> Sample:
    assert isinstance(operator.relation.op, ops.Relation)
    try:
        found = run.sample(operator.relation.op, limit=_ROWS)
    except ir.Error as error:
        problem = printable(error.diagnostics[0].message, 400)
        return Sample(problem=problem, refusal=problem)
    if found is None:
        return Sample(problem="it depends on a row of the outer query, so it cannot run by itself")
    columns = [map(cell_text, column) for column in found.rows.columns]
    return Sample(found.row_count, tuple(zip(*columns, strict=True)))


def _is_true(value: ir.Value) -> bool:
    return isinstance(value.op, ops.Literal) and str(literal(value.op.value)) == "TRUE"


def _foreseen(operator: Operator, inputs: list[Sample]) -> Sample | None:
    """Some producers write each join as a filter over a cross join, which an engine never builds.
    Counting that by itself would take hours."""
    op, counts = operator.op, [sample.row_count for sample in inputs]
    is_product = isinstance(op, ops.Cross) or (
        isinstance(op, ops.Join)
        and op.kind == "inner"
        and op.post_join_filter.is_empty
        and all(map(_is_true, ops.yielded(op.condition)))
    )
    keeps_rows = isinstance(op, ops.Project | ops.Sort)
    if not (is_product or (keeps_rows and inputs[0].problem)):
        return None
    if None in counts:
        return inputs[counts.index(None)]._replace(refusal="")
    total = prod([count or 0 for count in counts])
    return Sample(total, problem="too many rows to run by itself") if total > _MOST_PAIRS else None


def _blamed(operator: Operator, samples: dict[ir.Value, Sample]) -> Sample:
    sample = samples[operator.relation]
    below = [each.relation for each in (*operator.inputs, *operator.subqueries.values())]
    below += filter(None, [operator.op.target]) if isinstance(operator.op, ops.Reference) else ()
    is_inherited = any(samples[each].problem == sample.problem for each in below if each in samples)
    return sample._replace(refusal="") if is_inherited else sample


def take_samples(tree: PlanTree, engine: Engine) -> list[Sample]:
    """One for each of `tree.operators`."""
    samples: dict[ir.Value, Sample] = {}
    run = engine.start(tree.plan)
    for operator in reversed(tree.operators):
        if operator.relation not in samples:
            inputs = [samples[input.relation] for input in operator.inputs]
            samples[operator.relation] = _foreseen(operator, inputs) or _sample(operator, run)
    return [_blamed(operator, samples) for operator in tree.operators]
