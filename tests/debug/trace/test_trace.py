"""Traces: replay in both directions, steps, diffs and failures."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.dialects import arith
from irkit.rewrite import PatternSet, apply_greedily, define_pass

MATMUL = """
func.func @matmul(%A: memref<4x4xf32>, %B: memref<4x4xf32>, %C: memref<4x4xf32>, %flag: i1) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %zero = arith.constant 0.0 : f32
      %dot = affine.for %k = 0 to 4 iter_args(%sum = %zero) -> f32 {
        %a = affine.load %A[%i, %k] : memref<4x4xf32>
        %b = affine.load %B[%k, (%j + 1) mod 4] : memref<4x4xf32>
        %product = arith.mulf %a, %b : f32
        %next = arith.addf %sum, %product : f32
        affine.yield %next : f32
      }
      scf.if %flag {
        affine.store %dot, %C[%i, %j] : memref<4x4xf32>
      }
    }
  }
  return
}
func.func @other(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %same = arith.addi %x, %c0 : i32
  return %same : i32
}
"""
PASSES = ["lower-affine", "convert-scf-to-cf", "canonicalize", "cse"]
pipelines = st.lists(st.sampled_from(PASSES), max_size=4).map(lambda more: ["lower-affine", *more])


def exact(module):
    return module.to_text(generic=True, debug_info=True)


@settings(max_examples=20)
@given(pipelines, st.randoms(use_true_random=False))
def test_replay_gives_every_real_state_in_any_order(passes, rng):
    module = irkit.parse(MATMUL)
    trace = irkit.trace(module, ",".join(passes))
    assert exact(trace.input) == exact(module)
    assert exact(trace.result) == exact(irkit.apply(module, ",".join(passes)))
    rewrites = [rewrite for run in trace.passes for rewrite in run.rewrites]
    forward = [exact(rewrite.module) for rewrite in rewrites]
    for number in rng.sample(range(len(rewrites)), 6):
        assert exact(rewrites[number].module) == forward[number]
        assert exact(rewrites[number].before) == [exact(module), *forward][number]
    for count in rng.sample(range(len(passes)), len(passes)):
        assert exact(trace.passes[count].module) == exact(
            irkit.apply(module, ",".join(passes[: count + 1]))
        )
    assert exact(trace.input) == exact(module)


def test_a_rewrite_names_its_pattern_and_shows_only_what_changed():
    trace = irkit.trace(MATMUL, "lower-affine")
    load = next(rewrite for rewrite in trace.passes[0].rewrites if rewrite.root == "affine.load")
    assert load.source[0].endswith("affine_to_scf.py")
    assert load.equation
    assert [(row.sign, row.text.strip()) for row in load.diff if row.sign != " "] == [
        ("-", "%a = affine.load %A[%i, %k] : memref<4x4xf32>"),
        ("+", "%a = memref.load %A[%i, %k] : memref<4x4xf32>"),
    ]
    assert not any("@other" in row.text for row in load.diff)


def test_diffs_chain_and_do_not_depend_on_the_order_of_viewing():
    def rewrites():
        trace = irkit.trace(MATMUL.partition("func.func @other")[0], ",".join(PASSES))
        return [rewrite for run in trace.passes for rewrite in run.rewrites]

    diffs = [rewrite.diff for rewrite in rewrites()]
    assert list(map(str, diffs)) == [str(rewrite.diff) for rewrite in rewrites()[::-1]][::-1]
    for earlier, later in zip(diffs, diffs[1:], strict=False):  # noqa: RUF007
        after = [row.text.strip() for row in earlier if row.sign != "-"]
        assert after == [row.text.strip() for row in later if row.sign != "+"]
    final = irkit.parse("\n".join(row.text for row in diffs[-1] if row.sign != "-"))
    assert str(final) == str(rewrites()[-1].module)


def test_a_snapshot_is_free_to_edit():
    trace = irkit.trace(MATMUL, "lower-affine,cse")
    before = str(trace.passes[0].module), str(trace.result)
    trace.passes[0].module.children()[0].erase()
    assert (str(trace.passes[0].module), str(trace.result)) == before


def test_a_pass_that_bypasses_the_rewriter_is_recorded():
    elsewhere = irkit.parse(MATMUL)

    @define_pass("test-by-hand")
    def by_hand(module):
        module.children()[1].sym_name = "renamed"
        elsewhere.children()[1].erase()

    trace = irkit.trace(MATMUL, "test-by-hand")
    [rewrite] = trace.passes[0].rewrites
    assert rewrite.pattern == "test-by-hand"
    assert "+ func.func @renamed" in str(rewrite.diff)
    assert "@other" in str(trace.input)
    assert len(elsewhere.children()) == 1


def test_a_pattern_that_raises_is_kept_as_the_last_step():
    patterns = PatternSet()

    @patterns.add
    def faulty(op: arith.MulF, rewriter):
        rewriter.emit(arith.NegF(op.lhs))
        raise KeyError("oops")

    define_pass("test-raise")(lambda module: apply_greedily(module, patterns))
    trace = irkit.trace(MATMUL, "cse,test-raise,cse")
    last = trace.passes[-1].rewrites[-1]
    assert ([run.name for run in trace.passes], last.pattern) == (["cse", "test-raise"], "faulty")
    assert "arith.negf %a" in str(last.diff)
    assert (last.diagnostics[0].message, last.diagnostics[0].file) == ("KeyError: 'oops'", __file__)
    with pytest.raises(KeyError):
        _ = trace.result


def test_invalid_ir_is_kept_and_shown():
    @define_pass("test-retype")
    def retype(module):
        next(op for op in module.walk() if isinstance(op, arith.AddI)).result.set_type(ir.i8)

    run = irkit.trace(MATMUL, "test-retype").passes[0]
    assert run.diagnostics[0].line == 22
    assert '+   %same = "arith.addi"(%x, %c0)' in str(run.diff)


def test_lineage_names_the_op_that_implies_an_ancestor():
    text = """func.func @f(%m: memref<2x2xf32>, %r: memref<2x2xf32>) {
      linalg.matmul ins(%m, %m : memref<2x2xf32>, memref<2x2xf32>) outs(%r : memref<2x2xf32>)
      return
    }"""
    trace = irkit.trace(text, "linalg-generalize-named-ops,convert-linalg-to-loops")
    lineage = trace.lineage(next(op for op in trace.result.walk() if op.name == "arith.mulf"))
    notes = [stage.ops[0].text.partition("  // ")[2] for stage in lineage]
    assert notes == ["implied by linalg.matmul", "", ""]
