"""Checks what callers pass to the public functions, and says how to mend the usual slips."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

from irkit import ir

_FIRST_WORD = re.compile(r"\s*-*([\w.-]*)")


def _advice(given: object) -> str:
    from irkit.debug.trace.protocol import Step, Trace

    if isinstance(given, Trace):
        return "; its .input and .result are modules"
    if isinstance(given, Step):
        return "; its .before and .module are modules"
    if isinstance(given, ir.Op):
        return "; str() gives its text"
    if isinstance(given, os.PathLike | bytes) or hasattr(given, "read"):
        return "; irkit.load(path) reads a file"
    return ""


def refuse_file_name(text: str) -> None:
    """`kernel.mlir` would otherwise parse, as an op of an unknown dialect."""
    if len(text.split(maxsplit=1)) == 1:
        from irkit.formats import FORMATS

        if os.path.splitext(text)[1].lower() in FORMATS:
            error = ir.Diagnostic(f"expected the contents of a file, not the name {text!r}")
            raise ir.Error(error.suggest(f"irkit.load({text!r}) reads it"))


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"expected MLIR text, not {type(text).__name__}{_advice(text)}")
    refuse_file_name(text)


def check_path(path: object, usage: str) -> None:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected a file's path, not {type(path).__name__}: {usage}")
    if isinstance(path, str) and "\n" in path:
        raise ir.Error(ir.Diagnostic("expected a file's path, not lines of text").suggest(usage))


def check_pipeline(pipeline: object) -> None:
    if not isinstance(pipeline, str):
        raise TypeError(
            f'expected a pipeline in one string, like "inline,cse", not {type(pipeline).__name__}'
        )


def check_module_and_pipeline(module: object, pipeline: object) -> None:
    from irkit.rewrite.passes import pass_names

    first = _FIRST_WORD.match(module) if isinstance(module, str) else None
    if isinstance(pipeline, ir.Op) or (first and first[1] in pass_names()):
        raise TypeError("the module comes first, and then the pipeline")
    check_pipeline(pipeline)
    if not isinstance(module, ir.Op):
        check_text(module)


def check_arguments(args: Any) -> None:
    if not isinstance(args, Iterable):
        raise TypeError(f"args is a sequence of the entry's arguments, such as ({args!r},)")
