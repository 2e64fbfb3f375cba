"""The text of a listing in one of its forms, with what its names mean and where it folds."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from irkit.ir.bulk import building
from irkit.present.braces import finding_folds, foldable
from irkit.present.references import Printed, References
from irkit.present.written import Written
from irkit.support.errands import Errand
from irkit.support.wording import count
from irkit.text.write.printer import PrintOptions
from irkit_widgets.base.source_rows import SourceRows

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit import ir
    from irkit.support.errands import Work
    from irkit_widgets.base.rows import Span


class Form(NamedTuple):
    lines: SourceRows
    references: References | None
    ends: dict[int, int]

    @classmethod
    def printing(cls, root: ir.Op, options: PrintOptions) -> Work[Form]:
        references = yield from Printed.printing(root, options)
        yield
        ends = yield from finding_folds(references.lines)
        return cls(SourceRows(references.lines), references, ends)

    @classmethod
    def written(
        cls, source: ir.Source, diagnostics: Sequence[ir.Diagnostic], root: ir.Op | None
    ) -> Form:
        """`root` is what the text parses to, if it does."""
        rows = SourceRows.annotated(source, diagnostics)
        references = None if root is None else Written(root, source, rows.lines)
        return cls(rows, references, foldable(rows.lines))

    def unverified(self) -> list[ir.Op]:
        ops = self.references.walked if self.references else []
        return [op for op in ops if not op.is_registered]

    def mark_unverified(self, ops: Sequence[ir.Op]) -> None:
        if self.references:
            self.lines.unverified = {self.references.line_of(op) or 0 for op in ops}


class Forms:
    """Those of one op. Each is printed once, ahead of need or when it is asked for."""

    def __init__(self, root: ir.Op | None, written: Form | None = None) -> None:
        self._root, self._written = root, written
        self._errands: dict[PrintOptions, Errand[Form]] = {}

    def _errand(self, options: PrintOptions) -> Errand[Form] | None:
        if self._root is None or (self._written and options == PrintOptions()):
            return None
        errand = Errand(partial(Form.printing, self._root, options))
        return self._errands.setdefault(options, errand)

    def __getitem__(self, options: PrintOptions) -> Form:
        with building():
            form = errand.result() if (errand := self._errand(options)) else self._written
        assert form is not None
        return form

    def is_ready(self, options: PrintOptions) -> bool:
        return (errand := self._errand(options)) is None or errand.is_done

    def preparing(self, *options: PrintOptions) -> Iterator[None]:
        for errand in filter(None, map(self._errand, options)):
            yield from errand.turns()


def errors_in(diagnostics: Sequence[ir.Diagnostic]) -> list[ir.Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity != "warning"]


def verdict(diagnostics: Sequence[ir.Diagnostic]) -> list[Span]:
    if errors := errors_in(diagnostics):
        return [("error strong", f"✗ {count(len(errors), 'error')}")]
    if diagnostics:
        return [("warning strong", count(len(diagnostics), "warning"))]
    return [("added strong", "✓ valid")]


def unverified_in(root: ir.Op | None) -> list[ir.Op]:
    return [op for op in root.walk() if not op.is_registered] if root else []


def caveat(unverified: Sequence[ir.Op]) -> list[Span]:
    words = f"{count(len(unverified), 'op')} of unknown dialects, not verified"
    return [("muted", " · "), ("warning", words)] if unverified else []
