"""What the stepper says of passes and rewrites, in its lists and its heading."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import TYPE_CHECKING

from pygments.lexers.python import PythonLexer

import irkit
from irkit.debug.trace.protocol import Step
from irkit_widgets.base.rows import Row, highlight
from irkit_widgets.base.source_rows import excerpts, is_cell

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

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
        rewrite = self.run.rewrite(index := self.listed[row - 1])
        is_marked = index in self.flagged
        name = ("error", f"✗ {rewrite.spelling}") if is_marked else ("", rewrite.spelling)
        return Row([name, ("muted", f" {rewrite.root or ''}")], str(index + 1), "item")

    def diagnostics(self, index: int | None, limit: int = MAX_DIAGNOSTICS) -> list[Row]:
        """The pass's, for the whole of it and for a rewrite that is at fault."""
        said = self.run.diagnostics if index is None or index in self.flagged else []
        rest = Row([("muted", f"and {len(said) - limit:,} more, in the pass's .diagnostics")])
        return excerpts(said[:limit]) + [rest] * (len(said) > limit)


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
