"""Plans as SQL: what the spec says each relation gives, and what stays text."""

import base64
import datetime
import math
import re
from decimal import Decimal
from importlib.resources import files

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import substrait
from irkit.cli.translate import main as translate
from irkit.dialects import substrait as ops
from irkit.formats.substrait.sql.terms import identifier

TABLES = {
    "t": pa.table({"a": [1, 1, 2, None], "b": [5, 6, 7, 8]}),
    "u": pa.table({"a": [1, 3, None], "b": [0, 0, 9]}),
    "w": pa.table({"a": [1, 2], "b": [0, 0]}),
}
ENGINE = substrait.engine(TABLES)
NULLABLE = {"nullability": "NULLABILITY_NULLABLE"}
I64, BOOL = {"i64": NULLABLE}, {"bool": NULLABLE}
FUNCTIONS = ["equal", "count", "sum", "random", "gt", "add", "rank"]


def read(table, *emit, names=("a", "b"), types=(I64, I64)):
    fields = {
        "baseSchema": {"names": names, "struct": {"types": types}},
        "namedTable": {"names": [table]},
    }
    return {"read": fields | (picking(*emit) if emit else {})}


def picking(*columns):
    return {"common": {"emit": {"outputMapping": columns}}}


def field(n, steps=0, inner=None):
    root = {"outerReference": {"stepsOut": steps}} if steps else {"rootReference": {}}
    child = {} if inner is None else {"child": {"structField": {"field": inner}}}
    return {"selection": {"directReference": {"structField": {"field": n, **child}}, **root}}


def number(n):
    return {"literal": {"i64": n}}


def function(name, *arguments, type=I64, **more):
    given = [each if "enum" in each else {"value": each} for each in arguments]
    anchor = FUNCTIONS.index(name) + 1 if name in FUNCTIONS else 99
    return {"functionReference": anchor, "arguments": given, "outputType": type, **more}


def call(name, *arguments, type=BOOL, **more):
    return {"scalarFunction": function(name, *arguments, type=type, **more)}


def project(input, *expressions, width=2):
    emit = picking(*range(width, width + len(expressions)))
    return {"project": {"input": input, "expressions": expressions, **emit}}


def sort_key(expression, way="DESC_NULLS_LAST"):
    return {"expr": expression, "direction": f"SORT_DIRECTION_{way}"}


def plan(relation, other="other", names=None, trees=(), urn="", producer=""):
    declared = [*enumerate(FUNCTIONS, 1), (99, other)]
    message = {
        "version": {"minorNumber": 85, "producer": producer},
        "extensionUrns": [{"extensionUrnAnchor": 1, "urn": urn}] * bool(urn),
        "extensions": [
            {
                "extensionFunction": {
                    "functionAnchor": n,
                    "name": name,
                    "extensionUrnReference": int(n == 99),
                }
            }
            for n, name in declared
        ],
        "relations": [
            *[{"rel": each} for each in trees],
            {"root": {"input": relation, "names": names}},
        ],
    }
    return substrait.from_plan(message)


def rows(module, engine=ENGINE):
    return list(zip(*[c.to_pylist() for c in engine.execute(module).columns], strict=True))


def bag(relation, **options):
    return sorted(rows(plan(relation, **options)), key=repr)


def join(kind, left, right, relation="join", **more):
    condition = {"expression": call("equal", field(0), field(1))} if relation == "join" else {}
    return {
        relation: {"left": left, "right": right, "type": f"JOIN_TYPE_{kind}", **condition, **more}
    }


@pytest.mark.parametrize(
    ("kind", "right", "expected"),
    [
        ("INNER", "u", [(1, 1)] * 2),
        ("OUTER", "u", [(1, 1), (1, 1), (2, None), (None, 3), (None, None), (None, None)]),
        ("LEFT", "u", [(1, 1), (1, 1), (2, None), (None, None)]),
        ("RIGHT", "u", [(1, 1), (1, 1), (None, 3), (None, None)]),
        ("LEFT_SEMI", "u", [(1,), (1,)]),
        ("LEFT_ANTI", "u", [(2,), (None,)]),
        ("RIGHT_SEMI", "u", [(1,)]),
        ("RIGHT_ANTI", "u", [(3,), (None,)]),
        ("LEFT_SINGLE", "u", [(1, 1), (1, 1), (2, None), (None, None)]),
        ("LEFT_MARK", "u", [(1, True), (1, True), (2, None), (None, None)]),
        ("RIGHT_MARK", "u", [(1, True), (3, None), (None, None)]),
    ],
)
def test_joins(kind, right, expected):
    assert bag(join(kind, read("t", 0), read(right, 0))) == expected


def test_a_mark_is_false_without_nulls():
    assert bag(join("LEFT_MARK", read("u", 0), read("w", 0))) == [
        (1, True),
        (3, False),
        (None, None),
    ]


def test_a_single_join_fails_on_a_second_partner():
    with pytest.raises(irkit.Error, match="several partners"):
        bag(join("RIGHT_SINGLE", read("t", 0), read("u", 0)))


@pytest.mark.parametrize(
    ("comparison", "count"), [("EQ", 2), ("IS_NOT_DISTINCT_FROM", 3), ("MIGHT_EQUAL", 8)]
)
def test_join_keys(comparison, count):
    key = field(0)["selection"]
    keys = [
        {
            "left": key,
            "right": key,
            "comparison": {"simple": f"SIMPLE_COMPARISON_TYPE_{comparison}"},
        }
    ]
    assert len(bag(join("INNER", read("t"), read("u"), "hashJoin", keys=keys))) == count


def test_a_filter_after_an_outer_join():
    after = call("gt", field(0), number(1))
    assert bag(join("LEFT", read("t", 0), read("u", 0), postJoinFilter=after)) == [(2, None)]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("MINUS_PRIMARY", []),
        ("MINUS_PRIMARY_ALL", []),
        ("MINUS_MULTISET", [2, None]),
        ("INTERSECTION_PRIMARY", [1, 2, None]),
        ("INTERSECTION_MULTISET", [1]),
        ("INTERSECTION_MULTISET_ALL", [1]),
        ("UNION_DISTINCT", [1, 2, 3, None]),
        ("UNION_ALL", [1, 1, 1, 1, 2, 2, 3, None, None]),
    ],
)
def test_set_operations_of_three(kind, expected):
    inputs = [read(name, 0) for name in "tuw"]
    assert bag({"set": {"op": f"SET_OP_{kind}", "inputs": inputs}}) == [(x,) for x in expected]


def measure(name, *arguments):
    return {"measure": function(name, *arguments, phase="AGGREGATION_PHASE_INITIAL_TO_RESULT")}


def test_grouping_sets_are_numbered_as_declared():
    sets = [{"expressionReferences": each} for each in ([1], [], [0], [])]
    fields = {"input": read("w"), "groupingExpressions": [field(1), field(1)], "groupings": sets}
    assert bag({"aggregate": fields | {"measures": [measure("count")]}}) == [
        (0, None, 2, 2),
        (None, 0, 2, 0),
        (None, None, 2, 1),
        (None, None, 2, 3),
    ]


def test_an_aggregate_of_outer_columns_stays_in_its_subquery():
    total = {"aggregate": {"input": read("u"), "measures": [measure("sum", field(0, 1))]}}
    assert bag(project(read("w"), {"subquery": {"scalar": {"input": total}}})) == [(3,), (6,)]


def test_order_is_kept_past_the_columns_that_gave_it():
    keys = [sort_key(call("add", field(1), number(1), type=I64))]
    shifted = project({"sort": {"input": read("t"), "sorts": keys}}, field(0))
    limited = {"fetch": {"input": shifted, "offsetExpr": number(1), "countExpr": number(2)}}
    assert rows(plan(limited)) == [(2,), (1,)]
    assert "ORDER BY limit_1.key_1 DESC" in substrait.to_sql(plan(limited))


def test_a_window_without_bounds_is_the_whole_partition():
    window = function("sum", field(1), sorts=[sort_key(field(1))])
    assert bag(project(read("t"), {"windowFunction": window})) == [(26,)] * 4


def test_top_n_with_ties_and_expand():
    keys = [sort_key(field(0), "ASC_NULLS_LAST")]
    top = {
        "topN": {
            "input": read("t"),
            "sorts": keys,
            "count": number(1),
            "mode": "FETCH_MODE_WITH_TIES",
        }
    }
    assert bag(top) == [(1, 5), (1, 6)]
    fields = [{"switchingField": {"duplicates": [field(0), number(9)]}}]
    expanded = {"expand": {"input": read("w"), "fields": fields}}
    assert bag(expanded) == [(1, 0, 0), (2, 0, 0), (9, 0, 1), (9, 0, 1)]


def test_a_random_step_is_computed_once():
    noise = project(read("t"), call("random", type={"fp64": {}}))
    again = {"reference": {"subtreeOrdinal": 0}}
    assert bag({"set": {"op": "SET_OP_MINUS_PRIMARY", "inputs": [again] * 2}}, trees=[noise]) == []
    noise["project"] |= picking(2, 2)
    assert all(a == b for a, b in bag(noise))


def test_structs_pair_their_fields_by_position():
    struct = {"struct": {"types": [I64, I64], **NULLABLE}}
    tables = {
        "x": pa.table({"p": [{"i": 1, "j": 2}, None]}),
        "y": pa.table({"p": [{"j": 3, "i": 4}]}),
    }
    reads = [
        read(t, names=["p", *names], types=[struct]) for t, names in [("x", "ij"), ("y", "ji")]
    ]
    both, engine = {"set": {"op": "SET_OP_UNION_ALL", "inputs": reads}}, substrait.engine(tables)
    assert rows(plan(both, names=["p", "m", "n"]), engine) == [
        ({"m": 1, "n": 2},),
        (None,),
        ({"m": 3, "n": 4},),
    ]
    assert rows(plan(project(both, field(0, inner=1), width=1)), engine) == [(2,), (None,), (4,)]


NAMES = st.sampled_from(
    ["a", "A", "", "scan_1", "select", "a\0b", 'x"; --', "it's", "a\nb", "é", "a.b"]
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    NAMES, st.lists(NAMES, min_size=2, max_size=2), st.lists(NAMES, min_size=3, max_size=3), NAMES
)
def test_names_and_literals_stay_text(table, columns, names, text):
    data = pa.table([[1], [2]], names=columns)
    copy = project(read(table, names=columns), field(1), field(0), {"literal": {"string": text}})
    module = plan(copy, names=names)
    result = substrait.execute(module, {table: data})
    assert result.equals(pa.table([[2], [1], [text]], names=names))
    if re.fullmatch(r"[^\0\n]+", table):
        database = duckdb.connect()
        stored = [n if re.fullmatch(r"[^\0\n]+", n) else "odd" for n in columns]
        database.from_arrow(data.rename_columns(stored)).create(identifier(table))
        assert database.sql(substrait.to_sql(module)).fetchall() == [(2, 1, text)]


def test_every_keyword_is_quoted():
    query = "select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'"
    assert all(identifier(word) != word for [word] in duckdb.sql(query).fetchall())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"other": "getenv"}, "no SQL for the scalar function 'getenv'"),
        ({"other": "abs", "urn": "extension:acme:own"}, "'abs' of the extension"),
    ],
)
def test_a_refusal_is_located_and_spares_the_other_operators(options, message):
    module = plan(project(read("t"), call("other", field(0), type=I64)), **options)
    with pytest.raises(irkit.Error, match=rf"(?s){message}.*project.expressions\[0\]"):
        substrait.to_sql(module)
    assert substrait.explain(module, TABLES).count("[4 rows]") == 1


def test_the_database_reaches_nothing_else(tmp_path):
    (file := tmp_path / "secret.csv").write_text("a,b\n1,2\n")
    with pytest.raises(irkit.Error, match="which is missing"):
        bag(read(str(file)))
    for query in f"FROM '{file}'", "FROM TABLES", "SET enable_external_access = true":
        with pytest.raises(duckdb.Error):
            ENGINE._database.cursor().execute(query)


def test_a_long_chain():
    lines = ['%v0 = named_table @t as ["a", "b"] : rel<si64?, si64?>']
    lines += [f"%v{n + 1} = fetch 9 from %v{n} : rel<si64?, si64?>" for n in range(1200)]
    body = "\n".join([*lines, "yield %v1200 : rel<si64?, si64?>"])
    module = irkit.parse(f'substrait.plan {{ relation as ["a", "b"] {{ {body} }} }}')
    assert substrait.to_sql(module).count("LIMIT 9") == 1200
    [middle] = [op for op in module.walk() if isinstance(op, ops.Fetch)][150:151]
    assert ENGINE.sample(middle).row_count == 4


@pytest.mark.parametrize("suffix", [".json", ".mlir"])
def test_the_command(suffix, tmp_path, capsys):
    module = plan(
        {"filter": {"input": read("t"), "condition": call("gt", field(0), number(1))}},
        names=["x", "b"],
    )
    irkit.save(module, path := tmp_path / f"plan{suffix}")
    assert translate(["--substrait-to-sql", str(path)]) == 0
    assert capsys.readouterr().out == (
        "WITH scan_1 AS (\n  SELECT a, b\n  FROM t\n),\n"
        "filter_1 AS (\n  SELECT *\n  FROM scan_1\n  WHERE a > 1\n)\n"
        "SELECT a AS x, b\nFROM filter_1;\n"
    )


def value_of(name, *arguments, type, **more):
    expression = call(name, *arguments, type=type, **more)
    return rows(plan(project(read("w"), expression), other=name))[0][0]


def test_moments_at_the_edges():
    last = {"literal": {"precisionTimestamp": {"precision": 9, "value": -1}}}
    assert value_of("extract", {"enum": "YEAR"}, last, type=I64) == 1969
    assert value_of("extract", {"enum": "MONTH"}, {"enum": "ZERO"}, last, type=I64) == 11
    noon = {"literal": {"precisionTimestampTz": {"precision": 0, "value": 12 * 3600}}}
    assert (
        value_of("extract", {"enum": "HOUR"}, noon, {"literal": {"string": "Asia/Tokyo"}}, type=I64)
        == 21
    )
    days = [{"literal": {"date": n}} for n in (-800_000, 3_000_000)]
    result = ENGINE.execute(plan(project(read("w"), *days, last)))
    assert [
        c.cast(t)[0].as_py() for c, t in zip(result, ["int32", "int32", "int64"], strict=True)
    ] == [-800_000, 3_000_000, -1]


# The spec's own test cases, as far as their arguments are plain.

CASE = re.compile(r"(\w+)\((.*)\) *(?:\[(.*)\])? *= *(.+)")
VALUE = re.compile(
    r"\s*('(?:[^'\\]|\\')*'|[-+\w.]+)::(\w+)\??(?:<(\d+)(?:, *(\d+))?>)?\??\s*(?:,|$)"
)
KINDS = {"str": "string", "bool": "boolean", "dec": "decimal"}


def spec_value(text, kind, precision, scale):
    """As a literal, a type and a Python value."""
    if kind == "enum":
        return {"enum": text}, None, None
    size = {"precision": int(precision or 38), "scale": int(scale or 0)} if kind == "dec" else {}
    type = {"bool" if kind == "bool" else KINDS.get(kind, kind): NULLABLE | size}
    if text.lower() == "null":
        return {"literal": {"null": type}}, type, None
    text = text.removeprefix("'").removesuffix("'").replace("\\'", "'")
    readers = {
        "str": str,
        "bool": lambda x: x.lower() == "true",
        "dec": Decimal,
        "date": datetime.date.fromisoformat,
    }
    given = value = readers.get(kind, float if kind.startswith("fp") else int)(text)
    if kind == "dec":
        digits = int(format(value, f".{size['scale']}f").replace(".", ""))
        given = {
            "value": base64.b64encode(digits.to_bytes(16, "little", signed=True)).decode(),
            **size,
        }
    elif kind == "date":
        given = (value - datetime.date(1970, 1, 1)).days
    elif kind.startswith("fp") and not math.isfinite(value):
        given = str(value).replace("inf", "Infinity").replace("nan", "NaN")
    return {"literal": {KINDS.get(kind, kind): given}}, type, value


def spec_cases():
    plain = {"i8", "i16", "i32", "i64", "fp32", "fp64", "str", "bool", "dec", "date", "enum"}
    for folder in files("substrait_extensions.testcases").iterdir():
        for file in folder.iterdir() if folder.is_dir() and "unsigned" not in folder.name else ():
            text = file.read_text() if file.name.endswith(".test") else ""
            for line in text.splitlines() if "SUBSTRAIT_SCALAR_TEST" in text else ():
                if (case := CASE.fullmatch(line.partition(" #")[0].strip())) and not VALUE.sub(
                    "", case[2]
                ):
                    values = [*VALUE.findall(case[2]), *VALUE.findall(case[4])]
                    if not VALUE.sub("", case[4]) and {each[1] for each in values} <= plain:
                        yield line, case[1], values, case[3]


def spec_outcome(name, values, options):
    *arguments, (_, type, expected) = [spec_value(*each) for each in values]
    pairs = [each.strip().split(":") for each in options.split(",")] if options else []
    chosen = [{"name": key, "preference": [value.strip()]} for key, value in pairs]
    try:
        found = value_of(name, *[each[0] for each in arguments], type=type, options=chosen)
    except irkit.Error as error:
        return "refused" if "cannot be written as SQL" in str(error) else str(error)
    if isinstance(found, float) and isinstance(expected, float):
        found = expected if math.isclose(found, expected, rel_tol=1e-5, abs_tol=1e-12) else found
    return "same" if repr(found) == repr(expected) or found == expected else f"gave {found!r}"


def test_the_specs_cases_of_scalar_functions():
    # These expect a shift by 16, a null for the NaN that they ask for, and the base first.
    mistaken = "shift_left(301989888::i64, 8", "sqrt(-", "logb("
    cases = [case for case in sorted(spec_cases()) if not case[0].startswith(mistaken)]
    cases = cases[::4]
    outcomes = {line: spec_outcome(*case) for line, *case in cases}
    assert {line: each for line, each in outcomes.items() if each not in ("same", "refused")} == {}
    assert list(outcomes.values()).count("same") > 150
