"""`from_sql` and `execute`, against DuckDB running the original SQL."""

import datetime

import pyarrow as pa
import pytest

import irkit
from irkit import substrait
from sql_queries import PASSES, Trial, make_query, make_tables

TABLES = make_tables(1)
TRIAL = Trial(TABLES)


@pytest.mark.parametrize("seed", range(24))
def test_random_queries(seed):
    options = {"optimize": seed % 3 > 0, "passes": PASSES * (seed % 2)}
    assert TRIAL.outcome(*make_query(seed), **options) == "same"


@pytest.mark.parametrize(
    "query",
    [
        "select a from t where a not in (select a from u)",
        "select a from t where exists (select 1 from u where u.a = t.a) is not true",
        "select a from t where not exists (select 1 from u where u.a = t.a) or k",
        "select (a, b) in (select a, b from u) from t",
        "select (select sum(t.a + u.b) from u where u.b < t.b) from t",
        "select a, (select count(*) from u where u.a > t.a) from t group by a",
        "select a from t where exists (select 1 from u join t z on z.a = t.a and z.b = u.b)",
        "select a, x from t, lateral (select distinct b x from u where u.a > t.a) l",
        "select a, x from t, lateral (select rank() over (order by b) x from u where u.a > t.a) l",
        "select a from t except all select b from u",
        "select null from t intersect all select d from u",
        "select count(distinct a) filter (where k) over (partition by b) from t",
        "select sum(a) over (order by f range between 0.5 preceding and current row) from t",
        "select sum(a) over w from t window w as (order by b groups 1 preceding)",
        "select * from t full join (select a, b as other from u) using (a)",
        "select * from (select a, k from t) natural left join (select a, s from u)",
        "select a from t semi join u using (a)",
        "select t.a, n from t left join lateral (select count(*) n from u where u.a = t.a) on n > 0",
        "select distinct on (k) k, a from t where a not in (select 9) order by k, a",
        "select a + 1 as x from t where x not in (select 2) qualify rank() over (order by x) = 1",
        "select k is not distinct from true and a > 1 from t",
        "select case a when b then 1 when 2 then 2 end, case a when 2 then 'x' end from t",
        "select case when k then 1 else f end * 2 from t",
        "select cast(2.7 as int), cast(f as int) from t",
        "select * from (values (1, 'a'), (2.5, null)) v(x, y) where x not in (select 7)",
        "select p from t where a not in (select 1) union all select p from u",
        "select a, grouping(a), count(*) from t group by grouping sets ((a), (a), ())",
        "select s like '%\\%' escape '\\', substring(s, 0, 2), lpad(s, 4, 'x') from t",
    ],
)
@pytest.mark.parametrize("optimize", [True, False])
def test_what_datafusion_loses(query, optimize):
    assert TRIAL.outcome(query, optimize=optimize) == "same"


@pytest.mark.parametrize(
    "query",
    [
        "select a / b, a // 2, m / 3, 7 / 2, a ^ 2, log(2, b) from t",
        "select a from t where a * 0.1 = 0.3 and 0.1 + 0.2 = 0.3",
        "select f * 1e20 > 1.5, coalesce(f / 3, m), 1_000 from t",
        "select cast(2.5 as int), cast(1.005 as decimal(5, 2)), try_cast('1.5' as int)",
        "select a from t where cast(m as int) = 1",
        "select a from t where try_cast(a * 100 as tinyint) > 3",
        "select avg(m / 3), avg(m), median(b), ceil(0.5), round(9.5) from t",
        "select a, rank() over (order by a desc) from t",
        "select b as a from t order by a + 1, 1 limit 2",
        "select d + interval 5 hour, d + interval 1 month, d + b, d - 1, year(d) from t",
        "select d from t where cast(d as timestamp) < date '9999-12-31'",
        "select 'a\\b' like 'a\\b', s like s || '\\', substr(s, a - 2), upper('ß'), a || 0.5 from t",
        "select a isnull, k = a in (1, 2) from t",
        "select a, b, count(*) from t group by a, t.a, b",
        "select percentile_cont(0.3) within group (order by a desc) from t",
        "select case when k then a else '3' end, if(k, m, '1.5'), case when k then 1 else '3' end from t",
        "select round(m, 1) || '' from t",
        "select exp(f::float) * 1e5, sign(f / 0 * 0), b::utinyint, 'a'::blob from t",
        "select array_agg(a) from (select a from t order by a desc)",
        "with c as (select a from t order by a desc) select * from c limit 2",
    ],
)
@pytest.mark.parametrize("optimize", [True, False])
def test_sql_means_what_it_does_in_duckdb(query, optimize):
    assert TRIAL.outcome(query, optimize=optimize) == "same"


@pytest.mark.parametrize(
    "condition",
    [
        "zoned < '2020-03-01'",
        "zoned > timestamptz '2020-03-01 00:00:00+09'",
        "plain < '2020-03-01 00:00:00+09'",
        "plain < '9999-12-31' and zoned < '9999-12-31' and zoned < date '9999-12-31'",
    ],
)
def test_times_are_read_in_utc(condition):
    evening = [datetime.datetime(2020, 2, 29, 23)]
    zoned = pa.array(evening, pa.timestamp("us", "Asia/Tokyo"))
    tables = {"t": pa.table({"plain": evening, "zoned": zoned})}
    plan = substrait.from_sql(f"select plain from t where {condition}", tables)
    assert substrait.execute(plan, tables).num_rows == 1


@pytest.mark.parametrize(
    "query", ["select max(small), max(big), min(big) + 1 from t", "select big // 2 from t"]
)
def test_unsigned_columns(query):
    columns = {
        "small": pa.array([255, 1], pa.uint8()),
        "big": pa.array([2**64 - 1, 1], pa.uint64()),
    }
    assert Trial({"t": pa.table(columns)}).outcome(query) == "same"


def test_a_query_that_irkit_plans_is_optimized_by_its_passes():
    query = "select t.a / 2 from t, u where t.a = u.a"
    plans = [substrait.from_sql(query, TABLES, optimize=each) for each in (True, False)]
    assert ["Cross" in substrait.explain(plan) for plan in plans] == [False, True]


def test_ignore_nulls_after_the_call():
    tables = {"t": pa.table({"a": [1, None, 3], "n": [1, 2, 3]})}
    query = (
        "select lag(a) ignore nulls over (order by n), ') ignore nulls over' x from t order by n"
    )
    rows = substrait.execute(substrait.from_sql(query, tables), tables)
    assert [c.to_pylist() for c in rows.columns] == [[None, 1, 1], [") ignore nulls over"] * 3]


def test_a_plain_query_stays_optimized():
    query = "select a from t where exists (select 1 from u where u.a = t.a) and k"
    assert "Semi join" in substrait.explain(substrait.from_sql(query, TABLES))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("with recursive r as (select 1 x union all select x from r) select * from r", "RECURSIVE"),
        ("select sum(a) over (order by b rows 1 preceding exclude ties) from t", "EXCLUDE"),
        ("select array_agg(a) filter (where k) over () from t", "FILTER on the window function"),
        ("select first_value(a order by b) ignore nulls from t", "IGNORE NULLS"),
        ("with c as (select random() r) select * from c x, c y", "random and is read twice"),
        ("select * from range(3)", "TABLE FUNCTION"),
        ("select * from t tablesample 50 percent", "sample"),
        ("select count(*) from t positional join u", "POSITIONAL JOIN"),
        ("select concat([a], [b]) from t", "concat of lists"),
        ("select a from t prewhere a > 1", "PREWHERE"),
        ("select k, count(*) from t group by k with rollup", "WITH ROLLUP"),
        ("select arg_max(a, b) from t", "the function arg_max"),
        ("select (select sum(t.a) from u) from t", "outer query's columns"),
        ("select a from t where a not in (select z from u)", "no column 'z'"),
        ("select b from t where a not in (select 1) group by a", "'b' must be in GROUP BY"),
    ],
)
def test_a_refusal_names_the_construct(query, message):
    with pytest.raises(irkit.Error, match=message):
        substrait.from_sql(query, TABLES)


def test_a_long_chain_of_conditions():
    query = "select a from t where " + " or ".join(f"a + b = {n}" for n in range(4, 104))
    plan = substrait.from_sql(query, TABLES)
    assert substrait.to_bytes(plan)
    assert TRIAL.outcome(query) == "same"


def test_a_long_chain_of_with_queries():
    steps = [f"c{n + 1} as (select a + 1 as a from c{n} where a >= {n})" for n in range(40)]
    query = f"with c0 as (select a from t), {', '.join(steps)} select a from c40"
    assert 'producer "irkit' in str(substrait.from_sql(query, TABLES))
    assert TRIAL.outcome(query) == "same"


def doublings(count):
    steps = [f"c{n + 1} as (select a from c{n} union select a from c{n})" for n in range(count)]
    return f"with c0 as (select a from t), {', '.join(steps)} select a from c{count}"


def test_with_queries_that_double():
    assert TRIAL.outcome(doublings(7)) == "same"
    with pytest.raises(irkit.Error, match="read too often"):
        substrait.from_sql(doublings(30), TABLES)
