"""The names of columns. A plan lists them depth first, with those of nested structs in between."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import Column, Relation
from irkit.dialects.substrait.references import FieldReference
from irkit.ir.bulk import deep_recursion

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence


@lru_cache(maxsize=4096)
def count_names(type: ir.Type) -> int:
    """How many names the structs in a type take."""
    inner = types.members(type)
    return len(inner) * isinstance(types.bare(type), types.StructType) + sum(
        map(count_names, inner)
    )


def top_level_names(names: Sequence[str], fields: Sequence[ir.Type]) -> list[str | None]:
    """One for each field, or None where the list has run out."""
    if len(names) == len(fields) and not any(map(count_names, fields)):
        return list(names)
    found, position = list[str | None](), 0
    for field in fields:
        found.append(names[position] if position < len(names) else None)
        position += 1 + count_names(field)
    return found


def _naming_problems(type: ir.Type, names: Iterator[str]) -> Iterator[str]:
    seen: set[str] = set()
    is_struct = isinstance(types.bare(type), types.StructType)
    for member in types.members(type):
        if is_struct:
            if (name := next(names, None)) is None:
                yield "not enough field names provided"
            elif name in seen:
                yield f"duplicate field name: '{name}'"
            else:
                seen.add(name)
        if types.members(member):
            yield from _naming_problems(member, names)


def naming_faults(names: Sequence[str], row: types.StructType) -> Iterator[ir.Invalid]:
    remaining = iter(names)
    problem = next(_naming_problems(row, remaining), None)
    if problem or next(remaining, None) is not None:
        listed = ir.ArrayAttr(tuple(map(ir.StringAttr, names)))
        yield ir.Invalid(
            f"has mismatching 'field_names' ({listed}) and result type ('{row}')",
            then=problem,
            notes=[] if problem else [("too many field names provided", None)],
        )


def referenced_column(value: ir.Value) -> Column | None:
    """The column that a `field_reference` reads, be it of its own row or of an outer query's."""
    reference = value.op
    if not isinstance(reference, FieldReference) or not reference.position:
        return None
    row = reference.container
    if not isinstance(row, ir.BlockArgument) or not isinstance(owner := row.block.parent, Relation):
        return None
    fields = owner.declaration.with_role("region")
    region = next(f.name for f in fields if getattr(owner, f.name) is row.block.region)
    columns, position = owner.row_columns(region)[row.index], reference.position[0]
    return columns[position] if 0 <= position < len(columns) else None


class ColumnNames:
    """Call it with a relation. It remembers its answers, so make a new one after changing the IR.

    `describe` names a computed column from its expression; by default these have no name.
    """

    def __init__(self, describe: Callable[[ir.Value], str | None] = lambda _: None) -> None:
        self.describe = describe
        self._known: dict[ir.Value, list[str | None]] = {}

    def __call__(self, relation: ir.Value) -> list[str | None]:
        if relation not in self._known:
            assert isinstance(relation.type, types.RelationType)
            self._known[relation] = [None] * len(relation.type.fields)  # ends a cycle of references
            if isinstance(op := relation.op, Relation):
                with deep_recursion():
                    self._known[relation] = list(map(self.of_column, op.columns()))
        return self._known[relation]

    def of_column(self, column: Column) -> str | None:
        if column.source is None:
            return column.name
        if column.position is not None:
            return self(column.source)[column.position]
        op = column.source.op
        is_whole = isinstance(op, FieldReference) and len(op.position) == 1
        read = referenced_column(column.source) if is_whole else None
        return self.of_column(read) if read else self.describe(column.source)


def column_names(relation: ir.Value) -> list[str | None]:
    """The name that each column has in the table it comes from; None for a computed one."""
    return ColumnNames()(relation)
