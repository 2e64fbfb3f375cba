"""Counts ops and lines at the positions of a timeline, in all or in one function."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from irkit.debug.trace.census import Census, functions_among
from irkit.define.signatures import forget_provisional
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name
from irkit.text.write import naming
from irkit.text.write.aliases import LateSpelling
from irkit.text.write.layout import Layout, finish_lines
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit import ir
    from irkit.debug.trace.journal.timeline import Timeline

_OPTIONS = PrintOptions(local_scope=True)
_OPS_AT_ONCE = 2000
_TEXTS_AHEAD = 20
Symbols = tuple[str, ...]
"""The names of the ops that a line is part of."""


class _Piecemeal(Layout):
    """Puts off the ops in regions, so that printing can pause. The lines come in no order."""

    def __init__(self, module: ir.Op) -> None:
        super().__init__(naming.number(module), _OPTIONS)
        self._symbols: Symbols = ()
        self.pending: list[tuple[ir.Op, str, str, Symbols]] = [(module, "", "builtin", ())]
        self._spans: list[tuple[Symbols, int]] = []

    def op(self, op: ir.Op, indent: str, dialect: str) -> None:
        self.pending.append((op, indent, dialect, self._symbols))

    def print_some(self) -> None:
        for _ in range(min(_OPS_AT_ONCE, len(self.pending))):
            op, indent, dialect, symbols = self.pending.pop()
            if op._regions and (name := symbol_name(op)):
                symbols = (*symbols, name)
            if symbols is not self._symbols or not self._spans:
                self._spans.append((symbols, len(self.lines)))
                self._symbols = symbols
            super().op(op, indent, dialect)
        forget_provisional()

    def texts(self) -> dict[Symbols, str]:
        lines, found = (
            finish_lines(self, LateSpelling(_OPTIONS)),
            defaultdict[Symbols, list[str]](list),
        )
        ends = [start for _, start in self._spans[1:]] + [len(lines)]
        for (symbols, start), end in zip(self._spans, ends, strict=True):
            found[symbols] += lines[start:end]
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
            insides = defaultdict[str, list["ir.Op"]](list)
            for name, op in functions_among(self._timeline.seek(position).children()):
                insides[name] += op.walk()[1:]
            self._functions[position] = {name: Census.of(ops) for name, ops in insides.items()}
        return self._functions[position]

    def _printing(self, position: int) -> Iterator[object]:
        """The timeline may be moved between two items."""
        if position not in self._texts:
            yield (layout := _Piecemeal(self._timeline.seek(position)))
            while layout.pending and position not in self._texts:
                self._timeline.seek(position)
                with deep_recursion():
                    layout.print_some()
                yield position
            if position not in self._texts:
                self._texts[position] = layout.texts()

    def lines_with(self, position: int, text: str, function: str | None) -> int:
        with self._timeline.lock, deep_recursion():
            for _ in self._printing(position):
                pass
        find, parts = re.compile(f"{re.escape(text)}.*").findall, self._texts[position].items()
        return sum(
            [len(find(x)) for symbols, x in parts if function is None or function in symbols]
        )

    def work_ahead(self, positions: Sequence[int]) -> Iterator[object]:
        """What choosing a function, or a first search, would wait for."""
        for number, position in enumerate(dict.fromkeys(positions)):
            yield from self._timeline.approach(position)
            yield self._of_functions(position)
            yield from self._printing(position) if number < _TEXTS_AHEAD else ()
