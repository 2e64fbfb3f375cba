"""Builds the calls of aggregate and window functions, with all their clauses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.planning.formulas import function_name
from irkit.formats.substrait.planning.session import Typed
from irkit.formats.substrait.planning.syntax import (
    Node,
    Unsupported,
    arguments,
    constant,
    expect,
    formula,
    integer,
    walk,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.formats.substrait.planning.expressions import Builder
    from irkit.formats.substrait.planning.scopes import Scope

_KEEP_NULLS = "array_agg", "first_value", "last_value", "nth_value", "lag", "lead"


def option(name: str, preference: str) -> ir.DictionaryAttr:
    wanted = ir.ArrayAttr((ir.StringAttr(preference),))
    return ir.DictionaryAttr.of({"name": ir.StringAttr(name), "preference": wanted})


def direction(order: Node) -> str:
    way = "desc" if order["type"] == "DESCENDING" else "asc"
    return f"{way}_nulls_{'first' if order['null_order'] == 'NULLS FIRST' else 'last'}"


def sort_keys(orders: Sequence[Node], scope: Scope, build: Builder) -> list[ir.Value]:
    values = [build.value(order["expression"], scope).value for order in orders]
    return [
        build.add(ops.SortKey(v, direction(o))).result for v, o in zip(values, orders, strict=True)
    ]


def measure(node: Node, scope: Scope, build: Builder) -> Typed:
    expect(node, "function_name arguments distinct filter order_bys")
    fields = [each["field"] for each in walk(node, into_queries=False) if "field" in each]
    if fields and all(map(build.is_outer, fields)):
        raise Unsupported("an aggregate of nothing but an outer query's columns")
    symbol, values, arrow = build.call(node["function_name"], arguments(node), scope)
    call = ops.Call(
        symbol,
        values,
        sorts=sort_keys(node.get("order_bys", {}).get("orders", ()), scope, build),
        filter=build.value(node["filter"], scope).value if "filter" in node else None,
        phase="initial_to_result",
        invocation="distinct" if "distinct" in node else "all",
        result_types=[build.session.type(arrow)],
    )
    return Typed(build.add(call).result, arrow)


def group_numbers(window: Node) -> Node | None:
    """A frame of GROUPS is a RANGE of these."""
    if not any(
        window[end].startswith("EXPR") and "GROUPS" in window[end] for end in ("start", "end")
    ):
        return None
    kept: Node = {key: window[key] for key in ("class", "partitions", "orders") if key in window}
    ends = {"start": "UNBOUNDED_PRECEDING", "end": "UNBOUNDED_FOLLOWING"}
    return {**kept, **ends, "function_name": "dense_rank"}


def _bound(node: Node, end: str, scope: Scope, build: Builder) -> ir.Value:
    kind = next(
        k for k in ("unbounded", "current_row", "preceding", "following") if k.upper() in node[end]
    )
    if (distance := node.get(f"{end}_expr")) is None:
        return build.add(ops.Bound(kind)).result
    if (offset := integer(distance)) is None or offset < 0:
        if distance.get("literal", {}).get("kind") == "STRING":
            distance = formula("INTERVAL {0}", distance)
        return build.add(ops.Bound(kind, distance=build.value(distance, scope).value)).result
    return build.add(ops.Bound(kind, offset) if offset else ops.Bound("current_row")).result


def window(node: Node, scope: Scope, build: Builder) -> Typed:
    clauses = "partitions orders start end start_expr end_expr exclude_clause"
    expect(node, f"function_name arguments distinct filter_expr ignore_nulls {clauses}")
    if node.get("exclude_clause", "NO_OTHER") != "NO_OTHER":
        raise Unsupported("a window's EXCLUDE")
    name, given, orders = (
        function_name(node["function_name"]),
        arguments(node),
        node.get("orders", ()),
    )
    if "filter_expr" in node:  # a plan's window has no filter, but an aggregate skips nulls
        if name in _KEEP_NULLS:
            raise Unsupported(f"FILTER on the window function {name}")
        first, *rest = given or [constant(1)]
        given = [formula("CASE WHEN {0} THEN {1} END", node["filter_expr"], first), *rest]
    if numbers := group_numbers(node):
        orders = [{"type": "ASCENDING", "null_order": "NULLS LAST", "expression": numbers}]
    symbol, values, arrow = build.call(name, given, scope, " OVER ()")
    op = ops.Window(
        symbol,
        values,
        sorts=sort_keys(orders, scope, build),
        partitions=[build.value(each, scope).value for each in node.get("partitions", ())],
        lower_bound=_bound(node, "start", scope, build),
        upper_bound=_bound(node, "end", scope, build),
        bounds_type="rows" if "_ROWS" in node["start"] + node["end"] else "range",
        phase="initial_to_result",
        invocation="distinct" if "distinct" in node else "all",
        options=[option("ignore_nulls", "TRUE")]
        if "ignore_nulls" in node and name in _KEEP_NULLS
        else None,
        result_types=[build.session.type(arrow)],
    )
    return Typed(build.add(op).result, arrow)
