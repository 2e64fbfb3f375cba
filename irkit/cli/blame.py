"""`irkit blame`: name the step of a pipeline that breaks a program."""

from __future__ import annotations

import shlex
import sys
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.api import core, hunting
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.run import read_value
from irkit.debug.tools.exact import contents
from irkit.debug.tools.reproducer import pipeline_of
from irkit.formats import read_file

if TYPE_CHECKING:
    from collections.abc import Sequence

_SYNOPSIS = """irkit blame FILE [PASS...]

Passes are flags, as for irkit-opt; a crash reproducer brings its own. The exit status is 0 if every
pass is right, 1 if one is at fault, and 2 if there is no telling."""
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


def read_input(usage: Usage, as_text: bool = False) -> ir.Op | str:
    """A tool gets the text as it is. It reads bytecode for irkit, too."""
    if not ((tool := words_of(usage, "tool")) or as_text):
        return read_file(usage.input)
    if isinstance(given := contents(usage.input), str):
        return given
    return core.load(usage.input, tool=tool or None, timeout=seconds_allowed(usage))


def pipeline_options(usage: Usage, module: ir.Op | str) -> dict[str, Any]:
    """The keywords that `irkit.blame` and `irkit.changes_result` share."""
    return {
        "pipeline": shlex.join(usage.others) or pipeline_of(module),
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
        module = read_input(usage)
        found = hunting.verdict(module, **pipeline_options(usage, module))
    except ir.Error as error:
        print(error, file=sys.stderr)
        return 2
    print(found)
    return 0 if found.kind == "right" else 2 if found.pass_name is None else 1


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
