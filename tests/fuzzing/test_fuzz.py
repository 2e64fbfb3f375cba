"""A short run of the fuzzer, and one input for each kind of fault that long runs have found."""

import pytest

import irkit
from fuzz import check, inputs
from fuzzing.readers import READERS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", READERS)
def test_every_input_gives_a_result_or_an_error(name, tmp_path):
    reader = READERS[name]
    accepted = [check(reader, tmp_path, *each) for each in inputs(reader, seed=0, count=1000)]
    assert 50 < sum(accepted) < 950, "the mutations should leave some inputs valid, and not all"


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
