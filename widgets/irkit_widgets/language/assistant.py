"""Checks, explains and completes a text. Offsets to and from the browser count UTF-16 units."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir import registry
from irkit.text.read.file import read_module
from irkit_widgets.base.rows import Row, highlight
from irkit_widgets.base.source_rows import message_row, underlines, with_notes
from irkit_widgets.language import names
from irkit_widgets.listing import hover
from irkit_widgets.listing.text import Form, caveat, unverified_in, verdict

if TYPE_CHECKING:
    from irkit.present.references import Reference

MAX_CHARACTERS = 1_000_000
"""The whole text travels with each question."""
MAX_PROBLEMS = 100
_LINES_IN_SIGHT = 80
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Reading:
    """A text, parsed only when a question needs that."""

    def __init__(self, text: str) -> None:
        self.text, self.source = text, ir.Source(text, "<editor>")
        self.slips: list[ir.Diagnostic] = []
        self.syntax = registry.syntax_version()

    @cached_property
    def parsed(self) -> tuple[ir.Op | None, list[ir.Diagnostic]]:
        return read_module(self.source, warnings=self.slips)

    @cached_property
    def form(self) -> Form:
        return Form.written(self.source, self._problems, self.parsed[0])

    @property
    def _problems(self) -> list[ir.Diagnostic]:
        return [*self.parsed[1], *self.slips][:MAX_PROBLEMS]

    @cached_property
    def _wide(self) -> list[int]:
        return [found.start() for found in _TWO_UNITS.finditer(self.text)]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def _units(self, line: int, column: int) -> int:
        offset = min(self._starts[line] + column, len(self.text))
        return offset + bisect_left(self._wide, offset)

    def _offset(self, units: int) -> int:
        return units - bisect_left([at + n for n, at in enumerate(self._wide)], units)

    def _range(self, reference: Reference) -> list[int]:
        return [self._units(reference.line, column) for column in (reference.start, reference.end)]

    def title(self) -> list[tuple[str, str]]:
        module, errors = self.parsed
        return verdict(errors) + caveat(unverified_in(None if errors else module))

    def check(self) -> dict[str, Any]:
        """Each squiggle with its message, and the messages again as a listing would place them."""
        squiggles = []
        for problem in self._problems:
            for part in with_notes([problem]):
                marks = underlines(part) if part.source is self.source else {}
                card = [message_row(each) for each in with_notes([part])]
                for number, (start, end, style) in marks.items():
                    place = [self._units(number - 1, column) for column in (start, end)]
                    squiggles.append((*place, style, card))
        squiggles.sort(key=lambda squiggle: squiggle[:2])
        rows = self.form.lines
        messages = [(rows.line_at(row), rows[row]) for row in rows.message_rows]
        return {"title": self.title(), "squiggles": squiggles, "messages": messages}

    def explain(self, units: int) -> dict[str, Any] | None:
        """The card for the name at a place, and the mentions of the same thing nearby."""
        line, column = (n - 1 for n in self.source.position(self._offset(units)))
        if (references := self.form.references) is None:
            return self._guess(line, column)
        if line >= len(references.lines) or not (found := references.at(line, column)):
            return None
        near = range(len(references.lines))[max(line - _LINES_IN_SIGHT, 0) : line + _LINES_IN_SIGHT]
        return {
            "at": self._range(found),
            "card": hover.card(references, found, 1),
            "mentions": [self._range(other) for other in references.mentions(found, near)],
        }

    def _guess(self, line: int, column: int) -> dict[str, Any] | None:
        """What a name's spelling says, in text that does not parse."""
        words = names.WORD.finditer(self.source.line(line + 1))
        if not (word := next((w for w in words if w.start() <= column < w.end()), None)):
            return None
        if definition := registry.find_op(word[0]):
            card = hover.documentation(word[0], definition)
        elif (first := names.in_scope(self.text, self._starts[line]).get(word[0])) is not None:
            number = self.source.position(first)[0]
            card = [Row(highlight(self.source.line(number).strip(" {")))]
            card.append(Row([("muted", f"line {number}")], kind="prose"))
        else:
            return None
        return {"at": [self._units(line, end) for end in word.span()], "card": card, "mentions": []}

    def complete(self, units: int) -> dict[str, Any]:
        word, found = names.complete(self.text, self._offset(units))
        return {"word": word, "names": found}


class Assistant:
    """Answers questions that bring their text along, and keeps the reading of the last."""

    def __init__(self) -> None:
        self._last = Reading("")

    def read(self, text: str) -> Reading:
        if len(text) > MAX_CHARACTERS:
            raise ir.Error(
                f"the editor holds {MAX_CHARACTERS:,} characters, but this has {len(text):,}"
            )
        if (text, registry.syntax_version()) != (self._last.text, self._last.syntax):
            self._last = Reading(text)
        return self._last

    def answer(self, question: dict[str, Any]) -> dict[str, Any]:
        """The `result` of `{"method", "text", "arguments"}`, or an `error`. It runs nothing."""
        try:
            if (method := question["method"]) not in ("check", "explain", "complete"):
                return {"error": f"there is no method {method!r}"}
            return {"result": getattr(self.read(question["text"]), method)(*question["arguments"])}
        except Exception as error:  # a user's own parser or verifier may raise anything
            return {"error": f"{type(error).__name__}: {error}"}
