"""Gives each table and column a label that tells it from the others."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.names import top_level_names
from irkit.dialects.substrait.references import entry
from irkit.present.plan.building import feeding
from irkit.present.plan.phrases import Phrase, Token, identifier
from irkit.present.plan.sql import Sql

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.present.plan.model import Column, Operator, PlanTree

_LONGEST_INLINED = 60
"""A computed column goes by its expression, up to this many characters."""
_NOUNS = {"multiply": "product", "divide": "ratio", "add": "total", "subtract": "difference"}


def result_names(head: Operator) -> list[str | None]:
    names = head.op.field_names if isinstance(head.op, ops.PlanRelation) else None
    return top_level_names(names or (), head.relation.type.fields)


def _table_name(operator: Operator) -> str:
    match op := operator.op:
        case ops.NamedTable() | ops.Change() if op.table:
            return ".".join(map(identifier, (op.table.root, *op.table.nested)))
        case ops.VirtualTable():
            return "values"
        case ops.LocalFiles():
            return "files"
        case ops.Read() | ops.Change():
            return "table"
    return operator.table


def _numbered(stem: str, taken: set[str]) -> Iterator[str]:
    for number in count(1):
        if (name := f"{stem}{number}").lower() not in taken:
            taken.add(name.lower())
            yield name


def _hinted(op: ir.Op, key: str) -> ir.Attribute | None:
    """A field of the hint in a relation's `common`."""
    carried = op.carried if isinstance(op, ops.SubstraitOp) else None
    found = (entry(held, "common", "hint", key) for _, held in (carried.entries if carried else ()))
    return next(filter(None, found), None)


def _name_tables(tree: PlanTree) -> None:
    """Two readings of `nation` become `nation#1` and `nation#2`, unless the plan has aliases."""
    readers = defaultdict[str, list["Operator"]](list)
    for operator in tree.operators:
        operator.table = _table_name(operator)
    origins = dict.fromkeys(column.origin for column in tree.columns)  # outer queries first
    for operator in [operator for operator in origins if operator.table]:
        if isinstance(alias := _hinted(operator.op, "alias"), ir.StringAttr) and alias.value:
            operator.alias = identifier(alias.value) if alias.value != operator.table else ""
        readers[(operator.alias or operator.table).lower()].append(operator)
    for operators in readers.values():
        for number, operator in enumerate(operators if len(operators) > 1 else (), 1):
            operator.alias = f"{operator.alias or operator.table}#{number}"


def _given_words(tree: PlanTree) -> Iterator[str]:
    """A result named `sum_2 + sum_1` is all that is left of two of the user's own names."""
    for operator in tree.operators:
        names = operator.op.field_names if isinstance(operator.op, ops.PlanRelation) else None
        hinted = _hinted(operator.op, "output_names")
        yield from re.findall(r"\w+", " ".join([*(names or ()), str(hinted or "")]).lower())


def _may_vary(op: ir.Op) -> bool:
    """Such a call, spelled out in two places, would read as two calls."""
    if not isinstance(op, ops.FunctionCall) or op.is_deterministic():
        return False
    function = op.function()
    is_known = op.volatile or bool(function and function.overloads())
    return is_known or all(isinstance(value.op, ops.Literal) for value in op.arguments)


class _Namer:
    def __init__(self, tree: PlanTree) -> None:
        self.symbols = ir.SymbolTables()
        self.stored = Counter(column.name.lower() for column in tree.columns if column.name)
        self.taken = set(self.stored)
        self.numbers: dict[str, Iterator[str]] = {}
        self.heirs: dict[str, Column] = {}
        self.wanted: dict[Column, str] = {}
        for head in tree.roots:
            for column, name in zip(head.columns, result_names(head), strict=True):
                if name and name.isidentifier() and name.lower() not in self.taken:
                    self.wanted.setdefault(column, name)
                    self.taken.add(name.lower())
        self.reserved = set(_given_words(tree))

    def made_up(self, stem: str) -> str:
        names = self.numbers.setdefault(stem, _numbered(f"{stem}_", self.taken))
        return next(name for name in names if name.lower() not in self.reserved)

    def inherited(self, column: Column, is_qualified: bool) -> str:
        """A union's column is named after its first input's, unless another union's already is."""
        name = column.sources[0].name
        if name and (is_qualified or self.heirs.get(name) in (None, *column.sources)):
            self.heirs[name] = column
            return name
        return self.made_up(name or "column")

    def label(self, column: Column) -> Phrase:
        origin, is_shared = column.origin, self.stored[(column.name or "").lower()] > 1
        if column.value is not None:
            sql = Sql(origin, self.symbols)
            phrase, name = sql(column.value), self.wanted.get(column)
            text = str(phrase)
            is_clear = text not in self.taken or isinstance(column.value.op, ops.Literal)
            is_clear &= not any(map(_may_vary, feeding([column.value])))
            if name is None and len(text) <= _LONGEST_INLINED and is_clear:
                self.taken.add(text)
                return phrase
            column.name = name or self.made_up(_noun(column.value, sql))
        elif column.sources:
            is_shared = isinstance(origin.op, ops.Reference)
            column.name = self.wanted.get(column) or self.inherited(column, is_shared)
            column.nested_names = column.sources[0].nested_names
        elif column.name is None or (is_shared and not origin.table):
            column.name = self.wanted.get(column) or self.made_up(column.name or "column")
            is_shared = False
        table = origin.alias or (origin.table if is_shared else "")
        name_token = Token("value", identifier(column.name))
        return Phrase(Token("value", f"{table}.{name_token.text}") if table else name_token)


def _noun(value: ir.Value, sql: Sql) -> str:
    while isinstance(value.op, ops.Cast):
        value = value.op.input
    name = "case" if isinstance(value.op, ops.Choice) else sql.function_name(value.op) or ""
    return _NOUNS.get(name, name) if name.isidentifier() else "value"


def name_columns(tree: PlanTree) -> None:
    _name_tables(tree)
    namer = _Namer(tree)
    for column in tree.columns:
        column.label = namer.label(column).standing_for(column.index)
