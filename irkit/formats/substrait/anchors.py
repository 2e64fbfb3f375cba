"""The numbers by which a plan refers to what it declares."""

from __future__ import annotations

from collections import defaultdict
from itertools import count
from typing import TYPE_CHECKING

from irkit.dialects import substrait as ops

if TYPE_CHECKING:
    from collections.abc import Iterator


class Anchors:
    def __init__(self, plan: ops.Plan) -> None:
        self.kinds: dict[str, str] = {}
        """The name of the op that declares each symbol, without the dialect."""
        self._numbers: dict[tuple[str, str], int] = {}
        self._taken: dict[str, set[int]] = defaultdict(set)
        self._candidates: dict[str, Iterator[int]] = defaultdict(count)
        for op in plan.children():
            if isinstance(op, ops.Anchored):
                self.kinds[op.sym_name] = op.name.removeprefix("substrait.")
                self.of(self.kinds[op.sym_name], op.sym_name)

    def of(self, kind: str, symbol: str) -> int:
        """The number in the symbol's name if that is free, or else the lowest that is."""
        if (kind, symbol) not in self._numbers:
            found, taken = ops.parse_anchor(kind, symbol), self._taken[kind]
            if found and (found[1] or found[0] not in taken):
                number = found[0]
            else:
                number = next(n for n in self._candidates[kind] if n not in taken)
            taken.add(number)
            self._numbers[kind, symbol] = number
        return self._numbers[kind, symbol]

    def of_function(self, symbol: str) -> int:
        return self.of("extension_function", symbol)

    def of_type(self, symbol: str) -> int:
        return self.of("extension_type", symbol)
