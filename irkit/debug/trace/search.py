"""Questions about all the passes of a trace at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.support import hooks
from irkit.support.wording import columns, count, shorten

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.trace.protocol import Step, Trace
    from irkit.support.errands import Work


class Change(NamedTuple):
    step: Step
    before: int
    after: int
    """How many lines hold the text."""
    number: int
    """The step's index in `trace.passes`."""


class Changes(list[Change]):
    note = ""
    """What the changes leave unsaid."""

    def __repr__(self) -> str:
        rows = [
            (
                str(x.number),
                x.step.name,
                f"{x.before:,} -> {x.after:,}",
                x.step.ran_on,
                _caveat(x.step),
            )
            for x in self
        ]
        return "\n".join([*filter(None, [self.note]), *columns(rows, right={0, 2})])

    _repr_mimebundle_ = hooks.show


def _caveat(step: Step) -> str:
    inside = [f"inside {step.inside.name}"] if step.inside else []
    return ", ".join(inside + ["not exact"] * (not step.is_exact))


def finding(passes: Sequence[Step], text: str, function: str | None = None) -> Work[Changes]:
    if not isinstance(text, str) or not text or "\n" in text:
        raise ValueError("expected some text from one line, such as 'memref.copy'")
    changes, first = Changes(), None
    for number, step in enumerate(passes):
        yield from step.prepare_search()
        before, after = step.lines_with(text, function)
        yield
        if first is None:
            first = before if before is not None else after
        if before is not None and after is not None and before != after:
            changes.append(Change(step, before, after, number))
    if first:
        where = "input" if passes[0].has_before else "first dump"
        changes.note = f"It is on {count(first, 'line')} of the {where} already."
    elif not changes:
        changes.note = "It is in the IR of no pass."
    return changes


class Row(NamedTuple):
    name: str
    ran_on: str
    ops: int | None
    """After the pass, not counting the outermost."""
    change: int | None
    seconds: float | None


class Table(list[Row]):
    """`pandas.DataFrame` takes it as it is."""

    def __repr__(self) -> str:
        def spell(number: float | None, form: str) -> str:
            return "" if number is None else format(number, form)

        rows = [
            (
                str(n),
                x.name,
                shorten(x.ran_on, 60),
                spell(x.ops, ","),
                spell(x.change or None, "+,"),
                spell(x.seconds, ".4f"),
            )
            for n, x in enumerate(self)
        ]
        heading = "", "pass", "ran on", "ops", "change", "seconds"
        return "\n".join(columns([heading, *rows], right={0, 3, 4, 5}))

    _repr_mimebundle_ = hooks.show


def table(trace: Trace) -> Table:
    rows = Table()
    for step in trace.passes:
        before, after = step.op_counts()
        change = None if before is None or after is None else after - before
        rows.append(Row(step.name, step.ran_on, after, change, step.seconds))
    return rows
