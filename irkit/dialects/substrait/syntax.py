"""The kinds of field and the pieces of syntax that the dialect's ops share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import exactly, instance_of, kinds
from irkit.dialects.substrait import types
from irkit.dialects.substrait.attributes import AdvancedExtension, is_packed
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

Rel = instance_of(types.RelationType, "relation")
Part = exactly(types.part)


class Keyword(kinds.Kind):
    """A case of one of the spec's enums, in lower case and without the enum's prefix."""

    def __init__(self, cases: str) -> None:
        self.cases = ("unspecified", *cases.split())
        super().__init__(f"one of: {', '.join(self.cases)}", ir.StringAttr)
        self._tests = (lambda case: case.value in self.cases,)

    def wrap(self, value: str) -> ir.Attribute:
        return ir.StringAttr(value)

    def unwrap(self, attribute: ir.StringAttr) -> str:
        return attribute.value

    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() in self.cases

    def parse(self, parser: Parser) -> ir.Attribute:
        if not self.starts(parser):
            raise parser.op_error(f"expected {self.summary}")
        return ir.StringAttr(parser.keyword())

    def format(self, attribute: ir.StringAttr) -> str:
        return attribute.value


class _Extension(kinds.Kind):
    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() == "advanced_extension"

    def parse(self, parser: Parser) -> ir.Attribute:
        parser.expect("advanced_extension")
        found: dict[str, list[Any]] = {"optimization": [], "enhancement": []}
        while (key := parser.peek_keyword() or "") in found and not found["enhancement"]:
            start = parser.pos
            parser.keyword()
            parser.expect("=")
            found[key].append(parser.attribute())
            if not is_packed(found[key][-1]):
                raise parser.op_error(f"has '{key}' attribute of wrong type", start)
        return AdvancedExtension(tuple(found["optimization"]), *found["enhancement"])

    def format(self, attribute: AdvancedExtension) -> str:
        words = [f" optimization = {each.asm}" for each in attribute.optimizations]
        words += [f" enhancement = {attribute.enhancement.asm}"] if attribute.enhancement else []
        return "advanced_extension" + "".join(words)


class _Packed(kinds.Kind):
    opening = ('"',)


Extension = _Extension("advanced extension", AdvancedExtension)
Packed = _Packed("string").requiring("string of type '!substrait.any'", is_packed)
Names = kinds.ArrayOf(kinds.String, "string array attribute")
Schema = kinds.Kind("relation type", types.RelationType)
Encoding = Keyword("retired current both")
"""Which of its fields a message uses, where the spec has replaced some. Absent: by the version."""


def parse_relation_type(parser: Parser) -> types.RelationType:
    start, type = parser.pos, types.parse_short(parser)
    if not isinstance(type, types.RelationType):
        raise parser.op_error(f"expected a relation type, but found '{type}'", start)
    return type


class SubstraitType(Directive):
    @staticmethod
    def parse(parser: Parser) -> ir.Type:
        return types.parse_short(parser)

    @staticmethod
    def format(printer: Printer, type: ir.Type) -> str:
        return types.spell_short(type)


class SubstraitTypes(Directive):
    @staticmethod
    def parse(parser: Parser) -> list[ir.Type]:
        return parser.separated(lambda: types.parse_short(parser))

    @staticmethod
    def format(printer: Printer, listed: Sequence[ir.Type]) -> str:
        return types.spell_all(listed)


class SubstraitArguments(Directive):
    """`(si32, string)`."""

    @staticmethod
    def parse(parser: Parser) -> list[ir.Type]:
        return parser.bracketed("(", lambda: types.parse_short(parser), ")")

    @staticmethod
    def format(printer: Printer, listed: Sequence[ir.Type]) -> str:
        return f"({types.spell_all(listed)})"


def typed(field: str) -> str:
    return f"custom<SubstraitType>(type(${field}))"


def clauses(**regions: str) -> str:
    """Optional regions, each after its keyword."""
    return f" oilist({' | '.join(f'`{word}` ${field}' for word, field in regions.items())})"


def signature(operands: str) -> str:
    return f" attr-dict `:` custom<SubstraitArguments>(type(${operands})) `->` {typed('result')}"


DETAILS = " ($advanced_extension^)? attr-dict `:` "
RESULT = f" `->` {typed('result')}"
