"""Reads and writes any instruction by the grammar, with an attribute for each operand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from irkit import ir
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import Operand, computation, plain_kind, take_operand
from irkit.dialects.spirv.enum_kinds import Numbered
from irkit.dialects.spirv.grammar.operands import ENUMS, Expected
from irkit.formats.spirv.opcodes import Opcode, op_classes
from irkit.formats.spirv.words import WORD_MASK, Cursor, look_up, string_words

Meaning = Callable[[int], ir.Attribute]
"""Gives the argument that stands for an id."""


class Head(NamedTuple):
    """What an instruction's first words say."""

    form: grammar.Form
    type_id: int | None
    id: int | None


def _form(opcode: int, instruction_set: str = "") -> grammar.Form:
    if form := grammar.find(opcode, instruction_set):
        return form
    if cls := op_classes().get((instruction_set, opcode)):  # one that a user has declared
        has_result = bool(cls.declaration.results)
        return grammar.Form(instruction_set, cls.name, opcode, has_result, has_result, (), ())
    which = f"instruction {opcode} of {instruction_set!r}" if instruction_set else "the instruction"
    raise ir.Invalid(f"{which} is not in irkit's grammar")


def read_head(cursor: Cursor, instruction_sets: Mapping[int, str]) -> Head:
    form = _form(cursor.opcode)
    type_id = cursor.word() if form.has_type else None
    id = cursor.word() if form.has_result else None
    if cursor.opcode == Opcode.ExtInst:
        name = look_up(instruction_sets, cursor.word(), "an instruction set")
        form = _form(cursor.word(), name or "an unnamed set")
    return Head(form, type_id, id)


def _read_argument(kind: str, cursor: Cursor, meaning: Meaning) -> ir.Attribute:
    if kind == "string":
        return ir.StringAttr(cursor.string())
    word = cursor.word()
    if kind == "id":
        return meaning(word)
    if kind == "opcode":
        return ir.StringAttr(computation(word).name)
    if kind not in ENUMS:
        return ir.IntegerAttr(ir.i64, word)
    try:
        return ir.StringAttr(ENUMS[kind].from_number(word).word)
    except ir.Invalid:
        # What follows a case that irkit has no name for is kept as numbers, so must be no id.
        if cursor.opcode in (Opcode.DecorateId, Opcode.ExecutionModeId, Opcode.DecorateString):
            raise
        return ir.StringAttr(str(word))


def read_arguments(kinds: Sequence[str], cursor: Cursor, meaning: Meaning) -> list[ir.Attribute]:
    """Reads the rest of the instruction."""
    expected, arguments = Expected.by_word(kinds), []
    while cursor.has_more:
        kind = plain_kind(expected.take())
        arguments.append(_read_argument(kind, cursor, meaning))
        take_operand(expected, kind, arguments[-1])
    expected.finish()
    return arguments


def operand_words(operands: Iterable[Operand], id_of: Callable[[ir.Attribute], int]) -> list[int]:
    words: list[int] = []
    for kind, value in operands:
        if kind == "id":
            words.append(id_of(value))
        elif isinstance(value, Numbered):
            words.append(value.number)
        elif isinstance(value, ir.StringAttr):
            text = value.value
            words += [computation(text).opcode] if kind == "opcode" else string_words(text)
        else:
            assert isinstance(value, ir.IntegerAttr)
            words.append(value.value & WORD_MASK)
    return words
