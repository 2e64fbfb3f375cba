"""Naming the changes that a pass makes, so that a trace can show them one rewrite at a time."""

from __future__ import annotations

from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

from irkit import ir
from irkit.ir import journal

if TYPE_CHECKING:
    from collections.abc import Callable

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Label:
    """What a step is called: the name, docstring and place of the function that made it."""

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        self.function = function
        self.name = name or function.__name__

    @property
    def equation(self) -> str:
        """The first paragraph of the docstring."""
        return " ".join((self.function.__doc__ or "").strip().partition("\n\n")[0].split())

    @property
    def source(self) -> tuple[str, int]:
        code = self.function.__code__
        return code.co_filename, code.co_firstlineno

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


class Reason(NamedTuple):
    sentence: str
    ops: dict[str, ir.Op]
    """By the part that each plays in the sentence."""


class Mark(NamedTuple):
    """The changes from `start` up to `end` in the journal are one step."""

    start: int
    end: int
    label: Label
    root: ir.Op | None
    reason: Reason | None = None


marks: ContextVar[list[Mark] | None] = ContextVar("marks", default=None)
"""Set while a trace is being recorded."""

explained: ContextVar[Reason | None] = ContextVar("explained", default=None)
"""What the step under way has said of itself."""


def explain(sentence: str, /, **ops: ir.Op) -> None:
    """Say, from a pattern or a `step`, why it does what it does here.

    The trace keeps the sentence, and the step's diff marks each op with its keyword.
    """
    for part, op in ops.items():
        if not isinstance(op, ir.Op):
            raise TypeError(f"a step is explained with ops, but {part}= is {op!r:.40}")
    if marks.get() is not None:
        explained.set(Reason(sentence, ops))


def mark(start: int, label: Label, root: ir.Op | None, even_if_empty: bool = False) -> None:
    """Call the changes since `start` one step. It absorbs any steps made within it."""
    if (made := marks.get()) is None or (changes := journal.active.get()) is None:
        return
    if even_if_empty or len(changes) > start:
        if reason := explained.get():
            explained.set(None)
        while made and made[-1].start >= start:
            inner = made.pop()
            reason = reason or inner.reason
        made.append(tuple.__new__(Mark, (start, len(changes), label, root, reason)))


def step(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make each call a step of the trace, for passes that use no patterns.

    The first argument, if it is an op, is the step's root.
    """
    label = Label(function)

    @wraps(function)
    def marked(*arguments: Parameters.args, **named: Parameters.kwargs) -> Result:
        if marks.get() is None:
            return function(*arguments, **named)
        start, failed = len(journal.active.get() or ()), True
        outer = explained.set(None)
        try:
            result = function(*arguments, **named)
            failed = False
            return result
        finally:
            root = arguments[0] if arguments and isinstance(arguments[0], ir.Op) else None
            mark(start, label, root, even_if_empty=failed)
            explained.reset(outer)

    return marked
