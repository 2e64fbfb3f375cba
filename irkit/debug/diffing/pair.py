"""Two modules, or two texts, compared only as far as it takes to answer."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.diffing.diff import Diff
from irkit.debug.diffing.glance import RESOURCE, glancing
from irkit.debug.diffing.matching import Matching
from irkit.debug.diffing.outline import AT_ONCE, Outline
from irkit.debug.diffing.piecemeal import laying_out
from irkit.debug.diffing.printed import definitions_for
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.ir.symbols import symbol_name
from irkit.support.errands import Errand
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.diffing.glance import Glance
    from irkit.support.errands import Work

    State = Callable[[Callable[[ir.Op | str], Work[Any]]], Work[Any]]
    """Lends a module or its text to some work that only reads it."""

_MANY_OPS = 3000
"""Of more, a first diff has only some of the functions that differ."""
_FIRST_OPS = 400


class _Side(NamedTuple):
    text: str
    origin: int | None = None
    owners: Sequence[object] = ()
    """Of each line, if irkit printed them."""

    def outlining(self, by_origin: bool) -> Work[Outline]:
        outline = yield from Outline.reading(self.text)
        for node in outline.nodes if by_origin else ():
            if not node.id % AT_ONCE:
                yield
            if isinstance(op := self.owners[outline.line_numbers[node.rows[0]]], ir.Op):
                node.location = str(op.origin)
        return outline


def _printing(module: ir.Op | str) -> Work[_Side]:
    if isinstance(module, str):
        return _Side(module)
    if module.parent is None:
        lines, owners = yield from laying_out(module, PrintOptions(), SteadyNames(module).names)
    else:
        lines, owners = lay_out(module, PrintOptions(), as_file=True)
    return _Side("\n".join(lines), module.origin, owners)


def _cutting_out(symbols: list[str], glance: Glance, module: ir.Op | str) -> Work[_Side]:
    if isinstance(module, str):
        functions = glance.functions()
        code = "\n".join([functions[symbol].content for symbol in symbols])
        return _Side(definitions_for(code, module) + code)
    tops, lines, owners = {symbol_name(op): op for op in module.children()}, [], []
    for top in map(tops.__getitem__, symbols):
        listing = yield from laying_out(top, PrintOptions(), SteadyNames(top).names)
        lines += listing.lines
        owners += listing.owners
    return _Side("\n".join(lines), module.origin, owners)


def _matching(a: _Side, b: _Side) -> Work[Matching]:
    """Ops are paired by origin if the two are related, and the rest by structure."""
    by_origin = a.origin is not None and a.origin == b.origin and a.text != b.text
    outlines = (yield from a.outlining(by_origin)), (yield from b.outlining(by_origin))
    return (yield from Matching.finding(*outlines))


def _first_unlike(a: Glance, b: Glance) -> list[str]:
    """The symbols of a few functions that both have. None where that would save little."""
    if type(a.frame) is not type(b.frame) or a.size < _MANY_OPS:
        return []
    symbols, size, theirs = list[str](), 0, b.functions()
    for symbol, part in a.functions().items():
        if size < _FIRST_OPS and theirs.get(symbol, part) != part:
            symbols.append(symbol)
            size += part.size
    return symbols if size < a.size / 2 else []


class Pair:
    def __init__(self, a: State, b: State) -> None:
        self.states = a, b
        self._printed: tuple[_Side, _Side] | None = None
        self.whole = Errand(self._diffing)
        self.first = Errand(self._diffing_enough)
        """It is cut or empty where that tells whether `whole` marks a line or lacks contents."""

    def _printing(self) -> Work[tuple[_Side, _Side]]:
        a, b = self.states
        return (yield from a(_printing)), (yield from b(_printing))

    def _diffing(self) -> Work[Diff]:
        sides, self._printed = self._printed or (yield from self._printing()), None
        return (yield from (yield from _matching(*sides)).diffing())

    def _diffing_enough(self) -> Work[Diff]:
        if not self.whole.is_done:
            a, b = (yield from self.states[0](glancing)), (yield from self.states[1](glancing))
            if a == b and not a.names_resource():
                return Diff()
            if (start := (yield from self._diffing_some(a, b))) is not None:
                return start
            ours, theirs = yield from self._printing()
            if ours.text == theirs.text and RESOURCE not in ours.text:
                return Diff()
            self._printed = ours, theirs
        yield from self.whole.turns()
        return self.whole.result()

    def _diffing_some(self, *glances: Glance) -> Work[Diff | None]:
        if not (symbols := _first_unlike(*glances)):
            return None
        sides = []
        for state, glance in zip(self.states, glances, strict=True):
            sides.append((yield from state(partial(_cutting_out, symbols, glance))))
        matching = yield from _matching(*sides)
        old, new = (
            [node.shape for node in side.nodes if node.rows[0] < side.op_rows]
            for side in (matching.before, matching.after)
        )
        if old == new:  # then whether a line is marked depends on how ops are paired
            return None
        diff = yield from matching.diffing()
        diff.is_cut = True
        return diff
