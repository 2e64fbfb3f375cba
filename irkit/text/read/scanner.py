"""Reads tokens straight from the text. `pos` always rests on the start of the next one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TypeVar

from irkit import ir
from irkit.ir.bulk import MAX_NESTING
from irkit.ir.strings import unquote
from irkit.text.read.suggestions import describe_character

if TYPE_CHECKING:
    from collections.abc import Callable

Item = TypeVar("Item")

SPACE = r"[ \t\r\n]*+(?://[^\r\n]*+[ \t\r\n]*+)*+"
# Ranges are written out because they match faster than `\w`.
NAME = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX = r"[A-Za-z0-9_$.-]++"
"""What follows `%`, `^`, `#` or `!`."""
STRING = r'"(?:[^"\\\n\v\f]++|\\["\\nt]|\\[0-9A-Fa-f]{2})*+"'
MAX_DIGITS = 4000
"""Of a decimal integer; Python converts longer ones in quadratic time. Hex has no limit."""


class Token:
    """A pattern that is compiled on first use, since most files need few of them."""

    __slots__ = ("_pattern", "match")

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self.match: Callable[[str, int], re.Match[str] | None] = self._compile_and_match

    def _compile_and_match(self, text: str, at: int) -> re.Match[str] | None:
        self.match = re.compile(self._pattern, re.ASCII).match
        return self.match(text, at)


def token(pattern: str) -> Token:
    """A pattern for `Scanner.match`, which also takes the space after the token."""
    return Token(pattern + SPACE)


_skip = re.compile(SPACE).match
_comma = re.compile("," + SPACE).match
_KEYWORD = token(f"({NAME})")
_INTEGER = token(rf"(-?){SPACE}(0x[0-9A-Fa-f]+|[0-9]++(?!\.))")
_SMALL_INTEGERS = token(r"\[(-?[0-9]{1,18}+(?:, ?-?[0-9]{1,18}+)*+)\]")
_STRING = token(f"({STRING})")
_SYMBOL = token(f"@(?:({NAME})|({STRING}))")
_ANY_TOKEN = Token(rf"{STRING}|[%^#!@]?[\w$.]+|->|.")
_SPACE_STARTS = frozenset(" \t\r\n/")
_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.")


class GiveUp(ir.Error):
    """An error after which reading cannot go on."""


class Scanner:
    # A reader has more attributes than Python looks up quickly without slots.
    __slots__ = ("custom_op", "depth", "pos", "source", "text")

    def __init__(self, source: ir.Source) -> None:
        self.source = source
        self.text = source.text
        self.pos = 0
        self.depth = 0
        self.custom_op = ""
        """The op whose custom form is being read."""
        self.skip_to(0)

    def skip_to(self, offset: int) -> None:
        self.pos = _skip(self.text, offset).end()  # type: ignore[union-attr]

    @property
    def at_end(self) -> bool:
        return self.pos >= len(self.text)

    def indentation(self, at: int) -> int:
        """Of the line that an offset is in."""
        near = self.text[max(at - 4000, 0) : at].rpartition("\n")[2]
        return len(near) - len(near.lstrip())

    def match(self, pattern: Token) -> re.Match[str] | None:
        """Take what a `token(...)` pattern matches here, if it does."""
        if found := pattern.match(self.text, self.pos):
            self.pos = found.end()
        return found

    # Punctuation and keywords

    def peek(self, prefix: str | tuple[str, ...]) -> bool:
        return self.text.startswith(prefix, self.pos)

    def accept(self, literal: str) -> bool:
        """Take a keyword or a piece of punctuation if it comes next."""
        text, start = self.text, self.pos
        if not text.startswith(literal, start):
            return False
        end = start + len(literal)
        if (following := text[end : end + 1]) in _SPACE_STARTS:
            if following == " " and text[end + 1 : end + 2] not in _SPACE_STARTS:
                end += 1
            else:
                end = _skip(text, end).end()  # type: ignore[union-attr]
        elif following in _WORD_CHARACTERS and literal[0] in _WORD_CHARACTERS:
            return False
        self.pos = end
        return True

    def expect(self, literal: str, context: str = "") -> None:
        if not self.accept(literal):
            message = f"expected '{literal}' {context}".rstrip()
            raise self.op_error(message) if literal[0].isalpha() else self.unexpected(message)

    def peek_keyword(self) -> str | None:
        found = _KEYWORD.match(self.text, self.pos)
        return found and found[1]

    def optional_keyword(self) -> str | None:
        if not (found := _KEYWORD.match(self.text, self.pos)):
            return None
        self.pos = found.end()
        return found[1]

    def keyword(self) -> str:
        if (word := self.optional_keyword()) is None:
            raise self.op_error("expected valid keyword")
        return word

    # Literals

    def optional_integer(self) -> int | None:
        if not (found := self.match(_INTEGER)):
            return None
        value = self.to_integer(found[2], found.start())
        return -value if found[1] else value

    def to_integer(self, digits: str, at: int) -> int:
        if digits.startswith("0x"):
            return int(digits, 16)
        if len(digits) > MAX_DIGITS:
            raise self.error(f"integer has more than {MAX_DIGITS} digits: write it in hex", at)
        return int(digits)

    def integer(self) -> int:
        """An integer that fits in 64 bits."""
        start = self.pos
        if (value := self.optional_integer()) is None:
            raise self.op_error("expected integer value")
        if not -(1 << 63) <= value < 1 << 64:
            raise self.op_error("integer value too large", start)
        return value

    def integers(self) -> list[int]:
        """`[1, -2]`"""
        if plain := self.match(_SMALL_INTEGERS):
            return list(map(int, plain[1].split(",")))
        return self.bracketed("[", self.integer, "]")

    def string(self) -> str:
        if found := self.match(_STRING):
            return unquote(found[1])
        if not self.peek('"'):
            raise self.op_error("expected string")
        valid = re.compile(STRING[:-1]).match(self.text, self.pos)
        assert valid is not None
        if self.text.startswith("\\", valid.end()):
            raise self.error("unknown escape in string literal", valid.end())
        raise self.error("expected '\"' in string literal", valid.end())

    def symbol_name(self) -> str:
        """`@name` or `@"any text"`."""
        if not (found := self.match(_SYMBOL)):
            raise self.op_error("expected valid '@'-identifier for symbol name")
        return found[1] or unquote(found[2])

    # Lists

    def separated(self, item: Callable[[], Item]) -> list[Item]:
        """One or more items, with commas between them."""
        items = [item()]
        while comma := _comma(self.text, self.pos):
            self.pos = comma.end()
            items.append(item())
        return items

    def bracketed(
        self, left: str, item: Callable[[], Item], right: str, context: str = ""
    ) -> list[Item]:
        """Any number of items, with commas between them and brackets around them."""
        self.expect(left, context)
        if self.accept(right):
            return []
        items = self.separated(item)
        self.expect(right, context)
        return items

    def descend(self) -> None:
        """Count one level of nesting; the caller takes it off `depth` again."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} levels deep")

    # Errors. Each returns the exception, for the caller to raise.

    def error(self, message: str, at: int | None = None, advice: str | None = None) -> ir.Error:
        at = self.pos if at is None else at
        found = _ANY_TOKEN.match(self.text, at)
        if (
            found
            and found[0][0] != '"'
            and not " " <= found[0][0] <= "~"
            and found[0] not in "\r\t"
        ):
            message, advice = "unexpected character", describe_character(found[0])
        diagnostic = ir.Diagnostic(message, self.source, at, span=found and found.span())
        return ir.Error(diagnostic.suggest(advice))

    def op_error(self, message: str, at: int | None = None) -> ir.Error:
        """An error that names the op whose custom form is being read."""
        return self.error(
            f"custom op '{self.custom_op}' {message}" if self.custom_op else message, at
        )

    def unexpected(self, message: str) -> ir.Error:
        """An error for a missing token. Like MLIR's, it points just past the previous one."""
        at = self.pos
        if not (self.at_end or " " <= self.text[at] <= "~"):
            return self.error(message)
        while at:
            start = self.text.rfind("\n", 0, at) + 1
            line = self.text[start:at]
            if code := (line if at == self.pos else line.partition("//")[0]).rstrip():
                return self.error(message, start + len(code))
            at = max(start - 1, 0)
        return self.error(message)
