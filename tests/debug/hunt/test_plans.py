"""Blame and reduce on Substrait plans."""

import pyarrow as pa
import pytest

import irkit
import planted
from irkit import substrait
from irkit.dialects import substrait as ops

TABLES = {
    "t": pa.table({"a": [1, 2, 2, None, 5], "n": [1, 2, 3, 4, 5], "s": list("vwxyz")}),
    "u": pa.table({"b": [1, None, 2], "f": [0.1, 0.2, 0.3]}),
}
PASSES = "substrait-push-down-filters,substrait-prune-columns"
QUERY = """
    select s, upper(s) as big, sum(n * 2) as total, max(x.f) as most
    from t left join u on a = b join u x on x.b <= n
    where n > 0 and s <> 'q' group by s having count(*) > 0 order by total, s limit 4"""


def plan(query):
    return substrait.from_sql(query, TABLES, optimize=False)


def inner_for_left(op: ops.Join, rewriter):
    """left join -> inner join"""
    if op.kind == "left":
        op.kind = "inner"


def drop_sort(op: ops.Sort, rewriter):
    """sort x -> x"""
    return op.input


def drop_filter(op: ops.Filter, rewriter):
    """filter x -> x"""
    return op.input


def blamed(query, pattern, pipeline="canonicalize"):
    with planted.pattern(pattern):
        return irkit.blame(plan(query), pipeline, tables=TABLES)


def test_right_passes_are_cleared():
    assert irkit.blame(plan(QUERY), PASSES, tables=TABLES) is None


def test_the_rewrite_that_changes_the_rows():
    found = blamed(
        "select a, b from t left join u on a = b", inner_for_left, PASSES + ",canonicalize"
    )
    assert (found.kind, found.pass_name, found.pattern) == (
        "result",
        "canonicalize",
        "inner_for_left",
    )
    assert list(found.differences) == [
        ("rows", "5", "3"),
        ("(5, NULL)", "1 time", "0 times"),
        ("(NULL, NULL)", "1 time", "0 times"),
    ]
    assert "inner_for_left in canonicalize changes the result" in repr(found)


@pytest.mark.parametrize(
    ("query", "where"),
    [
        ("select n from t order by n desc", "row 1"),
        ("select n from t order by n", "order of the rows"),
        ("select n from t order by n > 0", None),
    ],
)
def test_order_counts_as_far_as_the_plan_gives_it(query, where):
    found = blamed(query, drop_sort)
    assert (found and found.differences[0].where) == where


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("select n from t limit 2", "'substrait.fetch' op keeps only some"),
        ("select n from t order by a limit 2", "'substrait.fetch' op keeps only some"),
        ("select n, row_number() over (order by a) from t", "order of tied rows"),
        ("select array_agg(n) from t", "order of tied rows"),
        ("select n from t where random() < 0.5", "is random"),
        ("select now()", "reads the clock"),
    ],
)
def test_rows_that_the_plan_leaves_open(query, reason):
    found = irkit.blame(plan(query), PASSES, tables=TABLES)
    assert (found.kind, found.pass_name) == ("not checked", None)
    assert reason in found.summary


@pytest.mark.parametrize(
    "query",
    [
        "select n from t order by a limit 3",
        "select n from t limit 5",
        "select n, rank() over (order by a), lag(a) over (order by n) from t",
    ],
)
def test_ties_that_leave_nothing_open(query):
    assert irkit.blame(plan(query), PASSES, tables=TABLES) is None


def test_a_rewrite_that_makes_the_plan_fail():
    found = blamed("select 10 // (n - 1) from t where n > 1", drop_filter)
    assert found.pattern == "drop_filter"
    assert "Division by zero" in found.summary


def test_without_tables():
    assert "the table 't', which is missing" in irkit.blame(plan("select a from t"), PASSES).summary
    with pytest.raises(TypeError, match="tables="):
        irkit.blame(plan("select a from t"), PASSES, TABLES)


def test_the_smallest_plan_that_shows_it():
    with planted.pattern(inner_for_left):
        wrong = irkit.changes_result("cse,canonicalize", tables=TABLES)
        small = irkit.reduce(plan(QUERY), wrong, progress=False)
        assert wrong(small)
    relations = [type(op) for op in small.walk() if isinstance(op, ops.Relation)]
    assert [kind for kind in relations if kind is not ops.Emit] == [ops.NamedTable] * 2 + [ops.Join]
    assert substrait.from_plan(substrait.to_bytes(small))
    assert wrong.report.pipeline == "canonicalize"
    assert "On the tables that were given" in repr(wrong.report)


def test_reducing_by_ones_own_predicate():
    small = irkit.reduce(plan(QUERY), lambda m: "upper(" in substrait.to_sql(m), progress=False)
    assert len([op for op in small.walk() if isinstance(op, ops.Relation)]) <= 3
