"""Ready predicates: the pipeline fails, or it changes the result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.blame.examiner import Examiner

if TYPE_CHECKING:
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.tools.compilers import Passes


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


def fails(passes: Passes, message: str, module: ir.Op) -> bool:
    return any(message in said for said in failure(passes, module))


def changes_result(passes: Passes, criteria: Criteria, module: ir.Op) -> bool:
    """It raises the error of an input that is undefined, or that cannot be run."""
    examine = Examiner(module, criteria)
    try:
        result = passes(module)
    except Exception:  # a crash is another fault than the one being reduced
        return False
    return examine(result).status == "wrong"
