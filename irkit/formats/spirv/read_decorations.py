"""Reads decorations as the attributes of ops, or as types hold them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.decorations import (
    MORE_PARAMETER_KEY,
    PARAMETER_KEY,
    Decorated,
    key_of,
    name_of,
)
from irkit.dialects.spirv.grammar.operands import parameters
from irkit.dialects.spirv.long_enums import Decoration
from irkit.formats.spirv.general import Meaning, read_arguments
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_constants import checked_size
from irkit.formats.spirv.words import Cursor


def _attribute(name: str, arguments: Sequence[ir.Attribute]) -> ir.Attribute:
    match name, arguments:
        case _, []:
            return ir.unit
        case "FPRoundingMode" | "FPFastMathMode", [ir.StringAttr(word) as text]:
            return getattr(enums, name).from_word(word) or text
        case _, [_, ir.StringAttr(word)] if word.isdigit():
            pass  # the dialect's attributes hold only cases that have names
        case "LinkageAttributes", [ir.StringAttr(symbol), ir.StringAttr(linkage)]:
            return spirv.LinkageAttributes(symbol, linkage)
        case "CacheControlLoadINTEL", [ir.IntegerAttr() as level, ir.StringAttr(control)]:
            return spirv.CacheControlLoad(level.value, control)
        case "CacheControlStoreINTEL", [ir.IntegerAttr() as level, ir.StringAttr(control)]:
            return spirv.CacheControlStore(level.value, control)
        case _, [ir.IntegerAttr() as number] if number.type is ir.i64 and name != "SpecId":
            is_literal = parameters("Decoration").get(name) != ("id",)
            return ir.IntegerAttr(ir.i32, number.value) if is_literal else number
    return arguments[0] if len(arguments) == 1 else ir.ArrayAttr(tuple(arguments))


class Decorations:
    """They come before their targets, so each waits as a cursor that has passed its target."""

    def __init__(self, meaning: Meaning) -> None:
        self.cursors = defaultdict[int | tuple[int, int], list[Cursor]](list)
        """By id, or by a struct's id and a member's position."""
        self._meaning = meaning
        self._shared = 0

    def note(self, cursor: Cursor) -> bool:
        """Takes in an instruction if it is an annotation."""
        match cursor.opcode:
            case Opcode.Decorate | Opcode.DecorateId | Opcode.DecorateString:
                self.cursors[cursor.word()].append(cursor)
            case Opcode.MemberDecorate | Opcode.MemberDecorateString:
                self.cursors[cursor.word(), cursor.word()].append(cursor)
            case Opcode.GroupDecorate | Opcode.GroupMemberDecorate:
                group = list(self.cursors[cursor.word()])
                while cursor.has_more:
                    self._shared = checked_size(self._shared + len(group), cursor)
                    id, is_whole = cursor.word(), cursor.opcode == Opcode.GroupDecorate
                    self.cursors[id if is_whole else (id, cursor.word())] += group
            case opcode:
                return opcode == Opcode.DecorationGroup
        return True

    def _read(self, cursor: Cursor) -> tuple[str, list[ir.Attribute]]:
        name, *arguments = read_arguments(["Decoration"], cursor.fork(), self._meaning)
        assert isinstance(name, ir.StringAttr)
        return name.value, arguments

    def of_type(self, target: int | tuple[int, int]) -> list[Decorated]:
        """A type holds the case of an enumeration by its number, as in MLIR."""
        found: dict[Decorated, None] = {}
        for cursor in self.cursors.get(target, ()):
            with cursor.blamed():
                name, arguments = self._read(cursor)
                if name not in Decoration.cases:
                    raise ir.Invalid(f"unknown Decoration {name}")
                value = _attribute(name, arguments) if arguments else None
            if len(arguments) == 1 and parameters("Decoration")[name] not in (("id",), ("string",)):
                value = ir.IntegerAttr(ir.i64, cursor.operands[-1])
            found[name, value] = None
        return list(found)

    def of_op(self, id: int | None) -> dict[str, ir.Attribute]:
        if id is None or id not in self.cursors:
            return {}
        found = defaultdict[str, dict[ir.Attribute, None]](dict)
        for cursor in self.cursors[id]:
            with cursor.blamed():
                name, arguments = self._read(cursor)
                found[name][_attribute(name, arguments)] = None
        attributes = {}
        for name, (first, *others) in found.items():
            is_list = others or isinstance(first, ir.ArrayAttr) or name.startswith("CacheControl")
            attributes[key_of(name)] = ir.ArrayAttr((first, *others)) if is_list else first
        return attributes

    def of_parameter(self, id: int, type: ir.Type) -> ir.DictionaryAttr:
        """In MLIR's form, if that can say it."""
        found = self.of_op(id)
        plain = [n for k, v in found.items() if v is ir.unit and (n := name_of(k))]
        known = [Decoration(name) for name in plain if name in Decoration.cases]
        entries = {PARAMETER_KEY: known[0]} if known else {}
        with suppress(ir.Invalid):
            spirv.verify_aliasing(type, entries)
            if len(entries) == len(found):
                return ir.DictionaryAttr.of(entries)
        return ir.DictionaryAttr.of({MORE_PARAMETER_KEY: ir.DictionaryAttr.of(found)})
