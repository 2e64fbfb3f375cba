"""Lowering to LLVM keeps the meaning of memref programs, and takes linear work."""

import pytest

import irkit
from irkit.interpret import run
from irkit.ir import journal
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

BUFFER = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<6xf32>
  %m = memref.alloc() {alignment = 32} : memref<6xf32>
  memref.copy %table, %m : memref<6xf32> to memref<6xf32>
  %shape = memref.get_global @shape : memref<2xi32>
"""
GLOBALS = """
memref.global "private" constant @table : memref<6xf32> = dense<[1., 2., 3., 4., 5., 6.]>
memref.global "private" constant @shape : memref<2xi32> = dense<[2, 3]>
func.func @same(%u: memref<*xf32>) -> (memref<*xf32>, index) {
  %rank = memref.rank %u : memref<*xf32>
  return %u, %rank : memref<*xf32>, index
}
"""
PROGRAMS = {
    "reshape by narrow sizes": (
        """%v = memref.reshape %m(%shape) : (memref<6xf32>, memref<2xi32>) -> memref<?x?xf32>
        %r = memref.load %v[%c1, %c1] : memref<?x?xf32>""",
        5.0,
    ),
    "unranked reshape through a call": (
        """%s = memref.cast %shape : memref<2xi32> to memref<?xi32>
        %u = memref.reshape %m(%s) : (memref<6xf32>, memref<?xi32>) -> memref<*xf32>
        %w, %rank = func.call @same(%u) : (memref<*xf32>) -> (memref<*xf32>, index)
        %v = memref.cast %w : memref<*xf32> to memref<?x?xf32>
        %r = memref.load %v[%c1, %rank] : memref<?x?xf32>""",
        6.0,
    ),
    "negative stride": (
        """%v = memref.reinterpret_cast %m to offset: [5], sizes: [3], strides: [-2]
          : memref<6xf32> to memref<3xf32, strided<[-2], offset: 5>>
        %r = memref.load %v[%c2] : memref<3xf32, strided<[-2], offset: 5>>""",
        2.0,
    ),
    "transpose": (
        """%v = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [3, 1]
          : memref<6xf32> to memref<2x3xf32>
        %t = memref.transpose %v (i, j) -> (j, i)
          : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
        %r = memref.load %t[%c2, %c0] : memref<3x2xf32, strided<[1, 3]>>""",
        3.0,
    ),
    "atomic update of a float": (
        """%old = memref.generic_atomic_rmw %m[%c2] : memref<6xf32> {
        ^bb0(%x: f32):
          %square = arith.mulf %x, %x : f32
          memref.atomic_yield %square : f32
        }
        %r = memref.load %m[%c2] : memref<6xf32>""",
        9.0,
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_lowered_memrefs_hold_the_same_values(name):
    body, expected = PROGRAMS[name]
    text = f"{GLOBALS} func.func @main() -> f32 {{ {BUFFER} {body} \n return %r : f32 }}"
    lowered = irkit.apply(text, "convert-to-llvm")
    assert {op.dialect for op in lowered.walk()[1:]} == {"llvm"}
    assert list(run(lowered, "main").values) == list(run(irkit.parse(text), "main").values)
    assert list(run(lowered, "main").values) == [expected]


def test_each_step_names_its_pattern_and_leaves_valid_branches():
    text = """func.func @f(%c: i1, %i: index) -> index {
      cf.br ^head(%i : index)
    ^head(%j: index):
      %k = arith.muli %j, %i : index
      cf.cond_br %c, ^head(%k : index), ^exit
    ^exit:
      return %j : index
    }"""
    trace = irkit.trace(text, "convert-cf-to-llvm,convert-arith-to-llvm")
    steps = [step for each in trace.passes for step in each.rewrites]
    assert [step.pattern for step in steps] == ["lower_br", "lower_cond_br", "lower_muli"]
    for step in steps:
        step.module.verify()


def test_splitting_a_block_many_times_moves_each_op_only_a_few_times():
    def changes(count):
        asserts = 'cf.assert %c, "no"\n' * count
        module, made = irkit.parse(f"func.func @f(%c: i1) {{ {asserts} return }}"), []
        run_pass(module, *parse_pipeline("convert-cf-to-llvm"), changes=made)
        return sum(kind == journal.INSERT for kind, *_ in journal.read(made))

    assert changes(200) < 2.2 * changes(100)


def test_only_the_chosen_dialects_are_lowered():
    text = "func.func @f(%x: f32) -> f32 { %y = arith.negf %x : f32 \n return %y : f32 }"
    lowered = irkit.apply(text, "convert-to-llvm{filter-dialects=arith}")
    assert [op.name for op in lowered.walk()[1:]] == ["func.func", "llvm.fneg", "func.return"]
    with pytest.raises(irkit.Error, match="'scf' has no lowering to LLVM"):
        irkit.apply(text, "convert-to-llvm{filter-dialects=scf}")


def test_the_program_runs_after_every_step():
    text = """
    func.func @main() -> f32 {
      %m = memref.alloca() : memref<2xf32>
      %i = arith.constant 1 : index
      %x = arith.constant 1.5 : f32
      memref.store %x, %m[%i] : memref<2xf32>
      %r:2 = call @read(%m, %i) : (memref<2xf32>, index) -> (f32, index)
      return %r#0 : f32
    }
    func.func @read(%m: memref<2xf32>, %i: index) -> (f32, index) {
      cf.br ^next(%i : index)
    ^next(%j: index):
      %x = memref.load %m[%j] : memref<2xf32>
      return %x, %j : f32, index
    }"""
    steps = irkit.trace(text, "convert-to-llvm").passes[0].rewrites
    assert {"lower_function", "lower_load", "lower_br"} <= {s.pattern for s in steps}
    for step in steps:
        assert list(irkit.run(step.module, "main").values) == [1.5], step.pattern


@pytest.mark.parametrize(
    "op",
    [
        "%r = arith.addf %v, %v : V",
        "%r = arith.cmpf olt, %v, %v : V",
        "%r = math.log1p %v : V",
        "%r:2 = math.sincos %v : V",
        "%r = vector.fma %v, %v, %v : V",
    ],
)
def test_too_many_rows_are_an_error(op):
    text = f"func.func @f(%v: V) {{\n{op}\nreturn\n}}".replace("V", "vector<100000x2xf32>")
    with pytest.raises(irkit.Error, match=r"too large to lower: .* 100000 rows") as caught:
        irkit.apply(text, "convert-to-llvm")
    assert caught.value.diagnostics[0].line == 2


def test_too_many_dimensions_are_an_error():
    type = f"vector<{'1x' * 65}f32>"
    text = f"func.func @f(%v: {type}) {{\nvector.print %v : {type}\nreturn\n}}"
    with pytest.raises(irkit.Error, match="more than 64 dimensions"):
        irkit.apply(text, "convert-vector-to-scf")
