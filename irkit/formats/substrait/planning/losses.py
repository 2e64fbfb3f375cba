"""What DataFusion's plan for a query would lose without a word."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.planning.syntax import Node, essence, walk, without_quotes
from irkit.formats.substrait.sql.expressions import is_switch
from irkit.formats.substrait.sql.functions import function_name
from irkit.formats.substrait.sql.values import family
from irkit.rewrite import Rewriter

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterator

_LOSSY_CASTS = {
    ("FLOAT", "DECIMAL"),
    ("DOUBLE", "DECIMAL"),
    ("DECIMAL", "VARCHAR"),
    *[(before, after) for before in ("DATE", "VARCHAR") for after in ("TIMESTAMP", "TIMESTAMPTZ")],
}
_LOSSY_CALLS = {"DECIMAL": ("avg", "mean", "median"), "FLOAT": ("sqrt",)}
_SUSPECT_WORDS = re.compile(
    r"\b(?:ignore\s+nulls|(?:except|intersect|minus)\s+all|(?:any|some|all)(?=\s*\()|over"
    r"|(?:not\s+)?(?:in|exists)(?=[\s(]*\b(?:select|with|from|values)\b)|distinct\s+from"
    # It reads these clauses of other dialects, and then ignores them.
    r"|prewhere|connect\s+by|with\s+(?:rollup|cube|totals|ordinality)|partition(?=\s*\()"
    r"|(?:table)?sample(?=\s*\w*\s*[(\d])|(?:positional|asof)\s+join|settings(?=\s+\w+\s*=)"
    r"|for\s+(?:xml|json)|select\s+as\s+(?:struct|value))\b",
    re.I,
)


def suspect_words(query: str) -> str | None:
    """For a query that there is no syntax tree of."""
    found = _SUSPECT_WORDS.search(without_quotes(query))
    return found and " ".join(found[0].upper().split())


def may_nest(query: str) -> bool:
    return bool(re.search(r"\(\s*(?:select|with|from)\b", without_quotes(query), re.I))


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
    """DataFusion pulls a subquery's conditions up through whatever lies above them. That is wrong
    for an outer join, and for an aggregate that gives a row even when they leave none. It drops
    one that stands in an ON."""
    query = subquery["subquery"]["node"]
    if query["type"] != "SELECT_NODE":
        return False
    nodes, listed = list(walk(query)), [n for each in query["select_list"] for n in walk(each)]
    may_aggregate = any("function_name" in n and "is_operator" not in n for n in listed)
    if "group_expressions" not in query:
        if "having" in query or (may_aggregate and subquery["subquery_type"] != "SCALAR"):
            return False
    return not any(
        node.get("class") == "WINDOW"
        or {"modifiers", "setop_type", "cte_map", "condition"} & node.keys()
        or len(node.get("group_sets", ())) > 1
        or node.get("join_type", "INNER") != "INNER"
        or (node.get("type") == "SUBQUERY" and "class" not in node)
        for node in nodes
    )


def _merges_lists(conjunction: Node) -> bool:
    """It merges two tests of one value against lists, as if that value could not be null."""
    subjects: list[Hashable] = []
    for term in conjunction["children"]:
        while term["type"] == "OPERATOR_NOT":
            term = term["children"][0]
        if term["type"] in ("COMPARE_IN", "COMPARE_NOT_IN"):
            subjects.append(essence(term["children"][0]))
        elif term["type"] == "CONJUNCTION_OR" and "left" in (first := term["children"][0]):
            subjects.append(essence(first["left"]))  # which it turns into a list
    return len(set(subjects)) < len(subjects)


def _is_lost(node: Node) -> bool:
    match node.get("class") or node.get("type"):
        case "WINDOW":
            has_extras = {"filter_expr", "ignore_nulls", "distinct", "arg_orders"} & node.keys()
            ends = node["start"], node["end"]
            return bool(has_extras) or any(re.match("EXPR_.*_RANGE|.*GROUPS", end) for end in ends)
        case "SET_OPERATION_NODE":  # they become joins, which count no copies
            return "setop_all" in node and node["setop_type"] != "UNION"
        case "CONJUNCTION":  # its parser takes all after DISTINCT FROM for the right operand
            kinds = [each["type"] for each in walk(node, into_queries=False) if "class" in each]
            return any("DISTINCT_FROM" in kind for kind in kinds) or _merges_lists(node)
        case "OPERATOR" if node["type"] in ("COMPARE_IN", "COMPARE_NOT_IN"):
            return any(each.get("kind") == "NULL_LITERAL" for each in walk(node))
    return False


def _only_sorts(query: Node) -> bool:
    """It drops the ORDER BY of an inner query without a LIMIT."""
    kinds = {each["type"] for each in query.get("modifiers", ())}
    return "ORDER_MODIFIER" in kinds and "LIMIT_MODIFIER" not in kinds


def is_kept(query: Node, *, optimize: bool) -> bool:
    """Whether DataFusion is known to keep the meaning of everything in a query."""
    if any(map(_only_sorts, (nodes := list(walk(query)))[1:])):
        return False
    safe = {id(each) for node in nodes for each in _decorrelated(node) if _is_plain(each)}
    subqueries = [node for node in nodes if node.get("class") == "SUBQUERY"] if optimize else []
    return not any(map(_is_lost, nodes)) and all(id(each) in safe for each in subqueries)


def _rounds(op: ir.Op, symbols: ir.SymbolTables) -> bool:
    """DataFusion makes decimals of the floats that meet one and of an average of decimals, and
    nanoseconds of a date or text that meets a timestamp. It takes a root in its operand's own
    type, and gives a computed decimal another scale, which shows in its text."""
    if isinstance(op, ops.Cast):
        return (family(op.input.type), family(op.result.type)) in _LOSSY_CASTS
    return isinstance(op, ops.FunctionCall) and any(
        function_name(op, op.callee, symbols) in _LOSSY_CALLS[kind]
        for each in op.arguments
        if (kind := family(each.type)) in _LOSSY_CALLS
    )


def repair(plan: ir.Op) -> bool:
    """Whether one of DataFusion's plans now means what the spec says."""
    symbols = ir.SymbolTables()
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
        elif _rounds(op, symbols):
            return False
    return True
