"""The struct type, and the parts of composite types in general."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from irkit import ir
from irkit.dialects.spirv.long_enums import Decoration
from irkit.dialects.spirv.types import (
    INTEGER_WIDTHS,
    VECTOR_LENGTHS,
    ArrayType,
    CooperativeMatrixType,
    MatrixType,
    RuntimeArrayType,
    SpirvType,
    parse_word,
)
from irkit.ir import Invalid
from irkit.text import Parser

Decorations = tuple[tuple[str, ir.Attribute | None], ...]
"""Each has a name, such as `MatrixStride`, and perhaps a value."""


def _ordered(decorations: Iterable[tuple[str, ir.Attribute | None]]) -> Decorations:
    return tuple(sorted(decorations, key=lambda entry: Decoration(entry[0]).number))


def spell_decorations(decorations: Decorations) -> list[str]:
    return [
        name if value is None else f"{name}={_spell_value(value)}" for name, value in decorations
    ]


def _spell_value(value: ir.Attribute) -> str:
    is_number = isinstance(value, ir.IntegerAttr | ir.FloatAttr)
    return value.asm.partition(" ")[0] if is_number else value.asm


def parse_decoration(parser: Parser) -> tuple[str, ir.Attribute | None]:
    name = Decoration.parse_keyword(parser, "unknown attribute: ").case
    return name, parser.attribute() if parser.accept("=") else None


class Member(NamedTuple):
    type: ir.Type
    offset: int | None = None
    decorations: Decorations = ()

    def spell(self) -> str:
        notes = [str(self.offset)] * (self.offset is not None)
        notes += spell_decorations(self.decorations)
        return self.type.asm + (f" [{', '.join(notes)}]" if notes else "")

    @classmethod
    def parse(cls, parser: Parser) -> Member:
        type, offset, decorations = parser.type(), None, []
        if parser.accept("["):
            if parser.peek(tuple("-0123456789")):
                offset = parse_word(parser)
                if not parser.peek("]"):
                    parser.expect(",")
            if not parser.peek("]"):
                decorations = parser.separated(lambda: parse_decoration(parser))
            parser.expect("]")
        return cls(type, offset, tuple(decorations))


class StructReference(SpirvType):
    """Stands for a named struct within its own body. `StructType.members` resolves it."""

    name: str

    def spell(self) -> str:
        return f"!spirv.struct<{self.name}>"


class StructType(SpirvType, name="spirv.struct"):
    """A record. Either all its members have an offset, in bytes, or none has."""

    body: tuple[Member, ...] = ()
    name: str | None = None
    decorations: Decorations = ()

    @classmethod
    def of(cls, *types: ir.Type) -> StructType:
        """One without a name or a layout."""
        return cls(tuple(map(Member, types)))

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        body, name, decorations = values
        order = tuple if name else _ordered  # MLIR leaves a named struct's as they were written
        members = [Member(type, offset, order(notes)) for type, offset, notes in body]
        return tuple(members), name, order(decorations)

    def verify(self) -> None:
        if len({member.offset is None for member in self.body}) > 1:
            raise Invalid("offset specification must be given for all members")

    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        return self.replace(body=tuple(m._replace(type=change(m.type)) for m in self.body))

    @cached_property
    def is_recursive(self) -> bool:
        return self.name is not None and StructReference(self.name).asm in self.asm

    @cached_property
    def members(self) -> tuple[ir.Type, ...]:
        """The type of each member, as it would be written outside this struct."""
        types = tuple(member.type for member in self.body)
        if not self.is_recursive:
            return types
        return tuple(self._unfold(type, frozenset()) for type in types)

    def _unfold(self, type: ir.Type, enclosing: frozenset[str]) -> ir.Type:
        if isinstance(type, StructReference | StructType) and type.name is not None:
            if type.name in enclosing:
                return StructReference(type.name)
            enclosing |= {type.name}
            type = self if type.name == self.name else type
        if not isinstance(type, SpirvType):
            return type
        return type.map_parts(lambda part: self._unfold(part, enclosing))

    def spell_body(self) -> str:
        members = f"({', '.join(map(Member.spell, self.body))})"
        parts = [*filter(None, [self.name]), members, *spell_decorations(self.decorations)]
        return f"<{', '.join(parts)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        unfinished = parser.dialect_state.setdefault("spirv", set())
        parser.expect("<")
        if name := parser.optional_keyword():
            if parser.accept(">"):
                if name not in unfinished:
                    raise Invalid("recursive struct reference not nested in struct definition")
                return StructReference(name)
            parser.expect(",")
            if name in unfinished:
                raise Invalid("identifier already used for an enclosing struct")
        unfinished.add(name)
        try:
            body = parser.bracketed("(", lambda: Member.parse(parser), ")")
        finally:
            unfinished.discard(name)
        decorations = []
        while parser.accept(","):
            decorations.append(parse_decoration(parser))
        parser.expect(">")
        return cls(tuple(body), name, tuple(decorations))


def is_scalar(type: ir.Type) -> bool:
    if isinstance(type, ir.IntegerType):
        return type.width in (1, *INTEGER_WIDTHS)
    return isinstance(type, ir.FloatType) and type.width in (16, 32, 64)


def is_composite(type: ir.Type) -> bool:
    if isinstance(type, ir.VectorType):
        return type.rank == 1 and type.size in VECTOR_LENGTHS and is_scalar(type.element)
    return isinstance(
        type, ArrayType | RuntimeArrayType | StructType | MatrixType | CooperativeMatrixType
    )


def part_count(composite: ir.Type) -> int | None:
    """How many parts a composite has, or None if that is known only at run time."""
    if isinstance(composite, StructType):
        return len(composite.body)
    if isinstance(composite, MatrixType):
        return composite.columns
    return composite.size if isinstance(composite, ArrayType | ir.VectorType) else None


def part_type(composite: ir.Type, position: int) -> ir.Type:
    if isinstance(composite, StructType):
        return composite.members[position]
    if isinstance(composite, MatrixType):
        return composite.column
    assert isinstance(composite, ArrayType | RuntimeArrayType | ir.RankedType)
    return composite.element
