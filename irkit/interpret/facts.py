"""What the compiler knows of its variables, and of the loops that it is inside."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from irkit.interpret.terms import Bounds

_VARIABLE = re.compile(r"\b[a-zA-Z]\w*\b(?!\()")
"""Or `None`. Bound objects start with `_`, and never change."""
_HOT = 32
"""How often a line must run to repay the compiling of a longer one."""


class Loop(NamedTuple):
    line: int
    indent: str
    """With `line`, the place just before it."""
    trips: int
    """Of its body in one call of the function, at a guess."""
    hoisted: dict[str, str]
    """The expressions to compute before it, with their variables."""


class Facts:
    """Each holds from where its variable is set, so none depends on the way that a run takes."""

    def __init__(self) -> None:
        self.defined: set[str] = set()
        """The variables that are never poison."""
        self.bounds: dict[str, Bounds] = {}
        """Of an expression, unless it is poison."""
        self.depths: dict[str, int] = {}
        """In how many of the `loops` each variable is set."""
        self.loops: list[Loop] = []

    @property
    def is_hot(self) -> bool:
        return bool(self.loops) and self.loops[-1].trips >= _HOT

    def enter_loop(self, line: int, indent: str, trips: int | None) -> None:
        outer = self.loops[-1].trips if self.loops else 1
        self.loops.append(Loop(line, indent, outer * (_HOT if trips is None else trips), {}))

    def depth_of(self, expression: str, takes_poison: bool = False) -> int:
        """In how many loops it has to be computed."""
        names, inside = _VARIABLE.findall(expression), len(self.loops)
        if not takes_poison and not self.defined.issuperset(names):
            return inside
        return max([self.depths.get(name, inside) for name in names], default=0)
