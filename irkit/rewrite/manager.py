"""Runs the passes of a pipeline, and verifies after each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.verifier import find_faults
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.rewrite.steps import marks

if TYPE_CHECKING:
    from irkit.rewrite.pipeline import Invocation


def anchors(module: ir.Op, path: tuple[str, ...]) -> list[ir.Op]:
    ops = [module]
    for name in path:
        children = (child for op in ops for child in op.children())
        ops = [op for op in children if op.name == name or (name == "any" and op.is_isolated)]
    return ops


def run_pass(
    module: ir.Op,
    invocation: Invocation,
    verify: bool = True,
    changes: journal.Journal | None = None,
) -> bool:
    """Change `module` in place, appending what changed to `changes`. False if nothing did.

    A nested pass runs on all its ops before the next pass starts. They are isolated from one
    another, so the result is the same as MLIR's, and each pass has one module to show.
    """
    is_read = changes is not None or marks.get() is not None  # marks point into the journal
    changes = [] if changes is None else changes
    start = len(changes)
    with deep_recursion(), journal.recording(changes, is_read):
        for op in anchors(module, invocation.path):
            invocation.definition.function(op, **invocation.options)
    if verify and len(changes) > start and (faults := find_faults(module)):
        faults[0].suggest(f"the IR was valid before the pass '{invocation.name}'")
        raise ir.Error(*faults)
    return len(changes) > start
