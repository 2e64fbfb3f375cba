"""The rows of the SQL tab."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pygments.lexers.sql import SqlLexer

from irkit_widgets.base.rows import Row, highlight

if TYPE_CHECKING:
    from irkit.present.plan.query import Excerpt

_LEXER = SqlLexer()


class SqlRows:
    def __init__(self, excerpt: Excerpt) -> None:
        self.lines, self.own = excerpt

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, row: int) -> Row:
        spans = highlight(self.lines[row], lexer=_LEXER)
        return Row(spans, str(row + 1), "step" * (row in self.own))

    def lines_in(self, rows: range) -> list[str]:
        return [self.lines[row] for row in rows]
