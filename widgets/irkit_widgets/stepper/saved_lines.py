"""For a recording: its rows, each held once, and all of the IR after each step.

The IR is a `listing`, told as pieces of an earlier one, so its size follows that of the change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.diffing.diff import GAP
from irkit.debug.diffing.excerpt import excerpt
from irkit_widgets.base.diff_rows import BLANK
from irkit_widgets.base.line_shapes import highlight_by_shape
from irkit_widgets.base.rows import MAX_COLUMNS, Row

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.diffing.diff import Row as Line
    from irkit.debug.trace.protocol import Step
    from irkit_widgets.base.rows import Span


def saved_row(row: Row) -> tuple[tuple[Span, ...], str, str, int]:
    return tuple(row.spans), row.gutter, row.kind, row.indent


def _is_gap(line: Line) -> bool:
    return line.text.lstrip() == GAP


class RowTable:
    def __init__(self) -> None:
        self.rows: list[object] = []
        self.long_lines: dict[int, str] = {}
        """The text of the rows that show only its start."""
        self._numbers: dict[object, int] = {}
        self._spans: dict[str, list[Span]] = {}
        self.add(BLANK)

    def add(self, row: Row, text: str = "") -> int:
        saved, is_long = saved_row(row), len(text) > MAX_COLUMNS
        number = self._numbers.setdefault((saved, text * is_long), len(self.rows))
        if number == len(self.rows):
            self.rows.append(saved)
            self.long_lines |= {number: text} if is_long else {}
        return number

    def plain(self, text: str, is_unverified: bool = False) -> int:
        """An unchanged line. Highlighting takes most of a recording's time, so it is done once."""
        if (number := self._numbers.get((text, is_unverified))) is None:
            code = text.lstrip(" ")
            if code not in self._spans:
                self._spans[code] = highlight_by_shape(code)
            indent = [("", text[: len(text) - len(code)])] * (code != text)
            row = Row(indent + self._spans[code], " ", " unverified" * is_unverified)
            number = self._numbers[text, is_unverified] = self.add(row, text)
        return number


class Listing:
    def __init__(self, base: Listing | None) -> None:
        self.base = base
        self.rows: list[int] = []
        self.owners: list[int | None] = []
        self.pieces: list[list[Any]] = []
        """`[row, owner]`, or `[start, end, shift]`: lines of the base, with shifted owners."""
        self.number = -1

    def add(self, row: int, owner: int | None) -> None:
        self.rows.append(row)
        self.owners.append(owner)
        self.pieces.append([row, owner])

    def copy(self, base: Listing, start: int, end: int, shift: int = 0) -> None:
        owners = base.owners[start:end]
        self.rows += base.rows[start:end]
        self.owners += [None if x is None else x + shift for x in owners] if shift else owners
        if self.pieces and self.pieces[-1][1:] == [start, shift]:
            self.pieces[-1][1] = end
        elif end > start:
            self.pieces.append([start, end, shift])

    def extend(self, lines: Iterable[tuple[int, int | None]]) -> None:
        """A log numbers the ops of each dump afresh, hence the shifts."""
        base, at = self.base or Listing(None), 0
        places = {row: place for place, row in reversed(list(enumerate(base.rows)))}
        for row, owner in lines:
            place = at if base.rows[at : at + 1] == [row] else places.get(row)
            if place is None or owner is None or (earlier := base.owners[place]) is None:
                self.add(row, owner)
            else:
                self.copy(base, place, at := place + 1, owner - earlier)

    def places(self, diff: Diff) -> Sequence[range]:
        """For each line of the step's diff, the lines that it is or stands for."""
        places, at, gap = [range(0)] * len(diff), 0, None
        for index, line in enumerate(diff):
            if line.sign != "-" and _is_gap(line):
                gap = index if gap is None else gap
            elif line.sign != "-":
                place = self.owners.index(line.owner, at)
                if gap is not None:
                    places[gap], gap = range(at, place), None
                places[index] = range(place, at := place + 1)
        return places

    def margin(self, diff: Diff) -> int:
        """A diff of some functions has them further left than the module does."""
        return 2 * bool(diff and diff[0].owner != self.owners[0])


class Listings:
    def __init__(self, table: RowTable) -> None:
        self._table = table
        self.saved: list[dict[str, Any]] = []
        self.printed = 0
        """How many lines it took printing to get."""

    def _keep(self, listing: Listing) -> Listing:
        base, listing.base, listing.number = listing.base, None, len(self.saved)
        self.saved.append({"base": base and base.number, "pieces": listing.pieces})
        return listing

    def whole(self, step: Step, base: Listing | None, is_after: bool = True) -> Listing:
        listing, plain = Listing(base), self._table.plain
        if step.is_printed:
            unverified, lines = step.diff.unverified, [x for x in step.diff if x.sign != "-"]
            listing.extend([(plain(x.text, x.owner in unverified), x.owner) for x in lines])
            return self._keep(listing)
        with step.peek(is_after) as (ops, names):
            assert names is not None
            printed, _ = excerpt([next(iter(ops.values()))], names)
        self.printed += len(printed.lines)
        listing.extend(
            (plain(text, isinstance(x, ir.Op) and not x.is_registered), None if x is None else x.id)
            for text, x in zip(printed.lines, printed.owners, strict=True)
        )
        return self._keep(listing)

    def after(self, step: Step, diff: Diff, before: Listing | None) -> Listing:
        if before is None or step.is_printed:
            return self.whole(step, before)
        if not step.changed:
            return before
        patched = self._patched(before, diff)
        return self.whole(step, before) if patched is None else self._keep(patched)

    def _patched(self, before: Listing, diff: Diff) -> Listing | None:
        """None if the diff does not tell where its new lines go, as those of a new function."""
        after, margin = Listing(before), " " * before.margin(diff)
        at, previous_sign, can_add = 0, "", False
        for line in diff:
            sign, text, owner = line
            if _is_gap(line):
                if sign != " ":
                    return None
                previous_sign, can_add = "", False
                continue
            row = self._table.plain(margin + text, owner in diff.unverified)
            if sign == "+":
                if not can_add:
                    return None
                after.add(row, owner)
                continue
            try:
                place = before.owners.index(owner, at)
            except ValueError:
                return None
            after.copy(before, at, place)
            if sign == "-":
                can_add = previous_sign != "-" or (can_add and place == at)
            else:
                can_add = text.startswith((" ", "^")) or text.endswith("{")  # else a function ends
                if before.rows[place] == row:
                    after.copy(before, place, place + 1)
                else:
                    after.add(row, owner)
            at, previous_sign = place + 1, sign
        after.copy(before, at, len(before.rows))
        return after
