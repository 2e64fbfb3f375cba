"""Fits a plan's reads to the tables at hand, whose names and types may differ a little."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.names import top_level_names
from irkit.rewrite import Rewriter
from irkit.text.read.suggestions import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence


def _find(spellings: Sequence[str], known: Collection[str], problem: str) -> str:
    """Case counts only where it has to, since some producers write all names in capitals."""
    for name in spellings:
        alike = [name] if name in known else [k for k in known if k.lower() == name.lower()]
        if len(alike) == 1:
            return alike[0]
    listed = f"there are: {', '.join(known)}" if known else "none was given"
    raise ir.Error(ir.Diagnostic(problem).suggest(did_you_mean(spellings[-1], known) or listed))


def table_for(read: ops.NamedTable, tables: Collection[str]) -> str:
    """By the read's full name, or else by its last part."""
    full = ".".join(parts := (read.table.root, *read.table.nested))
    return _find([full, parts[-1]], tables, f"the plan reads the table '{full}', which is missing")


def _positions(read: ops.NamedTable, stored: ops.NamedTable) -> list[int]:
    """Where the table has each column of the read's schema."""
    names = top_level_names(stored.field_names, stored.schema.fields)
    known = {name: i for i, name in enumerate(names) if name is not None}
    problem = f"the table '{stored.table.root}' has no column"
    wanted = [name or "" for name in top_level_names(read.field_names, read.schema.fields)]
    return [known[_find([name], known, f"{problem} '{name}'")] for name in wanted]


def split_read(read: ops.Read) -> None:
    """read -> emit (filter read), since DataFusion may ignore a read's filter and projection."""
    if read.masks:
        raise ir.Error("DataFusion cannot read only some of the fields inside a column")
    assert read.next is not None
    rewriter, users, projection = Rewriter(read), read.result.users, read.projection
    rewriter.go_to(read.next)
    read.result.set_type(read.schema)
    read.base_schema = read.projection = None
    rows: ir.Value = read.result
    if not read.filter.is_empty:
        rows = rewriter.emit(ops.Filter(rows, read.filter.take()))
    if projection is not None:
        rows = rewriter.emit(ops.Emit.of(rows, projection))
    read.result.replace_uses(rows, users.__contains__)


def bind(read: ops.NamedTable, stored: ops.NamedTable) -> None:
    """Make a split read use a table, given as a read of all its columns, casting if need be."""
    read.table = stored.table
    if (read.field_names, read.schema) == (stored.field_names, stored.schema):
        return
    rewriter, positions = Rewriter(read), _positions(read, stored)
    whole = ops.NamedTable(
        stored.table, field_names=stored.field_names, result_types=[stored.schema]
    )
    rows, block, casts = rewriter.emit(whole), ir.Block([stored.schema.row]), list[ir.Value]()
    for i, type in enumerate(read.schema.fields):
        if not types.are_alike([type], [stored.schema.fields[positions[i]]]):
            column = block.insert(ops.FieldReference(block.arguments[0], [positions[i]]))
            cast = block.insert(ops.Cast(column.result, "throw_exception", result_types=[type]))
            positions[i] = len(stored.schema.fields) + len(casts)
            casts.append(cast.result)
    if casts:
        block.insert(ops.Yield(casts))
        type = types.RelationType(stored.schema.fields + ir.types_of(casts))
        rows = rewriter.emit(ops.Project(rows, ir.Region(block), result_types=[type]))
    rewriter.replace(read, ops.Emit.of(rows, positions))
