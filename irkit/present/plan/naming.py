"""Gives each table and column a label that tells it from the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.names import top_level_names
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


def _name_tables(tree: PlanTree) -> None:
    """Two readings of `nation` become `n1` and `n2`."""
    readers = defaultdict[str, list["Operator"]](list)
    for operator in tree.operators:
        operator.table = _table_name(operator)
    for operator in dict.fromkeys(column.origin for column in tree.columns):  # outer queries first
        if operator.table:
            readers[operator.table].append(operator)
    taken = {table.lower() for table in readers}
    for table, operators in readers.items():
        initial = next(filter(str.isalpha, table.rpartition(".")[2]), "t").lower()
        aliases = _numbered(initial, taken)
        for operator in operators if len(operators) > 1 else ():
            operator.alias = next(aliases)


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

    def made_up(self, stem: str) -> str:
        return next(self.numbers.setdefault(stem, _numbered(f"{stem}_", self.taken)))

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
            is_clear &= not any(getattr(op, "volatile", False) for op in feeding([column.value]))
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
