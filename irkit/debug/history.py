"""Shows the states of a timeline as text, with steady names."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diff import Diff, align
from irkit.debug.steady_names import SteadyNames
from irkit.debug.timeline import Timeline
from irkit.ir import journal
from irkit.ir.bulk import bulk_work
from irkit.text.layout import Listing, lay_out
from irkit.text.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Iterable

_OPTIONS = PrintOptions(local_scope=True, elide_elements_above=1000)


class History(Timeline):
    def __init__(self, module: ir.Op) -> None:
        super().__init__(module)
        self.boundaries = [0]
        """The positions between steps, rising."""
        self._names: SteadyNames | None = None
        self._named_until = 0

    def _names_at(self, position: int) -> SteadyNames:
        """Steps are named in order, so names do not depend on which were looked at first."""
        if self._names is None:
            self._names = SteadyNames(self.seek(0))
        following = bisect_right(self.boundaries, self._named_until)
        while self._named_until < position:
            end = self.boundaries[following]
            self.seek(end)
            self._names.follow(self.changes[self._named_until : end])
            self._named_until, following = end, following + 1
        return self._names

    def listing(self, position: int, only: set[ir.Op] | None = None) -> Listing:
        """The lines at a boundary: of the module, or of `only` some of the ops at its top."""
        with bulk_work():
            names = self._names_at(position).names
            module = self.seek(position)
            if only is None:
                return lay_out(module, _OPTIONS, names)
            parts = [lay_out(op, _OPTIONS, names) for op in module.children() if op in only]
            return Listing(
                [x for part in parts for x in part.lines],
                [x for part in parts for x in part.owners],
            )

    def _tops(self, nodes: Iterable[object]) -> set[ir.Op] | None:
        """The ops at the top of the module that hold these nodes; None if it takes them all."""
        tops: set[ir.Op] = set()
        climbed: set[ir.Op] = set()
        for node in nodes:
            node = node.owner if isinstance(node, ir.Value) else node
            op = node.parent if isinstance(node, ir.Block) else node
            if op is self.module:
                return None
            while isinstance(op, ir.Op) and op not in climbed:
                climbed.add(op)
                if op.parent is self.module:
                    tops.add(op)
                    break
                op = op.parent
        return tops

    def diff(self, start: int, end: int) -> Diff:
        """From one boundary to a later one, over the functions that changed."""
        touched = {change[1] for change in self.changes[start:end] if change[0] != journal.REPLACE}
        with bulk_work():
            self._names_at(end)
            self.seek(end)
            later = self._tops(touched)
            self.seek(start)
            earlier = self._tops(touched)
            only = None if later is None or earlier is None else earlier | later
            if only is not None and not all(op.is_isolated for op in only):
                only = None
            return align(self.listing(start, only), self.listing(end, only))
