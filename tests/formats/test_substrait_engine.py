"""Making and running plans on tables."""

import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import irkit
from irkit import substrait
from irkit.dialects import substrait as ops

PETS = pa.table({"name": ["Ada", "Bo", "Cy", "Di"], "legs": [4, 2, 4, None]})
TABLES = {"pets": PETS}


def plan(body, names='"a"'):
    return f"substrait.plan version 0 : 85 : 0 {{ relation as [{names}] {{\n{body}\n}} }}"


def reading(read, type="rel<si64?>"):
    return plan(f"%t = {read} : {type}\nyield %t : {type}")


@pytest.mark.parametrize("form", ["arrow", "pandas", "file", "text path", "folder"])
def test_each_form_of_table(form, tmp_path):
    pq.write_table(PETS, file := tmp_path / "pets.parquet")
    forms = {"arrow": PETS, "pandas": pd.DataFrame(PETS.to_pydict()), "folder": tmp_path}
    tables = {"pets": (forms | {"file": file, "text path": str(file)})[form]}
    module = substrait.from_sql("select name from pets where legs = 4 order by 1 desc", tables)
    assert substrait.execute(str(module), tables).to_pydict() == {"name": ["Cy", "Ada"]}


def test_empty_table_with_an_odd_name():
    tables = {'My "Pets".v2': PETS.slice(0, 0)}
    module = substrait.from_sql('select count(*) as n from "My ""Pets"".v2"', tables)
    assert substrait.execute(module, tables).to_pydict() == {"n": [0]}


def test_reads_are_fitted_to_the_table():
    read = (
        'named_table @db::@PETS as ["LEGS", "NAME"] {nonconforming} : rel<f64?, unknown> select [0]'
    )
    rows = substrait.execute(plan(f"%t = {read} -> rel<f64?>\nyield %t : rel<f64?>"), TABLES)
    assert rows.equals(pa.table({"a": [4.0, 2.0, 4.0, None]}))


@pytest.mark.parametrize("is_virtual", [False, True])
def test_a_read_filters_and_projects(is_virtual):
    row, records = "struct<si1?, si64?>", [(0, 5), (-1, 7)]
    written = "".join(
        f"%k{n} = literal {keep} : si1 as si1?\n%n{n} = literal {n} : si64 as si64?\n"
        f"%r{n} = nested struct %k{n}, %n{n} : (si1?, si64?) -> {row}\n"
        for keep, n in records
    )
    source, rows = "virtual_table", f"rows {{ {written} yield %r5, %r7 : {row}, {row} }}"
    source, rows = (source, rows) if is_virtual else ("named_table @t", "")
    text = plan(f"""
        %t = {source} as ["keep", "n"] : rel<si1?, si64?> select [1] -> rel<si64?> {rows} filter {{
        ^bb0(%row: !substrait.{row}):
          %keep = field_reference %row[0] : !substrait.{row}
          yield %keep : si1?
        }}
        yield %t : rel<si64?>""")
    tables = {"t": pa.table({"keep": [False, True], "n": [5, 7]})}
    assert substrait.execute(text, tables).to_pydict() == {"a": [7]}


def test_samples_of_each_relation():
    engine = substrait.engine(TABLES)
    query = "select name from pets where legs > 2 order by name limit 1"
    module = engine.plan(query, optimize=False)
    before = str(module)
    samples = {
        op.name: engine.sample(op, 2) for op in module.walk() if isinstance(op, ops.Relation)
    }
    counts = {name.removeprefix("substrait."): each.row_count for name, each in samples.items()}
    assert counts == {"named_table": 4, "filter": 2, "project": 2, "emit": 2, "sort": 2, "fetch": 1}
    assert samples["substrait.named_table"].rows.equals(PETS.slice(0, 2))
    assert str(module) == before


def test_no_sample_with_outer_references():
    module = irkit.parse(
        plan("""
        %t = named_table @flags as ["a"] : rel<si1?>
        %f = filter %t : rel<si1?> {
        ^bb0(%outer: !substrait.struct<si1?>):
          %any = set_predicate exists : () -> si1 {
            %u = named_table @flags as ["a"] : rel<si1?>
            %g = filter %u : rel<si1?> {
            ^bb0(%inner: !substrait.struct<si1?>):
              %a = field_reference %outer[0] : !substrait.struct<si1?>
              yield %a : si1?
            }
            %h = fetch 1 from %g : rel<si1?>
            yield %h : rel<si1?>
          }
          yield %any : si1
        }
        yield %f : rel<si1?>""")
    )
    engine = substrait.engine({"flags": pa.table({"a": [True, False]})})
    [subquery] = [op for op in module.walk() if isinstance(op, ops.Subquery)]
    read, filter, fetch = map(engine.sample, subquery.children()[:3])
    assert (read.row_count, filter, fetch) == (2, None, None)


def test_grouping_sets_laid_out_by_the_spec():
    query = "select legs, count(*) as n from pets where legs > 0 group by rollup(legs)"
    module = substrait.from_sql(query, TABLES)
    [tree] = [op for op in module.walk() if isinstance(op, ops.PlanRelation)]
    [aggregate] = [op for op in module.walk() if isinstance(op, ops.Aggregate)]
    for op in reversed(tree.children()[tree.children().index(aggregate) + 1 :]):
        op.erase()
    aggregate.set_number, aggregate.nonconforming = None, True
    aggregate.retype()
    emit = tree.body.entry.insert(ops.Emit.of(aggregate.result, [0, 1]))
    tree.body.entry.insert(ops.Yield([emit.result]))
    assert sorted(substrait.execute(module, TABLES)["n"].to_pylist()) == [1, 2, 3]
    emit.mapping = [0, 2]
    emit.retype()
    assert sorted(substrait.execute(module, TABLES)["n"].to_pylist()) == [0, 0, 1]


@pytest.mark.parametrize(
    "read",
    [
        'local_files [{parquet = {}, uri_file = "file://PATH"}] as ["legs"]',
        'iceberg_table {direct = {metadata_uri = "file://PATH"}} as ["legs"]',
        'unknown_table as ["legs"] {nonconforming, carried = {read = {local_files = {items = [{uri_file = "file://PATH"}]}}}}',
    ],
)
def test_a_plans_own_files_are_not_read(read, tmp_path):
    pq.write_table(PETS, file := tmp_path / "pets.parquet")
    with pytest.raises(irkit.Error, match="only queries the tables that you pass"):
        substrait.execute(reading(read.replace("PATH", str(file))), TABLES)


@pytest.mark.parametrize(
    "query",
    [
        "select * from 'FOLDER/pets.parquet'",
        "create external table t stored as parquet location 'FOLDER/pets.parquet'",
        "copy pets to 'FOLDER/copy.parquet'",
        "select nothing from pets",
    ],
)
def test_refused_sql(query, tmp_path):
    pq.write_table(PETS, file := tmp_path / "pets.parquet")
    with pytest.raises(irkit.Error, match="DataFusion cannot plan the query"):
        substrait.from_sql(query.replace("FOLDER", str(tmp_path)), TABLES)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("text", "tables", "message"),
    [
        (
            reading('named_table @pet as ["legs"]'),
            TABLES,
            "(?s)table 'pet', which is missing.*pets",
        ),
        (reading('named_table @pets as ["leg"]'), TABLES, "(?s)no column 'leg'.*legs"),
        (reading('named_table @pets as ["name"]'), TABLES, "DuckDB cannot run the plan"),
        (reading("extension_leaf"), TABLES, "2:6: error: .* cannot be written as SQL"),
        (reading("extension_leaf"), {"pets": "no-such.parquet"}, "there is no file"),
        (reading("extension_leaf"), {"pets": 3}, "cannot read the table 'pets'"),
    ],
)
def test_errors(text, tables, message):
    with pytest.raises(irkit.Error, match=message):
        substrait.execute(text, tables)


def test_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "datafusion", None)
    with pytest.raises(irkit.Error, match=r"pip install .datafusion"):
        substrait.from_sql("select 1", {})
