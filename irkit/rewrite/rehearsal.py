"""Lets a debugger learn what a pass would try, and why it leaves an op alone."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.rewrite.steps import Reason

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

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


questions: ContextVar[dict[ir.Op, Reason | None] | None] = ContextVar("questions", default=None)
"""The op that the user asks about and those around it, each with the pass's last word on it."""


def asked() -> Collection[ir.Op]:
    """The ops whose reasons are wanted: none in a normal run. Test it before costly work."""
    return questions.get() or ()


def leave(op: ir.Op, sentence: str, /, **parts: object) -> Literal[False]:
    """Say, where a pass decides to leave an op alone, why. The last word on an op counts.

    Each `{keyword}` in the sentence is filled in, but only if the user has asked about this op.
    An op is named with its line, and a view marks it with its keyword.
    """
    if (wanted := questions.get()) is not None and op in wanted:
        for part, value in parts.items():
            sentence = sentence.replace(f"{{{part}}}", mention(value))
        wanted[op] = Reason(sentence, {k: v for k, v in parts.items() if isinstance(v, ir.Op)})
    return False


def mention(thing: object) -> str:
    """As a sentence names it. An op's line is in the text that it was read from."""
    if isinstance(thing, ir.Value):
        if thing.name:
            return f"`{thing.name}`"
        return f"the result of {mention(thing.op)}" if thing.op else "a block argument"
    if not isinstance(thing, ir.Op):
        return str(thing)
    if thing._source is not None:
        return f"`{thing.name}` on line {thing._source.position(thing._offset)[0]}"
    place = thing.location.file_position()
    return f"`{thing.name}`" + (f" on line {place.line}" if place else "")
