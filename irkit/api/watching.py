"""`irkit.watch`."""

from __future__ import annotations

from typing import Any

from irkit import ir
from irkit.api import core
from irkit.debug.hunt.watch.program import Program
from irkit.debug.hunt.watch.watch import Watch
from irkit.interpret.running import MAX_MEMORY, MAX_STEPS


def watch(
    module: ir.Op | str,
    entry: str = "main",
    *args: Any,
    max_steps: int = MAX_STEPS,
    max_memory: int = MAX_MEMORY,
    signature: ir.FunctionType | None = None,
) -> Watch:
    """Run a function on copies of the arguments, and keep its values to show beside their ops.

    A run that stops early raises nothing: the reason is in `.error`.
    """
    root, copies = core.verified(module), dict[Any, Any]()
    source = ir.Source(module) if isinstance(module, str) else None
    if source is None:  # it may be run again, after the caller has edited the module
        root = root.clone(copies)
    return Watch(Program(root, entry, args, signature, max_steps, max_memory), source, copies)
