"""Extension files: reading them, checking calls, deriving types, and what may be merged."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import substrait
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.extensions import library
from irkit.formats.substrait import export_plan

STANDARD, OWN = "extension:io.substrait:functions_", "extension:example.com:own"
FILE = f"""urn: {OWN}
types: [{{name: point}}]
scalar_functions:
  - name: twice
    description: Doubles a number. Déjà vu.
    impls:
      - args: [{{name: x, value: "decimal<P, S>"}}]
        options: {{rounding: {{values: [ON, OFF]}}}}
        return: |-
          wide = if P >= 37 and !(S = 0) then 38 else P + 1
          decimal<min(wide, 38), S>
  - name: randn
    impls: [{{deterministic: false, return: fp64}}]
  - name: origin
    impls: [{{return: u!point}}]
  - name: pack
    impls:
      - args: [{{value: any1}}]
        variadic: {{min: 1, max: 2}}
        return: list<any1>
  - name: strict
    impls: [{{args: [{{value: i32, constant: true}}], nullability: DISCRETE, return: "i8?"}}]
"""


@pytest.fixture
def own():
    yield (extension := substrait.add_extension(FILE))
    substrait.remove_extension(extension)


def with_call(urn, name, arguments, result, form="call @f({})", more=""):
    """A plan of one call. An argument is the type of a column, or a line that gives a value."""
    row = ", ".join(a for a in arguments if " " not in a.replace(", ", ""))
    count, lines, kinds = 0, [], []
    for i, argument in enumerate(arguments):
        if " " in argument.replace(", ", ""):
            lines.append(f"%a{i} = {argument}")
            kinds.append(argument.partition(" : ")[2] or "part")
        else:
            lines.append(f"%a{i} = field_reference %row[{count}] : !substrait.struct<{row}>")
            kinds.append(argument)
            count += 1
    call = form.format(", ".join(f"%a{i}" for i in range(len(arguments))))
    output = f"rel<{row}{', ' * bool(row)}{result}>"
    return f"""substrait.plan {{
      extension_urn @file at "{urn}"
      extension_function @f at @file["{name}"]
      extension_type @extension_type.1 at @file["point"]
      relation {{
        %t = named_table @t as {json.dumps([f"c{i}" for i in range(count)])} : rel<{row}>
        %p = project %t : rel<{row}> -> {output} {{
        ^bb0(%row: !substrait.struct<{row}>):
          {" ".join(lines)}
          %r = {call} {more} : ({", ".join(kinds)}) -> {result}
          yield %r : {result}
        }}
        yield %p : {output}
      }}
    }}"""


def calls(module):
    return [op for op in module.walk() if isinstance(op, ops.FunctionCall)]


def derived(urn, name, arguments):
    text = with_call(urn, name, arguments, "unknown", more="{nonconforming}")
    data = substrait.to_bytes(text)
    module = irkit.parse(str(substrait.from_plan(data)))
    assert substrait.to_bytes(module) == data
    return types.spell_short(calls(module)[0].result.type)


@pytest.mark.parametrize(
    ("urn", "name", "arguments", "type"),
    [
        (STANDARD + "arithmetic", "add", ["si32", "si32?"], "si32?"),
        (STANDARD + "arithmetic", "add:i64_i64", ["si64", "si64"], "si64"),
        (STANDARD + "arithmetic", "add", ["si32", "string"], "unknown"),
        (STANDARD + "arithmetic_decimal", "multiply:dec_dec", ["decimal<15, 2>", "decimal<16, 2>"], "decimal<32, 4>"),
        (STANDARD + "arithmetic_decimal", "divide", ["decimal<38, 10>", "decimal<38, 10>"], "decimal<38, 6>"),
        (STANDARD + "comparison", "is_null", ["date?"], "si1"),
        (STANDARD + "comparison", "coalesce", ["list<si8?>", "list<si8?>"], "list<si8?>"),
        (STANDARD + "comparison", "lt", ["si8", "string"], "si1"),
        (STANDARD + "string", "upper", ["var_char<5>"], "var_char<5>"),
        (STANDARD + "datetime", "strptime_time", ["string", "string", "literal 3 : si8"], "precision_time<3>"),
        (OWN, "twice", ["decimal<5, 1>?"], "decimal<6, 1>?"),
        (OWN, "twice", ["decimal<37, 1>"], "decimal<38, 1>"),
        (OWN, "origin", [], "user_defined<@extension_type.1>"),
        (OWN, "pack", ["date", "date"], "list<date>"),
        ("extension:example.com:other", "add", ["si32", "si32"], "unknown"),
    ],
)  # fmt: skip
def test_a_missing_type_is_derived_and_not_exported(urn, name, arguments, type, own):
    assert derived(urn, name, arguments) == type


DECIMALS = st.integers(1, 18).flatmap(lambda p: st.tuples(st.just(p), st.integers(0, p)))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(DECIMALS, DECIMALS)
def test_a_sum_of_decimals_has_room_for_both_and_a_carry(a, b):
    scale, whole = max(a[1], b[1]), max(a[0] - a[1], b[0] - b[1]) + 1
    arguments = [f"decimal<{p}, {s}>" for p, s in (a, b)]
    found = derived(STANDARD + "arithmetic_decimal", "add", arguments)
    assert found == f"decimal<{whole + scale}, {scale}>"


def test_a_derived_type_is_written_once_edited_or_upgraded():
    marks = "{derived, nonconforming}"
    for result, is_written in ("si32", False), ("si64", True):
        text = with_call(STANDARD + "arithmetic", "abs", ["si32"], result, more=marks)
        assert (b"outputType" in export_plan(irkit.parse(text), "json")) == is_written
        assert b"outputType" in export_plan(irkit.apply(text, "substrait-upgrade"), "json")


def option(name, value):
    return f'{{options = [{{name = "{name}", preference = ["{value}"]}}]}}'


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((STANDARD + "arithmetic", "add:i32_i32", ["si32", "si32?"], "si32?"), None),
        ((STANDARD + "arithmetic", "add:i32_i32", ["si64", "si64"], "si64"), "no signature that takes (si64, si64)"),
        ((STANDARD + "arithmetic", "add", ["si32"], "si32"), "no signature that takes (si32)"),
        ((STANDARD + "arithmetic", "add", ["si32", "si32"], "f64"), "has the type f64, where the signature gives si32"),
        ((STANDARD + "arithmetic", "add:int_int", ["si32", "si32"], "si32"), "signature that its extension does not list"),
        ((STANDARD + "arithmetic", "sum", ["si64"], "si64"), "no scalar form"),
        ((STANDARD + "boolean", "equal", ["si8", "si8"], "si1"), "is in extension:io.substrait:functions_comparison"),
        ((STANDARD + "datetime", "lt:ts_ts", ["timestamp", "timestamp"], "si1"), None),
        ((STANDARD + "datetime", "extract", ['enum_argument "YEAR"', "date"], "si64"), None),
        ((STANDARD + "datetime", "extract", ['enum_argument "EON"', "date"], "si64"), "takes (EON, date)"),
        ((OWN, "pack", ["date", "date", "date"], "list<date>"), "no signature"),
        ((OWN, "pack", ["date", "si8"], "list<date>"), "no signature"),
        ((OWN, "strict", ["literal 1 : si32"], "si8?"), None),
        ((OWN, "strict", ["si32"], "si8?"), "no signature"),
        ((OWN, "twice", ["decimal<1, 0>"], "decimal<2, 0>", "call @f({})", option("rounding", "OFF")), None),
        ((OWN, "twice", ["decimal<1, 0>"], "decimal<2, 0>", "call @f({})", option("rounding", "UP")), 'no value "UP"'),
        ((OWN, "twice", ["decimal<1, 0>"], "decimal<2, 0>", "call @f({})", option("speed", "ON")), 'no option "speed"'),
        (("extension:example.com:other", "add", [], "si8"), None),
        (("", "add", [], "si8"), "empty URN"),
        (("extension:io.substrait", "add", [], "si8"), "not of the form"),
        (("extension::x", "add", [], "si8"), "not of the form"),
        ((STANDARD + "arithmetics", "add", [], "si8"), "no standard file"),
    ],
)  # fmt: skip
def test_a_call_is_held_against_its_signature(given, message, own):
    found = substrait.warnings(with_call(*given))
    assert [(w.severity, bool(w.line), message in str(w)) for w in found] == [
        ("warning", True, True)
    ] * bool(message)


def test_every_standard_file_is_read():
    extensions = [library._standard(name) for name in library._standard_texts()]
    assert len(extensions) > 10 and all(each.functions and each.urn for each in extensions)


def test_no_file_is_read_to_open_a_plan_that_gives_its_types(tmp_path):
    irkit.save(with_call(STANDARD + "arithmetic", "abs", ["si8"], "si8"), path := tmp_path / "p.pb")
    code = f"import sys, irkit; irkit.load({str(path)!r}); sys.exit('yaml' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_file_may_have_a_mark_windows_line_ends_and_no_urn(tmp_path):
    old = "\ufeff" + FILE.partition("\n")[2].replace("\n", "\r\n")
    (path := tmp_path / "own.yaml").write_bytes(old.encode())
    with pytest.raises(irkit.Error, match="no 'urn'"):
        substrait.add_extension(path)
    for file in path, os.fspath(path), old:
        extension = substrait.add_extension(file, uri="/own.yaml")
    try:
        text = with_call("/own.yaml", "twice", ["decimal<1, 0>"], "si8").replace("_urn", "_uri")
        [warning] = substrait.warnings(text)
        assert "gives decimal<2, 0>" in warning.message
        assert (
            "Doubles a number. Déjà vu." in calls(irkit.parse(text))[0].function().documentation()
        )
    finally:
        substrait.remove_extension(extension)
    assert not substrait.warnings(text)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("name: twice", "name: [twice", 5, "not valid YAML"),
        ("name: twice", "name: !!python/object/apply:os.getcwd []", 4, "has no meaning"),
        ("name: twice", "name: twi\0ce", 4, "not printable"),
        ("name: twice", "title: twice", 4, "has no 'name'"),
        ("deterministic", "determinstic", 13, "did you mean 'deterministic'"),
        ("false", "perhaps", 13, "expected one of TRUE, FALSE"),
        ("return: fp64", "return: fp65", 13, "did you mean 'fp64'"),
        ("return: fp64", "return: fp64, return: i8", 13, "given twice"),
        ("<P, S>", "<P>", 7, "takes 2 parameters"),
        ("P + 1", "Q + 1", 9, "'q' is not defined"),
        ("list<any1>", "list<any1", 20, "expected '>'"),
        ("list<any1>", "list<" * 5000, 1, "nested too deeply"),
        ("[{name: point}]", "[" * 5000, 1, "nested too deeply"),
        ("max: 2", "max: 0", 19, "that often"),
        (OWN, "own", 1, "extension:OWNER:ID"),
        (FILE, "kind: Pod\n", 1, "not an extension file"),
        (FILE, "\n", 1, "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_a_located_error(old, new, line, message):
    with pytest.raises(irkit.Error, match=message) as caught:
        substrait.add_extension(FILE.replace(old, new).replace("\n", "\r\n"))
    assert caught.value.diagnostics[0].line == line


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, len(FILE)), st.integers(0, 9), st.text("<>?,:[]{}&*!-\n 1aP", max_size=3))
def test_a_damaged_file_is_read_or_refused(start, length, text):
    try:
        extension = substrait.add_extension(FILE[:start] + text + FILE[start + length :] + "\n")
    except irkit.Error as error:
        assert error.diagnostics[0].line
    else:
        substrait.remove_extension(extension)
        assert extension.urn


def test_a_uri_is_not_fetched():
    with pytest.raises(irkit.Error, match="fetches no URI"):
        substrait.add_extension("https://extensions.invalid/own.yaml")


def twice(expression):
    table = {"read": {"baseSchema": {}, "namedTable": {"names": ["t"]}}}
    project = {"project": {"input": table, "expressions": [expression]}}
    query = {"subquery": {"scalar": {"input": project}}}
    return {
        "calls": {"project": {"input": table, "expressions": [expression] * 2}},
        "relations": {"set": {"op": "SET_OP_UNION_ALL", "inputs": [project] * 2}},
        "subqueries": {"project": {"input": table, "expressions": [query] * 2}},
    }


@pytest.mark.parametrize("place", ["calls", "relations", "subqueries"])
@pytest.mark.parametrize(
    ("urn", "name", "count"),
    [
        (STANDARD + "boolean", "and", 1),
        (None, "and", 1),
        (OWN, "origin", 1),
        (OWN, "randn", 2),
        (None, "random", 2),
        (STANDARD + "arithmetic", "randn", 2),
        ("extension:example.com:other", "and", 2),
    ],
)
def test_cse_merges_only_what_is_known_to_be_deterministic(place, urn, name, count, own):
    plan = {
        "extensionUrns": [{"urn": urn}] if urn else [],
        "extensions": [{"extensionFunction": {"name": name}}],
        "relations": [{"rel": twice({"scalarFunction": {"outputType": {"bool": {}}}})[place]}],
    }
    assert len(calls(irkit.apply(str(substrait.from_plan(plan)), "cse"))) == count
