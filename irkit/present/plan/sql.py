"""Writes expressions as SQL."""

from __future__ import annotations

from functools import singledispatchmethod
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.names import count_names
from irkit.present.plan.building import column_read
from irkit.present.plan.literals import literal, type_name, typed_string
from irkit.present.plan.phrases import (
    Binding,
    Phrase,
    Token,
    identifier,
    joined,
    keyword,
    muted,
    printable,
    words,
)

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.present.plan.model import Operator

_COMPARISONS = {
    **dict.fromkeys(["equal", "eq"], "="),
    **dict.fromkeys(["not_equal", "ne"], "<>"),
    **dict.fromkeys(["lte", "le"], "<="),
    **dict.fromkeys(["gte", "ge"], ">="),
    "lt": "<",
    "gt": ">",
    **{name: words(name) for name in ("like", "ilike", "is_distinct_from", "is_not_distinct_from")},
}
_ARITHMETIC = {
    "add": ("+", Binding.SUM),
    "subtract": ("-", Binding.SUM),
    "multiply": ("*", Binding.PRODUCT),
    "divide": ("/", Binding.PRODUCT),
    "modulus": ("%", Binding.PRODUCT),
}
CONNECTIVES = {"and": Binding.AND, "or": Binding.OR}
_TESTS = {f"is_{no}{what}" for no in ("", "not_") for what in ("null", "true", "false")}
_DIRECTIONS = {"asc_nulls_last": "", "desc_nulls_first": " DESC", "asc_nulls_first": " NULLS FIRST"}
"""Nulls count as greatest unless it says otherwise, as in PostgreSQL."""
_BRACKETS = {"struct": "()", "list": "[]", "map": "{}"}


def _sign(text: str) -> Token:
    return Token("keyword" * text[0].isalpha(), f" {text} ")


def _compared(left: Phrase, *rest: Phrase | Token | str) -> Phrase:
    return Phrase(left.within(Binding.SUM), *rest, binding=Binding.COMPARISON)


def _clause(word: str, phrase: Phrase) -> Phrase:
    return Phrase(keyword(f" {word} "), phrase) if phrase else phrase


def _operation(name: str, arguments: Sequence[Phrase]) -> Phrase | None:
    """The functions for which SQL has a syntax of its own."""
    match name, arguments:
        case _, [_, _, *_] if name in CONNECTIVES:
            terms = [term.within(Binding.AND) for term in arguments]
            return joined(terms, _sign(name.upper()), CONNECTIVES[name])
        case _, [left, right] if name in _COMPARISONS:
            return _compared(left, _sign(_COMPARISONS[name]), right.within(Binding.SUM))
        case _, [left, right] if name in _ARITHMETIC:
            sign, binding = _ARITHMETIC[name]
            left, right = left.within(binding), right.within(binding + 1)
            return Phrase(left, _sign(sign), right, binding=binding)
        case _, [value] if name in _TESTS:
            return _compared(value, keyword(" " + words(name)))
        case "not", [value]:
            return Phrase(keyword("NOT "), value.within(Binding.SUM), binding=Binding.NOT)
        case "negate", [value]:
            return Phrase("-", value.within(Binding.ATOM), binding=Binding.SIGN)
        case "between", [value, *ends] if len(ends) == 2:
            low, high = (end.within(Binding.SUM) for end in ends)
            return _compared(value, _sign("BETWEEN"), low, _sign("AND"), high)
        case "like" | "ilike", [value, pattern, escape]:
            escaping = _clause("ESCAPE", Phrase() if str(escape) == "NULL" else escape)
            return _compared(value, _sign(name.upper()), pattern.within(Binding.SUM), escaping)
        case "extract", [part, value]:
            return Phrase(Token("op", name), "(", part, _sign("FROM"), value, ")")
    return None


def _as_call(operation: Phrase, op: ir.Op, arguments: Sequence[Phrase]) -> Phrase:
    """Its signs and keywords stand for the function."""
    given = {id(token) for argument in arguments for token in argument.tokens}
    operation.tokens = [
        token if id(token) in given or token.text in "()" else token._replace(call=op.id)
        for token in operation.tokens
    ]
    return operation


def _field_path(type: ir.Type, names: Sequence[str], position: Sequence[int]) -> str:
    """Such as `.address.city`. A field that has no name goes by its number, from 1."""
    path = ""
    for index in position:
        fields = types.members(type)
        start = sum(1 + count_names(field) for field in fields[:index])
        is_named = 0 <= index < len(fields) and start < len(names)
        path += "." + (identifier(names[start]) if is_named else f"field{index + 1}")
        type, names = (fields[index], names[start + 1 :]) if is_named else (types.unknown, ())
    return path


class Sql:
    """Call it with a value in one of an operator's regions."""

    def __init__(self, operator: Operator, symbols: ir.SymbolTables) -> None:
        self.operator, self.symbols = operator, symbols
        self._known: dict[ir.Value, Phrase] = {}
        self._parameters: dict[ir.Value, list[Phrase]] = {}

    def __call__(self, value: ir.Value) -> Phrase:
        if value not in self._known:
            if value.op is not None:
                self._known[value] = self._write(value.op)
            else:
                row = [column.label for column in self.operator.rows.get(value, [])]
                self._known[value] = Phrase("(", joined(self._parameters.get(value, row)), ")")
        return self._known[value]

    def list(self, values: Iterable[ir.Value]) -> Phrase:
        return joined(map(self, values))

    def function_name(self, op: ir.Op | None) -> str | None:
        """Without its signature."""
        if not isinstance(op, ops.FunctionCall):
            return None
        return (op.function_name(self.symbols) or op.callee).partition(":")[0]

    def _grouped(self, values: Sequence[ir.Value]) -> Phrase:
        return self(values[0]) if len(values) == 1 else Phrase("(", self.list(values), ")")

    @singledispatchmethod
    def _write(self, op: ir.Op) -> Phrase:
        name = Token("op", printable(op.name.removeprefix("substrait.")))
        return Phrase(name, "(", self.list(op.operands), ")")

    @_write.register
    def _(self, op: ops.Literal) -> Phrase:
        return literal(op.value)

    @_write.register
    def _(self, op: ops.FieldReference) -> Phrase:
        first, *rest = op.position
        type = op.container.type
        if column := column_read(op, self.operator.rows):
            path = _field_path(types.members(type)[first], column.nested_names, rest)
            return Phrase(column.label.within(Binding.ATOM), path) if rest else column.label
        if 0 <= first < len(parameters := self._parameters.get(op.container, [])):
            return Phrase(parameters[first], _field_path(types.unknown, (), rest))
        if op.container.op is None:
            return Phrase(Token("error", f"<no column {first}>"))
        return Phrase(self(op.container).within(Binding.ATOM), _field_path(type, (), op.position))

    @_write.register
    def _(self, op: ops.ListElement | ops.MapValue) -> Phrase:
        key = self(op.key) if isinstance(op, ops.MapValue) else Token("number", str(op.offset))
        return Phrase(self(op.container).within(Binding.ATOM), "[", key, "]")

    @_write.register
    def _(self, op: ops.Cast) -> Phrase:
        type, source = type_name(op.result.type), op.input.op
        if op.failure_behavior == "return_null":
            return Phrase(Token("op", "try_cast"), "(", self(op.input), _sign("AS"), type, ")")
        if type == "date" and isinstance(source, ops.Literal):
            if str(self(op.input)).startswith("'"):
                return typed_string("DATE", getattr(source.value, "value", ""))
        return Phrase(self(op.input).within(Binding.ATOM), muted(f"::{type}"))

    @_write.register
    def _(self, op: ops.FunctionCall) -> Phrase:
        name, arguments = self.function_name(op) or "", [self(each) for each in op.arguments]
        if op.phase is None and (operation := _operation(name, arguments)):
            return _as_call(operation, op, arguments)
        distinct = keyword("DISTINCT ") if op.invocation == "distinct" else ""
        listed = joined(arguments) or "*" * (name == "count")
        start = Phrase(Token("op", identifier(name), call=op.id), "(", distinct, listed)
        is_partial = (op.phase or "").endswith("to_intermediate")
        end = Phrase(")", muted(" partial")) if is_partial else ")"
        if isinstance(op, ops.Window):
            return Phrase(start, end, self._window(op))
        call = Phrase(start, _clause("ORDER BY", self.list(op.sorts)), end)
        if isinstance(op, ops.Call) and op.filter:
            return Phrase(call, _sign("FILTER"), "(", keyword("WHERE "), self(op.filter), ")")
        return call

    def _window(self, op: ops.Window) -> Phrase:
        parts = [
            _clause("PARTITION BY", self.list(op.partitions)),
            _clause("ORDER BY", self.list(op.sorts)),
        ]
        if op.lower_bound or op.upper_bound:
            low, high = (
                self(bound) if bound and str(self(bound)) != "UNBOUNDED" else keyword(endless)
                for bound, endless in [
                    (op.lower_bound, "UNBOUNDED PRECEDING"),
                    (op.upper_bound, "UNBOUNDED FOLLOWING"),
                ]
            )
            unit = {"rows": "ROWS ", "range": "RANGE "}.get(op.bounds_type or "", "")
            parts.append(_clause(f"{unit}BETWEEN", Phrase(low, _sign("AND"), high)))
        inside = Phrase(*parts).tokens
        inside[:1] = [keyword(first.text.lstrip()) for first in inside[:1]]
        return Phrase(_sign("OVER"), "(", *inside, ")")

    @_write.register
    def _(self, op: ops.Bound) -> Phrase:
        offset = "" if op.offset is None else Token("number", f"{op.offset} ")
        return Phrase(
            Phrase(self(op.distance), " ") if op.distance else offset, keyword(words(op.kind))
        )

    @_write.register
    def _(self, op: ops.Choice) -> Phrase:
        subject = Phrase(" ", self(op.inputs[0])) if isinstance(op, ops.Switch) else ""
        cases = [Phrase(_sign("WHEN"), self(a), _sign("THEN"), self(b)) for a, b in op.cases]
        otherwise = _clause("ELSE", self(op.otherwise)) if op.otherwise else ""
        return Phrase(keyword("CASE"), subject, *cases, otherwise, keyword(" END"))

    @_write.register
    def _(self, op: ops.Membership) -> Phrase:
        return _compared(self(op.inputs[0]), _sign("IN"), "(", self.list(op.inputs[1:]), ")")

    @_write.register
    def _(self, op: ops.Subquery) -> Phrase:
        number = self.operator.subqueries[op].subquery_number
        query = Phrase("(", Token("label", f"subquery {number}"), ")")
        match op:
            case ops.InSubquery():
                return _compared(self._grouped(op.inputs), _sign("IN"), query)
            case ops.SetPredicate():
                return Phrase(keyword(words(op.kind) + " "), query)
            case ops.SetComparison():
                sign = _sign(_COMPARISONS.get(op.comparison, "?"))
                return _compared(
                    self(op.inputs[0]), sign, keyword(f"{words(op.reduction)} "), query
                )
        return query

    @_write.register
    def _(self, op: ops.Nested) -> Phrase:
        parts = [self(input) for input in op.inputs]
        if op.kind == "map":
            parts = [Phrase(k, ": ", v) for k, v in zip(parts[::2], parts[1::2], strict=True)]
        return Phrase(_BRACKETS[op.kind][0], joined(parts), _BRACKETS[op.kind][1])

    @_write.register
    def _(self, op: ops.Lambda) -> Phrase:
        (row,), (result,) = op.body.arguments, ops.yielded(op.body)
        taken = sum(map(len, self._parameters.values()))
        numbers = range(taken + 1, taken + 1 + len(types.members(row.type)))
        self._parameters[row] = [Phrase(f"arg{number}") for number in numbers]
        return Phrase(self(row), " -> ", self(result), binding=Binding.OR)

    @_write.register
    def _(self, op: ops.SortKey) -> Phrase:
        direction = _DIRECTIONS.get(op.direction or "asc_nulls_last")
        direction = " " + words(op.direction or "") if direction is None else direction
        using = Phrase(identifier(op.comparator)) if op.comparator else Phrase()
        return Phrase(self(op.value), direction and keyword(direction), _clause("USING", using))

    @_write.register
    def _(self, op: ops.JoinKey) -> Phrase:
        name, sides = op.comparator or op.comparison or "eq", [self(op.left), self(op.right)]
        return _operation(name, sides) or Phrase(identifier(name), "(", joined(sides), ")")

    @_write.register
    def _(self, op: ops.Assign) -> Phrase:
        stored = self.operator.stored
        target = stored[op.column].label if 0 <= op.column < len(stored) else "<no column>"
        return Phrase(target, " = ", self(op.value))

    @_write.register
    def _(self, op: ops.EnumArgument) -> Phrase:
        return Phrase(keyword(printable(op.value)))

    @_write.register
    def _(self, op: ops.TypeArgument) -> Phrase:
        return Phrase(Token("type", type_name(op.value)))

    @_write.register
    def _(self, op: ops.ContextVariable) -> Phrase:
        return Phrase(keyword(op.kind.upper()))

    @_write.register
    def _(self, op: ops.Parameter | ops.LambdaReference) -> Phrase:
        noun = "parameter" if isinstance(op, ops.Parameter) else "lambda"
        return Phrase(Token("label", f":{noun}{op.reference}"))
