"""Constants, which LLVM IR writes in place wherever they are used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.errors import unsupported
from irkit.formats.llvm_ir.spelling import Types, enclose, spell_float, spell_integer
from irkit.ir.elements import NUMBER_TYPES, unpack
from irkit.ir.strings import quote, to_bytes

# LLVM IR has no short form for an array that repeats anything but zero.
_MOST_MEMBERS = 1 << 24
_MOST_CHARACTERS = 1 << 28

_UNIFORM = {
    llvm.ZeroAttr(): "zeroinitializer",
    llvm.UndefAttr(): "undef",
    llvm.PoisonAttr(): "poison",
}


@dataclass(eq=False)
class Aggregate:
    members: list[Constant]
    builder: ir.Op | None = None
    """The first of the run of insertions that made it, and that may still change it in place."""


Constant = ir.Attribute | Aggregate | str
"""A string is an address or an expression, already spelled."""

_Row = llvm.ArrayType | ir.VectorType


def _misfit(constant: Constant, type: ir.Type) -> ir.Invalid:
    shown = f"'{constant}'" if isinstance(constant, str | ir.Attribute) else "an aggregate"
    shown = shown if len(shown) <= 80 else f"{shown[:76]}...'"
    return ir.Invalid(f"cannot use {shown} as a constant of type '{type}'")


def _too_large(type: ir.Type) -> ir.Invalid:
    return ir.Invalid(
        f"has a constant of type '{type}' that is too large to write out",
        advice="start from zero, and fill it in when the program runs",
    )


def member_types(type: ir.Type) -> list[ir.Type]:
    if isinstance(type, llvm.StructType):
        return list(type.body)
    if not isinstance(type, _Row) or (isinstance(type, ir.VectorType) and any(type.scalable)):
        raise ir.Invalid(f"cannot list the members of a constant of type '{type}'")
    if type.size > _MOST_MEMBERS:
        raise _too_large(type)
    return [type.element] * type.size


def _dense(constant: ir.ElementsAttr) -> ir.DenseElementsAttr:
    type = constant.type
    is_numeric = isinstance(type.element, (*NUMBER_TYPES, ir.ComplexType))
    if isinstance(constant, ir.DenseElementsAttr) and is_numeric:
        return constant
    if isinstance(constant, ir.ResourceElementsAttr) and is_numeric:
        blob = constant.resource.blob
        if blob is None or (data := unpack(blob[4:], type.element, type.size)) is None:
            raise ir.Invalid(f"needs the data of the resource '{constant.resource.key}'")
        return ir.DenseElementsAttr(type, data)
    if not isinstance(constant, ir.SparseElementsAttr) or not is_numeric:
        raise unsupported(f"elements of type '{type.element}'")
    if type.size > _MOST_MEMBERS:
        raise _too_large(type)
    filled: list[Any] = [(0, 0) if isinstance(type.element, ir.ComplexType) else 0] * type.size
    for position, number in constant.entries().items():
        filled[position] = constant.values.data[number]
    return ir.DenseElementsAttr(type, tuple(filled))


def _divide(dense: ir.DenseElementsAttr, type: ir.Type, count: int) -> list[Constant]:
    """Cuts the elements into equal runs. A lone complex number is cut into its two parts."""
    data, element, size = dense.data, dense.type.element, dense.type.size
    if isinstance(element, ir.ComplexType) and size == 1 and count == 2:
        data, element, size = data[0], element.element, 2
    if not count and not size:
        return []
    if not count or size % count:
        raise _misfit(dense, type)
    run = ir.TensorType((length := size // count,), element)
    if len(data) == 1:
        return [ir.DenseElementsAttr(run, data)] * count
    return [ir.DenseElementsAttr(run, data[i * length : (i + 1) * length]) for i in range(count)]


def members_of(constant: Constant, type: ir.Type) -> list[Constant]:
    """The members of a struct, array or vector. The list is not to be changed."""
    if isinstance(constant, Aggregate):
        return constant.members
    count = len(member_types(type))
    if constant in _UNIFORM:
        return [constant] * count
    if isinstance(constant, ir.ElementsAttr):
        return _divide(_dense(constant), type, count)
    if isinstance(constant, ir.ArrayAttr) and len(constant.items) == count:
        return list(constant.items)
    if isinstance(constant, ir.StringAttr) and type is llvm.string_type(constant.value):
        return [ir.IntegerAttr(ir.i8, byte) for byte in to_bytes(constant.value)]
    raise _misfit(constant, type)


def bits_of(constant: Constant, type: ir.Type) -> int | None:
    """A number of this type, held as `DenseElementsAttr.data` holds it. None if it is no number."""
    if isinstance(constant, ir.ElementsAttr) and constant.type.size == 1:
        dense = _dense(constant)
        constant = dense.item() if isinstance(dense.type.element, NUMBER_TYPES) else constant
    if isinstance(constant, ir.IntegerAttr) and isinstance(type, ir.IntegerType):
        return llvm.resized(constant, type).value
    if isinstance(constant, ir.FloatAttr):
        if type is constant.type:
            return constant.bits
        if isinstance(type, ir.IntegerType) and type.width == constant.type.width:
            return type.wrap(constant.bits)  # LLVM has no 8-bit floats
    return 0 if constant is llvm.ZeroAttr() and isinstance(type, NUMBER_TYPES) else None


def _spell_number(bits: int, type: ir.Type) -> str:
    if isinstance(type, ir.FloatType):
        return spell_float(bits, type)
    assert isinstance(type, ir.IntegerType)
    return spell_integer(bits, type)


class Constants:
    """Spells constants, each once."""

    def __init__(self, types: Types, symbol: Callable[[str], str]) -> None:
        self._types = types
        self._symbol = symbol
        self._spelled: dict[tuple[Constant, ir.Type], str] = {}

    def spell(self, constant: Constant, type: ir.Type) -> str:
        if isinstance(constant, str):
            return constant
        if (text := self._spelled.get((constant, type))) is None:
            self._types[type]  # an error, if LLVM has no such type
            text = self._spelled[constant, type] = self._spell(constant, type)
        return text

    def typed(self, constant: Constant, type: ir.Type) -> str:
        return f"{self._types[type]} {self.spell(constant, type)}"

    def _spell(self, constant: ir.Attribute | Aggregate, type: ir.Type) -> str:
        if (bits := bits_of(constant, type)) is not None:
            return _spell_number(bits, type)
        if isinstance(type, llvm.PointerType):
            if constant is llvm.ZeroAttr():
                return "null"
            if isinstance(constant, ir.SymbolRefAttr) and not constant.nested:
                return self._symbol(constant.root)
        if isinstance(constant, ir.Attribute) and constant in _UNIFORM:
            return _UNIFORM[constant]
        if isinstance(constant, ir.StringAttr) and type is llvm.string_type(constant.value):
            return f"c{quote(constant.value)}"
        if not isinstance(type, _Row | llvm.StructType):
            raise _misfit(constant, type)
        if isinstance(constant, ir.ElementsAttr):
            constant = _dense(constant)
            if isinstance(type, _Row) and (text := self._spell_row(constant, type)):
                return text
        members = list(map(self.typed, members_of(constant, type), member_types(type)))
        if sum(map(len, members)) > _MOST_CHARACTERS:
            raise _too_large(type)
        return enclose(type, ", ".join(members))

    def _spell_row(self, dense: ir.DenseElementsAttr, type: _Row) -> str | None:
        """The forms that need no constant for each member."""
        element = type.element
        if dense.is_splat and dense.data[0] in (0, (0, 0)):
            return "zeroinitializer"
        if dense.is_splat and isinstance(type, ir.VectorType) and any(type.scalable):
            dense = ir.DenseElementsAttr(type.replace(element=dense.type.element), dense.data)
        if dense.is_splat and type.size and dense.type.size % type.size == 0:
            run = ir.TensorType((dense.type.size // type.size,), dense.type.element)
            member = self.typed(ir.DenseElementsAttr(run, dense.data), element)
            if isinstance(type, ir.VectorType):
                return f"splat ({member})"
            if len(member) * type.size > _MOST_CHARACTERS:
                raise _too_large(type)
            return enclose(type, f"{member}, " * (type.size - 1) + member)
        if element is dense.type.element and type.size == len(dense.data):
            name = self._types[element]
            numbers = [f"{name} {_spell_number(bits, element)}" for bits in dense.data]
            return enclose(type, ", ".join(numbers))
        return None
