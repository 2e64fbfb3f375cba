"""`irkit grep`: which passes introduce or remove some text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import parse_flags, run_command
from irkit.cli.tracing import ABOUT_FILE, TRACE_FLAGS, print_for, traces_of

if TYPE_CHECKING:
    from collections.abc import Sequence

_SYNOPSIS = f"""irkit grep FILE TEXT [PASS...]

Lists each pass that changes how many lines hold TEXT. The exit status is 1 if none does.
{ABOUT_FILE}"""


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments or ["--help"], TRACE_FLAGS, _SYNOPSIS, takes_second=True)
    if not usage.second or "\n" in usage.second:
        raise ir.Error("give one line of text to look for, as in irkit grep LOG memref.copy")
    found = False
    for trace in traces_of(usage):
        print_for(trace, changes := trace.find(usage.second))
        found |= bool(changes)
    return int(not found)


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
