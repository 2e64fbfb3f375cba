"""Steps through a trace, pass by pass and rewrite by rewrite."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

import irkit
from irkit.debug.trace import Rewrite
from irkit.debug.wording import count
from irkit_widgets import static
from irkit_widgets.diff_rows import DiffRows
from irkit_widgets.rows import Row
from irkit_widgets.source_rows import excerpts
from irkit_widgets.view import View, assets

if TYPE_CHECKING:
    from irkit.debug.trace import PassRun, Trace
    from irkit_widgets.rows import Span

_MOST_REWRITES_AT_ONCE = 500
"""A longer pass opens at its first rewrite, since the diff of all of it can take seconds."""
_MAX_DIAGNOSTICS = 50


class _RewriteRows:
    """The whole pass, and then each of its rewrites."""

    def __init__(self, run: PassRun) -> None:
        self.run = run

    def __len__(self) -> int:
        return len(self.run.rewrites) + 1

    def __getitem__(self, row: int) -> Row:
        if row == 0:
            return Row([("", "whole pass")], "Σ", "item")
        rewrite = self.run.rewrites[row - 1]
        name = ("error", f"✗ {rewrite.pattern}") if rewrite.diagnostics else ("", rewrite.pattern)
        return Row([name, ("muted", f" {rewrite.root or ''}")], str(row), "item")


def _outcome(run: PassRun) -> Span:
    if run.diagnostics:
        return "error", "✗ failed"
    return "muted", count(len(run.rewrites), "rewrite") if run.changed else "no change"


def _source(step: PassRun | Rewrite) -> str:
    """Where the pattern is written, without the part of the path that depends on the machine."""
    file, line = Path(step.source[0]), step.source[1]
    if file.is_relative_to(package := Path(irkit.__file__).parent):
        return f"{file.relative_to(package.parent).as_posix()}:{line}"
    is_cell = file.parent.name.startswith("ipykernel_") or file.name.startswith("<ipython")
    return f"notebook cell, line {line}" if is_cell else f"{file.name}:{line}"


class Stepper(View):
    """Setting `pass_index` and `rewrite_index` moves the view, and moving the view sets them."""

    _esm, _css = assets("stepper")
    requests = (*View.requests, "go_to", "_open_pass", "_unfold")

    pass_index = traitlets.Int(0, help="An index into `trace.passes`.")
    rewrite_index = traitlets.Int(
        None, allow_none=True, help="An index into the pass's rewrites, or None for the whole pass."
    )
    _passes = traitlets.List[dict[str, Any]]().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._is_moving = False
        self._rewrite_rows: _RewriteRows | None = None
        passes = [
            {
                "name": run.spelling,
                "outcome": _outcome(run),
                "rewrites": len(run.rewrites),
                "isIdle": not run.changed and not run.diagnostics,
            }
            for run in trace.passes
        ]
        super().__init__(_passes=passes)
        if trace.error is not None:
            rewrites = len(trace.passes[-1].rewrites)
            self.go_to(len(passes) - 1, rewrites - 1 if rewrites else None)
        elif passes:
            self._open_pass(next((i for i, run in enumerate(trace.passes) if run.changed), 0))

    @property
    def step(self) -> PassRun | Rewrite:
        """The pass or rewrite on show."""
        run = self.trace.passes[self.pass_index]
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
        is_long = len(self.trace.passes[index].rewrites) > _MOST_REWRITES_AT_ONCE
        self.go_to(index, 0 if is_long else None)

    @traitlets.validate("pass_index", "rewrite_index")
    def _check_index(self, proposal: Any) -> int | None:
        index: int | None = proposal.value
        name, passes = proposal.trait.name, self.trace.passes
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
        run, step = self.trace.passes[self.pass_index], self.step
        if self._rewrite_rows is None or self._rewrite_rows.run is not run:
            self._rewrite_rows = _RewriteRows(run)
        position = 0 if self.rewrite_index is None else self.rewrite_index + 1
        self._diff_rows = DiffRows(step.diff, step.root_id if isinstance(step, Rewrite) else None)
        self._shown = {
            "pass": self.pass_index,
            "position": position,
            "title": self._title(),
            "equation": step.equation,
            "source": _source(step),
            "path": f"{step.source[0]}:{step.source[1]}",
            "diagnostics": excerpts(step.diagnostics[:_MAX_DIAGNOSTICS]),
            "rewrites": self._offer("rewrites", self._rewrite_rows, position),
            "diff": self._offer("diff", self._diff_rows),
        }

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
        if not self.trace.passes:
            return static.fallbacks([Row([("muted", "no passes")], kind="heading")])
        width = max(len(run.spelling) for run in self.trace.passes) + 2
        rows = [
            Row(
                [("" if run.changed else "muted", run.spelling.ljust(width)), _outcome(run)],
                "▸" if index == self.pass_index else "",
            )
            for index, run in enumerate(self.trace.passes)
        ]
        for spans in [], self._title(), [("muted", self.step.equation)]:
            rows.append(Row(spans, kind="heading"))
        rows += self._shown["diagnostics"]
        return static.fallbacks(rows + static.excerpt(self._diff_rows, limit=60))
