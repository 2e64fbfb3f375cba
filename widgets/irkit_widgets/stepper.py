"""Steps through a trace, pass by pass and rewrite by rewrite."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

import irkit
from irkit.debug.diff import Diff
from irkit.debug.text_trace import TextPass
from irkit.debug.trace import Rewrite
from irkit_widgets import static
from irkit_widgets.diff_rows import DiffRows
from irkit_widgets.rows import Row, highlight
from irkit_widgets.source_rows import excerpts
from irkit_widgets.view import View, assets

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.trace import BaseTrace, PassRun
    from irkit_widgets.rows import Span

_MOST_REWRITES_AT_ONCE = 500
"""A longer pass opens at its first rewrite, since the diff of all of it can take seconds."""
_LARGEST_DUMP_AT_ONCE = 500_000
"""In characters. A larger one waits for a click, so that the list of passes does not."""
_MAX_DIAGNOSTICS = 50


class _RewriteRows:
    """The whole pass, and then each of its rewrites."""

    def __init__(self, run: PassRun | TextPass) -> None:
        self.run = run

    def __len__(self) -> int:
        return len(self.run.rewrites) + 1

    def __getitem__(self, row: int) -> Row:
        if row == 0:
            return Row([("", "whole pass")], "Σ", "item")
        rewrite = self.run.rewrites[row - 1]
        name = ("error", f"✗ {rewrite.pattern}") if rewrite.diagnostics else ("", rewrite.pattern)
        return Row([name, ("muted", f" {rewrite.root or ''}")], str(row), "item")


def _outcome(run: PassRun | TextPass) -> Span:
    if run.failed:
        return "error", "✗ failed"
    return ("warning", run.diagnostics[0].severity) if run.diagnostics else ("muted", run.outcome)


def _is_idle(run: PassRun | TextPass) -> bool:
    return not run.diagnostics and run.outcome == "no change"


def _source(step: PassRun | TextPass | Rewrite) -> str:
    """Where the pattern is written, without the part of the path that depends on the machine."""
    if step.source is None:
        return ""
    file, line = Path(step.source[0]), step.source[1]
    if file.is_relative_to(package := Path(irkit.__file__).parent):
        return f"{file.relative_to(package.parent).as_posix()}:{line}"
    is_cell = file.parent.name.startswith("ipykernel_") or file.name.startswith("<ipython")
    return f"notebook cell, line {line}" if is_cell else f"{file.name}:{line}"


class Stepper(View):
    """Setting `pass_index` and `rewrite_index` moves the view, and moving the view sets them."""

    _esm, _css = assets("stepper")
    requests = (*View.requests, "go_to", "_open_pass", "_unfold", "_lineage")

    pass_index = traitlets.Int(0, help="An index into `trace.passes`.")
    rewrite_index = traitlets.Int(
        None, allow_none=True, help="An index into the pass's rewrites, or None for the whole pass."
    )
    _passes = traitlets.List[dict[str, Any]]().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, trace: BaseTrace[PassRun] | BaseTrace[TextPass]) -> None:
        self.trace = trace
        self._runs: Sequence[PassRun | TextPass] = trace.passes
        self._is_moving = False
        self._rewrite_rows: _RewriteRows | None = None
        passes = [
            {
                "name": run.spelling,
                "outcome": _outcome(run),
                "rewrites": len(run.rewrites),
                "isIdle": _is_idle(run),
            }
            for run in self._runs
        ]
        super().__init__(_passes=passes)
        if not passes:
            return
        busy = [index for index, listed in enumerate(passes) if not listed["isIdle"]]
        index = next((i for i in busy if self._runs[i].failed), busy[0] if busy else 0)
        run = self._runs[index]
        self._is_waiting = isinstance(run, TextPass) and run.size > _LARGEST_DUMP_AT_ONCE
        if run.failed and run.rewrites:
            self.go_to(index, len(run.rewrites) - 1)
        else:
            self._open_pass(index)
        self._is_waiting = False

    @property
    def step(self) -> PassRun | TextPass | Rewrite:
        """The pass or rewrite on show."""
        run = self._runs[self.pass_index]
        return run if self.rewrite_index is None else run.rewrites[self.rewrite_index]

    def go_to(self, pass_index: int, rewrite_index: int | None = None) -> None:
        """Set both indices, and work out only the diff that they end at."""
        self._is_moving = True
        try:
            self.pass_index = pass_index
            self.rewrite_index = rewrite_index
        finally:
            self._is_moving = False
            self._show()

    def _open_pass(self, index: int) -> None:
        is_long = len(self._runs[index].rewrites) > _MOST_REWRITES_AT_ONCE
        self.go_to(index, 0 if is_long else None)

    @traitlets.validate("pass_index", "rewrite_index")
    def _check_index(self, proposal: Any) -> int | None:
        index: int | None = proposal.value
        name, passes = proposal.trait.name, self._runs
        size = len(passes if name == "pass_index" else passes[self.pass_index].rewrites)
        if index is not None and not 0 <= index < size:
            raise traitlets.TraitError(f"{name} must be in range({size}), but is {index}")
        return index

    @traitlets.observe("pass_index", "rewrite_index")
    def _follow(self, change: Any) -> None:
        if change.name == "pass_index" and self.rewrite_index is not None:
            self.rewrite_index = None  # which comes back here
        elif not self._is_moving:
            self._show()

    def _show(self) -> None:
        run, step = self._runs[self.pass_index], self.step
        if self._rewrite_rows is None or self._rewrite_rows.run is not run:
            self._rewrite_rows = _RewriteRows(run)
        position = 0 if self.rewrite_index is None else self.rewrite_index + 1
        diff = Diff() if self._is_waiting else step.diff
        root_id = step.root_id if isinstance(step, Rewrite) else None
        self._diff_rows = DiffRows(diff, root_id, is_whole=isinstance(step, TextPass))
        self._shown = {
            "pass": self.pass_index,
            "position": position,
            "title": self._title(),
            "equation": step.equation,
            "source": _source(step),
            "path": f"{step.source[0]}:{step.source[1]}" if step.source else "",
            "empty": self._why_empty(),
            "diagnostics": excerpts(step.diagnostics[:_MAX_DIAGNOSTICS]),
            "rewrites": self._offer("rewrites", self._rewrite_rows, position),
            "diff": self._offer("diff", self._diff_rows),
        }

    def _why_empty(self) -> str:
        if self._is_waiting:
            return "The dumps are large, so each is read when you click its pass."
        return "" if self.step.failed else "This step left the IR as it was."

    def _lineage(self, version: int, row: int) -> list[Row]:
        """Where the op on a row of the diff came from, and what it became."""
        owner = self._diff_rows.owner(row) if version == self._panes["diff"][0] else None
        lineage = None if owner is None else self.trace.lineage_of_row(self.pass_index, owner)
        if lineage is None:
            return [
                Row([("muted", "Only an op that is there before or after a pass has a lineage.")])
            ]
        table = lineage.table()
        width = max([len(after) for after, _ in table]) + 2
        return [Row([("muted", after.ljust(width)), *highlight(text)]) for after, text in table]

    def _title(self) -> list[Span]:
        step, rows = self.step, self._diff_rows
        title = [("strong", step.pattern if isinstance(step, Rewrite) else step.spelling)]
        if isinstance(step, Rewrite) and step.root:
            title += [("muted", " on "), ("op", step.root)]
        if rows.added or rows.removed:
            title += [("added", f"  +{rows.added:,}"), ("removed", f" -{rows.removed:,}")]
        return title

    def _unfold(self, version: int, row: int) -> None:
        if version == self._panes["diff"][0]:
            self._diff_rows.unfold(row)
            del self._panes["diff"]
            diff = {**self._offer("diff", self._diff_rows, row), "keepsPlace": True}
            self._shown = {**self._shown, "diff": diff}

    def fallbacks(self) -> dict[str, str]:
        """The passes, and the step on show. Line numbers of patterns would go stale, so none."""
        if not self._runs:
            return static.fallbacks([Row([("muted", "no passes")], kind="heading")])
        width = max(len(run.spelling) for run in self._runs) + 2
        rows = [
            Row(
                [("muted" if _is_idle(run) else "", run.spelling.ljust(width)), _outcome(run)],
                "▸" if index == self.pass_index else "",
            )
            for index, run in enumerate(self._runs)
        ]
        for spans in [], self._title(), [("muted", self.step.equation)]:
            rows.append(Row(spans, kind="heading"))
        rows += self._shown["diagnostics"]
        return static.fallbacks(rows + static.excerpt(self._diff_rows, limit=60))
