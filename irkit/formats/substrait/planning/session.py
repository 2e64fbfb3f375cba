"""DataFusion, which plans whole queries, and gives single expressions their casts and types."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait import import_plan
from irkit.formats.substrait.binding import library, refusal

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


class Typed(NamedTuple):
    value: ir.Value
    arrow: Any
    """Its type as DataFusion has it, which names the fields of structs."""


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def decoded(schema: Any) -> Any:
    """DataFusion would write a column of categories as a map, and read literals in a column's
    own time zone."""
    import pyarrow

    def plain(type: Any) -> Any:
        if pyarrow.types.is_dictionary(type):
            return plain(type.value_type)
        return pyarrow.timestamp(type.unit, "UTC") if getattr(type, "tz", None) else type

    return pyarrow.schema([field.with_type(plain(field.type)) for field in schema])


def _outline(plan: ir.Op) -> list[tuple[str, tuple[ir.Type, ...]]]:
    """Its ops and types, less the casts that only widen a number for a function."""

    def is_widening(op: ir.Op) -> bool:
        return (
            isinstance(op, ops.Cast)
            and types.bare(op.input.type) in (types.si8, types.si16, types.si32, types.si64)
            and types.bare(op.result.type) in (types.si64, ir.f64)
            and all(isinstance(user, ops.Call) for user in op.result.users)
        )

    return [(op.name, ir.types_of(op.results)) for op in plan.walk() if not is_widening(op)]


class Session:
    """It has the schemas of the tables, and none of their rows."""

    def __init__(self, schemas: Mapping[str, Any], *, optimize: bool) -> None:
        self._library = datafusion = library("datafusion", "planning SQL")
        self._producer = library("datafusion.substrait", "planning SQL").Producer
        config = datafusion.SessionConfig().with_target_partitions(1)
        config = config.set("datafusion.sql_parser.parse_float_as_decimal", "true")
        config = config.set("datafusion.sql_parser.default_null_ordering", "nulls_last")
        config = config.set("datafusion.execution.time_zone", "UTC")
        self._optimizes = optimize
        if not optimize:  # which still adds the casts that SQL implies
            config = config.set("datafusion.optimizer.max_passes", "0")
        self._context = datafusion.SessionContext(config)
        self.aggregates = {*self._context.udafs(), "count_star"}
        self.functions = {*self._context.udfs()}
        self._types: dict[str, ir.Type] = {}
        for name, schema in schemas.items():
            with refusal("DataFusion", f"read the table '{name}'"):
                self._register(name, schema)

    def _register(self, name: str, schema: Any) -> None:
        import pyarrow

        self._context.deregister_table(quoted(name))
        empty = pyarrow.RecordBatch.from_pylist([], schema)
        self._context.register_record_batches(quoted(name), [[empty]])

    def _frame(self, query: str) -> Any:
        options = self._library.SQLOptions().with_allow_ddl(False).with_allow_dml(False)
        return self._context.sql_with_options(query, options.with_allow_statements(False))

    def _import(self, logical: Any) -> ir.Op:
        plan = self._producer.to_substrait_plan(logical, self._context)
        return import_plan(plan.encode(), "binary", "<query>")

    def plan(self, query: str) -> ir.Op:
        with refusal("DataFusion", "plan the query"):
            frame = self._frame(query)
            plan = self._import(frame.optimized_logical_plan())
        if not self._optimizes:
            with suppress(ir.Error), refusal("DataFusion", "plan the query"):
                if _outline(written := self._import(frame.logical_plan())) == _outline(plan):
                    return written
        return plan

    def result_names(self, query: str) -> list[str] | None:
        try:
            with refusal("DataFusion", "plan the query"):
                return list(self._frame(query).schema().names)
        except ir.Error:
            return None

    def expression(self, text: str, operands: Sequence[Any]) -> tuple[ir.Op, Any]:
        """A plan that computes it from columns `c0`, `c1`, ... of these types; and its own type."""
        import pyarrow

        with refusal("DataFusion", "plan the query"):
            self._register(
                "operands", pyarrow.schema([(f"c{i}", t) for i, t in enumerate(operands)])
            )
            frame = self._frame(f"SELECT {text} AS result FROM operands")
            logical = frame.optimized_logical_plan()
            coerced = self._context.create_dataframe_from_logical_plan(logical)
            return self._import(logical), coerced.schema().types[0]

    def type(self, arrow: Any) -> ir.Type:
        """In a plan, and nullable. A bare NULL counts as an integer."""
        if str(arrow) == "null":
            return types.nullable(types.si32)
        if (key := str(arrow)) not in self._types:
            plan, _ = self.expression("c0", [arrow])
            [read] = [op for op in plan.walk() if isinstance(op, ops.Read)]
            self._types[key] = read.schema.fields[0]
        return self._types[key]
