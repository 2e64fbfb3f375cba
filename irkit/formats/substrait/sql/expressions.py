"""Writes the expressions in one relation's regions."""

from __future__ import annotations

from functools import singledispatchmethod
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import functions, scalars, times, values
from irkit.formats.substrait.sql.steps import Choice, Step, in_order, with_steps
from irkit.formats.substrait.sql.terms import (
    Binding,
    Term,
    Untranslatable,
    compare,
    connect,
    indented,
    listed,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.formats.substrait.sql.translation import Translation

_LONGEST = 10_000_000
_DIRECTIONS = {
    f"{way}_nulls_{end}": f"{way} nulls {end}".upper()
    for way in ("asc", "desc")
    for end in ("first", "last")
} | {"clustered": "ASC NULLS LAST"}
_CONTEXT = {
    "current_timestamp": times.NOW,
    "current_date": times.TODAY,
    "current_timezone": Term("'UTC'", values.STRING),
}


def is_switch(op: ops.IfThen) -> bool:
    """DataFusion writes the `x` of `CASE x WHEN` as a first condition that has no value."""
    plan = op.enclosing(ops.Plan) if op.cases and isinstance(op.inputs[1].op, ops.Opaque) else None
    return plan is not None and "datafusion" in plan.producer.lower()


def _data_operands(op: ir.Op) -> list[ir.Value]:
    """The values that its text is made from, looking through the parts of a call."""
    if isinstance(op, ops.IfThen) and is_switch(op):
        return [op.inputs[0], *op.inputs[2:]]
    if isinstance(op, ops.FieldReference) and op.container.op is None:
        return []
    found = list[ir.Value]()
    for value in op.operands:
        found += value.op.operands if value.op and value.type is types.part else [value]
    return found


class Expressions:
    """Call it with a value. It notes in the step what the expression needs."""

    def __init__(self, translation: Translation, step: Step) -> None:
        self.translation, self.step = translation, step
        self.rows: dict[ir.Value, Sequence[Term]] = {}
        self.shared_window: tuple[Sequence[ir.Value], Sequence[ir.Value]] | None = None
        """The partitions and sort keys of a `partition_window`."""
        self.hoist: Callable[[Term], Term] = lambda term: term
        """Has an operand of an aggregate computed beforehand."""
        self.ties: list[tuple[ir.Op, list[Term], list[Term] | None]] = []
        """The calls that go by position: the keys that leave rows tied, and what they then read."""
        self._known: dict[ir.Value, Term] = {}

    def __call__(self, value: ir.Value) -> Term:
        pending = [value]
        while pending:
            if (top := pending[-1]) in self._known:
                pending.pop()
            elif top.op is None:
                self._known[top] = values.struct(self._row(top))
            elif missing := [each for each in _data_operands(top.op) if each not in self._known]:
                pending += missing[::-1]
            else:
                self._known[top] = self._checked(top.op)
        return self._known[value]

    def _checked(self, op: ir.Op) -> Term:
        try:
            term = self._write(op)
            if len(term.text) > _LONGEST:
                raise Untranslatable(f"its SQL would have over {_LONGEST:,} characters")
        except Untranslatable as refusal:
            refusal.op = refusal.op or op
            raise
        parts = [term, *[self._known[each] for each in _data_operands(op)]]
        is_volatile = any(part.is_volatile for part in parts)
        self.step.is_volatile |= is_volatile
        is_outer = isinstance(op, ops.Subquery) or any(part.is_outer for part in parts)
        is_outer |= any(each.op is None and each not in self.rows for each in op.operands)
        return term._replace(is_volatile=is_volatile, is_outer=is_outer)

    def all(self, values: Iterable[ir.Value]) -> list[Term]:
        return [self(value) for value in values]

    def see(self, region: ir.Region, *rows: tuple[Sequence[Term], Sequence[Term]]) -> None:
        """Say how each row's columns are written: in this step, and in its subqueries."""
        for argument, (own, qualified) in zip(region.arguments, rows, strict=False):
            self.rows[argument], self.translation.outer_rows[argument] = own, qualified

    def _row(self, row: ir.Value) -> Sequence[Term]:
        if row in self.rows:
            return self.rows[row]
        if row not in self.translation.outer_rows:
            raise Untranslatable("it refers to a row that is not in scope")
        self.step.outer_rows.add(row)
        return self.translation.outer_rows[row]

    def sort_key(self, value: ir.Value) -> tuple[Term, str]:
        op = value.op
        if not isinstance(op, ops.SortKey) or op.comparator or op.direction not in _DIRECTIONS:
            raise Untranslatable("SQL needs a direction to sort in", op)
        return self(op.value), _DIRECTIONS[op.direction]

    def inner_query(self, relation: ir.Value, select: Callable[[Step], str]) -> str:
        """In parentheses. The steps that depend on an outer row are inside; others are needed."""
        last = self.translation.step(relation)
        if last.refusal:
            raise ir.Error(last.refusal)
        inside = in_order([last], lambda step: bool(step.outer_rows))
        needs = [need for step in inside for need in step.needs if not need.outer_rows]
        self.step.needs += needs if inside else [last]
        self.step.outer_rows |= last.outer_rows.difference(self.rows)
        self.step.is_volatile |= any(step.is_volatile for step in inside)
        self.step.choices += [Choice(*each[:2]) for step in inside for each in step.choices]
        text = with_steps(inside, select(last))
        return f"(\n{indented(text)}\n)" if "\n" in text else f"({text})"

    @singledispatchmethod
    def _write(self, op: ir.Op) -> Term:
        raise Untranslatable("irkit has no SQL for it")

    @_write.register
    def _(self, op: ops.Literal) -> Term:
        return values.literal(op.value, self.translation.type(op.result.type))

    @_write.register
    def _(self, op: ops.FieldReference) -> Term:
        if op.container.op is not None:
            term, path = self(op.container), op.position
        elif 0 <= op.position[0] < len(row := self._row(op.container)):
            term, path = row[op.position[0]], op.position[1:]
        else:
            raise Untranslatable(f"there is no column {op.position[0]}")
        for index in path:
            term = values.field(term, index)
        return term

    @_write.register
    def _(self, op: ops.ListElement) -> Term:
        return scalars.element(self(op.container), str(op.offset + (op.offset >= 0)))

    @_write.register
    def _(self, op: ops.MapValue) -> Term:
        return scalars.element(self(op.container), self(op.key).exact.text)

    @_write.register
    def _(self, op: ops.Cast) -> Term:
        term, type = self(op.input), self.translation.type(op.result.type)
        values.type_name(type)
        if isinstance(type, types.IntervalDayType) and term.type in values.INTEGERS:
            return times.duration(term, type, self.translation.producer)
        cast = values.converted(term, type, or_null=op.failure_behavior == "return_null")
        if values.family(type).startswith("TIME") and values.digits(type) not in (6, 9):
            return values.rounded_down(cast, term)
        if not isinstance(type, types.VarCharType | types.FixedCharType) or type is term.type:
            return cast
        text = functions.constant(op.input)
        if isinstance(text, str) and len(text) <= type.length:
            return cast
        return cast._replace(text=f"left({cast.text}, {type.length})", binding=Binding.ATOM)

    @_write.register
    def _(self, op: ops.FunctionCall) -> Term:
        return functions.write_call(op, self)

    @_write.register
    def _(self, op: ops.Choice) -> Term:
        has_subject = not isinstance(op, ops.IfThen) or is_switch(op)
        cases = op.cases[1:] if has_subject and isinstance(op, ops.IfThen) else op.cases
        chosen = [value for _, value in cases] + [*filter(None, [op.otherwise])]
        if not chosen:
            raise Untranslatable("it has no value to choose")
        results = scalars.exactly(self.all(chosen))
        if not cases:
            return results[0]
        words = ["CASE", self(op.inputs[0]).repeatable().text] if has_subject else ["CASE"]
        for (test, _), result in zip(cases, results, strict=False):
            words += ["WHEN", self(test).text, "THEN", result.text]
        words += ["ELSE", results[-1].text] * (op.otherwise is not None)
        return scalars.one_of(" ".join([*words, "END"]), results)

    @_write.register
    def _(self, op: ops.InList) -> Term:
        value, *options = values.aligned(self.all(op.inputs))
        return compare(value, "IN", Term(f"({listed(options)})")) if options else connect("OR", [])

    @_write.register
    def _(self, op: ops.InRows) -> Term:
        """DuckDB takes two nulls in structs for equal, so the fields are compared one by one."""
        first, *rows = [
            self.all(value.op.inputs)
            if isinstance(value.op, ops.Nested)
            else [values.field(self(value), i) for i in range(len(types.members(value.type)))]
            for value in op.inputs
        ]
        if any(len(row) != len(first) for row in rows):
            raise Untranslatable("its rows differ in length")
        pairs = [zip(first, row, strict=True) for row in rows]
        tests = [[compare(a.repeatable(), "=", b) for a, b in each] for each in pairs]
        return connect("OR", [connect("AND", each) for each in tests])

    @_write.register
    def _(self, op: ops.Nested) -> Term:
        parts = self.all(op.inputs)
        if op.kind == "struct":
            return values.struct(parts)
        if op.kind == "list":
            return scalars.make_list(parts)
        keys, items = scalars.make_list(parts[::2]), scalars.make_list(parts[1::2])
        type = types.MapType(*types.members(keys.type), *types.members(items.type))
        return Term(f"map({keys.text}, {items.text})", type, fields=[*keys.fields, *items.fields])

    @_write.register
    def _(self, op: ops.ContextVariable) -> Term:
        if op.kind not in _CONTEXT:
            raise Untranslatable("it does not say which variable")
        if op.kind != "current_timezone":
            self.step.choices.append(Choice(op, "reads the clock"))
        return values.converted(_CONTEXT[op.kind], op.result.type)

    @_write.register
    def _(self, op: ops.Lambda) -> Term:
        [row], [result] = op.body.arguments, ops.yielded(op.body)
        if len(parameters := types.members(row.type)) != 1 or values.field_names(parameters[0]):
            raise Untranslatable("irkit has SQL only for a lambda of one value that is no struct")
        name = self.translation.names.numbered("item")
        self.rows[row] = [Term(name, self.translation.type(parameters[0]))]
        return Term(f"lambda {name}: {self(result).exact.text}", binding=Binding.OR)

    @_write.register
    def _(self, op: ops.Subquery) -> Term:
        needles = self.all(op.inputs)
        if op.width() not in (None, len(op.query.type.fields)):
            raise Untranslatable("its query has the wrong number of columns")
        found = list[Term]()

        def select(step: Step) -> str:
            found[:] = [column.seen_from() for column in step.columns]
            for i, needle in enumerate(needles):
                found[i] = values.renamed(found[i], needle.fields)
            if isinstance(op, ops.SetPredicate) and op.kind == "unique":
                filled = connect("AND", [compare(each, "IS NOT", Term("NULL")) for each in found])
                grouped = f"GROUP BY {listed(found) or '()'} HAVING count(*) > 1"
                return f"SELECT 1 FROM {step.name} WHERE {filled.text} {grouped}"
            items = "1" if isinstance(op, ops.SetPredicate) else listed(found)
            return f"SELECT {items} FROM {step.name}"

        query = Term(self.inner_query(op.query, select))
        match op:
            case ops.ScalarSubquery():
                return query._replace(type=found[0].type, fields=found[0].fields)
            case ops.InSubquery() if needles:
                row = needles[0] if len(needles) == 1 else Term(f"({listed(needles)})")
                return compare(row, "IN", query)
            case ops.SetPredicate(kind="exists" | "unique"):
                no = "NOT " * (op.kind == "unique")
                return Term(
                    f"{no}EXISTS {query.text}",
                    types.boolean,
                    Binding.NOT if no else Binding.PRODUCT,
                )
            case ops.SetComparison(reduction="any" | "all") if op.comparison in scalars.SIGNS:
                sign = f"{scalars.SIGNS[op.comparison]} {op.reduction.upper()}"
                return compare(needles[0], sign, query)
        raise Untranslatable("it does not say what to test")
