"""Expressions that select part of a row or of another value.

A reference to an outer query's row, or to a lambda's parameters, uses that region's argument.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import InferType, attribute, kinds, operand
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import Expression
from irkit.dialects.substrait.syntax import typed

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


def entry(message: ir.Attribute | None, *path: str) -> ir.Attribute | None:
    for key in path:
        message = message.mapping.get(key) if isinstance(message, ir.DictionaryAttr) else None
    return message


def masked(type: ir.Type, select: ir.Attribute | None) -> ir.Type:
    """What is left of a type by a mask, which has the fields of `MaskExpression.Select`."""
    match types.bare(type):
        case types.StructType(fields) if entry(select, "struct"):
            items, kept = entry(select, "struct", "struct_items"), []
            for item in items.items if isinstance(items, ir.ArrayAttr) else ():
                i = (
                    number.value
                    if isinstance(number := entry(item, "field"), ir.IntegerAttr)
                    else 0
                )
                field = fields[i] if 0 <= i < len(fields) else types.unknown
                kept.append(masked(field, entry(item, "child")))
            left: ir.Type = types.StructType(tuple(kept))
        case types.ListType(element):
            left = types.ListType(masked(element, entry(select, "list", "child")))
        case types.MapType(key, value):
            left = types.MapType(key, masked(value, entry(select, "map", "child")))
        case _:
            return type
    return types.nullable(left, types.is_nullable(type))


class Selection(Expression, InferType):
    """The type of its result is `unknown` where it selects what is not there."""

    container: ir.Value = operand()
    continues: bool = attribute(kinds.Unit, default=False, kw_only=True)
    """The plan has it as a further segment of the reference that gives `container`."""
    anchor: int | None = attribute(kinds.Int64, default=None, kw_only=True)
    """The plan finds the outer row by this `rel_anchor`, and not by counting subqueries."""


class FieldReference(Selection, name="substrait.field_reference"):
    """A field of a struct, or of structs nested in it.

    %s = substrait.nested struct %x : (f32) -> struct<f32>
    %r = substrait.field_reference %s[0] : !substrait.struct<f32>
    """

    position: Sequence[int] = attribute(kinds.Dense64)
    syntax = "$container `` $position attr-dict `:` type($container)"

    def _follow(self) -> tuple[ir.Type, str | None]:
        """The type of the field, and why there is none."""
        type = self.container.type
        for index in self.position:
            if not isinstance(struct := types.bare(type), types.StructType):
                problem = f"can't extract element from type '{type}'"
                return types.unknown, None if types.is_opaque(type) else problem
            if index not in range(count := len(struct.fields)):
                problem = f"{index} is not a valid index for a struct with {count} fields"
                return types.unknown, problem
            type = types.nullable(struct.fields[index], types.is_nullable(type))
        return type, None

    def infer_types(self) -> Sequence[ir.Type]:
        return self._follow()[:1]

    def verify(self) -> None:
        if not self.position:
            raise ir.Invalid("has an empty position")

    def faults(self) -> Iterator[ir.Invalid]:
        if self.result.type is types.unknown and (problem := self._follow()[1]):
            given = f"position: {self.attributes['position']}, type: '{self.container.type}'"
            yield ir.Invalid(problem, bare=True, then=f"mismatching position and type ({given})")


class _Lookup(Selection):
    def holder(self) -> type[ir.Type]:
        return types.ListType if isinstance(self, ListElement) else types.MapType

    def infer_types(self) -> Sequence[ir.Type]:
        fits = isinstance(types.bare(self.container.type), self.holder())
        return [types.nullable(types.members(self.container.type)[-1]) if fits else types.unknown]

    def faults(self) -> Iterator[ir.Invalid]:
        type = self.container.type
        if not isinstance(types.bare(type), self.holder()) and not types.is_opaque(type):
            yield ir.Invalid(f"can't extract element from type '{type}'")


class ListElement(_Lookup, name="substrait.list_element"):
    """An element of a list. A negative offset counts from the end.

    %l = substrait.nested list %x : (f32) -> list<f32>
    %e = substrait.list_element %l[0] : list<f32>
    """

    offset: int = attribute(kinds.Int64)
    syntax = "$container `[` $offset `]` attr-dict `:` " + typed("container")


class MapValue(_Lookup, name="substrait.map_value"):
    """What a map has under a key, which is a literal.

    %k = substrait.literal 1 : si8
    %d = substrait.nested map %k, %x : (si8, f32) -> map<si8, f32>
    %e = substrait.map_value %d[%k] : map<si8, f32>, si8
    """

    key: ir.Value = operand()
    syntax = f"$container `[` $key `]` attr-dict `:` {typed('container')} `,` {typed('key')}"


class MaskedReference(Selection, name="substrait.masked_reference"):
    """A struct with only some of its fields. `mask` has the fields of `MaskExpression`.

    %s = substrait.nested struct %x, %y : (f32, f32) -> struct<f32, f32>
    %r = substrait.masked_reference %s {select = {struct_items = [{field = 1}]}} : struct<f32, f32>
    """

    mask: ir.DictionaryAttr = attribute(kinds.Dictionary)
    syntax = "$container $mask attr-dict `:` " + typed("container")

    def infer_types(self) -> Sequence[ir.Type]:
        select = ir.DictionaryAttr.of({"struct": entry(self.mask, "select") or ir.unit})
        left = masked(self.container.type, select)
        stays_struct = entry(self.mask, "maintain_singular_struct") is ir.true
        return types.members(left) if len(types.members(left)) == 1 and not stays_struct else [left]
