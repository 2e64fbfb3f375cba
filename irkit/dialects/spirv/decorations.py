"""A decoration such as `NoContraction` is an attribute of its op, here `no_contraction`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from irkit import ir
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import Operand, with_kinds
from irkit.dialects.spirv.attributes import CacheControlLoad, CacheControlStore, LinkageAttributes
from irkit.dialects.spirv.enum_kinds import Numbered
from irkit.dialects.spirv.long_enums import Decoration

Decorated = tuple[str, ir.Attribute | None]
"""A decoration's name, or its number if irkit has no name for it, and its value."""

PARAMETER_KEY = "spirv.decoration"
MORE_PARAMETER_KEY = "spirv.decorations"
"""Holds a parameter's decorations, if MLIR's one, which has no value, will not do."""

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_KEYS = {name: _WORD_START.sub("_", name).lower() for name in Decoration.cases}
_NAMES = {key: name for name, key in _KEYS.items()}
_NUMBERED = re.compile("decoration_([0-9]+)")


def key_of(name: str) -> str:
    return _KEYS.get(name) or f"decoration_{name}"


def name_of(key: str) -> str | None:
    return found[1] if (found := _NUMBERED.fullmatch(key)) else _NAMES.get(key)


def decorations_in(attributes: Mapping[str, ir.Attribute]) -> Iterator[Decorated]:
    """An array stands for a decoration that is repeated."""
    for key, value in sorted(attributes.items()):
        if name := name_of(key):
            for item in value.items if isinstance(value, ir.ArrayAttr) else [value]:
                yield name, item


def decorations_of(op: ir.Op) -> Iterator[Decorated]:
    is_access = "alignment" in op.declaration.attribute_keys
    return (
        each for each in decorations_in(op.attributes) if each[0] != "Alignment" or not is_access
    )


def parameter_decorations(attributes: ir.DictionaryAttr) -> Iterator[Decorated]:
    if isinstance(first := attributes.mapping.get(PARAMETER_KEY), Decoration):
        yield first.case, None
    if isinstance(more := attributes.mapping.get(MORE_PARAMETER_KEY), ir.DictionaryAttr):
        yield from decorations_in(more.mapping)


def _arguments(value: ir.Attribute | None) -> list[ir.Attribute]:
    match value:
        case None | ir.UnitAttr():
            return []
        case Numbered():
            return [ir.StringAttr(value.word)]
        case LinkageAttributes(symbol, linkage):
            return [ir.StringAttr(symbol), ir.StringAttr(linkage)]
        case CacheControlLoad(level, control) | CacheControlStore(level, control):
            return [ir.IntegerAttr(ir.i64, level), ir.StringAttr(control)]
        case ir.ArrayAttr():
            return list(value.items)
    return [value]


def decoration_operands(name: str, value: ir.Attribute | None) -> list[Operand]:
    """Those of its instruction that follow the target."""
    try:
        return with_kinds(["Decoration"], [ir.StringAttr(name), *_arguments(value)])
    except ir.Invalid:
        given = "no value" if value in (None, ir.unit) else f"the value {value}"
        raise ir.Invalid(f"cannot be decorated {name} with {given}") from None


def decorating_form(operands: list[Operand], is_member: bool = False) -> grammar.Form:
    kinds = {kind for kind, _ in operands[1:]}
    ending = "String" if kinds == {"string"} else "Id" * ("id" in kinds and not is_member)
    return grammar.titled(f"Op{'Member' * is_member}Decorate{ending}")
