"""Deciding whether a Substrait plan still gives the rows that the input did."""

from __future__ import annotations

import math
from collections import Counter
from decimal import Decimal
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.hunt.blame.differences import MAX_DIFFERENCES, Difference
from irkit.debug.hunt.blame.judges import RIGHT, Verdict, not_checked
from irkit.dialects.substrait.conformance import diagnose_at
from irkit.formats.substrait.binding import BadRow, refusal
from irkit.support.wording import count, shorten

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.formats.substrait.engine import Engine, Run

Row = tuple[Any, ...]
_REORDERING = 1e-9
"""How far a float may move, relatively: a plan does not say in what order a sum is taken."""


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return tuple(map(_cell, value.values() if isinstance(value, dict) else value))
    return math.nan if value != value else value  # one object, so that it equals itself in a row


def _rows(run: Run) -> list[Row]:
    import pyarrow

    def cells(column: Any) -> Iterator[Any]:
        is_moment = pyarrow.types.is_temporal(column.type) and not pyarrow.types.is_interval(
            column.type
        )
        return map(_cell, (column.cast("string") if is_moment else column).to_pylist())

    table = run.result()
    with refusal("Python", "hold the rows"):
        return list(zip(*map(cells, table.columns), strict=True)) or [()] * table.num_rows


def _is_close(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(
            _is_close(*pair, tolerance) for pair in zip(a, b, strict=True)
        )
    if isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, rel_tol=tolerance):
        return True
    return a is b or bool(a == b)


def _roughly(row: Row) -> str:
    """Sorted by this, rows that are close pair up."""
    return repr([f"{x + 0.0:.6e}" if isinstance(x, float) else x for x in row])


def _spell(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_spell, value))})"
    return "NULL" if value is None else str(value) if isinstance(value, Decimal) else repr(value)


def _open(run: Run) -> ir.Diagnostic | None:
    if (choice := run.open_choice()) is None:
        return None
    reason = f"{choice.reason}, so there is no telling which rows are right"
    return diagnose_at(choice.op, ir.Invalid(reason))


class Rows:
    """Judges by running. It raises if the input fails, or leaves its rows to the engine."""

    def __init__(self, module: ir.Op, engine: Engine, tolerance: float) -> None:
        self._engine, self._tolerance = engine, max(tolerance, _REORDERING)
        self._expected = _rows(run := engine.start(module))
        if doubt := _open(run):
            raise ir.Error(doubt)
        self._ends = [0, *accumulate(run.tied_runs() or ())]
        """Of the stretches of rows that its order leaves tied."""

    @property
    def evidence(self) -> str:
        way = "in their order" if len(self._ends) > 2 else "in any order"
        return (
            f"Each plan gave the same {count(len(self._expected), 'row')} on these tables, {way}."
        )

    def _unmatched(self, expected: Sequence[Row], actual: Sequence[Row]) -> list[Row]:
        wanted, found = Counter(expected), Counter(actual)
        missing, extra = (
            sorted(c.elements(), key=_roughly) for c in (wanted - found, found - wanted)
        )
        if _is_close(tuple(missing), tuple(extra), self._tolerance):
            return []
        return list(dict.fromkeys([*missing, *extra]))

    def _differences(self, actual: Sequence[Row]) -> Iterator[Difference]:
        expected = self._expected
        if len(expected) != len(actual):
            yield Difference("rows", f"{len(expected):,}", f"{len(actual):,}")
        if unmatched := self._unmatched(expected, actual):
            counts = Counter(expected), Counter(actual)
            for row in unmatched:
                yield Difference(shorten(_spell(row), 80), *[count(c[row], "time") for c in counts])
            return
        for start, end in pairwise(self._ends):
            if self._unmatched(expected[start:end], actual[start:end]):
                i = next(i for i in range(start, end) if expected[i] != actual[i])
                yield Difference(
                    f"row {i + 1:,}", *[shorten(_spell(r[i]), 80) for r in (expected, actual)]
                )

    def __call__(self, module: ir.Op) -> Verdict:
        try:
            found = list(
                islice(self._differences(_rows(run := self._engine.start(module))), MAX_DIFFERENCES)
            )
            if not found and len(self._ends) > 2 and run.tied_runs() is None:
                found = [Difference("order of the rows", "sorted", "left to the engine")]
            if found:
                return Verdict("wrong", differences=found)
            return not_checked(ir.Error(doubt)) if (doubt := _open(run)) else RIGHT
        except BadRow as error:
            return Verdict("wrong", error.diagnostics)
        except ir.Error as error:
            return not_checked(error)
