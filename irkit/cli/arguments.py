"""Flags as LLVM's tools take them: one dash or two, and a value after `=`.

`argparse` cannot do this: passes are flags too, their order matters, and they may repeat.
"""

from __future__ import annotations

import atexit
import errno
import gc
import os
import sys
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

SPLIT_MARKER = "// -----"
_OUTPUT_FAILURES = errno.EPIPE, errno.ENOSPC, errno.EFBIG


class Flag(NamedTuple):
    name: str
    help: str
    value: str = ""
    """What its value stands for, if it needs one."""


class Usage(NamedTuple):
    input: str
    flags: dict[str, str | None]
    others: list[str]
    """The flags that the command does not list, in order."""
    second: str = ""
    """The word after the input, for a command that takes one."""

    def is_set(self, name: str, default: bool = False) -> bool:
        return (
            (self.flags[name] or "").lower() not in ("0", "false")
            if name in self.flags
            else default
        )

    def integer(self, name: str) -> int | None:
        try:
            return int(self.flags[name] or "") if name in self.flags else None
        except ValueError:
            raise ir.Error(f"--{name} needs an integer, but got '{self.flags[name]}'") from None


def _help(flags: Sequence[Flag], synopsis: str) -> str:
    spelled = [f"{'-' * min(len(f.name), 2)}{f.name}{'=' * bool(f.value)}{f.value}" for f in flags]
    rows = (f"  {text}\n      {flag.help}" for text, flag in zip(spelled, flags, strict=True))
    return "\n".join([f"usage: {synopsis}", "", *rows])


def print_version() -> None:
    from importlib.metadata import version

    print(f"irkit {version('irkit-mlir')}")


def parse_flags(
    arguments: Sequence[str], known: Sequence[Flag], synopsis: str, takes_second: bool = False
) -> Usage:
    by_name = {flag.name: flag for flag in known}
    inputs, flags, others = [], dict[str, str | None](), []
    remaining = iter(arguments)
    for argument in remaining:
        name, equals, value = argument.lstrip("-").partition("=")
        if argument == "-" or not argument.startswith("-"):
            inputs.append(argument)
        elif name in ("h", "help"):
            print(_help(known, synopsis))
            sys.exit(0)
        elif name == "version":
            print_version()
            sys.exit(0)
        elif name not in by_name:
            others.append(argument)
        elif equals or not by_name[name].value:
            flags[name] = value if equals else None
        elif (following := next(remaining, None)) is not None:
            flags[name] = following
        else:
            raise ir.Error(f"{argument} needs a value")
    second = inputs.pop() if takes_second and len(inputs) == 2 else ""
    if len(inputs) > 1:
        error = ir.Diagnostic(
            f"expected one input file, but got {len(inputs)}: {', '.join(inputs)}"
        )
        word = next((each for each in inputs[1:] if not os.path.exists(each)), None)
        raise ir.Error(error.suggest(word and f"a pass or an option is a flag: --{word}"))
    return Usage(inputs[0] if inputs else "-", flags, others, second)


def run_command(command: Callable[[Sequence[str]], int], arguments: Sequence[str] | None) -> int:
    """Run a command, and turn what the user can cause into a message and an exit status."""
    if arguments is None:  # the process is irkit's own
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)  # else collecting the IR at exit adds a tenth to the time
    try:
        status = command(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except ir.Error as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if error.errno not in _OUTPUT_FAILURES:
            raise
        if error.errno != errno.EPIPE:
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails too
        return 1
