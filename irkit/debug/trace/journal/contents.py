"""Counts ops and lines at the positions of a timeline, in all or in one function."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.piecemeal import laying_out
from irkit.debug.trace.census import Census, functions_among
from irkit.ir.bulk import building
from irkit.ir.symbols import symbol_name
from irkit.support.errands import Errand, finish
from irkit.text.write import naming
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.trace.journal.timeline import Timeline
    from irkit.support.errands import Work

_OPTIONS = PrintOptions(local_scope=True)
_LINES_AT_ONCE = 5000
_TEXTS_AHEAD = 20
Symbols = tuple[str, ...]
"""The names of the ops that a line is part of."""


def _texts_of(module: ir.Op) -> Work[dict[Symbols, str]]:
    yield from naming.numbering(module, names := naming.Names())
    lines, owners = yield from laying_out(module, _OPTIONS, names)
    found, around = defaultdict[Symbols, list[str]](list), dict[object, Symbols]({None: ()})
    for number, (line, owner) in enumerate(zip(lines, owners, strict=True)):
        if not number % _LINES_AT_ONCE:
            yield
        op = owner.parent if isinstance(owner, ir.Block) else owner
        assert op is not None
        symbols = around[op.parent]
        if op._regions:
            around[op] = symbols = (*symbols, name) if (name := symbol_name(op)) else symbols
        found[symbols].append(line)
    return {symbols: "\n".join(part) for symbols, part in found.items()}


class Contents:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.wholes: dict[int, Census] = {}
        self._functions: dict[int, dict[str, Census]] = {}
        self._texts: dict[int, dict[Symbols, str]] = {}

    def for_fork(self, fork: Timeline) -> Contents:
        contents, end = Contents(fork), len(fork.changes)
        contents.wholes = {at: x for at, x in self.wholes.items() if at <= end}
        contents._functions = {at: x for at, x in self._functions.items() if at <= end}
        contents._texts = {at: x for at, x in self._texts.items() if at <= end}
        return contents

    def census(self, position: int, function: str | None) -> Census:
        with self._timeline.lock:
            if function is not None:
                return self._of_functions(position).get(function) or Census.of([])
            if position not in self.wholes:
                self.wholes[position] = Census.of(self._timeline.seek(position).walk()[1:])
            return self.wholes[position]

    def _of_functions(self, position: int) -> dict[str, Census]:
        if position not in self._functions:
            insides = defaultdict[str, list[ir.Op]](list)
            for name, op in functions_among(self._timeline.seek(position).children()):
                insides[name] += op.walk()[1:]
            self._functions[position] = {name: Census.of(ops) for name, ops in insides.items()}
        return self._functions[position]

    def printing(self, position: int) -> Work[None]:
        if position not in self._texts:
            errand = Errand(partial(_texts_of, (yield from self._timeline.approach(position))))
            for _ in errand.turns():
                yield
                if position in self._texts:
                    return
            self._texts[position] = errand.result()

    def counting_functions(self, position: int) -> Work[None]:
        if position not in self._functions:
            yield from self._timeline.approach(position)
            self._of_functions(position)
            yield

    def lines_with(self, position: int, text: str, function: str | None) -> int:
        with self._timeline.lock, building():
            finish(self.printing(position))
        find, parts = re.compile(f"{re.escape(text)}.*").findall, self._texts[position].items()
        return sum(
            [len(find(x)) for symbols, x in parts if function is None or function in symbols]
        )

    def work_ahead(self, positions: Sequence[int]) -> Work[None]:
        """What choosing a function, or a first search, would wait for."""
        for number, position in enumerate(dict.fromkeys(positions)):
            yield from self.counting_functions(position)
            yield from self.printing(position) if number < _TEXTS_AHEAD else ()
