"""Relations that transform the rows of others."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, kinds, operand, region, returns
from irkit.define.inference import quote_types
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import Column, Relation, RelationValue, columns_of, computed_by
from irkit.dialects.substrait.syntax import (
    DETAILS,
    RESULT,
    Encoding,
    Keyword,
    Rel,
    clauses,
    typed,
)
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

ALL = -1
"""The count of a `fetch` that has no limit."""

FROM_INPUT = "$input" + DETAILS + typed("input")


class Unary(Relation):
    input: RelationValue = operand(Rel)


class KeepsColumns(Unary):
    input: RelationValue = operand(Rel.shared())
    result: RelationValue = returns(Rel.shared())

    def columns(self) -> list[Column]:
        return columns_of(self.input)


class Emit(Unary, name="substrait.emit"):
    """Picks, reorders and repeats columns. No other op has an output mapping.

    %t = substrait.named_table @t as ["a", "b"] : rel<si32, date>
    %e = substrait.emit [1] from %t : rel<si32, date> -> rel<date>
    """

    mapping: Sequence[int] = attribute(kinds.Dense64)
    implied: bool = attribute(kinds.Unit, default=False)
    """The plan has no such mapping: its producer takes a Project to replace the columns."""
    syntax = "$mapping `from` $input attr-dict `:` " + typed("input") + RESULT

    @classmethod
    def of(cls, input: RelationValue, mapping: Sequence[int]) -> Emit:
        op = cls(input, mapping, result_types=[input.type])
        op.retype()
        return op

    def columns(self) -> list[Column]:
        fields, input = self.input.type.fields, self.input
        return [
            Column(fields[i], input, i) if 0 <= i < len(fields) else Column(types.unknown)
            for i in self.mapping
        ]

    def faults(self) -> Iterator[ir.Invalid]:
        for position in self.mapping:
            if not 0 <= position < len(self.input.type.fields):
                message = f"{position} is not a valid index into '{self.input.type}'"
                yield ir.Invalid(message, bare=True, then="failed to infer returned types")
        if self.implied:
            yield ir.Invalid(
                "this producer means a Project to replace its input's columns, where the spec "
                "appends to them: it is read as the producer meant",
                bare=True,
            )


class Filter(KeepsColumns, name="substrait.filter"):
    """Keeps the rows for which a condition is true.

    %t = substrait.named_table @t as ["a"] : rel<si1>
    %f = substrait.filter %t : rel<si1> {
    ^bb0(%row: !substrait.struct<si1>):
      %a = field_reference %row[0] : !substrait.struct<si1>
      yield %a : si1
    }
    """

    condition: ir.Region = region("at most one", default=None)
    conditions = ("condition",)
    syntax = FROM_INPUT + " ($condition^)?"

    def faults(self) -> Iterator[ir.Invalid]:
        if self.condition.is_empty:
            yield ir.Invalid("has no condition")
        yield from super().faults()


class Project(Unary, name="substrait.project"):
    """Appends computed columns.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %p = substrait.project %t : rel<si32> -> rel<si32, si8> {
    ^bb0(%row: !substrait.struct<si32>):
      %one = literal 1 : si8
      yield %one : si8
    }
    """

    expressions: ir.Region = region("at most one", default=None)
    syntax = FROM_INPUT + RESULT + " ($expressions^)?"

    def columns(self) -> list[Column]:
        return columns_of(self.input) + computed_by(self.expressions)

    def check_arguments(self, region: str, wanted: str, found: str) -> None:
        raise ir.Invalid(
            f"has '{region}' region with mismatching argument type "
            f"(has: {found or 'none'}, expected: {wanted})"
        )

    def check_result(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> None:
        width = len(self.input.type.fields)
        if inferred[:width] != declared[:width]:
            raise ir.Invalid(
                "has output field type whose prefix is different from input field types "
                f"({quote_types(inferred[:width])} vs {quote_types(declared[:width])})"
            )
        raise ir.Invalid(
            "has output field type whose new fields are different from the yielded operand types "
            f"({quote_types(declared[width:])} vs {quote_types(inferred[width:])})"
        )


class Sort(KeepsColumns, name="substrait.sort"):
    """Orders rows. Its region yields `sort_key` ops.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %s = substrait.sort %t : rel<si32> {
    ^bb0(%row: !substrait.struct<si32>):
      %a = field_reference %row[0] : !substrait.struct<si32>
      %key = sort_key %a asc_nulls_last : si32
      yield %key : part
    }
    """

    sorts: ir.Region = region("at most one", default=None)
    syntax = FROM_INPUT + " ($sorts^)?"


class SubstraitCount(Directive):
    @staticmethod
    def parse(parser: Parser) -> int:
        return ALL if parser.accept("all") else parser.integer()

    @staticmethod
    def format(printer: Printer, count: int) -> str:
        return "all" if count == ALL else str(count)


class Fetch(KeepsColumns, name="substrait.fetch"):
    """Skips some rows and keeps the next few. Regions give numbers that are not plain constants.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %f = substrait.fetch 10 offset 5 from %t : rel<si32>
    """

    count: int = attribute(kinds.Int64)
    offset: int = attribute(kinds.Int64, default=0)
    encoding: str | None = attribute(Encoding, default=None)
    count_expr: ir.Region = region("at most one", default=None)
    offset_expr: ir.Region = region("at most one", default=None)
    scalars = "count_expr", "offset_expr"
    syntax = (
        "custom<SubstraitCount>($count) (`offset` $offset^)? `from` "
        + FROM_INPUT
        + clauses(count="count_expr", offset="offset_expr")
    )

    def faults(self) -> Iterator[ir.Invalid]:
        if self.count < ALL or self.offset < 0:
            yield ir.Invalid("has a negative count or offset")


class TopN(KeepsColumns, name="substrait.top_n"):
    """A `sort` and a `fetch` in one.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %n = substrait.top_n with_ties %t : rel<si32> count {
      %ten = literal 10 : si64
      yield %ten : si64
    }
    """

    mode: str = attribute(Keyword("rows_only with_ties"))
    sorts: ir.Region = region("at most one", default=None)
    count: ir.Region = region("at most one", default=None)
    offset: ir.Region = region("at most one", default=None)
    scalars = "count", "offset"
    syntax = "$mode " + FROM_INPUT + clauses(order_by="sorts", count="count", offset="offset")


class PartitionWindow(Unary, name="substrait.partition_window"):
    """Appends the results of `window` ops that share their partitions and their order.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %w = substrait.partition_window %t : rel<si32> -> rel<si32>
    """

    functions: ir.Region = region("at most one", key="window_functions", default=None)
    partitions: ir.Region = region("at most one", key="partition_expressions", default=None)
    sorts: ir.Region = region("at most one", default=None)
    syntax = (
        FROM_INPUT
        + RESULT
        + clauses(functions="functions", partition_by="partitions", order_by="sorts")
    )

    def columns(self) -> list[Column]:
        return columns_of(self.input) + computed_by(self.functions)


class Expand(Unary, name="substrait.expand"):
    """Makes several rows of each, and appends the number of the copy. See `switching`.

    %t = substrait.named_table @t as ["a"] : rel<date>
    %e = substrait.expand %t : rel<date> -> rel<date, si32>
    """

    fields: ir.Region = region("at most one", default=None)
    syntax = FROM_INPUT + RESULT + " ($fields^)?"

    def columns(self) -> list[Column]:
        given = computed_by(self.fields)
        return [*given, *columns_of(self.input)[len(given) :], Column(types.si32, name="copy")]


class Exchange(KeepsColumns, name="substrait.exchange"):
    """Distributes rows among partitions, in the way that its carried fields describe.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %e = substrait.exchange %t {carried = {exchange = {broadcast = {}}}} : rel<si32>
    """

    syntax = FROM_INPUT
