"""`irkit view`: save the stepper for a pipeline or a log as one HTML page."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import Flag, parse_flags, run_command
from irkit.cli.tracing import ABOUT_FILE, TRACE_FLAGS, traces_of

if TYPE_CHECKING:
    from collections.abc import Sequence


_SYNOPSIS = f"irkit view FILE [PIPELINE | PASS...]\n\n{ABOUT_FILE}"
_FLAGS = (
    Flag("o", "the page to write; by default FILE's name with .html, in this folder", "PAGE"),
    Flag("passes-only", "leave out the single rewrites, for a smaller page"),
    *TRACE_FLAGS,
)


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments or ["--help"], _FLAGS, _SYNOPSIS, takes_second=True)
    name = "trace" if usage.input == "-" else Path(usage.input).resolve().stem
    page = Path(usage.flags.get("o") or f"{name}.html")
    if page.resolve() == Path(usage.input).resolve():
        raise ir.Error(f"the page would overwrite '{usage.input}': name another with -o")
    trace, *others = traces_of(usage, usage.second)
    if others:
        print(
            f"This is the first of {len(others) + 1} compilations: see --compilation",
            file=sys.stderr,
        )
    trace.save_html(page, rewrites=not usage.is_set("passes-only"))
    print(page)
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
