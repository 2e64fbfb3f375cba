"""Importing and exporting Substrait plans as producers write them."""

import json
import subprocess
import sys

import pytest

import irkit
from irkit import substrait
from irkit.cli.translate import main as translate
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.conformance import path_in_plan
from irkit.dialects.substrait.names import column_names, referenced_column

I64 = {"i64": {"nullability": "NULLABILITY_REQUIRED"}}
BOOL = {"bool": {"nullability": "NULLABILITY_REQUIRED"}}


def table(*names):
    struct = {"types": [I64] * len(names), "nullability": "NULLABILITY_REQUIRED"}
    return {
        "read": {
            "baseSchema": {"names": list(names), "struct": struct},
            "namedTable": {"names": ["t"]},
        }
    }


def column(index, **root):
    reference = {"structField": {"field": index} if index else {}}
    return {"selection": {"directReference": reference, **(root or {"rootReference": {}})}}


def call(*arguments, type=BOOL):
    return {"scalarFunction": {"outputType": type, "arguments": [{"value": a} for a in arguments]}}


def project(input, *expressions):
    return {"project": {"input": input, "expressions": list(expressions)}}


def plan(rel, names, minor=53, producer="test", function="equal"):
    return {
        "extensionUris": [{"extensionUriAnchor": 1, "uri": "/f.yaml"}],
        "extensions": [{"extensionFunction": {"extensionUriReference": 1, "name": function}}],
        "relations": [{"root": {"input": rel, "names": names}}],
        "version": {"minorNumber": minor, "producer": producer},
    }


def root(module):
    return module.children()[0].relations[0].root


def find(module, cls):
    return [op for op in module.walk() if isinstance(op, cls)]


@pytest.fixture
def exported(tmp_path):
    """A module's JSON after a trip through text, without each `"common": {"direct": {}}`."""

    def export(module):
        irkit.save(str(module), tmp_path / "out.json")
        text = (tmp_path / "out.json").read_text(encoding="utf-8")
        return json.loads(
            text, object_hook=lambda d: {k: v for k, v in d.items() if v != {"direct": {}}}
        )

    return export


SIMPLE = plan({"fetch": {"input": table("a", "b"), "offset": "0", "count": "10"}}, ["é", "y"])


@pytest.mark.parametrize("suffix", [".json", ".pb", ".textpb", ".JSON", ".mlir"])
def test_files_keep_retired_fields(suffix, tmp_path, exported):
    irkit.save(substrait.from_plan(SIMPLE), tmp_path / f"plan{suffix}")
    assert exported(irkit.load(tmp_path / f"plan{suffix}")) == SIMPLE


def test_from_plan_takes_what_producers_give():
    from substrait.plan_pb2 import Plan

    module = substrait.from_plan(SIMPLE)
    data, text = substrait.to_bytes(module), json.dumps(SIMPLE)
    for given in data, Plan.FromString(data), text, b"\n" + text.encode():
        assert str(substrait.from_plan(given)) == str(module)
    with pytest.raises(TypeError, match="expected a Substrait plan"):
        substrait.from_plan(3)


def test_importing_irkit_loads_no_protobuf():
    code = "import sys, irkit.substrait, irkit.dialects.substrait; sys.exit('google.protobuf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_locations_give_the_file_and_the_path():
    [read] = find(substrait.from_plan(SIMPLE, name="q.json"), ops.NamedTable)
    assert path_in_plan(read) == "relations[0].root.input.fetch.input.read"
    assert read.location.file_position().file == "q.json"


@pytest.mark.parametrize(("minor", "name"), [(53, "JOIN_TYPE_SEMI"), (54, "JOIN_TYPE_LEFT_SEMI")])
def test_enums_are_spelled_as_the_version_does(minor, name, exported):
    join = {"join": {"left": table("a"), "right": table("b"), "type": "JOIN_TYPE_SEMI"}}
    written = exported(substrait.from_plan(plan(join, ["a"], minor)))
    assert written["relations"][0]["root"]["input"]["join"]["type"] == name


@pytest.mark.parametrize(("minor", "count"), [(62, 0), (63, ops.ALL)])
def test_an_absent_count_means_what_it_did_in_that_version(minor, count, exported):
    given = plan({"fetch": {"input": table("a")}}, ["a"], minor)
    module = substrait.from_plan(given)
    assert root(module).op.count == count
    assert exported(module) == given


@pytest.mark.parametrize(
    ("rel", "names", "cls", "message"),
    [
        (table("a", "b"), ["a"], ops.PlanRelation, "not enough field names"),
        ({"read": {"baseSchema": {"names": ["a"]}, "namedTable": {"names": ["t"]}}}, ["a"], ops.Read, "without a valid type"),
        (project(table("a"), {"scalarFunction": {}}), ["a", "b"], ops.Call, "no valid 'output_type'"),
        (project(table("a"), {"scalarFunction": {"functionReference": 9, "outputType": I64}}), ["a", "b"], ops.Call, "@extension_function.9"),
        (project(table("a"), column(5)), ["a", "b"], ops.FieldReference, "5 is not a valid index"),
        ({"filter": {"input": table("a"), "condition": column(0)}}, ["a"], ops.Filter, "yielding 'si1'"),
    ],
)  # fmt: skip
def test_a_broken_plan_warns_but_unmarked_text_fails(rel, names, cls, message, exported):
    module = substrait.from_plan(given := plan(rel, names), name="q.json")
    [warning], [op] = substrait.warnings(module), find(module, cls)
    assert (warning.severity, warning.file) == ("warning", "q.json") and message in warning.message
    assert exported(module) == given
    assert substrait.warnings(str(module))[0].line is not None
    op.nonconforming = False
    assert message in " ".join(error.message for error in irkit.diagnose(str(module)))


REPLACING = project(project(table("a", "b", "c"), column(2), column(1)), column(0))


def test_a_project_that_replaces_is_read_as_meant(exported):
    module = substrait.from_plan(given := plan(REPLACING, ["x"], producer="DuckDB"))
    assert column_names(root(module)) == ["c"]
    assert ["replace" in warning.message for warning in substrait.warnings(module)] == [True] * 2
    assert exported(module) == given


def test_after_a_pass_every_mapping_is_written_out():
    computed = project(REPLACING, column(0), call(column(0)))
    module = substrait.from_plan(plan(computed, ["x", "y"], producer="datafusion"))
    again = substrait.from_plan(
        substrait.to_bytes(irkit.apply(module, "substrait-emit-deduplication"))
    )
    assert column_names(root(again)) == ["c", None] and not substrait.warnings(again)


@pytest.mark.parametrize("producer", ["test", "DuckDB"])
def test_otherwise_a_project_appends(producer):
    module = substrait.from_plan(plan(REPLACING, list("uvwxyz"), producer=producer))
    assert column_names(root(module)) == list("abccba")


@pytest.mark.parametrize(
    ("producer", "minor", "columns"),
    [("test", 85, ["a", "a", None, "grouping_set"]), ("datafusion", 85, ["a", "grouping_set", None]), ("datafusion", 51, ["a", "a", None])],
)  # fmt: skip
def test_grouping_sets_have_the_columns_that_the_producer_meant(producer, minor, columns, exported):
    sets = [{"expressionReferences": [0]}, {"expressionReferences": [1]}]
    fields = {
        "groupingExpressions": [column(0)] * 2,
        "groupings": sets,
        "measures": [{"measure": {"outputType": I64}}],
    }
    given = plan(
        {"aggregate": {"input": table("a"), **fields}},
        list("wxyz"[: len(columns)]),
        minor,
        producer,
    )
    module = substrait.from_plan(given)
    assert column_names(root(module)) == columns and exported(module) == given
    assert len(substrait.warnings(module)) == (producer != "test")


def test_an_outer_reference_uses_the_outer_row(exported):
    inner = {
        "filter": {
            "input": table("x"),
            "condition": call(column(0), column(1, outerReference={"stepsOut": 1})),
        }
    }
    exists = {"subquery": {"setPredicate": {"predicateOp": "PREDICATE_OP_EXISTS", "tuples": inner}}}
    module = substrait.from_plan(
        given := plan({"filter": {"input": table("a", "b"), "condition": exists}}, ["a", "b"])
    )
    read = [referenced_column(op.result) for op in find(module, ops.FieldReference)]
    assert [column_names(c.source)[c.position] for c in read] == ["x", "b"]
    assert exported(module) == given and not substrait.warnings(module)


@pytest.mark.parametrize(
    ("kind", "type"),
    [("LEFT", "si64, si64?"), ("OUTER", "si64?, si64?"), ("LEFT_SINGLE", "si64, si64?"), ("RIGHT_ANTI", "si64"), ("LEFT_MARK", "si64, si1?")],
)  # fmt: skip
def test_joins_have_the_columns_of_the_spec(kind, type):
    join = {"join": {"left": table("a"), "right": table("b"), "type": f"JOIN_TYPE_{kind}"}}
    assert root(substrait.from_plan(plan(join, []))).type.short == f"rel<{type}>"


def test_a_reference_may_come_before_its_tree():
    given = plan({"reference": {"subtreeOrdinal": 1}}, ["x"])
    given["relations"].append({"rel": table("a")})
    module = substrait.from_plan(given)
    assert column_names(root(module)) == ["a"] and not substrait.warnings(module)


def test_details_of_an_unknown_type_stay_json(exported):
    detail = {"@type": "example.com/my.Range", "stop": 3}
    module = substrait.from_plan(given := plan({"extensionLeaf": {"detail": detail}}, ["a"]))
    assert exported(module) == given
    with pytest.raises(irkit.Error, match="save the plan as JSON"):
        substrait.to_bytes(module)


def test_fields_of_a_later_spec_survive_in_binary(tmp_path):
    data = substrait.to_bytes(substrait.from_plan(SIMPLE)) + b"\xf8\x06\x2a"
    module = irkit.parse(str(substrait.from_plan(data)))
    assert substrait.to_bytes(module) == data
    with pytest.raises(irkit.Error, match="only binary keeps them"):
        irkit.save(module, tmp_path / "plan.json")


@pytest.mark.parametrize("suffix", [".json", ".pb", ".textpb"])
def test_nesting_goes_beyond_the_limit_of_protobuf(suffix, tmp_path):
    def stack(height):
        lines = [f"%{i + 1} = fetch 1 from %{i} : rel<si32>" for i in range(height)]
        return f'substrait.plan {{ relation {{ %0 = named_table @t as ["a"] : rel<si32> {" ".join(lines)} yield %{height} : rel<si32> }} }}'

    irkit.save(stack(100), path := tmp_path / f"plan{suffix}")
    assert len(find(irkit.load(path), ops.Fetch)) == 100
    with pytest.raises(irkit.Error, match="nested too deeply"):
        irkit.save(stack(600), path)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", json.dumps(SIMPLE)[:90].encode(), "truncated"),
        ("a.json", b'{"cells": []}', 'not a Substrait plan.*"cells"'),
        ("a.json", b"[1]", "not a Substrait plan"),
        ("a.json", b"", "empty"),
        ("a.json", "{\u201crelations\u201d: []}".encode(), "LEFT DOUBLE QUOTATION MARK"),
        ("a.json", '{\n\xa0"relations": []}'.encode(), "NO-BREAK SPACE"),
        ("a.json", rb'{"relations": [{"root": "\ud800"}]}', "surrogate"),
        ("a.json", b'{"version": {"minorNumber": 1e999}}', "not a Substrait plan"),
        ("a.pb", '{"relations": []}'.encode("utf-16"), "JSON"),
        ("a.textpb", b"relations { rel { set { op: 9999999999 } } }", "out of range"),
        ("a.textpb", b'{"relations": []}', "JSON"),
        ("a.textpb", "relations {}".encode("utf-16"), "not UTF-8"),
        ("a.json", b'{"a":' * 100_000, "nested too deeply"),
        ("a.pb", b"\x1a\x20\x12\x1e", "truncated"),
        ("a.pb", b"\x89PNG\r\n\x1a\n", "not a Substrait plan"),
        ("a.pb", b'{"relations": []}', "JSON"),
        ("a.textpb", b"relations { rel {", "truncated"),
        ("a.textpb", b"layer { name: 'conv' }", "not a Substrait plan"),
        (
            "a.textpb",
            b"relations { rel { " + b"sort { input { " * 600 + b"} } " * 601,
            "nested too deeply",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_its_cause(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(irkit.Error, match=message) as caught:
        irkit.load(tmp_path / name)
    assert name in str(caught.value)


def in_plan(body):
    return f'substrait.plan {{ relation {{\n%0 = named_table @t as ["a"] : rel<si32>\n{body} }} }}'


def test_an_emit_of_an_emit_is_not_exported():
    emits = "%1 = emit [0] from %0 : rel<si32> -> rel<si32>\n%2 = emit [0] from %1 : rel<si32> -> rel<si32>"
    with pytest.raises(irkit.Error, match=r":4:.*already has 'emit'"):
        substrait.to_bytes(in_plan(f"{emits}\nyield %2 : rel<si32>"))


def test_sharing_cannot_blow_the_export_up():
    doublings = "\n".join(f"%{i + 1} = set union_all %{i}, %{i} : rel<si32>" for i in range(60))
    with pytest.raises(irkit.Error, match="shared values"):
        substrait.to_bytes(in_plan(f"{doublings}\nyield %60 : rel<si32>"))


@pytest.mark.parametrize("encoding", ["text", "binary", "json", "pretty-json"])
def test_translate_goes_both_ways(encoding, tmp_path):
    source, middle, end = (tmp_path / name for name in "abc")
    source.write_text(f"{substrait.from_plan(SIMPLE)}\n")
    flag = f"-substrait-protobuf-format={encoding}"
    assert translate(["-substrait-to-protobuf", flag, str(source), "-o", str(middle)]) == 0
    assert translate(["-protobuf-to-substrait", flag, str(middle), "-o", str(end)]) == 0
    assert end.read_text() == source.read_text()


def test_translate_takes_the_encoding_from_the_suffix(tmp_path):
    given, text, written = (str(tmp_path / name) for name in ("a.JSON", "a.mlir", "b.pb"))
    irkit.save(module := substrait.from_plan(SIMPLE), given)
    assert translate(["--protobuf-to-substrait", given, "-o", text]) == 0
    assert translate(["--substrait-to-protobuf", text, "-o", written]) == 0
    assert str(irkit.load(written)) == str(module)


@pytest.mark.parametrize(("minor", "field"), [(58, "values"), (59, "expressions")])
def test_rows_are_written_as_the_version_does(minor, field, exported):
    row = {"fields": [{"literal": {"i64": "1"}}]}
    read = {"baseSchema": table("a")["read"]["baseSchema"], "virtualTable": {"expressions": [row]}}
    module = substrait.from_plan(plan({"read": read}, ["a"], minor))
    root(module).op.encoding = None
    assert field in exported(module)["relations"][0]["root"]["input"]["read"]["virtualTable"]


def objects_in(tree):
    if isinstance(tree, dict):
        yield tree
    for inner in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
        yield from objects_in(inner)


def test_json_of_a_later_spec_is_carried_wherever_it_is(exported):
    rel = {"filter": {"input": table("a"), "condition": call(column(0), {"literal": {"i64": "1"}})}}
    given = json.loads(json.dumps(plan(rel, ["a"])))
    plain = substrait.to_bytes(substrait.from_plan(given))
    for place in list(objects_in(given)):
        place["novelty"] = {"é": [1.5, None]}
        module = substrait.from_plan(given)
        [warning] = substrait.warnings(module)
        assert "'novelty'" in warning.message and exported(module) == given
        with pytest.raises(irkit.Error, match=r"'novelty'.*only JSON keeps them"):
            substrait.to_bytes(module)
        assert substrait.to_bytes(irkit.apply(module, "substrait-drop-newer-fields")) == plain
        del place["novelty"]


def test_a_later_field_leaves_its_relation_without_sql_unless_it_is_a_hint():
    condition = {"literal": {"boolean": True}}
    filter = {"input": table("a"), "condition": condition, "common": {"hint": {"novelty": 1}}}
    assert "WHERE" in substrait.to_sql(substrait.from_plan(plan({"filter": filter}, ["a"])))
    for place in condition, filter:
        place["novelty"] = 1
        with pytest.raises(irkit.Error, match=r"(?s)newer than irkit.*input\.filter"):
            substrait.to_sql(substrait.from_plan(plan({"filter": filter}, ["a"])))
        del place["novelty"]


def test_a_later_case_of_an_enum_is_carried(exported):
    join = {"left": table("a"), "right": table("b"), "type": "JOIN_TYPE_AS_OF"}
    module = substrait.from_plan(given := plan({"join": join}, ["a", "b"]))
    assert "'type'" in substrait.warnings(module)[0].message and exported(module) == given


@pytest.mark.parametrize(
    ("op", "type"),
    [
        ("INTERSECTION_MULTISET", "rel<si64, si64, si64, si64?>"),
        ("INTERSECTION_MULTISET_ALL", "rel<si64, si64, si64, si64?>"),
        ("INTERSECTION_PRIMARY", "rel<si64, si64, si64?, si64?>"),
        ("MINUS_PRIMARY", "rel<si64, si64?, si64?, si64?>"),
        ("UNION_ALL", "rel<si64?, si64?, si64?, si64?>"),
    ],
)
def test_which_columns_of_a_set_operation_are_nullable(op, type):
    inputs = [table(*"abcd") for _ in range(3)]
    for input, pattern in zip(inputs, [".???", "?.??", "?..?"], strict=True):
        kinds = [
            {"i64": {"nullability": "NULLABILITY_NULLABLE"}} if c == "?" else I64 for c in pattern
        ]
        input["read"]["baseSchema"]["struct"]["types"] = kinds
    given = plan({"set": {"op": f"SET_OP_{op}", "inputs": inputs}}, list("abcd"))
    assert root(substrait.from_plan(given)).type.short == type


def test_a_grouping_that_some_set_lacks_is_nullable():
    aggregate = {
        "input": table("a", "b"),
        "groupingExpressions": [column(0), column(1)],
        "groupings": [{"expressionReferences": [0, 1]}, {"expressionReferences": [0, 0]}],
    }
    module = substrait.from_plan(plan({"aggregate": aggregate}, list("abn"), 85))
    assert root(module).type.short == "rel<si64, si64?, si32>"
