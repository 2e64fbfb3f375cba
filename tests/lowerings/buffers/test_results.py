"""Bufferized programs compute what they did on tensors."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from tensor_programs import ARGUMENTS, SHAPES, Program

BOUNDARIES, MOVES = "bufferize-function-boundaries", "allow-return-allocs-from-loops"
SEEDS = st.integers(0, 1 << 32)


def arguments(seed):
    numbers = np.random.default_rng(seed)
    tensors = [numbers.integers(-99, 99, SHAPES[type], np.int32) for type in ARGUMENTS]
    return [*tensors, 7, seed % 2 == 0, 3 - seed % 3]


def results(module, given):
    return [np.ma.asarray(value).tolist() for value in irkit.run(module, "main", *given).values]


def program(seed, options, **settings):
    text = Program(random.Random(seed), MOVES in options, BOUNDARIES in options, **settings).text
    return irkit.parse(text)


@pytest.mark.parametrize(
    "options",
    [
        MOVES,
        f"{MOVES} {BOUNDARIES}",
        f"{MOVES} {BOUNDARIES} function-boundary-type-conversion=identity-layout-map",
        f"{MOVES} {BOUNDARIES} analysis-heuristic=top-down",
        f"{MOVES} {BOUNDARIES} no-analysis-func-filter=f0",
        f"{BOUNDARIES} copy-before-write",
        f"{MOVES} dialect-filter=linalg,arith,vector,tensor",
    ],
)
@settings(max_examples=8)
@given(SEEDS)
def test_random_programs_keep_their_results(options, seed):
    module = program(seed, options, size=6)
    after = irkit.apply(module, f"one-shot-bufferize{{{options}}}")
    assert results(after, arguments(seed)) == results(module, arguments(seed))
    assert BOUNDARIES not in options or "tensor<" not in str(after)


@pytest.mark.parametrize(
    ("options", "attribute"),
    [(MOVES, ""), (f"{MOVES} {BOUNDARIES}", "{bufferization.writable = false}")],
)
@settings(max_examples=8)
@given(SEEDS)
def test_arguments_that_may_not_be_written_are_not(options, attribute, seed):
    module = program(seed, options, size=6, attribute=attribute)
    after = irkit.apply(module, f"one-shot-bufferize{{{options}}}")
    for border in after.walk():
        if border.name == "bufferization.to_buffer":  # a run gives it a copy, and now guards that
            border.read_only = True
    given = arguments(seed)
    assert results(after, given) == results(module, arguments(seed))
    assert all(map(np.array_equal, given, arguments(seed)))


@pytest.mark.parametrize("options", [MOVES, f"{MOVES} {BOUNDARIES}"])
@settings(max_examples=2)
@given(SEEDS)
def test_the_module_runs_after_every_step(options, seed):
    module = program(seed, options, size=3)
    expected = results(module, arguments(seed))
    steps = irkit.trace(module, f"one-shot-bufferize{{{options}}}").passes[0].rewrites
    assert steps
    for step in steps:
        step.module.verify()
        assert results(step.module, arguments(seed)) == expected, step


def spelled(text):
    return text.replace("T4", "tensor<4xi32>").replace("T8", "tensor<8xi32>")


def main(body, results, helpers=""):
    return spelled(f"""{helpers}
    func.func @main(%t: T4, %u: T4, %long: T8, %x: i32, %on: vector<4xi1>) -> ({results}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      {body}
    }}""")


MISCOMPILED_BY_MLIR = {
    "a structured op writes part of its init": main(
        """%r = linalg.generic {iterator_types = ["parallel"],
            indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 2)>]}
            ins(%t : T4) outs(%long : T8) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> T8
        return %r, %long : T8, T8""",
        "T8, T8",
    ),
    "a masked transfer writes part of its tensor": main(
        """%v = vector.broadcast %x : i32 to vector<4xi32>
        %r = vector.transfer_write %v, %t[%c0], %on : vector<4xi32>, T4
        return %r, %t : T4, T4""",
        "T4, T4",
    ),
    "a switch yields a tensor": main(
        """%s = scf.index_switch %c0 -> T4 case 0 { scf.yield %t : T4 } default { scf.yield %u : T4 }
        %r = tensor.insert %x into %s[%c0] : T4
        return %r, %t : T4, T4""",
        "T4, T4",
    ),
    "a call returns a constant": main(
        """%k = call @ones() : () -> T4
        %r = tensor.insert %x into %k[%c0] : T4
        return %r : T4""",
        "T4",
        "func.func @ones() -> T4 { %k = arith.constant dense<1> : T4 return %k : T4 }",
    ),
    "a call returns one tensor twice": main(
        """%a, %b = call @twice(%x) : (i32) -> (T4, T4)
        %r = tensor.insert %x into %a[%c0] : T4
        return %r, %b : T4, T4""",
        "T4, T4",
        """func.func @twice(%x: i32) -> (T4, T4) {
          %y = arith.addi %x, %x : i32
          %s = tensor.splat %y : T4
          return %s, %s : T4, T4
        }""",
    ),
    "a call writes two arguments that are one": main(
        "%r = call @both(%t, %t, %x, %c0) : (T4, T4, i32, index) -> i32 return %r : i32",
        "i32",
        """func.func @both(%a: T4, %b: T4, %x: i32, %i: index) -> i32 {
          %y = arith.addi %x, %x : i32
          %p = linalg.fill ins(%x : i32) outs(%a : T4) -> T4
          %q = linalg.fill ins(%y : i32) outs(%b : T4) -> T4
          %r = tensor.extract %p[%i] : T4
          return %r : i32
        }""",
    ),
    "a loop writes the empty tensor that it began with": main(
        """%e = tensor.empty() : T4
        %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %e, %n = %x) -> (T4, i32) {
          %y = arith.addi %n, %n : i32
          %p = linalg.fill ins(%y : i32) outs(%a : T4) -> T4
          %q = linalg.fill ins(%x : i32) outs(%e : T4) -> T4
          %z = tensor.extract %p[%i] : T4
          scf.yield %p, %z : T4, i32
        }
        return %r#1 : i32""",
        "i32",
    ),
    "a loop replaces another slice of one tensor on each trip": main(
        """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%n = %x) -> i32 {
          %s = tensor.extract_slice %long[%i] [4] [1] : T8 to T4
          %f = linalg.fill ins(%x : i32) outs(%s : T4) -> T4
          %w = tensor.insert_slice %f into %long[%i] [4] [1] : T4 into T8
          %z = tensor.extract %w[%c0] : T8
          scf.yield %z : i32
        }
        return %r : i32""",
        "i32",
    ),
    "a loop passes one new buffer on twice": main(
        """%r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t, %b = %u) -> (T4, T4) {
          %w = tensor.insert %x into %a[%i] : T4
          %e = tensor.empty() : T4
          %d = linalg.sub ins(%w, %b : T4, T4) outs(%e : T4) -> T4
          scf.yield %d, %d : T4, T4
        }
        return %r#0 : T4""",
        "T4",
    ),
    "a buffer is read after its tensor is written": main(
        """%s = tensor.splat %x : T4
        %m = bufferization.to_buffer %s read_only : T4 to memref<4xi32>
        %y = arith.addi %x, %x : i32
        %w = tensor.insert %y into %s[%c0] : T4
        %r = memref.load %m[%c0] : memref<4xi32>
        return %w, %r : T4, i32""",
        "T4, i32",
    ),
    "a slice is reshaped with no rank": main(
        """%s = tensor.extract_slice %long[0] [4] [2] : T8 to T4
        %any = tensor.cast %s : T4 to tensor<*xi32>
        %shape = arith.constant dense<2> : tensor<2xindex>
        %r = tensor.reshape %any(%shape) : (tensor<*xi32>, tensor<2xindex>) -> tensor<2x2xi32>
        return %r : tensor<2x2xi32>""",
        "tensor<2x2xi32>",
    ),
    "a gather and a scatter cross the rows of a slice": main(
        """%grid = tensor.expand_shape %long [[0, 1]] output_shape [2, 4] : T8 into tensor<2x4xi32>
        %s = tensor.extract_slice %grid[0, 0] [2, 2] [1, 1] : tensor<2x4xi32> to tensor<2x2xi32>
        %at = arith.constant dense<[3, 0, 2, 1]> : vector<4xindex>
        %v = vector.broadcast %x : i32 to vector<4xi32>
        %g = vector.gather %s[%c0, %c0] [%at], %on, %v
            : tensor<2x2xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
        %r = vector.scatter %s[%c0, %c0] [%at], %on, %v
            : tensor<2x2xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> -> tensor<2x2xi32>
        return %g, %r : vector<4xi32>, tensor<2x2xi32>""",
        "vector<4xi32>, tensor<2x2xi32>",
    ),
    "a later block writes a block argument": main(
        """cf.br ^first(%t : T4)
        ^first(%a: T4):
          cf.br ^second
        ^second:
          %r = tensor.insert %x into %a[%c0] : T4
          return %r, %a : T4, T4""",
        "T4, T4",
    ),
}


def fixed_arguments():
    tensors = [np.arange(size, dtype=np.int32) + 10 * size + i for i, size in enumerate([4, 4, 8])]
    return [*tensors, 7, np.array([True, False, True, False])]


@pytest.mark.parametrize("case", MISCOMPILED_BY_MLIR)
def test_what_mlir_gets_wrong(case):
    module = irkit.parse(MISCOMPILED_BY_MLIR[case])
    after = irkit.apply(module, f"one-shot-bufferize{{{BOUNDARIES} {MOVES}}}")
    assert results(after, fixed_arguments()) == results(module, fixed_arguments())


def test_a_recursive_function_may_write_what_it_returns_to_itself():
    helper = """func.func @count(%n: index, %x: i32) -> T4 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %is_done = arith.cmpi eq, %n, %c0 : index
      %r = scf.if %is_done -> T4 {
        %k = arith.constant dense<1> : T4
        scf.yield %k : T4
      } else {
        %m = arith.subi %n, %c1 : index
        %s = func.call @count(%m, %x) : (index, i32) -> T4
        %w = tensor.insert %x into %s[%n] : T4
        scf.yield %w : T4
      }
      return %r : T4
    }"""
    text = main("%r = call @count(%c2, %x) : (index, i32) -> T4 return %r : T4", "T4", helper)
    after = irkit.apply(text, f"one-shot-bufferize{{{BOUNDARIES}}}")
    assert results(after, fixed_arguments()) == [[1, 7, 7, 1]]


def test_a_yield_gives_way_to_a_write_that_must_be_in_place():
    body = """%k = arith.constant dense<1> : T4
        %c = arith.cmpi eq, %c0, %c1 : index
        %s = scf.if %c -> T4 { scf.yield %t : T4 } else { scf.yield %k : T4 }
        %r = bufferization.materialize_in_destination %s in %t : (T4, T4) -> T4
        return %r : T4"""
    after, given = (
        irkit.apply(main(body, "T4"), f"one-shot-bufferize{{{BOUNDARIES}}}"),
        fixed_arguments(),
    )
    assert results(after, given) == [given[0].tolist()] == [[1, 1, 1, 1]]


def test_tensors_go_all_the_way_to_llvm():
    text = """func.func @main() -> index {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
      %p = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>)
          outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
      %s = tensor.extract_slice %p[0, 1] [%c2, 1] [1, 1] : tensor<2x2xi32> to tensor<?x1xi32>
      %column = tensor.collapse_shape %s [[0, 1]] : tensor<?x1xi32> into tensor<?xi32>
      %wide = arith.index_cast %column : tensor<?xi32> to tensor<?xindex>
      %r = tensor.extract %wide[%c1] : tensor<?xindex>
      return %r : index
    }"""
    pipeline = (
        "one-shot-bufferize,convert-linalg-to-loops,expand-strided-metadata,lower-affine,"
        "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"
    )
    assert [results(run.module, []) for run in irkit.trace(text, pipeline).passes] == [[26]] * 7


OWNERSHIP = """func.func @main(%first: i1, %second: i1, %keeps: i1) -> (i1, i1, memref<2xi32>) {
  %a = memref.alloc() : memref<2xi32>
  %seven = arith.constant 7 : i32
  linalg.fill ins(%seven : i32) outs(%a : memref<2xi32>)
  %twin = bufferization.clone %a : memref<2xi32> to memref<2xi32>
  %view = memref.cast %a : memref<2xi32> to memref<?xi32>
  %kept = arith.select %keeps, %a, %twin : memref<2xi32>
  %r:2 = bufferization.dealloc (%a, %view : memref<2xi32>, memref<?xi32>) if (%first, %second)
      retain (%kept, %twin : memref<2xi32>, memref<2xi32>)
  %last = bufferization.clone %a : memref<2xi32> to memref<2xi32>
  return %r#0, %r#1, %last : i1, i1, memref<2xi32>
}"""


@pytest.mark.parametrize("pipeline", ["cse", "convert-bufferization-to-memref"])
@pytest.mark.parametrize("flags", list(np.ndindex(2, 2, 2)))
def test_a_buffer_is_freed_once_unless_it_is_retained(pipeline, flags):
    first, second, keeps = flags = list(map(bool, flags))
    module = irkit.apply(OWNERSHIP, pipeline)
    if (first or second) and not keeps:
        with pytest.raises(irkit.Error, match="reads memory that has been freed"):
            results(module, flags)
    else:
        assert results(module, flags) == [first or second, False, [7, 7]]
