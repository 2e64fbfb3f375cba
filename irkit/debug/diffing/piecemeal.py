"""`lay_out` as work that pauses every few milliseconds, so that a view can do it ahead of need."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.diffing.pauses import gathering
from irkit.define.signatures import forget_provisional
from irkit.text.write.aliases import LateSpelling
from irkit.text.write.layout import Layout, Listing, dialect_around, finish_lines

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from irkit import ir
    from irkit.support.errands import Work
    from irkit.text.write.naming import Names
    from irkit.text.write.printer import PrintOptions

_LINES_AT_ONCE = 1000


class _Batch(NamedTuple):
    lines: list[str]
    owners: list[ir.Op | ir.Block | None]
    mentions: list[str | ir.Location]
    locations: dict[int, list[ir.Location]]


class Piecemeal(Layout):
    """It lays out an op's own lines first, and then each op of its regions in between those."""

    _inner: list[tuple[int, int, ir.Op, str, str]]

    def op(self, op: ir.Op, indent: str, dialect: str) -> None:
        self._inner.append((len(self.lines), len(self.mentions), op, indent, dialect))

    def swap(self, batch: _Batch | None = None) -> _Batch:
        """Go on with another batch, or a new one. Gives the one that was being written."""
        left = _Batch(self.lines, self.owners, self.mentions, self.locations)
        self.lines, self.owners, self.mentions, self.locations = batch or ([], [], [], {})
        return left

    def _copy(self, batch: _Batch, lines: range, mentions: slice) -> None:
        for number in lines:
            if number in batch.locations:
                self.locations[len(self.lines)] = batch.locations[number]
            self.lines.append(batch.lines[number])
            self.owners.append(batch.owners[number])
        self.mentions += batch.mentions[mentions]

    def batches_of(self, roots: Iterable[ir.Op]) -> Iterator[_Batch]:
        current, self._inner = self.swap(), []
        for op in roots:
            self.op(op, "", dialect_around(op))
        yield from self._fill_in(self.swap(current))
        yield self.swap()

    def _fill_in(self, frame: _Batch) -> Iterator[_Batch]:
        """The batches that get full. The rest is still to be swapped out."""
        copied = said = 0
        for line, mention, op, margin, default in self._inner:
            if line > copied or mention > said:
                self._copy(frame, range(copied, line), slice(said, mention))
                copied, said = line, mention
            if op._regions:
                current, self._inner = self.swap(), []
                super().op(op, margin, default)
                yield from self._fill_in(self.swap(current))
            else:
                super().op(op, margin, default)
            if len(self.lines) >= _LINES_AT_ONCE:
                yield self.swap()
        self._copy(frame, range(copied, len(frame.lines)), slice(said, None))


def laying_out(op: ir.Op, options: PrintOptions, names: Names) -> Work[Listing]:
    """The op must be the same whenever it goes on, and the caller allows `deep_recursion`."""
    layout, late, batches = Piecemeal(names, options), LateSpelling(options), list[_Batch]()
    is_file = op.parent is None and not options.local_scope
    for batch in layout.batches_of([op]):
        batches.append(batch)
        forget_provisional()
        yield
    for batch in batches if is_file else ():
        late.meet(batch.mentions)
        yield
    yield from late.choosing_aliases()
    lines = yield from gathering(late.definitions(early=True))
    owners: list[ir.Op | ir.Block | None] = [None] * len(lines)
    for batch in batches:
        layout.swap(batch)
        lines += finish_lines(layout, late)
        owners += batch.owners
        yield
    if is_file:
        lines += yield from gathering(late.definitions(early=False))
        lines += late.trailer(op._source.resources if op._source else {})
    held = list(late.aliases)  # to free 100,000 locations at once would be a long pause
    del layout, late, batches, batch
    while held:
        yield
        del held[-_LINES_AT_ONCE:]
    return Listing(lines, owners + [None] * (len(lines) - len(owners)))
