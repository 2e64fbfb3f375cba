"""Text that is verified as it is typed, beside what a pipeline makes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import traitlets

from irkit import ir
from irkit.api.core import apply
from irkit.rewrite.passes import pass_names
from irkit.support.hooks import current_request
from irkit.support.wording import count
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import Row
from irkit_widgets.base.source_rows import SourceRows, excerpts
from irkit_widgets.base.view import View
from irkit_widgets.editor.drafts import Origin
from irkit_widgets.language.assistant import MAX_CHARACTERS, MAX_PROBLEMS, Assistant

if TYPE_CHECKING:
    from irkit_widgets.base.rows import Rows, Span


class Editor(View):
    _esm, _css = assets("editor/view.js")
    requests = (*View.requests, "_consult", "_pass_names", "_take")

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
    _origin = traitlets.Dict().tag(sync=True)
    _output = traitlets.Dict().tag(sync=True)
    _set_by_code = traitlets.List[str]().tag(sync=True)
    """The fields that Python has changed since they were last typed in. Those are no drafts."""

    def __init__(self, text: str, pipeline: str | None = None) -> None:
        self._output_rows: Rows = []
        self._assistant = Assistant()
        origin = Origin(text, pipeline)
        fields = {field: origin.typed(field, MAX_CHARACTERS) for field in origin.given}
        super().__init__(**fields, _origin=origin.as_json())
        self._check()
        self.observe(self._note_change, list(fields))

    def _take(self, field: Literal["text", "pipeline"], typed: str) -> bool:
        """Whether it stands: an observer of the trait may set another value, or raise."""
        try:
            self.set_trait(field, typed)
        finally:
            if stands := bool(getattr(self, field) == typed):
                self._set_by_code = [other for other in self._set_by_code if other != field]
        return stands

    def _note_change(self, change: dict[str, Any]) -> None:
        self._set_by_code = sorted({*self._set_by_code, change["name"]})
        if change["name"] == "pipeline":
            self._assistant = Assistant()  # the user may have changed the module that it has
        self._check()

    @traitlets.validate("text")
    def _fits(self, proposal: dict[str, str]) -> str:
        return self._assistant.read(proposal["value"]).text

    def _check(self) -> None:
        self._reading = self._assistant.read(self.text)
        module, diagnostics = self._reading.parsed
        module, result = None if diagnostics else module, None
        title: list[Span] = [("muted", "waiting for valid text")]
        if module and self.pipeline is not None:
            try:
                result = apply(module, self.pipeline)
                self._output_rows = SourceRows(str(result).rstrip("\n").split("\n"))
                title = [("muted", f"{len(module.walk()):,} → {count(len(result.walk()), 'op')}")]
            except Exception as error:  # a user's own pass may raise anything
                described = ir.Diagnostic(f"{type(error).__name__}: {error}")
                diagnostics = error.diagnostics if isinstance(error, ir.Error) else [described]
                self._output_rows = excerpts(diagnostics[:MAX_PROBLEMS])
                title = [("error strong", "✗ failed")]
        self._output = {
            "title": title,
            "rows": {**self._offer("output", self._output_rows), "keepsPlace": True},
            "isStale": module is None,
        }
        with self.hold_trait_notifications():
            self.set_trait("module", module)
            self.set_trait("result", result)
            self.set_trait("diagnostics", diagnostics)

    def _consult(self, question: dict[str, Any]) -> dict[str, Any]:
        return self._assistant.answer(question)

    def _pass_names(self) -> list[str]:
        return pass_names()

    def saved(self) -> dict[str, object]:
        """What `saved.js` opens with no kernel. What is typed later is in the cell's metadata."""
        origin = dict(self._origin)
        if origin["cell"] == current_request().get("metadata", {}).get("cellId"):
            origin["cell"] = None  # the cell around it, also after that is copied
        editor = {"origin": origin, "setByCode": self._set_by_code}
        editor |= {f: getattr(self, f) for f, x in origin["given"].items() if getattr(self, f) != x}
        rows = static.excerpt(self._output_rows) if self.module else []
        return {"version": 1, "editor": editor | {"rows": rows}}

    def fallbacks(self) -> dict[str, str]:
        lines = self._reading.form.lines
        rows = [Row(self._reading.title(), kind="heading")]
        rows += static.excerpt(lines, *lines.message_rows[:1])
        if self.module and self.pipeline is not None:
            rows.append(Row([("strong", f"after {self.pipeline}")], kind="heading"))
            rows += static.excerpt(self._output_rows)
        return static.fallbacks(rows)
