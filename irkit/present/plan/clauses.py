"""Says what each operator does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.present.plan.lineage import used_columns
from irkit.present.plan.model import Clause
from irkit.present.plan.naming import result_names
from irkit.present.plan.phrases import (
    Binding,
    Phrase,
    Token,
    identifier,
    joined,
    keyword,
    muted,
    printable,
    quoted,
    words,
)
from irkit.present.plan.sql import CONNECTIVES, Sql
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit.present.plan.model import Column, Operator, PlanTree

_LINE = 64
"""A longer condition or list is split into its terms."""
_MOST_LISTED = 5
"""Of the rows of a virtual table, and of files."""
_SETS = {
    "union_distinct": "Union",
    "union_all": "Union all",
    "minus_primary": "Except",
    "minus_primary_all": "Except all",
    "intersection_multiset": "Intersect",
    "intersection_multiset_all": "Intersect all",
}
_EXCHANGES = "scatter_by_fields", "single_target", "multi_target", "round_robin", "broadcast"
_NAMES: dict[type, str] = {
    ops.Cross: "Cross join",
    ops.Fetch: "Limit",
    ops.TopN: "Top",
    ops.PartitionWindow: "Window",
    ops.OpaqueRelation: "Unknown",
}
_REGION_WORDS = {
    "filter": "WHERE",
    "post_join_filter": "WHERE",
    "best_effort_filter": "PREFERABLY WHERE",
    "groupings": "GROUP BY",
    "partitions": "PARTITION BY",
    "sorts": "ORDER BY",
    "keys": "ON",
    "transformations": "SET",
    "offset": "OFFSET",
    "count": "LIMIT",
}


def _name(op: ir.Op) -> str:
    plain = op.name.removeprefix("substrait.")
    match op:
        case ops.PlanRelation():
            return "Tree" if op.field_names is None else "Result"
        case ops.Joining():
            kind = {"inner": "", "outer": "full"}.get(op.kind, op.kind)
            plain = f"{kind} {plain}".strip()
        case ops.Set():
            plain = _SETS.get(op.kind, op.kind)
        case ops.Write():
            plain = "create table as" if op.kind == "ctas" else op.kind
        case ops.Ddl():
            plain = f"{op.kind} {op.object}"
        case ops.Read():
            plain = "scan"
    return _NAMES.get(type(op), plain.replace("_", " ").capitalize())


def _after(word: str, lines: list[Phrase]) -> list[Phrase]:
    return [Phrase(keyword(f"{word} "), lines[0]), *lines[1:]] if word and lines else lines


def _listed(items: Sequence[Phrase]) -> list[Phrase]:
    """If it takes several lines, each item that is more than a name gets one to itself."""
    if len(str(whole := joined(items))) <= _LINE:
        return [whole] if items else []
    lines: list[list[Phrase]] = []
    for item in items:
        if lines and len(item.tokens) == len(lines[-1][-1].tokens) == 1:
            lines[-1].append(item)
        else:
            lines.append([item])
    return [Phrase(joined(line), "," * (line is not lines[-1])) for line in lines]


def _labels(columns: Iterable[Column]) -> list[Phrase]:
    return [column.label for column in columns]


def _strings(attribute: ir.Attribute) -> Iterator[str]:
    if isinstance(attribute, ir.StringAttr):
        yield attribute.value
    elif isinstance(attribute, ir.DictionaryAttr):
        for key, inner in attribute.mapping.items():
            yield from _strings(inner) if "uri" in key or key == "direct" else ()


def _few(items: Sequence[Phrase], total: int) -> list[Phrase]:
    more = [Phrase(muted(f"{total - _MOST_LISTED:,} more"))] * (total > _MOST_LISTED)
    return [*items[:_MOST_LISTED], *more]


class _Describer:
    def __init__(self, operator: Operator, symbols: ir.SymbolTables) -> None:
        self.operator, self.sql = operator, Sql(operator, symbols)

    def lines(self) -> list[Phrase]:
        operator, op = self.operator, self.operator.op
        if isinstance(op, ops.PlanRelation):
            return self.result(op)
        if isinstance(op, ops.Project):
            return self.projection()
        lines = self.subject(op)
        for field, region in zip(op.declaration.with_role("region"), op.regions, strict=True):
            if values := ops.yielded(region):
                lines += self.region(op, field.name, values)
        if isinstance(op, ops.Fetch):
            lines = [self.limit(op)]
        if operator.columns != operator.computed:
            lines += _after("KEEP", _listed(_labels(operator.columns)) or [Phrase("no columns")])
        return lines

    def limit(self, op: ops.Fetch) -> Phrase:
        most, skipped = (
            self.sql.list(ops.yielded(region)) or Phrase(Token("number", str(number)))
            for region, number in [(op.count_expr, op.count), (op.offset_expr, op.offset)]
        )
        offset = Phrase(keyword(" OFFSET "), skipped) if str(skipped) != "0" else ""
        return Phrase(keyword("ALL") if str(most) == str(ops.ALL) else most, offset)

    def result(self, op: ops.PlanRelation) -> list[Phrase]:
        items = [
            Phrase(column.label, keyword(" AS "), identifier(name))
            if name and name not in (column.name, str(column.label))
            else column.label
            for column, name in zip(self.operator.columns, result_names(self.operator), strict=True)
        ]
        if op.field_names is None:
            return [Phrase(self.table(), " (", joined(items), ")")]
        return _listed(items)

    def defined(self, column: Column) -> Phrase:
        if column.origin is not self.operator or column.value is None:
            return column.label
        phrase = self.sql(column.value)
        return Phrase(phrase, keyword(" AS "), column.label) if column.name else phrase

    def projection(self) -> list[Phrase]:
        given, columns = self.operator.inputs[0].columns, self.operator.columns
        keeps_all = len(given) > 3 and columns[: len(given)] == given
        items = [self.defined(column) for column in columns[len(given) * keeps_all :]]
        return _listed([Phrase("*")] * keeps_all + items)

    def table(self) -> Phrase:
        table, alias = Token("symbol strong", self.operator.table), self.operator.alias
        if self.operator.has_own_alias:
            return Phrase(table, keyword(" AS "), Token("symbol strong", alias))
        return Phrase(table._replace(text=alias or table.text))

    def subject(self, op: ops.Relation) -> list[Phrase]:
        """What there is to say apart from the regions."""
        match op:
            case ops.Read() | ops.Change() | ops.Reference():
                return [joined([self.table(), *self.source(op)], " ")]
            case ops.Custom():
                return self.source(op)
            case ops.Exchange() if op.carried:
                fields = op.carried.mapping.get("exchange")
                kinds = fields.mapping if isinstance(fields, ir.DictionaryAttr) else {}
                return [Phrase(keyword(words(kind))) for kind in _EXCHANGES if kind in kinds]
            case ops.TopN() if op.mode == "with_ties":
                return [Phrase(keyword(words(op.mode)))]
        return []

    def source(self, op: ir.Op) -> list[Phrase]:
        places: list[str] = []
        match op:
            case ops.LocalFiles():
                places = [path for item in op.items for path in _strings(item)]
            case ops.IcebergTable():
                places = list(_strings(op.table))
            case ops.ExtensionTable() | ops.Custom() if op.detail:
                type = op.detail.type
                return [Phrase(printable(type.url))] if isinstance(type, types.PackedType) else []
        return _few([Phrase(Token("string", quoted(place))) for place in places], len(places))

    def region(self, op: ops.Relation, name: str, values: Sequence[ir.Value]) -> list[Phrase]:
        word = _REGION_WORDS.get(name, "")
        if name in op.conditions:
            usual = "" if isinstance(op, ops.Filter) else "ON" if op.operands else "WHERE"
            return _after(word or usual, self.condition(values[0]))
        if name == "rows":
            return _listed(_few([self.sql(row) for row in values[:_MOST_LISTED]], len(values)))
        if name == "right":
            return []
        made = {c.value: c for c in self.operator.computed if c.origin is self.operator}
        items = [self.defined(made[v]) if v in made else self.sql(v) for v in values]
        lines = _after("" if isinstance(op, ops.Sort) else word, _listed(items))
        if name == "groupings" and isinstance(op, ops.Aggregate) and len(op.grouping_sets) > 1:
            keys = {i: made[v].label if v in made else self.sql(v) for i, v in enumerate(values)}
            sets = [joined([keys.get(i, Phrase("?")) for i in each]) for each in op.grouping_sets]
            lines += _after("GROUPING SETS", _listed([Phrase("(", each, ")") for each in sets]))
        return lines

    def condition(self, value: ir.Value) -> list[Phrase]:
        name = self.sql.function_name(value.op)
        if name not in CONNECTIVES or len(str(self.sql(value))) <= _LINE:
            return [self.sql(value)]
        terms, pending, seen = list[Phrase](), [value], set[ir.Value]()
        while pending:
            op = (term := pending.pop()).op
            if term not in seen and op and op.operands and self.sql.function_name(op) == name:
                seen.add(term)
                pending += op.operands[::-1]
            else:
                terms.append(self.sql(term).within(Binding.NOT))
        return terms[:1] + [Phrase(keyword(f"{name.upper()} "), term) for term in terms[1:]]


def _enhancement(op: ir.Op) -> list[Phrase]:
    """Unlike an optimization, it changes what the operator means."""
    extension = op.advanced_extension if isinstance(op, ops.Relation) else None
    type = extension.enhancement.type if extension and extension.enhancement else None
    if not isinstance(type, types.PackedType):
        return []
    return [Phrase(muted(f"enhanced by {printable(type.url)}"))]


def _with_columns(operator: Operator, used: set[Column | None]) -> Clause:
    """A read that takes all of a table lists only the columns that the plan goes on to use."""
    is_chosen = isinstance(operator.op, ops.Read) and operator.op.projection is not None
    listed = [c for c in operator.computed if is_chosen or c in used]
    names = [Phrase(Token("muted", identifier(c.name or ""), c.index)) for c in listed]
    if unused := len(operator.computed) - len(listed):
        names.append(Phrase(muted(f"{unused} unused" if listed else count(unused, "column"))))
    table, columns = operator.clauses[0].phrase, joined(names, muted(", "))
    whole = Phrase(table, muted(" ("), columns, muted(")")) if columns else table
    return Clause(whole, str(whole if is_chosen else table))


def describe_operators(tree: PlanTree) -> None:
    symbols, used = ir.SymbolTables(), used_columns(tree)
    for operator in tree.operators:
        operator.name = _name(operator.op)
        lines = _Describer(operator, symbols).lines()
        lines += _enhancement(operator.op)
        operator.clauses = [Clause(line, str(line)) for line in lines]
        if isinstance(operator.op, ops.Read):
            operator.clauses[0] = _with_columns(operator, used)
