"""Styled text that knows which columns it mentions, and how tightly it binds."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterable

_MAX_TOKENS = 600
"""Shared values can make an expression exponentially longer than its IR."""
_MAX_TEXT = 200


class Binding(IntEnum):
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    ATOM = auto()


class Token(NamedTuple):
    style: str
    text: str
    column: int | None = None
    call: int | None = None
    """The id of the op whose function it names."""


class Phrase:
    __slots__ = ("binding", "tokens")

    def __init__(self, *parts: Phrase | Token | str, binding: Binding = Binding.ATOM) -> None:
        tokens: list[Token] = []
        for part in parts:
            if isinstance(part, Phrase):
                tokens += part.tokens
            elif part:
                tokens.append(Token("", part) if isinstance(part, str) else part)
            if len(tokens) > _MAX_TOKENS:
                tokens[_MAX_TOKENS:] = [Token("muted", " …")]
                break
        self.tokens: list[Token] = tokens
        self.binding = binding

    def within(self, binding: int) -> Phrase:
        """In parentheses, unless it binds at least as tightly."""
        return self if self.binding >= binding else Phrase("(", self, ")")

    def standing_for(self, column: int) -> Phrase:
        return Phrase(
            *[Token(s, text, column, call) for s, text, _, call in self.tokens],
            binding=self.binding,
        )

    def __str__(self) -> str:
        return "".join([token.text for token in self.tokens])

    def __bool__(self) -> bool:
        return bool(self.tokens)


def joined(
    phrases: Iterable[Phrase], separator: Token | str = ", ", binding: Binding = Binding.ATOM
) -> Phrase:
    parts = [part for phrase in phrases for part in (separator, phrase)]
    return Phrase(*parts[1:], binding=binding)


def keyword(text: str) -> Token:
    return Token("keyword", text)


def muted(text: str) -> Token:
    return Token("muted", text)


def printable(text: str, limit: int = _MAX_TEXT) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    text = text if len(text) <= limit else text[:limit] + "…"
    if text.isprintable():
        return text
    return "".join([c if c.isprintable() else ascii(c)[1:-1] for c in text])


def quoted(text: str, quote: str = "'") -> str:
    return quote + printable(text).replace(quote, quote * 2) + quote


def identifier(name: str) -> str:
    return printable(name) if name.isidentifier() else quoted(name, '"')


def words(case: str) -> str:
    """An enum's case as SQL would have it."""
    return case.replace("_", " ").upper()
