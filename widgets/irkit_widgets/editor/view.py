"""Text that is verified as it is typed, beside what a pipeline makes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import traitlets

from irkit import ir
from irkit.api.core import apply
from irkit.rewrite.passes import pass_names
from irkit.support.wording import count
from irkit.text.read.file import read_module
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row, highlight
from irkit_widgets.base.source_rows import SourceRows, excerpts, underlines, with_notes
from irkit_widgets.base.view import View
from irkit_widgets.listing import hover
from irkit_widgets.listing.folded_rows import FoldedRows
from irkit_widgets.listing.text import Form, caveat, unverified_in, verdict

if TYPE_CHECKING:
    from irkit_widgets.base.rows import Rows, Span

MAX_CHARACTERS = 1_000_000
"""The whole text travels with each edit."""
_MAX_PROBLEMS = 100


class Editor(View):
    _esm, _css = assets("editor/view.js")
    requests = (*View.requests, "_highlight", "_explain", "_pass_names")

    text = traitlets.Unicode().tag(sync=True)
    pipeline = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    module = traitlets.Instance(
        ir.Op, allow_none=True, read_only=True, help="The text as a module, or None if invalid."
    )
    result = traitlets.Instance(
        ir.Op, allow_none=True, read_only=True, help="What the pipeline makes of it, or None."
    )
    diagnostics = traitlets.List[ir.Diagnostic](
        read_only=True, help="The errors in the text, or else those of the pipeline."
    )
    _limit = traitlets.Int(MAX_CHARACTERS).tag(sync=True)
    _verdict = traitlets.Dict().tag(sync=True)
    _output = traitlets.Dict().tag(sync=True)

    def __init__(self, text: str, pipeline: str | None = None) -> None:
        self._output_rows: Rows = []
        super().__init__(text=text, pipeline=pipeline)
        self._check()
        self.observe(self._check, ["text", "pipeline"])

    @traitlets.validate("text")
    def _fits(self, proposal: dict[str, str]) -> str:
        if (size := len(proposal["value"])) > MAX_CHARACTERS:
            raise ir.Error(f"the editor holds {MAX_CHARACTERS:,} characters, but this has {size:,}")
        return proposal["value"]

    def _check(self, _: object = None) -> None:
        self._source = ir.Source(self.text, "<editor>")
        module, diagnostics = read_module(self._source)
        self._form = Form.written(self._source, diagnostics[:_MAX_PROBLEMS], module)
        module, result = None if diagnostics else module, None
        self._title = verdict(diagnostics) + caveat(unverified_in(module))
        self._report(diagnostics)  # before the pipeline, which may take long
        title: list[Span] = [("muted", "waiting for valid text")]
        if module and self.pipeline is not None:
            try:
                result = apply(module, self.pipeline)
                self._output_rows = SourceRows(str(result).rstrip("\n").split("\n"))
                title = [("muted", f"{len(module.walk()):,} → {count(len(result.walk()), 'op')}")]
            except Exception as error:  # a user's own pass may raise anything
                described = ir.Diagnostic(f"{type(error).__name__}: {error}")
                diagnostics = error.diagnostics if isinstance(error, ir.Error) else [described]
                self._output_rows = excerpts(diagnostics[:_MAX_PROBLEMS])
                title = [("error strong", "✗ failed")]
        self._output = {
            "title": title,
            "rows": {**self._offer("output", self._output_rows), "keepsPlace": True},
            "isStale": module is None,
            "serial": self._output.get("serial", 0) + 1,
        }
        with self.hold_trait_notifications():
            self.set_trait("module", module)
            self.set_trait("result", result)
            self.set_trait("diagnostics", diagnostics)

    def _report(self, diagnostics: list[ir.Diagnostic]) -> None:
        """A squiggle has the text of its line, which spares the browser from counting columns."""
        squiggles, lines = [], self._form.lines
        for diagnostic in with_notes(diagnostics[:_MAX_PROBLEMS]):
            marks = underlines(diagnostic) if diagnostic.source is self._source else {}
            for number, (start, end, style) in marks.items():
                line = self._source.line(number)
                squiggles.append([number - 1, line[:start], line[start:end], line[end:], style])
        messages = [(lines.line_at(row), lines[row]) for row in lines.message_rows]
        self._verdict = {"title": self._title, "squiggles": sorted(squiggles), "messages": messages}

    def _explain(self, line: int, column: int) -> dict[str, Any] | None:
        """The browser numbers only lines, since it places the messages itself."""
        lines, references = self._form.lines.lines, self._form.references
        if references is None or line >= len(lines):
            return None
        return hover.explain(references, FoldedRows(SourceRows(lines), {}, ()), line, column, 1)

    def _pass_names(self) -> list[str]:
        return pass_names()

    def _highlight(self, lines: list[str]) -> list[list[Span]]:
        return [highlight(line) for line in lines]

    def fallbacks(self) -> dict[str, str]:
        lines = self._form.lines
        rows = [Row(self._title, kind="heading"), *static.excerpt(lines, *lines.message_rows[:1])]
        if self.module and self.pipeline is not None:
            rows.append(Row([("strong", f"after {self.pipeline}")], kind="heading"))
            rows += static.excerpt(self._output_rows)
        return static.fallbacks(rows)
