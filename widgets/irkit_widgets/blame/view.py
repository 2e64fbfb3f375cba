"""What blame found: both results, the first difference, and the stepper at the step at fault."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import ipywidgets  # type: ignore[import-untyped]

from irkit_widgets.base.lifetime import Transient
from irkit_widgets.base.rows import Row
from irkit_widgets.base.source_rows import excerpts
from irkit_widgets.report import Report
from irkit_widgets.stepper import Stepper

if TYPE_CHECKING:
    from irkit.debug.hunt.blame.report import Blame

_MAX_DIAGNOSTICS = 3


def _report(blame: Blame) -> Report:
    rows = [Row([("", line)]) for line in blame.details]
    for number, cells in enumerate(blame.table):
        styles = ("muted", "added", "removed") if number else ("muted",) * 3
        rows.append(Row(list(zip(styles, cells, strict=True))))
    if blame.kind not in ("verifier", "crash", "error"):  # those show in the stepper
        rows += excerpts(blame.diagnostics[:_MAX_DIAGNOSTICS])
    sign, style = ("?", "warning") if blame.pass_index is None else ("✗", "error")
    return Report([(f"{style} strong", f"{sign} {blame.headline}")], rows)


def _stepper(blame: Blame, index: int) -> Stepper:
    trace = blame.trace
    if blame.split:
        trace, index = trace.with_split(index, blame.split), index + 1
    stepper = Stepper(trace)
    stepper.call = blame.entry, blame.args
    is_rewrite = blame.suspects and trace.passes[index].rewrites
    stepper.flag(index, [suspect.number for suspect in blame.suspects] if is_rewrite else [])
    return stepper


class BlameView(Transient, ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, blame: Blame) -> None:
        self.report = _report(blame)
        self.stepper = None if blame.pass_index is None else _stepper(blame, blame.pass_index)
        self.difference = None
        if self.stepper and (first := blame.first_difference):
            from irkit_widgets.blame.difference import DifferenceView  # loads NumPy

            self.difference = DifferenceView(first)
        super().__init__(list(filter(None, [self.report, self.difference, self.stepper])))

    def _parts(self) -> list[Any]:
        return list(self.children)

    def saved(self) -> dict[str, object] | None:
        if not self.stepper or not (saved := self.stepper.saved()):
            return None
        above = "".join([view.fallbacks()["text/html"] for view in self.children[:-1]])
        return saved | {"above": above} if "stepper" in saved else saved

    def fallbacks(self) -> dict[str, str]:
        parts = [view.fallbacks() for view in self.children]
        return {kind: "\n\n".join([part[kind] for part in parts]) for kind in parts[0]}
