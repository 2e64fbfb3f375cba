"""A decoration such as `NoContraction` is an attribute of its op, here `no_contraction`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.enum_kinds import Numbered
from irkit.dialects.spirv.long_enums import BuiltIn, Decoration
from irkit.formats.spirv.words import WORD_MASK, Cursor, string_words

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_KEYS = {name: _WORD_START.sub("_", name).lower() for name in Decoration.cases}
_NAMES = {key: name for name, key in _KEYS.items()}
_ENUMS: dict[str, type[Numbered]] = {
    "FPRoundingMode": enums.FPRoundingMode,
    "FPFastMathMode": enums.FPFastMathMode,
}


def decoration_words(name: str, value: ir.Attribute | None) -> list[int]:
    number = Decoration(name).number
    match value:
        case None | ir.UnitAttr():
            return [number]
        case ir.IntegerAttr():
            return [number, value.value & WORD_MASK]
        case Numbered():
            return [number, value.number]
        case ir.StringAttr(text) if name == "BuiltIn" and text in BuiltIn.cases:
            return [number, BuiltIn(text).number]
        case spirv.LinkageAttributes(symbol, linkage):
            return [number, *string_words(symbol), enums.LinkageType(linkage).number]
        case spirv.CacheControlLoad(level, control):
            return [number, level & WORD_MASK, enums.LoadCacheControl(control).number]
        case spirv.CacheControlStore(level, control):
            return [number, level & WORD_MASK, enums.StoreCacheControl(control).number]
    raise ir.Invalid(f"cannot be decorated {name} with the value {value}")


def decorations_of(op: ir.Op) -> Iterator[list[int]]:
    """The words of each. Attributes with a dialect's prefix are for passes, and are left out."""
    declared = op.declaration.attribute_keys
    for key, value in sorted(op.attributes.items()):
        if key in _NAMES and not (key in declared and key == "alignment"):
            for item in value.items if isinstance(value, ir.ArrayAttr) else [value]:
                yield decoration_words(_NAMES[key], item)
        elif key not in declared and "." not in key and key != "sym_visibility":
            raise ir.Invalid(f"has the attribute '{key}', which is not a SPIR-V decoration")


def read_literal(cursor: Cursor) -> tuple[str, ir.Attribute | None]:
    """A decoration as a type holds it: its name, and a number if it has one."""
    name = Decoration.from_number(cursor.word()).case
    value = ir.IntegerAttr(ir.i64, cursor.word()) if cursor.has_more else None
    cursor.finish()
    return name, value


def _read_value(name: str, cursor: Cursor) -> ir.Attribute:
    if name == "BuiltIn":
        return ir.StringAttr(BuiltIn.from_number(cursor.word()).case)
    if name in _ENUMS:
        return _ENUMS[name].from_number(cursor.word())
    if name == "LinkageAttributes":
        symbol = cursor.string()
        return spirv.LinkageAttributes(symbol, enums.LinkageType.from_number(cursor.word()).case)
    if name == "CacheControlLoadINTEL":
        level = cursor.word()
        return spirv.CacheControlLoad(level, enums.LoadCacheControl.from_number(cursor.word()).case)
    if name == "CacheControlStoreINTEL":
        level, control = cursor.word(), enums.StoreCacheControl.from_number(cursor.word())
        return spirv.CacheControlStore(level, control.case)
    type = ir.i64 if name == "SpecId" else ir.i32  # as each is when it is parsed
    return ir.IntegerAttr(type, cursor.word()) if cursor.has_more else ir.unit


def read_attributes(decorations: Sequence[Cursor]) -> Mapping[str, ir.Attribute]:
    """The attributes for `OpDecorate` instructions whose target has been read."""
    attributes: dict[str, ir.Attribute] = {}
    for cursor in map(Cursor.fork, decorations):
        with cursor.blamed():
            name = Decoration.from_number(cursor.word()).case
            value = _read_value(name, cursor)
            cursor.finish()
        if name.startswith("CacheControl"):  # there is one for each level of cache
            earlier = attributes.get(_KEYS[name])
            value = ir.ArrayAttr(
                (*(earlier.items if isinstance(earlier, ir.ArrayAttr) else ()), value)
            )
        attributes[_KEYS[name]] = value
    return attributes
