"""Canonicalizing and expanding arithmetic keeps its meaning, on the values where rules break."""

import itertools
import math
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit import ir

FLAGGED = ["addi", "subi", "muli", "shli"]
FAMILIES = [
    ["addi", "subi"],
    ["addi", "subi", "muli", "divsi", "divui", "remsi", "remui"],
    ["andi", "ori", "xori", "shli", "shrsi", "shrui"],
    ["maxsi", "maxui", "minsi", "minui", "ceildivsi", "ceildivui", "floordivsi"],
]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def extremes(width):
    half = 1 << (width - 1)
    return sorted({ir.IntegerType(width).wrap(n) for n in (0, 1, -1, 3, half, half - 1)})


def function(arguments, lines, result):
    body = "\n".join(lines)
    return irkit.parse(f"func.func @f({arguments}) -> {result} {{\n{body}\nreturn %r : {result} }}")


def outcome(module, *arguments):
    """None where the program promises nothing: for poison and for undefined behaviour."""
    try:
        return irkit.run(module, "f", *arguments).values[0]
    except irkit.Error:
        return None


def assert_refines(before, pipeline, inputs):
    after = irkit.apply(before, pipeline)
    for arguments in inputs:
        if (expected := outcome(before, *arguments)) is not None:
            assert repr(outcome(after, *arguments)) == repr(expected), f"{arguments}\n{after}"


@st.composite
def chains(draw):
    """Each op uses the one before, since that is what the rules look through."""
    width, family = draw(st.sampled_from([1, 4, 4, 8, 64])), draw(st.sampled_from(FAMILIES))
    type, flags = f"i{width}", draw(st.sampled_from(["", "overflow<nsw>", "overflow<nuw>"]))
    numbers = st.sampled_from(extremes(width))
    lines = [f"%{name} = arith.constant {draw(numbers)} : {type}" for name in "ab"]
    last = "%x"
    for result in "%p", "%q", "%r":
        lhs, rhs = draw(st.permutations([last, draw(st.sampled_from(["%a", "%b", "%x", "%y"]))]))
        name = draw(st.sampled_from([*family, "select"]))
        if name == "select":
            predicate = draw(st.sampled_from(PREDICATES))
            lines.append(f"{result}c = arith.cmpi {predicate}, {lhs}, {rhs} : {type}")
            lines.append(f"{result} = arith.select {result}c, {lhs}, {rhs} : {type}")
        else:
            lines.append(
                f"{result} = arith.{name} {lhs}, {rhs} {flags * (name in FLAGGED)} : {type}"
            )
        last = result
    return function(f"%x: {type}, %y: {type}", lines, type), width


@given(chains(), st.sampled_from(["canonicalize", "arith-expand,canonicalize"]))
def test_integer_chains_keep_their_meaning(chain, pipeline):
    module, width = chain
    assert_refines(module, pipeline, itertools.product(extremes(width), repeat=2))


@given(
    st.lists(st.sampled_from([1, 4, 8, 16, 64, 128, "index"]), min_size=3, max_size=5), st.data()
)
def test_cast_chains_keep_their_meaning(widths, data):
    widths = [8, *[width for width, _ in itertools.groupby([8, *widths])][1:]]
    types = [width if width == "index" else f"i{width}" for width in widths]
    lines = ["%v0 = arith.addi %x, %x : i8"]
    for i, (old, new) in enumerate(itertools.pairwise(widths)):
        if "index" in (old, new):
            casts = ["index_cast", "index_castui"]
        else:
            casts = ["extsi", "extui"] if new > old else ["trunci", "trunci overflow<nsw>"]
        name, _, flags = data.draw(st.sampled_from(casts)).partition(" ")
        lines.append(f"%v{i + 1} = arith.{name} %v{i} {flags} : {types[i]} to {types[i + 1]}")
    lines.append(f"%r = arith.ori %v{len(lines) - 1}, %v{len(lines) - 1} : {types[-1]}")
    module = function("%x: i8", lines, types[-1])
    assert_refines(module, "canonicalize", [(n,) for n in (0, 1, -1, 5, -64, 63)])


@pytest.mark.parametrize("cast", ["sitofp", "uitofp"])
@pytest.mark.parametrize("relation", RELATIONS)
def test_comparing_a_converted_integer(cast, relation):
    for bound in -4.5, -4.0, -0.5, -0.0, 0.5, 3.0, 3.5, 7.0, 7.5:
        lines = [
            f"%bound = arith.constant {bound} : f32",
            f"%float = arith.{cast} %x : i3 to f32",
            f"%r = arith.cmpf o{relation}, %float, %bound : f32",
        ]
        module = irkit.apply(function("%x: i3", lines, "i1"), "canonicalize")
        assert "cmpf" not in str(module)
        for x in range(-4, 4):
            number = x if cast == "sitofp" else x % 8
            assert bool(outcome(module, x)) == RELATIONS[relation](number, bound), (bound, x)


@pytest.mark.parametrize("name", ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"])
def test_float_identities_respect_zeros_and_nan(name):
    specials = [0.0, -0.0, 1.0, -2.5, math.inf, -math.inf, math.nan]
    module = function("%x: f32, %y: f32", [f"%r = arith.{name} %x, %y : f32"], "f32")
    assert_refines(module, "arith-expand", itertools.product(specials, repeat=2))
    for number in specials:
        constant = f"%y = arith.constant {ir.FloatAttr.of(ir.f32, number)}"
        module = function("%x: f32", [constant, f"%r = arith.{name} %x, %y : f32"], "f32")
        assert_refines(module, "canonicalize,arith-expand", [(x,) for x in specials])


def test_inlined_ops_remember_the_call():
    text = """
    func.func private @say(%x: i32) { vector.print %x : i32 loc("print")  return }
    func.func @f(%y: i32) { call @say(%y) : (i32) -> () loc("call")  return }
    """
    (printing,) = [op for op in irkit.apply(text, "inline").walk() if op.name == "vector.print"]
    assert str(printing.location) == 'loc(callsite("print" at "call"))'


@pytest.mark.parametrize(("flags", "ifs"), [("", 1), ("fastmath<nnan>", 2), ("fastmath<ninf>", 2)])
def test_nested_ifs_stay_apart_where_a_fast_comparison_may_be_poison(flags, ifs):
    text = f"""func.func @f(%outer: i1, %x: f32, %y: f32, %m: memref<f32>) {{
      %inner = arith.cmpf olt, %x, %y {flags} : f32
      scf.if %outer {{ scf.if %inner {{ memref.store %x, %m[] : memref<f32> }} }}
      return
    }}"""
    assert str(irkit.apply(text, "canonicalize")).count("scf.if") == ifs
