"""Enumerations as attribute fields. Cases show as strings, and sets of flags as frozensets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from irkit import ir
from irkit.define.kinds import Kind, Stripped
from irkit.ir.strings import bare_or_quoted

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping

    from irkit.text.read.parser import Parser


def _unknown_case(case: object, cases: Iterable[str]) -> ir.Error:
    return ir.Error(f"{case!r} is not one of: {', '.join(cases)}")


def _read_case(parser: Parser, cases: Collection[str], owner: type[EnumAttr | FlagsAttr]) -> str:
    start = parser.pos
    case = parser.string() if parser.peek('"') else parser.optional_keyword()
    if case is None:
        raise parser.op_error("expected valid keyword or string", start)
    if case not in cases:
        what = owner.mlir_name or owner.mnemonic
        raise parser.op_error(f"expected {what} to be one of: {', '.join(cases)}", start)
    return case


class IntEnum(Kind):
    """An enumeration stored as a plain integer, like the predicate of `arith.cmpi`.

    `cases` is a string of names, numbered from 0, or a mapping from names to numbers.
    """

    def __init__(
        self,
        cases: str | Mapping[str, int],
        summary: str | None = None,
        type: ir.IntegerType = ir.i64,
    ) -> None:
        if isinstance(cases, str):
            cases = {case: number for number, case in enumerate(cases.split())}
        numbers = ", ".join(map(str, cases.values()))
        super().__init__(summary or f"allowed {type.width}-bit signless integer cases: {numbers}")
        self.cases = {case: ir.IntegerAttr(type, number) for case, number in cases.items()}
        self._names: dict[ir.Attribute, str] = {a: case for case, a in self.cases.items()}

    def stores(self, attribute: ir.Attribute) -> bool:
        return attribute in self._names

    def wrap(self, value: str) -> ir.Attribute:
        if value not in self.cases:
            raise _unknown_case(value, self.cases)
        return self.cases[value]

    def unwrap(self, attribute: ir.Attribute) -> str:
        return self._names[attribute]

    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() in self.cases or parser.peek('"')

    def parse(self, parser: Parser) -> ir.Attribute:
        start = parser.pos
        case = parser.string() if parser.peek('"') else parser.optional_keyword()
        if case is None or case not in self.cases:
            raise parser.op_error(
                "expected string or keyword containing one of the following enum values for "
                f"attribute '{self.key}' [{', '.join(self.cases)}]",
                start,
            )
        return self.cases[case]

    def format(self, attribute: ir.Attribute) -> str:
        return bare_or_quoted(self._names[attribute])


class EnumAttr(ir.Attribute):
    """Base of attributes like `#vector.kind<add>`. A subclass lists its `cases`."""

    cases: ClassVar[Collection[str]]
    mlir_name: ClassVar[str] = ""
    """What MLIR's parse errors call it."""
    case: str

    def verify(self) -> None:
        if self.case not in self.cases:
            raise _unknown_case(self.case, self.cases)

    def spell_body(self) -> str:
        return f"<{bare_or_quoted(self.case)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        case = _read_case(parser, cls.cases, cls)
        parser.expect(">")
        return cls(case)


class FlagsAttr(ir.Attribute):
    """Base of attributes like `#arith.overflow<nsw, nuw>`. A subclass lists its `cases`."""

    cases: ClassVar[Collection[str]]
    mlir_name: ClassVar[str] = ""
    """What MLIR's parse errors call it."""
    everything: ClassVar[str | None] = None
    """The word for all flags together, such as `fast`."""
    nothing: ClassVar[str] = "none"
    separator: ClassVar[str] = ", "
    flags: frozenset[str]

    @classmethod
    def of(cls, words: Iterable[str]) -> FlagsAttr:
        given = {words} if isinstance(words, str) else set(words)
        for word in given.difference(cls.cases, (cls.nothing, cls.everything)):
            raise _unknown_case(word, cls.cases)
        return cls(frozenset(cls.cases if cls.everything in given else given - {cls.nothing}))

    def spell_body(self) -> str:
        if self.everything and len(self.flags) == len(self.cases):
            return f"<{self.everything}>"
        words = self.separator.join(case for case in self.cases if case in self.flags)
        return f"<{words or self.nothing}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        known = [cls.nothing, *cls.cases, *filter(None, [cls.everything])]
        parser.expect("<")
        words = [_read_case(parser, known, cls)]
        while parser.accept(cls.separator.strip()):
            words.append(_read_case(parser, known, cls))
        parser.expect(">")
        return cls.of(words)


class Promises(FlagsAttr):
    """Flags such as `nsw` and `nnan`, whose op gives poison where they do not hold."""


def promises_of(op: ir.Op) -> frozenset[str]:
    found = (op.attributes.get(field.key) for field in op.declaration.attributes)
    return frozenset().union(*[flags.flags for flags in found if isinstance(flags, Promises)])


class Enum(Stripped):
    """A field that holds an `EnumAttr`. It is written `<case>`, or `case` if `bare`."""

    def __init__(self, cls: type[EnumAttr], summary: str, bare: bool = False) -> None:
        super().__init__(cls, summary)
        self.enum = cls
        self.bare = bare

    def wrap(self, value: str) -> ir.Attribute:
        return self.enum(value)

    def unwrap(self, attribute: EnumAttr) -> str:
        return attribute.case

    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() in self.enum.cases if self.bare else super().starts(parser)

    def parse(self, parser: Parser) -> ir.Attribute:
        if self.bare:
            return self.enum(_read_case(parser, self.enum.cases, self.enum))
        return super().parse(parser)

    def format(self, attribute: Any) -> str:
        return bare_or_quoted(attribute.case) if self.bare else super().format(attribute)


class Flags(Stripped):
    """A field that holds a `FlagsAttr`."""

    def __init__(self, cls: type[FlagsAttr], summary: str) -> None:
        super().__init__(cls, summary)
        self.flags = cls

    def wrap(self, value: Iterable[str]) -> ir.Attribute:
        return self.flags.of(value)

    def unwrap(self, attribute: FlagsAttr) -> frozenset[str]:
        return attribute.flags
