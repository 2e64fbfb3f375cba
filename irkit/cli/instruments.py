"""Runs the passes of `irkit-opt`, and reports on them as `mlir-opt` does."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit import ir
    from irkit.cli.arguments import Usage
    from irkit.rewrite.pipeline import Invocation, Pipeline


def _title(invocation: Invocation) -> str:
    return invocation.name.title().replace("-", "")


def _report_times(times: list[tuple[Invocation, float]]) -> None:
    total = sum([seconds for _, seconds in times]) or 1
    rows = [*[(_title(invocation), seconds) for invocation, seconds in times], ("Total", total)]
    lines = [f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}" for name, seconds in rows]
    rule = f"==={'-' * 73}==="
    print(rule, "... Execution time report ...".center(79), rule, *lines, sep="\n", file=sys.stderr)


def run_instrumented(
    module: ir.Op, pipeline: Pipeline, usage: Usage, text: Callable[[], str]
) -> None:
    def dump(when: str, invocation: Invocation) -> None:
        if usage.is_set(f"mlir-print-ir-{when.lower()}-all"):
            title = f"{_title(invocation)} ({invocation.name})"
            print(f"// -----// IR Dump {when} {title} //----- //\n{text()}\n\n", file=sys.stderr)

    if usage.is_set("run-reproducer"):
        from irkit.debug.tools.reproducer import pipeline_of

        pipeline = [*parse_pipeline(pipeline_of(module)), *pipeline]
    if usage.is_set("dump-pass-pipeline"):
        listed = ",".join([invocation.nested for invocation in pipeline])
        print(
            f"Pass Manager with {len(pipeline)} passes:\nbuiltin.module({listed})\n",
            file=sys.stderr,
        )
    times = []
    for invocation in pipeline:
        dump("Before", invocation)
        began = time.perf_counter()
        changed = run_pass(module, invocation, usage.is_set("verify-each", default=True))
        times.append((invocation, time.perf_counter() - began))
        if changed or not usage.is_set("mlir-print-ir-after-change"):
            dump("After", invocation)
    if usage.is_set("mlir-timing"):
        _report_times(times)
