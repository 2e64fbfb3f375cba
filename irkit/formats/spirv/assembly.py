"""Spells a SPIR-V binary as `spirv-dis --raw-id` does, keeping the words behind each operand."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import computation
from irkit.dialects.spirv.grammar.operands import ENUMS, Expected, brought_by, cases_of
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.words import HEADER_WORDS, Cursor, split
from irkit.ir.strings import quote

if TYPE_CHECKING:
    from collections.abc import Sequence

_GENERATORS = {
    0: "Khronos",
    6: "Khronos LLVM/SPIR-V Translator",
    7: "Khronos SPIR-V Tools Assembler",
    8: "Khronos Glslang Reference Front End",
    13: "Google Shaderc over Glslang",
    14: "Google spiregg",
    22: "Google MLIR SPIR-V Serializer",
}
_FRACTION_BITS = {16: 10, 32: 23, 64: 52}
_BFLOAT_FRACTION_BITS = 7


class Part(NamedTuple):
    """An opcode or an operand."""

    text: str
    words: Sequence[int]


class Instruction(NamedTuple):
    """Each word of the header counts as one, with no opcode."""

    offset: int
    """In words, from the start of the binary."""
    opcode: int | None
    parts: Sequence[Part]
    """In the order of their words."""
    result_position: int | None = None

    @property
    def words(self) -> list[int]:
        return [word for part in self.parts for word in part.words]

    @property
    def result(self) -> int | None:
        return self.parts[self.result_position].words[0] if self.result_position else None

    def __str__(self) -> str:
        texts = [part.text for part in self.parts]
        result = [texts.pop(self.result_position), "="] if self.result_position else []
        return " ".join(result + texts)


def _string(text: str) -> str:
    """What would break a row or steer a terminal is escaped as MLIR does it."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join([c if c.isprintable() else quote(c)[1:-1] for c in escaped]) + '"'


def _float(bits: int, width: int, fraction_bits: int) -> str:
    """Decimal if it is an ordinary float or double, and else hexadecimal, even for infinity."""
    top = (1 << width - fraction_bits - 1) - 1
    exponent, fraction = bits >> fraction_bits & top, bits & (1 << fraction_bits) - 1
    if width > 16 and (0 < exponent < top or not (exponent or fraction)):
        code, digits = ("<f", 9) if width == 32 else ("<d", 17)
        return f"{struct.unpack(code, bits.to_bytes(width // 8, 'little'))[0]:.{digits}g}"
    sign, significand = "-" * (bits >> width - 1), bool(exponent) << fraction_bits | fraction
    mantissa, _, power = float(significand).hex().partition("p")
    scale = int(power) - fraction_bits + max(exponent, 1) - top // 2 if significand else 0
    return f"{sign}{mantissa.rstrip('0').rstrip('.')}p{scale:+}"


class _Speller:
    """Remembers the definitions that say how to read later operands."""

    def __init__(self) -> None:
        self._definitions: dict[int, Instruction] = {}

    def spell(self, cursor: Cursor) -> Instruction:
        first, form = len(cursor.span) << 16 | cursor.opcode, grammar.find(cursor.opcode)
        self._cursor = cursor
        self._parts = [Part(form.title if form else f"!{first:#010x}", [first])]
        position = form.has_type + 1 if form and form.has_result else None
        if form:
            self._read(Expected(("id",) * (position or 0) + form.operands))
        if position and position >= len(self._parts):
            position = None
        # What cannot be read is written as the assembler's raw words.
        self._parts += [Part(f"!{word}", [word]) for word in cursor.rest()]
        instruction = Instruction(cursor.span.start, cursor.opcode, self._parts, position)
        if instruction.result is not None:
            self._definitions[instruction.result] = instruction
        return instruction

    def _read(self, expected: Expected) -> None:
        cursor = self._cursor
        while cursor.has_more and expected:
            start = cursor.position
            try:
                text, following = self._operand(expected.take())
            except ir.Invalid:
                cursor.position = start
                return
            self._parts.append(Part(text, cursor.operands[start : cursor.position]))
            expected.add(following)

    def _operand(self, kind: str) -> tuple[str, Sequence[str]]:
        """Its text, and the operands that it brings with it."""
        if kind == "string":
            return _string(self._cursor.string()), ()
        if kind == "number":
            return self._number(self._cursor.operands[0]), ()
        if kind == "case":
            return self._number(self._defined(self._cursor.operands[0]).words[1]), ()
        word = self._cursor.word()
        if kind in ENUMS:
            value = ENUMS[kind].from_number(word)
            text = "|".join(cases_of(value)) or value.word
            return text.removeprefix("Dim" if kind == "Dim" else ""), brought_by(value)
        if kind == "extended":
            name = self._defined(self._cursor.operands[2]).parts[-1].text[1:-1]
            form = grammar.find(word, name) if name else None
            return (form.name, form.operands) if form else (str(word), ())
        if kind == "opcode":
            return computation(word).name, computation(word).operands
        return str(word) if kind == "literal" else f"%{word}", ()

    def _defined(self, id: int) -> Instruction:
        if id not in self._definitions:
            raise ir.Invalid(f"%{id} is not defined")
        return self._definitions[id]

    def _number(self, type_id: int) -> str:
        type = self._defined(type_id)
        width, *details = type.words[2:5] or [0]
        is_float = type.opcode == Opcode.TypeFloat and width in _FRACTION_BITS
        if not (is_float or (type.opcode == Opcode.TypeInt and 0 < width <= 64)):
            raise ir.Invalid(f"%{type_id} is not the type of a number")
        bits = sum(self._cursor.word() << shift for shift in range(0, width, 32)) % (1 << width)
        if is_float:
            return _float(bits, width, _BFLOAT_FRACTION_BITS if details else _FRACTION_BITS[width])
        return str(bits - (bits >> width - 1 << width) if any(details) else bits)


def spell(data: bytes, file: str = "<input>") -> list[Instruction]:
    """The header and the instructions. Only a binary that does not divide into them is an error."""
    version, cursors = split(data, file)
    header = struct.unpack_from(f"{'<' if data[0] == 3 else '>'}{HEADER_WORDS}I", data)
    tool, revision = divmod(header[2], 1 << 16)
    generator = f"{_GENERATORS.get(tool, f'Unknown({tool})')}; {revision}"
    comments = ["SPIR-V", f"Version: {version[1:]}", f"Generator: {generator}"]
    comments += f"Bound: {header[3]}", f"Schema: {header[4]}"
    lines = [Instruction(i, None, [Part(f"; {c}", [header[i]])]) for i, c in enumerate(comments)]
    return lines + list(map(_Speller().spell, cursors))
