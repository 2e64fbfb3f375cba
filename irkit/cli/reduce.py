"""`irkit reduce`: shrink a file for as long as it shows the same fault."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.api import hunting
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.blame import PIPELINE_FLAGS, pipeline_options, read_input, seconds_allowed, words_of
from irkit.debug.hunt.reduce.predicates import same_failure
from irkit.debug.tools.compilers import Passes, read_foreign, tool_for
from irkit.debug.tools.tool import Tool
from irkit.formats.files import write_text

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_SYNOPSIS = """irkit reduce FILE [PASS...]
       irkit reduce FILE --test=COMMAND

If the passes fail on FILE, they must keep failing that way; if not, they must keep changing its
result. Ctrl-C writes the smallest module so far."""
_FLAGS = (
    Flag("o", "where to write the result; the standard output by default", "FILE"),
    Flag(
        "test",
        "a program that gets a file's name, and exits with 0 if the fault is there",
        "COMMAND",
    ),
    Flag("message", "text that the failure must keep; by default, its start", "TEXT"),
    *PIPELINE_FLAGS,
)


def _test(command: Tool) -> Callable[[ir.Op], bool]:
    def holds(module: ir.Op) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            write_text(path := str(Path(folder, "candidate.mlir")), f"{module}\n")
            return not command.run("", path).failed

    return holds


def _predicate(usage: Usage, module: ir.Op) -> Callable[[ir.Op], object]:
    if "test" in usage.flags:
        if usage.others:
            raise ir.Error(f"--test takes the place of passes, but got {usage.others[0]} too")
        return _test(Tool(words_of(usage, "test"), seconds_allowed(usage)))
    options = pipeline_options(usage, module)
    pipeline, tool, timeout = options["pipeline"], options["tool"], options["timeout"]
    message = usage.flags.get("message")
    if message is None:
        message = same_failure(Passes(pipeline, tool_for(tool, timeout)), module)
    if message is not None:
        print(f"Keeping the failure: {message}", file=sys.stderr)
        return hunting.fails(pipeline, tool, message=message, timeout=timeout)
    changes_result = hunting.changes_result(**options)
    if not changes_result(module):
        raise ir.Error("the passes neither fail nor change the result: there is nothing to keep")
    print("Keeping a changed result", file=sys.stderr)
    return changes_result


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments, _FLAGS, _SYNOPSIS)
    is_foreign = "tool" in usage.flags or "test" in usage.flags
    given = read_input(usage, is_foreign)
    module = read_foreign(ir.Source(given, usage.input)) if isinstance(given, str) else given
    smaller = hunting.reduce(module, _predicate(usage, module))
    write_text(usage.flags.get("o") or "-", f"{smaller}\n")
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
