"""Expressions that hold a query. Its relations may refer to the rows of the queries around it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import NoRegionArguments, attribute, region
from irkit.dialects.substrait.base import RelationValue, Yielding, check_yields_relation, yielded
from irkit.dialects.substrait.expressions import Combination, Predicate
from irkit.dialects.substrait.syntax import Keyword, signature

if TYPE_CHECKING:
    from collections.abc import Iterator

_BODY = "($inputs^)?" + signature("inputs") + " $body"


class Subquery(Combination, Yielding, NoRegionArguments):
    body: ir.Region = region("one")
    syntax = _BODY

    @property
    def query(self) -> RelationValue:
        return yielded(self.body)[0]

    def width(self) -> int | None:
        """How many columns the query must have."""
        return 1

    def operand_count(self) -> int:
        return 0

    def verify_regions(self) -> None:
        check_yields_relation(self.body, "body")
        if len(self.inputs) != self.operand_count():
            raise ir.Invalid(
                f"expected {self.operand_count()} operands, but found {len(self.inputs)}"
            )

    def faults(self) -> Iterator[ir.Invalid]:
        if self.width() not in (None, count := len(self.query.type.fields)):
            yield ir.Invalid(f"needs a query with {self.width()} column(s), but it has {count}")


class ScalarSubquery(Subquery, name="substrait.scalar_subquery"):
    """The one value that a query gives, or null if it gives no row.

    %r = substrait.scalar_subquery : () -> si32? {
      %t = named_table @t as ["a"] : rel<si32>
      yield %t : rel<si32>
    }
    """


class InSubquery(Subquery, Predicate, name="substrait.in_subquery"):
    """Whether a query gives a row that equals the operands.

    %r = substrait.in_subquery %x : (f32) -> si1 {
      %t = named_table @t as ["a"] : rel<f32>
      yield %t : rel<f32>
    }
    """

    def width(self) -> int:
        return len(self.inputs)

    def operand_count(self) -> int:
        return len(self.inputs)


class SetPredicate(Subquery, Predicate, name="substrait.set_predicate"):
    """SQL's `EXISTS` and `UNIQUE`.

    %r = substrait.set_predicate exists : () -> si1 {
      %t = named_table @t as ["a"] : rel<si32>
      yield %t : rel<si32>
    }
    """

    kind: str = attribute(Keyword("exists unique"), key="predicate_op")
    syntax = "$kind " + _BODY

    def width(self) -> None:
        return None


class SetComparison(Subquery, Predicate, name="substrait.set_comparison"):
    """Compares a value with any or all of those that a query gives.

    %r = substrait.set_comparison lt all %x : (f32) -> si1 {
      %t = named_table @t as ["a"] : rel<f32>
      yield %t : rel<f32>
    }
    """

    comparison: str = attribute(Keyword("eq ne lt gt le ge"), key="comparison_op")
    reduction: str = attribute(Keyword("any all"), key="reduction_op")
    syntax = "$comparison $reduction " + _BODY

    def operand_count(self) -> int:
        return 1
