"""A tool's pass as a lit test."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.debug.diffing.outline import Outline
from irkit.debug.diffing.printed import split_resources
from irkit.debug.trace.filecheck import lit_test

if TYPE_CHECKING:
    from irkit.debug.trace.protocol import Step


def export_step(step: Step) -> str:
    if step.alone is None:
        (old, resources), (new, _) = map(split_resources, (step.before_text, step.text))
        given, printed = "\n".join([*Outline(old).rows, resources]), "\n".join(Outline(new).rows)
        command = ["mlir-opt", f"--{step.name}", "--mlir-print-local-scope"]
        return lit_test(
            command, "From a log, which names neither tool nor options.", given, printed
        )
    given = step.alone.without_last_flag().run(step.before_text).output
    outcome = step.alone.run(given)
    errors = (said for said in outcome.diagnostics() if said.severity == "error")
    result = next(errors) if outcome.failed else outcome.output
    return lit_test(list(step.alone.command), "", given, result)
