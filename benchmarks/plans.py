"""Times Substrait plans: their import beside protobuf's own parse of the same JSON, and how
planning, rewriting, writing as SQL and running grow with a query.

`python benchmarks/plans.py [FOLDER...]`, for folders of `*.json` plans. Times are processor time.
"""

import argparse
import statistics
import time
from functools import partial
from pathlib import Path

import pyarrow
import reference
from google.protobuf import json_format
from timing import table

import irkit
from irkit import substrait
from irkit.formats.substrait.descriptors import message_class

TABLES = {"t": pyarrow.table({"a": range(100), "b": [n % 7 or None for n in range(100)]})}


def joins(n):
    """A product of tables, with all its conditions in one WHERE."""
    tables = ", ".join(f"t t{i}" for i in range(n + 1))
    terms = " and ".join(f"t{i}.a = t{i + 1}.a and t{i}.b > 1" for i in range(n))
    return f"select t0.a from {tables} where {terms}"


def columns(n):
    return f"select {', '.join(f'a + {i} as c{i}' for i in range(n))} from t"


def divisions(n):
    """Which irkit plans itself."""
    return columns(n).replace("+", "/")


def branches(n):
    return " union all ".join(f"select a from t where b > {i}" for i in range(n))


def steps(n):
    named = (f"s{i + 1} as (select a + 1 as a, b from s{i} where a > {i})" for i in range(n))
    return f"with s0 as (select * from t), {', '.join(named)} select a from s{n}"


QUERIES = {
    "joins": (joins, 48),
    "columns": (columns, 100),
    "columns that divide": (divisions, 100),
    "branches of a union": (branches, 30),
    "chained WITH queries": (steps, 20),
}


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def protobuf_load(path):
    return json_format.Parse(path.read_bytes(), message_class("Plan")())


def import_row(folder):
    """The best time of each. They take turns, so that both meet the same machine."""
    times = []
    for path in folder.glob("*.json"):
        loads = [partial(load, path) for load in (irkit.load, protobuf_load)]
        rounds = [list(map(seconds, loads)) for _ in range(9)]
        times.append([min(column) for column in zip(*rounds, strict=True)])
    ratios = [ours / theirs for ours, theirs in times]
    median = 1000 * statistics.median(ours for ours, _ in times)
    figures = median, statistics.median(ratios), max(ratios)
    return [f"{len(times)} of `{folder.name}`", *[f"{each:.1f}" for each in figures]]


def stages(query):
    """Seconds for each column of the table."""
    plan = substrait.from_sql(query, TABLES, optimize=False)
    push_down = partial(irkit.apply, plan, "substrait-push-down-filters")
    pushed = irkit.apply(push_down(), "substrait-prune-columns")
    return [
        seconds(partial(substrait.from_sql, query, TABLES, optimize=False)),
        seconds(partial(substrait.from_sql, query, TABLES)),
        seconds(push_down),
        seconds(partial(substrait.to_sql, pushed)),
        seconds(partial(substrait.execute, pushed, TABLES)),
    ]


def growth_rows():
    stages(joins(2)), stages(divisions(2))  # to warm up
    for noun, (query, small) in QUERIES.items():
        for size in small, 10 * small:
            yield [f"{size:,} {noun}", *[f"{1000 * each:,.0f}" for each in stages(query(size))]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=reference.plan_folders())
    for folder in (folders := parser.parse_args().folders):
        if not any(folder.glob("*.json")):
            parser.error(f"there is no *.json file in {folder}")
    table(["JSON plans", "Load, ms", "Times protobuf's parse", "At most"], map(import_row, folders))
    header = ["Query", "`from_sql`, ms", "Optimised", "Push down filters", "`to_sql`", "`execute`"]
    table(header, growth_rows())


if __name__ == "__main__":
    main()
