"""How much of what irkit does not know a reader keeps as text, in place of failing."""

from __future__ import annotations

import enum

from irkit.ir import registry


class Tolerance(enum.IntEnum):
    STRICT = enum.auto()
    """As `mlir-opt`: what is declared must be spelled as declared."""
    OPEN = enum.auto()
    """Open dialects may be spelled as another version of MLIR spells them."""
    ANY_VERSION = enum.auto()
    """So may all dialects, but for what is plainly a slip."""
    DUMP = enum.auto()
    """A compiler printed the text, so nothing in it is a slip."""

    def admits_undeclared(self, dialect: str) -> bool:
        return self >= Tolerance.ANY_VERSION or registry.is_open(dialect)

    def admits_respelled(self, dialect: str) -> bool:
        if self is Tolerance.OPEN:
            return dialect in registry.shipped_dialects() and registry.is_open(dialect)
        return self is not Tolerance.STRICT
