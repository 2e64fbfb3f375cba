"""What the stepper says of passes and rewrites, in its lists and its heading."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pygments.lexers.python import PythonLexer

import irkit
from irkit.debug.trace.protocol import Step, Trace
from irkit.support.wording import count
from irkit_widgets.base.rows import Row, highlight
from irkit_widgets.base.source_rows import excerpts, is_cell

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.trace.census import Census
    from irkit_widgets.base.diff_rows import DiffRows
    from irkit_widgets.base.rows import Span

MAX_DIAGNOSTICS = 50
_PYTHON = PythonLexer()


class RewriteRows:
    """The whole pass, and then the rewrites that are `listed`."""

    def __init__(self, run: Step, listed: Sequence[int], flagged: Collection[int | None]) -> None:
        self.run, self.listed, self.flagged = run, listed, flagged

    def __len__(self) -> int:
        return len(self.listed) + 1

    def __getitem__(self, row: int) -> Row:
        if row == 0:
            return Row([("", "whole pass")], "Σ", "item")
        rewrite = self.run.rewrites[index := self.listed[row - 1]]
        is_marked = index in self.flagged
        name = ("error", f"✗ {rewrite.spelling}") if is_marked else ("", rewrite.spelling)
        return Row([name, ("muted", f" {rewrite.root or ''}")], str(index + 1), "item")

    def diagnostics(self, index: int | None) -> list[Row]:
        """The pass's, for the whole of it and for a rewrite that is at fault."""
        is_concerned = index is None or index in self.flagged
        return excerpts(self.run.diagnostics[:MAX_DIAGNOSTICS]) if is_concerned else []


def _dialects(census: Census | None) -> dict[str, int] | None:
    return None if census is None else dict(census.dialects)


def _describe(rows: RewriteRows, is_filtered: bool) -> dict[str, Any]:
    run, rewrites = rows.run, len(rows.listed)
    outcome = ("muted", run.outcome)
    if run.failed or rows.flagged:
        outcome = "error", "✗ failed" if run.failed else "✗ at fault"
    elif run.diagnostics:
        outcome = "warning", run.diagnostics[0].severity
    elif is_filtered and rewrites < len(run.rewrites):
        outcome = "muted", f"{rewrites:,} of {outcome[1]}" if rewrites else "no change"
    return {
        "name": run.spelling,
        "outcome": outcome,
        "rewrites": rewrites,
        "isIdle": outcome[1] == "no change",
        "seconds": run.seconds,
        "dialects": _dialects(run.census()),
    }


def survey(trace: Trace, lists: Sequence[RewriteRows], is_filtered: bool = False) -> dict[str, Any]:
    """What the browser shows of the whole trace."""
    censuses = [trace.input_census(), *(rows.run.census() for rows in lists)]
    names = (name for census in censuses if census for name in census.functions)
    return {
        "passes": [_describe(rows, is_filtered) for rows in lists],
        "input": _dialects(censuses[0]),
        "functions": list(dict.fromkeys(names)),
        "hasRewrites": any(rows.run.rewrites for rows in lists),
        "pipeline": trace.pipeline(),
    }


def why_empty(step: Step, function: str | None = None) -> str:
    subject = "the IR" if function is None else f"@{function}"
    return "" if step.failed else f"This step left {subject} as it was."


def title(step: Step, rows: DiffRows | None, is_cut: bool) -> list[Span]:
    spans = [("strong", step.spelling)]
    if step.root:
        spans += [("muted", " on "), ("op", step.root)]
    if rows and (rows.added or rows.removed):
        spans += [("added", f"  +{rows.added:,}"), ("removed", f" -{rows.removed:,}")]
        spans += [("muted", " so far")] * is_cut
    return spans


def source_place(step: Step) -> str:
    """Where the pattern is written, without the part of the path that depends on the machine."""
    if step.source is None:
        return ""
    file, line = Path(step.source[0]), step.source[1]
    if file.is_relative_to(package := Path(irkit.__file__).parent):
        return f"{file.relative_to(package.parent).as_posix()}:{line}"
    return f"notebook cell, line {line}" if is_cell(file) else f"{file.name}:{line}"


def source_rows(step: Step) -> list[Row]:
    if step.function is None:
        return []
    try:
        lines, first = inspect.getsourcelines(step.function)
    except OSError:
        return [Row([("muted", "Python has not kept the source of this function.")])]
    numbered = enumerate(lines, first)
    return [Row(highlight(line.rstrip(), lexer=_PYTHON), str(number)) for number, line in numbered]


def pass_table(overview: dict[str, Any], current: int) -> list[Row]:
    """The list of passes as text."""
    passes, rows = overview["passes"], []
    width = max(len(listed["name"]) for listed in passes) + 2
    stages = [overview["input"], *(listed["dialects"] for listed in passes)]
    for index, listed in enumerate(passes):
        spans = [("muted" * listed["isIdle"], listed["name"].ljust(width)), listed["outcome"]]
        before, after = stages[index : index + 2]
        if before and after and (growth := sum(after.values()) - sum(before.values())):
            spans.append(("muted", f", {'-+'[growth > 0]}{count(abs(growth), 'op')}"))
        rows.append(Row(spans, "▸" * (index == current)))
    return rows
