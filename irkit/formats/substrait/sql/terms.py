"""Pieces of SQL text. What comes from a plan gets there only through `identifier` and `string`."""

from __future__ import annotations

import re
from enum import IntEnum
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects.substrait import types

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

_KEYWORDS = """
all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint
binary bit boolean both by case cast char character check coalesce collate collation column columns
concurrently constraint create cross dec decimal default deferrable desc describe distinct do else
end except exists extract false fetch float for foreign freeze from full generated glob group
grouping grouping_id having ilike in initially inner inout int integer intersect interval into is
isnull join lambda lateral leading left like limit map national natural nchar none not notnull null
nullif numeric offset on only or order out outer overlaps overlay pivot pivot_longer pivot_wider
placing position positional precision primary qualify real references returning right row select
semi setof show similar smallint some struct substring summarize symmetric table tablesample then
time timestamp to trailing treat trim true try_cast tuple union unique unpack unpivot using values
varchar variadic verbose when where window with xmlattributes xmlconcat xmlelement xmlexists
xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
"""
_RESERVED = frozenset(_KEYWORDS.split())
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_UNSPELLABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_CONTROL = re.compile(r"([\x00-\x1f])")


class Untranslatable(Exception):
    """SQL cannot say exactly what an op means."""

    def __init__(self, reason: str, op: ir.Op | None = None) -> None:
        super().__init__(reason)
        self.reason, self.op = reason, op


class Binding(IntEnum):
    OR = 0
    AND = 1
    NOT = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    ATOM = 6


class Term(NamedTuple):
    """An expression."""

    text: str
    type: ir.Type = types.unknown
    binding: int = Binding.ATOM
    fields: Sequence[str] = ()
    """The names that it has in SQL for the fields of its structs, depth first."""
    cast: str = ""
    """For a literal that SQL would give another type: the type to cast it to where that counts."""
    is_volatile: bool = False
    is_outer: bool = False
    """It may read a row of an outer query."""

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.within(Binding.ATOM)

    @property
    def exact(self) -> Term:
        if not self.cast:
            return self
        return self._replace(text=f"{self.atom}::{self.cast}", binding=Binding.ATOM, cast="")

    def repeatable(self) -> Term:
        if self.is_volatile:
            raise Untranslatable("SQL would have to compute a random operand twice")
        return self


def is_spellable(name: str) -> bool:
    return bool(name) and not _UNSPELLABLE.search(name)


def identifier(name: str) -> str:
    if not is_spellable(name):
        raise Untranslatable(f"SQL cannot spell the name {name!a}")
    if _PLAIN.fullmatch(name) and name.lower() not in _RESERVED:
        return name
    return '"{}"'.format(name.replace('"', '""'))


def string(text: str) -> str:
    """Control characters are spelled out, so a line break in the SQL is never part of a value."""
    if re.search(r"[\ud800-\udfff]", text):
        raise Untranslatable("a string is not valid UTF-8")
    parts = [
        f"chr({ord(part)})" if i % 2 else "'{}'".format(part.replace("'", "''"))
        for i, part in enumerate(_CONTROL.split(text))
        if part
    ]
    return f"concat({', '.join(parts)})" if len(parts) > 1 else "".join(parts) or "''"


def listed(terms: Iterable[Term]) -> str:
    return ", ".join([term.text for term in terms])


def connect(word: str, terms: Sequence[Term]) -> Term:
    """With `AND` or `OR`."""
    if len(terms) < 2:
        return terms[0] if terms else Term("TRUE" if word == "AND" else "FALSE", types.boolean)
    text = f" {word} ".join([term.within(Binding[word]) for term in terms])
    return Term(text, types.boolean, Binding[word])


def compare(left: Term, sign: str, right: Term) -> Term:
    text = f"{left.within(Binding.SUM)} {sign} {right.within(Binding.SUM)}"
    return Term(text, types.boolean, Binding.COMPARISON)


def indented(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")


class Names:
    """Hands out names that differ by more than their case, as SQL needs."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.lower() for name in taken}
        self._numbers: dict[str, Iterator[int]] = {}

    def numbered(self, stem: str, first: int = 1) -> str:
        numbers = self._numbers.setdefault(stem.lower(), count(first))
        while (name := f"{stem}_{next(numbers)}").lower() in self._taken:
            pass
        self._taken.add(name.lower())
        return name

    def take(self, name: str | None) -> str:
        name = _UNSPELLABLE.sub("_", name or "") or "unnamed"
        if name.lower() in self._taken:
            return self.numbered(name, 2)
        self._taken.add(name.lower())
        return name
