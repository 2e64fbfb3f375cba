"""Relations with any number of inputs: set operations, and those of an engine's own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, variadic
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import UNREPEATABLE, Column, Relation, RelationValue, columns_of
from irkit.dialects.substrait.syntax import (
    DETAILS,
    Keyword,
    Packed,
    Rel,
    parse_relation_type,
    typed,
)
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer


class SubstraitSetTypes(Directive):
    """One type if all agree, else `inputs -> result`."""

    @staticmethod
    def parse(parser: Parser, inputs: Sequence[object]) -> tuple[Sequence[ir.Type], ir.Type]:
        listed = parser.separated(lambda: parse_relation_type(parser))
        if len(listed) == 1 and not parser.peek("->"):
            return listed * len(inputs), listed[0]
        parser.expect("->")
        return listed, parse_relation_type(parser)

    @staticmethod
    def format(printer: Printer, _: object, inputs: Sequence[ir.Type], result: ir.Type) -> str:
        is_uniform = all(type is result for type in inputs)
        return ("" if is_uniform else f"{types.spell_all(inputs)} -> ") + types.spell_short(result)


class Variadic(Relation):
    inputs: Sequence[RelationValue] = variadic(Rel)


_FROM_INPUTS = (
    f"($inputs^)? {DETAILS}custom<SubstraitSetTypes>(ref($inputs), type($inputs), type($result))"
)


class Set(Variadic, name="substrait.set"):
    """A union, intersection or difference. Its columns stand for those of every input.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %s = substrait.set union_all %t, %t : rel<si32>
    """

    kind: str = attribute(
        Keyword(
            "minus_primary minus_primary_all minus_multiset intersection_primary "
            "intersection_multiset intersection_multiset_all union_distinct union_all"
        ),
        key="op",
    )
    syntax = "$kind " + _FROM_INPUTS

    def columns(self) -> list[Column]:
        columns = columns_of(self.inputs[0]) if self.inputs else []
        for i, column in enumerate(columns if self.kind.startswith(("union", "inter")) else ()):
            others = [type for input in self.inputs[1:] for type in input.type.fields[i : i + 1]]
            if self.kind.startswith("union"):
                columns[i] = column._replace(type=types.common_type([column.type, *others]))
                continue
            # A null gets through only if the inputs that a row must be in can all hold one.
            needed = any if self.kind == "intersection_primary" else all
            if others and not needed(map(types.may_be_null, others)):
                columns[i] = column._replace(type=types.required(column.type))
        return columns

    def faults(self) -> Iterator[ir.Invalid]:
        if len(self.inputs) < 2:
            yield ir.Invalid(f"expected 2 or more operands, but found {len(self.inputs)}")
        for input in self.inputs:
            if not types.are_alike(input.type.fields, self.inputs[0].type.fields):
                yield ir.Invalid("requires the same type for all operands", culprit=input)


class Custom(Variadic):
    """Only its engine knows its columns, so any result type is valid."""

    detail: ir.StringAttr | None = attribute(Packed, default=None)
    syntax = "($detail^)? " + _FROM_INPUTS
    effects = UNREPEATABLE  # it may well take a random sample

    def columns(self) -> list[Column]:
        return list(map(Column, self.result.type.fields))


class ExtensionLeaf(Custom, name="substrait.extension_leaf"):
    """An engine's own relation, without inputs.

    %e = substrait.extension_leaf "" : !substrait.any<"my.Range"> : rel<si64>
    """


class ExtensionSingle(Custom, name="substrait.extension_single"):
    """An engine's own relation, with one input.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %e = substrait.extension_single "" : !substrait.any<"my.Sample"> %t : rel<si32>
    """

    def verify(self) -> None:
        if len(self.inputs) != 1:
            raise ir.Invalid("requires a single operand")


class ExtensionMulti(Custom, name="substrait.extension_multi"):
    """An engine's own relation, with any number of inputs.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %e = substrait.extension_multi "" : !substrait.any<"my.Zip"> %t, %t : rel<si32>
    """


class OpaqueRelation(Relation, name="substrait.opaque_relation"):
    """Stands for a relation that the plan leaves out, or that is newer than irkit.

    %r = substrait.opaque_relation {nonconforming} : rel<>
    """

    syntax = "attr-dict `:` " + typed("result")
    effects = UNREPEATABLE

    def columns(self) -> list[Column]:
        return list(map(Column, self.result.type.fields))

    def faults(self) -> Iterator[ir.Invalid]:
        yield ir.Invalid("stands for a relation that is missing or of an unknown kind")
