"""Replacing one operand, in time that hardly grows with how many the op has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import isqrt
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irkit.ir.value import Value

MANY = 500


def replaced(operands: tuple[Value, ...], old: Value, new: Value) -> tuple[Value, ...]:
    if (count := len(operands)) == 2:
        first, second = operands
        return new if first is old else first, new if second is old else second
    if count == 1:
        return (new,)
    if count < MANY:
        return tuple([new if value is old else value for value in operands])
    return ManyOperands.of(operands).replaced(old, new)  # type: ignore[return-value]


def replaced_at(operands: tuple[Value, ...], position: int, new: Value) -> tuple[Value, ...]:
    if len(operands) < MANY:
        return (*operands[:position], new, *operands[position + 1 :])
    return ManyOperands.of(operands).replaced_at(position, new)  # type: ignore[return-value]


class ManyOperands(Sequence["Value"]):
    """Stands in for a long tuple, whose versions the journal would otherwise each keep in full.

    It is cut into rows, and a version shares with the one before all rows that did not change.
    """

    __slots__ = ("_count", "_rows", "_rows_with")

    def __init__(
        self, rows: list[tuple[Value, ...]], count: int, rows_with: dict[Value, set[int]]
    ) -> None:
        self._rows, self._count = rows, count
        self._rows_with = rows_with
        """The rows that hold a value in any version. All versions share this."""

    @classmethod
    def of(cls, operands: Sequence[Value]) -> ManyOperands:
        if isinstance(operands, ManyOperands):
            return operands
        width, rows_with = isqrt(len(operands)), dict["Value", set[int]]()
        for position, value in enumerate(operands):
            rows_with.setdefault(value, set()).add(position // width)
        rows = [tuple(operands[at : at + width]) for at in range(0, len(operands), width)]
        return cls(rows, len(operands), rows_with)

    def replaced(self, old: Value, new: Value) -> ManyOperands:
        rows = self._rows.copy()
        for number in self._rows_with[old]:
            row = list(rows[number])
            for _ in range(row.count(old)):
                row[row.index(old)] = new
            rows[number] = tuple(row)
        self._rows_with.setdefault(new, set()).update(self._rows_with[old])
        return ManyOperands(rows, self._count, self._rows_with)

    def replaced_at(self, position: int, new: Value) -> ManyOperands:
        rows = self._rows.copy()
        number, column = divmod(position, len(rows[0]))
        rows[number] = (*rows[number][:column], new, *rows[number][column + 1 :])
        self._rows_with.setdefault(new, set()).add(number)
        return ManyOperands(rows, self._count, self._rows_with)

    def count(self, value: Any) -> int:
        return sum([self._rows[number].count(value) for number in self._rows_with.get(value, ())])

    def __contains__(self, value: object) -> bool:
        return any(value in self._rows[number] for number in self._rows_with.get(value, ()))  # type: ignore[call-overload]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Value]:
        return chain.from_iterable(self._rows)

    def __getitem__(self, where: Any) -> Any:
        if isinstance(where, slice):
            return tuple(self)[where]
        row, column = divmod(range(self._count)[where], len(self._rows[0]))
        return self._rows[row][column]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | ManyOperands) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __add__(self, other: Iterable[Value]) -> tuple[Value, ...]:
        return (*self, *other)

    def __radd__(self, other: Iterable[Value]) -> tuple[Value, ...]:
        return (*other, *self) if isinstance(other, tuple) else NotImplemented  # as in `list +=`

    def __repr__(self) -> str:
        return repr(tuple(self))
