"""Substrait query plans. `irkit.load` and `irkit.save` read and write them as files."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.api import core
from irkit.api.arguments import refuse_file_name
from irkit.support import hooks

if TYPE_CHECKING:
    from irkit.dialects.substrait.extensions.model import Extension
    from irkit.formats.substrait.engine import Engine, Tables
    from irkit_widgets.plan import PlanView


def from_plan(plan: Any, *, name: str = "<plan>") -> ir.Op:
    """A module, from a plan's bytes, its JSON, or the object that a producer returned."""
    import json

    from irkit.formats.substrait import import_plan

    if isinstance(plan, dict):
        plan = json.dumps(plan)
    if isinstance(plan, str):
        refuse_file_name(plan)
        return import_plan(plan.encode("utf-8", "replace"), "json", name)
    for method in "SerializeToString", "encode", "to_pybytes":  # protobuf, DataFusion, Arrow
        if hasattr(plan, method):
            return import_plan(bytes(getattr(plan, method)()), "binary", name)
    if not isinstance(plan, bytes | bytearray | memoryview):
        raise TypeError(
            f"expected a Substrait plan as bytes, JSON or a message, not {type(plan).__name__}; "
            "irkit.load(path) reads a file"
        )
    data = bytes(plan)
    is_json = data.lstrip().startswith(b"{") and data.rstrip().endswith(b"}")
    return import_plan(data, "json" if is_json else "binary", name)


def to_bytes(module: ir.Op | str) -> bytes:
    """The plan as binary protobuf, which is what engines take."""
    from irkit.formats.substrait import export_plan

    return export_plan(core.verified(module), "binary")


def warnings(module: ir.Op | str) -> list[ir.Diagnostic]:
    """The ways in which a plan breaks the spec."""
    from irkit.dialects.substrait import conformance

    return conformance.warnings(core.verified(module))


def to_sql(module: ir.Op | str) -> str:
    """The plan as one query in DuckDB's SQL, with a named step for each operator."""
    from irkit.formats.substrait import sql

    return sql.to_sql(core.verified(module))


def add_extension(file: str | os.PathLike[str], *, uri: str | None = None) -> Extension:
    """Make irkit know the functions of an extension file, given by its path or as YAML text.

    Plans find it by its `urn`, or else by `uri`, which is compared and never opened.
    """
    from irkit.dialects.substrait.extensions import library
    from irkit.formats.files import read_source

    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"expected a file's path or its YAML, not {type(file).__name__}")
    if isinstance(file, str) and ("\n" in file or ": " in file) and not os.path.exists(file):
        return library.add_extension(ir.Source(file.removeprefix("\ufeff"), "<extension>"), uri)
    if "://" in (path := os.fspath(file)):
        error = ir.Diagnostic(f"irkit fetches no URI, such as '{path}'")
        raise ir.Error(error.suggest("save the file, and pass its path with uri=..."))
    return library.add_extension(read_source(path), uri)


def remove_extension(extension: Extension) -> None:
    """Forget what `add_extension` returned."""
    from irkit.dialects.substrait.extensions import library

    library.remove_extension(extension)


def engine(tables: Tables) -> Engine:
    """DuckDB, on these Arrow tables, pandas frames or Parquet paths and no other data.

    Its `sample(op)` gives the row count and the first rows of any relation in a plan.
    """
    from irkit.formats.substrait.engine import Engine

    return Engine(tables)


def from_sql(query: str, tables: Tables, *, optimize: bool = True) -> ir.Op:
    """DataFusion's plan for a query. With `optimize=False` it follows the SQL as written."""
    if not isinstance(query, str):
        raise TypeError(f"expected the SQL first, then the tables, not {type(query).__name__}")
    return engine(tables).plan(query, optimize=optimize)


def execute(module: ir.Op | str, tables: Tables) -> Any:
    """Run a plan as SQL on DuckDB, and return an Arrow table."""
    return engine(tables).execute(core.verified(module))


def explain(module: ir.Op | str, tables: Tables | None = None, *, width: int = 100) -> str:
    """The plan's tree of operators as text. With tables, each has its number of rows."""
    from irkit.present.plan import plan_tree, samples, text

    tree = plan_tree(core.verified(module))
    taken = [] if tables is None else samples.take_samples(tree, engine(tables))
    return text.as_text(text.tree_lines(tree, taken, width))


def view(module: ir.Op | str, tables: Tables | None = None) -> PlanView:
    """What a plan displays as. With tables, it has row counts and sample rows."""
    shown: PlanView = hooks.views().plan_view(
        core.verified(module), None if tables is None else engine(tables)
    )
    return shown
