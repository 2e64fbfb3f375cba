"""The complex dialect against `cmath`: run, simplified and lowered."""

import cmath
import itertools
import math
import operator
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import irkit
import support

Z = "complex<f64>"
PARTS = st.sampled_from([-30.0, -2.5, -0.75, -1e-9, 1e-12, 0.25, 1.5, 7.0])
NUMBERS = st.builds(complex, PARTS, PARTS)
LOWER = "convert-complex-to-standard,convert-to-llvm"

UNARY = {
    **{name: getattr(cmath, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh")},
    "abs": abs,
    "angle": cmath.phase,
    "neg": operator.neg,
    "conj": complex.conjugate,
    "sign": lambda z: z / abs(z),
    "rsqrt": lambda z: 1 / cmath.sqrt(z),
    "expm1": lambda z: 2 * cmath.exp(z / 2) * cmath.sinh(z / 2),
    "log1p": lambda z: 2 * cmath.atanh(z / (2 + z)),
}
BINARY = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "pow")},
    "div": operator.truediv,
    "atan2": lambda z, w: -1j * cmath.log((w + 1j * z) / cmath.sqrt(z * z + w * w)),
}


def function(body, type=Z):
    return f"func.func @main(%z: {Z}, %w: {Z}) -> {type} {{\n{body}\nreturn %r : {type}\n}}"


def stages(name):
    """The op alone, and each lowering of it."""
    line = f"%r = complex.{name} {'%z, %w' if name in BINARY else '%z'} : {Z}"
    module = irkit.parse(function(line, "f64" if name in ("abs", "angle") else Z))
    direct = ["convert-complex-to-llvm"] * (name in ("add", "sub", "mul", "div", "abs"))
    lowered = [irkit.apply(module, pipeline) for pipeline in (LOWER, *direct)]
    assert not any("complex." in str(each) for each in lowered)
    return [module, *lowered]


def value(module, z, w=0j):
    (result,) = irkit.run(module, "main", (z.real, z.imag), (w.real, w.imag)).values
    return complex(*result) if isinstance(result, tuple) else result


@pytest.mark.parametrize("name", UNARY | BINARY)
def test_every_stage_agrees_with_cmath(name):
    modules = stages(name)

    @seed(2)
    @settings(max_examples=15, deadline=None, database=None)
    @given(NUMBERS, NUMBERS)
    def check(z, w):
        want = BINARY[name](z, w) if name in BINARY else UNARY[name](z)
        for module in modules:
            slack = 1e-12 * (name == "atan2")
            assert cmath.isclose(value(module, z, w), want, rel_tol=1e-9, abs_tol=slack)

    check()


@pytest.mark.parametrize(
    ("name", "z", "w", "want"),
    [
        ("abs", 3e300 + 4e300j, 0j, 5e300),
        ("abs", complex(math.inf, math.nan), 0j, math.inf),
        ("div", 1.5e308 + 1.5e308j, 1.5e308 + 1.5e308j, 1),
        ("div", 1 + 1j, 0j, complex(math.inf, math.inf)),
        ("div", 1 + 1j, complex(math.inf, math.inf), 0),
        ("sqrt", complex(-4, -0.0), 0j, -2j),
        ("sqrt", 0j, 0j, 0),
        ("log", 0j, 0j, -math.inf),
        ("exp", 1000 + 0j, 0j, math.inf),
        ("tanh", 1000 + 1j, 0j, 1),
        ("pow", 0j, 0j, 1),
        ("pow", 0j, 2 + 0j, 0),
        ("sign", 0j, 0j, 0),
        *[("atan2", x + 0j, x + 0j, math.pi / 4) for x in (1.5e308, 1e160, 1e-150, 1e-170, 5e-324)],
    ],
)
def test_the_ends_of_the_range(name, z, w, want):
    for module in stages(name):
        assert cmath.isclose(value(module, z, w), want)


@pytest.mark.parametrize("name", UNARY)
def test_lowerings_keep_the_special_cases(name):
    parts = 0.0, -0.0, 1.0, -2.0, 5e-324, sys.float_info.max, math.inf, -math.inf, math.nan
    whole, *lowered = stages(name)
    for z in itertools.starmap(complex, itertools.product(parts, parts)):
        want = complex(value(whole, z))
        for got in (complex(value(module, z)) for module in lowered):
            np.testing.assert_allclose(
                [got.real, got.imag], [want.real, want.imag], 1e-9, 1e-15, err_msg=str(z)
            )


def test_an_integer_power():
    text = function(f"%n = arith.constant -2 : i32\n%r = complex.powi %z, %n : {Z}, i32")
    for module in text, irkit.apply(text, LOWER):
        assert cmath.isclose(value(module, 1 + 1j), -0.5j)


def test_a_bitcast_puts_the_real_part_lowest():
    body = "%c = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>\n"
    body += "%r = complex.bitcast %c : complex<f32> to i64"
    assert value(function(body, "i64"), 0j) == 0x3F800000


@pytest.mark.parametrize(
    ("body", "is_z"),
    [
        ("%n = complex.neg %z : Z\n%r = complex.neg %n : Z", True),
        ("%x = complex.re %z : Z\n%y = complex.im %z : Z\n%r = complex.create %x, %y : Z", True),
        ("%o = complex.constant [0.0, 0.0] : Z\n%r = complex.sub %z, %o : Z", True),
        ("%o = complex.constant [0.0, 0.0] : Z\n%r = complex.add %z, %o : Z", False),
        ("%s = complex.add %z, %w : Z\n%r = complex.sub %s, %w : Z", False),
        ("%s = complex.add %z, %w : Z\n%r = complex.sub %s, %w fastmath<fast> : Z", True),
        ("%e = complex.exp %z : Z\n%r = complex.log %e : Z", False),
        ("%b = complex.bitcast %z : Z to i128\n%r = complex.bitcast %b : i128 to Z", True),
    ],
)
def test_only_identities_that_hold_are_used(body, is_z):
    simplified = irkit.apply(function(body.replace("Z", Z)), "canonicalize")
    assert ("return %arg0" in str(simplified)) == is_z


def test_an_unknown_range_is_refused():
    with pytest.raises(irkit.Error, match="one of improved, basic, none"):
        irkit.apply("", "convert-complex-to-standard{complex-range=full}")


def test_text_is_that_of_mlir():
    text = function(
        f"%r = complex.constant [1.0, 2.0] {{a = #complex.number<:f32 1.5, -2.0>}} : {Z}"
    )
    for module in irkit.parse(text), irkit.apply(text, LOWER), *stages("div"):
        assert support.run_tool("mlir-opt-22", str(module)).stdout.strip() == str(module)


def test_numbers_and_arrays_cross_the_boundary():
    m = "memref<2xcomplex<f32>>"
    text = f"""func.func @main(%z: complex<f32>, %m: {m}) -> (complex<f32>, {m}) {{
      %i = index.constant 1
      %w = memref.load %m[%i] : {m}
      %r = complex.mul %z, %w : complex<f32>
      memref.store %r, %m[%i] : {m}
      return %r, %m : complex<f32>, {m}
    }}"""
    array = np.array([1j, 2 + 1j], np.complex64)
    product, copy = irkit.run(text, "main", 1j, array).values
    assert product == -1 + 2j
    assert array.tolist() == copy.tolist() == [1j, product]


@pytest.mark.parametrize("part", ["f16", "bf16", "f32", "f64"])
@pytest.mark.parametrize("name", ["add", "sub", "mul", "div"])
def test_whole_arrays_give_what_scalars_give(name, part):
    z, t = f"complex<{part}>", f"tensor<40xcomplex<{part}>>"
    line = f"%r = complex.{name} %z, %w : {z}"
    whole = f"""func.func @main(%a: {t}, %b: {t}) -> {t} {{
      %t = linalg.map ins(%a, %b : {t}, {t}) outs(%a : {t}) (%p: {z}, %w: {z}, %o: {z}) {{
        %x = complex.re %p : {z}
        %y = complex.im %p : {z}
        %z = complex.create %x, %y : {z}
        {line}
        linalg.yield %r : {z}
      }}
      return %t : {t}
    }}"""
    a, b = np.random.default_rng(0).normal(size=(2, 40, 2)).view(complex)[..., 0].tolist()
    one = irkit.parse(function(line).replace(Z, z))
    want = [value(one, *pair) for pair in zip(a, b, strict=True)]
    assert irkit.run(whole, "main", a, b).values[0].tolist() == want


@pytest.mark.parametrize("part", ["f32", "f64"])
@pytest.mark.parametrize("name", ["mul", "div", "abs"])
def test_the_basic_operations_are_lowered_bit_for_bit(name, part):
    modules = [irkit.parse(str(stages(name)[0]).replace("f64", part))]
    modules += [irkit.apply(modules[0], pipeline) for pipeline in (LOWER, "convert-to-llvm")]
    parts = st.floats(width=32) | st.sampled_from([0.0, -0.0, math.inf, math.nan, 3e38, 1.1])
    numbers = st.builds(complex, parts, parts)

    @seed(4)
    @settings(max_examples=150, deadline=None, database=None)
    @given(numbers, numbers)
    def check(z, w):
        assert len({repr(value(module, z, w)) for module in modules}) == 1

    check()


def test_blame_takes_all_nans_to_be_alike():
    assert irkit.blame(stages("div")[0], LOWER, "main", (0j, 0j)) is None


def test_expanding_loads_the_math_dialect_in_a_fresh_process():
    text = """func.func @f(%z: complex<f32>) -> complex<f32> {
      %r = complex.tanh %z : complex<f32>
      return %r : complex<f32> }"""
    script = f"import irkit; print(irkit.apply({text!r}, 'convert-complex-to-standard'))"
    assert "math.cos" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_a_number_that_is_chosen_by_poison_can_be_stored():
    text = """func.func @main() -> complex<f32> {
      %p = ub.poison : i1
      %c = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
      %z = arith.select %p, %c, %c : complex<f32>
      %m = memref.alloca() : memref<complex<f32>>
      memref.store %z, %m[] : memref<complex<f32>>
      %r = memref.load %m[] : memref<complex<f32>>
      return %r : complex<f32> }"""
    assert irkit.run(text).values == (None,)
