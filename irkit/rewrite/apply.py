"""Runs a pipeline on a copy of a module."""

from __future__ import annotations

from irkit import ir
from irkit.ir import journal
from irkit.rewrite import steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline
from irkit.text.read.file import parse_module


def as_module(module: ir.Op | str) -> ir.Op:
    """A verified module, from one that may have been edited or from text."""
    if isinstance(module, str):
        return parse_module(ir.Source(module))
    module.verify()
    return module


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
