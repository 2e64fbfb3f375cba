"""A plan as SQL, and where each operator is in that."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.sql.steps import in_order, with_steps
from irkit.formats.substrait.sql.translation import Translation

if TYPE_CHECKING:
    from irkit.present.plan.model import Operator, PlanTree


class Excerpt(NamedTuple):
    lines: list[str]
    own: range
    """The lines of the operator's step."""


def _lines_of_step(name: str, lines: list[str]) -> range:
    opening = re.compile(rf"( *)(?:WITH )?{re.escape(name)} AS (?:MATERIALIZED )?\($")
    for first, line in enumerate(lines):
        if found := opening.match(line):
            ends = found[1] + ")", found[1] + "),"
            return range(
                first, next((i for i in range(first, len(lines)) if lines[i] in ends), first) + 1
            )
    return range(0)


class Query:
    def __init__(self, tree: PlanTree) -> None:
        self._translation = Translation(tree.plan)
        self._whole: Excerpt | None = None
        """With the lines of the last SELECT."""
        with suppress(ir.Error):  # it is told at the operator that it concerns
            step, _, select = self._translation.result
            lines = with_steps(in_order([step]), select).split("\n")
            self._whole = Excerpt(lines, range(len(lines) - select.count("\n") - 1, len(lines)))

    def around(self, operator: Operator) -> Excerpt:
        """What `to_sql` gives or, if that refuses the plan, the query up to this operator."""
        step = self._translation.nested_step(operator.relation)
        if step.refusal:
            raise ir.Error(step.refusal)
        if self._whole:
            if isinstance(operator.op, ops.PlanRelation) and operator.op.field_names is not None:
                return self._whole
            if own := _lines_of_step(step.name, self._whole.lines):
                return Excerpt(self._whole.lines, own)
        lines = with_steps(in_order([step]), f"SELECT * FROM {step.name}").split("\n")
        return Excerpt(lines, _lines_of_step(step.name, lines))
