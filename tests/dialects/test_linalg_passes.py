"""Each pass over linalg keeps the results of random programs, and says why it leaves an op."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from structured_programs import Program

GENERALIZE = "convert-elementwise-to-linalg,linalg-generalize-named-ops"
TILINGS = ["linalg-tile{tile-sizes=2,2,2,2}", "linalg-tile{tile-sizes=1,0,3,1,2},canonicalize"]
PIPELINES = {
    "tensor": [
        "canonicalize",
        "linalg-decompose",
        "linalg-fuse-elementwise-ops",
        f"{GENERALIZE},linalg-fuse-elementwise-ops",
        *TILINGS,
        "linalg-decompose,convert-elementwise-to-linalg,linalg-fuse-elementwise-ops,"
        "one-shot-bufferize,convert-linalg-to-loops",
    ],
    "memref": [
        "canonicalize",
        "convert-linalg-to-loops",
        "convert-linalg-to-affine-loops",
        "convert-linalg-to-parallel-loops",
        f"{GENERALIZE},linalg-fuse-elementwise-ops",
        f"{TILINGS[0]},convert-linalg-to-affine-loops",
        TILINGS[1],
    ],
}


def outcome(module, arguments):
    """The results, and the arguments as the run leaves them."""
    copies = [argument.copy() for argument in arguments]
    values = irkit.run(module, "main", *copies).values
    return [np.asarray(value).tolist() for value in (*values, *copies)]


def check_program(seed, kind):
    program = Program(random.Random(seed), kind)
    module = irkit.parse(program.text())
    expected = outcome(module, program.arguments)
    for pipeline in PIPELINES[kind]:
        changed = irkit.apply(module, pipeline)
        assert outcome(str(changed), program.arguments) == expected, f"{pipeline}\n{module}"
        if "loops" in pipeline:
            assert not any(op.dialect == "linalg" for op in changed.walk())


@pytest.mark.parametrize("kind", PIPELINES)
@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_passes_keep_results(kind, seed):
    check_program(seed, kind)


@pytest.mark.parametrize("seed", range(1, 11))
def test_every_step_leaves_valid_ir(seed):
    text = Program(random.Random(seed), "tensor", dynamic=0.5).text()
    trace = irkit.trace(text, f"canonicalize,{GENERALIZE},linalg-fuse-elementwise-ops,{TILINGS[0]}")
    steps = [step for each in trace.passes for step in each.rewrites]
    assert steps and trace.error is None
    for step in steps:
        step.module.verify()


@pytest.mark.parametrize("kind", ["tensor", "memref"])
@pytest.mark.parametrize("dimension", [0, 1])
def test_softmax_decomposes(kind, dimension):
    type = f"{kind}<?x3xf64>"
    op = f"linalg.softmax dimension({dimension}) ins(%x : {type}) outs(%y : {type})"
    body, result = (f"%r = {op} -> {type}", "%r") if kind == "tensor" else (op, "%y")
    text = f"func.func @main(%x: {type}, %y: {type}) -> {type} {{\n{body}\nreturn {result} : {type}\n}}"
    module = irkit.apply(text, "linalg-decompose")
    x = np.array([[-900.0, -901, -905], [-903, -900, -902]])
    powers = np.exp(x + 900)
    assert "softmax" not in str(module)
    [actual] = irkit.run(module, "main", x, np.zeros_like(x)).values
    np.testing.assert_allclose(actual, powers / powers.sum(dimension, keepdims=True))


@pytest.mark.parametrize(("m", "r", "width"), [(2, 3, 3), (4, 3, 3), (2, 5, 5), (4, 3, 1)])
def test_a_decomposed_winograd_convolution_is_a_convolution(m, r, width):
    inside, columns = (m + r - 1, 2 * m) if width > 1 else (1, 2)
    shapes = {
        "x": (1, 2 * m + r - 1, columns + width - 1, 1),
        "k": (1, r, width, 1),
        "y": (1, 2 * m, columns, 1),
        "t": (m + r - 1, inside, 2, 2, 1, 1),
        "u": (m + r - 1, inside, 1, 1),
    }
    x, k, y, t, u = (f"tensor<{'x'.join(map(str, shape))}xf64>" for shape in shapes.values())
    text = f"""func.func @main(%x: {x}, %k: {k}, %y: {y}, %t: {t}, %u: {u}) -> {y} {{
      %0 = linalg.winograd_filter_transform fmr(F_{m}_{r}) ins(%k : {k}) outs(%u : {u}) -> {u}
      %1 = linalg.winograd_input_transform fmr(F_{m}_{r}) ins(%x : {x}) outs(%t : {t}) -> {t}
      %2 = linalg.broadcast ins(%0 : {u}) outs(%t : {t}) dimensions = [2, 3]
      %3 = arith.mulf %1, %2 : {t}
      %4 = linalg.winograd_output_transform fmr(F_{m}_{r}) ins(%3 : {t}) outs(%y : {y}) -> {y}
      return %4 : {y}
    }}"""
    module, rng = irkit.apply(text, "linalg-decompose"), np.random.default_rng(0)
    x, k, y, *_ = arguments = [rng.random(shape) for shape in shapes.values()]
    windows = np.lib.stride_tricks.sliding_window_view(x[0, ..., 0], (r, width))
    expected = y[0, ..., 0] + (windows * k[0, ..., 0]).sum((2, 3))
    assert "winograd" not in str(module)
    np.testing.assert_allclose(irkit.run(module, "main", *arguments).values[0][0, ..., 0], expected)


def test_a_tile_of_random_numbers_knows_where_it_is():
    text = """func.func @main(%t: tensor<5x4xf64>) -> tensor<5x4xf64> {
      %low = arith.constant 0.0 : f64
      %high = arith.constant 1.0 : f64
      %seed = arith.constant 3 : i32
      %r = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%t : tensor<5x4xf64>) -> tensor<5x4xf64>
      return %r : tensor<5x4xf64>
    }"""
    tiled, zeros = str(irkit.apply(text, TILINGS[0])), [np.zeros((5, 4))]
    assert tiled.count("scf.for") == 2 and outcome(tiled, zeros) == outcome(text, zeros)


SUM = """func.func @main(%t: tensor<4x4xf32>, %s: tensor<f32>) -> tensor<f64> {
  %r = linalg.reduce { arith.addf } ins(%t : tensor<4x4xf32>) outs(%s : tensor<f32>) dimensions = [0, 1]
  %e = arith.extf %r : tensor<f32> to tensor<f64>
  return %e : tensor<f64>
}"""


def test_tiling_reorders_a_reduction_only_when_told_to():
    def loops(options):
        return str(irkit.apply(SUM, f"linalg-tile{{{options}}}")).count("scf.for")

    assert loops("tile-sizes=2,2") == 1
    assert loops("tile-sizes=1,2") == loops("tile-sizes=2,2 reorder-reductions") == 2
    misdeclared = str(irkit.apply(SUM, GENERALIZE)).replace('"reduction"', '"parallel"')
    assert str(irkit.apply(misdeclared, TILINGS[0])).count("scf.for") == 1
    with pytest.raises(irkit.Error, match="not negative"):
        loops("tile-sizes=-2")


@pytest.mark.parametrize(
    ("position", "pipeline", "reason"),
    [
        (0, "convert-linalg-to-loops", "bufferize it first"),
        (0, "linalg-tile{tile-sizes=0,2}", "would reorder the reduction"),
        (1, "linalg-fuse-elementwise-ops", "the producer is a reduction"),
    ],
)
def test_a_pass_says_why_it_leaves_an_op(position, pipeline, reason):
    ops = [op for op in irkit.apply(SUM, GENERALIZE).walk() if op.name == "linalg.generic"]
    assert reason in str(irkit.why_not(ops[position], pipeline))
