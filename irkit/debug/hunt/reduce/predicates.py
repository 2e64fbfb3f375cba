"""Ready predicates: the pipeline fails, or it changes the result."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.blame.examiner import Examiner

if TYPE_CHECKING:
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.tools.compilers import Passes

_STEADY_START = re.compile(r"(?:'[\w.]+\.\w+'|[^\d'\n])*")
"""A message up to its first number or type, which may well change as the module shrinks."""


def failure(passes: Passes, module: ir.Op) -> list[str]:
    """The messages that the passes fail with; none if they pass, or if a tool refuses the input."""
    try:
        passes(module)
    except ir.Error as error:
        if passes.tool is not None and passes.tool.run(str(module)).failed:
            return []
        errors = [said for said in error.diagnostics if said.severity == "error"]
        return [said.message for main in errors for said in (main, *main.notes)]
    except Exception as error:
        return [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
    return []


def same_failure(passes: Passes, module: ir.Op) -> str | None:
    """The words to look for in a failure like this module's. None if the passes do not fail."""
    said = failure(passes, module)
    start = _STEADY_START.match(said[0]) if said else None
    return start and start[0]


def fails(passes: Passes, message: str, module: ir.Op) -> bool:
    return any(message in said for said in failure(passes, module))


def changes_result(passes: Passes, criteria: Criteria, module: ir.Op) -> bool:
    """It raises the error of an input that is undefined, or that cannot be run."""
    examine = Examiner(module, criteria)
    try:
        result = passes(module)
    except Exception:  # a crash is another fault than the one being reduced
        return False
    return examine(result).status in ("wrong", "rounding")
