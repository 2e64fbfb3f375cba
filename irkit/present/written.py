"""A module as it was typed, with its own names and line breaks."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.present.references import References

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_LABEL = re.compile(r"\s*(\^[\w$.-]+)")
_OPS_ON_A_LINE = 200
_offset = attrgetter("_offset")


def _is_implied(op: ir.Op) -> bool:
    """What the syntax implies has the position of the op around it."""
    parent = op.parent
    return parent is not None and parent.parent is not None and op._offset == parent._offset


class Written(References):
    """Ops are found by their offsets, for the lines that are asked about."""

    def __init__(self, root: ir.Op, source: ir.Source, lines: Sequence[str]) -> None:
        super().__init__(root, lines)
        self.walked = sorted(root.walk(), key=_offset)
        if "\r" in source.text:
            self._line_offsets = [
                source.offset(source.first_line + n, 1) for n in range(len(lines))
            ]
        else:  # which saves searching the text again
            self._line_offsets = [0, *accumulate([len(line) + 1 for line in lines[:-1]])]

    def _follows_results(self, line: int) -> bool:
        """An op on such a line starts on the one before."""
        return line > 0 and self.lines[line - 1].endswith("=")

    def _line(self, op: ir.Op) -> int:
        line = bisect_right(self._line_offsets, op._offset) - 1
        return line - self._follows_results(line)

    def _count_before(self, line: int) -> int:
        """How many ops start on earlier lines."""
        if line >= len(self.lines) or (line := line + self._follows_results(line)) >= len(
            self.lines
        ):
            return len(self.walked)
        return bisect_left(self.walked, self._line_offsets[line], key=_offset)

    def _shown(self, places: range) -> Iterator[ir.Op]:
        return (op for place in places if not _is_implied(op := self.walked[place]))

    def _on_line(self, line: int) -> Iterator[ir.Op]:
        return self._shown(range(self._count_before(line), self._count_before(line + 1)))

    def _last_before(self, line: int) -> ir.Op | None:
        return next(self._shown(range(self._count_before(line))[::-1]), None)

    def _start(self, owner: ir.Op | ir.Block) -> int | None:
        if isinstance(owner, ir.Block):
            return self._label_line(owner)
        first = bisect_left(self.walked, owner._offset, key=_offset)
        alike = self.walked[first : bisect_right(self.walked, owner._offset, key=_offset)]
        return self._line(owner) if owner in alike and not _is_implied(owner) else None

    def _label_line(self, block: ir.Block) -> int | None:
        """It lies between the block's first op and the op before."""
        if block.first is None or (line := self._start(block.first)) is None:
            return None
        if next(self._on_line(line), None) is not block.first:
            return None
        before = self._last_before(line)
        between = range(line, self._line(before) if before else 0, -1)
        return next((each for each in between if _LABEL.match(self.lines[each])), None)

    def op_at(self, line: int) -> ir.Op | None:
        here = list(islice(self._on_line(line), 2))
        return next((op for op in here if op is not self.root), here[0] if here else None)

    def name(self, named: ir.Value | ir.Block) -> str:
        if isinstance(named, ir.Value):
            return named.name or ""
        line = self._label_line(named)
        return found[1] if line and (found := _LABEL.match(self.lines[line])) else ""

    def _labelled(self, line: int) -> ir.Block | None:
        if not _LABEL.match(self.lines[line]):
            return None
        op = next(self._shown(range(self._count_before(line), len(self.walked))), None)
        return op.block if op and op.block and self._label_line(op.block) == line else None

    def _ops_near(self, line: int) -> list[ir.Op]:
        before = self._last_before(line) or self.walked[0]
        return [*islice(self._on_line(line), _OPS_ON_A_LINE), before, *before.ancestors()]
