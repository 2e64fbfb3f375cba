"""Runs plans, as SQL on DuckDB."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait import binding
from irkit.formats.substrait.binding import Tables, refusal
from irkit.formats.substrait.sql import plan_in, values
from irkit.formats.substrait.sql.steps import Choice, Column, Step, in_order, with_steps
from irkit.formats.substrait.sql.terms import Term
from irkit.formats.substrait.sql.translation import Translation

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.formats.substrait.planning import Planner

__all__ = ["Engine", "Run", "Sample", "Tables"]

_SETTINGS = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "disable_database_invalidation": True,  # or one fault of DuckDB's would end all later runs
    "temp_directory": "",
    "threads": 1,  # so that ties and sums of floats come out the same in every run
}
_MOST_STORED = 1_000_000
"""A step with more rows is computed anew by each query that needs it."""
_DEPTH, _GREATEST_DEPTH = 24, 120
"""DuckDB's time to plan a query grows faster than its steps. So a chain is cut by storing a step,
if it has few enough rows; and at the greatest depth, whatever it has."""
_MOST_STEPS = 250
"""A bushy tree is cut too, since DuckDB takes fewer than 1,000 steps in a query."""
_UNITS = {0: "s", 3: "ms", 6: "us", 9: "ns"}


class Sample(NamedTuple):
    row_count: int
    rows: Any
    """The first few, as an Arrow table."""


class Engine:
    """These tables, in a database that can reach no other data."""

    def __init__(self, tables: Tables) -> None:
        if not isinstance(tables, Mapping):
            raise TypeError(f"expected a dictionary of tables, not {type(tables).__name__}")
        self.tables = {name: binding.open_table(name, table) for name, table in tables.items()}

    @cached_property
    def _database(self) -> Any:
        database = binding.library("duckdb", "running a plan").connect(config=_SETTINGS)
        database.execute("SET GLOBAL TimeZone = 'UTC'; SET lock_configuration = true")
        return database

    @cached_property
    def _planner(self) -> Planner:
        from irkit.formats.substrait.planning import Planner

        return Planner(self.tables, self._database)

    def plan(self, query: str, *, optimize: bool = True) -> ir.Op:
        """A module that holds the plan for a query."""
        return self._planner.plan(query, optimize=optimize)

    def start(self, module: ir.Op) -> Run:
        """For several questions about one verified plan, which then share their work."""
        return Run(plan_in(module), self.tables, self._database.cursor())

    def execute(self, module: ir.Op) -> Any:
        """The result of the plan in a verified module, as an Arrow table."""
        return self.start(module).result()

    def sample(self, relation: ops.Relation, limit: int = 10) -> Sample | None:
        """What one relation of a plan gives. None if that depends on an outer query's row."""
        if not isinstance(relation, ops.Relation):
            raise TypeError(f"expected a relation op, not {relation!r}")
        plan = relation.enclosing(ops.Plan)
        return self.start(plan).sample(relation, limit) if plan else None


def _as_planned(column: Any, type: ir.Type) -> Any:
    """DuckDB has fewer units of time than a plan."""
    import pyarrow

    if pyarrow.types.is_timestamp(column.type) and values.family(type).startswith("TIMESTAMP"):
        unit = _UNITS.get(values.digits(type), column.type.unit)
        return column.cast(pyarrow.timestamp(unit, column.type.tz), safe=False)
    return column


class Run:
    """One plan on a connection of its own, which keeps the steps that it has computed."""

    def __init__(self, plan: ops.Plan, tables: Tables, connection: Any) -> None:
        self.translation = Translation(plan, self._bind)
        self._tables, self._connection = tables, connection
        self._views: dict[str, tuple[str, list[Column]]] = {}
        self._stored: dict[Step, str] = {}
        self._failures: dict[Step, ir.Error] = {}

    def _bind(self, read: ops.NamedTable) -> tuple[str, Sequence[Column]]:
        name = binding.table_for(read, self._tables)
        table = self._tables[name]
        if name not in self._views:
            view = self.translation.names.numbered("given")
            plain = [self.translation.names.numbered("column") for _ in table.schema]
            with refusal("DuckDB", f"read the table '{name}'"):
                if hasattr(table, "rename_columns"):
                    self._connection.register(f"{view}_rows", table.rename_columns(plain))
                else:
                    self._connection.register(f"{view}_rows", table)
                self._connection.execute(
                    f"CREATE TEMP VIEW {view}({', '.join(plain)}) AS FROM {view}_rows"
                )
            found = [binding.from_arrow(each.type) for each in table.schema]
            terms = [
                Term("", type, fields=values.field_names(type, names)) for type, names in found
            ]
            self._views[name] = view, list(map(Column, plain, terms))
        view, columns = self._views[name]
        return view, [columns[i] for i in binding.positions(read, name, table.schema.names)]

    def _pending(self, last: Sequence[Step]) -> list[Step]:
        return in_order(last, lambda step: step not in self._stored)

    def _with(self, last: Sequence[Step], query: str) -> str:
        steps = self._pending(last)
        needs = [*last, *[need for step in steps for need in step.needs]]
        stored = [
            Step(need.name, need.op, rest=f"FROM {self._stored[need]}", is_select=False)
            for need in dict.fromkeys(needs)
            if need in self._stored
        ]
        return with_steps([*stored, *steps], query)

    def _store(self, step: Step, most: int | None) -> None:
        table = self.translation.names.numbered("kept")
        query = self._with([step], f"FROM {step.name}" + (f" LIMIT {most + 1}" if most else ""))
        [count] = self._connection.execute(f"CREATE TEMP TABLE {table} AS {query}").fetchone()
        if most and count > most:
            self._connection.execute(f"DROP TABLE {table}")
        else:
            self._stored[step] = table

    def _shorten(self, last: Sequence[Step]) -> None:
        depths, sizes = dict[Step, int](), dict[Step, int]()
        for step in self._pending(last):
            if failure := self._failures.get(step):
                raise failure
            depth = 1 + max([depths.get(need, 0) for need in step.needs], default=0)
            size = 1 + sum([sizes.get(need, 0) for need in step.needs])
            if depth % _DEPTH == 0 or size > _MOST_STEPS:
                self._store(step, _MOST_STORED if depth < _GREATEST_DEPTH else None)
            depths[step], sizes[step] = (0, 0) if step in self._stored else (depth, size)

    def _rows(self, last: Sequence[Step], query: str) -> Any:
        self._shorten(last)
        return self._connection.sql(self._with(last, query)).to_arrow_table()

    def _table(self, step: Step, query: str, names: Sequence[str]) -> Any:
        import pyarrow

        rows = self._rows([step], query)
        if not names:
            return rows.select([])
        pairs = zip(rows.columns, step.columns, strict=True)
        return pyarrow.table([_as_planned(data, c.term.type) for data, c in pairs], names=names)

    def result(self) -> Any:
        step, names, select = self.translation.result
        with refusal("DuckDB", "run the plan"):
            return self._table(step, select, names)

    def sample(self, relation: ops.Relation, limit: int = 10) -> Sample | None:
        """Asked from the inputs upwards, each relation is computed once."""
        if (step := self.translation.nested_step(relation.result)).outer_rows:
            return None
        if step.refusal:
            raise ir.Error(step.refusal)
        try:
            with refusal("DuckDB", f"run the plan up to '{relation.name}'"):
                self._shorten([step])
                if step not in self._stored:
                    self._store(step, _MOST_STORED)
                count = self._rows([step], f"SELECT count(*) FROM {step.name}")[0][0].as_py()
                items = ", ".join([column.seen_from().text for column in step.columns]) or "NULL"
                query = f"SELECT {items} FROM {step.name}{step.order_by()} LIMIT {int(limit)}"
                return Sample(count, self._table(step, query, [c.name for c in step.columns]))
        except ir.Error as error:
            self._failures[step] = error
            raise

    def tied_runs(self) -> list[int] | None:
        """How many rows of the result share each place in its order. None if it has no order."""
        step = self.translation.result[0]
        if not step.order:
            return None
        keys = ", ".join([key.column.seen_from().text for key in step.order])
        query = f"SELECT count(*) FROM {step.name} GROUP BY {keys}{step.order_by()}"
        with refusal("DuckDB", "run the plan"):
            return list(self._rows([step], query)[0].to_pylist())

    def open_choice(self) -> Choice | None:
        """A place where the plan leaves its rows on these tables to the engine, if it has one."""
        with refusal("DuckDB", "run the plan"):
            for step in in_order([self.translation.result[0]]):
                for choice in step.choices:
                    if (
                        not choice.probe
                        or self._rows(step.needs, f"{choice.probe} LIMIT 1").num_rows
                    ):
                        return choice
        return None
