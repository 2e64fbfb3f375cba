"""The scalar functions that irkit knows: the spec's, and DataFusion's and DuckDB's own."""

from __future__ import annotations

from functools import partial

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import numbers, times, values
from irkit.formats.substrait.sql.calls import SAME, Call, Function, alike, fill, named, template
from irkit.formats.substrait.sql.terms import Binding, Term, compare, connect, listed
from irkit.formats.substrait.sql.values import STRING

_MANY = 1_000_000
SIGNS = {
    **dict.fromkeys(["equal", "eq"], "="),
    **dict.fromkeys(["not_equal", "ne"], "<>"),
    **dict.fromkeys(["lte", "le"], "<="),
    **dict.fromkeys(["gte", "ge"], ">="),
    "lt": "<",
    "gt": ">",
    "is_distinct_from": "IS DISTINCT FROM",
    "is_not_distinct_from": "IS NOT DISTINCT FROM",
}
_TESTS = {
    f"is_{no}{what}": f"IS {no.replace('_', ' ')}{meaning}".upper()
    for no in ("", "not_")
    for what, meaning in {
        "null": "null",
        "unknown": "null",
        "true": "true",
        "false": "false",
    }.items()
}


def _compare(sign: str, call: Call) -> Term:
    left, right = call.take(2)
    return compare(left, sign, right)


def _test(pattern: str) -> Function:
    return template(types.boolean, pattern, binding=Binding.COMPARISON)


def _not(call: Call) -> Term:
    return Term(f"NOT {call.take(1)[0].within(Binding.SUM)}", types.boolean, Binding.NOT)


def one_of(text: str, choices: list[Term]) -> Term:
    """An expression that gives the value of one of these."""
    first = choices[0]
    is_uniform = all(each.type is first.type for each in choices)
    return Term(text, first.type if is_uniform else types.unknown, fields=first.fields)


def exactly(choices: list[Term]) -> list[Term]:
    """Literals need no cast where something of their own type stands beside them."""
    typed = {each.type for each in choices if not each.cast}
    return [each if each.type in typed else each.exact for each in values.aligned(choices)]


def _choose(name: str, call: Call) -> Term:
    choices = exactly(call.take(1, _MANY))
    return one_of(f"{name}({listed(choices)})", choices)


def _null_if_any_is(arguments: list[Term], result: Term) -> Term:
    tests = " AND ".join([f"{each.repeatable().atom} IS NOT NULL" for each in arguments])
    return result._replace(text=f"CASE WHEN {tests} THEN {result.text} END")


def _extreme(name: str, call: Call) -> Term:
    skipping = _choose(name, call)
    return skipping if call.producer else _null_if_any_is(call.arguments, skipping)


def _joined(call: Call) -> Term:
    text = " || ".join([each.exact.atom for each in call.take(1, _MANY)])
    return Term(f"({text})", STRING if values.family(call.type) == "VARCHAR" else types.unknown)


def _concat(call: Call) -> Term:
    ways = ["IGNORE_NULLS", "ACCEPT_NULLS"]
    if call.option("null_handling", *(ways if call.producer else ways[::-1])) == "ACCEPT_NULLS":
        return _joined(call)
    return Term(f"concat({listed([each.exact for each in call.take(1, _MANY)])})", STRING)


def _ignores_case(call: Call) -> bool:
    return call.option("case_sensitivity", "CASE_SENSITIVE", "CASE_INSENSITIVE") != "CASE_SENSITIVE"


def _like(word: str, call: Call) -> Term:
    value, pattern, *escape = call.take(2, 3)
    test = compare(value, "ILIKE" if _ignores_case(call) else word, pattern)
    if not escape or escape[0].text == "NULL":
        may_escape = "\\" in str(call.constants.get(1, "\\"))
        escape = [Term("'\\'")] * (call.producer == "datafusion" and may_escape)
    return test._replace(text=test.text + "".join([f" ESCAPE {each.atom}" for each in escape]))


def _search(name: str, type: ir.Type, call: Call) -> Term:
    pattern = "(lower({0}), lower({1}))" if _ignores_case(call) else "({0}, {1})"
    return fill(name + pattern, call.take(2), type, Binding.ATOM)


def _substring(call: Call) -> Term:
    call.take(2, 3)
    ways = ["WRAP_FROM_END", "LEFT_OF_BEGINNING"]
    way = call.option("negative_start", *(ways[::-1] if call.producer == "datafusion" else ways))
    start, length = call.constants.get(1), call.constants.get(2)
    plain = template(STRING, "substring({0}, {1})", "substring({0}, {1}, {2})")
    is_forward = len(call.arguments) == 2 or (isinstance(length, int) and length >= 0)
    if call.producer == "duckdb":
        return plain(call)
    if not is_forward:  # DuckDB would read backwards
        pattern = "if({0:_} < 0, error('a substring has a negative length'), {0})"
        call.arguments[2] = fill(pattern, call.arguments[2:], SAME, Binding.ATOM)
    if way == "WRAP_FROM_END" or (isinstance(start, int) and start >= 0):
        return plain(call)
    first = "if({1:_} < 1, 1, {1})"
    length = "if({2:_} + least({1}, 1) < 1, 0, {2:_} + least({1}, 1) - 1)"
    patterns = f"substring({{0}}, {first})", f"substring({{0}}, {first}, {length})"
    return template(STRING, *patterns)(call)


def _get_field(call: Call) -> Term:
    term, *keys = call.take(2, _MANY)
    for position, key in enumerate(keys, 1):
        if isinstance(term.type, types.MapType):
            term = element(term, key.text)
            continue
        names = [name.lower() for name, _, _ in values.members(term.type, term.fields)]
        if (name := str(call.constants.get(position)).lower()) not in names or any(
            each.startswith(f"{name}_") and each.removeprefix(f"{name}_").isdigit()
            for each in names
        ):
            raise call.refusal(f"of a field that it cannot tell by its name, {name!a}")
        term = values.field(term, names.index(name))
    return term


def element(container: Term, key: str) -> Term:
    """Of a list or a map."""
    _, type, names = [("", types.unknown, ()), *values.members(container.type, container.fields)][
        -1
    ]
    return Term(f"{container.exact.atom}[{key}]", types.bare(type), fields=names)


def _named_struct(call: Call) -> Term:
    count = len(call.take(2, _MANY))
    if count % 2 or not all(i in call.constants for i in range(0, count, 2)):
        raise call.refusal("with names that are computed")
    return values.struct(call.arguments[1::2], [str(call.constants[i]) for i in range(0, count, 2)])


def make_list(parts: list[Term]) -> Term:
    parts = exactly(parts)
    first = one_of("", parts) if parts else Term("")
    return Term(f"[{listed(parts)}]", types.ListType(first.type), fields=first.fields)


def _match(which: bool) -> Function:
    """Whether a lambda gives `which` for some element: null if it does not, but gives a null."""
    found, other = ("TRUE", "FALSE") if which else ("FALSE", "TRUE")
    results = "list_transform({0}, {1})"
    return template(
        types.boolean,
        f"CASE WHEN list_contains({results}, {found}) THEN {found} "
        f"WHEN list_count({results}) = len({{0}}) THEN {other} END",
    )


def _regexp_replace(call: Call) -> Term:
    """DataFusion's, which replaces the first match unless its flags have a `g`."""
    flags = call.constants.get(3, "?") if len(call.take(3, 4)) == 4 else ""
    if (
        not call.producer
        or not set(str(flags)) <= set("gi")
        or "$" in str(call.constants.get(2, "$"))
    ):
        raise call.refusal("with these arguments")
    return Term(f"regexp_replace({listed(call.arguments)})", STRING)


def _regexp(no: str, flags: str) -> Function:
    pattern = f"({no}regexp_matches({{0}}, {{1}}{flags}))"
    return template(types.boolean, pattern)


FUNCTIONS: dict[str, Function] = {
    **numbers.FUNCTIONS,
    **times.FUNCTIONS,
    **{name: partial(_compare, sign) for name, sign in SIGNS.items()},
    **{name: _test(f"{{0:_}} {test}") for name, test in _TESTS.items()},
    "between": _test("{0:_} BETWEEN {1:_} AND {2:_}"),
    "and": lambda call: connect("AND", call.arguments),
    "or": lambda call: connect("OR", call.arguments),
    "not": _not,
    "xor": _test("{0:_} <> {1:_}"),
    "and_not": template(types.boolean, "{0:_} AND NOT {1:_}", binding=Binding.AND),
    **named("coalesce nvl ifnull", partial(_choose, "coalesce")),
    "nvl2": template(types.unknown, "if({0:_} IS NULL, {2:!}, {1:!})"),
    "nullif": template(SAME, "nullif({0:!}, {1})"),
    **{name: partial(_extreme, name) for name in ("least", "greatest")},
    **{f"{name}_skip_null": partial(_choose, name) for name in ("least", "greatest")},
    # Strings
    "concat": _concat,
    "str_concat": _joined,
    "concat_ws": template(STRING, "concat_ws({*})"),
    **named("like like_match", partial(_like, "LIKE")),
    **named("ilike like_imatch", partial(_like, "ILIKE")),
    "like_not_match": partial(_like, "NOT LIKE"),
    "like_not_imatch": partial(_like, "NOT ILIKE"),
    **{n: partial(_search, n, types.boolean) for n in ("starts_with", "ends_with", "contains")},
    **named("strpos instr position", partial(_search, "strpos", types.si64)),
    **named("substring substr", _substring),
    **alike(STRING, "lower upper reverse md5", "@({0})"),
    **alike(STRING, "ltrim rtrim trim", "@({0})", "@({0}, {1})"),
    "btrim": template(STRING, "trim({0})", "trim({0}, {1})"),
    **alike(STRING, "left right repeat", "@({0}, {1})"),
    **alike(STRING, "replace translate split_part", "@({0}, {1}, {2})"),
    **alike(STRING, "lpad rpad", "@({0}, {1:_}::INTEGER, ' ')", "@({0}, {1:_}::INTEGER, {2})"),
    **named("char_length character_length length", template(types.si64, "length({0})")),
    "bit_length": template(types.si64, "bit_length({0:!})"),
    "octet_length": template(types.si64, "strlen({0})"),
    "levenshtein": template(types.si64, "levenshtein({0}, {1})"),
    "ascii": template(types.si32, "ascii({0})"),
    "chr": template(STRING, "chr({0:_}::INTEGER)"),
    "string_split": template(types.ListType(STRING), "string_split({0}, {1})"),
    **named("regexp_like regex_match", _regexp("", "")),
    "regexp_replace": _regexp_replace,
    "regex_imatch": _regexp("", ", 'i'"),
    "regex_not_match": _regexp("NOT ", ""),
    "regex_not_imatch": _regexp("NOT ", ", 'i'"),
    "uuid": lambda call: template(STRING, "uuid()::VARCHAR")(call)._replace(is_volatile=True),
    # Structs and lists
    "get_field": _get_field,
    "named_struct": _named_struct,
    **named(
        "struct row",
        lambda c: values.struct(c.arguments, [f"c{i}" for i in range(len(c.arguments))]),
    ),
    "make_array": lambda call: make_list(call.arguments),
    "array_element": lambda call: element(call.take(2)[0], call.arguments[1].text),
    **named("cardinality array_length", template(types.si64, "len({0:!})")),
    "transform": template(types.unknown, "list_transform({0:!}, {1})"),
    "filter": template(SAME, "list_filter({0:!}, {1})"),
    "any_match": _match(True),
    "all_match": _match(False),
}
