"""The part of SQL that DataFusion is known to read as DuckDB does."""

from __future__ import annotations

import re

from irkit.formats.substrait.planning.formulas import LIKES, LONGEST_CHAIN
from irkit.formats.substrait.planning.syntax import (
    Node,
    arguments,
    children,
    integer,
    interval,
    walk,
    without_quotes,
)

_WORDS = re.compile(r"\b(?:isnull|notnull|lateral)\b|\b0[xb]", re.I)
_CLASSES = {
    *("COLUMN_REF", "STAR", "COMPARISON", "BETWEEN", "OPERATOR"),
    *("SUBQUERY", "WINDOW"),
}
_SOURCES = "BASE_TABLE", "JOIN", "SUBQUERY", "EXPRESSION_LIST", "EMPTY"
_UNFOLDED = {
    *("+", "-", "*", "%", "count", "count_star", "sum", "avg", "min", "max"),
    *("bool_and", "bool_or", "array_agg", "string_agg", "stddev", "stddev_samp", "stddev_pop"),
    "quantile_cont",
}
"""These agree whatever they are given."""
_ON_COLUMNS = {
    *("abs", "round", "sqrt", "nullif", "greatest", "least", "date_part"),
    *("upper", "lower", "length", "trim", "replace", "substring", "substr"),
}
"""These agree unless DataFusion computes them while it plans, which it does for constants."""


def _text(node: Node) -> str | None:
    literal = node.get("literal", {})
    return literal.get("text", "") if literal.get("kind") == "STRING" else None


def _is_test(node: Node) -> bool:
    return (
        node.get("class") in ("COMPARISON", "BETWEEN")
        or node.get("type", "").startswith(("COMPARE_", "OPERATOR_IS_"))
        or node.get("function_name") in LIKES
        or node.get("subquery_type") == "ANY"
    )


def _operands(node: Node) -> list[Node]:
    return arguments(node) or list(children(node))


def _is_alike_call(call: Node) -> bool:
    name, given = call["function_name"].lower(), arguments(call)
    if name in LIKES:  # in DataFusion, a backslash escapes
        return (pattern := _text(given[1])) is not None and "\\" not in pattern
    if name == "||":  # which binds tighter there
        return all(each["function_name"] == name for each in given if "is_operator" in each)
    if name.startswith("substr") and not all((integer(each) or 0) > 0 for each in given[1:]):
        return False
    return name in _UNFOLDED or (
        name in _ON_COLUMNS and any("column_names" in each for each in walk(call))
    )


def _sorts_by_an_alias(select: Node) -> bool:
    """Inside an expression, DataFusion puts an alias before a column of that name."""
    aliases = {item["alias"].lower() for item in select["select_list"] if "alias" in item}
    keys = [o["expression"] for each in select.get("modifiers", ()) for o in each.get("orders", ())]
    inside = [node for key in keys for node in walk(key) if node is not key]
    return any(".".join(node.get("column_names", "")).lower() in aliases for node in inside)


def _is_alike(node: Node) -> bool:
    if _is_test(node) and any(map(_is_test, _operands(node))):  # they may bind otherwise
        return False
    match node.get("class"):
        case None:
            sources = [node[key] for key in ("from_table", "left", "right") if key in node]
            return (
                "sample" not in node
                and node.get("ref_type") in (None, "REGULAR", "CROSS", "NATURAL")
                and all(each["type"] in _SOURCES for each in sources)
                and not ("select_list" in node and _sorts_by_an_alias(node))
            )
        case "CONSTANT":
            if re.search(r"\d:\d", _text(node) or ""):  # it reads a time by rules of its own
                return False
            is_number = node["literal"]["kind"] in ("INTEGER", "NUMERIC")
            return not is_number or bool(re.fullmatch(r"[-\d.]{1,18}", node["literal"]["text"]))
        case "CAST":  # it folds and drops casts by rules of its own
            name = node["type_expr"].get("type_name", "").upper()
            is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", _text(node["child"]) or "")
            return _is_test(node["child"]) if name == "BOOLEAN" else name == "DATE" and bool(is_day)
        case "CASE":  # a literal text makes texts of its other results
            results = [node["else_expr"], *[each["then_expr"] for each in node["case_checks"]]]
            kinds = {each.get("literal", {}).get("kind") for each in results}
            return "STRING" not in kinds or kinds <= {"STRING", "NULL_LITERAL"}
        case "CONJUNCTION":
            return len(node["children"]) <= LONGEST_CHAIN
        case "FUNCTION":
            return _is_alike_call(node)
    return node["class"] in _CLASSES


def are_read_alike(query: str, tree: Node) -> bool:
    pending = [(tree, False)]
    while pending:
        node, is_compared = pending.pop()
        if amount := interval(node):  # a date stays one there, which a comparison does not show
            if not (is_compared and re.fullmatch(r"\d+ (day|week|month|year)s?", amount, re.I)):
                return False
        elif not _is_alike(node):
            return False
        elif _is_test(node) or node.get("function_name") in ("+", "-"):
            pending += [(each, is_compared or _is_test(node)) for each in _operands(node)]
        else:
            pending += [(c, False) for c in children(node) if c is not node.get("type_expr")]
    return not _WORDS.search(without_quotes(query))
