"""Shrinking a module while a predicate holds."""

import shlex
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
import planted
import support
from irkit import ir
from irkit.cli.main import main
from irkit.dialects import arith


def names(module):
    return [op.name for op in module.walk()]


def reduce(module, predicate):
    return irkit.reduce(module, predicate, progress=False)


def broken(op: arith.SubI, rewriter):
    raise KeyError("no such operand")


def test_a_wrong_result_reduces_to_a_few_ops():
    module = irkit.parse(planted.haystack())
    before = str(module)
    with planted.pattern(planted.shift_for_divide):
        small = reduce(module, irkit.changes_result("lower-affine,canonicalize"))
        assert irkit.blame(small, "canonicalize").pattern == "shift_for_divide"
    assert len(small.walk()) < 15 and str(module) == before


def test_functions_go_as_soon_as_their_calls_have():
    module, sizes = irkit.parse(planted.haystack(64)), []

    def calls_the_seventh(candidate):
        sizes.append(len(candidate.walk()))
        return "call @f7(" in str(candidate)

    assert names(reduce(module, calls_the_seventh)).count("func.func") == 2
    assert sum(sizes) < 10 * sizes[0]


def test_a_crash_reduces_to_its_op():
    with planted.pattern(broken):
        small = reduce(planted.haystack(3), irkit.fails("canonicalize", message="broken"))
        assert not irkit.fails("canonicalize", message="other words")(small)
    assert set(names(small)) <= {
        "builtin.module",
        "func.func",
        "func.return",
        "arith.subi",
        "arith.constant",
    }
    assert len(small.walk()) <= 5


@pytest.mark.parametrize(
    ("pipeline", "wanted"),
    [
        ("", "affine.load"),
        ("lower-affine,convert-scf-to-cf", "arith.subi"),
        ("lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts", "llvm.sdiv"),
    ],
)
def test_every_candidate_is_valid_and_is_the_predicate_s_own(pipeline, wanted):
    def holds(module):
        try:
            module.verify()
        except irkit.Error as error:
            pytest.fail(str(error))
        found = wanted in names(module)
        for op in module.children():
            op.erase()
        return found

    small = reduce(irkit.apply(planted.haystack(2), pipeline), holds)
    assert wanted in names(small) and len(small.walk()) <= 6


def test_ops_of_unknown_dialects():
    text = """func.func @f(%a: !my.t) -> !my.t {
      %b = "my.noise"(%a) : (!my.t) -> !my.u
      %c = "my.wrap"() ({
        %d = "my.needle"(%b) : (!my.u) -> !my.t
        "my.yield"(%d) : (!my.t) -> ()
      }) : () -> !my.t
      return %c : !my.t }"""
    small = reduce(text, lambda module: "my.needle" in names(module))
    assert names(small) == ["builtin.module", "func.func", "my.needle", "func.return"]


def test_the_predicate_must_hold_at_first():
    with pytest.raises(irkit.Error, match="does not hold"):
        reduce(planted.haystack(1), irkit.changes_result("canonicalize"))
    with pytest.raises(irkit.Error, match="does not refer"):
        irkit.fails("canonicalise")


def test_progress_and_interrupts(capsys):
    seen = []

    def holds(module):
        if len(seen) == 6:
            raise KeyboardInterrupt
        return "arith.divsi" in names(module)

    small = irkit.reduce(planted.haystack(3), holds, progress=seen.append)
    assert (
        seen[-1].state == "Interrupted" and seen[-1].ops == len(small.walk()) < seen[0].original_ops
    )
    irkit.reduce(small, lambda module: True)
    assert capsys.readouterr().err.startswith(f"Reduced: {len(small.walk())} ops to 1 in")


def test_a_tool_s_failure():
    tool = support.tool("mlir-opt-22")
    with pytest.raises(irkit.Error, match="no-such-pass"):
        irkit.fails("no-such-pass", tool)
    text = """func.func @f(%t: tensor<2xf32>, %x: f32) -> f32 {
      %i = arith.constant 0 : index
      %y = math.sqrt %x : f32
      %u = tensor.insert %y into %t[%i] : tensor<2xf32>
      %v = math.exp %u : tensor<2xf32>
      %r = tensor.extract %v[%i] : tensor<2xf32>
      return %r : f32 }"""
    small = reduce(text, irkit.fails("one-shot-bufferize", tool, message="not bufferized"))
    assert "math.exp" in names(small) and "math.sqrt" not in names(small)


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "big.mlir").write_text(planted.haystack(2))
    output = tmp_path / "small.mlir"
    with planted.pattern(broken):
        assert main(["reduce", str(file), "--canonicalize", "-o", str(output)]) == 0
    assert "Keeping the failure: KeyError" in capsys.readouterr().err
    assert "arith.subi" in names(irkit.load(output)) and len(irkit.load(output).walk()) <= 5
    assert main(["reduce", str(file), "--canonicalize"]) == 1
    assert "nothing to keep" in capsys.readouterr().err
    grep = (
        f"{sys.executable} -S -c \"import sys; sys.exit('divsi' not in open(sys.argv[1]).read())\""
    )
    assert main(["reduce", str(file), "--test", grep, "-o", str(output)]) == 0
    assert "arith.divsi" in names(irkit.load(output)) and len(irkit.load(output).walk()) <= 5


def floor_for_divide(op: arith.DivSI, rewriter):
    return arith.FloorDivSI(op.lhs, op.rhs)


def swap_subtraction(module):
    for op in module.walk():
        if isinstance(op, arith.SubI):
            op.set_operands(op.operands[::-1])


def swap_operands(op: arith.SubI, rewriter):
    return arith.AddI(op.lhs, op.rhs)


TWO_FAULTS = """func.func @main(%x: i32, %y: i32) -> (i32, i32) {
  %four = arith.constant 4 : i32
  %part = arith.divsi %x, %four : i32
  %less = arith.subi %y, %four : i32
  return %part, %less : i32, i32 }"""


def test_a_wrong_result_stays_with_its_pass():
    with planted.pattern(planted.shift_for_divide), planted.defined_pass(swap_subtraction):
        for pipeline, kept, gone in [
            ("cse,canonicalize,swap_subtraction", "arith.divsi", "arith.subi"),
            ("cse,swap_subtraction,canonicalize", "arith.subi", "arith.divsi"),
        ]:
            wrong = irkit.changes_result(pipeline, args=(-9, 70))
            small = reduce(TWO_FAULTS, wrong)
            assert kept in names(small) and gone not in names(small) and wrong(small)
            assert wrong.report.pipeline == pipeline.split(",")[1]


@pytest.mark.parametrize("order", [1, -1])
def test_a_wrong_result_stays_with_its_pattern(order):
    lines = TWO_FAULTS.splitlines()
    lines[2:4] = lines[2:4][::order]
    text = "\n".join(lines)
    with planted.pattern(planted.shift_for_divide), planted.pattern(swap_operands):
        first = irkit.blame(text, "canonicalize", args=(-9, 70)).pattern
        wrong = irkit.changes_result("canonicalize", args=(-9, 70))
        assert irkit.blame(reduce(text, wrong), "canonicalize", args=(-9, 70)).pattern == first
        assert (
            irkit.blame(wrong.report.module, "canonicalize", args=wrong.report.args).pattern
            == first
        )


def test_a_wrong_result_does_not_slip_into_a_rounding():
    def sloppy(module):
        for op in module.walk():
            if op.name == "arith.constant" and op.results[0].type is ir.f32:
                number = op.attributes["value"].value
                number = float(np.nextafter(np.float32(number), 9)) if number < 1 else -number
                op.set_attribute("value", ir.FloatAttr.of(ir.f32, number))

    text = """func.func @main(%x: f32) -> (f32, f32) {
      %big = arith.constant 7.0 : f32
      %a = arith.mulf %x, %big : f32
      %small = arith.constant 0.3 : f32
      %b = arith.mulf %x, %small : f32
      return %a, %b : f32, f32 }"""
    with planted.defined_pass(sloppy):
        small = reduce(text, irkit.changes_result("sloppy", args=[1.7]))
        assert irkit.blame(small, "sloppy", args=[1.7]).kind == "result"


@pytest.mark.parametrize("message", ["", "KeyError"])
def test_the_first_failure_is_kept(message):
    def picky(module):
        if {"arith.subi", "arith.divsi"} <= set(names(module)):
            raise KeyError("both")
        raise KeyError("any")

    with planted.defined_pass(picky):
        fails = irkit.fails("cse,picky,canonicalize", message=message)
        assert {"arith.subi", "arith.divsi"} <= set(names(reduce(TWO_FAULTS, fails)))
    assert fails.report.pipeline == "picky" and "KeyError: 'both'" in str(fails.report)


COUNTDOWN = """func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %start = arith.constant 900 : i32
  %end = scf.while (%n = %start) : (i32) -> i32 {
    %more = arith.cmpi ne, %n, %zero : i32
    scf.condition(%more) %n : i32
  } do {
  ^body(%m: i32):
    %next = arith.subi %m, %one : i32
    scf.yield %next : i32
  }
  %part = arith.divsi %end, %start : i32
  return %part : i32 }"""


def test_no_predicate_sees_an_undefined_or_endless_program():
    def holds(module):
        if "scf.while" not in names(module):
            return False
        try:
            irkit.run(module, max_steps=100_000)
        except irkit.Error as error:
            pytest.fail(str(error))
        return "arith.divsi" in names(module)

    assert "900" not in str(reduce(COUNTDOWN, holds))


def division_of(numbers):
    type = f"tensor<{'x'.join(map(str, numbers.shape))}xi32>"
    return f"""func.func @main() -> {type} {{
      %all = arith.constant dense<"0x{numbers.astype("<i4").tobytes().hex()}"> : {type}
      %by = arith.constant dense<4> : {type}
      %parts = linalg.map {{arith.divsi}} ins(%all, %by : {type}, {type}) outs(%by : {type})
      return %parts : {type} }}"""


@settings(max_examples=4, deadline=None, derandomize=True)
@given(st.lists(st.integers(2, 30), min_size=1, max_size=3), st.integers(0, 1 << 20))
def test_a_constant_shrinks_to_the_element_at_fault(shape, seed):
    numbers = np.random.default_rng(seed).integers(0, 99, shape)
    numbers.flat[seed % numbers.size] = -7
    with planted.pattern(floor_for_divide):
        small = reduce(division_of(numbers), irkit.changes_result("canonicalize"))
    assert f"dense<-1> : tensor<{'1x' * len(shape)}i32>" in str(small)


def test_a_constant_in_a_resource_shrinks():
    blob = np.array([4, *range(-20, 20)], "<i4").tobytes().hex()
    text = f"""func.func @f() -> tensor<40xi32> {{
      %all = arith.constant dense_resource<weights> : tensor<40xi32>
      return %all : tensor<40xi32> }}
    {{-# dialect_resources: {{ builtin: {{ weights: "0x{blob}" }} }} #-}}"""
    small = reduce(text, lambda module: "-20" in str(module) or "weights" in str(module))
    assert "dense<-20> : tensor<1xi32>" in str(small) and "weights" not in str(small)


LOOP = """func.func @main(%m: memref<40xi32>) {
  %four = arith.constant 4 : i32
  affine.for %i = 0 to 40 {
    %x = affine.load %m[%i] : memref<40xi32>
    %y = arith.divsi %x, %four : i32
    affine.store %y, %m[%i] : memref<40xi32>
  }
  return }"""


def test_the_module_keeps_to_the_arguments_and_the_report_shrinks_them():
    numbers = np.arange(40, dtype="i4") - 9
    with planted.pattern(planted.shift_for_divide):
        wrong = irkit.changes_result("cse,canonicalize,lower-affine", args=[numbers])
        small = reduce(LOOP, wrong)
        assert wrong(small) and "memref<40xi32>" in str(small) and numbers[0] == -9
    report = wrong.report
    assert all(np.size(x) == 1 and abs(x) <= 1 for x in report.args)
    assert report.command == "irkit-opt reduced.mlir --canonicalize"
    assert [x[1:] for x in report.differences] == [("0", "-1")]


def test_loop_bounds_shrink_with_the_shapes():
    with planted.pattern(planted.shift_for_divide):
        wrong = irkit.changes_result("canonicalize")
        small = reduce(LOOP, lambda module: "affine.for" in names(module) and wrong(module))
    assert "memref<1xi32>" in str(small) and "0 to 1 " in str(small)


def test_the_report_s_commands_show_the_fault(tmp_path, monkeypatch, capsys):
    tool = support.tool("mlir-opt-22")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "big.mlir").write_text("""func.func @up(%x: f32) -> f32 {
      %up = math.ceil %x : f32
      return %up : f32 }""")
    flags = [
        "--cse",
        "--math-expand-ops",
        "--allow-unregistered-dialect",
        "-e",
        "up",
        "--args=-0.75",
    ]
    assert main(["reduce", "big.mlir", *flags, f"--tool={tool}", "--report=bug.md"]) == 0
    assert "math.ceil" in capsys.readouterr().out
    report = (tmp_path / "bug.md").read_text()
    text, command, check = (x.partition("\n")[2] for x in report.split("```")[1::2])
    assert "| result 0 | `-0.0` | `0.0` |" in report
    assert command == f"{tool} --allow-unregistered-dialect reduced.mlir --math-expand-ops\n"
    (tmp_path / "reduced.mlir").write_text(text)
    assert main(shlex.split(check)[1:]) == 1
    assert "math-expand-ops changes the result" in capsys.readouterr().out


def test_a_value_of_unknown_type_does_not_become_a_parameter():
    text = """func.func @f(%a: i32) {
      %b = my.make %a
      my.needle %b
      return }"""
    small = reduce(text, lambda module: "my.needle" in names(module))
    assert "my.needle" in names(irkit.parse(str(small)))


def test_a_candidate_that_hangs_the_tool_is_given_up_on(tmp_path):
    (tool := tmp_path / "opt").write_text("""#!/bin/sh
      case "$*:$(cat)" in
        --crash:*subi*) echo "error: no luck" >&2; exit 1;;
        --crash:*func*) sleep 50; touch "$0.waited";;
      esac""")
    tool.chmod(0o755)
    text = "func.func @f(%x: i32) -> i32 {\n%y = arith.subi %x, %x : i32\nreturn %y : i32 }"
    assert "arith.subi" in names(reduce(text, irkit.fails("crash", tool)))
    assert not tool.with_suffix(".waited").exists()


def test_a_run_made_endless_stays_so_and_is_located_in_the_report():
    text = COUNTDOWN.replace("900", "2")
    with planted.pattern(swap_operands):
        wrong = irkit.changes_result("canonicalize", max_steps=1000)
        reduce(text, wrong)
    assert wrong.report.failure.startswith("reduced.mlir:3:")
    assert "still running" in wrong.report.differences[0].actual


def test_a_new_parameter_gets_a_value():
    text = """func.func @f() -> i32 {
      %seven = arith.constant 7 : i32
      %m = memref.alloca() : memref<i32>
      memref.store %seven, %m[] : memref<i32>
      %x = memref.load %m[] : memref<i32>
      %y = arith.subi %x, %seven : i32
      return %y : i32 }"""

    def needs_memory(module):
        if "memref.load" in names(module):
            raise KeyError("memory")

    with planted.defined_pass(needs_memory):
        small = reduce(text, irkit.fails("needs_memory", entry="f"))
    assert names(small) == ["builtin.module", "func.func", "memref.load", "func.return"]
