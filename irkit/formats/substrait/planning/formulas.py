"""Writes a scalar expression in DataFusion's SQL, so that it means what it does in DuckDB's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pyarrow
from pyarrow import types as kinds

from irkit.formats.substrait.planning.session import quoted
from irkit.formats.substrait.planning.syntax import Node, Unsupported, arguments, expect, interval

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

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
LONGEST_CHAIN = 32
LIKES = {"~~": "LIKE", "!~~": "NOT LIKE", "~~*": "ILIKE", "!~~*": "NOT ILIKE"}
_PARTS = {
    **{part: part for part in ("year", "quarter", "month", "week", "day", "hour", "minute")},
    "second": "second",
    "dayofweek": "dow",
    "dayofyear": "doy",
    "dayofmonth": "day",
}
_PATTERNS = {
    "OPERATOR_NOT": "NOT {0}",
    "OPERATOR_IS_NULL": "{0} IS NULL",
    "OPERATOR_IS_NOT_NULL": "{0} IS NOT NULL",
    "STRUCT_EXTRACT": "get_field({0}, {1})",
    "ARRAY_EXTRACT": "{0}[{1}]",
    "if": "CASE WHEN {0} THEN {1} ELSE {2} END",
    **{sign: f"{{0}} {sign} {{1}}" for sign in ("+", "-", "*", "%", "||", "&", "|", "<<", ">>")},
    **{
        f"{word.lower().replace(' ', '_')}_escape": f"{{0}} {word} {{1}} ESCAPE {{2}}"
        for word in LIKES.values()
    },
    **{name: f"date_part('{part}', {{0}})" for name, part in _PARTS.items()},
}
_RENAMED = {
    "OPERATOR_COALESCE": "coalesce",
    "ARRAY_CONSTRUCTOR": "make_array",
    "list_value": "make_array",
    "ifnull": "coalesce",
    "position": "strpos",
    "regexp_matches": "regexp_like",
    "row": "struct",
    "trim": "btrim",
    "^": "power",
    "**": "power",
    "mod": "%",
    "ceiling": "ceil",
    "strlen": "octet_length",
    "list": "array_agg",
    "first": "first_value",
    "last": "last_value",
    "variance": "var_samp",
}
"""DataFusion's names for what DuckDB's parser calls otherwise."""
_CHOOSERS = "coalesce", "nullif", "greatest", "least", "make_array"
_REAL = (
    *("sqrt", "cbrt", "exp", "ln", "log", "log2", "log10", "pow", "power", "radians", "degrees"),
    *[name for f in ("sin", "cos", "tan") for name in (f, f"a{f}", f"{f}h", f"a{f}h")],
    *("cot", "atan2"),
)
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_BARE_TYPES = {
    **dict.fromkeys(["DECIMAL", "NUMERIC"], "DECIMAL(18, 3)"),
    **dict.fromkeys(["TIMESTAMP", "DATETIME"], "TIMESTAMP(6)"),
    **dict.fromkeys(["TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"], "TIMESTAMPTZ(6)"),
    **{f"TIMESTAMP_{unit.upper()}": f"TIMESTAMP({n})" for unit, n in _DIGITS.items()},
    **{f"U{name}": f"{name} UNSIGNED" for name in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")},
    "INT1": "TINYINT",
    "BLOB": "BYTEA",
}


class Operand(NamedTuple):
    text: str
    arrow: Any

    def cast(self, type: str) -> str:
        return f"CAST({self.text} AS {type})"

    @property
    def is_exact(self) -> bool:
        return bool(kinds.is_integer(self.arrow) or kinds.is_decimal(self.arrow))

    @property
    def is_literal_text(self) -> bool:
        return self.text.startswith("'")


class Operands(Protocol):
    functions: set[str]
    """DataFusion's scalar ones."""

    def text(self, node: Node) -> str: ...
    def typed(self, node: Node) -> Operand: ...
    def common_type(self, arrows: Sequence[Any]) -> Any: ...


def function_name(name: str) -> str:
    return _RENAMED.get(name) or _RENAMED.get(name.lower(), name.lower())


def _string(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def literal(node: Node) -> Operand:
    """Of a number's type, only the kind is right."""
    kind, text = node["literal"]["kind"], node["literal"].get("text", "")
    if kind == "STRING":
        return Operand(_string(text), pyarrow.string())
    if kind in ("NULL_LITERAL", "BOOLEAN"):
        return Operand(text, pyarrow.bool_()) if text else Operand("NULL", pyarrow.null())
    if kind not in ("INTEGER", "NUMERIC"):
        raise Unsupported(f"a literal of the kind {kind}")
    whole, _, fraction = (text := text.replace("_", "")).lstrip("-").partition(".")
    if "e" in text.lower() or (precision := len(whole + fraction)) > 38:
        return Operand(f"CAST('{text}' AS DOUBLE)", pyarrow.float64())
    arrow = pyarrow.decimal128(precision, len(fraction)) if "." in text else pyarrow.int64()
    return Operand(f"({text})" if text[0] == "-" else text, arrow)


def _float_type(operands: Iterable[Operand]) -> str:
    """The widest of their types that are floats, if any is."""
    widths = {each.arrow.bit_width for each in operands if kinds.is_floating(each.arrow)}
    return "DOUBLE" if 64 in widths else "FLOAT" * bool(widths)


def _type_name(arrow: Any) -> str:
    """That of a number or a truth value."""
    if kinds.is_decimal(arrow):
        return f"DECIMAL({arrow.precision}, {arrow.scale})"
    names = {"bool": "BOOLEAN", "float": "FLOAT", "double": "DOUBLE"}
    return "BIGINT" if kinds.is_integer(arrow) else names.get(str(arrow), "")


def _unified(nodes: Iterable[Node], write: Operands) -> list[str]:
    """DataFusion would make a decimal of a float that meets one, a text of a number that meets
    a literal one, and count in nanoseconds, which end in 2262, where a date meets a timestamp."""
    type = _float_type(operands := list(map(write.typed, nodes)))
    if any(o.is_literal_text for o in operands):
        if arrows := [o.arrow for o in operands if _type_name(o.arrow)]:
            name = _type_name(common := write.common_type(arrows))
            operands = [Operand(o.cast(name), common) if o.is_literal_text else o for o in operands]
    if moments := [
        o.arrow for o in operands if kinds.is_timestamp(o.arrow) and o.arrow.unit != "ns"
    ]:
        digits = max([_DIGITS[each.unit] for each in moments])
        name = "TIMESTAMPTZ(6)" if any(each.tz for each in moments) else f"TIMESTAMP({digits})"
        return [
            o.cast(name) if kinds.is_date(o.arrow) or o.is_literal_text else o.text
            for o in operands
        ]
    return [o.cast(type) if type and kinds.is_decimal(o.arrow) else o.text for o in operands]


def _connected(word: str, terms: list[str]) -> str:
    """DataFusion nests a chain as deep as it is long, so a long one is halved."""
    if len(terms) > LONGEST_CHAIN:
        middle = len(terms) // 2
        terms = [_connected(word, half) for half in (terms[:middle], terms[middle:])]
    return f"({f' {word} '.join(terms)})"


def _cast(node: Node, write: Operands) -> str:
    expect(node, "child type_expr try_cast")
    name, parameters = node["type_expr"].get("type_name", ""), node["type_expr"].get("children", ())
    if not re.fullmatch(r"[\w ]+", name) or any("literal" not in each for each in parameters):
        raise Unsupported(f"a cast to {name or 'this type'}")
    listed = ", ".join(map(write.text, parameters))
    type = f"{name}({listed})" if parameters else _BARE_TYPES.get(name.upper(), name)
    return f"{'TRY_' * ('try_cast' in node)}CAST({write.text(node['child'])} AS {type})"


def _divide(name: str, left: Operand, right: Operand) -> str:
    """Only `//` of integers drops the remainder."""
    is_whole = name == "//" and kinds.is_integer(left.arrow) and kinds.is_integer(right.arrow)
    if is_whole and pyarrow.uint64() in (left.arrow, right.arrow):  # which may become a decimal
        return f"(({left.text} - {left.text} % {right.text}) / {right.text})"
    if is_whole or kinds.is_temporal(left.arrow):
        return f"({left.text} / {right.text})"
    type = _float_type([left, right]) or "DOUBLE"
    return "({} / {})".format(*[o.cast(type) if o.is_exact else o.text for o in (left, right)])


def _shift(name: str, *operands: Operand) -> str:
    """A date and an interval make a timestamp."""
    is_moved = any(kinds.is_interval(o.arrow) or kinds.is_duration(o.arrow) for o in operands)
    texts = [
        o.cast("TIMESTAMP(6)") if is_moved and kinds.is_date(o.arrow) else o.text for o in operands
    ]
    return _applied(name, texts)


def _like(name: str, value: Operand, pattern: Operand) -> str:
    """In DataFusion, a backslash escapes."""
    is_literal = pattern.is_literal_text
    text = (
        pattern.text.replace("\\", r"\\") if is_literal else rf"replace({pattern.text}, '\', '\\')"
    )
    return f"({value.text} {LIKES[name]} {text})"


def _round(name: str, value: Operand, *digits: Operand) -> str:
    """DataFusion keeps a decimal's type, which may have no room for the result."""
    rest = [each.text for each in digits]
    if not kinds.is_decimal(value.arrow) or not all(map(str.isdigit, rest)):
        return _applied(name, [value.text, *rest])
    precision, scale = min(value.arrow.precision + 1, 38), value.arrow.scale
    rounded = _applied(name, [value.cast(f"DECIMAL({precision}, {scale})"), *rest])
    return f"CAST({rounded} AS DECIMAL({precision}, {min(int(rest[0]), scale) if rest else 0}))"


def _join(name: str, *operands: Operand) -> str:
    texts = [o.cast("VARCHAR") if o.is_exact else o.text for o in operands]
    return _applied(name, texts)


def _concat(name: str, *operands: Operand) -> str:
    if any(kinds.is_nested(o.arrow) or "binary" in str(o.arrow) for o in operands):
        raise Unsupported(f"{name} of lists, structs or bytes")
    return _applied(name, [o.text for o in operands])


def _real(name: str, *operands: Operand) -> str:
    """DataFusion would compute in the operands' own type."""
    return _applied(
        name, [o.text if str(o.arrow) == "double" else o.cast("DOUBLE") for o in operands]
    )


def _sign(_: str, value: Operand) -> str:
    return f"CAST(nanvl(signum({value.cast('DOUBLE')}), 0e0::DOUBLE) AS TINYINT)"


def _length(_: str, value: Operand) -> str:
    return f"{'array_length' if kinds.is_nested(value.arrow) else 'length'}({value.text})"


_BY_TYPE: dict[tuple[str, int], Callable[..., str]] = {
    **{(name, 2): _divide for name in ("/", "//")},
    **{(name, 2): _shift for name in "+-"},
    **{(name, 2): _like for name in LIKES},
    **{(name, 1): _round for name in ("ceil", "floor", "round")},
    **{(name, 1): _length for name in ("len", "length")},
    **{(name, count): _real for name in _REAL for count in (1, 2)},
    ("round", 2): _round,
    ("sign", 1): _sign,
    ("||", 2): _join,
}
"""By name and number of arguments, the functions whose spelling depends on their types."""


def _function(node: Node, write: Operands) -> str:
    expect(node, "function_name arguments is_operator order_bys")
    expect(node.get("order_bys", {}), "")
    name, given = function_name(node["function_name"]), arguments(node)
    names = [each.get("name") for each in node.get("arguments", ())]
    if name == "struct_pack" and all(names):
        pairs = map("{}, {}".format, map(_string, names), map(write.text, given))
        return f"named_struct({', '.join(pairs)})"
    if any(names):
        raise Unsupported("named arguments")
    if rule := _BY_TYPE.get((name, len(given))):
        return rule(name, *map(write.typed, given))
    if name in ("concat", "concat_ws"):
        return _concat(name, *map(write.typed, given))
    if name in ("+", "-"):
        return f"({name} {write.text(given[0])})"
    if name == "regexp_full_match":
        raise Unsupported("SIMILAR TO")
    if name not in _PATTERNS and name not in write.functions:
        raise Unsupported(f"the {'function' if name.isidentifier() else 'operator'} {name}")
    return _call(name, given, write)


def _call(name: str, given: list[Node], write: Operands) -> str:
    first = {"if": 1}.get(name, 0 if name in _CHOOSERS else len(given))
    return _applied(name, [*map(write.text, given[:first]), *_unified(given[first:], write)])


def _applied(name: str, operands: list[str]) -> str:
    if name in _PATTERNS and _PATTERNS[name].count("{") == len(operands):
        return f"({_PATTERNS[name].format(*operands)})"
    return f"{quoted(name)}({', '.join(operands)})"


def aggregated(name: str, given: list[Node], write: Operands) -> str:
    """The call of an aggregate or window function, without its clauses."""
    name = function_name(name)
    if name in ("count", "count_star") and not given:
        return "count(1)"
    if name == "string_agg" and len(given) == 1:
        return f"string_agg({write.text(given[0])}, ',')"
    if name in ("avg", "mean", "median") and len(given) == 1:
        value = write.typed(given[0])
        is_cut = kinds.is_integer if name == "median" else kinds.is_decimal
        return f"{name}({value.cast('DOUBLE') if is_cut(value.arrow) else value.text})"
    return _call(name, given, write)


def spell(node: Node, write: Operands) -> str:
    kind = node.get("type", "")
    if amount := interval(node):
        return f"INTERVAL {_string(amount)}"
    match node["class"]:
        case "CONSTANT":
            return literal(node).text
        case "FORMULA":
            return f"({node['pattern'].format(*_unified(node['children'], write))})"
        case "CAST":
            return _cast(node, write)
        case "FUNCTION":
            return _function(node, write)
        case "COMPARISON" if kind in COMPARISONS:
            left, right = _unified([node["left"], node["right"]], write)
            return f"({left} {COMPARISONS[kind][0]} {right})"
        case "CONJUNCTION":
            return _connected(kind.rpartition("_")[2], list(map(write.text, node["children"])))
        case "BETWEEN":
            value, low, high = _unified([node[key] for key in ("input", "lower", "upper")], write)
            return f"({value} {'NOT ' * ('NOT' in kind)}BETWEEN {low} AND {high})"
        case "CASE":
            tests = [write.text(each["when_expr"]) for each in node["case_checks"]]
            results = [*[each["then_expr"] for each in node["case_checks"]], node["else_expr"]]
            *chosen, otherwise = _unified(results, write)
            cases = " ".join(map("WHEN {} THEN {}".format, tests, chosen))
            return f"(CASE {cases} ELSE {otherwise} END)"
        case "OPERATOR" if kind in ("COMPARE_IN", "COMPARE_NOT_IN"):
            value, *options = _unified(node["children"], write)
            return f"({value} {'NOT ' * ('NOT' in kind)}IN ({', '.join(options)}))"
        case "OPERATOR" if kind in _PATTERNS or kind in _RENAMED:
            return _call(_RENAMED.get(kind) or kind, node.get("children", []), write)
    raise Unsupported(f"this {(kind or node['class']).replace('_', ' ')}")
