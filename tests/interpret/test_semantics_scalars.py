"""Known values of the scalar semantics, and the constant fold that shares them."""

import math
import random

import pytest

import irkit
from irkit import ir
from irkit.interpret.constant_folding import fold_constants
from irkit.interpret.numbers import from_bits, rounder, to_bits
from irkit.ir.floats import FORMATS


def folded(line, *constants):
    """What the line folds to, where %a, %b and %c are the constants; `i8` alone is poison."""
    definitions = [
        f"%{name} = " + (f"arith.constant {text}" if ":" in text else f"ub.poison : {text}")
        for name, text in zip("abc", constants, strict=False)
    ]
    results = fold_constants(irkit.parse("\n".join([*definitions, line])).children()[-1])
    return results and ", ".join(map(str, results))


@pytest.mark.parametrize(
    ("op", "type", "a", "b", "result"),
    [
        ("arith.addi", "i8", 100, 100, -56),
        ("arith.muli", "i100", 2**98, 3, -(2**98)),
        ("arith.divsi", "i8", -7, 2, -3),
        ("arith.divsi", "i8", 1, -2, 0),
        ("arith.divui", "i8", -7, 2, 124),
        ("arith.ceildivsi", "i8", -128, 3, -42),
        ("arith.floordivsi", "i8", -7, 2, -4),
        ("arith.ceildivui", "i8", -1, 2, -128),
        ("arith.remsi", "i8", -7, 4, -3),
        ("arith.remsi", "i8", -128, -1, 0),
        ("arith.shrui", "i8", -128, 7, 1),
        ("arith.minui", "index", -1, 5, 5),
        ("math.ipowi", "i8", 3, 5, -13),
        ("math.ipowi", "i8", -1, -3, -1),
        ("arith.divsi", "i8", 1, 0, None),
        ("arith.divsi", "i8", -128, -1, None),
        ("arith.shli", "i8", 1, 8, None),
        ("llvm.srem", "i8", -128, -1, None),
        ("llvm.udiv", "i8", -1, 16, 15),
        ("arith.addf", "f32", "16777216.0", "1.0", "0x4B800000"),
        ("arith.addf", "bf16", "256.0", "3.0", "2.600000e+02"),
        ("arith.mulf", "f16", "300.0", "300.0", "0x7C00"),
        ("arith.mulf", "f8E4M3FN", "448.0", "2.0", "0x7F"),
        ("arith.divf", "f32", "1.0", "-0.0", "0xFF800000"),
        ("arith.divf", "f32", "0.0", "0.0", "0x7FC00000"),
        ("arith.maximumf", "f32", "0.0", "-0.0", "0.000000e+00"),
        ("arith.minimumf", "f32", "0.0", "-0.0", "-0.000000e+00"),
        ("arith.maxnumf", "f32", "0x7FC00000", "-1.0", "-1.000000e+00"),
        ("math.powf", "f32", "-0.0", "-3.0", "0xFF800000"),
        ("arith.addf", "f128", "1.0", "1.0", None),
    ],
)
def test_binary(op, type, a, b, result):
    found = folded(f"%r = {op} %a, %b : {type}", f"{a} : {type}", f"{b} : {type}")
    assert found == (None if result is None else f"{result} : {type}")


@pytest.mark.parametrize(
    ("op", "operand", "result"),
    [
        # Through a double, this would be a tie, and would round down.
        ("arith.sitofp %a", f"{2**60 + 2**36 + 1} : i64", "1.15292164E+18 : f32"),
        ("arith.uitofp %a", "-1 : i2000", "0x7FF0000000000000 : f64"),
        ("arith.fptosi %a", "-128.9 : f32", "-128 : i8"),
        ("arith.bitcast %a", "0x7F800001 : f32", "2139095041 : i32"),
        ("arith.bitcast %a", "31745 : i16", "0x7C01 : f16"),
        ("arith.bitcast %a", "1.0 : f128", f"{0x3FFF << 112} : i128"),
        ("arith.truncf %a upward", "2049.0 : f32", "2.050000e+03 : f16"),
        ("arith.truncf %a downward", "-2049.0 : f32", "-2.050000e+03 : f16"),
        ("arith.truncf %a toward_zero", "1.0e9 : f32", "6.550400e+04 : f16"),
        ("arith.truncf %a to_nearest_away", "2049.0 : f32", "2.050000e+03 : f16"),
        ("arith.truncf %a", "2049.0 : f32", "2.048000e+03 : f16"),
    ],
)
def test_conversion(op, operand, result):
    source, target = (text.partition(" : ")[2] for text in (operand, result))
    assert folded(f"%r = {op} : {source} to {target}", operand) == result


def test_fma_rounds_once():
    a, c = "0x3FF0000000000001 : f64", "0xBFF0000000000002 : f64"
    assert folded("%r = math.fma %a, %a, %b : f64", a, c) == str(ir.FloatAttr.of(ir.f64, 2.0**-104))


def test_fma_does_not_round_through_a_double():
    a, c = "4097.0 : f32", "1.0e-30 : f32"
    found = folded("%r = math.fma %a, %a, %b : f32", a, c)
    assert found == str(ir.FloatAttr.of(ir.f32, 4097**2 + 1))


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if format.width <= 32])
def test_quick_rounding_agrees_with_exact_rounding(name):
    type, rng = ir.FloatType(name), random.Random(0)
    for _ in range(300):
        value = math.ldexp(rng.randint(-4096, 4096), rng.randint(-30, 8))
        assert to_bits(rounder(type)(value), type) == type.format.encode(value)


def test_a_vast_splat_is_not_expanded():
    type = "tensor<1000000x1000000xi32>"
    assert folded(f"%r = arith.addi %a, %a : {type}", f"dense<2> : {type}") == f"dense<4> : {type}"


def test_dense_with_a_splat_and_two_results():
    type = "vector<2xi8>"
    line, a, b = f"%r:2 = arith.mului_extended %a, %b : {type}", "dense<[1, -1]>", "dense<2>"
    assert folded(line, f"{a} : {type}", f"{b} : {type}") == (
        f"dense<[2, -2]> : {type}, dense<[0, 1]> : {type}"
    )


def test_one_undefined_lane_stops_the_fold():
    type = "vector<2xi8>"
    assert folded(f"%r = arith.divui %a, %a : {type}", f"dense<[1, 0]> : {type}") is None


def test_poison_spreads_except_through_a_selection():
    assert folded("%r = arith.addi %a, %b : i8", "1 : i8", "i8") == "#ub.poison"
    assert folded("%r = arith.select %a, %b, %c : i8", "1 : i1", "1 : i8", "i8") is None


def test_a_broken_overflow_flag_folds_to_the_wrapped_value():
    assert folded("%r = arith.addi %a, %a overflow<nsw> : i8", "100 : i8") == "-56 : i8"


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if format.width <= 8])
def test_every_bit_pattern_survives(name):
    type = ir.FloatType(name)
    assert all(to_bits(from_bits(bits, type), type) == bits for bits in range(1 << type.width))


@pytest.mark.parametrize(
    ("op", "x", "result"),
    [
        ("log", 0.0, -math.inf),
        ("log1p", -1.0, -math.inf),
        ("atanh", 1.0, math.inf),
        ("sinh", -1e9, -math.inf),
        ("sqrt", -1.0, math.nan),
        ("round", 0.49999999999999994, 0.0),
        ("round", -2.5, -3.0),
        ("roundeven", -0.5, -0.0),
        ("cbrt", -8.0, -2.0),
        ("erfc", 0.0, 1.0),
    ],
)
def test_math_at_the_edges(op, x, result):
    text = f"func.func @f(%x: f64) -> f64 {{ %r = math.{op} %x : f64\n return %r : f64 }}"
    assert repr(irkit.run(text, "f", x).values) == repr((result,))
