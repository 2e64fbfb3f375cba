"""Each op against MLIR's own lowering of it, compiled and run."""

import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import irkit
from irkit import ir
from irkit.dialects.tosa.examples import ROWS, example
from support import run_tool, tool

TO_LINALG = (
    "func.func(tosa-optional-decompositions,tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale},tosa-to-tensor)"
)
TO_LLVM = (
    "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},"
    "convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-scf-to-cf,"
    "func.func(convert-math-to-llvm),convert-math-to-libm,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts"
)
NOT_LOWERED = re.compile(r"shape$|block_scaled|custom|^dim|scatter|apply_scale")
ROUNDED_OTHERWISE = re.compile("fft|transpose_conv|exp|log$|sin|cos|erf|tanh|sigmoid|pow")


def variant(name, *changes):
    row = ROWS[name]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in row
        row = row.replace(old, new)
    return name, row


QUANTIZED = "2xf32 ", "2xi8 ", "3xf32 0.0:f32 0.0:f32", "3xi32 7:i8 -9:i8", "f32", "i32"
PLAIN = "input_unsigned = false, output_unsigned = false, per_channel = false"
ONCE = "rounding_mode = SINGLE_ROUND, scale32"
CASES = [
    *[
        (name, row)
        for name, row in ROWS.items()
        if not NOT_LOWERED.search(name) or name == "reshape"
    ],
    *[variant(name, "f32", "i32") for name in ("abs", "add", "sub", "greater", "reduce_sum")],
    *[variant(name, "f32", "i8") for name in ("maximum", "reduce_min", "argmax", "max_pool2d")],
    *[variant(name, "f32", "f16") for name in ("add", "reduce_sum", "reciprocal")],
    *[
        ("cast", f"4x9x{source}||4x9x{target}")
        for source, targets in {"f32": "i1 i16 i32 f16", "i32": "i1 i8 f32", "i1": "i8"}.items()
        for target in targets.split()
    ],
    *[variant(name, *QUANTIZED) for name in ("conv2d", "transpose_conv2d")],
    variant(
        "depthwise_conv2d",
        "xf32 ",
        "xi8 ",
        "6xi8 0.0:f32 0.0:f32",
        "6xi32 7:i8 -9:i8",
        "f32",
        "i32",
    ),
    variant("avg_pool2d", "5:i8 -3:i8", "0.0:f32 0.0:f32", "i32", "f32", "i8", "f32"),
    variant("matmul", "5:i8 -3:i8", "0.0:f32 0.0:f32", "i32", "f32", "i8", "f32"),
    variant("fft2d", "false", "true"),
    variant("resize", "BILINEAR", "NEAREST_NEIGHBOR"),
    ("resize", "1x3x4x2xi8 [4,2,4,1] [0,1] [0,1]|mode = BILINEAR|1x5x13x2xi32"),
    ("resize", "1x7x9x1xi8 [2,3,3,4] [0,1] [0,1]|mode = NEAREST_NEIGHBOR|1x5x7x1xi8"),
    ("mul", "4x9xi8 1x9xi8 0:i8||4x9xi32"),
    ("mul", "4x9xf32 4x1xf32 0:i8||4x9xf32"),
    ("table", "4x9xi16 513xi16||4x9xi32"),
    ("clamp", "4x9xi8|max_val = 50 : i8, min_val = -7 : i8|4x9xi8"),
    ("rescale", f"4x9xi8 1234567890:i32 30:i8 11:i8 -3:i8|{PLAIN}, {ONCE} = true|4x9xi8"),
    ("rescale", f"4x9xi16 12345:i16 15:i8 0:i16 0:i16|{PLAIN}, {ONCE} = false|4x9xi16"),
    *[
        ("rescale", f"4x9xi8 1234567890:i32 30:i8 -100:i8 9:i8|{flags}, {ONCE} = true|4x9xi8")
        for side in ("input", "output")
        for flags in [PLAIN.replace(f"{side}_unsigned = false", f"{side}_unsigned = true")]
    ],
]


def arguments(name, function, seed):
    random = np.random.default_rng(seed)
    for position, type in enumerate(function.signature.inputs):
        if isinstance(type.element, ir.FloatType):
            low = 0.1 if name in ("log", "rsqrt", "pow") else -8
            yield random.uniform(low, 8, type.shape).astype(f"f{type.element.width // 8}")
        elif type.element is ir.i1:
            yield random.random(type.shape) < 0.5
        else:
            most = min(1 << type.element.width - 1, 1 << 9 if name == "rescale" else 1 << 14)
            bounds = (0, 5) if position and re.search("shift|gather", name) else (-most, most)
            yield random.integers(*bounds, type.shape).astype(f"i{type.element.width // 8}")


def caller(number, function, inputs):
    """Calls `@f<number>` and prints the bits of each element of its results."""
    lines, results = [f"func.func @case{number}() {{"], function.signature.results
    for i, (array, type) in enumerate(zip(inputs, function.signature.inputs, strict=True)):
        lines.append(
            f"%a{i} = arith.constant {ir.DenseElementsAttr.of(type, array.ravel().tolist())}"
        )
    names = ", ".join(f"%a{i}" for i in range(len(inputs)))
    lines.append(f"%r:{len(results)} = call @f{number}({names}) : {function.signature}")
    for i, type in enumerate(results):
        loops = "".join(f"affine.for %i{k} = 0 to {size} {{" for k, size in enumerate(type.shape))
        point, word = ", ".join(f"%i{k}" for k in range(type.rank)), f"i{type.element.width}"
        lines.append(f"""{loops} %x = tensor.extract %r#{i}[{point}] : {type}
            %bits = arith.bitcast %x : {type.element} to {word}
            vector.print %bits : {word} {"}" * type.rank}""")
    return "\n".join([*lines, "return }"])


@cache
def prepared(number):
    name, row = CASES[number]
    module = irkit.parse(text := example(name, row))
    [function] = module.children()
    return text, function, list(arguments(name, function, zlib.crc32(row.encode())))


@pytest.fixture(scope="module")
def printed():
    """For each case, the numbers that it prints."""
    parts, calls = [], []
    for number in range(len(CASES)):
        text, function, inputs = prepared(number)
        parts += text.replace("@f(", f"@f{number}("), caller(number, function, inputs)
        calls.append(f'call @case{number}() : () -> ()\nvector.print str "end\\n"')
    text = "\n".join([*parts, "func.func @main() {", *calls, "return }"])
    done = run_tool("mlir-opt-22", text, f"--pass-pipeline=builtin.module({TO_LINALG},{TO_LLVM})")
    assert done.returncode == 0, done.stderr[:2000]
    library = Path(tool("mlir-runner-22")).resolve().parents[1] / "lib/libmlir_c_runner_utils.so"
    flags = "-e", "main", "--entry-point-result=void", f"--shared-libs={library}"
    done = run_tool("mlir-runner-22", done.stdout, *flags)
    assert done.returncode == 0, done.stderr[:2000]
    return [np.array(part.split(), np.int64) for part in done.stdout.split("end")]


@pytest.mark.parametrize("number", range(len(CASES)), ids=[name for name, _ in CASES])
def test_results_are_those_of_the_lowering(number, printed):
    text, _, inputs = prepared(number)
    results = irkit.run(text, "f", *inputs).values
    assert not any(map(np.ma.is_masked, results))
    ours = np.concatenate([result.ravel() for result in results])
    theirs = printed[number].astype(f"i{ours.itemsize}").view(ours.dtype)
    if ours.dtype.kind == "f" and ROUNDED_OTHERWISE.search(CASES[number][0]):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-4)
    else:
        np.testing.assert_array_equal(ours, theirs)
