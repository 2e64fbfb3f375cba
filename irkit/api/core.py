"""The functions that `import irkit` offers. Each imports what it needs when first called."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.api.arguments import check_path, check_text, module_and_pipeline, text_or_module
from irkit.debug import progress
from irkit.text.read.file import check_module, parse_module

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.debug.tools.tool import Command
    from irkit.debug.trace.protocol import Trace
    from irkit.interpret import Result


def parse(text: Any, *, verify: bool = True, name: str = "<input>") -> ir.Op:
    """Read MLIR text, or the IR of any other bindings. `name` is the file name for messages."""
    if isinstance(text, ir.Op):
        check_text(text)
    if isinstance(given := text_or_module(text), ir.Op):
        return given
    return parse_module(ir.Source(given, name), verify=verify)


def diagnose(text: str) -> list[ir.Diagnostic]:
    """Every independent error in the text, and then the warnings that `parse` would give."""
    check_text(text)
    return check_module(ir.Source(text))[1]


def verified(module: ir.Op | str) -> ir.Op:
    """The module that a caller gave, checked."""
    from irkit.rewrite.apply import as_module

    return as_module(text_or_module(module))


def load(
    path: str | os.PathLike[str],
    *,
    verify: bool = True,
    tool: Command | None = None,
    timeout: float = 60,
) -> ir.Op:
    """Read a file in the format that its suffix names, or else as MLIR text.

    A `tool` such as "iree-opt" reads it first, so it may be bytecode, and all its types are known.
    """
    from irkit.formats import read_file

    check_path(path, "irkit.load(path) reads a file, and irkit.parse(text) reads text")
    if tool is None:
        return read_file(os.fspath(path), verify)
    from irkit.debug.tools.exact import read_through
    from irkit.debug.tools.tool import Tool

    return read_through(Tool(tool, timeout), os.fspath(path))


def save(module: ir.Op | str, path: str | os.PathLike[str]) -> None:
    """Write a module in the format that the suffix names. A failure leaves the old file whole."""
    from irkit.formats import write_file

    check_path(path, "the call is irkit.save(module, path)")
    write_file(module if isinstance(module, ir.Op) else parse(module), os.fspath(path))


def apply(module: ir.Op | str, pipeline: str | None = None) -> ir.Op:
    """Run passes on a copy of the module, and return the copy."""
    from irkit.rewrite.apply import apply

    return apply(*module_and_pipeline(module, pipeline))


def trace(
    module: ir.Op | str,
    pipeline: str | None = None,
    tool: Command | None = None,
    timeout: float = 60,
) -> Trace:
    """Run passes on a copy of the module, recording every rewrite. It displays as the stepper.

    With a `tool` such as "mlir-opt", that program runs them, with `timeout` seconds for each.
    A crash reproducer needs no pipeline.
    """

    module, pipeline = module_and_pipeline(module, pipeline)
    if tool is not None:
        from irkit.debug.tools.tool import Tool
        from irkit.debug.trace.log.live import trace_tool

        with progress.shown_under_cell("Tracing"):
            return trace_tool(module, pipeline, Tool(tool, timeout))
    from irkit.debug.trace.journal.engine import JournalTrace
    from irkit.rewrite.pipeline import parse_pipeline

    invocations = parse_pipeline(pipeline)
    with progress.shown_under_cell("Tracing"):
        return JournalTrace(module if isinstance(module, str) else verified(module), invocations)


def load_dump(path: str | os.PathLike[str]) -> Trace:
    """A trace from a log of `--mlir-print-ir-after-all` or its like, or a folder of dumps.

    If the log holds several compilations, it is the first, and `.compilations` has them all.
    """
    from pathlib import Path

    from irkit.debug.trace.log.saved import load_log

    check_path(path, "save the log to a file, and pass its name")
    with progress.shown_under_cell("Reading the log"):
        return load_log(Path(path))


def run(
    module: ir.Op | str,
    entry: str = "main",
    *arguments: Any,
    engine: str = "checked",
    **options: Any,
) -> Result:
    """Run a function. The options are `max_steps`, `max_memory`, `signature` and `write`.

    The `engine` "native" compiles it and checks nothing. It has a `timeout` for `max_steps`.
    """
    from irkit.interpret.reuse import was_just_run

    start: Callable[..., Result]
    if engine == "checked":
        from irkit.interpret import run as start
    elif engine == "native":
        from irkit.debug.native import run_natively as start
    else:
        raise ValueError(f"the engine is 'checked' or 'native', not {engine!r}")
    known = start.__kwdefaults__ or {}
    if unknown := [name for name in options if name not in known]:
        raise TypeError(
            f"run() has no option '{unknown[0]}'{' with this engine' * (engine == 'native')}, "
            f"only {', '.join(known)}; "
            'arguments follow the entry, as in run(module, "f", 1, 2)'
        )
    if not isinstance(module, ir.Op) or not was_just_run(module):
        module = verified(module)
    return start(module, entry, *arguments, **options)
