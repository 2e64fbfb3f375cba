"""What DataFusion's plan for a query would lose without a word."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.planning.syntax import Node, walk, without_quotes
from irkit.formats.substrait.sql.expressions import is_switch
from irkit.rewrite import Rewriter

if TYPE_CHECKING:
    from collections.abc import Iterator

_SUSPECT_WORDS = re.compile(
    r"\b(?:ignore\s+nulls|(?:except|intersect|minus)\s+all|(?:any|some|all)(?=\s*\()|over"
    r"|(?:not\s+)?(?:in|exists)(?=[\s(]*\b(?:select|with|from|values)\b)|distinct\s+from)\b",
    re.I,
)


def suspect_words(query: str) -> str | None:
    """For a query that there is no syntax tree of."""
    found = _SUSPECT_WORDS.search(without_quotes(query))
    return found and " ".join(found[0].upper().split())


def _conjuncts(condition: Node) -> Iterator[Node]:
    if condition.get("type") == "CONJUNCTION_AND":
        for each in condition["children"]:
            yield from _conjuncts(each)
    else:
        yield condition


def _decorrelated(select: Node) -> Iterator[Node]:
    """The subqueries in a WHERE that a plain join stands for, whatever is null."""
    for term in _conjuncts(select.get("where_clause", {})):
        is_negated = term.get("type") == "OPERATOR_NOT"
        test = term["children"][0] if is_negated else term
        is_membership = test.get("comparison_type") == "COMPARE_EQUAL" and not is_negated
        if test.get("subquery_type") == "EXISTS" or is_membership:
            yield test
    for clause in "where_clause", "having":
        for term in _conjuncts(select.get(clause, {})):
            sides = term.get("left", {}), term.get("right", {})
            yield from [side for side in sides if side.get("subquery_type") == "SCALAR"]


def _is_plain(subquery: Node) -> bool:
    query = subquery["subquery"]["node"]
    return query["type"] == "SELECT_NODE" and not any(
        node.get("class") == "WINDOW"
        or "modifiers" in node
        or "setop_type" in node
        or len(node.get("group_sets", ())) > 1
        for node in walk(query)
    )


def _is_lost(node: Node) -> bool:
    match node.get("class") or node.get("type"):
        case "WINDOW":
            has_extras = {"filter_expr", "ignore_nulls", "distinct", "arg_orders"} & node.keys()
            ends = node["start"], node["end"]
            return bool(has_extras) or any(re.match("EXPR_.*_RANGE|.*GROUPS", end) for end in ends)
        case "SET_OPERATION_NODE":  # they become joins, which count no copies
            return "setop_all" in node and node["setop_type"] != "UNION"
        case "CONJUNCTION":  # its parser takes all that follows for the right operand
            return any(
                "DISTINCT_FROM" in each["type"]
                for each in walk(node, into_queries=False)
                if "left" in each and "class" in each
            )
        case "CAST":  # it would fold a number by cutting it off, and the plan's cast rounds it
            is_whole = "INT" in node["type_expr"].get("type_name", "").upper().replace(
                "INTERVAL", ""
            )
            return is_whole and any(n.get("kind") == "NUMERIC" for n in walk(node["child"]))
    return False


def is_kept(query: Node, *, optimize: bool) -> bool:
    """Whether DataFusion is known to keep the meaning of everything in a query."""
    nodes = list(walk(query))
    safe = {id(each) for node in nodes for each in _decorrelated(node) if _is_plain(each)}
    subqueries = [node for node in nodes if node.get("class") == "SUBQUERY"] if optimize else []
    return not any(map(_is_lost, nodes)) and all(id(each) in safe for each in subqueries)


def repair(plan: ir.Op) -> bool:
    """Whether one of DataFusion's plans now means what the spec says."""
    for op in plan.walk():
        if isinstance(op, ops.IfThen) and is_switch(op):
            if not all(isinstance(test.op, ops.Literal) for test, _ in op.cases[1:]):
                return False
            (subject, missing), rewriter = op.cases[0], Rewriter(op)
            inputs = [subject, *op.inputs[2:]]
            rewriter.replace(op, ops.Switch(inputs, result_types=[op.result.type]))
            assert missing.op is not None
            missing.op.erase()
        elif isinstance(op, ops.Joining) and op.kind.endswith("mark"):
            return False  # DataFusion's mark is never null, and the spec's is
    return True
