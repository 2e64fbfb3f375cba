"""Finding the step that breaks a program."""

import math
import sys

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
import planted
import support
from irkit import ir
from irkit.cli.main import main
from irkit.debug.hunt.blame.behavior import Behavior, Observer, Subject
from irkit.debug.hunt.blame.differences import differences
from irkit.debug.hunt.blame.narrowing import bisect
from irkit.dialects import arith
from irkit.rewrite import step
from irkit_widgets.blame import BlameView

TO_LLVM = "convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts"
PIPELINE = f"lower-affine,canonicalize,cse,{TO_LLVM}"
QUARTER = """
func.func @main(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %same = arith.addi %x, %zero : i32
  %r = arith.divsi %same, %four : i32
  %again = arith.addi %r, %zero : i32
  return %again : i32
}"""


@pytest.fixture
def wrong_division():
    with planted.pattern(planted.shift_for_divide):
        yield


def test_a_right_pipeline_is_cleared():
    assert irkit.blame(planted.haystack(2), PIPELINE) is None
    assert irkit.blame(QUARTER, PIPELINE) is None


def test_made_up_indices_do_not_overflow_a_map():
    text = """func.func @main(%n: index) -> index {
      %r = affine.apply affine_map<()[n] -> (n * 7 floordiv 5)>()[%n]
      return %r : index
    }"""
    assert irkit.blame(text, PIPELINE) is None


def test_a_product_that_overflows_is_no_fault_of_the_lowering():
    text = """func.func @main(%m: index, %n: index) -> (index, index) {
      %r = affine.apply affine_map<()[m, n] -> (m * n floordiv 5)>()[%m, %n]
      %s = affine.linearize_index disjoint [%m, %n] by (%n) : index
      return %r, %s : index, index
    }"""
    assert irkit.blame(text, PIPELINE) is None


@pytest.mark.parametrize("type", ["i32", "i5"])  # shared with NumPy, and copied
def test_poison_left_in_an_argument_may_become_anything(type):
    text = """func.func @main(%x: T, %m: memref<2x2xT>) {
      %one = arith.constant 1 : T
      %more = arith.addi %x, %one overflow<nsw> : T
      %same = arith.subi %more, %one : T
      affine.store %same, %m[1, 0] : memref<2x2xT>
      return
    }""".replace("T", type)
    assert irkit.blame(text, "canonicalize") is None
    module = irkit.parse(text)
    observe = Observer(module, Subject("main", module.children()[0].signature))
    largest = 2 ** (int(type[1:]) - 1) - 1
    assert observe([largest, [[1, 2], [3, 4]]], 100).memory[1].tolist() == [[1, 2], [None, 4]]


COUNTER = """
func.func @main(%x: i32) -> i32 {
  %cell = PLACE : memref<i32>
  %old = memref.load %cell[] : memref<i32>
  %new = arith.addi %old, %x : i32
  memref.store %new, %cell[] : memref<i32>
  vector.print %new : i32
  return %new : i32
}
memref.global "private" @total : memref<i32> = dense<0>"""
ZEROED = """memref.alloc() : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %zero, %cell[]"""


@pytest.mark.parametrize("place", [ZEROED, "memref.get_global @total"])
def test_each_set_of_arguments_gets_a_fresh_run(place):
    module = irkit.parse(COUNTER.replace("PLACE", place))
    observe = Observer(module, Subject("main", module.children()[0].signature))
    assert [observe([x], 50)[:2] for x in range(20)] == [((x,), f"{x}\n") for x in range(20)]


@pytest.mark.parametrize("is_first", [True, False])
def test_a_rewrite_is_named_in_a_program_with_a_global(is_first):
    function, variable = COUNTER.replace("PLACE", "memref.get_global @total").rsplit("\n", 1)
    text = "\n".join([variable, function] if is_first else [function, variable])
    found = irkit.blame(text, "convert-to-llvm", check=lambda module: "arith.addi" in str(module))
    assert [suspect.root for suspect in found.suspects] == ["arith.addi"]
    for rewrite in found.trace.passes[0].rewrites:
        rewrite.module.verify()


def test_the_one_rewrite_that_matters_is_named(wrong_division):
    found = irkit.blame(planted.haystack(), PIPELINE)
    assert (found.kind, found.pass_name, found.pattern) == (
        "result",
        "canonicalize",
        "shift_for_divide",
    )
    assert irkit.run(found.step.before).output == found.expected.output
    assert irkit.run(found.step.module).output == found.actual.output != found.expected.output
    assert [where for where, _, _ in found.differences] == ["printed line 8"]
    view = BlameView(found)
    assert view.stepper.step is found.step
    assert "arith.shrsi" in view._repr_mimebundle_()["text/plain"]


def test_arguments_are_made_up_unless_given(wrong_division):
    found = irkit.blame(QUARTER, "cse,canonicalize")
    assert (found.args, found.expected.values, found.actual.values) == ((-1,), (0,), (-1,))
    assert irkit.blame(QUARTER, "canonicalize", args=[8]) is None


@pytest.mark.parametrize("given", [[[-5, 8]], [numpy.array([-5, 8], "int32")], []])
def test_memref_arguments_count_and_are_not_changed(wrong_division, given):
    text = """
    func.func @main(%m: memref<?xi32>) {
      %four = arith.constant 4 : i32
      %x = affine.load %m[0] : memref<?xi32>
      %q = arith.divsi %x, %four : i32
      affine.store %q, %m[1] : memref<?xi32>
      return
    }"""
    assert irkit.blame(text, PIPELINE, args=given).differences[0].where == "argument 0[1]"
    assert all(list(array) == [-5, 8] for array in given)


@pytest.mark.parametrize(
    ("expected", "actual", "is_same"),
    [
        (math.nan, -math.nan, True),
        (0.0, -0.0, False),
        (1.0, math.nan, False),
        (None, 3, True),
        (3, None, False),
        (numpy.ma.array([1, 2], mask=[0, 1]), numpy.array([1, 5]), True),
        (numpy.array([1, 5]), numpy.ma.array([1, 5], mask=[0, 1]), False),
        (numpy.zeros(2), numpy.zeros(3), False),
        ("( nan, 1 )\n", "( -nan, 1 )\n", True),
        ("0\n", "-0\n", False),
        ("1\n", "1\n2\n", False),
        ("Memref base@ = 0x10 rank = 1\n", "Memref base@ = 0x2f rank = 1\n", True),
    ],
)
def test_what_counts_as_the_same(expected, actual, is_same):
    a, b = (
        Behavior((), x, {}, None) if isinstance(x, str) else Behavior((x,), "", {}, None)
        for x in (expected, actual)
    )
    assert (not list(differences(a, b, 0))) == is_same


def test_tolerance():
    def reciprocal(op: arith.DivF, rewriter):
        third = arith.Constant(ir.FloatAttr.of(ir.f32, 1 / 3))
        return arith.MulF(op.lhs, rewriter.emit(third))

    text = """func.func @main(%x: f32) -> f32 {
      %three = arith.constant 3.0 : f32
      %r = arith.divf %x, %three : f32
      vector.print %r : f32
      return %r : f32 }"""
    with planted.pattern(reciprocal):
        assert irkit.blame(text, "canonicalize").pattern == "reciprocal"
        assert irkit.blame(text, "canonicalize", tolerance=1e-4) is None


def test_undefined_input_blames_no_pass(wrong_division):
    found = irkit.blame(QUARTER.replace("%same, %four", "%four, %same"), PIPELINE, args=[0])
    assert (found.kind, found.pass_name) == ("undefined", None)
    assert "arith.divsi" in repr(found)


def test_a_pass_that_brings_in_undefined_behavior_or_an_endless_loop():
    def divide_by_self(op: arith.AddI, rewriter):
        return arith.DivSI(op.lhs, op.lhs)

    def always(op: arith.CmpI, rewriter):
        return arith.Constant(ir.IntegerAttr(ir.i1, 1))

    loop = """func.func @main(%n: i32) -> i32 {
      %r = scf.while (%i = %n) : (i32) -> i32 {
        %go = arith.cmpi ne, %i, %n : i32
        scf.condition(%go) %i : i32
      } do { ^bb0(%j: i32): %k = arith.addi %j, %j : i32
        scf.yield %k : i32 }
      return %r : i32 }"""
    with planted.pattern(always):
        found = irkit.blame(loop, "canonicalize", max_steps=100)
    assert found.pattern == "always" and "still running" in found.differences[0].actual
    with planted.pattern(divide_by_self):
        found = irkit.blame(QUARTER.replace("%x, %zero", "%x, %x"), "canonicalize")
    assert found.pattern == "divide_by_self" and "zero" in found.differences[0].actual


def test_what_cannot_be_run_is_never_cleared():
    def hide(module):
        for op in module.walk():
            if op.name == "arith.divsi":
                opaque = ir.op.unknown_op_class("my.div").create(op.operands, [ir.i32])
                op.replace_with(op.block.insert(opaque, op).results)

    def show(module):
        for op in module.walk():
            if op.name == "my.div":
                op.replace_with(op.block.insert(arith.DivSI(*op.operands), op).results)

    with planted.defined_pass(hide), planted.defined_pass(show):
        found = irkit.blame(QUARTER, "cse,hide,cse")
        assert (found.kind, found.pass_name, list(found.unchecked)) == ("not checked", None, [1, 2])
        assert list(irkit.blame(irkit.apply(QUARTER, "hide"), "cse,show,cse").unchecked) == [0, 1]
        assert irkit.blame(irkit.apply(QUARTER, "hide"), "cse").kind == "not checked"
        assert irkit.blame(QUARTER, "hide,canonicalize", lower_with="show") is None


def test_a_check_takes_the_place_of_running(wrong_division):
    found = irkit.blame(QUARTER, PIPELINE, check=lambda module: "shrsi" not in str(module))
    assert (found.kind, found.pattern) == ("check", "shift_for_divide")
    assert irkit.blame(QUARTER, "cse", check=lambda module: False).kind == "not checked"
    assert irkit.blame(QUARTER, "cse", check=lambda module: None).kind == "not checked"


def test_a_crash_needs_no_entry():
    def broken(op: arith.DivSI, rewriter):
        return op.operands[2]

    with planted.pattern(broken):
        found = irkit.blame(QUARTER.replace("@main", "@other"), "cse,canonicalize")
    assert (found.kind, found.pass_name, found.pattern) == ("crash", "canonicalize", "broken")
    with pytest.raises(irkit.Error, match="no function @absent"):
        irkit.blame(QUARTER, "cse", "absent")


def test_invalid_ir_between_rewrites_is_no_fault():
    @step
    def widen(op):
        op.results[0].set_type(ir.i64)

    @step
    def restore(op):
        op.results[0].set_type(ir.i32)

    @step
    def swap(op):
        op.set_operands(op.operands[::-1])

    def ops(module):
        return [op for op in module.walk() if op.name in ("arith.addi", "arith.divsi")]

    def invalid(module):
        first, division, last = ops(module)
        widen(first), restore(first), widen(division), swap(last), swap(first)

    def wrong(module):
        first, division, _ = ops(module)
        widen(first), restore(first), swap(division), widen(first), restore(first)

    def hidden(module):
        first, division, _ = ops(module)
        widen(first), swap(division), restore(first)

    with planted.defined_pass(invalid), planted.defined_pass(wrong), planted.defined_pass(hidden):
        found = irkit.blame(QUARTER, "invalid")
        assert (found.kind, found.suspects) == ("verifier", [(2, "widen", "arith.divsi")])
        assert irkit.blame(QUARTER, "wrong").suspects == [(2, "swap", "arith.divsi")]
        found = irkit.blame(QUARTER, "hidden")
        assert (found.pass_name, found.pattern, len(found.suspects)) == ("hidden", None, 3)


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.data())
def test_bisection_ends_on_both_sides_of_the_fault(known, data):
    fault = data.draw(st.integers(0, len(known) - 1))
    found = bisect(len(known), lambda n: n >= fault if known[n] else None)
    assert fault in found and not any(known[n] for n in found[:-1])


# mlir-opt 22 compares only the low 32 bits of the key.
WIDE_KEY = """
func.func @main(%key: index) -> index {
  %r = scf.index_switch %key -> index
  case 4294967297 {
    %none = arith.constant 0 : index
    scf.yield %none : index
  }
  default { scf.yield %key : index }
  return %r : index
}"""


def test_a_tool_is_narrowed_to_its_pattern():
    found = irkit.blame(WIDE_KEY, "cse,convert-scf-to-cf", tool=support.tool("mlir-opt-22"))
    assert (found.pass_name, found.pattern) == ("convert-scf-to-cf", "IndexSwitchLowering")
    assert found.args == (1,) and "cf.switch" in str(found.diff)
    assert BlameView(found).stepper.step is found.step


def test_tensors_are_checked_through_lower_with():
    text = """func.func @main(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %r = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
      return %r : tensor<2x2xf32> }"""
    tool = support.tool("mlir-opt-22")
    lower = "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops"
    pipeline = f"--linalg-generalize-named-ops {lower} --convert-scf-to-cf --convert-to-llvm"
    assert irkit.blame(text, pipeline, tool=tool, lower_with=lower) is None
    assert irkit.blame(text, pipeline, tool=tool) is None


def test_an_unknown_dialect_is_checked_through_lower_with():
    text = """func.func @main(%a: index, %b: index) -> index {
      %r = shape.add %a, %b : index, index -> index
      return %r : index }"""
    tool = support.tool("mlir-opt-22")
    assert "lower_with" in repr(irkit.blame(text, "cse", tool=tool))
    assert irkit.blame(text, "cse", tool=tool, lower_with="convert-shape-to-std") is None


def test_a_tool_that_crashes_is_narrowed_to_its_attempt(tmp_path):
    script = tmp_path / "crashing-opt.py"
    script.write_text("""
import os, re, signal, sys
flags, text = " ".join(sys.argv), sys.stdin.read()
if "--log-actions-to" in flags:
    for name in "First", "Second", "Third":
        print(f"begins (x) Action `apply-pattern pattern: {name} (%0 = my.op)`", flush=True)
if "--mlir-print-ir-before-all" in flags:
    print("// -----// IR Dump Before Break (break) //----- //", text, sep="\\n", file=sys.stderr, flush=True)
limit = re.search("count=([0-9]+)", flags)
if text and "--break" in flags and (not limit or int(limit[1]) >= 2):
    os.kill(os.getpid(), signal.SIGKILL)
print(text)
""")
    found = irkit.blame(str(irkit.parse(QUARTER)), "break", tool=[sys.executable, "-S", script])
    assert (found.kind, found.pass_name, found.pattern) == ("crash", "break", "Second")


@pytest.mark.parametrize(
    "flag",
    [
        "--pass-pipeline=builtin.module(func.func(canonicalize))",
        "--canonicalize=top-down=false max-iterations=2",
    ],
)
def test_commands_take_a_first_flag_that_a_shell_quotes(wrong_division, tmp_path, capsys, flag):
    (file := tmp_path / "quarter.mlir").write_text(QUARTER)
    assert main(["blame", str(file), flag]) == 1
    assert main(["table", str(file), flag]) == 0
    assert main(["table", str(file), flag, f"--tool={support.tool('mlir-opt-22')}"]) == 0
    assert capsys.readouterr().out.count("canonicalize") >= 3


def test_the_command(wrong_division, tmp_path, capsys):
    (file := tmp_path / "quarter.mlir").write_text(QUARTER)
    assert main(["blame", str(file), "--cse", "--canonicalize"]) == 1
    assert capsys.readouterr().out.startswith("shift_for_divide in canonicalize changes the result")
    assert main(["blame", str(file), "--canonicalize", "--args", "12"]) == 0
    assert main(["blame", str(file), "--canonicalise"]) == 2
    assert "did you mean" in capsys.readouterr().err
