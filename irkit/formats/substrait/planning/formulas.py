"""Writes a scalar expression of the syntax tree in DataFusion's SQL."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit.formats.substrait.planning.session import quoted
from irkit.formats.substrait.planning.syntax import Node, Unsupported, arguments, expect, walk

if TYPE_CHECKING:
    from collections.abc import Callable

COMPARISONS = {
    "COMPARE_EQUAL": ("=", "eq"),
    "COMPARE_NOTEQUAL": ("<>", "ne"),
    "COMPARE_LESSTHAN": ("<", "lt"),
    "COMPARE_GREATERTHAN": (">", "gt"),
    "COMPARE_LESSTHANOREQUALTO": ("<=", "le"),
    "COMPARE_GREATERTHANOREQUALTO": (">=", "ge"),
    "COMPARE_DISTINCT_FROM": ("IS DISTINCT FROM", ""),
    "COMPARE_NOT_DISTINCT_FROM": ("IS NOT DISTINCT FROM", ""),
}
"""In SQL, and in a `set_comparison`."""
_PATTERNS = {
    "OPERATOR_NOT": "NOT {0}",
    "OPERATOR_IS_NULL": "{0} IS NULL",
    "OPERATOR_IS_NOT_NULL": "{0} IS NOT NULL",
    "STRUCT_EXTRACT": "get_field({0}, {1})",
    "ARRAY_EXTRACT": "{0}[{1}]",
    **{
        sign: f"{{0}} {sign} {{1}}"
        for sign in ("+", "-", "*", "/", "%", "||", "&", "|", "<<", ">>")
    },
    "~~": "{0} LIKE {1}",
    "!~~": "{0} NOT LIKE {1}",
    "~~*": "{0} ILIKE {1}",
    "!~~*": "{0} NOT ILIKE {1}",
    "like_escape": "{0} LIKE {1} ESCAPE {2}",
    "not_like_escape": "{0} NOT LIKE {1} ESCAPE {2}",
    "ilike_escape": "{0} ILIKE {1} ESCAPE {2}",
    "not_ilike_escape": "{0} NOT ILIKE {1} ESCAPE {2}",
}
_RENAMED = {
    "OPERATOR_COALESCE": "coalesce",
    "ARRAY_CONSTRUCTOR": "make_array",
    "list_value": "make_array",
    "position": "strpos",
    "regexp_matches": "regexp_like",
    "row": "struct",
    "trim": "btrim",
    "sign": "signum",
}
"""DataFusion's names for what DuckDB's parser calls otherwise."""
_INTERVAL = re.compile(r"to_(years|months|weeks|days|hours|minutes|seconds|milliseconds)")


def _string(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def _literal(literal: Node) -> str:
    match literal["kind"]:
        case "STRING":
            return _string(literal.get("text", ""))
        case "NULL_LITERAL":
            return "NULL"
        case "INTEGER" | "NUMERIC" | "BOOLEAN":
            return f"({literal['text']})" if literal["text"][0] == "-" else str(literal["text"])
    raise Unsupported(f"a literal of the kind {literal['kind']}")


def _cast(node: Node, write: Callable[[Node], str]) -> str:
    expect(node, "child type_expr try_cast")
    name, parameters = node["type_expr"].get("type_name", ""), node["type_expr"].get("children", ())
    if not re.fullmatch(r"[\w ]+", name) or any("literal" not in each for each in parameters):
        raise Unsupported(f"a cast to {name or 'this type'}")
    if name.upper() == "INTERVAL" and "literal" in node["child"]:
        return f"INTERVAL {write(node['child'])}"
    type = f"{name}({', '.join(map(write, parameters))})" if parameters else name
    return f"{'TRY_' * ('try_cast' in node)}CAST({write(node['child'])} AS {type})"


def _function(node: Node, write: Callable[[Node], str]) -> str:
    expect(node, "function_name arguments is_operator order_bys")
    expect(node.get("order_bys", {}), "")
    name, names = node["function_name"], [each.get("name") for each in node.get("arguments", ())]
    if unit := _INTERVAL.fullmatch(name):
        if any(
            each.get("class") in ("FIELD", "SUBQUERY") or "is_operator" in each
            for each in walk(node)
        ):
            raise Unsupported("an INTERVAL that is computed")
        amount = next(each for each in walk(node) if "literal" in each)["literal"]["text"]
        return f"INTERVAL {_string(f'{amount} {unit[1]}')}"
    operands = list(map(write, arguments(node)))
    if name == "struct_pack" and all(names):
        return f"named_struct({', '.join(map('{}, {}'.format, map(_string, names), operands))})"
    if any(names):
        raise Unsupported("named arguments")
    if name in ("+", "-") and len(operands) == 1:
        return f"({name} {operands[0]})"
    if name == "regexp_full_match":
        raise Unsupported("SIMILAR TO")
    if "is_operator" in node and name not in _PATTERNS and not name.isidentifier():
        raise Unsupported(f"the operator {name}")
    return _applied(name, operands)


def _applied(name: str, operands: list[str]) -> str:
    if name in _PATTERNS:
        return f"({_PATTERNS[name].format(*operands)})"
    return f"{quoted(_RENAMED.get(name, name).lower())}({', '.join(operands)})"


def spell(node: Node, write: Callable[[Node], str]) -> str:
    """`write` spells the operands."""
    kind = node.get("type", "")
    match node["class"]:
        case "CONSTANT":
            return _literal(node["literal"])
        case "FORMULA":
            return f"({node['pattern'].format(*map(write, node['children']))})"
        case "CAST":
            return _cast(node, write)
        case "FUNCTION":
            return _function(node, write)
        case "COMPARISON" if kind in COMPARISONS:
            return f"({write(node['left'])} {COMPARISONS[kind][0]} {write(node['right'])})"
        case "CONJUNCTION":
            word = " AND " if kind.endswith("AND") else " OR "
            return f"({word.join(map(write, node['children']))})"
        case "BETWEEN":
            value, low, high = (write(node[key]) for key in ("input", "lower", "upper"))
            return f"({value} {'NOT ' * ('NOT' in kind)}BETWEEN {low} AND {high})"
        case "CASE":
            cases = [
                f"WHEN {write(c['when_expr'])} THEN {write(c['then_expr'])}"
                for c in node["case_checks"]
            ]
            return f"(CASE {' '.join(cases)} ELSE {write(node['else_expr'])} END)"
        case "OPERATOR" if kind in ("COMPARE_IN", "COMPARE_NOT_IN"):
            value, *options = map(write, node["children"])
            return f"({value} {'NOT ' * ('NOT' in kind)}IN ({', '.join(options)}))"
        case "OPERATOR" if kind in _PATTERNS or kind in _RENAMED:
            return _applied(kind, list(map(write, node.get("children", ()))))
    raise Unsupported(f"this {(kind or node['class']).replace('_', ' ')}")
