"""Relations that pair the rows of two others."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from irkit import ir
from irkit.define import attribute, operand, region
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import (
    Column,
    Relation,
    RelationValue,
    check_yields_relation,
    columns_of,
    yielded,
)
from irkit.dialects.substrait.syntax import (
    DETAILS,
    RESULT,
    Keyword,
    Rel,
    clauses,
    parse_relation_type,
    typed,
)
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

JoinKind = Keyword(
    "inner outer left right semi anti single "
    "right_semi right_anti right_single left_mark right_mark"
)
"""`semi`, `anti` and `single` are the spec's `LEFT_SEMI`, `LEFT_ANTI` and `LEFT_SINGLE`."""


class SubstraitProduct(Directive):
    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Type, ...]:
        left = parse_relation_type(parser)
        parser.expect("x")
        right = parse_relation_type(parser)
        return left, right, types.RelationType(left.fields + right.fields)

    @staticmethod
    def format(printer: Printer, left: ir.Type, right: ir.Type, result: ir.Type) -> str:
        return f"{types.spell_short(left)} x {types.spell_short(right)}"


class Cross(Relation, name="substrait.cross"):
    """Pairs every row with every row.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %c = substrait.cross %t x %t : rel<si32> x rel<si32>
    """

    left: RelationValue = operand(Rel)
    right: RelationValue = operand(Rel)
    syntax = (
        f"$left `x` $right {DETAILS}"
        "custom<SubstraitProduct>(type($left), type($right), type($result))"
    )

    def columns(self) -> list[Column]:
        return columns_of(self.left) + columns_of(self.right)

    def check_result(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> None:
        raise ir.Invalid("must have the columns of both inputs as its result")


class Joining(Relation):
    """Its `condition` sees the columns of both sides, and `post_join_filter` its result's."""

    kind: str = attribute(JoinKind, key="type")
    left: RelationValue = operand(Rel)
    condition: ir.Region = region("at most one", key="expression", default=None, kw_only=True)
    conditions: ClassVar[tuple[str, ...]] = ("condition",)

    @property
    def sides(self) -> tuple[RelationValue, RelationValue]:
        left, right = self.operands
        return left, right

    def columns(self) -> list[Column]:
        kind, (left, right) = self.kind, self.sides
        if kind.endswith(("semi", "anti", "mark")):
            mark = [Column(types.nullable(types.boolean), name="mark")] * kind.endswith("mark")
            return columns_of(right if kind.startswith("right") else left) + mark
        if kind == "single" and self.result.type is right.type:  # as substrait-mlir has it
            return columns_of(right)
        pads_left = kind in ("outer", "right", "right_single")
        return columns_of(left, pads_left) + columns_of(right, kind in ("outer", "left", "single"))

    def row_columns(self, region: str) -> list[list[Column]]:
        if region == "post_join_filter":
            return [self.columns()]
        left, right = map(columns_of, self.sides)
        return [left, right] if region == "keys" else [left + right]

    def row_types(self, region: str) -> tuple[ir.Type, ...]:
        if region != "condition":
            return super().row_types(region)
        left, right = self.sides
        return (types.StructType(left.type.fields + right.type.fields),)


class _Filtered(Joining):
    post_join_filter: ir.Region = region("at most one", default=None, kw_only=True)
    conditions = "condition", "post_join_filter"


_SIDES = f"$kind $left `,` $right {DETAILS} {typed('left')} `,` {typed('right')} {RESULT}"


class Join(_Filtered, name="substrait.join"):
    """Pairs the rows for which a condition holds.

    %t = substrait.named_table @t as ["a"] : rel<si1>
    %j = substrait.join left %t, %t : rel<si1>, rel<si1> -> rel<si1, si1?> on {
    ^bb0(%pair: !substrait.struct<si1, si1>):
      %a = field_reference %pair[1] : !substrait.struct<si1, si1>
      yield %a : si1
    }
    """

    right: RelationValue = operand(Rel)
    syntax = _SIDES + clauses(on="condition", where="post_join_filter")


class NestedLoopJoin(Joining, name="substrait.nested_loop_join"):
    """A join that tries every pair.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %j = substrait.nested_loop_join semi %t, %t : rel<si32>, rel<si32> -> rel<si32>
    """

    right: RelationValue = operand(Rel)
    syntax = _SIDES + clauses(on="condition")


class EquiJoin(_Filtered):
    """`keys` takes a row of each side, and yields `join_key` ops."""

    right: RelationValue = operand(Rel)
    keys: ir.Region = region("at most one", default=None, kw_only=True)
    condition: ir.Region = region(
        "at most one", key="residual_expression", default=None, kw_only=True
    )
    syntax = _SIDES + clauses(keys="keys", on="condition", where="post_join_filter")


class HashJoin(EquiJoin, name="substrait.hash_join"):
    """A join that looks keys up in a hash table.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %j = substrait.hash_join semi %t, %t : rel<si32>, rel<si32> -> rel<si32>
    """

    build_input: str | None = attribute(Keyword("left right"), default=None)


class MergeJoin(EquiJoin, name="substrait.merge_join"):
    """A join of inputs that are sorted by their keys.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %j = substrait.merge_join semi %t, %t : rel<si32>, rel<si32> -> rel<si32>
    """


class LateralJoin(_Filtered, name="substrait.lateral_join"):
    """A join whose right side is computed anew for each row of the left.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %j = substrait.lateral_join inner %t : rel<si32> -> rel<si32, date> {
    ^bb0(%row: !substrait.struct<si32>):
      %u = named_table @u as ["b"] : rel<date>
      yield %u : rel<date>
    }
    """

    right: ir.Region = region("one", default=None)
    syntax = f"$kind $left {DETAILS} {typed('left')} {RESULT} $right" + clauses(
        on="condition", where="post_join_filter"
    )

    @property
    def sides(self) -> tuple[RelationValue, RelationValue]:
        check_yields_relation(self.right, "right")
        return self.left, yielded(self.right)[0]

    def row_columns(self, region: str) -> list[list[Column]]:
        return [columns_of(self.left)] if region == "right" else super().row_columns(region)
