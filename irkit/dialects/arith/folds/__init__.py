"""The folds of arithmetic ops. Identities come first, since they need no new constant."""

from irkit.dialects.arith.folds import bits, casts, comparisons, floats, integers

# isort: split
from irkit.dialects.arith.folds import constants

__all__ = ["bits", "casts", "comparisons", "constants", "floats", "integers"]
