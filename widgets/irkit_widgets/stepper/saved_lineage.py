"""For a recording: each op's parents, from which `saved_lineage.js` works out any lineage.

The lineages themselves would take time and room in the square of the number of ops.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.debug.diffing.descent import OneOf
from irkit.debug.trace.lineage import UNCHANGED
from irkit.support.errands import finish

if TYPE_CHECKING:
    from irkit.debug.trace.lineage import Place
    from irkit.debug.trace.protocol import Trace
    from irkit_widgets.stepper.saved_lines import RowTable


def _stage(trace: Trace, stage: int, table: RowTable) -> dict[str, Any]:
    ancestry, run = trace.ancestry, trace.passes[stage - 1]
    is_same = stage and not run.is_printed and not run.changed
    parents = UNCHANGED if is_same else finish(ancestry.following(stage)) if stage else None
    saved = {"after": run.name if stage else "input", "hasParents": parents is not None}
    saved["followsOn"] = not stage or ancestry.precedes(stage - 1)
    if parents is UNCHANGED:
        return saved | {"ops": None}
    ids = ancestry.ids(stage)
    ops = finish(ancestry.describing({stage: set(ids)}))[stage] if ids else []
    groups: dict[tuple[bool, frozenset[int]], int] = {}
    """Many ops may have the same many parents."""

    def group_of(op: int) -> int:
        group = frozenset[int]() if parents is None else parents.get(op, frozenset())
        return groups.setdefault((isinstance(group, OneOf), frozenset(group)), len(groups))

    return saved | {
        "ops": [
            [
                op.id,
                op.name,
                table.plain(op.text),
                group_of(op.id),
                "" if stage else op.program_line,
            ]
            for op in ops
        ],
        "groups": [[is_one_of, sorted(group)] for is_one_of, group in groups],
    }


def record_lineage(trace: Trace, owners: set[int], table: RowTable) -> dict[str, Any]:
    """`owners` are those of the lines of rewrites, where an op may come and go within a pass."""

    def named(place: Place | None) -> tuple[int, int | None, str | None] | None:
        if place is None:
            return None
        run, index = trace.passes[place[0]], place[1]
        return *place, run.name if index is None else run.rewrite(index).pattern

    stages = [_stage(trace, stage, table) for stage in range(len(trace.passes) + 1)]
    fates = trace.fates(owners.union(*[[op[0] for op in x["ops"] or ()] for x in stages]))
    return {
        "stages": stages,
        "fates": [[id, *map(named, fate)] for id, fate in fates.items()],
        "advice": trace.ancestry.advice(),
    }
