"""Names for the symbols that a pass adds."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from irkit import ir


class SymbolNames:
    def __init__(self, table: ir.Op) -> None:
        self._taken = set(map(symbol_name, table.children()))
        self._suffixes = count()  # one sequence for all stems, as in MLIR

    def fresh(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            name = f"{stem}_{next(self._suffixes)}"
        self._taken.add(name)
        return name
