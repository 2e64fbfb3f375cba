"""The interpreter. It knows no dialect: each fills its side tables from a `semantics` module."""

from irkit.interpret.errors import (
    AssertionFailed,
    BudgetExceeded,
    RunError,
    UndefinedBehavior,
    Unsupported,
)
from irkit.interpret.running import Result, run
from irkit.interpret.runtime import externals
from irkit.interpret.scalars import Bits, Unsigned, scalar
from irkit.interpret.semantics import computes, emits

__all__ = [
    "AssertionFailed",
    "Bits",
    "BudgetExceeded",
    "Result",
    "RunError",
    "UndefinedBehavior",
    "Unsigned",
    "Unsupported",
    "computes",
    "emits",
    "externals",
    "run",
    "scalar",
]
