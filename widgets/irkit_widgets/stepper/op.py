"""What the stepper says of a clicked op: its lineage, and why no pattern fires on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.debug.hunt.why_not import Explanation
from irkit.debug.trace.lineage import Fate
from irkit.debug.trace.protocol import Step, Trace
from irkit_widgets.base.rows import Row, highlight
from irkit_widgets.report.view import explanation_rows

if TYPE_CHECKING:
    from irkit.debug.trace.lineage import Lineage, Place

_Line = tuple[str, str, Fate]


def _link(trace: Trace, verb: str, place: Place) -> dict[str, Any]:
    run, rewrite = trace.passes[place[0]], place[1]
    name = run.name if rewrite is None else run.rewrites[rewrite].pattern
    return {"text": f"{verb} by {name}", "place": place}


def _lines(trace: Trace, turns: Lineage) -> list[_Line]:
    """Where no rewrite is known to have made or erased an op, the pass stands in."""
    lines: list[_Line] = []
    fates = trace.fates({id for turn in turns for id, _ in turn.lines() if id is not None})
    earlier: set[str] = set()
    for turn in turns:
        whole_pass = (turn.stage - 1, None) if turn.stage else None
        names = {op.id: op.name for op in turn.ops}
        for row, (id, text) in enumerate(turn.lines()):
            if id is None:
                fate = Fate(
                    erased=None if turn.ops or turn.maybe or lines[-1][2].erased else whole_pass
                )
            else:
                is_new = earlier and names[id] not in earlier
                fate = fates.get(id, Fate(whole_pass if is_new else None))
            lines.append(("" if row else turn.after, text, fate))
        earlier = set(names.values())
    return lines


def lineage_entries(trace: Trace, index: int, owner: int, text: str) -> list[dict[str, Any]]:
    """For the op whose line is `text` in a diff within pass `index`."""
    if lineage := trace.lineage_of_row(index, owner):
        lines = _lines(trace, lineage)
    elif fate := trace.fates({owner}).get(owner):
        lines = [(f"within {trace.passes[index].name}", text, fate)]
    else:
        return []
    return [
        {
            "after": after,
            "spans": highlight(line),
            "links": [_link(trace, verb, at) for verb, at in fate._asdict().items() if at],
        }
        for after, line, fate in lines
    ]


def why_not_rows(step: Step, owner: int) -> list[Row]:
    op = step.op_of(owner)
    if op is None:
        return [Row([("muted", "Patterns match ops, and this line is a block's.")])]
    explanation = step.why_not(op)
    assert isinstance(explanation, Explanation)
    return explanation_rows(explanation)
