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
from irkit.cli.run import read_value
from irkit.debug.hunt.reduce.faults import Predicate, UsersOwn
from irkit.debug.hunt.reduce.progress import ProgressLine
from irkit.debug.hunt.reduce.report import FILE, Report
from irkit.debug.tools.compilers import read_foreign
from irkit.debug.tools.tool import Tool
from irkit.formats.files import write_text

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_SYNOPSIS = """irkit reduce FILE [PASS...]
       irkit reduce FILE --test=COMMAND

If the passes fail on FILE, they must keep failing that way; if not, they must keep changing its
result. It ends with a report, in which the passes and the arguments have shrunk too.
Ctrl-C writes the smallest module so far."""
_FLAGS = (
    Flag("o", "where to write the result; the standard output by default", "FILE"),
    Flag(
        "test",
        "a program that gets a file's name, and exits with 0 if the fault is there",
        "COMMAND",
    ),
    Flag("report", "where to write the report; the standard error by default", "FILE"),
    Flag("message", "text of the failure to keep; by default, the first failure", "TEXT"),
    *PIPELINE_FLAGS,
)


def _test(command: Tool) -> Callable[[ir.Op], bool]:
    def holds(module: ir.Op) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            write_text(path := str(Path(folder, "candidate.mlir")), f"{module}\n")
            return not command.run("", path).failed

    return holds


def _predicate(usage: Usage, module: ir.Op) -> Predicate:
    if "test" in usage.flags:
        if usage.others:
            raise ir.Error(f"--test takes the place of passes, but got {usage.others[0]} too")
        test = _test(Tool(words_of(usage, "test"), seconds_allowed(usage)))
        args = [read_value(word) for word in words_of(usage, "args")]
        return UsersOwn(test, usage.flags.get("e") or "main", args)
    options = pipeline_options(usage, module)
    shared = {key: options[key] for key in ("pipeline", "tool", "entry", "args", "timeout")}
    fails = hunting.fails(message=usage.flags.get("message") or "", **shared)
    if (failure := fails.first(fails.passes, module)) is not None:
        print(f"Keeping the failure: {failure.said[0]}", file=sys.stderr)
        return fails
    if "message" in usage.flags:
        raise ir.Error(f"the passes do not fail with '{usage.flags['message']}'")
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
    predicate, report_file = _predicate(usage, module), usage.flags.get("report")
    smaller = hunting.reduce(module, predicate, progress=ProgressLine(not report_file))
    write_text(usage.flags.get("o") or "-", f"{smaller}\n")
    if report_file:
        test = f"{usage.flags.get('test')} {FILE}"
        report = predicate.report or Report("The test finds a fault", smaller, test)
        write_text(report_file, f"{report}\n")
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
