"""What the specification says where MLIR's lowering is no guide."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.dialects.tosa.examples import ROWS, example
from irkit.interpret import BudgetExceeded, UndefinedBehavior, Unsupported
from support import tool

NAN, INF, LEAST, MOST = math.nan, math.inf, -(2**31), 2**31 - 1
SIGNED = "input_unsigned = false, output_unsigned = false"
RESCALE = f"{SIGNED}, per_channel = true, scale32 = true, rounding_mode = "
POOL = "kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>"
CONV = POOL.replace("kernel = array<i64: 1, 2>", "acc_type = f32, dilation = array<i64: 1, 1>")
AXIS, IGNORE = "axis = 0 : i32", "nan_mode = IGNORE"
quick = settings(max_examples=40, derandomize=True, deadline=None)


def run(name, row, *arguments):
    """Poison is None."""
    return irkit.run(example(name, row), "f", *arguments).values[0].ravel().tolist()


def image(*pixels):
    return [[[[x] for x in pixels]]]


@pytest.mark.parametrize(
    ("name", "row", "arguments", "expected"),
    [
        ("add", "2xi32 1xi32||2xi32", ([MOST, 1], [1]), [None, 2]),
        ("add", "i32 i32||i32", (MOST, 1), [None]),
        ("sub", "2xi32 1xi32||2xi32", ([0, -1], [LEAST]), [None, MOST]),
        ("abs", "2xi32||2xi32", ([LEAST, -3],), [None, 3]),
        ("negate", "2xi32 0:i32 0:i32||2xi32", ([LEAST, 3],), [None, -3]),
        ("negate", "2xi8 0:i8 0:i8||2xi8", ([-128, 3],), [127, -3]),
        ("mul", "2xi32 1xi32 0:i8||2xi32", ([MOST, 3], [2]), [-2, 6]),
        ("mul", "2xi32 1xi32 1:i8||2xi32", ([MOST, -3], [3]), [None, -4]),
        ("logical_left_shift", "1xi8 3xi8||3xi8", ([1], [7, 8, -1]), [-128, None, None]),
        ("arithmetic_right_shift", "1xi8 3xi8|round = true|3xi8", ([-5], [0, 1, 8]), [-5, -2, None]),
        ("pow", "3xf32 3xf32||3xf32", ([2, -2, 0], [3, 2, 0]), [8, None, None]),
        ("cast", "5xf32||5xi32", ([2.5, -3.5, 3e9, -INF, NAN],), [2, -4, MOST, LEAST, None]),
        ("cast", "2xf16||2xi64", ([INF, -INF],), [2**63 - 1, -(2**63)]),
        ("cast", "2xui8||2xf32", ([200, 1],), [200, 1]),
        ("cast", "2xi32||2xi1", ([256, 0],), [True, False]),
        ("maximum", "2xui8 1xui8||2xui8", ([200, 1], [7]), [200, 7]),
        ("maximum", "2xf32 1xf32||2xf32", ([NAN, 1], [7]), [NAN, 7]),
        ("clamp", f"1xf32|min_val = 1.0 : f32, max_val = 2.0 : f32, {IGNORE}|1xf32", ([NAN],), [1]),
        ("reduce_max", f"2xf32|{AXIS}|1xf32", ([-INF, -INF],), [-INF]),
        ("reduce_min", f"2xf32|{AXIS}, {IGNORE}|1xf32", ([NAN, NAN],), [NAN]),
        ("reduce_sum", f"2x2xi32|{AXIS}|1x2xi32", ([[MOST, 1], [1, 1]],), [None, 2]),
        ("argmax", f"4xf32|{AXIS}|i32", ([1, NAN, 5, NAN],), [1]),
        ("argmax", f"3xf32|{AXIS}, {IGNORE}|i32", ([NAN, -INF, -INF],), [1]),
        ("max_pool2d", f"1x1x2x1xf32|{POOL}|1x1x2x1xf32", (image(-INF, NAN),), [-INF, NAN]),
        ("max_pool2d", f"1x1x2x1xf32|{POOL}, {IGNORE}|1x1x2x1xf32", (image(NAN, 2),), [NAN, 2]),
        ("max_pool2d", f"1x1x2x1xf8E4M3FN|{POOL}|1x1x2x1xf8E4M3FN", (image(-2, -3),), [-2, -2]),
        ("matmul", "1x1x2xi16 1x2x1xi16 0:i16 0:i16||1x1x1xi48", ([[[-32768] * 2]], [[[-32768]] * 2]), [2**31]),
        ("matmul", "1x1x2xi16 1x2x1xi16 0:i16 0:i16||1x1x1xi32", ([[[-32768] * 2]], [[[-32768]] * 2]), [None]),
        ("conv2d", f"1x1x2x1xf32 1x1x2x1xf32 0.0:f32 0.0:f32 0.0:f32|{CONV}|1x1x2x1xf32", (image(1, 2), image(INF, 1)), [None, INF]),
        ("resize", "1x1x2x1xi8 [1,1,4,2] [0,-1] [0,1]|mode = BILINEAR|1x1x4x1xi32", (image(8, 16),), [32, 40, 56, 64]),
        ("scatter", "1x3x1xi32 1x2xi32 1x2x1xi32||1x3x1xi32", ([[[1], [2], [3]]], [[2, 0]], [[[8], [9]]]), [9, 2, 8]),
        ("slice", "4xi32 [1] [-1]||?xi32", ([1, 2, 3, 4],), [2, 3, 4]),
        ("rescale", f"3xi32 3xi32 3xi8 0:i32 0:i32|{RESCALE}SINGLE_ROUND|3xi32", ([1, 8, 1], [-1, 4, 4], [4, 4, 1]), [None] * 3),
        ("apply_scale", "2xi32 2xi32 2xi8|rounding_mode = SINGLE_ROUND|2xi32", ([7, 7], [-3, 1], [0, 64]), [-21, None]),
    ],
)  # fmt: skip
def test_edges(name, row, arguments, expected):
    np.testing.assert_equal(run(name, row, *arguments), expected)


@pytest.mark.parametrize(
    ("name", "row", "arguments", "message"),
    [
        ("intdiv", "1xi32 1xi32||1xi32", ([1], [0]), "zero"),
        ("add", "?xi32 ?xi32||?xi32", ([1, 2], [1, 2, 3]), r"broadcast shapes \[2\] and \[3\]"),
        ("gather", "1x1x1xi32 1x1xi32||1x1x1xi32", ([[[1]]], [[-1]]), "out of bounds"),
        ("scatter", "1x2x1xi32 1x2xi32 1x2x1xi32||1x2x1xi32", ([[[1], [2]]], [[0, 0]], [[[8], [9]]]), "twice"),
        ("slice", "4xi32 [3] [2]||2xi32", ([1, 2, 3, 4],), "out of bounds"),
        ("reshape", "?xi32 [2,-1]||2x?xi32", ([1, 2, 3],), "reshapes"),
        ("table", "1xi8 2xi8||1xi8", ([1], [1, 2]), r"not \[256\]"),
        ("negate", "1xi32 1xi32 0:i32||1xi32", ([1], [4]), "zero point 4"),
        ("matmul", "1x1x2xf32 1x1x1xf32 0.0:f32 0.0:f32||1x1x1xf32", ([[[1, 2]]], [[[1]]]), "multiplies"),
        ("div_floor_shape", "[1] [0]||1", (), "not defined"),
    ],
)  # fmt: skip
def test_undefined_behaviour_is_located(name, row, arguments, message):
    with pytest.raises(UndefinedBehavior, match=message) as caught:
        run(name, row, *arguments)
    assert caught.value.op.name == f"tosa.{name}"


def test_what_cannot_be_run_says_so():
    with pytest.raises(Unsupported, match="not specified for 'i32'"):
        run("exp", "1xi32||1xi32", [1])
    with pytest.raises(Unsupported, match=r"tosa\.custom"):
        run("custom", ROWS["custom"], [1, 2, 3, 4])
    with pytest.raises(BudgetExceeded):
        run("tile", "1xi32 [10000000000]||?xi32", [1])


@quick
@given(st.integers(LEAST, MOST), st.integers(0, MOST), st.integers(32, 62), st.booleans())
def test_rescale_rounds_an_exact_fraction(value, multiplier, shift, twice):
    exact = Fraction(value * multiplier)
    if twice:
        exact += 2**30 if value >= 0 else -(2**30)
    mode = "DOUBLE_ROUND" if twice else "SINGLE_ROUND"
    row = f"1xi32 1xi32 1xi8 0:i32 0:i32|{RESCALE}{mode}|1xi32"
    expected = [math.floor(exact / 2**shift + Fraction(1, 2))]
    assert run("rescale", row, [value], [multiplier], [shift]) == expected
    row = f"1xi32 1xi32 1xi8|rounding_mode = {mode}|1xi32"
    assert run("apply_scale", row, [value], [multiplier], [shift]) == expected


@quick
@given(st.lists(st.integers(1, 3), min_size=6, max_size=6), st.integers(0, 99))
def test_transposed_convolution_spreads_each_pixel(sizes, seed):
    (h, w, kh, kw, sy, sx), random = sizes, np.random.default_rng(seed)
    x = random.integers(-9, 9, (1, h, w, 2), np.int8)
    weights = random.integers(-9, 9, (3, kh, kw, 2), np.int8)
    top, right = int(random.integers(1 - kh, 3)), int(random.integers(0, 3))
    whole = np.full((1, 2 + (h - 1) * sy + kh, (w - 1) * sx + kw + right, 3), 5)
    for i, j, a, b in np.ndindex(h, w, kh, kw):
        whole[0, 2 + i * sy + a, j * sx + b] += (weights[:, a, b] - 2) @ (x[0, i, j] - 1).astype(
            int
        )
    attributes = f"acc_type = i32, out_pad = array<i64: {top}, 0, 0, {right}>, stride = array<i64: {sy}, {sx}>"
    row = f"?x?x?x?xi8 ?x?x?x?xi8 5:i32 1:i8 2:i8|{attributes}|?x?x?x?xi32"
    assert run("transpose_conv2d", row, x, weights) == whole[:, 2 - top :].ravel().tolist()


def test_a_large_convolution_takes_few_steps():
    attributes = "acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>"
    row = f"1x66x66x32xf32 32x3x3x32xf32 1.0:f32 0.0:f32 0.0:f32|{attributes}|1x64x64x32xf32"
    inputs = np.ones((1, 66, 66, 32), np.float32), np.ones((32, 3, 3, 32), np.float32)
    [result] = irkit.run(example("conv2d", row), "f", *inputs, max_steps=100_000).values
    assert (result == 289).all()


@pytest.mark.parametrize(
    ("name", "expected"),
    {"add": (9, 12), "sub": (5, 4), "mul": (14, 32), "max": (7, 8), "min": (2, 4), "mod": (1, 0),
     "div_ceil": (4, 2), "div_floor": (3, 2), "exp2": (128, 256), "log2_ceil": (3, 3),
     "log2_floor": (2, 3), "slice": (3, 4)}.items(),
)  # fmt: skip
def test_shapes_are_computed(name, expected):
    text = example(f"{name}_shape", ROWS[f"{name}_shape"]).replace(
        "(!tosa.shape<2>) {", "tensor<?xi8> {"
    )
    padded = """%x = arith.constant dense<1> : tensor<1xi8>
      %zero = arith.constant dense<0> : tensor<1xi8>
      %p = tosa.pad %x, %r, %zero : (tensor<1xi8>, !tosa.shape<2>, tensor<1xi8>) -> tensor<?xi8>
      return %p : tensor<?xi8>"""
    [result] = irkit.run(text.replace("return %r : !tosa.shape<2>", padded), "f").values
    assert result.tolist() == [0] * expected[0] + [1] + [0] * expected[1]


COUNTING = """
tosa.variable @trips = dense<0> : tensor<i32>
tosa.variable @unset : tensor<i32>
func.func @f(%start: tensor<i32>, %limit: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %last = tosa.while_loop (%n = %start) : (tensor<i32>) -> tensor<i32> {
    %more = tosa.greater %limit, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%n: tensor<i32>):
    %old = tosa.variable_read @trips : tensor<i32>
    %new = tosa.add %old, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.variable_write @trips, %new : tensor<i32>
    %is_one = tosa.equal %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %next = tosa.cond_if %is_one (%x = %n) : tensor<i1> (tensor<i32>) -> tensor<i32> {
    ^bb0(%x: tensor<i32>):
      %three = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
      tosa.yield %three : tensor<i32>
    } else {
    ^bb0(%y: tensor<i32>):
      %twice = tosa.add %y, %y : (tensor<i32>, tensor<i32>) -> tensor<i32>
      tosa.yield %twice : tensor<i32>
    }
    tosa.yield %next : tensor<i32>
  }
  %trips = tosa.variable_read @trips : tensor<i32>
  return %last, %trips : tensor<i32>, tensor<i32>
}"""


@pytest.mark.parametrize("pipeline", ["cse", "canonicalize,loop-invariant-code-motion,symbol-dce"])
def test_loops_branches_and_variables(pipeline):
    module = irkit.apply(COUNTING, pipeline)
    for _ in range(2):  # each run starts afresh
        assert list(map(int, irkit.run(module, "f", 1, 20).values)) == [24, 4]


def test_a_variable_has_to_be_written_first():
    with pytest.raises(UndefinedBehavior, match="reads @unset before it has a value"):
        irkit.run(COUNTING.replace("read @trips", "read @unset"), "f", 1, 20)


def test_using_an_overflow_points_at_where_it_happened():
    with pytest.raises(UndefinedBehavior, match="poison in a condition") as caught:
        irkit.run(COUNTING, "f", 2**30, MOST)
    [note] = caught.value.diagnostics[0].notes
    assert "no defined result" in note.message and "%twice = tosa.add" in str(caught.value)


def test_quantized_constants_compute_as_their_integers():
    quantized = "tensor<2x!quant.uniform<i8:f32, 0.5>>"
    text = f"""func.func @f() -> tensor<2xi32> {{
      %q = "tosa.const"() <{{values = dense<[-9, 9]> : tensor<2xi8>}}> : () -> {quantized}
      %c = tosa.clamp %q {{min_val = 0 : i8, max_val = 5 : i8}} : ({quantized}) -> {quantized}
      %r = tosa.cast %c : ({quantized}) -> tensor<2xi32>
      return %r : tensor<2xi32> }}"""
    assert irkit.run(text, "f").values[0].tolist() == [0, 5]


def test_blame_judges_the_lowering_out_of_tosa():
    lower = "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor)"
    options = {"tool": tool("mlir-opt-22"), "entry": "f"}
    for name in "conv2d", "mul":
        assert irkit.blame(example(name, ROWS[name]), lower, **options) is None
    # MLIR 22 starts from the least finite number.
    text = example("reduce_max", f"2xf32|{AXIS}|1xf32")
    found = irkit.blame(text, lower, args=[np.full(2, -INF, np.float32)], **options)
    assert found.pass_name == "tosa-to-linalg"
