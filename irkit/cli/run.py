"""`irkit run`: call a function of a file, and print what it prints and returns."""

from __future__ import annotations

import json
import re
import sys
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.api.core import run
from irkit.cli.arguments import Flag, parse_flags, run_command
from irkit.debug.hunt.blame.behavior import spell
from irkit.formats import read_file
from irkit.interpret.running import MAX_MEMORY, MAX_STEPS

if TYPE_CHECKING:
    from collections.abc import Sequence

_SYNOPSIS = """irkit run FILE [-e ENTRY] [ARGUMENT ...]

FILE may be - for the standard input. An argument is a number, true, false, or an array such as
[[1,2],[3,4]]. Each result is printed on a line of its own."""
_FLAGS = (
    Flag("e", "the function to call; main by default", "ENTRY"),
    Flag("engine", "checked, the default, or native, which compiles and checks nothing", "NAME"),
    Flag("timeout", "stop the native engine after so long; 60 by default", "SECONDS"),
    Flag("max-steps", f"stop after about this many ops; {MAX_STEPS} by default", "N"),
    Flag("max-memory", f"stop at this many bytes; {MAX_MEMORY} by default", "N"),
)
_LIMITS = {"checked": "max-steps", "native": "timeout"}
_FLAG = re.compile(r"-(?!inf$|nan$)-?[a-zA-Z]")


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The flags with their values, and the rest. A negative number is not a flag."""
    flags, plain = list[str](), list[str]()
    needs_value = False
    for argument in arguments:
        is_flag = not needs_value and bool(_FLAG.match(argument))
        (flags if is_flag or needs_value else plain).append(argument)
        needs_value = is_flag and any(flag.name == argument.lstrip("-") for flag in _FLAGS)
    return flags, plain


def read_value(text: str) -> Any:
    for read in (lambda text: int(text, 0), float, json.loads):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    error = ir.Diagnostic(f"expected a number, true, false or an array, but got '{text}'")
    raise ir.Error(error.suggest(f"-e {text} names the function" if text.isidentifier() else None))


def _write(text: str) -> None:
    sys.stdout.write(text.encode(errors="surrogateescape").decode(errors="replace"))
    if "\n" in text:
        sys.stdout.flush()


def _run(arguments: Sequence[str]) -> int:
    flags, plain = _split(arguments)
    usage = parse_flags([*flags, *plain[:1]], _FLAGS, _SYNOPSIS)
    if usage.others:
        raise ir.Error(f"unknown flag {usage.others[0]}; see irkit run --help")
    engine, limits = usage.flags.get("engine") or "checked", list(_LIMITS.values())
    if engine not in _LIMITS:
        raise ir.Error(f"--engine is checked or native, not '{engine}'")
    if wrong := [name for name in limits if name in usage.flags and name != _LIMITS[engine]]:
        raise ir.Error(f"the {engine} engine takes --{_LIMITS[engine]}, not --{wrong[0]}")
    given = [name for name in (*limits, "max-memory") if name in usage.flags]
    result = run(
        read_file(usage.input),
        usage.flags.get("e") or "main",
        *map(read_value, plain[1:]),
        engine=engine,
        write=_write,
        **{name.replace("-", "_"): usage.integer(name) for name in given},
    )
    for value in result.values:
        print(spell(value))
    return 0


def main(arguments: Sequence[str]) -> int:
    return run_command(_run, arguments)
