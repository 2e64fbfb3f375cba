"""Lets a debugger take the place of the drivers, to learn what a pass would try."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit import ir
    from irkit.rewrite.legality import Target
    from irkit.rewrite.patterns import PatternSet
    from irkit.rewrite.rewriter import Rewriter


class Drive(NamedTuple):
    """One call of a driver."""

    ops: Sequence[ir.Op]
    patterns: PatternSet
    rewriter: Rewriter
    target: Target | None = None
    """None for the greedy driver."""


stand_in: ContextVar[Callable[[Drive], None] | None] = ContextVar("stand_in", default=None)
"""While this is set, a driver hands its work to it and does none itself."""
