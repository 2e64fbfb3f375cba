"""Follows an instruction's operands, whose kinds may depend on the values of earlier ones.

| Kind | Is |
|---|---|
| `id`, `literal`, `string` | An id, one word, and text |
| `number` | A literal as wide as the result's type |
| `case`, `member` | A `number` with an id after it, and an id with a literal after it |
| `extended`, `opcode` | An extended or a core instruction, with its operands after it |
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from irkit import ir
from irkit.dialects.spirv import enums, long_enums
from irkit.dialects.spirv.enum_kinds import Mask, Numbered
from irkit.dialects.spirv.grammar import enumerants
from irkit.dialects.spirv.grammar.tables import Need, entries, kinds_in, need_table

ENUMS: dict[str, type[Numbered]] = {
    name: enum
    for name, enum in (vars(enums) | vars(long_enums)).items()
    if isinstance(enum, type) and issubclass(enum, Numbered) and hasattr(enum, "cases")
}
_SECOND_HALVES = {"case": ("id",), "member": ("literal",)}


@cache
def parameters(kind: str) -> dict[str, tuple[str, ...]]:
    """The operands that each case of an enumeration brings with it."""
    table = entries(enumerants.PARAMETERS.get(kind, ""))
    return {name: kinds_in(kinds) for names, kinds in table for name in names.split()}


@cache
def case_needs(kind: str) -> dict[str, tuple[Need, ...]]:
    return need_table(enumerants.NEEDS.get(kind, ""))


def cases_of(value: Numbered) -> list[str]:
    """A mask's are in the order of their bits, which is that of their operands."""
    if isinstance(value, Mask):
        return sorted(value.flags, key=value.cases.__getitem__)
    return [value.word]


def brought_by(value: Numbered) -> list[str]:
    table = parameters(type(value).__name__)
    return [kind for case in cases_of(value) for kind in table.get(case, ())]


class Expected:
    """The kinds of the operands that are still to come."""

    def __init__(self, kinds: Sequence[str]) -> None:
        self._pending = list(reversed(kinds))

    @classmethod
    def by_word(cls, kinds: Sequence[str]) -> Expected:
        """For one who takes a `number` as any count of words."""
        return cls([kind + "*" * (kind == "number") for kind in kinds])

    def __bool__(self) -> bool:
        return bool(self._pending)

    def take(self) -> str:
        if not self._pending:
            raise ir.Invalid("has too many operands")
        kind = self._pending[-1] if self._pending[-1].endswith("*") else self._pending.pop()
        kind = kind.rstrip("?*")
        self.add(_SECOND_HALVES.get(kind, ()))
        return kind

    def add(self, kinds: Sequence[str]) -> None:
        """These come before all others."""
        self._pending += reversed(kinds)

    def finish(self) -> None:
        for kind in reversed(self._pending):
            if not kind.endswith(("?", "*")):
                raise ir.Invalid(f"has too few operands: the next is of kind '{kind}'")
