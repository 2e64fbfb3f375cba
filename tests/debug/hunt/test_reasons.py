"""Why a pass that has no patterns leaves an op alone."""

import pytest

import irkit
from irkit.rewrite import asked, define_pass, leave

MEMORY = """func.func @f(%m: memref<4xi32>, %i: index, %x: i32, %c: i1) -> (i32, i32) {
  %a = memref.load %m[%i] : memref<4xi32>
  scf.if %c {
    %inner = memref.load %m[%i] : memref<4xi32>
    %first = arith.addi %x, %x : i32
    %both = arith.muli %first, %inner : i32
    memref.store %both, %m[%i] : memref<4xi32>
  }
  %b = memref.load %m[%i] : memref<4xi32>
  %again = arith.addi %x, %x : i32
  %flagged = arith.addi %x, %x overflow<nsw> : i32
  %sum = arith.subi %again, %flagged : i32
  scf.for %k = %i to %i step %i {
    %read = memref.load %m[%i] : memref<4xi32>
    %uses = arith.addi %read, %x : i32
    %varies = arith.addi %k, %i : index
    %risky = arith.divsi %x, %x : i32
    %free = arith.xori %x, %sum : i32
    scf.if %c {
      %deep = arith.ori %x, %x : i32
    }
  }
  return %a, %b : i32, i32
}"""
NEST = """func.func @f(%m: memref<9x9xi32>, %n: index) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %v = affine.load %m[%i - 1, %j + 1] : memref<9x9xi32>
      affine.store %v, %m[%i, %j] : memref<9x9xi32>
    }
  }
  return
}"""
TRIANGLE = NEST.replace("0 to 8", "0 to affine_map<(d) -> (d)>(%i)")
CALLS = """func.func private @outside()
func.func private @again() { call @again() : () -> ()  return }
func.func private @kept() attributes {no_inline} { return }
func.func private @small() { call @outside() : () -> ()  return }
func.func private @unused() { return }
func.func @main() {
  call @outside() : () -> ()
  call @again() : () -> ()
  call @kept() : () -> ()
  call @small() : () -> ()
  return
}"""
TENSORS = """func.func @f(%t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, tensor<4xf32>, f32) {
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<4xf32>) { ^bb0(%x: f32): %y = arith.negf %x : f32  linalg.yield %y : f32 } -> tensor<4xf32>
  %b = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%t : tensor<4xf32>) { ^bb0(%x: f32, %o: f32): %y = math.exp %x : f32  linalg.yield %y : f32 } -> tensor<4xf32>
  %e = tensor.extract %t[%i] : tensor<4xf32>
  return %a, %b, %e : tensor<4xf32>, tensor<4xf32>, f32
}"""
CAST = """func.func @f(%x: i32) -> i64 {
  %y = builtin.unrealized_conversion_cast %x : i32 to i64
  return %y : i64
}"""
LICM, TILE, UNROLL = "loop-invariant-code-motion", "affine-loop-tile", "affine-loop-unroll"


def line_of(op):
    return op.location.line


def ask(text, line, pipeline):
    return irkit.why_not(next(x for x in irkit.parse(text).walk() if line_of(x) == line), pipeline)


@pytest.mark.parametrize(
    ("text", "line", "pipeline", "words", "concerned"),
    [
        (MEMORY, 9, "cse", "`memref.store` on line 7 writes memory in", {"twin": 2, "write": 7}),
        (MEMORY, 4, "cse", "only within its block", {"twin": 2}),
        (MEMORY, 10, "cse", "does not dominate", {"twin": 5}),
        (MEMORY, 11, "cse", "has other attributes", {"nearest": 10}),
        (MEMORY, 3, "cse", "inside it, writes memory", {"effect": 7}),
        (MEMORY, 14, LICM, "it reads memory", {}),
        (MEMORY, 15, LICM, "`%read`", {"source": 14}),
        (MEMORY, 16, LICM, "`%k`", {"loop": 13}),
        (MEMORY, 17, LICM, "may be undefined", {}),
        (MEMORY, 18, LICM, f"hoist_invariant in {LICM} applies", {}),
        (MEMORY, 20, LICM, "hoist_invariant", {}),
        (MEMORY, 12, LICM, "outside every loop", {}),
        (MEMORY, 12, "spirv.module(cse)", "runs only inside 'spirv.module'", {}),
        (NEST, 2, TILE, "`affine.store` on line 5 and `affine.load`", {"write": 5, "read": 4}),
        (NEST, 3, TILE, "on line 2 around it", {"write": 5, "read": 4}),
        (NEST.replace("+ 1", ""), 3, TILE, "applies tile_nest", {}),
        (TRIANGLE, 2, TILE, "depend on the counter", {"inner": 3, "outer": 2}),
        (NEST, 2, UNROLL, "only innermost", {"inner": 3}),
        (NEST, 3, UNROLL, "repeat_body", {}),
        (NEST, 3, UNROLL + "{unroll-factor=9}", "8, is below unroll-factor=9", {}),
        (NEST, 3, UNROLL + "{unroll-factor=-1 unroll-full-threshold=7}", "threshold=7", {}),
        (TRIANGLE, 3, UNROLL + "{unroll-factor=-1}", "constant number of trips", {}),
        (NEST, 3, "affine-loop-normalize", "already", {}),
        (CALLS, 7, "inline", "has no body", {"callee": 1}),
        (CALLS, 8, "inline", "calls itself", {"callee": 2}),
        (CALLS, 9, "inline", "`no_inline`", {"callee": 3}),
        (CALLS, 10, "inline", "inline_call in inline applies", {}),
        (CALLS, 10, "inline{inlining-threshold=10}", "40% of its caller", {"callee": 4}),
        (CALLS, 3, "inline", "still refers", {"user": 9}),
        (CALLS, 3, "symbol-dce", "refers to it", {"user": 9}),
        (CALLS, 5, "symbol-dce", "erase_unused_symbols in symbol-dce applies", {}),
        (CALLS, 6, "symbol-dce", "it is public", {}),
        (CAST, 2, "reconcile-unrealized-casts", "the type `i64`", {"user": 3}),
        (TENSORS, 3, "linalg-fuse-elementwise-ops", "also used by", {"producer": 2, "user": 5}),
        (TENSORS, 3, "linalg-tile{tile-sizes=4}", "loop 0 is one tile", {}),
        (TENSORS, 5, "one-shot-bufferize", "bufferize-function-boundaries is off", {}),
        (TENSORS, 4, "one-shot-bufferize{dialect-filter=linalg}", "dialect-filter", {}),
        (MEMORY, 16, "canonicalize{max-iterations=0}", "reaches its limit", {}),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) and "func" not in value else "",
)
def test_a_pass_names_what_is_in_the_way(text, line, pipeline, words, concerned):
    explanation = ask(text, line, pipeline)
    assert words in repr(explanation)
    assert {part: line_of(op) for part, op in explanation.concerned.items()} == concerned


def test_a_step_answers_for_its_options_with_ops_of_its_module():
    (step,) = irkit.trace(NEST, f"func.func({UNROLL}{{unroll-factor=16}})").passes
    module = step.module
    _, _, outer, inner, *_ = module.walk()
    assert "unroll-factor=16" in step.why_not(inner).notes[0]
    assert step.why_not(outer).concerned == {"inner": inner}


def test_a_users_pass_gives_reasons_that_a_normal_run_does_not_spell():
    spelled = []

    class Costly:
        def __str__(self):
            spelled.append(len(asked()))
            return "odd"

    @define_pass("test-picky")
    def picky(module):
        """Look at casts."""
        for op in module.walk():
            if op.name.endswith("cast"):
                leave(op, "{user} is {what} {as is}", user=op.next, what=Costly())

    irkit.trace(CAST, "test-picky")
    assert not spelled
    said = "test-picky leaves it: `func.return` on line 3 is odd {as is}"
    assert ask(CAST, 2, "test-picky").notes == [said] and spelled == [3]
    assert "Look at casts." in ask(CAST, 3, "test-picky").notes[0]


@pytest.mark.parametrize(
    ("text", "legal", "name", "passes"),
    [
        (MEMORY, "llvm", "arith.addi", ("convert-arith-to-llvm", "convert-to-llvm")),
        (MEMORY, "llvm", "scf.for", ("convert-scf-to-cf",)),
        (TENSORS, "llvm", "linalg.generic", ("one-shot-bufferize",)),
    ],
    ids=["arith", "scf", "linalg"],
)
def test_leftovers_lead_toward_the_target(text, legal, name, passes):
    left = irkit.leftovers(text, legal)
    assert {entry.passes for entry in left if entry.name == name} == {passes}
    assert "spirv" not in repr(left)


def test_leftovers_for_other_targets():
    left = repr(irkit.leftovers(MEMORY, "spirv"))
    assert "convert-arith-to-spirv" in left and "llvm" not in left
    assert "llvm" not in repr(irkit.leftovers(MEMORY, ["func", "cf", "memref"]))
    assert "llvm" not in repr(irkit.trace(MEMORY, "convert-arith-to-spirv").passes[0].why_not())
