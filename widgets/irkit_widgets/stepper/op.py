"""What the stepper says of a clicked op: its lineage, and why the pass leaves it alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from irkit.debug.hunt.why_not import Explanation
from irkit.debug.trace.lineage import Fate
from irkit.debug.trace.protocol import Step, Trace
from irkit.support.wording import count
from irkit_widgets.base.diff_rows import DiffRows, Side
from irkit_widgets.base.rows import Row, Rows, highlight
from irkit_widgets.report.view import explanation_rows
from irkit_widgets.stepper.aside import aside

if TYPE_CHECKING:
    from irkit.debug.trace.lineage import Generation, Lineage, Place
    from irkit.support.errands import Work

_MOST_MAYBE = 4


class _Line(NamedTuple):
    after: str
    text: str
    fate: Fate = Fate()
    is_maybe: bool = False
    lost: Place | None = None
    """The pass beyond which the log cannot follow the op."""


def _link(trace: Trace, verb: str, place: Place) -> dict[str, Any]:
    run, rewrite = trace.passes[place[0]], place[1]
    name = run.name if rewrite is None else run.rewrite(rewrite).pattern
    return {"text": f"{verb} by {name}", "place": place}


def _maybe(turn: Generation) -> list[_Line]:
    texts = [op.text for op in turn.maybe[:_MOST_MAYBE]]
    if rest := turn.maybe[_MOST_MAYBE:]:
        names = ", ".join(dict.fromkeys([op.name for op in rest]))
        texts.append(f"// and {count(len(rest), 'other')}: {names}")
    return [_Line("", text, is_maybe=True) for text in texts]


def _lines(trace: Trace, turns: Lineage) -> list[_Line]:
    """Where no rewrite is known to have made or erased an op, the pass stands in."""
    lines: list[_Line] = []
    fates = trace.fates({id for turn in turns for id, _ in turn.lines() if id is not None})
    earlier: set[str] = set()
    for turn in turns:
        whole_pass = (turn.stage - 1, None) if turn.stage else None
        names, first = {op.id: op.name for op in turn.ops}, len(lines)
        if turn.ops:
            for id, text in turn._replace(maybe=()).lines():
                is_new = id is not None and earlier and names[id] not in earlier
                fate = Fate(whole_pass if is_new else None)
                lines.append(_Line("", text, fate if id is None else fates.get(id, fate)))
        elif not turn.maybe and turns.advice:
            lines.append(_Line("", "// the log cannot follow it from here", lost=whole_pass))
        elif not turn.maybe:
            is_told = lines and lines[-1].fate.erased
            lines.append(_Line("", "// gone", Fate(erased=None if is_told else whole_pass)))
        lines += _maybe(turn)
        lines[first] = lines[first]._replace(after=turn.after)
        earlier = set(names.values())
    return lines


def _entry(trace: Trace, line: _Line) -> dict[str, Any]:
    places = {**line.fate._asdict(), "lowered or erased": line.lost}
    return {
        "after": line.after,
        "spans": [("maybe", "perhaps")] * line.is_maybe + highlight(line.text),
        "links": [_link(trace, verb, at) for verb, at in places.items() if at],
    }


def tracing(trace: Trace, index: int, owner: int, row: Row) -> Work[dict[str, Any]]:
    """The lineage of the op on a row of a diff within pass `index`."""
    lines = []
    if lineage := (yield from trace.tracing_row(index, owner)):
        lines = _lines(trace, lineage)
    elif fate := trace.fates({owner}).get(owner):
        text = "".join([text for style, text in row.spans if style != "part"]).strip()
        lines = [_Line(f"within {trace.passes[index].name}", text, fate)]
    return {
        "owner": owner,
        "entries": [_entry(trace, line) for line in lines],
        "advice": lineage.advice if lineage else "",
        "hasPatterns": trace.passes[index].pipeline is not None,
    }


def asking_why_not(run: Step, step: Step, owner: int, pane: Rows) -> Work[dict[str, Any]]:
    return aside(run, lambda: _why_not(step, owner, pane))


def _why_not(step: Step, owner: int, pane: Rows) -> dict[str, Any]:
    """The rows of the answer, and those of the pane that it names."""
    copies = step.setting_of(owner)
    if owner not in copies:
        message = "Passes work on ops, and this line is a block's."
        return {"rows": [Row([("muted", message)])], "concerned": []}
    explanation = step.why_not(copies[owner])
    assert isinstance(explanation, Explanation)
    named = set(explanation.concerned.values())
    owners = {id for id, op in copies.items() if op in named}
    assert isinstance(pane, DiffRows | Side)
    concerned = [row for row in range(len(pane)) if pane.owner(row) in owners] if owners else []
    return {"rows": explanation_rows(explanation), "concerned": concerned}
