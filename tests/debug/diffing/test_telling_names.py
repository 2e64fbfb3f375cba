"""No diff gives a constant a name that says it is another."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
import support
from irkit import ir
from irkit.debug.diffing.matching import Matching
from irkit.debug.diffing.outline import Outline
from irkit.dialects import arith
from irkit.rewrite import define_pass, step

NAMED = re.compile(r"%c(-?\d+)_i8\w* = (?:arith.constant (-?\d+)|(arith.\w+))")
bytes_ = st.integers(-128, 127)


def program(a, b):
    """With the names that a tool would print."""
    text = f"""func.func @f(%x: i8) -> (i8, i8) {{
      %a = arith.constant {a} : i8
      %b = arith.constant {b} : i8
      %0 = arith.addi %x, %a : i8
      %1 = arith.addi %0, %b : i8
      %2 = arith.muli %a, %b : i8
      return %1, %2 : i8, i8
    }}"""
    return str(irkit.parse(text))


def check(diffs):
    found = [x for diff in diffs for row in diff if (x := NAMED.search(row.text))]
    assert found and [x[0] for x in found if x[1] != x[2]] == []


@settings(max_examples=25)
@given(bytes_, bytes_)
def test_between_two_texts(a, b):
    before = program(a, b)
    afters = str(irkit.apply(before, "canonicalize")), program(b, a), program(1, 2)
    check([Matching(Outline(before), Outline(after)).diff() for after in afters])


def test_in_a_tools_trace():
    trace = irkit.trace(program(-100, -90), "canonicalize", tool=support.tool("mlir-opt-22"))
    assert "%c66_i8 = arith.constant 66" in str(trace.passes[0].diff)
    check([trace.passes[0].diff])


@step
def bump_in_place(op):
    op.set_attribute("value", ir.IntegerAttr(ir.i8, op.value.value // 2 + 3))


@step
def replace_by_copy(op):
    bump_in_place(copy := op.block.insert(op.clone(), op))
    op.replace_with(copy.results)


@step
def replace_by_new(op):
    op.replace_with(op.block.insert(arith.Constant(ir.IntegerAttr(ir.i8, 7)), op).results)


@pytest.mark.parametrize("change", [bump_in_place, replace_by_copy, replace_by_new])
@settings(max_examples=5)
@given(bytes_, bytes_, st.randoms(use_true_random=False))
def test_in_a_journal(change, a, b, rng):
    define_pass("test-bump")(lambda top: [change(op) for op in top.walk() if op.is_constant])
    trace = irkit.trace(program(a, b), "test-bump,test-bump,canonicalize")
    assert trace.error is None
    steps = [each for run in trace.passes for each in (run, *run.rewrites)]
    steps += trace.rerun("test-bump,canonicalize").passes
    check([each.diff for each in rng.sample(steps, len(steps)) * 2])


def test_a_name_goes_only_to_an_equal_constant():
    text = "func.func @f() -> i8 { %one = arith.constant 1 : i8 return %one : i8 }"
    define_pass("test-seven")(lambda top: replace_by_new(top.walk()[2]))
    assert "+   %c7_i8 = arith.constant 7" in str(irkit.trace(text, "test-seven").passes[0].diff)
    assert "%one = llvm.mlir.constant(1" in str(irkit.trace(text, "convert-to-llvm").passes[0].diff)
