"""What a user does with a model, from its file to the answer, as a call and as a command."""

import os
import random
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

from peers import compile_irkit, program
from timing import seconds, table

import irkit

LAYERS = 1, 10, 100
TO_LINALG = "stablehlo-legalize-to-linalg"
TO_LLVM = (
    f"inline,{TO_LINALG},linalg-fuse-elementwise-ops,"
    "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,"
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm,"
    "reconcile-unrealized-casts"
)


def model(layers, last="stablehlo.abs"):
    """Dense layers of random widths, each normalised by its sums. A layer is nine ops."""
    lines, rows = [], 8
    widths = [rows, *random.choices(range(4, 17), k=layers - 1), rows]
    for n, (width, wider) in enumerate(pairwise(widths)):
        x, w, y = (
            f"tensor<{a}x{b}xf32>" for a, b in ((rows, width), (width, wider), (rows, wider))
        )
        weights = [[round(random.gauss(0, 1), 3) for _ in range(wider)] for _ in range(width)]
        sums = f"tensor<{rows}xf32>"
        lines.append(f"""
  %w{n} = stablehlo.constant dense<{weights}> : {w}
  %z{n} = stablehlo.constant dense<0.0> : tensor<f32>
  %p{n} = stablehlo.dot_general %x{n}, %w{n}, contracting_dims = [1] x [0] : ({x}, {w}) -> {y}
  %t{n} = stablehlo.tanh %p{n} : {y}
  %e{n} = stablehlo.exponential %t{n} : {y}
  %s{n} = stablehlo.reduce(%e{n} init: %z{n}) applies stablehlo.add across dimensions = [1]
      : ({y}, tensor<f32>) -> {sums}
  %b{n} = stablehlo.broadcast_in_dim %s{n}, dims = [0] : ({sums}) -> {y}
  %d{n} = stablehlo.divide %e{n}, %b{n} : {y}
  %x{n + 1} = stablehlo.add %d{n}, %t{n} : {y}""")
    square = f"tensor<{rows}x{rows}xf32>"
    return f"""func.func @main() -> {square} {{
  %x0 = stablehlo.iota dim = 0 : {square}{"".join(lines)}
  %r = {last} %x{layers} : {square}
  return %r : {square}
}}"""


def write_files(layers):
    Path("model.mlir").write_text(text := model(layers))
    Path("fails.mlir").write_text(model(layers, "stablehlo.cholesky"))
    flags = *FLAGS, "--mlir-print-ir-after-all"
    with open("model.log", "w") as log:
        lower = program("irkit-opt"), "-o", os.devnull, *flags
        subprocess.run(lower, input=text, text=True, stderr=log, check=True)


def load():
    return irkit.load("model.mlir")


FLAGS = [f"--pass-pipeline=builtin.module({TO_LLVM})"]
TASKS = {
    "Run": (lambda: irkit.run(load()), ["irkit", "run", "model.mlir"]),
    "Run natively": (
        lambda: irkit.run(load(), engine="native"),
        ["irkit", "run", "model.mlir", "--engine=native"],
    ),
    "Watch": (lambda: irkit.watch(load(), "main")["%r"], None),
    "Lower to LLVM": (
        lambda: str(irkit.apply(load(), TO_LLVM)),
        ["irkit-opt", "model.mlir", *FLAGS],
    ),
    "Blame, with no fault": (
        lambda: irkit.blame(load(), TO_LLVM),
        ["irkit", "blame", "model.mlir", *FLAGS],
    ),
    "Reduce a failure": (
        lambda: irkit.reduce(irkit.load("fails.mlir"), irkit.fails(TO_LINALG), progress=False),
        ["irkit", "reduce", "fails.mlir", f"--{TO_LINALG}"],
    ),
    "Search its log": (
        lambda: irkit.load_dump("model.log").find("memref.alloc"),
        ["irkit", "grep", "model.log", "memref.alloc"],
    ),
    "Tabulate its log": (
        lambda: irkit.load_dump("model.log").table(),
        ["irkit", "table", "model.log"],
    ),
    "Save its log as a page": (
        lambda: irkit.load_dump("model.log").save_html("page.html"),
        ["irkit", "view", "model.log"],
    ),
}


def run_command(name, *arguments):
    subprocess.run([program(name), *arguments], capture_output=True, check=True)


def measure(layers):
    write_files(layers)
    return [
        (f"{seconds(call):.3f}", f"{seconds(run_command, *command):.2f}" if command else "")
        for call, command in TASKS.values()
    ]


if __name__ == "__main__":
    compile_irkit()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        _, *columns = map(measure, (1, *LAYERS))  # the first loads irkit's code
    ways = [f"{way}, {layers}" for way in ("Call", "Command") for layers in LAYERS]
    table(
        ["Seconds, by layers", *ways],
        (
            [name, *(cell[way] for way in (0, 1) for cell in cells)]
            for name, *cells in zip(TASKS, *columns, strict=True)
        ),
    )
