"""A lowered program gives what the interpreter gives for the StableHLO that it came from."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from stablehlo_programs import MAKERS, array_of, program, tensor

LEGALIZE = "stablehlo-legalize-to-linalg"
TO_LOOPS = (
    "linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries},"
    "convert-linalg-to-loops"
)


def results(module, arguments):
    return [np.asarray(value) for value in irkit.run(module, "main", *arguments).values]


def assert_same(module, arguments, expected, tolerance=1e-5):
    for got, want in zip(results(module, arguments), expected, strict=True):
        assert (got.shape, got.dtype) == (want.shape, want.dtype)
        if want.dtype.kind in "biu":
            np.testing.assert_array_equal(got, want)
        else:
            np.testing.assert_allclose(got, want, tolerance, tolerance)


def check(text, *arguments, expected=None, tolerance=1e-5):
    module, before = irkit.parse(text), [x.tobytes() for x in arguments]
    expected = expected or results(module, arguments)
    for pipeline, gone in (LEGALIZE, {"stablehlo", "chlo"}), (TO_LOOPS, {"linalg", "tensor"}):
        module = irkit.apply(module, pipeline)
        assert not gone & {op.dialect for op in module.walk()}
        assert_same(module, arguments, expected, tolerance)
    assert [x.tobytes() for x in arguments] == before


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
@settings(max_examples=10)
@given(seed=st.integers(0, 1 << 32))
def test_lowering_keeps_results(make, seed):
    text, arguments = make(np.random.default_rng(seed))
    check(text, *arguments)


def applied(op, result, *arguments, attributes=""):
    return program(op, attributes, arguments, [tensor(arguments[0].shape, result)])


@pytest.mark.parametrize(
    ("op", "element", "x", "y", "want"),
    [
        ("divide", "i8", [7, -128, -7], [0, -1, 2], [-1, -128, -3]),
        ("divide", "ui8", [7, 200], [0, 3], [255, 66]),
        ("remainder", "i8", [7, -128, -7], [0, -1, 2], [7, 0, -1]),
        ("shift_left", "i8", [1, 1, 1], [7, 8, -1], [-128, 0, 0]),
        ("shift_right_logical", "i8", [-1, -1], [7, 8], [1, 0]),
        ("shift_right_arithmetic", "ui8", [128, 127], [200, 200], [255, 0]),
        ("power", "i8", [2, -1, 0, 3], [-1, -3, 0, 5], [0, -1, 1, -13]),
        ("power", "ui8", [3], [129], [3]),
        ("maximum", "ui8", [200], [1], [200]),
        ("minimum", "f32", [math.nan, 1], [1, math.nan], [math.nan, math.nan]),
    ],
)
def test_what_arith_leaves_undefined(op, element, x, y, want):
    x, y, want = (array_of(each, element) for each in (x, y, want))
    check(applied(f"stablehlo.{op}", element, x, y), x, y, expected=[want])


def test_floats_saturate_as_integers():
    x = array_of([math.nan, -math.inf, -1.5, 127.9, 128, 1e30], "f32")
    for element, want in ("i8", [0, -128, -1, 127, 127, 127]), ("ui8", [0, 0, 0, 127, 128, 255]):
        check(applied("stablehlo.convert", element, x), x, expected=[array_of(want, element)])


def test_special_functions_have_the_precision_of_f64():
    x = np.array([-30.5, -2.25, -1e-9, 1e-30, 0.5, 1, 2, 9.99, 10.5, 1e20])
    want = np.array([math.lgamma(each) for each in x])
    check(applied("chlo.lgamma", "f64", x), x, expected=[want], tolerance=1e-13)
    want = np.array([-2, -0.4, 0, 1e-20, 1e-3, 0.7, math.inf])
    x = np.array([math.erf(each) for each in want])
    check(applied("chlo.erf_inv", "f64", x), x, expected=[want], tolerance=1e-13)


@pytest.mark.parametrize("name", ["digamma", "bessel_i1e", "zeta", "polygamma", "next_after"])
def test_special_functions_agree_with_the_interpreter(name):
    x = np.array([-30.5, -2.25, 0.01, 0.5, 1, 3, 19.5, 21, 400])
    orders = np.array([2.0, 3, 4, 2, 3, 5, 2, 3, 2])
    arguments = [x] if name in ("digamma", "bessel_i1e") else [orders, x]
    check(applied(f"chlo.{name}", "f64", *arguments), *arguments, tolerance=1e-9)


SWAPPING = """
func.func @main(%a: tensor<3xui8>, %b: tensor<3xui8>) -> (tensor<3xui8>, tensor<3xui8>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:3 = stablehlo.while(%i = %zero, %x = %a, %y = %b) : tensor<i32>, tensor<3xui8>, tensor<3xui8>
  cond {
    %end = stablehlo.constant dense<4> : tensor<i32>
    %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %z = "stablehlo.case"(%i) ({
      stablehlo.return %x : tensor<3xui8>
    }, {
      %back = stablehlo.reverse %x, dims = [0] : tensor<3xui8>
      %most = stablehlo.maximum %back, %a : tensor<3xui8>
      stablehlo.return %most : tensor<3xui8>
    }) : (tensor<i32>) -> tensor<3xui8>
    stablehlo.return %next, %y, %z : tensor<i32>, tensor<3xui8>, tensor<3xui8>
  }
  return %r#1, %r#2 : tensor<3xui8>, tensor<3xui8>
}"""


def test_every_step_down_to_loops_has_the_result():
    arguments = array_of([1, 200, 3], "ui8"), array_of([250, 5, 6], "ui8")
    expected = results(SWAPPING, arguments)
    trace = irkit.trace(SWAPPING, f"inline,{LEGALIZE},{TO_LOOPS}")
    check(SWAPPING, *arguments)
    steps = [*trace.passes[1].rewrites, *trace.passes]
    assert {"lower_while", "lower_case"} <= {step.pattern for step in trace.passes[1].rewrites}
    for step in steps:
        step.module.verify()
        assert_same(step.module, arguments, expected)


def test_calls_hints_and_branches():
    text = """
    func.func private @twice(%a: tensor<2xui8>) -> tensor<2xui8> {
      %r = stablehlo.add %a, %a : tensor<2xui8>
      return %r : tensor<2xui8>
    }
    func.func @main(%a: tensor<2xui8>, %ok: tensor<i1>) -> tensor<2xui8> {
      stablehlo.custom_call @shape_assertion(%ok) {error_message = "too few"} : (tensor<i1>) -> ()
      %b = stablehlo.custom_call @Sharding(%a) : (tensor<2xui8>) -> tensor<2xui8>
      %c = stablehlo.optimization_barrier %b : tensor<2xui8>
      %r = "stablehlo.if"(%ok) ({
        %d = stablehlo.composite "my.twice" %c {decomposition = @twice}
            : (tensor<2xui8>) -> tensor<2xui8>
        stablehlo.return %d : tensor<2xui8>
      }, {
        stablehlo.return %c : tensor<2xui8>
      }) : (tensor<i1>) -> tensor<2xui8>
      return %r : tensor<2xui8>
    }"""
    x = array_of([100, 200], "ui8")
    check(text, x, np.array(True), expected=[array_of([200, 144], "ui8")])
    with pytest.raises(irkit.Error, match="too few"):
        results(irkit.apply(text, LEGALIZE), [x, np.array(False)])


def test_a_body_may_use_whole_tensors_and_outer_values():
    text = """
    func.func @main(%a: tensor<2x3xui8>, %k: tensor<ui8>) -> tensor<2xui8> {
      %r = "stablehlo.reduce"(%a, %k) ({
      ^bb0(%x: tensor<ui8>, %y: tensor<ui8>):
        %two = stablehlo.constant dense<2> : tensor<ui8>
        %wide = stablehlo.broadcast_in_dim %y, dims = [] : (tensor<ui8>) -> tensor<1xui8>
        %same = stablehlo.reshape %wide : (tensor<1xui8>) -> tensor<ui8>
        %bits = stablehlo.bitcast_convert %two : (tensor<ui8>) -> tensor<ui8>
        %m = stablehlo.maximum %x, %same : tensor<ui8>
        %n = stablehlo.maximum %m, %bits : tensor<ui8>
        %o = stablehlo.maximum %n, %k : tensor<ui8>
        stablehlo.return %o : tensor<ui8>
      }) {dimensions = array<i64: 1>} : (tensor<2x3xui8>, tensor<ui8>) -> tensor<2xui8>
      return %r : tensor<2xui8>
    }"""
    arguments = array_of([[0, 1, 0], [7, 200, 3]], "ui8"), array_of(1, "ui8")
    check(text, *arguments, expected=[array_of([2, 200], "ui8")])


@pytest.mark.parametrize("rows", [1, 3])
def test_sizes_may_be_dynamic(rows):
    text = """
    func.func @main(%a: tensor<?x2xui8>, %b: tensor<?xui8>) -> tensor<?xui8> {
      %n = stablehlo.get_dimension_size %a, dim = 0 : (tensor<?x2xui8>) -> tensor<i32>
      %rows = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
      %two = stablehlo.constant dense<2> : tensor<1xi32>
      %shape = stablehlo.concatenate %rows, %two, dim = 0
          : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
      %wide = stablehlo.dynamic_broadcast_in_dim %b, %shape, dims = [0]
          : (tensor<?xui8>, tensor<2xi32>) -> tensor<?x2xui8>
      %count = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi32>) -> tensor<?x2xui8>
      %most = stablehlo.maximum %a, %wide : tensor<?x2xui8>
      %sum = stablehlo.add %most, %count : tensor<?x2xui8>
      %size = stablehlo.multiply %rows, %two : tensor<1xi32>
      %r = stablehlo.dynamic_reshape %sum, %size : (tensor<?x2xui8>, tensor<1xi32>) -> tensor<?xui8>
      return %r : tensor<?xui8>
    }"""
    a, b = array_of([[1, 200], [9, 0], [130, 4]], "ui8"), array_of([5, 6, 7][:rows], "ui8")
    want = np.maximum(a, b[:, None]) + array_of([[0], [1], [2]], "ui8")
    check(text, a, b, expected=[want.ravel()])


@pytest.mark.parametrize(
    ("op", "type", "reason"),
    [
        ("stablehlo.custom_call @solve(%a)", "tensor<2xf32>", "'solve' is code from outside"),
        ('"chlo.asin"(%a)', "tensor<2xcomplex<f32>>", "no formula for complex numbers"),
        ("stablehlo.reverse %a, dims = [0]", "tensor<?xf32>", "it needs static shapes"),
    ],
)
def test_the_rest_is_declined_with_a_reason(op, type, reason):
    text = f"func.func @f(%a: {type}) {{\n  %r = {op} : ({type}) -> {type}\n  return\n}}"
    with pytest.raises(irkit.Error, match=f"(?s):2:.*failed to legalize.*{reason}"):
        irkit.apply(text, LEGALIZE)
