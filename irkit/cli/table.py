"""`irkit table`: the size of the IR after each pass, and the time that each took."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.cli.arguments import parse_flags, run_command
from irkit.cli.tracing import ABOUT_FILE, TRACE_FLAGS, print_for, traces_of

if TYPE_CHECKING:
    from collections.abc import Sequence

_SYNOPSIS = f"irkit table FILE [PIPELINE | PASS...]\n\n{ABOUT_FILE}"


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments or ["--help"], TRACE_FLAGS, _SYNOPSIS, takes_second=True)
    for trace in traces_of(usage, usage.second):
        print_for(trace, trace.table())
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
