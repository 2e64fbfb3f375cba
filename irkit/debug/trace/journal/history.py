"""Shows the states of a timeline as text, with steady names."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Self

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.diff import Diff, Lens, aligning
from irkit.debug.diffing.excerpt import Beyond, Node, descend, excerpt, excerpting, surroundings
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.debug.trace.census import functions_among
from irkit.debug.trace.journal.contents import Contents
from irkit.debug.trace.journal.timeline import Timeline
from irkit.ir import journal
from irkit.ir.symbols import symbol_name
from irkit.support.errands import finish
from irkit.support.interrupts import uninterrupted

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence

    from irkit.support.errands import Work
    from irkit.text.write.layout import Listing

_MANY_NODES = 1000
"""Of more ops and blocks than this, a diff prints only those near a change."""
_MANY_CHANGES = 2000 * journal.WIDTH
"""Of so many, a diff that may be cut prints only the lines from the first change on."""
_MOST_NEIGHBOURS = 200_000 * journal.WIDTH
"""Changes times context. With more, most ops are near one, so it does not pay to find out which."""
_NAMED_AT_ONCE = 100
"""Steps, during which Ctrl-C waits."""
_OTHER_ELEMENTS = "  // other elements"
_ELISIONS = f"dense_resource<__elided__>{_OTHER_ELEMENTS}"


def _op_of(node: Node | ir.Value) -> ir.Op | None:
    node = node.owner if isinstance(node, ir.Value) else node
    return node.parent if isinstance(node, ir.Block) else node


class History(Timeline):
    def __init__(self, module: ir.Op | str) -> None:
        super().__init__(module)
        self.boundaries = [0]
        """The positions between steps, rising."""
        self._names: SteadyNames | None = None
        self._named_until = 0
        self._inherited: SteadyNames | None = None
        """Those of the history that it is a fork of, until it needs its own."""
        self.contents = Contents(self)

    def fork(self, position: int) -> Self:
        with self.lock:
            fork = super().fork(position)
            fork.boundaries = self.boundaries[: bisect_right(self.boundaries, position)]
            fork._named_until = min(self._named_until, position)
            fork._names, fork._inherited = None, self._names or self._inherited
            fork.contents = self.contents.for_fork(fork)
        return fork

    def seek(self, position: int) -> ir.Op:
        if self._names is not None:
            self._names.stand_at(position)
        return super().seek(position)

    def names_at(self, position: int) -> SteadyNames:
        return finish(self.naming(position))

    def naming(self, position: int) -> Work[SteadyNames]:
        """Steps are named in order, so names do not depend on which were looked at first."""
        if self._names is None and self._inherited is None:
            yield from self.approach(0)
        if self._names is None:
            inherited = self._inherited and self._inherited.until(self._named_until)
            self._names, self._inherited = inherited or SteadyNames(self.seek(0)), None
            yield
        last = bisect_left(self.boundaries, position) + 1
        while bisect_right(self.boundaries, self._named_until) < min(last, len(self.boundaries)):
            yield from self.approach(self._named_until)
            first = bisect_right(self.boundaries, self._named_until)  # others may have gone on
            with uninterrupted():
                for end in self.boundaries[first : min(first + _NAMED_AT_ONCE, last)]:
                    self.seek(end)
                    self._names.follow(self.between(self._named_until, end), end)
                    self._named_until = end
            progress.report("Naming values", self._named_until, position)
            yield
        return self._names

    def first_lines(self, position: int, ops: Iterable[ir.Op]) -> list[str]:
        """Of ops in the module at a boundary. One in a body that is not printed says whose."""
        names = self.names_at(position).names
        self.seek(position)

        @cache
        def note(parent: ir.Op | None) -> str:
            if parent is None or excerpt([parent], names, max_lines=1)[1]:  # cut at an inner op
                return ""
            return f"  // implied by {parent.name}"

        return [excerpt([op], names, max_lines=1)[0].lines[0] + note(op.parent) for op in ops]

    def lacks(self, start: int, end: int, word: str) -> bool:
        """Of a diff's lines, which have other names and elisions than the text that is searched."""
        if any(self.contents.lines_with(x, word, None) for x in (start, end)):
            return False
        return word not in " ".join([_ELISIONS, *self.names_at(end).every_name()])

    def _tops(self, nodes: Iterable[Node | ir.Value]) -> set[ir.Op] | None:
        """The ops at the top of the module that hold these nodes; None if it takes them all."""
        tops: set[ir.Op] = set()
        climbed: set[ir.Op] = set()
        for node in nodes:
            if (op := _op_of(node)) is self.module:
                return None
            while op is not None and op not in climbed:
                climbed.add(op)
                if op.parent is self.module:
                    tops.add(op)
                    break
                op = op.parent
        return tops

    def holders(self, start: int, end: int) -> set[ir.Op]:
        """The ops that a step changed, or changed something in."""
        changes = self.between(start, end)
        nodes = {x for kind, x, _, _ in changes if kind != journal.REPLACE}
        found: set[ir.Op] = set()
        for position in self._nearer_first(start, end):
            self.seek(position)
            for node in nodes:
                op = _op_of(node)
                while op is not None:
                    found.add(op)
                    op = op.parent
        return found

    def _roots(self, tops: set[ir.Op] | None, function: str | None) -> list[ir.Op]:
        if tops is None and function is None:
            return [self.module]
        ops = [op for op in self.module.children() if tops is None or op in tops]
        if function is None:
            return ops
        return [op for op in ops if symbol_name(op) == function or op.is_symbol_table]

    def _near(self, changes: Sequence[journal.Change], roots: list[ir.Op], lens: Lens) -> set[Node]:
        """What has to be printed of the present state, to show these changes."""
        moved = {subject for kind, subject, _, _ in changes if kind in journal.MOVES}
        edited = {subject for kind, subject, _, _ in changes if kind == journal.ASSIGN}
        nodes = [x.owner if isinstance(x, ir.Value) else x for x in edited]
        if retyped := {x for _, x, slot, _ in changes if slot == "_type"}:
            ops = (op for root in roots for op in root.walk())  # replay keeps no use lists
            nodes += [op for op in ops if not retyped.isdisjoint(op._operands)]
        inside = set(descend(moved))
        branches = [node for node in inside if node.successors]
        return inside | surroundings([*nodes, *moved, *branches], lens.context)

    def _nearer_first(self, start: int, end: int) -> list[int]:
        return sorted({start, end}, key=lambda place: abs(place - self.position))

    def _changed_tops(
        self, start: int, end: int, also: Collection[ir.Op]
    ) -> Work[set[ir.Op] | None]:
        changes = journal.read(self.changes, start, end)
        touched, found = {x for kind, x, _, _ in changes if kind != journal.REPLACE}, set[ir.Op]()
        for position in self._nearer_first(start, end):
            yield from self.approach(position)
            tops = self._tops([*touched, *also])
            if tops is None or not all(op.is_isolated for op in tops):
                return None
            found |= tops
        return found

    def _diff_of(
        self, start: int, end: int, lens: Lens, has_gaps: bool, also: Collection[ir.Op]
    ) -> Work[Diff]:
        names, changes = (yield from self.naming(end)).names, self.between(start, end)
        tops = None if lens.is_whole else (yield from self._changed_tops(start, end, also))
        shown: set[Node] | None = None
        nodes = islice(descend(self._roots(tops, lens.function)), _MANY_NODES)
        if has_gaps and len(list(nodes)) == _MANY_NODES:
            shown = set()
            for position in self._nearer_first(start, end):
                yield from self.approach(position)
                shown |= self._near(changes, roots := self._roots(tops, lens.function), lens)
                if lens.is_whole:
                    named = [op for x, op in functions_among(roots) if x == lens.function]
                    shown |= surroundings(named or roots[:1], lens.context)
                shown |= surroundings(also, lens.context)
        sides: dict[int, tuple[Listing, bool]] = {}
        for position in self._nearer_first(start, end):
            yield
            yield from self.approach(position)
            roots = self._roots(tops, lens.function)
            sides[position] = yield from excerpting(roots, names, shown, lens.max_lines)
        return (yield from _compare(sides[start], sides[end], changes)).within(lens.function)

    def _start_of_diff(self, start: int, end: int, lens: Lens) -> Work[Diff]:
        names, changes = (yield from self.naming(end)).names, self.between(start, end)
        changed, shown = {change[1] for change in changes}, None
        sides: dict[int, tuple[Listing, bool]] = {}
        while len(sides) < 2:
            for position in self._nearer_first(start, end):
                yield
                yield from self.approach(position)
                roots = self._roots(None, lens.function)
                here = Beyond(roots, changed, lens.context)
                if shown is None or len(here.hidden) < len(shown.hidden):
                    shown, sides = here, {}  # both sides must leave out the same
                sides[position] = yield from excerpting(roots, names, shown, lens.max_lines)
        return (yield from _compare(sides[start], sides[end], changes)).within(lens.function)

    def diffing(self, start: int, end: int, lens: Lens, marked: Mapping[str, ir.Op]) -> Work[Diff]:
        """From one boundary to a later one, over the functions that changed and `marked` ops."""
        is_long = end - start >= _MANY_CHANGES and lens.max_lines is not None
        if is_long and not (lens.is_whole or marked):
            if (diff := (yield from self._start_of_diff(start, end, lens))).hunks():
                return diff
        has_gaps = lens.has_gaps and (end - start) * lens.context < _MOST_NEIGHBOURS
        has_gaps &= end > start or not lens.is_whole
        diff = yield from self._diff_of(start, end, lens, has_gaps, marked.values())
        diff.mark({part: op.id for part, op in marked.items()})
        return diff


def _mark_hidden_changes(after: Listing, changes: Sequence[journal.Change]) -> None:
    """A large constant prints the same whatever its elements are."""
    hiding = {after.owners[i]: i for i, line in enumerate(after.lines) if "dense_resource<" in line}
    for _, op, slot, versions in changes if hiding else ():
        if slot == "_attributes" and op in hiding:
            old, new = ([x for x in v.values() if isinstance(x, ir.ElementsAttr)] for v in versions)
            if set(old) != set(new):
                after.lines[hiding.pop(op)] += _OTHER_ELEMENTS


def _compare(
    earlier: tuple[Listing, bool], later: tuple[Listing, bool], changes: Sequence[journal.Change]
) -> Work[Diff]:
    (before, is_before_cut), (after, is_after_cut) = earlier, later
    _mark_hidden_changes(after, changes)
    yield
    diff = yield from aligning(before, after)
    diff.is_cut = is_before_cut or is_after_cut
    if diff.is_cut:  # a line past the last common one may have its match past the cut
        sure = max((i + 1 for i, row in enumerate(diff) if row.sign == " "), default=0)
        tail, diff[sure:] = diff[sure:], []
        if not diff.hunks():
            nodes = {subject for kind, subject, _, _ in changes if kind in journal.MOVES}
            moved = {node.id for node in before.owners + after.owners if node and node in nodes}
            for sign in "-+":
                diff += takewhile(
                    lambda row: row.owner in moved, [x for x in tail if x.sign == sign]
                )
    yield
    ops = (op for op in before.owners + after.owners if isinstance(op, ir.Op))
    diff.unverified = frozenset([op.id for op in ops if not op.is_registered])
    return diff
