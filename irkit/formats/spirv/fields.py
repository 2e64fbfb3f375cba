"""An instruction's operands are its op's fields, in the order in which they are declared."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple, Protocol

from irkit import ir
from irkit.define import Flags, kinds
from irkit.define.fields import Field
from irkit.dialects import spirv
from irkit.dialects.spirv.enum_kinds import Mask, Numbered
from irkit.dialects.spirv.grammar.operands import brought_by
from irkit.formats.spirv.words import WORD_MASK, Cursor
from irkit.ir import registry


class Ids(Protocol):
    """What things are called in a binary that is being written."""

    def value(self, value: ir.Value, /) -> int: ...
    def constant(self, value: ir.Attribute, type: ir.Type, /) -> int: ...
    def type(self, type: ir.Type, /) -> int: ...
    def symbol(self, name: str, /) -> int: ...


class Meanings(Protocol):
    """What ids stand for in a binary that is being read."""

    def value(self, id: int, /) -> ir.Value: ...
    def integer(self, id: int, /) -> int: ...
    def type(self, id: int, /) -> ir.Type: ...
    def symbol(self, id: int, /) -> str: ...


@cache
def encoded_fields(name: str) -> list[Field]:
    """The fields of an op that follow the result type and id."""
    return [
        field
        for field in registry.ops[name].declaration.fields.values()
        if field.role != "result" and field.key not in ("arg_attrs", "res_attrs")
    ]


def _refuse_ids(value: Numbered) -> None:
    if isinstance(value, spirv.enums.MemoryAccess) and "id" in brought_by(value):
        raise ir.Invalid(f"has no operand for the scope that '{value.word}' needs")


def _attribute_words(attribute: ir.Attribute, ids: Ids) -> list[int]:
    match attribute:
        case Numbered(is_id=True):
            return [ids.constant(ir.IntegerAttr(ir.i32, attribute.number), ir.i32)]
        case Numbered():
            _refuse_ids(attribute)
            return [attribute.number]
        case ir.IntegerAttr():
            return [attribute.value & WORD_MASK]
        case ir.SymbolRefAttr():
            return [ids.symbol(attribute.root)]
        case ir.ArrayAttr():
            return [word for item in attribute.items for word in _attribute_words(item, ids)]
    assert isinstance(attribute, ir.Type)
    return [ids.type(attribute)]


def write_fields(op: ir.Op, ids: Ids) -> list[int]:
    words: list[int] = []
    skipped: list[int] = []  # an absent mask is written as 0 if anything follows it
    for field in encoded_fields(op.name):
        if field.role == "operand":
            held = getattr(op, field.name)
            values = held if field.arity == "variadic" else filter(None, [held])
            given = [ids.value(value) for value in values]
        elif field.key in op.attributes:
            given = _attribute_words(op.attributes[field.key], ids)
        else:
            skipped += [0] * isinstance(field.kind, Flags)
            continue
        if given:
            words, skipped = [*words, *skipped, *given], []
    if isinstance(op, spirv.GenericCastToPtrExplicit):
        words.append(spirv.enums.StorageClass(op.result.type.storage_class).number)
    return words


def _read_attribute(kind: kinds.Kind, cursor: Cursor, meanings: Meanings) -> ir.Attribute:
    if isinstance(kind, kinds.ArrayOf):
        items = []
        while cursor.has_more:
            items.append(_read_attribute(kind.item, cursor, meanings))
        return ir.ArrayAttr(tuple(items))
    word, storage = cursor.word(), kind.storage
    if isinstance(storage, type) and issubclass(storage, Numbered):
        value = storage.from_number(meanings.integer(word) if storage.is_id else word)
        _refuse_ids(value)
        return value
    if isinstance(kind, kinds.Integer):
        return kind.wrap(word)
    if isinstance(kind, kinds.TypeOf):
        return meanings.type(word)
    return ir.SymbolRefAttr(meanings.symbol(word))


class Fields(NamedTuple):
    operands: list[ir.Value]
    attributes: dict[str, ir.Attribute]


def read_fields(cls: type[ir.Op], cursor: Cursor, meanings: Meanings) -> Fields:
    """Reads the rest of the instruction."""
    operands, attributes = fields = Fields([], {})
    is_aligned = False
    for field in encoded_fields(cls.name):
        if field.arity == "variadic":
            operands += map(meanings.value, cursor.rest())
        elif not (field.is_required or cursor.has_more):
            continue
        elif field.role == "operand":
            operands.append(meanings.value(cursor.word()))
        elif is_aligned or not field.key.endswith("alignment"):
            attributes[field.key] = read = _read_attribute(field.kind, cursor, meanings)
            is_aligned = isinstance(read, Mask) and "Aligned" in read.flags
    if cls is spirv.GenericCastToPtrExplicit:
        cursor.word()  # the storage class, which the result type has too
    cursor.finish()
    return fields
