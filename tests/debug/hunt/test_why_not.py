"""Why a pattern declines, what a lowering has left, and steps as lit tests."""

import shlex

import pytest

import irkit
import planted
import support
from irkit.debug.trace.filecheck import check_lines
from irkit.dialects import arith
from irkit.rewrite import Declined

SEVENTH = """
func.func @f(%x: i32, %m: memref<4xi32>, %i: index) -> i32 {
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %q = arith.divsi %x, %seven : i32
  %same = arith.addi %q, %zero : i32
  memref.store %same, %m[%i] : memref<4xi32>
  return %same : i32
}"""


def find(module, name):
    return next(op for op in module.walk() if op.name == name)


def attempts(explanation):
    return {attempt.pattern: attempt for attempt in explanation.attempts}


def test_each_pattern_gives_its_reason_or_its_failed_test():
    def talkative(op: arith.DivSI, rewriter):
        return Declined("it is not Tuesday")

    def eager(op: arith.DivSI, rewriter):
        return op.lhs

    def broken(op: arith.DivSI, rewriter):
        return op.operands[2]

    def last_line(op: arith.DivSI, rewriter):
        if op.lhs is op.rhs:
            return op.lhs
        return None

    module = irkit.parse(SEVENTH)
    before = str(module)
    with (
        planted.pattern(eager),
        planted.pattern(broken),
        planted.pattern(planted.shift_for_divide),
        planted.pattern(talkative),
        planted.pattern(last_line),
    ):
        explanation = irkit.why_not(find(module, "arith.divsi"))
    found = attempts(explanation)
    assert (found["eager"].outcome, found["broken"].outcome) == ("applies", "raises")
    assert found["talkative"].reason == "it is not Tuesday"
    assert found["shift_for_divide"].reason == "stops if `integer_of(op.rhs) != 4`"
    assert found["last_line"].reason == "needs `op.lhs is op.rhs`"
    assert "not Tuesday" in explanation._repr_mimebundle_()["text/html"]
    assert str(module) == before


def test_at_a_step():
    trace = irkit.trace(SEVENTH, "convert-scf-to-cf,cse,canonicalize")
    first, cse, canonicalize = trace.passes
    assert first.why_not("%q").notes == ["convert-scf-to-cf counts this 'arith.divsi' as legal"]
    assert cse.why_not("memref.store").notes == [
        "cse leaves it: it writes memory, so each run of it counts"
    ]
    outcomes = [
        a.outcome for a in canonicalize.why_not(find(canonicalize.before, "arith.addi")).attempts
    ]
    assert "applies" in outcomes and "declines" in outcomes
    assert {a.outcome for a in canonicalize.rewrites[-1].why_not("%q").attempts} == {"declines"}
    with pytest.raises(irkit.Error, match="no op or value is called '%same'"):
        canonicalize.why_not("%same")


def test_a_conversion_says_which_type_is_in_the_way():
    module = irkit.parse("""func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {
      %r = arith.addf %t, %t : tensor<2xf32>
      return %r : tensor<2xf32> }""")
    reason = "the type 'tensor<2xf32>' cannot be converted"
    assert reason in repr(irkit.why_not(find(module, "arith.addf"), "convert-arith-to-llvm"))
    [left] = [entry for entry in irkit.leftovers(module) if entry.name == "arith.addf"]
    assert left.passes == ("convert-elementwise-to-linalg",)
    module = irkit.parse("""func.func @f(%c: i1, %t: tuple<i1>, %u: tuple<i1>) -> tuple<i1> {
      %r = arith.select %c, %t, %u : tuple<i1>
      return %r : tuple<i1> }""")
    [stuck] = [entry for entry in irkit.leftovers(module) if entry.name == "arith.select"]
    assert not stuck.passes and "the type 'tuple<i1>' cannot be converted" in stuck.reasons[0]


def test_leftovers_see_every_op_that_a_conversion_takes():
    module = irkit.parse("""llvm.func @f(%x: i32, %y: i32) -> i32 {
      %a = arith.divsi %x, %y : i32
      %b = arith.muli %a, %y : i32
      %c = arith.addi %a, %b : i32
      llvm.return %c : i32 }""")
    assert [entry.passes[:1] for entry in irkit.leftovers(module)] == [
        ("convert-arith-to-llvm",)
    ] * 3


def test_leftovers_name_the_passes_that_finish_a_lowering():
    trace = irkit.trace(SEVENTH, "convert-arith-to-llvm,convert-func-to-llvm")
    left = trace.passes[-1].why_not()
    store = next(entry for entry in left if entry.name == "memref.store")
    casts = [entry for entry in left if entry.name == "builtin.unrealized_conversion_cast"]
    assert store.passes[0] == "finalize-memref-to-llvm"
    assert casts and all("memref.store" in entry.reasons[0] for entry in casts)
    assert "finalize-memref-to-llvm" in left._repr_mimebundle_()["text/plain"]
    module = irkit.apply(trace.result, store.passes[0])
    assert {entry.passes[0] for entry in irkit.leftovers(module)} == {"reconcile-unrealized-casts"}
    assert irkit.leftovers(irkit.apply(module, "reconcile-unrealized-casts")) == []


def file_check(test, output, tmp_path):
    (file := tmp_path / "test.mlir").write_text(test)
    return support.run_tool("FileCheck-22", output, str(file))


def passes_its_test(step, tmp_path):
    test = step.to_filecheck()
    words = shlex.split(test.partition("\n")[0].removeprefix("// RUN: "))
    must_fail = words[0] == "not"
    program, *flags = words[must_fail : words.index("%s")]
    run = support.irkit_opt if program == "irkit-opt" else lambda *a: support.run_tool(program, *a)
    done = run(test, *flags)
    checked = file_check(test, done.stdout + done.stderr, tmp_path)
    assert (bool(done.returncode), checked.stderr) == (must_fail, "")
    return test


@pytest.mark.parametrize("tool", [None, "mlir-opt-22"])
def test_every_pass_exports_a_test_that_passes(tool, tmp_path):
    pipeline = (
        "func.func(canonicalize{top-down=false}),lower-affine,convert-scf-to-cf,convert-to-llvm"
    )
    awkward = """
    func.func private @"odd {{name"(f32) -> (f32, f32)
    func.func @g(%x: f32) -> (vector<2x2xi32>, f32) attributes {note = "100%x [[y]]"} {
      %v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
      %r:2 = call @"odd {{name"(%x) : (f32) -> (f32, f32)
      return %v, %r#1 : vector<2x2xi32>, f32
    }"""
    trace = irkit.trace(planted.haystack(2) + awkward, pipeline, tool and support.tool(tool))
    assert len([passes_its_test(run, tmp_path) for run in trace.passes]) == 4


def test_a_rewrite_exports_only_its_function(tmp_path):
    with planted.pattern(planted.shift_for_divide):
        rewrites = irkit.trace(planted.haystack(3), "canonicalize").passes[0].rewrites
        test = passes_its_test(next(r for r in rewrites if r.root == "arith.divsi"), tmp_path)
    assert "// shift_for_divide: x / 4 -> x >> 2" in test and "@f1" in test and "@f0" not in test
    assert file_check(test, str(irkit.apply(test, "canonicalize")), tmp_path).returncode == 1


def test_a_failure_exports_its_error(tmp_path):
    run = irkit.trace(SEVENTH, "canonicalize{region-simplify=often}").passes[0]
    assert "// CHECK: region-simplify must be" in passes_its_test(run, tmp_path)


def test_checks_follow_values_and_not_their_names(tmp_path):
    text = str(irkit.parse(SEVENTH))
    checks = "\n".join(check_lines(text))
    assert file_check(checks, text.replace("%0", "%other"), tmp_path).returncode == 0
    assert file_check(checks, text.replace("return %1", "return %0"), tmp_path).returncode == 1


def test_a_pass_that_crashes_does_not_stop_the_search_for_takers():
    irkit.rewrite.define_pass("test-crash")(lambda module: 1 / 0)
    left = irkit.leftovers('"user.op"() : () -> ()')
    assert [(entry.name, entry.passes) for entry in left] == [("user.op", ())]
