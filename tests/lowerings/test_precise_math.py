"""`log1p`, `expm1` and `fpowi` keep their digits on every target."""

import math

import numpy as np
import pytest

import irkit
from irkit.lowerings.spirv_kernel import TO_VULKAN
from native import lowered, printed_everywhere
from support import run_tool

NUMBERS = [1e-8, -1e-8, 1e-30, 3e-5, 0.3, -0.75, 0.0, -0.0, -1.0, -2.0, 20.0, -200.0, 88.7, 1e30]
NUMBERS += [math.inf, -math.inf, math.nan]
FUNCTIONS = pytest.mark.parametrize("name", ["log1p", "expm1"])


def unary(name, type, flags=""):
    return f"""func.func @f(%x: {type}) -> {type} {{
      %r = math.{name} %x {flags} : {type}
      return %r : {type}
    }}"""


def assert_near(found, name, dtype, units):
    with np.errstate(all="ignore"):
        exact = getattr(np, name)(np.array(NUMBERS, dtype).astype(float)).astype(dtype)
    np.testing.assert_allclose(np.array(found, dtype), exact, rtol=units * np.finfo(dtype).eps)
    assert np.signbit(found[NUMBERS.index(0.0) + 1])


@FUNCTIONS
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("is_name_taken", [False, True])
def test_small_numbers_survive_llvm(name, dtype, is_name_taken):
    taken = f"func.func private @{name}()\nfunc.func private @{name}f()\n" * is_name_taken
    module = lowered(taken + unary(name, f"f{np.finfo(dtype).bits}"))
    assert ("llvm.call" in str(module)) != is_name_taken
    with np.errstate(over="ignore"):
        found = [irkit.run(module, "f", float(dtype(x))).values[0] for x in NUMBERS]
    assert_near(found, name, dtype, 3 * is_name_taken)


@FUNCTIONS
def test_small_numbers_survive_a_shader(name):
    text = f"""func.func @f(%m: memref<{len(NUMBERS)}xf32>) {{
      affine.for %i = 0 to {len(NUMBERS)} {{
        %x = affine.load %m[%i] : memref<{len(NUMBERS)}xf32>
        %r = math.{name} %x : f32
        affine.store %r, %m[%i] : memref<{len(NUMBERS)}xf32>
      }}
      return
    }}"""
    memory = np.array(NUMBERS, np.float32)
    irkit.run(irkit.apply(text, TO_VULKAN), "f", memory)
    assert_near(memory, name, np.float32, 3)


@FUNCTIONS
@pytest.mark.parametrize(
    "type", ["bf16", "f128", "vector<f32>", "vector<[4]xf32>", "vector<2x4096xf16>"]
)
def test_every_type_becomes_valid_llvm_ir(name, type, tmp_path):
    irkit.save(lowered(unary(name, type)), path := tmp_path / "f.ll")
    done = run_tool("opt-22", path.read_text(), "-passes=verify", "-disable-output")
    assert (done.returncode, done.stderr) == (0, "")


@FUNCTIONS
def test_a_flag_or_the_option_asks_for_the_short_formula(name):
    for flags, options in ("fastmath<afn>", ""), ("", "approximate-log1p"):
        module = irkit.apply(unary(name, "f32", flags), f"convert-math-to-llvm{{{options}}}")
        assert irkit.run(module, "f", 1e-8).values == (0.0,)


@pytest.mark.parametrize(
    ("op", "types", "operands", "expected"),
    [
        ("log1p", ["f32"], ["1.0e-8"], "1e-08"),
        ("expm1", ["f64"], ["1.0e-20"], "1e-20"),
        ("expm1", ["vector<2x1xf32>"], ["dense<[[1.0e-8], [0.0]]>"], "( ( 1e-08 ), ( 0 ) )"),
        ("log1p", ["vector<2xf16>"], ["dense<1.0e-4>"], "( 0.000100017, 0.000100017 )"),
        ("fpowi", ["f32", "i32"], ["1.0000001", "100000000"], "150381"),
        ("fpowi", ["f32", "i32"], ["2.0", "-140"], "7.17465e-43"),
        ("fpowi", ["f64", "i64"], ["-1.0", str(2**62 + 1)], "-1"),
        (
            "fpowi",
            ["vector<2xf16>", "vector<2xi8>"],
            ["dense<-2.0>", "dense<[2, -3]>"],
            "( 4, -0.125 )",
        ),
    ],
)
def test_compiled_code_prints_the_right_value(op, types, operands, expected):
    names, signature = ", ".join(f"%x{i}" for i in range(len(types))), ", ".join(types)
    constants = [f"%x{i} = arith.constant {x} : {types[i]}" for i, x in enumerate(operands)]
    text = f"""func.func @f({", ".join(f"%x{i}: {type}" for i, type in enumerate(types))}) {{
      %r = math.{op} {names} : {signature}
      vector.print %r : {types[0]}
      return
    }}
    func.func @main() {{
      {" ".join(constants)}
      call @f({names}) : ({signature}) -> ()
      return
    }}"""
    assert printed_everywhere(text, level="-O0") == f"{expected}\n"
