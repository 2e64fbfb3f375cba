"""What the IR holds between two passes."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit import ir


def functions_among(ops: Iterable[ir.Op]) -> Iterator[tuple[str, ir.Op]]:
    """The ops that have a name, with those in modules among them."""
    for op in ops:
        if name := symbol_name(op):
            yield name, op
        if op.is_symbol_table or (op._regions and not op.is_registered):
            yield from functions_among(op.children())


class Census(NamedTuple):
    dialects: Counter[str]
    """How many ops of each there are, not counting the outermost."""
    functions: list[str]

    @classmethod
    def of_names(
        cls, names: Iterable[str] | Counter[str], functions: Iterable[str | None]
    ) -> Census:
        dialects = Counter[str]()
        for name, number in Counter(names).items():
            dialects[name.partition(".")[0]] += number
        return cls(dialects, list(filter(None, functions)))

    @classmethod
    def of(cls, ops: Sequence[ir.Op]) -> Census:
        bodies = [op for op in ops if op._regions and op._regions[0]._first]
        return cls.of_names([op.name for op in ops], map(symbol_name, bodies))
