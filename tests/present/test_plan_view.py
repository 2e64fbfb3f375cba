"""A Substrait plan as a tree of operators: its text, lineage, diff and widget."""

import json

import numpy as np
import pyarrow as pa
import pytest
import traitlets
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import substrait
from irkit.present.plan import plan_tree
from irkit.present.plan.cells import cell_text
from irkit.present.plan.lineage import carriers, provenance
from irkit_widgets.plan.diff import PlanDiffView
from shop import REVENUE, TABLES
from support import TESTS

T = '%t = named_table @t as ["a", "b"] : rel<si32, si32>\n'
PAIR = "rel<si32, si32>"
ROW = "!substrait.struct<si32, si32>"


def plan(body, type=PAIR, names='["a", "b"]', before=""):
    """`%r` is the result."""
    return f"substrait.plan {{ {before} relation as {names} {{\n{body}\nyield %r : {type} }} }}"


def projecting(body, type="si32"):
    """A plan whose one column is `%x`, made from `%a` and `%b` with the functions below."""
    functions = ("add", "subtract", "multiply", "negate", "not", "and", "or", "lt", "is_null")
    declared = "".join(f'extension_function @{f} at @e["{f}:any"]\n' for f in functions)
    wide = f"rel<si32, si32, {type}>"
    relations = f"""{T} %p = project %t : {PAIR} -> {wide} {{
        ^bb0(%row: {ROW}):
          %a = field_reference %row[0] : {ROW}
          %b = field_reference %row[1] : {ROW}
          {body}
          yield %x : {type}
        }}
        %r = emit [2] from %p : {wide} -> rel<{type}>"""
    return plan(relations, f"rel<{type}>", '["x"]', f'extension_uri @e at "/e"\n{declared}')


def call(result, name, *arguments):
    types = ", ".join(["si32"] * len(arguments))
    return f"{result} = call @{name}({', '.join(arguments)}) : ({types}) -> si32\n"


def expression(text):
    line = substrait.explain(text, width=10**6).splitlines()[1]
    return line.removeprefix("Project  ").removesuffix(" AS x")


def query(sql, optimize=False):
    return substrait.from_sql(sql, TABLES, optimize=optimize)


def tree_text(module, tables=None):
    """Without the warnings that DataFusion's plans earn."""
    lines = substrait.explain(module, tables, width=200).splitlines()
    return "\n".join(line for line in lines if "warning: " not in line)


def test_a_query_can_be_read_off_the_tree():
    assert tree_text(query(REVENUE)).splitlines() == [
        "Result  country, revenue",
        "Sort  revenue DESC NULLS LAST",
        "Project  country, revenue",
        "Aggregate  GROUP BY country",
        "│          sum(price * (1 - discount)) AS revenue",
        "Filter  placed >= DATE '2025-01-01' AND country IS NOT NULL",
        "Join  ON customers.id = customer",
        "├─ Scan  customers (id, country, 1 unused)",
        "└─ Scan  orders (customer, placed, price, discount, 1 unused)",
    ]


@pytest.mark.parametrize(
    ("body", "sql"),
    [
        (call("%s", "subtract", "%a", "%b") + call("%x", "subtract", "%s", "%b"), "a - b - b"),
        (call("%s", "subtract", "%a", "%b") + call("%x", "subtract", "%a", "%s"), "a - (a - b)"),
        (call("%s", "add", "%a", "%b") + call("%x", "multiply", "%s", "%b"), "(a + b) * b"),
        (call("%s", "negate", "%a") + call("%x", "negate", "%s"), "-(-a)"),
        (
            call("%s", "or", "%a", "%b") + call("%x", "and", "%s", "%a", "%b"),
            "(a OR b) AND a AND b",
        ),
        (call("%s", "lt", "%a", "%b") + call("%x", "not", "%s"), "NOT (a < b)"),
        (call("%s", "lt", "%a", "%b") + call("%x", "is_null", "%s"), "(a < b) IS NULL"),
        (call("%x", "add", "%a"), "add(a)"),
        ("%x = cast %a or throw_exception : si32 to si32", "a::integer"),
        (
            "%c = in_list %a, %a, %b : (si32, si32, si32) -> si1\n"
            "%x = if_then %c, %a, %b : (si1, si32, si32) -> si32",
            "CASE WHEN a IN (a, b) THEN a ELSE b END",
        ),
    ],
)
def test_expressions(body, sql):
    assert expression(projecting(body)) == sql


@pytest.mark.parametrize(
    ("constant", "type", "sql"),
    [
        ("#substrait.date<10471>", "date", "DATE '1998-09-02'"),
        ("#substrait.date<2000000000>", "date", "DATE '5477784-01-06'"),
        ("#substrait.timestamp<-500000us>", "timestamp", "TIMESTAMP '1969-12-31 23:59:59.5'"),
        ("#substrait.time<3661000000us>", "time", "TIME '01:01:01'"),
        ("#substrait.interval_day_second<1d -2s>", "interval_ds", "INTERVAL '1 day -2 seconds'"),
        ('#substrait.decimal<"-0.05", P = 3, S = 2>', "decimal<3, 2>", "-0.05"),
        ("0.1 : f32", "f32", "0.1"),
        ("-1 : si1", "si1", "TRUE"),
        ('"it\'s\\0A\\1B\\FF" : !substrait.string', "string", r"'it''s\n\x1b\udcff'"),
        ('"\\00\\FF" : !substrait.binary', "binary", "X'00ff'"),
    ],
)
def test_literals(constant, type, sql):
    assert expression(projecting(f"%x = literal {constant}", type)) == sql


def test_shared_values_do_not_blow_up():
    body = "".join(call(f"%v{i + 1}", "add", f"%v{i}", f"%v{i}") for i in range(60))
    text = expression(projecting(call("%v0", "negate", "%a") + body + call("%x", "negate", "%v60")))
    assert text.endswith("…")
    assert len(text) < 5000


def test_an_expression_too_deep_to_write_is_an_error():
    body = "".join(call(f"%v{i + 1}", "negate", f"%v{i}") for i in range(5000))
    with pytest.raises(irkit.Error, match="nested too deeply"):
        expression(projecting(call("%v0", "negate", "%a") + body.replace("%v5000", "%x")))


def test_columns_that_are_written_count_as_used():
    body = f'{T} %r = write insert @u as ["a", "b"] of {PAIR} from %t {{output = "no_output"}}'
    text = substrait.explain(plan(f"{body} : {PAIR} -> rel<>", "rel<>", "[]"))
    assert text.splitlines() == ["Result", "Insert  u", "Scan  t (a, b)"]


def test_a_relation_used_twice_is_told_apart():
    wide = "rel<si32, si32, si32, si32>"
    body = f"{T} %c = cross %t x %t : {PAIR} x {PAIR}\n %r = emit [2, 1] from %c : {wide} -> {PAIR}"
    assert substrait.explain(plan(body)).splitlines() == [
        "Result  t#2.a, t#1.b",
        "Cross join  KEEP t#2.a, t#1.b",
        "├─ Scan  t#1 (b, 1 unused)",
        "└─ Scan  t#2 (a, 1 unused)",
    ]
    semi = f"{T} %r = join right_semi %t, %t : {PAIR}, {PAIR} -> {PAIR}"
    assert substrait.explain(plan(semi)).startswith("Result  t#2.a, t#2.b\nRight semi join")


def test_a_subquery_hangs_from_its_user_and_sees_its_row():
    body = f"""{T} %r = filter %t : {PAIR} {{
        ^bb0(%outer: {ROW}):
          %e = set_predicate exists : () -> si1 {{
            %u = named_table @t as ["a", "b"] : {PAIR} filter {{
            ^bb0(%inner: {ROW}):
              %x = field_reference %inner[0] : {ROW}
              %y = field_reference %outer[1] : {ROW}
              %in = in_list %x, %y : (si32, si32) -> si1
              yield %in : si1
            }}
            yield %u : {PAIR}
          }}
          yield %e : si1
        }}"""
    assert substrait.explain(plan(body)).splitlines() == [
        "Result  t#1.a, t#1.b",
        "Filter  EXISTS (subquery 1)",
        "├╌ subquery 1",
        "│  Scan  t#2 (a, 1 unused)",
        "│        WHERE t#2.a IN (t#1.b)",
        "Scan  t#1 (a, b)",
    ]


def test_a_project_that_replaces_columns_says_so():
    text = projecting(call("%x", "negate", "%b")).replace(
        "from %p :", "from %p {implied, nonconforming} :"
    )
    lines = substrait.explain(text).splitlines()
    assert lines[1] == "Project†  -b AS x"
    assert lines[3].startswith("warning: Project† replaces its input's columns")


def test_a_warning_is_under_its_operator():
    lines = substrait.explain(query("select sum(price) from orders")).splitlines()
    at = next(i for i, line in enumerate(lines) if line.startswith("Aggregate"))
    assert lines[at + 1].endswith(
        "warning: sum has no 'output_type' in the plan, only a derived one"
    )


def test_references_in_a_cycle_end():
    trees = [f"relation {{ %r = reference {i} : {PAIR}\n yield %r : {PAIR} }}" for i in (1, 0)]
    assert substrait.explain(f"substrait.plan {{ {' '.join(trees)} }}").count("Reference") == 2


def stored_sources(module, position):
    tree = plan_tree(module)
    column = tree.roots[0].columns[position]
    return str(provenance(column)), [each.table or each.name for each in carriers(tree, column)]


def test_lineage_follows_values_and_not_conditions():
    assert stored_sources(query(REVENUE), 1) == (
        "from orders.price, orders.discount",
        ["tree0", "Sort", "Project", "Aggregate", "Filter", "Join", "orders"],
    )


def test_lineage_goes_into_unions_and_subqueries():
    union = query("select id from customers union all select customer from orders")
    assert stored_sources(union, 0)[0] == "from customers.id, orders.customer"
    scalar = query("select id + (select max(customer) from orders) from customers")
    assert stored_sources(scalar, 0)[0] == "from customers.id, orders.customer"


def test_a_diff_pairs_operators():
    a, b = query(REVENUE), query(REVENUE.replace("2025-01", "2025-03") + " limit 2")
    comparison = irkit.diff(a, str(b))
    assert comparison.headline == "1 operator changed, 1 added"
    assert [line for line in repr(comparison).splitlines() if line[0] in "+-"] == [
        "+ Limit  2",
        "- Filter  placed >= DATE '2025-01-01' AND country IS NOT NULL",
        "+ Filter  placed >= DATE '2025-03-01' AND country IS NOT NULL",
    ]
    assert "+  Limit  2" in PlanDiffView(comparison).fallbacks()["text/plain"]
    assert not irkit.diff(a, a)


def test_a_diff_outlasts_an_edit():
    a, b = query(REVENUE), query(REVENUE + " limit 2")
    before, comparison = PlanDiffView(irkit.diff(a, b))._diff, irkit.diff(a, b)
    (plan,) = a.children()
    plan.producer = "edited"
    plan.children()[-1].erase()
    assert PlanDiffView(comparison)._diff == before


def test_a_filter_that_is_pushed_down_moves_and_the_join_stays():
    wide = "rel<si1, si32, si32>"
    body = f"""{T} %u = named_table @u as ["c"] : rel<si1>
        %both = cross %u x %t : rel<si1> x {PAIR}
        %r = filter %both : {wide} {{
        ^bb0(%row: !substrait.struct<si1, si32, si32>):
          %c = field_reference %row[0] : !substrait.struct<si1, si32, si32>
          yield %c : si1
        }}"""
    before = plan(body, wide, '["c", "a", "b"]')
    comparison = irkit.diff(before, irkit.apply(before, "substrait-push-down-filters"))
    moved = [
        line.strip("+- │├└─").split()[0]
        for line in repr(comparison).splitlines()[1:]
        if line[0] in "+-"
    ]
    assert moved == ["Filter", "Filter"]


def test_a_difference_that_the_tree_hides_is_shown_as_ir():
    a = plan(T.replace("%t", "%r"))
    comparison = irkit.diff(a, a.replace("si32", "si64"))
    assert comparison
    assert repr(comparison).startswith("The operators are the same, but the IR differs\n")
    assert "si64" in comparison._repr_mimebundle_()["text/plain"]


def test_a_plan_displays_as_its_tree_in_the_same_way_each_time():
    first, second = (query(REVENUE)._repr_mimebundle_() for _ in range(2))
    assert first["text/plain"] == substrait.explain(query(REVENUE))
    assert first["text/html"] == second["text/html"]


def test_names_stay_text():
    text = plan(f'%r = named_table @"<b>" as ["<i>", "\\1B[2J"] : {PAIR}')
    bundle = irkit.parse(text)._repr_mimebundle_()
    assert '"<b>" ("<i>", "\\x1b[2J")' in bundle["text/plain"]
    assert "<b>" not in bundle["text/html"]
    assert "<i>" not in bundle["text/html"]


def test_a_tree_that_would_be_huge_is_a_listing():
    unions = "".join(f"%v{i + 1} = set union_all %v{i}, %v{i} : {PAIR}\n" for i in range(50))
    module = irkit.parse(plan(T.replace("%t", "%v0") + unions.replace("%v50", "%r")))
    assert "set union_all" in module._repr_mimebundle_()["text/plain"]
    with pytest.raises(irkit.Error, match="more than 2,000 operators"):
        substrait.explain(module)


def test_what_is_no_plan_is_refused():
    with pytest.raises(irkit.Error, match=r"one 'substrait\.plan'"):
        substrait.view("func.func private @f()")


def shown_text(view):
    pages = view._shown["details"]["lines"]["pages"].values()
    return "\n".join("".join(text for _, text in row.spans) for page in pages for row in page)


def test_details_are_the_operators_own_and_outlast_an_edit():
    module = irkit.parse(projecting(call("%x", "negate", "%b")))
    view = substrait.view(module)
    module.children()[0].erase()
    view.select(1, "x")
    assert [field["type"] for field in view._shown["details"]["schema"]] == ["integer"]
    view.tab = "ir"
    assert "emit [2]" in shown_text(view)
    assert "named_table" not in shown_text(view)
    view.tab = "protobuf"
    message = json.loads(shown_text(view))["project"]
    assert message["common"] == {"emit": {"outputMapping": [2]}}
    assert message["input"] == {}
    with pytest.raises(traitlets.TraitError, match="from 0 to 2"):
        view.operator_index = 3
    with pytest.raises(ValueError, match="no column 'y'"):
        view.select(column="y")


def test_tables_give_counts_and_rows():
    view = substrait.view(query(REVENUE), TABLES)
    view.operator_index = 0
    assert [row[0] for row in view._shown["details"]["sample"]["cells"]] == (
        substrait.execute(query(REVENUE), TABLES)["country"].to_pylist()
    )
    lines = tree_text(query(REVENUE), TABLES).splitlines()
    assert lines[0].endswith("[3 rows]")
    assert lines[-1].endswith("[1,200 rows]")


def test_a_huge_cross_join_is_counted_without_running_it():
    tables = ", ".join(f"orders {name}" for name in "abcde")
    keys = " and ".join(f"a.id = {name}.id" for name in "bcde")
    lines = tree_text(query(f"select a.id from {tables} where {keys}"), TABLES).splitlines()
    assert lines[0].endswith("[1,200 rows]")
    assert any(line.endswith(f"[{1200**5:,} rows]") for line in lines)


def test_a_missing_table_costs_only_the_counts_above_it():
    text = substrait.explain(query(REVENUE), {"customers": TABLES["customers"]}, width=200)
    assert text.count(" rows]") == 1
    assert "no rows: the plan reads the table 'orders'" in text


@pytest.mark.parametrize("name", ["syntax", "emit-deduplication"])
def test_every_tab_of_every_operator_opens(name):
    parts = (TESTS / f"ir_files/substrait/{name}.mlir").read_text().split("// -----")
    plans = [op for part in parts for op in irkit.parse(part).walk() if op.name == "substrait.plan"]
    assert plans
    for view in map(substrait.view, plans):
        for view.tab in "schema", "ir", "protobuf", "sql":
            for operator in view.tree.operators:
                view.select(operator.index)
                assert view._shown["details"].keys() & {"schema", "lines", "problem"}


def sampled(sql, tables):
    view = substrait.view(substrait.from_sql(sql, tables), tables)
    view.select(0)
    return view._shown["details"]["sample"]["cells"]


FAR, NANO = pa.array([253402300800_000000], pa.timestamp("us")), pa.array([-1], pa.timestamp("ns"))


def test_cells_that_python_cannot_hold():
    table = pa.table({"far": FAR, "nano": NANO, "both": pa.StructArray.from_arrays([pa.ListArray.from_arrays([0, 1], NANO)], ["x"])})  # fmt: skip
    nano = "1969-12-31 23:59:59.999999999"
    assert sampled("select * from t", {"t": table}) == (
        ("10000-01-01 00:00:00", nano, f"{{x: [{nano}]}}"),
    )


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (pa.array([-719529], pa.date32()), "-0001-12-31"),
        (pa.array([2**31 - 1], pa.date32()), "infinity"),
        (pa.array([1], pa.timestamp("ns", "No/Where")), "1970-01-01 00:00:00.000000001+00"),
        (pa.array([86400 * 10**6], pa.time64("us")), "24:00:00"),
        (pa.array([-(2**62)], pa.duration("s")), "-1281023894007607:45:04"),
        (pa.array([(1, -2, 1)], pa.month_day_nano_interval()), "1 month -2 days 00:00:00.000000001"),
        (pa.array([b"\xff"]).view(pa.string()), "b'\\xff'"),
        (pa.StructArray.from_arrays([pa.array(["it's"]), pa.nulls(1)], ["x", "x"]), "{x: 'it''s', x: NULL}"),
        (pa.MapArray.from_arrays([0, 1], [1], FAR), "{1: 10000-01-01 00:00:00}"),
        (FAR.dictionary_encode(), "10000-01-01 00:00:00"),
        (pa.LargeListArray.from_arrays([0, 10**9], pa.nulls(10**9)), "[" + "NULL, " * 9 + "NULL,…"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_cell(array, text):
    assert cell_text(array[0]) == text


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(-(2**62), 2**62))
def test_a_timestamp_is_the_one_that_numpy_sees(ticks):
    text = cell_text(pa.array([ticks], pa.timestamp("us"))[0])
    assert np.datetime64(text, "us").astype("int64") == ticks


def lineage_of(module, name):
    view = substrait.view(module)
    view.select(None, name)
    return str(provenance(view.column))


@pytest.mark.parametrize(
    ("expression", "sources"),
    [
        ("sum(price) over (partition by customer order by placed)", "orders.price"),
        ("sum(price) filter (where discount > 0)", "orders.price"),
        ("array_agg(price order by placed)", "orders.price"),
        ("rank() over (order by placed)", "no column of a table"),
    ],
)
def test_lineage_leaves_out_what_only_picks_rows(expression, sources):
    assert lineage_of(query(f"select {expression} as x from orders"), "x") == f"from {sources}"


def test_made_up_names_are_none_of_the_users():
    sql = "select o1.price - o2.price as x from orders o2 join orders o1 on o1.customer = o2.id"
    assert lineage_of(query(sql), "x") == "from orders#1.price, orders#2.price"
    sql = "select random_1 - random_2 from (select random() random_2, random() random_1)"
    assert 'random_4 - random_3 AS "random_1 - random_2"' in tree_text(query(sql))


def test_an_alias_in_a_hint_is_used():
    hint = '{carried = {read = {common = {hint = {alias = "mine"}}}}} :'
    module = plan(T.replace("%t", "%r").replace(":", hint))
    assert "Scan  t AS mine (a, b)" in substrait.explain(module)
    assert lineage_of(module, "mine.a") == "from mine.a (t)"


def sql_tab(view, name):
    view.tab = "sql"
    view.select(next(each.index for each in view.tree.operators if each.name == name))
    if problem := view._shown["details"].get("problem"):
        return problem
    rows = view._panes["sql"][1]
    return "\n".join(rows.lines), "\n".join(rows.lines[row] for row in rows.own)


def test_the_sql_tab_marks_the_operators_step():
    view = substrait.view(module := query(REVENUE))
    whole, step = sql_tab(view, "Aggregate")
    assert whole == substrait.to_sql(module)
    assert step.startswith("aggregate_1 AS (") and step.endswith("GROUP BY country\n),")
    assert whole.endswith(sql_tab(view, "Result")[1])


def test_a_refusal_is_at_its_operator():
    body = f'{T} %e = extension_single "" : !substrait.any<"my.Sample"> %t : {PAIR}\n%r = fetch 1 from %e : {PAIR}'
    view = substrait.view(plan(body), {"t": pa.table({"a": [1], "b": [2]})})
    nodes = [(node["rows"], "only its engine" in node["refusal"]) for node in view._plan["nodes"]]
    assert nodes == [("", False), ("", False), ("", True), ("1 row", False)]
    assert "only its engine" in sql_tab(view, "Limit")
    assert sql_tab(view, "Scan")[0].endswith("SELECT * FROM scan_1")


def test_a_function_is_described():
    view = substrait.view(query("select abs(id) + 1 from orders"))
    tokens = [token for token in view._plan["nodes"][1]["clauses"][0] if token.call]
    cards = [view._describe_call(token.call) for token in tokens]
    texts = [" ".join("".join(text for _, text in row.spans) for row in card) for card in cards]
    assert [token.text for token in tokens] == ["abs", " + "]
    assert texts[1].startswith("add(i64, i64) -> i64 Add two values.")
