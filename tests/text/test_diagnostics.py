"""What irkit's diagnostics add to MLIR's: ranges, suggestions, and every independent error."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from support import irkit_opt
from text.test_printer_options import TEXT


def function(*lines):
    return "\n".join(["func.func @f(%int: i32, %float: f32) {", *lines, "return", "}"])


def only_error(text):
    [error] = irkit.diagnose(text)
    return error


@pytest.mark.parametrize(
    ("line", "culprit"),
    [
        ('%0 = "arith.addi"(%int, %float) : (i32, f32) -> i32', "%float"),
        ('%0 = "arith.addi"(%int, %int) : (i32, i32) -> f16', "f16"),
        ("%0 = arith.addi %int, %float : i32", "%float"),
        ("%0 = arith.addi %int, %missing : i32", "%missing"),
        ("%0 = arith.extsi %int : i32 to f64", "f64"),
        ("call @f(%int, %int) : (i32, i32) -> ()", "%int"),
    ],
)
def test_the_range_covers_the_culprit(line, culprit):
    (first_line, start), (last_line, end) = only_error(function(line)).range
    assert (first_line, last_line, line[start - 1 : end - 1]) == (2, 2, culprit)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("func @f() {\n  return\n}", "'func.func'"),
        (function("%0 = std.addi %int, %int : i32"), "'arith.addi'"),
        (function("%0 = addi %int, %int : i32"), "'arith.addi'"),
        (function("%0 = spv.FMul %float, %float : f32"), "'spirv.FMul'"),
        (function("%0 = arith.adi %int, %int : i32"), "'arith.addi'"),
        (function("%0 = arit.addi %int, %int : i32"), "'arith.addi'"),
        (function("%0 = arith.negf %flaot : f32"), "'%float'"),
        ("func.func @f() {\n  retrun\n}", "'return'"),
        ("func.func private @f(tensr<f32>)", "'tensor'"),
        ("!word = i32\nfunc.func private @f(!wrod)", "'!word'"),
    ],
)
def test_a_misspelling_gets_a_suggestion(text, advice):
    assert any(advice in note.message for note in only_error(text).notes)


def test_independent_errors_are_all_reported_and_their_consequences_are_not():
    text = function(
        "%0 = arith.addi %int %int : i32",
        "%1 = arith.muli %0, %0 : i32",
        "%2 = arith.addf %int, %int : i32",
        "%3 = arith.subi %2, %nowhere : i32",
        "%4 = arith.constant 300 : i8",
        "%5 = arith.extsi %4 : i8 to i32",
    )
    assert sorted(error.line for error in irkit.diagnose(text)) == [2, 4, 5, 6]


def test_a_broken_alias_is_reported_once():
    lines = [
        "#map = affine_map<(d0) -> (d1)>",
        "!buffer = memref<2xf32, #map>",
        "!other = tensr<f32>",
        "func.func private @f(!buffer)",
        "%0 = arith.constant 1 : si8",
    ]
    assert [error.line for error in irkit.diagnose("\n".join(lines))] == [1, 3, 5]


@pytest.mark.parametrize(
    ("step", "count", "words"), [("[{0}]", 3000, "levels deep"), ("[{0}, {0}]", 60, "expands to")]
)
def test_aliases_cannot_blow_up(step, count, words):
    lines = ["#a0 = 1", *(f"#a{i + 1} = {step.format(f'#a{i}')}" for i in range(count))]
    assert words in only_error("\n".join(lines)).message


def test_bom_crlf_and_tabs_change_nothing():
    pasted = "\ufeff" + TEXT.replace("\n", " // note\r\n").replace("  ", "\t")
    assert str(irkit.parse(pasted)) == str(irkit.parse(TEXT))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (function("\xa0\xa0%0 = arith.constant 1"), "NO-BREAK SPACE"),
        (function("%0 = arith.constant\xa01"), "NO-BREAK SPACE"),
        ("#a = \u201ctext\u201d", "QUOTATION MARK"),
    ],
)
def test_a_stray_character_is_named(text, cause):
    assert cause in str(only_error(text))


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        ("expected-error @+1 {{must be signless}}", None),
        ("expected-error-re @below {{must {{.*}} signless}}", None),
        ("expected-error @+1 {{something else}}", "was not produced"),
        ("no expectation", "unexpected error"),
    ],
)
def test_verify_diagnostics(comment, complaint):
    done = irkit_opt(f"// {comment}\n%0 = arith.constant 1 : si8\n", "--verify-diagnostics")
    assert done.returncode == bool(complaint)
    assert complaint in done.stderr if complaint else not done.stderr


TOKENS = re.findall(r"\w+|\s+|.", TEXT)
POSITIONS = st.integers(0, len(TOKENS) - 1)


@settings(max_examples=300)
@given(st.lists(st.tuples(POSITIONS, st.sampled_from(["", *TOKENS])), min_size=1, max_size=3))
def test_damaged_text_prints_or_gives_located_errors(edits):
    text = "".join((dict(enumerate(TOKENS)) | dict(edits)).values())
    errors = irkit.diagnose(text)
    assert all(error.line for error in errors)
    assert errors or str(irkit.parse(text))


def test_a_misspelt_callee_gets_a_suggestion():
    text = "func.func private @square()\nfunc.func @f() { call @sqare() : () -> () return }"
    assert irkit.diagnose(text)[0].notes[0].message == "did you mean 'square'?"


def test_control_characters_in_an_unknown_attribute_stay_text():
    module = irkit.parse('"user.op"() {a = #user.a<"\x01123\x02\x00">} : () -> ()')
    assert '#user.a<"\\01123\\02\\00">' in str(module)


@pytest.mark.parametrize("aliases", ["#a = [#a]", "#a = [#b]\n#b = [#a]"])
def test_aliases_that_refer_to_each_other_are_an_error(aliases):
    [error] = irkit.diagnose(aliases + '\n"user.op"() {a = #a} : () -> ()')
    assert (error.line, error.message[:22]) == (1, "undefined symbol alias")
