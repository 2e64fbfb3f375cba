"""How SPIR-V's enumerations are numbered, written and held in an op."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from irkit import ir
from irkit.define import Enum, EnumAttr, Flags, FlagsAttr
from irkit.text import Parser


def numbered(cases: str) -> dict[str, int]:
    """Reads `A B C=7 D` as C reads an enum: a case without a number follows the one before."""
    table, number = {}, -1
    for case in cases.split():
        name, _, given = case.partition("=")
        table[name] = number = int(given) if given else number + 1
    return table


class Numbered(ir.Attribute):
    """An enumeration whose values are one word in a binary."""

    is_id: ClassVar[bool] = False
    """Whether an instruction takes the id of a constant, rather than the number itself."""
    summary: ClassVar[str] = ""

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__(name)
        cls.summary = cls.summary or f"valid SPIR-V {cls.__name__}" * bool(name)
        setattr(cls, "mlir_name", f"::mlir::spirv::{cls.__name__}")  # noqa: B010

    @property
    def number(self) -> int:
        raise NotImplementedError

    @property
    def word(self) -> str:
        """The value as it is written, without brackets."""
        return self.spell_body()[1:-1]

    @classmethod
    def from_number(cls, number: int) -> Self:
        raise NotImplementedError

    @classmethod
    def from_word(cls, word: str) -> Self | None:
        raise NotImplementedError

    @classmethod
    def parse_keyword(cls, parser: Parser, complaint: str, in_op: bool = False) -> Self:
        """`in_op` is for a keyword of an op's own syntax, whose errors name the op."""
        start, error = parser.pos, parser.op_error if in_op else parser.error
        if (word := parser.optional_keyword()) is None:
            raise error("expected valid keyword")
        if (found := cls.from_word(word)) is None:
            raise error(complaint + word, start)
        return found

    @classmethod
    def parse_quoted(cls, parser: Parser, key: str = "") -> Self:
        key = key or cls.mnemonic.removeprefix("spirv.")
        start, text = parser.pos, parser.attribute(ir.none)
        if not isinstance(text, ir.StringAttr):
            raise parser.op_error(f"expected {key} attribute specified as string", start)
        if (found := cls.from_word(text.value)) is None:
            raise parser.op_error(f"invalid {key} attribute specification: {text}", start)
        return found


class Choice(Numbered, EnumAttr):
    """One case out of several."""

    cases: ClassVar[Mapping[str, int]]
    case: str

    @property
    def number(self) -> int:
        return self.cases[self.case]

    @classmethod
    def from_number(cls, number: int) -> Self:
        for case, candidate in cls.cases.items():
            if candidate == number:
                return cls(case)
        raise ir.Invalid(f"unknown {cls.__name__} {number}")

    @classmethod
    def from_word(cls, word: str) -> Self | None:
        return cls(word) if word in cls.cases else None

    @classmethod
    def kind(cls) -> Enum:
        return Enum(cls, cls.summary)

    @classmethod
    def quoted(cls) -> Enum:
        """The kind of a field that is written `"Case"`."""
        return _QuotedChoice(cls, cls.summary)


class Mask(Numbered, FlagsAttr):
    """A set of cases, each numbered by its bit."""

    cases: ClassVar[Mapping[str, int]]
    nothing = "None"
    separator = "|"
    flags: frozenset[str]

    @property
    def number(self) -> int:
        return sum(1 << self.cases[flag] for flag in self.flags)

    @classmethod
    def from_number(cls, number: int) -> Self:
        mask = cls(frozenset(flag for flag, bit in cls.cases.items() if number >> bit & 1))
        if mask.number != number:
            raise ir.Invalid(f"unknown {cls.__name__} bits {number ^ mask.number:#x}")
        return mask

    @classmethod
    def from_word(cls, word: str) -> Self | None:
        flags = frozenset(() if word == cls.nothing else map(str.strip, word.split("|")))
        return cls(flags) if flags.issubset(cls.cases) else None

    @classmethod
    def kind(cls) -> Flags:
        return Flags(cls, cls.summary)


class _QuotedChoice(Enum):
    def parse(self, parser: Parser) -> ir.Attribute:
        assert issubclass(self.enum, Choice)
        return self.enum.parse_quoted(parser, self.key)

    def format(self, attribute: Any) -> str:
        return f'"{attribute.case}"'
