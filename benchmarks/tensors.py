"""Times programs on tensors beside the same computation in NumPy.

Run it with `python benchmarks/tensors.py`. It marks a chain of elementwise ops that takes more than
3 times NumPy's time, and a matmul that takes more than 5 times and 10 ms.
"""

import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or idle threads count as processor time

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from timing import table

import irkit

_ELEMENTS = {"float32": "f32", "int32": "i32"}
random = np.random.default_rng(0)


def floats(*shape):
    return random.standard_normal(shape).astype(np.float32)


def function(body, arrays):
    """`!a`, `!b` and `!c` are the types of `%a`, `%b` and `%c`. The result is like the last."""
    names = "abc"[: len(arrays)]
    types = [f"tensor<{'x'.join(map(str, x.shape))}x{_ELEMENTS[x.dtype.name]}>" for x in arrays]
    aliases = "".join(f"!{name} = {type}\n" for name, type in zip(names, types, strict=True))
    parameters, result = ", ".join(f"%{name}: !{name}" for name in names), f"!{names[-1]}"
    return f"{aliases}func.func @main({parameters}) -> {result} {{ {body} return %r : {result} }}"


def named(op):
    return f"%r = linalg.{op} ins(%a, %b : !a, !b) outs(%c : !c) -> !c"


def patches(image, size):
    return sliding_window_view(image, (size, size), (1, 2))


CHAIN = """
%0 = arith.addf %a, %b : !a
%1 = arith.mulf %0, %a : !a
%2 = arith.subf %1, %b : !a
%3 = {} : !a
%4 = arith.maximumf %3, %a : !a
%5 = arith.divf %4, %b : !a
%6 = arith.mulf %5, %0 : !a
%r = arith.addf %6, %a : !a
"""
FUSED = """
%r = linalg.map ins(%a, %b : !a, !b) outs(%b : !b) (%x: f32, %y: f32, %old: f32) {
  %0 = arith.addf %x, %y : f32
  %1 = arith.mulf %0, %x : f32
  %2 = arith.subf %1, %y : f32
  %3 = arith.divf %2, %y : f32
  linalg.yield %3 : f32
}
"""


def chain(middle):
    def compute(a, b):
        total = a + b
        return np.maximum(middle(total * a - b), a) / b * total + a

    return compute


def programs():
    """Name, body, arguments, the same in NumPy, and the factor and milliseconds allowed."""
    a, b, zero = floats(512, 512), floats(512, 512), np.zeros((512, 512), np.float32)
    for size in 512, 2048:
        pair = [floats(size, size), floats(size, size)]
        yield (
            f"8 elementwise ops, {size}x{size}",
            CHAIN.format("math.absf %2"),
            pair,
            chain(np.abs),
            (3, 0),
        )
        yield "the same with a `tanh`", CHAIN.format("math.tanh %2"), pair, chain(np.tanh), (3, 0)
        yield "4 ops in a `linalg.map`", FUSED, pair, lambda a, b: ((a + b) * a - b) / b, (3, 0)
    yield "`matmul`, 512x512", named("matmul"), [a, b, zero], lambda a, b, c: a @ b, (5, 10)
    small = [x[:128, :128].copy() for x in (a, b, zero)]
    yield "`matmul`, 128x128, in order", named("matmul"), small, lambda a, b, c: a @ b, None
    whole = [(100 * x).astype(np.int32) for x in (a, b, zero)]
    yield "`matmul`, 512x512, `i32`", named("matmul"), whole, lambda a, b, c: a @ b, None
    rows = "%r = linalg.reduce { arith.addf } ins(%a : !a) outs(%b : !b) dimensions = [1]"
    yield "row sums, 512x512, in order", rows, [a, zero[0]], lambda a, b: a.sum(1), None
    image = floats(4, 58, 58, 64)
    yield (
        "3x3 convolution, 4x56x56x64",
        named("conv_2d_nhwc_hwcf"),
        [image, floats(3, 3, 64, 64), np.zeros((4, 56, 56, 64), np.float32)],
        lambda a, b, c: np.tensordot(patches(a, 3), b, [(4, 5, 3), (0, 1, 2)]),
        None,
    )
    yield (
        "3x3 max pooling, 4x56x56x64",
        named("pooling_nhwc_max"),
        [image, floats(3, 3), np.full((4, 56, 56, 64), -np.inf, np.float32)],
        lambda a, b, c: patches(a, 3).max((4, 5)),
        None,
    )


def milliseconds(work, *arguments):
    """The least processor time of several calls, and the result."""
    times = []
    for _ in range(7):
        start = time.process_time()
        result = work(*arguments)
        times.append(1000 * (time.process_time() - start))
    return min(times), result


def main():
    rows = []
    np.ones(1 << 21)  # once glibc has freed a large array, it keeps the pages of smaller ones
    for name, body, arrays, reference, limit in programs():
        module = irkit.parse(function(body, arrays))
        ours, result = milliseconds(irkit.run, module, "main", *arrays)
        theirs, wanted = milliseconds(reference, *arrays)
        np.testing.assert_allclose(result.values[0], wanted, rtol=1e-2, atol=1e-3)
        misses = limit is not None and ours > limit[0] * theirs + limit[1]
        ratio = f"{ours / theirs:.1f}{', over the goal' * misses}"
        rows.append([name, f"{ours:.2f} ms", f"{theirs:.2f} ms", ratio])
    table(["Program", "irkit", "NumPy", "Ratio"], rows)


if __name__ == "__main__":
    main()
