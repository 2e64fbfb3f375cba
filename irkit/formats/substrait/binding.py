"""The tables that a user passes, and how a plan's reads find theirs among them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects.substrait import types
from irkit.dialects.substrait.names import top_level_names
from irkit.formats.substrait.sql import values
from irkit.text.read.suggestions import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from irkit.dialects import substrait as ops

Tables = Mapping[str, Any]
"""By name: an Arrow table, a pandas frame, or the path of a Parquet file or folder."""

_ROW_ERRORS = "ConversionException", "OutOfRangeException", "InvalidInputException"
_PLAIN: dict[str, ir.Type] = {
    **{f"int{n}": ir.IntegerType(n, "s") for n in (8, 16, 32, 64)},
    **{f"uint{n}": ir.IntegerType(n, "u") for n in (8, 16, 32, 64)},
    **dict.fromkeys(["string", "large_string", "string_view"], values.STRING),
    **dict.fromkeys(["binary", "large_binary", "binary_view"], types.BinaryType()),
    "bool": types.boolean,
    "float": ir.f32,
    "double": ir.f64,
    "date32[day]": values.DATE,
    "time64[us]": types.TimeType(),
    "timestamp[us]": values.TIMESTAMP,
    "timestamp[ns]": types.PrecisionTimestampType(9),
}


def library(name: str, purpose: str) -> Any:
    """One that the `datafusion` extra installs."""
    try:
        return import_module(name)
    except ModuleNotFoundError:
        error = ir.Diagnostic(f"{purpose} needs {name.partition('.')[0]}, which is not installed")
        raise ir.Error(error.suggest("pip install 'datafusion==55.*' 'duckdb==2.*'")) from None
    except ImportError as error:
        raise ir.Error(f"{name} is installed, but cannot be imported: {error}") from None


class BadRow(ir.Error):
    """The plan fails on a row, as by a division by zero."""


@contextmanager
def refusal(who: str, task: str) -> Iterator[None]:
    try:
        yield
    except (ir.Error, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no `Exception`
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        reason = str(error).partition("\n\nLINE ")[0]  # of SQL that the user has not seen
        kind = BadRow if type(error).__name__ in _ROW_ERRORS else ir.Error
        raise kind(f"{who} cannot {task}: {reason:.1000}") from None


def open_table(name: str, table: Any) -> Any:
    """An Arrow table, or an Arrow dataset for Parquet. So no engine opens a file."""
    pyarrow = library("pyarrow", "running a plan")
    with refusal("Arrow", f"read the table '{name}'"):
        if isinstance(table, str | os.PathLike):
            if not os.path.exists(path := os.path.abspath(table)):
                raise ir.Error(f"cannot read the table '{name}': there is no file '{table}'")
            files = [os.path.join(d, f) for d, _, found in os.walk(path) for f in found]
            files = sorted(f for f in files if f.endswith(".parquet")) if files else [path]
            return import_module("pyarrow.dataset").dataset(files, format="parquet")
        if isinstance(table, pyarrow.Table):  # a copy would cut names short at a NUL
            return table
        is_frame = type(table).__module__.startswith("pandas")
        return pyarrow.Table.from_pandas(table) if is_frame else pyarrow.table(table)


def from_arrow(type: Any) -> tuple[ir.Type, list[str]]:
    """The type that DuckDB reads it as, or else `unknown`; and the names of its structs' fields."""
    from pyarrow import types as kinds

    if kinds.is_dictionary(type):
        return from_arrow(type.value_type)
    if kinds.is_struct(type):
        parts = [(each.name, *from_arrow(each.type)) for each in type]
        names = [name for own, _, inner in parts for name in (own, *inner)]
        return types.StructType(tuple([part[1] for part in parts])), names
    if kinds.is_list(type) or kinds.is_large_list(type):
        element, names = from_arrow(type.value_type)
        return types.ListType(element), names
    if kinds.is_decimal128(type) and 0 <= type.scale <= type.precision:
        return types.DecimalType(type.precision, type.scale), []
    if kinds.is_timestamp(type) and type.tz:
        return types.PrecisionTimestampTzType(9 if type.unit == "ns" else 6), []
    return _PLAIN.get(str(type), types.unknown), []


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


def positions(read: ops.NamedTable, table: str, names: Sequence[str]) -> list[int]:
    """Where the table has each column of the read's schema."""
    wanted = [name or "" for name in top_level_names(read.field_names, read.schema.fields)]
    if wanted == list(names):  # which may repeat
        return list(range(len(names)))
    known, problem = {name: i for i, name in enumerate(names)}, f"the table '{table}' has no column"
    return [known[_find([name], known, f"{problem} '{name}'")] for name in wanted]
