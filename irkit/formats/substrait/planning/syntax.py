"""A query's syntax tree, as DuckDB's parser gives it."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Iterator

Node = dict[str, Any]
"""It has no key whose value is empty or false."""

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|\$(\w*)\$.*?\$\1\$|--[^\n]*|/\*.*?\*/"""
_NULLS_AFTER_CALL = re.compile(
    rf"{_QUOTED}|\)\s*((?:ignore|respect)\s+nulls)(?=\s+over\b)", re.I | re.S
)
_INTERVAL = re.compile(r"to_(years|months|weeks|days|hours|minutes|seconds|milliseconds)")
_PAST_LIMIT = re.compile(r"Max[\w ]+ exceeded")
_MOST_GROUPING_SETS = 4096
_IRRELEVANT = {
    *("query_location", "query_location_length", "qualified_name", "materialized", "is_implicit"),
    *("nearest_count", "nearest_order_type", "has_ignore_nulls", "named_param_map"),
}


class Unsupported(ir.Error):
    def __init__(self, construct: str) -> None:
        super().__init__(f"cannot plan the query: irkit has no plan that means {construct}")


def invalid(problem: str) -> ir.Error:
    return ir.Error(f"cannot plan the query: {problem}")


def without_quotes(query: str) -> str:
    return re.sub(_QUOTED, " ", query, flags=re.S)


def _tidied(node: Node) -> Node:
    return {key: value for key, value in node.items() if value and key not in _IRRELEVANT}


def parse(query: str, database: Any) -> Node | None:
    """None unless it is one query in a syntax that DuckDB reads."""
    query = _NULLS_AFTER_CALL.sub(lambda m: f" {m[2]})" if m[2] else m[0], query)
    [text] = database.cursor().execute("SELECT json_serialize_sql(?)", [query]).fetchone()
    answer = json.loads(text, object_hook=_tidied)
    if past_limit := _PAST_LIMIT.match(answer.get("error_message", "")):
        raise invalid(past_limit[0])  # DataFusion has no such limits, and would exhaust memory
    if any(len(node.get("group_sets", ())) > _MOST_GROUPING_SETS for node in walk(answer)):
        raise invalid(f"it has more than {_MOST_GROUPING_SETS:,} grouping sets")
    statements = answer.get("statements", ())
    return statements[0]["node"] if len(statements) == 1 else None


def children(node: Node) -> Iterator[Node]:
    pending = list(node.values())[::-1]
    while pending:
        if isinstance(value := pending.pop(), dict):
            yield value
        elif isinstance(value, list):
            pending += value[::-1]


def walk(node: Node, *, into_queries: bool = True) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        inner = [c for c in children(node) if into_queries or c is not node.get("subquery")]
        pending += inner[::-1]


def expect(node: Node, keys: str) -> None:
    """Nothing that the query says may go unheeded."""
    for key in node.keys() - {"class", "type", "alias", *keys.split()}:
        raise Unsupported(f"this query's {key.replace('_', ' ')}")


def essence(node: Any, known: dict[int, tuple[Node, Hashable]] | None = None) -> Hashable:
    """Equal for expressions that are written alike. That of a column is the column.
    `known` keeps those of the parts, for a caller that will ask for them too."""
    if isinstance(node, list):
        return tuple([essence(each, known) for each in node])
    if not isinstance(node, dict):
        return node  # type: ignore[no-any-return]
    if "field" in node:
        return node["field"]  # type: ignore[no-any-return]
    known = {} if known is None else known
    if id(node) not in known:
        skipped = "alias" if "class" in node else None
        parts = [(key, essence(value, known)) for key, value in node.items() if key != skipped]
        known[id(node)] = node, frozenset(parts)
    return known[id(node)][1]


def repeated_size(query: Node) -> int:
    """How many more nodes it has when each WITH query is written out wherever it is read."""

    def size(node: Node, named: dict[str, int]) -> int:
        for entry in node.get("cte_map", {}).get("map", ()):
            named = {**named, entry["key"].lower(): size(entry["value"], named)}
        inner = [size(c, named) for c in children(node) if c is not node.get("cte_map")]
        return named.get(node.get("table_name", "").lower(), 1) + sum(inner)

    return size(query, {}) - sum(1 for _ in walk(query))


def arguments(call: Node) -> list[Node]:
    return [each["expression"] for each in call.get("arguments", ())]


def constant(text: object, kind: str = "INTEGER") -> Node:
    return {
        "class": "CONSTANT",
        "type": "VALUE_CONSTANT",
        "literal": {"kind": kind, "text": str(text)},
    }


def integer(node: Node) -> int | None:
    literal = node.get("literal", {})
    return int(literal["text"]) if literal.get("kind") == "INTEGER" else None


def interval(node: Node) -> str | None:
    """The text of a literal one, such as `3 days`."""
    if node.get("type_expr", {}).get("type_name", "").upper() == "INTERVAL":
        return node["child"].get("literal", {}).get("text")  # type: ignore[no-any-return]
    if not (unit := _INTERVAL.fullmatch(node.get("function_name", ""))):
        return None
    while node.get("function_name") in (unit[0], "trunc") or "type_expr" in node:
        node = node.get("child") or next(iter(arguments(node)), {})
    amount = node.get("literal", {}).get("text", "")
    if not re.fullmatch(r"-?\d+" + r"(\.\d+)?" * ("seconds" in unit[1]), amount):
        raise Unsupported("an INTERVAL that is computed")
    return f"{amount} {unit[1]}"


def formula(pattern: str, *operands: Node) -> Node:
    """An expression that is not in the query: `{0}` stands for the first operand."""
    return {"class": "FORMULA", "pattern": pattern, "children": list(operands)}
