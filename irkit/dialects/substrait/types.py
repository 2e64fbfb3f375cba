"""Substrait's types. Booleans and numbers are the builtin `si1` to `si64`, `f32` and `f64`.

Inside the dialect's syntax a type goes by a short name: `decimal<15, 2>?` is nullable, and
`string[2]` is the type variation whose anchor is 2.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.text.read.parser import Parser

MAX_PRECISION = 38

boolean, si8, si16, si32, si64 = (ir.IntegerType(width, "s") for width in (1, 8, 16, 32, 64))


class SubstraitType(ir.Type):
    by_keyword: ClassVar[dict[str, type[SubstraitType]]] = {}
    keyword: ClassVar[str]

    def __init_subclass__(cls, name: str = "", keyword: str = "") -> None:
        super().__init_subclass__(name and f"substrait.{name}")
        if name:
            cls.keyword = keyword or name
            SubstraitType.by_keyword[cls.keyword] = cls

    @cached_property
    def short(self) -> str:
        return self.keyword + self.spell_body()


def spell_short(type: ir.Type) -> str:
    return type.short if isinstance(type, SubstraitType) else type.asm


def spell_all(types: Iterable[ir.Type]) -> str:
    return ", ".join(map(spell_short, types))


def parse_short(parser: Parser) -> ir.Type:
    start = parser.pos
    if (cls := SubstraitType.by_keyword.get(parser.peek_keyword() or "")) is None:
        type = parser.type()
    else:
        parser.keyword()
        parser.descend()
        try:
            parsed = cls.parse_body(parser)
        except ir.Invalid as fault:
            raise parser.error(fault.message, start) from None
        parser.depth -= 1
        assert isinstance(parsed, ir.Type)
        type = parsed
    if parser.accept("["):
        type = VariationType(type, parser.integer())
        parser.expect("]")
    if not parser.accept("?"):
        return type
    if isinstance(type, NullableType):
        raise parser.error("NullableType cannot be made nullable again", start)
    return NullableType(type)


def parse_list(parser: Parser) -> list[ir.Type]:
    """`<a, b>`."""
    return parser.bracketed("<", lambda: parse_short(parser), ">")


class _Composite(SubstraitType):
    """Each field is a type."""

    def spell_body(self) -> str:
        return f"<{spell_all(getattr(self, name) for name in self._fields)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        if len(types := parse_list(parser)) != len(cls._fields):
            raise ir.Invalid(f"expected {cls.keyword}<{', '.join(cls._fields)}>")
        return cls(*types)


class NullableType(_Composite, name="nullable"):
    inner: ir.Type

    def verify(self) -> None:
        if isinstance(self.inner, NullableType):
            raise ir.Invalid("NullableType cannot wrap another NullableType")

    @cached_property
    def short(self) -> str:
        return spell_short(self.inner) + "?"


class VariationType(SubstraitType, name="variation"):
    inner: ir.Type
    anchor: int

    def verify(self) -> None:
        if isinstance(self.inner, NullableType | VariationType):
            raise ir.Invalid(f"'{self.inner}' cannot have a variation")

    @cached_property
    def short(self) -> str:
        return f"{spell_short(self.inner)}[{self.anchor}]"


class ListType(_Composite, name="list"):
    element: ir.Type


class MapType(_Composite, name="map"):
    key: ir.Type
    value: ir.Type


class FuncType(_Composite, name="func"):
    parameters: ir.Type
    """A struct."""
    result: ir.Type

    def verify(self) -> None:
        if not isinstance(self.parameters, StructType):
            raise ir.Invalid("the parameters of a func must be a struct")


class _Record(SubstraitType):
    fields: tuple[ir.Type, ...]

    def spell_body(self) -> str:
        return f"<{spell_all(self.fields)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return cls(tuple(parse_list(parser)))


class StructType(_Record, name="struct"): ...


class RelationType(_Record, name="relation", keyword="rel"):
    @cached_property
    def row(self) -> StructType:
        return StructType(self.fields)


class DecimalType(SubstraitType, name="decimal"):
    precision: int
    scale: int

    def verify(self) -> None:
        if self.precision not in range(MAX_PRECISION + 1):
            limits = f"[0..{MAX_PRECISION}]"
            raise ir.Invalid(f"precision must be in a range of {limits} but got {self.precision}")
        if self.scale not in range(self.precision + 1):
            limits = f"[0..P] (P = {self.precision})"
            raise ir.Invalid(f"scale must be in a range of {limits} but got {self.scale}")


class _Sized(SubstraitType):
    length: int


class _Precise(SubstraitType):
    precision: int
    """Digits after the seconds."""


class FixedCharType(_Sized, name="fixed_char"): ...


class VarCharType(_Sized, name="var_char"): ...


class FixedBinaryType(_Sized, name="fixed_binary"): ...


class PrecisionTimeType(_Precise, name="precision_time"): ...


class PrecisionTimestampType(_Precise, name="precision_timestamp"): ...


class PrecisionTimestampTzType(_Precise, name="precision_timestamp_tz"): ...


class IntervalCompoundType(_Precise, name="interval_compound"): ...


class IntervalDayType(SubstraitType, name="interval_day_second", keyword="interval_ds"):
    precision: int | None = None

    def spell_body(self) -> str:
        return "" if self.precision is None else f"<{self.precision}>"


class IntervalYearType(SubstraitType, name="interval_year_month", keyword="interval_ym"): ...


class StringType(SubstraitType, name="string"): ...


class BinaryType(SubstraitType, name="binary"): ...


class DateType(SubstraitType, name="date"): ...


class TimeType(SubstraitType, name="time"): ...


class TimestampType(SubstraitType, name="timestamp"): ...


class TimestampTzType(SubstraitType, name="timestamp_tz"): ...


class UuidType(SubstraitType, name="uuid"): ...


class UserDefinedType(SubstraitType, name="user_defined"):
    declaration: ir.SymbolRefAttr
    parameters: ir.ArrayAttr | None = None

    def verify(self) -> None:
        if not isinstance(self.declaration, ir.SymbolRefAttr):
            raise ir.Invalid("expected the symbol of an 'extension_type'")

    def spell_body(self) -> str:
        return f"<{', '.join(a.asm for a in (self.declaration, self.parameters) if a)}>"


class AliasType(SubstraitType, name="alias"):
    anchor: int


class UnboundType(SubstraitType, name="unbound"): ...


class UnknownType(SubstraitType, name="unknown"):
    """The plan does not say."""


class PartType(SubstraitType, name="part"):
    """Of what is a piece of a call or a relation and not data: a sort key, a window bound."""


class PackedType(SubstraitType, name="any"):
    """Of a string that holds a protobuf message: its bytes, or else its JSON."""

    url: str
    is_json: bool = False

    def spell_body(self) -> str:
        return f"<{ir.StringAttr(self.url).asm}{', true' * self.is_json}>"


unknown, part = UnknownType(), PartType()


def is_nullable(type: ir.Type) -> bool:
    return isinstance(type, NullableType)


def nullable(type: ir.Type, when: bool = True) -> ir.Type:
    return NullableType(type) if when and type is not unknown and not is_nullable(type) else type


def required(type: ir.Type) -> ir.Type:
    return type.inner if isinstance(type, NullableType) else type


def may_be_null(type: ir.Type) -> bool:
    return is_nullable(type) or is_opaque(type)


def bare(type: ir.Type) -> ir.Type:
    """Without nullability and variation."""
    while isinstance(type, NullableType | VariationType):
        type = type.inner
    return type


def is_opaque(type: ir.Type) -> bool:
    """Whether it may stand for any type."""
    return isinstance(bare(type), UnknownType | UnboundType | AliasType)


def members(type: ir.Type) -> tuple[ir.Type, ...]:
    """The types directly inside a struct, list or map."""
    match bare(type):
        case StructType(fields):
            return fields
        case ListType(element):
            return (element,)
        case MapType(key, value):
            return key, value
    return ()


def are_alike(left: Sequence[ir.Type], right: Sequence[ir.Type]) -> bool:
    """Whether they differ at most in nullability and variation, as far as is known."""
    return len(left) == len(right) and all(map(_is_alike, left, right))


def _is_alike(left: ir.Type, right: ir.Type) -> bool:
    if bare(left) is bare(right) or is_opaque(left) or is_opaque(right):
        return True
    inner = members(left)
    return (
        type(bare(left)) is type(bare(right)) and bool(inner) and are_alike(inner, members(right))
    )


def common_type(types: Sequence[ir.Type]) -> ir.Type:
    """The first that is known, nullable if any is."""
    first = next((type for type in types if type is not unknown), unknown)
    return nullable(first, any(map(is_nullable, types)))
