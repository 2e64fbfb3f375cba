"""`irkit blame`: name the step of a pipeline that breaks a program."""

from __future__ import annotations

import shlex
import sys
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.api import hunting
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.run import read_value
from irkit.formats import read_file
from irkit.formats.files import read_source

if TYPE_CHECKING:
    from collections.abc import Sequence

_SYNOPSIS = """irkit blame FILE PASS...

Passes are flags, as for irkit-opt. The exit status is 0 if every pass is right, 1 if one is at
fault, and 2 if there is no telling."""
PIPELINE_FLAGS = (
    Flag(
        "tool", "run the passes with this *-opt program, which may be followed by flags", "COMMAND"
    ),
    Flag("timeout", "seconds for each run of the tool; 60 by default", "SECONDS"),
    Flag("e", "the function to call; main by default", "ENTRY"),
    Flag("args", "its arguments, with spaces between; by default edge and random cases", "VALUES"),
    Flag("lower-with", "passes that take each step down to IR that irkit can run", "PIPELINE"),
    Flag("tolerance", "how far floats may differ, relatively or absolutely", "NUMBER"),
    Flag("seed", "for the random arguments", "N"),
    Flag("max-steps", "stop a run of the input after about this many ops", "N"),
)


def _number(usage: Usage, name: str, default: float) -> float:
    try:
        return float(usage.flags.get(name) or default)
    except ValueError:
        raise ir.Error(f"--{name} needs a number, but got '{usage.flags[name]}'") from None


def seconds_allowed(usage: Usage) -> float:
    return _number(usage, "timeout", 60)


def words_of(usage: Usage, name: str) -> list[str]:
    try:
        return shlex.split(usage.flags.get(name) or "")
    except ValueError as error:
        raise ir.Error(f"cannot read --{name}: {str(error).lower()}") from None


def pipeline_options(usage: Usage) -> dict[str, Any]:
    """The keywords that `irkit.blame` and `irkit.changes_result` share."""
    if not usage.others:
        raise ir.Error("name the passes to run, such as --canonicalize")
    return {
        "pipeline": shlex.join(usage.others),
        "entry": usage.flags.get("e") or "main",
        "args": [read_value(word) for word in words_of(usage, "args")],
        "tool": words_of(usage, "tool") or None,
        "lower_with": usage.flags.get("lower-with"),
        "tolerance": _number(usage, "tolerance", 0),
        "seed": usage.integer("seed") or 0,
        "max_steps": usage.integer("max-steps"),
        "timeout": seconds_allowed(usage),
    }


def _run(arguments: Sequence[str]) -> int:
    try:
        usage = parse_flags(arguments, PIPELINE_FLAGS, _SYNOPSIS)
        options = pipeline_options(usage)
        module = read_source(usage.input).text if options["tool"] else read_file(usage.input)
        found = hunting.blame(module, **options)
    except ir.Error as error:
        print(error, file=sys.stderr)
        return 2
    print("Every pass is right." if found is None else found)
    return 0 if found is None else 2 if found.pass_name is None else 1


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
