"""The operators of a plan, for the browser and as rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.dialects import substrait as ops
from irkit.support.wording import count
from irkit_widgets.base.rows import Row

if TYPE_CHECKING:
    from irkit.present.plan.model import Operator
    from irkit.present.plan.phrases import Phrase
    from irkit.present.plan.samples import Sample
    from irkit.present.plan.text import Place


def _role(operator: Operator) -> str:
    """It sets the shape and the weight."""
    if isinstance(operator.op, ops.Read):
        return "table"
    if isinstance(operator.op, ops.PlanRelation):
        return "result"
    computes = any(column.origin is operator for column in operator.columns)
    return "minor" if isinstance(operator.op, ops.Project) and not computes else "step"


def node(place: Place, sample: Sample | None = None) -> dict[str, Any]:
    """The `Node` of `tree.js`."""
    operator, rows = place.operator, sample.row_count if sample else None
    return {
        "name": operator.name,
        "role": _role(operator),
        "clauses": [clause.phrase.tokens for clause in operator.clauses],
        "warnings": operator.warnings,
        "replaces": operator.replaces_columns,
        "subquery": operator.subquery_number,
        "inSubquery": place.in_subquery,
        "rails": place.rails,
        "follows": place.follows,
        "hasBranches": place.has_branches,
        "rows": "" if rows is None else count(rows, "row"),  # as text: it may not fit a double
        "refusal": sample.refusal if sample else "",
    }


def static_row(line: Phrase, gutter: str = "", kind: str = "heading") -> Row:
    return Row([(token.style, token.text) for token in line.tokens], gutter, kind)
