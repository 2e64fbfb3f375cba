"""A unified diff as rows: unchanged stretches folded, and changed words marked."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import accumulate, groupby, islice, zip_longest
from typing import TYPE_CHECKING

from irkit.debug.diffing.diff import GAP, symbol_opened_by
from irkit.support.wording import count, shorten
from irkit_widgets.base.line_shapes import highlight_by_shape
from irkit_widgets.base.rows import MAX_COLUMNS, Row

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.diffing.diff import Row as Line
    from irkit_widgets.base.rows import Mark

_WORD = re.compile(r"[%^@#!]?[\w$.#]+|\s+|.")
_RESULTS = re.compile(r"\s*(?:[\w.]+ )?(%[^=]{1,200})=")
"""Or a loop's variable."""
_KINDS = {"+": "added", "-": "removed", " ": ""}
_SHORTEST_FOLD = 4
BLANK = Row([], kind="blank")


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
    def __init__(
        self, diff: Diff, root_id: int | None = None, is_whole: bool = False, is_open: bool = False
    ) -> None:
        """With `is_whole`, a diff that marks no line is not folded. With `is_open`, none is."""
        self._diff, self._root_id = diff, root_id
        self.query = ""
        """Text to mark."""
        self.beside: Callable[[Row, Diff, int], Row] | None = None
        """Adds to the row of a line."""
        self.in_full: Callable[[], Diff] | None = None
        """Gives the same diff with no gaps and not cut."""
        self._partners: dict[int, int | None] = {}
        self.shown: list[int | range] = []
        """For each row, its line of the diff, or the lines that it hides."""
        end, hunks = 0, [] if is_open else diff.hunks()
        for hunk in [
            *(hunks or [range(len(diff) * (is_whole or is_open))]),
            range(len(diff), len(diff)),
        ]:
            gap = range(end, hunk.start)
            self.shown += [gap] if len(gap) >= _SHORTEST_FOLD else self._opened(gap)
            self.shown += self._opened(hunk)
            end = hunk.stop
        self.shown += [range(len(diff), len(diff))] * diff.is_cut
        self.is_cut, signs = diff.is_cut, diff.signs()
        self.added, self.removed = signs.count("+"), signs.count("-")

    def _is_gap(self, index: int) -> bool:
        return self._diff[index].text.lstrip() == GAP

    def _opened(self, lines: range) -> list[int | range]:
        diff = self._diff
        return [range(i, i + 1) if GAP in diff[i][1] and self._is_gap(i) else i for i in lines]

    def hidden(self, row: int) -> range | None:
        """The lines under a fold. The last row of a diff that is cut is a fold of no lines."""
        return shown if isinstance(shown := self.shown[row], range) else None

    def has_gap(self, row: int) -> bool:
        return any(map(self._is_gap, self.hidden(row) or ()))

    def change_below(self, row: int) -> Line | None:
        """It tells a fold from the others, even in the same diff with more context."""
        lines = range((self.hidden(row) or range(0)).stop, len(self._diff))
        return next((self._diff[i] for i in lines if self._diff[i].sign != " "), None)

    def unfold(self, row: int) -> None:
        if hidden := self.hidden(row):
            self.shown[row : row + 1] = self._opened(hidden)

    def owner(self, row: int) -> int | None:
        index = self.shown[row]
        return None if isinstance(index, range) else self._diff[index].owner

    def row_of(self, owner: int) -> int | None:
        """The first row of an op as it is afterwards. A fold that hides it is opened."""
        lines = (i for i, line in enumerate(self._diff) if line.owner == owner and line.sign != "-")
        if (index := next(lines, None)) is None:
            return None
        for row in range(len(self)):
            if index in (self.hidden(row) or ()):
                self.unfold(row)
                break
        return self.shown.index(index)

    def first_match(self) -> int | None:
        """The first row that is a changed line and holds `query`."""
        for row, index in enumerate(self.shown if self.query else ()):
            line = self._diff[index] if isinstance(index, int) else None
            if line and line.sign != " " and self.query in line.text:
                return row
        return None

    def __len__(self) -> int:
        return len(self.shown)

    def __getitem__(self, row: int) -> Row:
        index = self.shown[row]
        if isinstance(index, range):
            return self._fold(row, index)
        return self.beside(self.line(index), self._diff, index) if self.beside else self.line(index)

    def lines_in(self, rows: range) -> list[str]:
        """As they are afterwards, unless all of them are removed."""
        lines = self.under(rows[0], rows[-1])
        return [line.text for line in [each for each in lines if each.sign != "-"] or lines]

    def under(self, first: int, last: int) -> list[Line]:
        """The lines from one row to another, with those that are folded or not yet printed."""
        diff, top, bottom = self._diff, self.shown[first], self.shown[last]
        start = top.start if isinstance(top, range) else top
        stop = bottom.stop if isinstance(bottom, range) else bottom + 1
        is_cut = diff.is_cut and last == len(self) - 1
        if not self.in_full or not (is_cut or any(map(self._is_gap, range(start, stop)))):
            return diff[start:stop]
        full = self.in_full()
        places = self._places_in(full)
        if start not in places:
            places[start] = max((new + 1 for old, new in places.items() if old < start), default=0)
        after = min((new for old, new in places.items() if old >= stop), default=len(full))
        end = len(full) if is_cut else places.get(stop - 1, after - 1) + 1
        return full[places[start] : end]

    def _places_in(self, full: Diff) -> dict[int, int]:
        """Where each line is in a longer form of the diff."""
        found: dict[Line, list[int]] = {}
        for index in reversed(range(len(full))):
            found.setdefault(full[index], []).append(index)
        return {i: found[line].pop() for i, line in enumerate(self._diff) if found.get(line)}

    def place(self, row: int) -> tuple[Diff, int] | None:
        """A row's line of the diff, unless it is a fold."""
        return None if isinstance(index := self.shown[row], range) else (self._diff, index)

    def line(self, index: int) -> Row:
        sign, text, owner = self._diff[index]
        partner = None if sign == " " else self._partner(index)
        marks = [] if partner is None else changed_words(text, self._diff[partner].text)
        kind = _KINDS[sign] + " root" * (owner is not None and owner == self._root_id)
        kind += " unverified" * (owner in self._diff.unverified)
        found = re.finditer(re.escape(self.query), text) if self.query else ()
        matches = [(*match.span(), "found") for match in islice(found, MAX_COLUMNS)]
        spans = highlight_by_shape(text, marks + matches, matches[0][0] if matches else 0)
        if note := self._diff.notes.get(index):  # in front, since a line may be wider than the pane
            return Row([("part", note), *spans], sign, f"{kind} concerned")
        return Row(spans, sign, kind)

    def _fold(self, row: int, hidden: range) -> Row:
        """It names the function that the next lines are in, if it hides that function's start."""
        if not hidden:
            return Row([("strong", "show more of this diff")], "⋯", "fold")
        size = "unchanged lines" if self.has_gap(row) else count(len(hidden), "unchanged line")
        spans = [("", size)]
        starts = (symbol_opened_by(self._diff[index].text) for index in reversed(hidden))
        if hidden.stop < len(self._diff) and (symbol := next(filter(None, starts), None)):
            spans += [("", " · in "), ("symbol", shorten(f"@{symbol}", 60))]
        return Row(spans, "⋯", "fold")

    def sides(self) -> tuple[Side, Side]:
        """The same rows as two columns, before and after."""
        pairs: list[tuple[int | None, int | None]] = []
        changed = {
            row: index
            for row, index in enumerate(self.shown)
            if isinstance(index, int) and self._diff[index].sign != " "
        }
        for is_changed, rows in groupby(range(len(self)), key=changed.__contains__):
            if is_changed:
                pairs += self._abreast({changed[row]: row for row in rows})
            else:
                pairs += [(row, row) for row in rows]
        return Side(self, [old for old, _ in pairs], "-"), Side(self, [n for _, n in pairs], "+")

    def _abreast(self, rows: dict[int, int]) -> Iterator[tuple[int | None, int | None]]:
        """Partners go side by side where their order allows. `rows` has the row of each line."""
        olds, news = ([rows[i] for i in rows if self._diff[i].sign == sign] for sign in "-+")
        places = {row: place for side in (olds, news) for place, row in enumerate(side)}
        old = new = 0
        for index, row in rows.items():
            partner = self._partner(index) if self._diff[index].sign == "-" else None
            if partner in rows and places[rows[partner]] >= new:
                yield from zip_longest(olds[old : places[row]], news[new : places[rows[partner]]])
                old, new = places[row] + 1, places[rows[partner]] + 1
                yield row, rows[partner]
        yield from zip_longest(olds[old:], news[new:])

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


class Side:
    def __init__(self, unified: DiffRows, rows: list[int | None], sign: str) -> None:
        self._unified, self._signs = unified, (" ", sign)
        self.rows = rows
        """For each row, that of the unified diff, or None where only the other side has one."""

    def lines_in(self, rows: range) -> list[str]:
        own = [row for row in self.rows[rows.start : rows.stop] if row is not None]
        lines = self._unified.under(own[0], own[-1]) if own else []
        return [line.text for line in lines if line.sign in self._signs]

    def __len__(self) -> int:
        return len(self.rows)

    def owner(self, row: int) -> int | None:
        return None if (index := self.rows[row]) is None else self._unified.owner(index)

    def __getitem__(self, row: int) -> Row:
        return BLANK if (index := self.rows[row]) is None else self._unified[index]
