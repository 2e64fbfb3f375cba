"""The builtin attributes, other than affine maps, layouts, locations and elements."""

from __future__ import annotations

from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from irkit.ir.interned import Attribute, Type, TypedAttribute
from irkit.ir.strings import bare_or_quoted, quote
from irkit.ir.types import FloatType, IndexType, IntegerType, f64, i1, i64, none

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping


_MAX_DECIMAL_BITS = 13_000
"""Longer integers are printed in hex, because Python converts to decimal in quadratic time."""


def is_bit(type: Type) -> bool:
    """`i1`, `si1` or `ui1`. As elements, all are packed as bits and spelled `true` or `false`."""
    return isinstance(type, IntegerType) and type.width == 1


def spell_number(raw: int, type: Type) -> str:
    """An integer, or a float given by its bits, without its type."""
    if isinstance(type, FloatType):
        return type.format.spell(raw)
    if is_bit(type):
        return "true" if raw else "false"
    return _spell_integer(raw)


def _spell_integer(raw: int) -> str:
    return str(raw) if raw.bit_length() <= _MAX_DECIMAL_BITS else hex(raw)


class IntegerAttr(TypedAttribute):
    """`IntegerAttr(i8, 255).value` is -1: signless bits are read as signed, `true` included."""

    _most_kept = 65_536
    type: IntegerType | IndexType
    value: int

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        type, value = values
        return type, type.wrap(int(value))

    @property
    def unsigned(self) -> int:
        return self.value & ((1 << self.type.width) - 1)

    def spell(self) -> str:
        if self.type is i1:
            return spell_number(self.value, i1)
        return f"{_spell_integer(self.value)} : {self.type.asm}"


class FloatAttr(TypedAttribute):
    """A float, held as its bits so that NaNs and signed zeros stay distinct. See `of`."""

    _most_kept = 65_536
    type: FloatType
    bits: int

    @classmethod
    def of(cls, type: FloatType, value: float) -> FloatAttr:
        return cls(type, type.format.encode(value))

    @property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def spell(self) -> str:
        return f"{self.type.format.spell(self.bits)} : {self.type.asm}"


class StringAttr(Attribute):
    value: str
    type: Type = none

    def spell(self) -> str:
        return quote(self.value) + ("" if self.type is none else f" : {self.type.asm}")


class UnitAttr(Attribute):
    def spell(self) -> str:
        return "unit"


def spell_untyped(attribute: Attribute) -> str:
    """The assembly without `: i64` or `: f64`, where the number alone implies it."""
    if isinstance(attribute, IntegerAttr) and attribute.type is i64:
        return str(attribute.value)
    if isinstance(attribute, FloatAttr) and attribute.type is f64 and "0x" not in attribute.asm:
        return f64.format.spell(attribute.bits)
    return attribute.asm


class ArrayAttr(Attribute):
    items: tuple[Attribute, ...]

    def spell(self) -> str:
        return f"[{', '.join(map(spell_untyped, self.items))}]"


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. Floats are held as their bits."""

    element: Type
    values: tuple[int, ...]

    def spell(self) -> str:
        values = ", ".join([spell_number(value, self.element) for value in self.values])
        return f"array<{self.element.asm}{': ' if values else ''}{values}>"


def spell_entries(entries: Iterable[tuple[str, Attribute]]) -> str:
    """`a = 1 : i64, flag`, sorted by name."""
    return ", ".join(
        [
            bare_or_quoted(name) if value is unit else f"{bare_or_quoted(name)} = {value.asm}"
            for name, value in sorted(entries)
        ]
    )


class DictionaryAttr(Attribute):
    entries: tuple[tuple[str, Attribute], ...] = ()

    @classmethod
    def of(cls, mapping: Mapping[str, Attribute]) -> DictionaryAttr:
        return cls(tuple(mapping.items()))

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        return (tuple(sorted(values[0])),)

    @cached_property
    def mapping(self) -> Mapping[str, Attribute]:
        return dict(self.entries)

    def spell(self) -> str:
        return f"{{{spell_entries(self.entries)}}}"


def spell_symbol(name: str) -> str:
    return "@" + bare_or_quoted(name)


class SymbolRefAttr(Attribute):
    """`@root::@nested`."""

    root: str
    nested: tuple[str, ...] = ()

    def spell(self) -> str:
        return "::".join(map(spell_symbol, (self.root, *self.nested)))


_distinct_serials = count()


class DistinctAttr(Attribute, weak=True):
    """An attribute that equals only itself. The printer numbers them afresh in each file."""

    value: Attribute
    serial: int

    @classmethod
    def new(cls, value: Attribute) -> DistinctAttr:
        return cls(value, next(_distinct_serials))

    def alias(self) -> str | None:
        return None if self.value is unit else "distinct"

    def is_spelled_late(self) -> bool:
        return True

    def spell(self, number: int | None = None) -> str:
        value = "" if self.value is unit else self.value.asm
        return f"distinct[{self.serial if number is None else number}]<{value}>"


def _spell_parts(parts: tuple[str | Attribute, ...]) -> str:
    return "".join([part if isinstance(part, str) else part.asm for part in parts])


class OpaqueAttr(TypedAttribute):
    """An attribute of an unknown dialect: its text, with what its aliases stood for in between."""

    parts: tuple[str | Attribute, ...]

    def spell(self) -> str:
        return _spell_parts(self.parts) + ("" if self.type is none else f" : {self.type.asm}")


class OpaqueType(Type):
    """A type of an unknown dialect, held like an `OpaqueAttr`."""

    parts: tuple[str | Attribute, ...]

    def spell(self) -> str:
        return _spell_parts(self.parts)


unit = UnitAttr()
true, false = IntegerAttr(i1, 1), IntegerAttr(i1, 0)
