"""Pieces of calls and relations that are not data: sort keys, bounds, join keys and the like."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Pure, attribute, kinds, operand, optional, returns
from irkit.dialects.substrait.base import SubstraitOp, SymbolUser
from irkit.dialects.substrait.expressions import Combination
from irkit.dialects.substrait.functions import function_faults
from irkit.dialects.substrait.syntax import Encoding, Keyword, Part, typed

if TYPE_CHECKING:
    from collections.abc import Iterator


class Piece(SubstraitOp, Pure):
    result: ir.Value = returns(Part)


class EnumArgument(Piece, name="substrait.enum_argument"):
    """An argument of a call that is a word.

    %year = substrait.enum_argument "YEAR"
    """

    value: str = attribute(kinds.String)
    encoding: str | None = attribute(Encoding, default=None)
    syntax = "$value attr-dict"


class TypeArgument(Piece, name="substrait.type_argument"):
    """An argument of a call that is a type.

    %t = substrait.type_argument date?
    """

    value: ir.Type = attribute(kinds.AnyTypeAttribute)
    syntax = "custom<SubstraitType>($value) attr-dict"


class Comparing(Piece, SymbolUser):
    comparator: str | None = attribute(kinds.FlatSymbolRef, default=None, kw_only=True)

    def symbol_faults(self, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
        if self.comparator is not None:
            yield from function_faults(self, self.comparator, symbols)


class SortKey(Comparing, name="substrait.sort_key"):
    """A value to order by, in a direction or by a function.

    %key = substrait.sort_key %x desc_nulls_first : f32
    """

    value: ir.Value = operand()
    direction: str | None = attribute(
        Keyword("asc_nulls_first asc_nulls_last desc_nulls_first desc_nulls_last clustered"),
        default=None,
    )
    syntax = "$value ($direction^)? (`by` $comparator^)? attr-dict `:` " + typed("value")


class JoinKey(Comparing, name="substrait.join_key"):
    """A reference into each side of a join, and how to compare them.

    %key = substrait.join_key %x, %y eq : f32, f32
    """

    left: ir.Value = operand()
    right: ir.Value = operand()
    comparison: str | None = attribute(Keyword("eq is_not_distinct_from might_equal"), default=None)
    syntax = (
        "$left `,` $right ($comparison^)? (`by` $comparator^)? attr-dict "
        f"`:` {typed('left')} `,` {typed('right')}"
    )


class Bound(Piece, name="substrait.bound"):
    """One end of a window. Its distance is a number or an expression.

    %start = substrait.bound preceding 3
    """

    kind: str = attribute(Keyword("preceding following current_row unbounded"))
    offset: int | None = attribute(kinds.Int64, default=None)
    distance: ir.Value | None = optional(default=None)
    syntax = f"$kind ($offset^)? (`by` $distance^ `:` {typed('distance')})? attr-dict"


class Assign(Piece, name="substrait.assign"):
    """The new value of a column, in an `update`.

    %set = substrait.assign %x to 2 : f32
    """

    value: ir.Value = operand()
    column: int = attribute(kinds.Int64)
    syntax = "$value `to` $column attr-dict `:` " + typed("value")


class Switching(Combination, name="substrait.switching"):
    """A column of an `expand` that has another value in each copy of a row.

    %r = substrait.switching %x, %y : (f32, f32) -> f32
    """
