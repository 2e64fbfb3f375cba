"""The `irkit` command, which hands over to its subcommands."""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import print_version, run_command
from irkit.text.read.suggestions import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Sequence

SUBCOMMANDS = {
    "blame": "name the pass and pattern that break a program",
    "grep": "list the passes that introduce or remove some text",
    "lab": "open the tutorials in JupyterLab",
    "reduce": "shrink a file for as long as it shows a fault",
    "run": "run a function of an MLIR file",
    "table": "list the ops after each pass, and its time",
    "view": "save the steps of a pipeline or a log as one HTML page",
}


def _usage() -> str:
    rows = [f"  {name:8}{summary}" for name, summary in SUBCOMMANDS.items()]
    return "\n".join(["usage: irkit COMMAND [--help] ...", "", *rows])


def _run(arguments: Sequence[str]) -> int:
    if not arguments:
        print(_usage(), file=sys.stderr)
        return 1
    name = arguments[0]
    if name.lstrip("-") in ("h", "help"):
        print(_usage())
    elif name.lstrip("-") == "version":
        print_version()
    elif name in SUBCOMMANDS:
        return int(importlib.import_module(f"irkit.cli.{name}").main(arguments[1:]))
    else:
        advice = did_you_mean(name, SUBCOMMANDS) or f"the commands are: {', '.join(SUBCOMMANDS)}"
        raise ir.Error(ir.Diagnostic(f"unknown command '{name}'").suggest(advice))
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(_run, arguments)
