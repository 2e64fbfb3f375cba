"""Makes plans from SQL, and runs them, with DataFusion."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.names import column_names
from irkit.formats.substrait import encodings, export_plan, import_plan
from irkit.formats.substrait.subplans import subplan
from irkit.text.suggestions import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

Tables = Mapping[str, Any]
"""By name: an Arrow table, a pandas frame, or the path of a Parquet file or folder."""

_FORBIDDEN = {
    "substrait.ReadRel.LocalFiles": "reads files",
    "substrait.ReadRel.IcebergTable": "reads an Iceberg table",
    "substrait.ReadRel.ExtensionTable": "reads an engine's own table",
    "substrait.WriteRel": "writes to a table",
    "substrait.UpdateRel": "updates a table",
    "substrait.DdlRel": "changes a schema",
}


class Sample(NamedTuple):
    row_count: int
    rows: Any
    """The first few, as an Arrow table."""


def _datafusion() -> Any:
    try:
        import datafusion
        import datafusion.substrait
    except ImportError:
        error = ir.Diagnostic("SQL and running plans need DataFusion, which is not installed")
        raise ir.Error(error.suggest("pip install 'irkit-mlir[datafusion]'")) from None
    return datafusion


@contextmanager
def _refusal(task: str) -> Iterator[None]:
    try:
        yield
    except (ir.Error, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no `Exception`
        raise ir.Error(f"DataFusion cannot {task}: {error!s:.1000}") from None


def _check_only_queries(plan: bytes) -> None:
    """This looks at the messages, since an op's `carried` fields may hold any relation."""
    pending = [encodings.decode(plan, "binary", "Plan", "<plan>")]
    while pending:
        message = pending.pop()
        if deed := _FORBIDDEN.get(message.DESCRIPTOR.full_name):
            raise ir.Error(f"the plan {deed}, and irkit only queries the tables that you pass")
        for field, value in message.ListFields():
            if field.message_type:
                pending += value if field.is_repeated else [value]


def _spelled_as_in(known: Collection[str], name: str) -> str:
    """Some producers write all names in capitals."""
    alike = [each for each in known if each.lower() == name.lower()]
    return alike[0] if len(alike) == 1 else name


class Engine:
    """A DataFusion session that holds these tables and can reach no other data."""

    def __init__(self, tables: Tables) -> None:
        if not isinstance(tables, Mapping):
            raise TypeError(f"expected a dictionary of tables, not {type(tables).__name__}")
        self._library = library = _datafusion()
        # With one partition, ties and sums of floats come out the same in every run.
        self._session = library.SessionContext(library.SessionConfig().with_target_partitions(1))
        self._columns: dict[str, list[str]] = {}
        for name, table in tables.items():
            quoted = '"{}"'.format(name.replace('"', '""'))
            with _refusal(f"read the table '{name}'"):
                self._register(quoted, table)
                self._columns[name] = self._session.table(quoted).schema().names

    def _register(self, name: str, table: Any) -> None:
        import pyarrow

        if isinstance(table, str | os.PathLike):
            if not os.path.exists(path := os.path.abspath(table)):
                raise ir.Error(f"cannot read the table {name}: there is no file '{table}'")
            suffix = ".parquet" if os.path.isdir(path) else ""
            self._session.register_parquet(name, path, file_extension=suffix)
            return
        is_frame = type(table).__module__.startswith("pandas")
        table = pyarrow.Table.from_pandas(table) if is_frame else pyarrow.table(table)
        batches = table.to_batches() or [pyarrow.RecordBatch.from_pylist([], table.schema)]
        self._session.register_record_batches(name, [batches])

    def plan(self, query: str, *, optimize: bool = True) -> ir.Op:
        """A module that holds DataFusion's plan for a query."""
        options = self._library.SQLOptions().with_allow_ddl(False).with_allow_dml(False)
        with _refusal("plan the query"):
            frame = self._session.sql_with_options(query, options.with_allow_statements(False))
            logical = frame.optimized_logical_plan() if optimize else frame.logical_plan()
            plan = self._library.substrait.Producer.to_substrait_plan(logical, self._session)
        return import_plan(plan.encode(), "binary", "<query>")

    def execute(self, module: ir.Op) -> Any:
        """The result of the plan in a verified module, as an Arrow table."""
        with _refusal("run the plan"):
            return self._frame(module.clone()).to_arrow_table()

    def sample(self, relation: ops.Relation, limit: int = 10) -> Sample | None:
        """What one relation of a plan gives. None if that depends on an outer query's row."""
        if not isinstance(relation, ops.Relation):
            raise TypeError(f"expected a relation op, not {relation!r}")
        if (plan := subplan(relation)) is None:
            return None
        with _refusal(f"run the plan up to '{relation.name}'"):
            frame = self._frame(plan)
            count, rows = frame.count(), frame.limit(limit).to_arrow_table()
        names = zip(column_names(relation.result), rows.column_names, strict=False)
        return Sample(count, rows.rename_columns([own or made_up for own, made_up in names]))

    def _frame(self, copy: ir.Op) -> Any:
        for op in copy.walk():
            if isinstance(op, ops.NamedTable):
                self._bind(op)
            elif isinstance(op, ops.Emit):
                op.implied = False  # today's DataFusion reads a Project as the spec says
        _check_only_queries(data := export_plan(copy, "binary"))
        substrait = self._library.substrait
        plan = substrait.Serde.deserialize_bytes(data)
        logical = substrait.Consumer.from_substrait_plan(self._session, plan)
        return self._session.create_dataframe_from_logical_plan(logical)

    def _bind(self, read: ops.NamedTable) -> None:
        """Point a read at one of the tables, by its full name or else by its last part."""
        parts = read.table.root, *read.table.nested
        names = [_spelled_as_in(self._columns, name) for name in (".".join(parts), parts[-1])]
        if (name := next((each for each in names if each in self._columns), None)) is None:
            given = f"the tables are: {', '.join(self._columns) or 'none'}"
            error = ir.Diagnostic(f"the plan reads the table '{names[0]}', which was not passed")
            raise ir.Error(error.suggest(did_you_mean(names[1], self._columns) or given))
        read.table = ir.SymbolRefAttr(name)
        read.field_names = [_spelled_as_in(self._columns[name], n) for n in read.field_names]
