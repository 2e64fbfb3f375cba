"""Messages about IR, and the exceptions that carry them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from irkit.support import hooks

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.ir.interned import Type
    from irkit.ir.locations import Located
    from irkit.ir.source import Source
    from irkit.ir.value import Value

Severity = Literal["error", "warning", "remark", "note"]

_EXCERPT_WIDTH = 200
_UNPRINTABLE = "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
"""Control codes, which a terminal would obey, and bytes that were not UTF-8."""


class Diagnostic:
    """A message, and where it applies. `line` and `column` count from 1, or are None."""

    def __init__(
        self,
        message: str,
        source: Source | None = None,
        offset: int = 0,
        *,
        severity: Severity = "error",
        notes: Iterable[Diagnostic] = (),
        span: tuple[int, int] | None = None,
        beyond_mlir: bool = False,
    ) -> None:
        self.message = message
        self.severity = severity
        self.notes = list(notes)
        self.source = source
        self.span = span
        """The offsets in the source between which the offending operand, type or token lies."""
        self.beyond_mlir = beyond_mlir
        """A suggestion, or an error past the one that MLIR stops at."""
        self.file: str | None = None
        self.line: int | None = None
        self.column: int | None = None
        if source is not None:
            self.file = source.name
            self.line, self.column = source.position(offset)

    @classmethod
    def at(cls, place: Located, message: str, severity: Severity = "error") -> Diagnostic:
        """A diagnostic about an op or a block argument."""
        self = cls(message, place._source, place._offset, severity=severity)
        if place._source is None and (named := place.location.file_position()):
            self.file, self.line, self.column = named.file, named.line, named.column
        return self

    @property
    def range(self) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """`span` as (line, column) pairs; the end is exclusive."""
        if self.source is None or self.span is None:
            return None
        return self.source.position(self.span[0]), self.source.position(self.span[1])

    def suggest(self, advice: str | None) -> Diagnostic:
        if advice:
            self.notes.append(Diagnostic(advice, severity="note", beyond_mlir=True))
        return self

    def headline(self) -> str:
        place = "".join(f"{p}:" for p in (self.file, self.line, self.column) if p is not None)
        return f"{place} {self.severity}: {self.message}".lstrip()

    def excerpt(self) -> list[str]:
        """The source line, and under it a caret at the position and tildes along the range."""
        if self.source is None or self.line is None or self.column is None:
            return []
        text = self.source.line(self.line)
        caret = first = last = self.column - 1
        if self.range and self.range[0][0] == self.line == self.range[1][0]:
            first, last = self.range[0][1] - 1, self.range[1][1] - 1
        left = max(0, caret - _EXCERPT_WIDTH // 2) if len(text) > _EXCERPT_WIDTH else 0
        right = min(max(caret + 1, last), left + _EXCERPT_WIDTH)
        blanks = {
            column: "\t" for column in range(left, right) if text[column : column + 1] == "\t"
        }
        marks = (
            "^" if column == caret else "~" if first <= column < last else blanks.get(column, " ")
            for column in range(left, right)
        )
        return [re.sub(_UNPRINTABLE, "\ufffd", text[left : left + _EXCERPT_WIDTH]), "".join(marks)]

    def __str__(self) -> str:
        return "\n".join([self.headline(), *self.excerpt(), *map(str, self.notes)])

    def __repr__(self) -> str:
        return f"<{self.headline()}>"


class Error(Exception):
    """Any failure that the user's IR, pipeline or file caused."""

    def __init__(self, *diagnostics: Diagnostic | str) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = [Diagnostic(d) if isinstance(d, str) else d for d in diagnostics]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return hooks.views().traceback(self)


class Invalid(Error):
    """Raised by a `verify`. The verifier adds the location and the `'name' op ` prefix.

    `culprit` is the value or type to underline, `at` an op to blame instead of the one being
    verified, and `bare` leaves out the prefix. `then` is a second error to report after it,
    and `advice` a suggestion.
    """

    def __init__(
        self,
        message: str,
        *,
        culprit: Value | Type | None = None,
        at: Located | None = None,
        bare: bool = False,
        notes: Sequence[tuple[str, Located | None]] = (),
        then: str | None = None,
        advice: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.culprit = culprit
        self.at = at
        self.bare = bare
        self.notes = notes
        self.then = then
        self.advice = advice
