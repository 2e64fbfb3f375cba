"""The passes on plans keep the rows, as DataFusion computes them, and do their jobs."""

import json
from collections import Counter
from decimal import Decimal
from unittest import mock

import pyarrow as pa
import pytest
from google.protobuf import json_format
from hypothesis import given, settings
from hypothesis import strategies as st
from substrait.plan_pb2 import Plan

import irkit
from irkit import substrait
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import long_moves
from irkit.formats.substrait import export_plan
from irkit.formats.substrait.planning.session import Session

PRUNE, PUSH = "substrait-prune-columns", "substrait-push-down-filters"
UPGRADE, DEDUPLICATE = "substrait-upgrade", "substrait-emit-deduplication"
PIPELINES = PRUNE, PUSH, UPGRADE, DEDUPLICATE, ",".join([UPGRADE, DEDUPLICATE, PUSH, PRUNE])

ENGINE = substrait.engine(
    {
        "t": pa.table({"a": [0, 1, 1, 2, 3, None, 1], "b": [2, 0, 1, None, 3, 1, 0], "c": [1, 2, 3, 0, None, 2, 2]}),
        "u": pa.table({"a": [1, 2, 2, None, 4], "b": [0, 3, None, 1, 1], "c": [2, 2, 0, 1, 3]}),
        "v": pa.table({"f": [0.0, -0.0, 1.5], "d": [Decimal("1.25")] * 3, "s": ["x", "y", None]}),
    }
)  # fmt: skip


def rows(module):
    table = ENGINE.execute(irkit.parse(str(module)))
    return table.column_names, Counter(zip(*[c.to_pylist() for c in table], strict=True))


def check_rows_are_kept(module):
    expected = rows(module)
    for pipeline in PIPELINES:
        assert rows(irkit.apply(module, pipeline)) == expected, pipeline


def after(query, pipeline):
    module = ENGINE.plan(query, optimize=False)
    check_rows_are_kept(module)
    return irkit.apply(module, pipeline)


def below_filters(module):
    """For each filter, the relation that it has got down to."""
    below = [op.input.op for op in module.walk() if isinstance(op, ops.Filter)]
    return " ".join(
        op.table.root if isinstance(op, ops.NamedTable) else op.name[10:] for op in below
    )


@pytest.mark.parametrize(
    ("query", "stops"),
    [
        ("select * from (select a + b as x from t order by c) where x > 2", "t"),
        ("select t.a from t, u where t.a = u.a and t.b > 0 and u.b < 3", "t u"),
        ("select t.a, u.b from t left join u on t.a = u.a where t.b > 0 and u.b is null", "t join"),
        ("select t.a, u.b from t right join u on t.a = u.a where t.b is null and u.b > 0", "u join"),
        ("select t.a, u.b from t full join u on t.a = u.a and t.c > 1 where t.b > 0", "join"),
        ("select t.a, u.b from t left join u on t.a = u.a and t.b > 0 and u.b > 0", "u"),
        ("select t.a from t left anti join u on t.a = u.a and t.b > 0 and u.b > 0", "u"),
        ("select t.a from t left semi join u on t.a = u.a and t.b > 0 and u.b > 0", "t u"),
        ("select a, sum(b) from t group by a having a > 0 and sum(b) > 1", "t aggregate"),
        ("select count(*) from t having 1 = 0", "aggregate"),
        ("select a, count(*) from t group by rollup(a) having a is null", "aggregate"),
        ("select f, count(*) from v group by f having f > 0", "aggregate"),
        ("select * from (select a, b from t order by a, b limit 3) where a > 0", "fetch"),
        ("select * from (select a, b, sum(c) over (partition by a) s from t) where a > 0 and b > 0", "t project"),
        ("select * from (select a from t union all select b from u) where a > 1", "t u"),
        ("select * from (select a, b from t where b <> 0) where a / (b + 1) > 0", "t filter"),
        ("select t.a from t join u on t.b = u.a where t.a / (t.b + 1) > 0", "join"),
        ("select a from (select a, random() as r from t) where r < 2 and a > 0", "t project"),
        ("select t.a from t, u where t.a < 2 + random() * 0", "cross"),
        ("select t.a from t, u where t.a > 0 and t.b in (select c from u)", "t join"),
    ],
)  # fmt: skip
def test_how_far_filters_get(query, stops):
    assert sorted(below_filters(after(query, PUSH)).split()) == sorted(stops.split())


@pytest.mark.parametrize(
    ("query", "read"),
    [
        ("select a from t where c > 1", "ac"),
        ("select count(*) from t", "a"),
        ("select x from (select b + 1 as x, a * c as y from t)", "b"),
        ("select n from (select a, sum(b) s, max(c) n from t group by a)", "ac"),
        ("select u.c from t join u on t.b = u.a", "b ac"),
        ("select t.c from t left semi join u on t.a = u.b", "ac b"),
        ("select b from (select * from t union all select * from u)", "b b"),
        ("select b from (select * from t union select * from u)", "abc abc"),
        ("select a from (select a, rank() over (order by b) r from t)", "a"),
        ("select a from (select * from t order by c, a limit 2)", "ac"),
        ("select a from t where b in (select c from u)", "ab c"),
    ],
)
def test_which_columns_are_read(query, read):
    reads = [op for op in after(query, PRUNE).walk() if isinstance(op, ops.Read)]
    assert " ".join("".join(column.name for column in op.columns()) for op in reads) == read


def test_steps_are_named_and_valid():
    query = "select t.c, t.c as d from t, u where t.a = u.a and t.b > 0 and u.b < 3 limit 9"
    trace = irkit.trace(ENGINE.plan(query, optimize=False), PIPELINES[-1])
    steps = [step for run in trace.passes for step in run.rewrites]
    assert {"declare_by_urn", "merge_into_join", "narrow_read"} <= {step.pattern for step in steps}
    for step in steps:
        step.module.verify()


COLUMNS = st.sampled_from("abc")


def values(columns):
    plain = st.one_of(columns, columns, st.sampled_from("012"))
    shapes = st.sampled_from(["{}", "{}", "{}", "({} + {})", "coalesce({}, {})"])
    return st.builds(str.format, shapes, columns, plain)


def conditions(columns):
    tests = ["{} > {}", "{} <= {}", "{} <> {}", "{} is null", "({} = 1 or {} = 2)", "{} in (0, 2)"]
    term = st.builds(str.format, st.sampled_from(tests), values(columns), columns | st.just("1"))
    return st.lists(term, min_size=1, max_size=3).map(" and ".join)


@st.composite
def queries(draw, depth=3):
    """Each has the integer columns a, b and c, and gives the same rows in every run."""
    if depth == 0:
        return f"select * from {draw(st.sampled_from('tu'))}"
    x, y = (f"({draw(queries(d))}) {name}{depth}" for d, name in ((depth - 1, "x"), (0, "y")))
    kind = draw(st.sampled_from(["join", "project", "group", "set", "window", "limit", "in"]))
    p, q, r = (draw(values(COLUMNS)) for _ in range(3))
    key, other = draw(COLUMNS), draw(COLUMNS)
    if kind == "join":
        left, right = (COLUMNS.map(f"{name}{depth}.{{}}".format) for name in "xy")
        how = draw(st.sampled_from(["inner", "left", "right", "full", "semi", "anti"]))
        seen = left if how in ("semi", "anti") else left | right
        on = f"{draw(left)} = {draw(right)} and {draw(conditions(left | right))}"
        inner = (
            f"select {draw(seen)} a, {draw(seen)} b, {draw(seen)} c from {x} {how} join {y} on {on}"
        )
    elif kind == "set":
        inner = (
            f"select * from {x} {draw(st.sampled_from(['union all', 'union']))} select * from {y}"
        )
    else:
        inner = {
            "project": f"select {p} a, {q} b, {r} c from {x}",
            "group": f"select {key} a, sum({q}) b, count({r}) c from {x} group by 1",
            "window": f"select a, b, sum({p}) over (partition by {key}) c from {x}",
            "limit": f"select * from {x} order by a, b, c limit 4",
            "in": f"select * from {x} where {key} in (select {other} from {y})",
        }[kind]
    where = f"where {draw(conditions(COLUMNS))}" if draw(st.booleans()) else ""
    return f"select * from ({inner}) z{depth} {where}"


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(queries(), st.sampled_from(["*", "a", "c, b", "count(*)"]), st.booleans())
def test_random_queries_keep_their_rows(query, columns, optimize):
    check_rows_are_kept(ENGINE.plan(f"select {columns} from ({query}) q", optimize=optimize))


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(queries())
def test_terms_that_go_far_at_once_keep_the_rows(query):
    module = ENGINE.plan(f"select * from ({query}) q where a > 0 and b < 3", optimize=False)
    with mock.patch.object(long_moves, "FAR", 1):
        assert rows(irkit.apply(module, PUSH)) == rows(module)


@pytest.mark.parametrize("place", ["where", "on"])
def test_the_steps_through_a_chain_of_joins_grow_in_proportion(place):
    def steps(count):
        terms = [f"t{i if place == 'where' else 0}.b <> {i + 5}" for i in range(count)]
        query = "select t0.a from t t0"
        for i in range(1, count):
            query += f" join t t{i} on t{i}.a = t{i - 1}.c" + f" and {terms[i]}" * (place == "on")
        query += f" where {' and '.join(terms[:20])}" * (place == "where")
        trace = irkit.trace(ENGINE.plan(query, optimize=False), PUSH)
        assert set(below_filters(trace.result).split()) == {"t"}
        return len(trace.passes[0].rewrites)

    assert steps(60) < 1.3 * steps(40)


def upgraded(module):
    """The module, and the message that the official classes strictly read from its JSON."""
    module = irkit.apply(module, UPGRADE)
    message = json_format.Parse(export_plan(module, "json"), Plan())
    assert Plan.FromString(substrait.to_bytes(module)) == message
    assert str(irkit.apply(module, UPGRADE)) == str(module)
    for each in module, substrait.from_plan(message):
        assert not [w for w in substrait.warnings(each) if "signature" not in w.message]
    return module, message


def test_missing_types_are_those_that_datafusion_computes():
    query = "select sum(d), avg(d), avg(f), min(s), count(s), max(s) like 'x%' from v"
    module, _ = upgraded(Session({"v": ENGINE.tables["v"].schema}, optimize=True).plan(query))
    [tree] = [op for op in module.walk() if isinstance(op, ops.PlanRelation)]
    assert tree.root.type.short == "rel<decimal<13, 2>?, decimal<7, 6>?, f64?, string?, si64, si1?>"
    assert ENGINE.execute(module).schema.types[:2] == [pa.decimal128(13, 2), pa.decimal128(7, 6)]


def column(position):
    return {"directReference": {"structField": {"field": position}}, "rootReference": {}}


def old_plan(relation, names, **more):
    root = {"root": {"input": relation, "names": names}}
    return substrait.from_plan(
        json.dumps({"version": {"minorNumber": 42}, "relations": [root], **more})
    )


def read(table, *types):
    schema = {"names": list("abc"[: len(types)]), "struct": {"types": types}}
    return {"read": {"baseSchema": schema, "namedTable": {"names": [table]}}}


I64 = {"i64": {"nullability": "NULLABILITY_NULLABLE"}}


def test_upgrade_of_retired_fields():
    count = {"functionReference": 1, "args": [{"selection": column(1)}], "outputType": I64}
    groupings = [{"groupingExpressions": [{"selection": column(0)}]}]
    grouped = {
        "input": read("t", I64, I64),
        "groupings": groupings,
        "measures": [{"measure": count}],
    }
    module = old_plan(
        {"fetch": {"input": {"aggregate": grouped}, "offset": "0", "count": "9"}},
        ["key"],
        extensionUris=[{"extensionUriAnchor": 3, "uri": "/functions_aggregate_generic.yaml"}],
        extensions=[{"extensionFunction": {"extensionUriReference": 3, "functionAnchor": 1, "name": "count:any"}}],
    )  # fmt: skip
    module, message = upgraded(module)
    root = message.relations[0].root
    assert (root.names, root.input.fetch.count_expr.literal.i64) == (["key", "column"], 9)
    assert message.extension_urns[0].urn == "extension:io.substrait:functions_aggregate_generic"
    assert rows(module)[1] == Counter([(0, 1), (1, 3), (2, 0), (3, 1), (None, 1)])


def test_upgrade_of_retired_types():
    values = [{"timestamp": "5"}, {"intervalDayToSecond": {"days": 1, "microseconds": 7}}]
    table = read("t", {"timestamp": {}}, {"intervalDay": {}})
    del table["read"]["namedTable"]
    table["read"]["virtualTable"] = {"values": [{"fields": values}]}
    _, message = upgraded(old_plan(table, ["a", "b"]))
    [row] = message.relations[0].root.input.read.virtual_table.expressions
    stamp, interval = (
        row.fields[0].literal.precision_timestamp,
        row.fields[1].literal.interval_day_to_second,
    )
    assert (stamp.value, stamp.precision, interval.subseconds, interval.precision) == (5, 6, 7, 6)


def test_upgrade_of_retired_join_keys():
    sides = {"left": read("t", I64), "right": read("u", I64, I64), "type": "JOIN_TYPE_INNER"}
    join = {"hashJoin": sides | {"leftKeys": [column(0)], "rightKeys": [column(1)]}}
    _, message = upgraded(old_plan(join, ["a", "b", "c"]))
    [key] = message.relations[0].root.input.hash_join.keys
    assert [side.direct_reference.struct_field.field for side in (key.left, key.right)] == [0, 1]


def test_upgrade_of_a_project_that_replaces_columns():
    project = {"project": {"input": read("u", I64, I64), "expressions": [{"selection": column(1)}]}}
    module = old_plan(project, ["b"], version={"minorNumber": 53, "producer": "DuckDB"})
    new, message = upgraded(module)
    assert message.relations[0].root.input.project.common.emit.output_mapping == [2]
    assert rows(new) == rows(module) == (["b"], Counter([(0,), (3,), (None,), (1,), (1,)]))


def test_a_tall_stack_of_filters_merges_a_hundred_at_a_time():
    message = read("t", I64, I64)
    for _ in range(150):
        message = {"filter": {"input": message, "condition": {"literal": {"boolean": True}}}}
    plan = old_plan(message, ["a", "b"])
    assert below_filters(irkit.apply(plan, PUSH)) == "t filter"


def test_a_term_stops_growing_in_a_tall_stack_of_projections():
    query = "select a from t"
    for _ in range(20):
        query = f"select a + 1 as a from ({query})"
    assert below_filters(after(f"select a from ({query}) where a > 21", PUSH)) == "project"


def test_upgrade_gives_each_uri_one_urn():
    uris = [{"extensionUriAnchor": n, "uri": f"http://a.b/{n % 2}"} for n in (1, 2, 3)]
    functions = [
        {"extensionFunction": {"extensionUriReference": n, "functionAnchor": n, "name": f"f{n}"}}
        for n in (1, 2, 3)
    ]
    _, message = upgraded(old_plan(read("t", I64), ["a"], extensionUris=uris, extensions=functions))
    urns = {each.extension_urn_anchor: each.urn for each in message.extension_urns}
    assert urns == {1: "extension:a.b:1", 2: "extension:a.b:0"}
    assert [f.extension_function.extension_urn_reference for f in message.extensions] == [1, 2, 1]
