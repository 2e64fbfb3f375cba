"""Prints the part of a large op that lies around some changes, and leaves gaps for the rest."""

from __future__ import annotations

from contextlib import suppress
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.diff import GAP
from irkit.debug.diffing.piecemeal import Piecemeal
from irkit.text.write.aliases import LateSpelling
from irkit.text.write.layout import Layout, Listing, dialect_around, finish_lines
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Set

    from irkit.support.errands import Work
    from irkit.text.write.naming import Names

Node = ir.Op | ir.Block

_OPTIONS = PrintOptions(local_scope=True, elide_elements_above=1000)
_SHORTEST_SKIP = 100
_FEW_LINES = 2000
"""So many are printed with no pause."""


def _siblings(node: Node | None, link: str) -> Iterator[Node]:
    while node is not None:
        yield node
        node = getattr(node, link)


def descend(nodes: Iterable[Node]) -> Iterator[Node]:
    """These and all that is in them, in the order of the text, and only as far as is asked."""
    stack = [iter(nodes)]
    while stack:
        if (node := next(stack[-1], None)) is None:
            stack.pop()
            continue
        yield node
        if isinstance(node, ir.Block):
            stack.append(_siblings(node._first, "_next"))
        elif node._regions:
            stack.append(chain(*[_siblings(region._first, "_next") for region in node._regions]))


def surroundings(nodes: Iterable[Node], context: int) -> set[Node]:
    """The nodes, what holds them, the labels that name them, and `context` nodes on each side."""
    found: set[Node] = set()
    climbed: set[Node] = set()
    for start in nodes:
        for node in start, *start.successors:
            climber: Node | None = node
            while climber is not None and climber not in climbed:
                climbed.add(climber)
                found.update(islice(descend([climber]), context))
                for link in "_prev", "_next":
                    found.update(islice(descend(_siblings(getattr(climber, link), link)), context))
                climber = climber._parent if isinstance(climber, ir.Op) else climber.parent
    return found


class Beyond:
    """As `shown`: all but the nodes that come well before the first one that changed."""

    def __init__(self, roots: Iterable[ir.Op], changed: Set[object], context: int) -> None:
        def is_unchanged(node: Node) -> bool:
            values = node.results if isinstance(node, ir.Op) else node.arguments
            return node not in changed and changed.isdisjoint(values)

        start = list(takewhile(is_unchanged, descend(roots)))
        self.hidden: set[Node] = set()
        if len(start) > _SHORTEST_SKIP + context:
            self.hidden = set(start[:-context]) - surroundings([start[-context]], 1)

    def __contains__(self, node: object) -> bool:
        return node not in self.hidden


class _Full(Exception):
    pass


class _Excerpt(Layout):
    def __init__(self, names: Names, shown: Container[Node] | None, max_lines: int | None) -> None:
        super().__init__(names, _OPTIONS)
        self._shown, self._max_lines = shown, max_lines
        self._gap: str | None = None
        """The last one, until an op follows it."""

    def _skip(self, node: Node, indent: str) -> None:
        self._gap = indent + GAP
        self.lines.append(self._gap)
        self.owners.append(node)

    def op(self, op: ir.Op, indent: str, dialect: str) -> None:
        if self._shown is None or op in self._shown:
            if self._max_lines is not None and len(self.lines) >= self._max_lines:
                raise _Full
            self._gap = None
            super().op(op, indent, dialect)
        elif not self.lines or self.lines[-1] is not self._gap:
            self._skip(op, indent)

    def label(self, block: ir.Block, indent: str, comment: str) -> None:
        if self._shown is None or block in self._shown:
            super().label(block, indent, comment)
        elif self.lines[-1] is not self._gap:
            self._skip(block, indent + "  ")


class _LongExcerpt(_Excerpt, Piecemeal):
    pass


def excerpt(
    roots: Iterable[ir.Op],
    names: Names,
    shown: Container[Node] | None = None,
    max_lines: int | None = None,
) -> tuple[Listing, bool]:
    """The lines of the `shown` nodes, or of all, and whether they end early at `max_lines`."""
    layout, is_cut = _Excerpt(names, shown, max_lines), True
    with suppress(_Full):
        for op in roots:
            layout.op(op, "", dialect_around(op))
        is_cut = False
    return Listing(finish_lines(layout, LateSpelling(_OPTIONS)), layout.owners), is_cut


def excerpting(
    roots: Iterable[ir.Op], names: Names, shown: Container[Node] | None, max_lines: int | None
) -> Work[tuple[Listing, bool]]:
    """As `excerpt`, but for where exactly it is cut."""
    if max_lines is not None and max_lines <= _FEW_LINES:
        return excerpt(roots, names, shown, max_lines)
    layout, late, listing = (
        _LongExcerpt(names, shown, None),
        LateSpelling(_OPTIONS),
        Listing([], []),
    )
    for batch in layout.batches_of(roots):
        following = layout.swap(batch)
        listing.lines.extend(finish_lines(layout, late))
        listing.owners.extend(batch.owners)
        layout.swap(following)
        if max_lines is not None and len(listing.lines) > max_lines:
            return Listing(listing.lines[:max_lines], listing.owners[:max_lines]), True
        yield
    return listing, False
