"""`irkit view`: save the stepper for a pipeline or a log as one HTML page."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.api import core
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.blame import PIPELINE_FLAGS, seconds_allowed, words_of
from irkit.formats.files import read_source

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.trace.protocol import Trace

_SYNOPSIS = """irkit view FILE [PIPELINE | PASS...]

FILE is MLIR to run the passes on. With no passes it is a log of --mlir-print-ir-after-all or its
like, or a -tree-dir folder."""
_FLAGS = (
    Flag("o", "the page to write; by default FILE's name with .html, in this folder", "PAGE"),
    Flag("passes-only", "leave out the single rewrites, for a smaller page"),
    *(flag for flag in PIPELINE_FLAGS if flag.name in ("tool", "timeout")),
)


def _trace(usage: Usage, pipeline: str) -> Trace:
    if not pipeline:
        try:
            return core.load_dump(usage.input)
        except ir.Error as error:
            if Path(usage.input).exists():
                error.diagnostics[0].suggest(
                    "if it is MLIR or a plan, name passes, such as --canonicalize"
                )
            raise
    if tool := words_of(usage, "tool"):
        return core.trace(read_source(usage.input).text, pipeline, tool, seconds_allowed(usage))
    return core.trace(core.load(usage.input), pipeline)


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments or ["--help"], _FLAGS, _SYNOPSIS, takes_second=True)
    if usage.second and usage.others:
        raise ir.Error(f"give passes as a pipeline or as flags, but not both: {usage.others[0]}")
    name = "trace" if usage.input == "-" else Path(usage.input).resolve().stem
    page = Path(usage.flags.get("o") or f"{name}.html")
    if page.resolve() == Path(usage.input).resolve():
        raise ir.Error(f"the page would overwrite '{usage.input}': name another with -o")
    trace = _trace(usage, usage.second or shlex.join(usage.others))
    trace.save_html(page, rewrites=not usage.is_set("passes-only"))
    print(page)
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
