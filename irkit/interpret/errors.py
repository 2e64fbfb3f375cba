"""Why a run stopped. Semantics raise these with a bare message, and the engine locates them."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


class RunError(ir.Error):
    """A run that did not finish."""

    op: ir.Op | None = None
    """The op that was running."""
    output: str = ""
    """What the program had printed by then."""

    def locate(self, op: ir.Op) -> None:
        if self.op is None:
            self.op = op
            message = f"'{op.name}' op {self.diagnostics[0].message}"
            self.diagnostics = [ir.Diagnostic.at(op, message)]


class UndefinedBehavior(RunError):
    """The program did something that has no defined result, such as dividing by zero."""


class UsesPoison(UndefinedBehavior):
    """It branched on poison, or did something else that needs a value."""


class Unsupported(RunError):
    """The program may be fine, but irkit does not know what one of its ops computes."""


class BudgetExceeded(RunError):
    """The program used up its steps, its memory or its call depth."""


class AssertionFailed(RunError):
    """The program stopped itself, with a failed assertion or a trap."""


def out_of_bounds(indices: Sequence[int], sizes: Sequence[int]) -> NoReturn:
    raise UndefinedBehavior(f"is out of bounds: index {list(indices)} in shape {list(sizes)}")


@contextmanager
def located(op: ir.Op) -> Iterator[None]:
    """For an op that is run by some other op's line."""
    try:
        yield
    except RunError as error:
        error.locate(op)
        raise
