"""Makes plans from SQL, which means what it does in DuckDB.

DataFusion plans what it is known to keep the meaning of. irkit plans the rest as it is written,
from the syntax tree of DuckDB's parser, and asks DataFusion only about single expressions.
"""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

from irkit import ir
from irkit.dialects.substrait.prune_columns import prune_columns
from irkit.dialects.substrait.push_down_filters import push_down_filters
from irkit.formats.substrait.binding import Tables, refusal
from irkit.formats.substrait.planning import losses, syntax
from irkit.formats.substrait.planning.dialects import are_read_alike
from irkit.formats.substrait.planning.queries import plan_as_written
from irkit.formats.substrait.planning.session import Session, decoded
from irkit.ir.bulk import deep_recursion

_MOST_REPEATED = 100_000
_MOST_STEPS = 32
"""The time of DataFusion's optimizer grows with the cube of a chain of inner queries, or faster."""


def _has_many_steps(tree: syntax.Node) -> bool:
    inner = [n for n in syntax.walk(tree) if "query_node" in n or n.get("type") == "SUBQUERY"]
    return len(inner) > _MOST_STEPS


class Planner:
    def __init__(self, tables: Tables, database: Any) -> None:
        self._schemas = {name: decoded(table.schema) for name, table in tables.items()}
        self._database = database
        self._session = cache(lambda optimize: Session(self._schemas, optimize=optimize))

    def plan(self, query: str, *, optimize: bool) -> ir.Op:
        with deep_recursion():
            with refusal("DuckDB", "read the query"):
                tree = syntax.parse(query, self._database)
            if tree is None:
                plan = self._session(optimize and not losses.may_nest(query)).plan(query)
                if words := losses.suspect_words(query) or ("" if losses.repair(plan) else "CASE"):
                    raise syntax.Unsupported(f"{words} in a syntax that only DataFusion reads")
                return plan
            if syntax.repeated_size(tree) > _MOST_REPEATED:
                raise syntax.invalid("its WITH queries are read too often, and each read is a copy")
            is_kept = are_read_alike(query, tree) and losses.is_kept(tree, optimize=optimize)
            if not is_kept or (optimize and _has_many_steps(tree)):
                return self._as_written(query, tree, optimize)
            try:
                plan = self._session(optimize).plan(query)
            except ir.Error as error:
                try:
                    return self._as_written(query, tree, optimize)
                except ir.Error as second:
                    is_clearer = isinstance(second, syntax.Unsupported) or "NotImpl" in str(error)
                    raise (second if is_clearer else error) from None
            return plan if losses.repair(plan) else self._as_written(query, tree, optimize)

    def _as_written(self, query: str, tree: syntax.Node, optimize: bool) -> ir.Op:
        names = self._session(False).result_names(query)
        plan = plan_as_written(tree, self._schemas, self._without_tables, names)
        if optimize:
            push_down_filters(plan)
            prune_columns(plan)
        return plan

    @cached_property
    def _without_tables(self) -> Session:
        return Session({}, optimize=False)
