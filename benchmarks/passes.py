"""Passes beside xDSL, and whole pipelines beside `mlir-opt`."""

import shutil
import subprocess

from inputs import arith_and_scf
from text import command, context, row, xdsl_parse
from timing import side_by_side, table
from xdsl.transforms import get_all_passes

import irkit
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

TO_LLVM = "--canonicalize --cse --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"


def pass_rows():
    texts = [arith_and_scf(10_000, seed, keeps_all=True) for seed in range(4)]
    for name in "cse", "convert-scf-to-cf", "canonicalize":
        [invocation], theirs = parse_pipeline(name), get_all_passes()[name]()()
        contenders = (
            lambda module, _, ours=invocation: run_pass(module, ours, verify=False),
            lambda _, module, theirs=theirs: theirs.apply(context, module),
        )
        modules = ((irkit.parse(text), xdsl_parse(text)) for text in texts)
        yield row(f"`{name}`", 10_000, *side_by_side(contenders, modules))


def mlir_opt(*flags):
    arguments = ["mlir-opt-22", *flags]
    return lambda text: subprocess.run(
        arguments, input=text.encode(), capture_output=True, check=True
    )


def first_diff(text):
    return irkit.trace(text, TO_LLVM).passes[0].rewrites[0].diff


def pipeline_rows():
    flags = TO_LLVM.split()
    contenders = (
        command("irkit-opt", *flags),
        mlir_opt(*flags),
        lambda text: irkit.apply(text, TO_LLVM),
        first_diff,
        mlir_opt(*flags, "--mlir-print-ir-after-all"),
    )
    for ops, runs in (100, 5), (10_000, 3), (100_000, 1):
        texts = [arith_and_scf(ops, seed, keeps_all=True) for seed in range(runs + 1)]
        yield f"{ops:,}", *(f"{time:.2f}" for time in side_by_side(contenders, zip(texts)))


if __name__ == "__main__":
    table(["Pass", "Ops", "irkit, µs/op", "xDSL, µs/op", "Times faster"], pass_rows())
    if shutil.which("mlir-opt-22"):
        tools = [
            "irkit-opt",
            "mlir-opt",
            "irkit.apply",
            "irkit.trace",
            "mlir-opt, printing after all",
        ]
        table(["Ops", *(f"{tool}, s" for tool in tools)], pipeline_rows())
