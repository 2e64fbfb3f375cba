"""Runs a pipeline on a copy of a module."""

from __future__ import annotations

import warnings

from irkit import ir
from irkit.ir import journal, registry
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline
from irkit.text.read.file import parse_module


def _is_outdated(op: ir.Op) -> bool:
    declared = registry.ops.get(op.name, type(op))
    return declared is not type(op) and not (
        registry.is_shipped(declared) and registry.is_shipped(type(op))
    )


def _up_to_date(module: ir.Op) -> ir.Op:
    """Read a module again if some of its ops have been declared since, so that patterns match."""
    if module.parent is not None or not (outdated := list(filter(_is_outdated, module.walk()))):
        return module
    try:
        return parse_module(ir.Source(module.to_text(debug_info=True)))
    except ir.Error as error:
        name, reason = outdated[0].name, error.diagnostics[0].message
        warnings.warn(
            f"'{name}' was read before it was declared, and does not fit: {reason}", stacklevel=1
        )
        return module


def as_module(module: ir.Op | str) -> ir.Op:
    """A verified module, from one that may have been edited or from text."""
    if isinstance(module, str):
        return parse_module(ir.Source(module))
    module.verify()
    return _up_to_date(module) if registry.syntax_version() else module


def apply(module: ir.Op | str, pipeline: str) -> ir.Op:
    invocations = parse_pipeline(pipeline)
    token = steps.marks.set(None)  # a pattern that is being traced may itself call this
    try:
        with journal.recording(None):
            result = as_module(module) if isinstance(module, str) else as_module(module).clone()
            for invocation in invocations:
                run_pass(result, invocation)
    finally:
        steps.marks.reset(token)
    return result
