"""A unified diff as rows: unchanged stretches folded, and changed words marked."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import accumulate
from typing import TYPE_CHECKING

from irkit.debug.wording import count, shorten
from irkit_widgets.rows import MAX_COLUMNS, Row, highlight

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.debug.diff import Diff
    from irkit_widgets.rows import Mark

_WORD = re.compile(r"[%^@#!]?[\w$.#]+|\s+|.")
_RESULTS = re.compile(r"\s*(%[^=]{1,200})=")
_SYMBOL = re.compile(r'\s*[\w.]+ (?:\w+ )?(@(?:"[^"]*"|[\w$.-]+))')
_KINDS = {"+": "added", "-": "removed", " ": ""}
_SHORTEST_FOLD = 4


def changed_words(line: str, other: str) -> list[Mark]:
    """The parts of `line` that `other` lacks; none if the two have too little in common."""
    indent = len(line) - len(line.lstrip())
    ours, theirs = (_WORD.findall(text[:MAX_COLUMNS].lstrip()) for text in (line, other))
    matcher = SequenceMatcher(str.isspace, ours, theirs, autojunk=False)
    if matcher.ratio() < 0.5:
        return []
    columns = list(accumulate(map(len, ours), initial=indent))
    return [
        (columns[first], columns[last], "changed")
        for tag, first, last, _, _ in matcher.get_opcodes()
        if tag != "equal" and last > first
    ]


class DiffRows:
    def __init__(self, diff: Diff, root_id: int | None = None, is_whole: bool = False) -> None:
        """With `is_whole`, a diff that marks no line is not folded."""
        self._diff, self._root_id = diff, root_id
        self._partners: dict[int, int | None] = {}
        self._shown: list[int | range] = []
        """For each row, its line of the diff, or the lines that it hides."""
        end = 0
        for hunk in [*(diff.hunks() or [range(len(diff) * is_whole)]), range(len(diff), len(diff))]:
            gap = range(end, hunk.start)
            self._shown += [gap] if len(gap) >= _SHORTEST_FOLD else gap
            self._shown += hunk
            end = hunk.stop
        signs = [row.sign for row in diff]
        self.added, self.removed = signs.count("+"), signs.count("-")

    def unfold(self, row: int) -> None:
        if isinstance(hidden := self._shown[row], range):
            self._shown[row : row + 1] = hidden

    def owner(self, row: int) -> int | None:
        index = self._shown[row]
        return None if isinstance(index, range) else self._diff[index].owner

    def __len__(self) -> int:
        return len(self._shown)

    def __getitem__(self, row: int) -> Row:
        index = self._shown[row]
        if isinstance(index, range):
            return self._fold(index)
        sign, text, owner = self._diff[index]
        partner = None if sign == " " else self._partner(index)
        marks = [] if partner is None else changed_words(text, self._diff[partner].text)
        is_root = owner is not None and owner == self._root_id
        return Row(highlight(text, marks), sign, _KINDS[sign] + " root" * is_root)

    def _fold(self, hidden: range) -> Row:
        """It names the function that the next lines are in, if it hides that function's start."""
        spans = [("", count(len(hidden), "unchanged line"))]
        lines = (self._diff[index].text for index in reversed(hidden))
        starts = (_SYMBOL.match(line) for line in lines if line.endswith("{"))
        if hidden.stop < len(self._diff) and (symbol := next(filter(None, starts), None)):
            spans += [("", " · in "), ("symbol", shorten(symbol[1], 60))]
        return Row(spans, "⋯", "fold")

    def _partner(self, index: int) -> int | None:
        if index not in self._partners:
            diff, start, end = self._diff, index, index
            while start > 0 and diff[start - 1].sign != " ":
                start -= 1
            while end < len(diff) and diff[end].sign != " ":
                end += 1
            self._pair(range(start, end))
        return self._partners[index]

    def _pair(self, run: range) -> None:
        """Match old lines with new ones: of the same op, of the same results, or the last left."""
        diff, partners = self._diff, self._partners
        partners.update(dict.fromkeys(run))

        def unpaired(sign: str) -> list[int]:
            return [i for i in run if diff[i].sign == sign and partners[i] is None]

        keys: list[Callable[[int], object]] = [
            lambda i: diff[i].owner,
            lambda i: (found := _RESULTS.match(diff[i].text)) and found[1],
        ]
        for key in keys:
            removed = {key(i): i for i in reversed(unpaired("-"))}
            removed.pop(None, None)
            for new in unpaired("+"):
                if (old := removed.pop(key(new), None)) is not None:
                    partners[old], partners[new] = new, old
        if len(olds := unpaired("-")) == len(news := unpaired("+")):
            partners.update(zip(olds + news, news + olds, strict=True))
