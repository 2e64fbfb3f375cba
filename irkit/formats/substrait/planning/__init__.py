"""Makes plans from SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.formats.substrait import import_plan
from irkit.formats.substrait.binding import Tables, library, refusal

if TYPE_CHECKING:
    from irkit import ir


class Planner:
    def __init__(self, tables: Tables, database: Any) -> None:
        import pyarrow

        self._library = datafusion = library("datafusion", "planning SQL")
        library("datafusion.substrait", "planning SQL")
        self._session = datafusion.SessionContext(
            datafusion.SessionConfig().with_target_partitions(1)
        )
        for name, table in tables.items():
            with refusal("DataFusion", f"read the table '{name}'"):
                empty = pyarrow.RecordBatch.from_pylist([], table.schema)
                self._session.register_record_batches(
                    '"{}"'.format(name.replace('"', '""')), [[empty]]
                )

    def plan(self, query: str, *, optimize: bool = True) -> ir.Op:
        options = self._library.SQLOptions().with_allow_ddl(False).with_allow_dml(False)
        with refusal("DataFusion", "plan the query"):
            frame = self._session.sql_with_options(query, options.with_allow_statements(False))
            logical = frame.optimized_logical_plan() if optimize else frame.logical_plan()
            plan = self._library.substrait.Producer.to_substrait_plan(logical, self._session)
            return import_plan(plan.encode(), "binary", "<query>")
