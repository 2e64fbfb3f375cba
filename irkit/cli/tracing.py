"""What `irkit view`, `grep` and `table` share: a trace from a log, or from passes on a file."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.api import core
from irkit.cli.arguments import Flag, Usage
from irkit.cli.blame import PIPELINE_FLAGS, read_input, seconds_allowed, words_of
from irkit.debug.tools.exact import contents
from irkit.debug.tools.reproducer import own_pipeline

if TYPE_CHECKING:
    from irkit.debug.trace.protocol import Trace

ABOUT_FILE = """FILE is MLIR to run the passes on, or a crash reproducer. Otherwise it is a log of
--mlir-print-ir-after-all or its like, or a folder of dumps."""
TRACE_FLAGS = (
    Flag("compilation", "which one of a log that has several, counted from 0", "N"),
    *(flag for flag in PIPELINE_FLAGS if flag.name in ("tool", "timeout")),
)


def _first_trace(usage: Usage, pipeline: str | None) -> Trace:
    if not pipeline:
        try:
            return core.load_dump(usage.input)
        except ir.Error as error:
            text = contents(usage.input) if Path(usage.input).is_file() else None
            if not (pipeline := own_pipeline(text) if isinstance(text, str) else None):
                advice = "if it is MLIR or a plan, name passes, such as --canonicalize"
                error.diagnostics[0].suggest(None if text is None else advice)
                raise
    tool = words_of(usage, "tool") or None
    return core.trace(read_input(usage), pipeline, tool, seconds_allowed(usage))


def traces_of(usage: Usage, pipeline: str | None = None) -> list[Trace]:
    """Each compilation, or only the one that was asked for."""
    if pipeline and usage.others:
        raise ir.Error(f"give passes as a pipeline or as flags, but not both: {usage.others[0]}")
    first = _first_trace(usage, pipeline or shlex.join(usage.others))
    traces = first.compilations or [first]
    if (number := usage.integer("compilation")) is None:
        return list(traces)
    if not 0 <= number < len(traces):
        raise ir.Error(f"--compilation must be from 0 to {len(traces) - 1}")
    return [traces[number]]


def print_for(trace: Trace, answer: object) -> None:
    if len(trace.compilations) > 1:
        print(f"compilation {trace.compilation}: {trace.title}")
    print(answer)
