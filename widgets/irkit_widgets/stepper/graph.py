"""A step's diff as a graph: the function that it changed, with the changed ops marked."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from irkit.present.graph import draw
from irkit.present.graph.selection import Outlook
from irkit_widgets.graph.picture import picture
from irkit_widgets.stepper.aside import aside

if TYPE_CHECKING:
    from irkit.debug.diffing.diff import Diff
    from irkit.debug.trace.protocol import Peek, Step
    from irkit.support.errands import Work

_MAX_OPS = 80


def _parsed(step: Step, is_after: bool) -> Peek:
    """The ops of a tool's text are copies, so they may be kept."""
    with step.peek(is_after) as peek:
        return peek


def graphing(step: Step, diff: Diff) -> Work[dict[str, Any] | None]:
    """After the step, or before it if it only removes."""
    if not diff:
        return None
    signs = {row.sign for row in diff}
    is_after = "+" in signs or "-" not in signs
    marked = {row.owner for row in diff if row.sign == "-+"[is_after]}
    parsed = (yield from aside(step, lambda: _parsed(step, is_after))) if step.is_printed else None
    yield
    with nullcontext(parsed) if parsed else step.peek(is_after) as (ops, names):
        module = next(iter(ops.values()))
        changed = [op for owner, op in ops.items() if owner in marked]
        shown = changed or [ops[row.owner] for row in diff[:1] if row.owner in ops]
        tops = {[op, *op.ancestors()][-2:][0] for op in shown}
        root = tops.pop() if len(tops) == 1 else module
        pinned = next((op for op in changed if op is not root), None)
        drawing = draw(
            root if root.regions else module, _MAX_OPS, outlook=Outlook(pinned, None, names)
        )
        return {
            "picture": picture(drawing) | {"toggles": {}},
            "isAfter": is_after,
            "marked": list(filter(None, map(drawing.graph.name_of, changed))),
        }
