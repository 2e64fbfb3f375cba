"""Passes beside xDSL, and whole pipelines beside `mlir-opt`."""

import random
import shutil
import statistics
from functools import partial

import inputs
import reference
from peers import command, compile_irkit, xdsl_parse, xdsl_pass
from timing import fresh_inputs, ratio, side_by_side, table

import irkit
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

TO_LLVM = "--canonicalize --cse --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
MIXED_TO_LLVM = TO_LLVM.replace(
    "--convert-scf-to-cf",
    "--lower-affine --convert-scf-to-cf --arith-expand --convert-vector-to-llvm",
)

MATMULS_TO_LLVM = (
    "--convert-elementwise-to-linalg --linalg-fuse-elementwise-ops "
    "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops "
) + TO_LLVM

PASS_SIZES = 100, 10_000
PIPELINE_SIZES = {100: 5, 10_000: 3}
"""How many inputs are timed at each number of ops."""

live_functions = partial(inputs.arith_and_scf, keeps_all=True)
PASS_ROWS = [
    ("cse", "functions", live_functions),
    ("cse", "one huge block", inputs.one_block),
    ("convert-scf-to-cf", "functions", live_functions),
    ("convert-scf-to-cf", "loops 50 deep", inputs.deep_nests),
    ("canonicalize", "functions", live_functions),
    ("canonicalize", "functions of 90% dead code", inputs.arith_and_scf),
    ("canonicalize", "one huge block", inputs.one_block),
    ("canonicalize", "blocks of five ops", inputs.many_blocks),
]


def pass_cell(name, shape, ops):
    [invocation], theirs = parse_pipeline(name), xdsl_pass(name)
    contenders = (
        lambda module, _: run_pass(module, invocation, verify=False),
        lambda _, module: theirs(module),
    )
    texts = fresh_inputs(shape, ops)
    size = statistics.median(len(irkit.parse(text).walk()) for text in texts[1:])
    return ratio(*side_by_side(contenders, ((irkit.parse(t), xdsl_parse(t)) for t in texts)), size)


def pipeline_rows(name, shape, pipeline, sizes):
    flags = pipeline.split()
    contenders = (
        command("irkit-opt", *flags),
        command("mlir-opt-22", *flags),
        lambda text: irkit.apply(text, pipeline),
        lambda text: irkit.trace(text, pipeline).passes[0].rewrites[0].diff,
        command("mlir-opt-22", *flags, "--mlir-print-ir-after-all"),
    )
    for ops, count in sizes.items():
        texts = [shape(size, random.getrandbits(32)) for size in (100, *[ops] * count)]
        times = side_by_side(contenders, zip(texts))
        whole, peer, untraced, traced, printing = times
        ratios = whole / peer, traced / untraced, traced / printing
        yield name, f"{ops:,}", *(f"{t:.2f}" for t in times), *(f"{r:.2f}" for r in ratios)


if __name__ == "__main__":
    table(
        ["Pass", "Input", *(f"{ops:,} ops" for ops in PASS_SIZES)],
        (
            (f"`{name}`", about, *(pass_cell(name, shape, ops) for ops in PASS_SIZES))
            for name, about, shape in PASS_ROWS
        ),
    )
    if shutil.which("mlir-opt-22"):
        compile_irkit()
        rows = list(pipeline_rows("Functions", live_functions, TO_LLVM, PIPELINE_SIZES))
        rows += pipeline_rows("Matmuls", inputs.matmuls, MATMULS_TO_LLVM, PIPELINE_SIZES)
        if mixed := reference.mixed_programs():
            rows += pipeline_rows("Mixed", mixed, MIXED_TO_LLVM, PIPELINE_SIZES | {40_000: 1})
        tools = ["A: `irkit-opt`", "B: `mlir-opt`", "C: `apply`", "D: `trace`", "E: B, printing"]
        table(["Input", "Ops", *tools, "A/B", "D/C", "D/E"], rows)
