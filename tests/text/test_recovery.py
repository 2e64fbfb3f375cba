"""Each slip is marked on its own line, and no other line is."""

import random
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit
from support import irkit_opt

PROGRAMS = [
    """\
func.func @sum(%n: index, %x: f32, %m: memref<8xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %half = arith.constant 0.5 : f32
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%a = %x, %b = %half) -> (f32, f32) {
    %item = memref.load %m[%i] {nontemporal = true} : memref<8xf32>
    %less = arith.cmpf olt, %a, %item : f32
    %next = scf.if %less -> (f32) {
      %root = math.sqrt %item : f32
      scf.yield %root : f32
    } else {
      %called = func.call @twice(%a, %b) : (f32, f32) -> f32
      scf.yield %called : f32
    }
    scf.yield %b, %next : f32, f32
  }
  %total = arith.addf %r#0, %r#1 : f32
  return %total : f32
}
func.func @twice(%x: f32, %y: f32) -> f32 attributes {llvm.emit_c_interface} {
  %sum = arith.addf %x, %y : f32
  return %sum : f32
}""",
    """\
#shift = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @count(%k: i32, %j: index, %m: memref<9xi32>) -> i32 {
    %seven = arith.constant 7 : i32
    %last = scf.while (%n = %k) : (i32) -> i32 {
      %more = arith.cmpi slt, %n, %seven : i32
      scf.condition(%more) %n : i32
    } do {
    ^bb0(%n: i32):
      %twice = arith.addi %n, %n : i32
      scf.yield %twice : i32
    }
    affine.for %i = 0 to 8 step 2 {
      %at = affine.apply #shift(%i)
      affine.store %last, %m[%at] : memref<9xi32>
    }
    affine.for %l = 0 to 4 {
    }
    %picked = scf.index_switch %j -> i32
    case 2 {
      scf.yield %k : i32
    }
    default {
      %wide = vector.broadcast %k : i32 to vector<4xi32>
      %item = vector.extract %wide[1] : i32 from vector<4xi32>
      scf.yield %item : i32
    }
    cf.switch %picked : i32, [
      default: ^end(%k : i32),
      3: ^more(%k, %last : i32, i32)
    ]
  ^more(%p: i32, %q: i32):
    %low, %high = arith.mulsi_extended %p, %q : i32
    cf.br ^end(%high : i32)
  ^end(%result: i32):
    return %result : i32
  }
}""",
    """\
llvm.func @pick(%p: !llvm.ptr, %c: i1) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %at = llvm.getelementptr %p[%one] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.cond_br %c, ^load, ^done(%one : i64)
^load:
  %item = llvm.load %at : !llvm.ptr -> i64
  %sum = "llvm.add"(%item, %one) : (i64, i64) -> i64
  llvm.br ^done(%sum : i64)
^done(%r: i64):
  llvm.return %r : i64
}
llvm.func @drop(%p: !llvm.ptr) {
  llvm.return
}
spirv.module Logical GLSL450 {
  spirv.func @scale(%x: f32) -> f32 "None" {
    %two = spirv.Constant 2.0 : f32
    %y = spirv.FMul %x, %two : f32
    spirv.ReturnValue %y : f32
  }
}""",
    """\
#same = affine_map<(d0) -> (d0)>
func.func @square(%t: tensor<4xf32>,
                  %i: index) -> (tensor<4xf32>, f32) {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %out = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%t : tensor<4xf32>)
      outs(%out : tensor<4xf32>) {
  ^bb0(%in: f32, %old: f32):
    %square = arith.mulf %in, %in : f32
    linalg.yield %square : f32
  } -> tensor<4xf32>
  %made = tensor.generate {
  ^bb0(%j: index):
    %item = tensor.extract %t[%j] : tensor<4xf32>
    tensor.yield %item : f32
  } : tensor<4xf32>
  %sum = stablehlo.add %r, %ones : tensor<4xf32>
  %first = tensor.extract %sum[%i] : tensor<4xf32>
  %second = tensor.extract %ones[%i] : tensor<4xf32>
  return %sum, %first : tensor<4xf32>, f32
}""",
]


def swapped(word):
    return word[:-2] + word[-1] + word[-2] if word[-1] != word[-2] else word[:-1]


KEYWORDS = "to|step|iter_args|else|do|case|default|attributes|ins|outs|from|olt|slt|dense|Logical"
SLIPS = {
    "op": (r"(?<![!\w{])[a-z]+\.[\w.]+|\b(?:return|module)\b", swapped),
    "dialect": (r"\b(?:arith|func|memref|affine|spirv)(?=\.)", swapped),
    "keyword": (rf"(?<![%\w])(?:{KEYWORDS})\b", swapped),
    "type": (r"\b(?:index|i32|i64|f32|memref|tensor|vector)\b(?!\.)", lambda word: "q" + word),
    "colon": (":", lambda _: " "),
    "comma": (",", lambda _: " "),
    "equals": (" = ", lambda _: " "),
    "arrow": ("->", lambda _: ""),
    "bracket": (r"[()\[\]<]|(?<!-)>", lambda _: " "),
    "brace": (r"\{|(?<=\S)\}|\} (?=\w)", lambda _: ""),
    "literal": (r"(?<=onstant[ (])[\d.]+", lambda word: "1" if "." in word else "1.5"),
    "value": (r"(?<=, )%[a-z]+(?= :)", lambda word: word + "_"),
}
SITES = [
    [
        (kind, number, line[: found.start()] + damage(found[0]) + line[found.end() :])
        for number, line in enumerate(program.split("\n"))
        for kind, (pattern, damage) in SLIPS.items()
        for found in re.finditer(pattern, line)
        if found[0] != line.strip()  # a blank line cannot be marked
    ]
    for program in PROGRAMS
]


def planted(program, sites):
    lines = program.split("\n")
    for _, number, line in sites:
        lines[number] = line
    return "\n".join(lines)


def marked(text):
    """The lines, from 0, of the messages and of their squiggles."""
    found = irkit.diagnose(text)
    return {d.line - 1 for d in found} | {d.range[0][0] - 1 for d in found if d.range}


def statement_of(program, number):
    """What tells apart the op that a line is part of. An op is read up to its first slip."""
    lines = program.split("\n")
    if alias := re.search(r"#[a-z]+", lines[number]):  # its uses are not read if it is broken
        return alias[0]
    indent = len(lines[number]) - len(lines[number].lstrip())
    if re.match(r" *(\}|case|default \{|\])", lines[number]):
        starts = rf" {{{indent}}}[%a-z](?!ase|efault)"
    elif re.match(r" *(ins|outs|default:|\d|%i:)", lines[number]):
        starts = r" *(%\w+ =|\w+\.)"
    else:
        return number
    first = next(n for n in range(number, -1, -1) if re.match(starts, lines[n]))
    return statement_of(program, first)


@pytest.mark.parametrize("which", range(len(PROGRAMS)))
def test_every_single_slip(which):
    program = PROGRAMS[which]
    assert not irkit.diagnose(program)
    wrong = {site: marked(planted(program, [site])) for site in SITES[which]}
    assert {site: lines for site, lines in wrong.items() if lines != {site[1]}} == {}


@seed(20)
@settings(max_examples=400, deadline=None, database=None)
@given(st.integers(0, len(PROGRAMS) - 1), st.integers(2, 3), st.integers(0, 2**32))
def test_several_slips(which, count, chance):
    program = PROGRAMS[which]
    chosen = random.Random(chance).sample(SITES[which], count)
    sites = {statement_of(program, site[1]): site for site in chosen}.values()
    text = planted(program, sites)
    assert marked(text) == {number for _, number, _ in sites}, text


def test_a_wrong_literal_is_underlined_and_irkit_opt_keeps_the_line_of_mlir():
    text = "func.func @f() {\n  %one = arith.constant 1.0 : i32\n  return\n}"
    [error] = irkit.diagnose(text)
    assert (error.line, error.range) == (2, ((2, 25), (2, 28)))
    assert ":3:3: error: floating point" in irkit_opt(text).stderr


def test_the_verifier_looks_inside_an_op_that_did_not_parse():
    text = "func.func @f(%n i32) {\n  %x = arith.addf %n, %n : i32\n  return\n}"
    assert marked(text) == {0, 1}


def test_a_broken_function_hides_only_the_calls_to_itself():
    calls = "  call @f() : () -> ()\n  call @h() : () -> ()"
    assert marked(f"func.func private @f(i33x)\nfunc.func @g() {{\n{calls}\n  return\n}}") == {0, 3}


def test_a_lost_closing_brace_is_marked_at_the_end_of_its_region():
    lines = PROGRAMS[0].split("\n")
    [error] = irkit.diagnose("\n".join(lines[:13] + lines[14:]))
    assert (error.line, error.notes[0].line) == (13, 11) and "expected '}'" in error.message


def test_each_op_that_is_kept_as_text_has_a_warning():
    text = "func.func @f() {\n" + "  tensor.emtpy() : tensor<f32>\n" * 4 + "  return\n}"
    found = irkit.diagnose(text)
    assert [(d.severity, d.line) for d in found] == [("warning", n) for n in (2, 3, 4, 5)]
    with pytest.warns(UserWarning, match="kept as an unknown op") as given_by_parse:
        irkit.parse(text)
    assert len(given_by_parse) == 1


def test_ops_that_fail_after_their_regions_take_no_exponential_time():
    text = "scf.execute_region {\n" * 40 + "} {a = }\n" * 40
    assert marked(text) == set(range(40, 80))


def test_odd_indentation_is_not_taken_for_lost_braces():
    text = "func.func @f() {\n  %a = arith.constant 1 : i\n  return\n  }\nfunc.func private @g()"
    assert marked(text) == {1}
