"""The builtin types that have no shape."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal

from irkit.ir.diagnostics import Invalid
from irkit.ir.floats import FORMATS, FloatFormat
from irkit.ir.interned import Type

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

MAX_INTEGER_WIDTH = (1 << 24) - 1


def spell_types(types: Iterable[Type]) -> str:
    return ", ".join([type.asm for type in types])


def spell_result_types(types: Sequence[Type]) -> str:
    """What follows `->`: a lone type needs no parentheses unless it is a function's."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return types[0].asm
    return f"({spell_types(types)})"


class IntegerType(Type):
    width: int
    signedness: Literal["", "s", "u"] = ""

    def verify(self) -> None:
        if self.width > MAX_INTEGER_WIDTH:
            raise Invalid(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")

    def wrap(self, value: int) -> int:
        """The value that this type holds for `value`. A signless type reads its bits as signed."""
        if self.signedness == "u" or not self.width:
            return value & ((1 << self.width) - 1)
        if value.bit_length() < self.width:
            return value
        half = 1 << (self.width - 1)
        return ((value + half) & (2 * half - 1)) - half

    def spell(self) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(Type):
    width: ClassVar[int] = 64

    def wrap(self, value: int) -> int:
        return i64.wrap(value)

    def spell(self) -> str:
        return "index"


class FloatType(Type):
    name: str

    @cached_property
    def format(self) -> FloatFormat:
        return FORMATS[self.name]

    @property
    def width(self) -> int:
        return self.format.width

    def spell(self) -> str:
        return self.name


class NoneType(Type):
    def spell(self) -> str:
        return "none"


class ComplexType(Type):
    element: Type

    def verify(self) -> None:
        if not isinstance(self.element, IntegerType | FloatType):
            raise Invalid("invalid element type for complex")

    def spell(self) -> str:
        return f"complex<{self.element.asm}>"


class TupleType(Type):
    types: tuple[Type, ...]

    def alias(self) -> str | None:
        return "tuple" if len(self.types) > 16 else None

    def spell(self) -> str:
        return f"tuple<{spell_types(self.types)}>"


class FunctionType(Type):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def spell(self) -> str:
        return f"({spell_types(self.inputs)}) -> {spell_result_types(self.results)}"


index = IndexType()
none = NoneType()
i1, i8, i16, i32, i64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
f16, bf16, f32, f64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
