"""Relations that read a table, and those that change one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, kinds, operand, optional, region
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import Column, Relation, RelationValue, columns_of, yielded
from irkit.dialects.substrait.names import naming_faults, top_level_names
from irkit.dialects.substrait.references import masked
from irkit.dialects.substrait.syntax import (
    DETAILS,
    RESULT,
    Encoding,
    Keyword,
    Names,
    Packed,
    Rel,
    Schema,
    clauses,
    parse_relation_type,
    typed,
)
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer


def _stored(names: Sequence[str], schema: types.RelationType) -> list[Column]:
    named = zip(schema.fields, top_level_names(names, schema.fields), strict=True)
    return [Column(type, name=name) for type, name in named]


class SubstraitProjection(Directive):
    """`rel<a, b>`, or `rel<a, b> select [1] -> rel<b>`."""

    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Type | None, list[int] | None, ir.Type]:
        schema = parse_relation_type(parser)
        if not parser.accept("select"):
            return None, None, schema
        projection = parser.integers()
        parser.expect("->")
        return schema, projection, parse_relation_type(parser)

    @staticmethod
    def format(
        printer: Printer, schema: ir.Type | None, projection: Sequence[int] | None, result: ir.Type
    ) -> str:
        if schema is None or projection is None:
            return types.spell_short(result)
        return f"{types.spell_short(schema)} select {[*projection]} -> {types.spell_short(result)}"


def _read_syntax(source: str, **regions: str) -> str:
    return (
        f"{source} `as` $field_names {DETAILS}"
        "custom<SubstraitProjection>($base_schema, $projection, type($result))"
        + clauses(**regions, filter="filter", best_effort_filter="best_effort_filter")
    )


class Read(Relation):
    """Its filters see every column of the table; `projection` then picks some."""

    field_names: Sequence[str] = attribute(Names, kw_only=True)
    base_schema: types.RelationType | None = attribute(Schema, default=None, kw_only=True)
    """Given with a `projection`, and only then. See `schema`."""
    projection: Sequence[int] | None = attribute(kinds.Dense64, default=None, kw_only=True)
    masks: Sequence[ir.Attribute] | None = attribute(kinds.Array, default=None, kw_only=True)
    """For each projected column, what to keep of its nested fields; `unit` keeps them all."""
    filter: ir.Region = region("at most one", default=None, kw_only=True)
    best_effort_filter: ir.Region = region("at most one", default=None, kw_only=True)

    conditions = "filter", "best_effort_filter"

    @property
    def schema(self) -> types.RelationType:
        """The columns of the table."""
        return self.base_schema or self.result.type

    def row_columns(self, region: str) -> list[list[Column]]:
        return [_stored(self.field_names, self.schema)] if region in self.conditions else []

    def columns(self) -> list[Column]:
        stored = _stored(self.field_names, self.schema)
        if self.projection is None:
            return stored
        kept = [
            stored[i] if 0 <= i < len(stored) else Column(types.unknown) for i in self.projection
        ]
        for position, mask in enumerate((self.masks or ())[: len(kept)]):
            kept[position] = kept[position]._replace(type=masked(kept[position].type, mask))
        return kept

    def verify(self) -> None:
        if (self.base_schema is None) != (self.projection is None):
            raise ir.Invalid("must have both 'base_schema' and 'projection', or neither")

    def faults(self) -> Iterator[ir.Invalid]:
        if types.unknown in self.schema.fields:
            yield ir.Invalid("has columns without a valid type")
        yield from naming_faults(self.field_names, self.schema.row)
        for position in self.projection or ():
            if not 0 <= position < len(self.schema.fields):
                yield ir.Invalid(f"selects column {position} of {len(self.schema.fields)}")
        yield from super().faults()


class NamedTable(Read, name="substrait.named_table"):
    """Reads a table that the engine knows by name.

    %t = substrait.named_table @db::@t as ["a", "b"] : rel<si32, date?> select [1] -> rel<date?>
    """

    table: ir.SymbolRefAttr = attribute(kinds.SymbolRef, key="table_name")
    syntax = _read_syntax("$table")


class ExtensionTable(Read, name="substrait.extension_table"):
    """Reads a table that a message of the engine's own describes.

    %t = substrait.extension_table "" : !substrait.any<"my.Table"> as ["a"] : rel<si32>
    """

    detail: ir.StringAttr | None = attribute(Packed, default=None)
    syntax = _read_syntax("($detail^)?")


class LocalFiles(Read, name="substrait.local_files"):
    """Reads files. Each item has the fields of the spec's `FileOrFiles`.

    %t = substrait.local_files [{parquet = {}, uri_file = "t.parquet"}] as ["a"] : rel<si32>
    """

    items: Sequence[ir.DictionaryAttr] = attribute(kinds.DictionaryArray)
    syntax = _read_syntax("$items")


class IcebergTable(Read, name="substrait.iceberg_table"):
    """Reads an Iceberg table.

    %t = substrait.iceberg_table {direct = {metadata_uri = "t.json"}} as ["a"] : rel<si32>
    """

    table: ir.DictionaryAttr = attribute(kinds.Dictionary)
    syntax = _read_syntax("$table")


class VirtualTable(Read, name="substrait.virtual_table"):
    """A table that is written out. Its region yields a struct for each row.

    %t = substrait.virtual_table as ["a"] : rel<si32> rows {
      %one = literal 1 : si32
      %row = nested struct %one : (si32) -> struct<si32>
      yield %row : struct<si32>
    }
    """

    encoding: str | None = attribute(Encoding, default=None)
    rows: ir.Region = region("at most one", default=None)
    syntax = _read_syntax("", rows="rows")

    def faults(self) -> Iterator[ir.Invalid]:
        yield from super().faults()
        for number, row in enumerate(yielded(self.rows)):
            if not types.are_alike([row.type], [self.schema.row]):
                yield ir.Invalid(f"has row #{number} of type '{row.type}', unlike its schema")
                break


class UnknownTable(Read, name="substrait.unknown_table"):
    """Reads from a source that the plan leaves out, or that is newer than irkit.

    %t = substrait.unknown_table as ["a"] {nonconforming} : rel<si32>
    """

    syntax = _read_syntax("")

    def faults(self) -> Iterator[ir.Invalid]:
        yield ir.Invalid("does not say what to read")
        yield from super().faults()


class Change(Relation):
    """Changes the named `table`, or one that its carried fields describe."""

    table: ir.SymbolRefAttr | None = attribute(kinds.SymbolRef, default=None, kw_only=True)
    field_names: Sequence[str] = attribute(Names, kw_only=True)
    schema: types.RelationType = attribute(Schema, kw_only=True)

    def columns(self) -> list[Column]:
        return []

    def faults(self) -> Iterator[ir.Invalid]:
        yield from naming_faults(self.field_names, self.schema.row)
        yield from super().faults()


_TARGET = " ($table^)? `as` $field_names `of` custom<SubstraitType>($schema) "


class Write(Change, name="substrait.write"):
    """Inserts, deletes or updates the rows of its input in a table.

    %t = substrait.named_table @t as ["a"] : rel<si32>
    %w = substrait.write insert @u as ["a"] of rel<si32> from %t : rel<si32> -> rel<si32>
    """

    input: RelationValue = operand(Rel)
    kind: str = attribute(Keyword("insert delete update ctas"), key="op")
    create_mode: str | None = attribute(
        Keyword("append_if_exists replace_if_exists ignore_if_exists error_if_exists"), default=None
    )
    output: str | None = attribute(Keyword("no_output modified_records"), default=None)
    syntax = f"$kind {_TARGET} `from` $input {DETAILS} {typed('input')} {RESULT}"

    def columns(self) -> list[Column]:
        return [] if self.output == "no_output" else columns_of(self.input)


class Ddl(Change, name="substrait.ddl"):
    """Creates, alters or drops a table or a view.

    %d = substrait.ddl create table @u as ["a"] of rel<si32> : rel<>
    """

    kind: str = attribute(Keyword("create create_or_replace alter drop drop_if_exist"), key="op")
    object: str = attribute(Keyword("table view"))
    view_definition: RelationValue | None = optional(Rel, default=None)
    syntax = (
        f"$kind $object {_TARGET} (`from` $view_definition^ `:` {typed('view_definition')})?"
        f"{DETAILS} {typed('result')}"
    )


class Update(Change, name="substrait.update"):
    """Sets columns of a table, in the rows where a condition holds. `set` yields `assign` ops.

    %u = substrait.update @t as ["a"] of rel<si32> : rel<> set {
    ^bb0(%row: !substrait.struct<si32>):
      %one = literal 1 : si32
      %a = assign %one to 0 : si32
      yield %a : part
    }
    """

    transformations: ir.Region = region("at most one", default=None)
    condition: ir.Region = region("at most one", default=None)
    conditions = ("condition",)
    syntax = _TARGET + DETAILS + typed("result") + clauses(set="transformations", where="condition")

    def row_columns(self, region: str) -> list[list[Column]]:
        return [_stored(self.field_names, self.schema)]
