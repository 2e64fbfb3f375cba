"""Checks what callers pass to the public functions, and says how to mend the usual slips."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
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


def _printers(given: Any) -> Callable[[bool], str] | None:
    """For IR of some other bindings: what prints it, in generic form or not."""
    if callable(getattr(given, "compiler_ir", None)):  # what `jax.jit(f).lower(x)` gives
        given = given.compiler_ir()
    if callable(get_asm := getattr(getattr(given, "operation", given), "get_asm", None)):
        return lambda is_generic: get_asm(enable_debug_info=True, print_generic_op_form=is_generic)
    if callable(getattr(given, "mlir_module", None)):  # what `jax.export` gives
        return lambda is_generic: "" if is_generic else given.mlir_module()
    if callable(getattr(given, "str_nodebug", None)):  # Triton's
        return lambda is_generic: "" if is_generic else str(given)
    return None


def text_or_module(given: Any) -> ir.Op | str:
    """IR of other bindings becomes a module."""
    if isinstance(given, ir.Op):
        return given
    if isinstance(given, str) or (printed := _printers(given)) is None:
        check_text(given)
        return str(given)
    from irkit.debug.tools.exact import forget_weights, read_printed

    source = ir.Source(printed(False), "<bindings>")
    module = read_printed(source, lambda: printed(True))
    forget_weights(module, source)
    return module


def module_and_pipeline(module: Any, pipeline: Any) -> tuple[ir.Op | str, str]:
    """With no pipeline, that of a crash reproducer."""
    from irkit.rewrite.passes import pass_names

    first = _FIRST_WORD.match(module) if isinstance(module, str) else None
    if isinstance(pipeline, ir.Op) or (first and first[1] in pass_names()):
        raise TypeError("the module comes first, and then the pipeline")
    if pipeline is not None:
        check_pipeline(pipeline)
        return text_or_module(module), pipeline
    from irkit.debug.tools.reproducer import pipeline_of

    module = text_or_module(module)
    return module, pipeline_of(module)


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


def check_arguments(args: Any) -> None:
    if not isinstance(args, Iterable):
        raise TypeError(f"args is a sequence of the entry's arguments, such as ({args!r},)")
