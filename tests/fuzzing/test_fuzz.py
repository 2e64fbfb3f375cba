"""A short run of the fuzzer, and one input for each kind of fault that long runs have found."""

import json
import textwrap

import pytest

import irkit
from fuzz import check, inputs
from fuzzing.readers import READERS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", READERS)
def test_every_input_gives_a_result_or_an_error(name, tmp_path):
    reader = READERS[name]
    accepted = [check(reader, tmp_path, *each) for each in inputs(reader, seed=0, count=400)]
    assert 20 < sum(accepted) < 398, "the mutations should leave some inputs valid, and not all"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            """"affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>,
                operandSegmentSizes = array<i32: 0, 0, 0>, step = -2 : index}> ({
              ^bb0(%i: index): affine.yield }) : () -> ()""",
            "positive signed integer",
        ),
        (
            '"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void (struct<(tuple<>)>)>}> ({}) : () -> ()',
            "expected LLVM types",
        ),
        (
            """%v = llvm.mlir.poison : vector<2xi32>
            %w = "llvm.shufflevector"(%v, %v) <{mask = array<i32: 0>}> : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>""",
            "incompatible with return type",
        ),
    ],
)
def test_a_generic_op_that_has_no_custom_spelling_is_refused(text, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.parse(text)


def test_an_alias_that_runs_into_its_own_name_is_reported():
    [error] = irkit.diagnose('#a =\n#a = 1\n"t.a"() {a = #a} : () -> ()')
    assert (error.line, error.message) == (2, "undefined symbol alias id 'a'")


@pytest.mark.parametrize(
    "written", ["-MOST - 1", "d0 - MOST - 1", "d0 + d1 * -MOST - d1", "d0 * (-MOST - 1)"]
)
def test_the_least_index_can_be_read_back(written):
    expression = written.replace("MOST", str(2**63 - 1))
    text = str(irkit.parse(f'"t.a"() {{a = affine_map<(d0, d1) -> ({expression})>}} : () -> ()'))
    assert str(irkit.parse(text)) == text


def test_a_bare_percent_sign_in_a_line_like_an_earlier_one():
    lines = [
        f"  %{n} = arith.divui %a, {right} : index\n" for n, right in enumerate(["%b"] * 3 + ["%"])
    ]
    [error] = irkit.diagnose(f"func.func @f(%a: index, %b: index) {{\n{''.join(lines)}  return\n}}")
    assert (error.line, error.message) == (5, "expected SSA operand")


@pytest.mark.parametrize("parameters", ['"" : !substrait.any<"x">', "?", "[1]", "[[]]", "[], []"])
def test_a_parameter_must_fit_its_field(parameters):
    [fault] = irkit.diagnose(
        f'"x.y"() {{a = #substrait.advanced_extension<{parameters}>}} : () -> ()'
    )
    assert fault.message.startswith("expected a parameter of type") and fault.line == 1


def test_an_array_constant_with_a_vector_value_can_be_read_back():
    text = "spirv.Constant dense<[1, 2]> : vector<2xi32> : !spirv.array<2 x i32>"
    assert text in str(irkit.parse(text))


@pytest.mark.parametrize("end", ["linalg.yield % : f32", "linalg.yiedl %x : f32"])
def test_an_op_whose_terminator_is_unknown_is_unknown_too(end):
    with pytest.warns(UserWarning, match="<input>:4:") as warnings:
        module = irkit.parse(f"""func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {{
          %r = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}} outs(%t : tensor<4xf32>) {{
          ^bb0(%x: f32):
            {end}
          }} -> tensor<4xf32>
          return %r : tensor<4xf32>
        }}""")
    assert len(warnings) == 1
    assert str(irkit.apply(module, "canonicalize,linalg-tile{tile-sizes=2}")) == str(module)


def test_an_invalid_terminator_of_an_unknown_op_prints():
    with pytest.warns(UserWarning, match="'tosa.cond_if' is kept"):
        module = irkit.parse("""func.func @f(%a: tensor<0xf32>, %c: tensor<i1>) {
          %r = tosa.cond_if %c : tensor<i1> -> tensor<0xf32> { tosa.yield %a : tensor<0xf32> }
          return
        }""")
    assert '"tosa.yield"(%arg0)' in str(module)


def test_an_empty_dump_has_no_lineage(tmp_path):
    (path := tmp_path / "a.log").write_text("// -----// IR Dump After CSE (cse) //----- //\n")
    trace = irkit.load_dump(path)
    with pytest.raises(irkit.Error):
        trace.lineage(trace.result)


def test_a_newer_field_may_hold_half_a_surrogate_pair(tmp_path):
    plan = {"version": {"minorNumber": 200}, "newer": "\ud800"}
    irkit.save(irkit.substrait.from_plan(plan), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes()) == plan


def test_lineage_through_a_dump_whose_lines_were_wrapped(tmp_path):
    header = "// -----// IR Dump After P (p) //----- //\n"
    function = "func.func @f(%a: i32) {\n  return\n}\n"
    whole = f"{header}module {{\n{textwrap.indent(function, '  ')}}}\n"
    changed = function.replace("return", "%b = arith.addi %a, %a : i32\n  return")
    last = whole.replace("return", "%b = arith.addi %a, %a : i32\n    return")
    (path := tmp_path / "a.log").write_text(
        whole + header + changed + last.replace("%a:", "%a\n  :")
    )
    trace = irkit.load_dump(path)
    assert repr(trace.lineage(trace.result.walk()[-1])).startswith("p  return\np  return\n")


def test_an_op_on_the_line_of_an_alias_has_no_lineage(tmp_path):
    dump = '// -----// IR Dump After P (p) //----- //\nmodule {\n}\n#loc = loc("a":1:1) t.a\n'
    (path := tmp_path / "a.log").write_text(dump)
    trace = irkit.load_dump(path)
    with pytest.raises(irkit.Error, match="no line of its own"):
        trace.lineage(trace.result.walk()[-1])


def test_a_variables_first_value_has_its_shape():
    [error] = irkit.diagnose(""""tosa.variable"() <{initial_value = dense<0> : tensor<2x3xi32>,
        sym_name = "a", type = i32, var_shape = dense<1> : tensor<1xindex>}> : () -> ()""")
    assert error.message.endswith("of type 'tensor<2x3xi32>', not 'tensor<1xi32>'")


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (irkit.substrait.from_plan, '```json\n{"relations": []}\n```', "at '```json'"),
        (irkit.substrait.from_plan, '// a plan\n{"relations": []}', "at '// a plan'"),
        (
            irkit.substrait.add_extension,
            "urn:\xa0a\nscalar_functions:\n",
            "line 1 .*NO-BREAK SPACE",
        ),
        (irkit.parse, "# a plan\nrelations {\n}", "a Substrait plan in protobuf's text format"),
    ],
)
def test_a_message_names_the_cause(read, text, cause):
    with pytest.raises(irkit.Error, match=cause):
        read(text)
