"""The physical layout of a binary: a header, then instructions made of 32-bit words."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from irkit import ir
from irkit.define.reporting import describe
from irkit.formats.spirv.opcodes import opcode_name
from irkit.ir.strings import to_bytes

MAGIC = 0x07230203
HEADER_WORDS = 5
MAX_OPERANDS = 0xFFFE
WORD_MASK = 0xFFFFFFFF

Entry = TypeVar("Entry")


class Binary(NamedTuple):
    """A binary beside its `spirv.module`."""

    data: bytes
    module: ir.Op
    spans: dict[ir.Op, list[range]]
    """The word offsets of the instructions that each op came from or went to. Ops that stand for
    one constant share its span, and an op that only gives structure may have none."""


class BinaryError(ir.Error):
    """A fault in a binary, in the instruction that starts `offset` words into it."""

    def __init__(self, message: str, file: str, offset: int, opcode: int | None = None) -> None:
        place = f"word {offset}"
        if opcode is not None:
            place += f", opcode {opcode}" + (f" ({name})" if (name := opcode_name(opcode)) else "")
        super().__init__(f"{place}: {message}")
        self.diagnostics[0].file = file
        self.offset = offset
        self.opcode = opcode


def look_up(table: Mapping[int, Entry], id: int, noun: str) -> Entry:
    if id not in table:
        raise ir.Invalid(f"%{id} is not {noun} that has been defined")
    return table[id]


def string_words(text: str) -> list[int]:
    data = to_bytes(text)
    if b"\0" in data:
        raise ir.Invalid("has a string with a null character in it")
    data += bytes(4 - len(data) % 4)
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def number_words(number: ir.IntegerAttr | ir.FloatAttr) -> list[int]:
    """Low word first. Only a signed integer fills the rest of its word with its sign."""
    if isinstance(number, ir.FloatAttr):
        bits = number.bits
    else:
        is_signed = isinstance(number.type, ir.IntegerType) and number.type.signedness == "s"
        bits = number.value if is_signed else number.unsigned
    return [bits >> shift & WORD_MASK for shift in range(0, number.type.width, 32)]


class Cursor:
    """One instruction of a binary that is being read, and how far the reading has got."""

    def __init__(self, file: str, offset: int, opcode: int, operands: Sequence[int]) -> None:
        self.file = file
        self.opcode = opcode
        self.operands = operands
        self.span = range(offset, offset + 1 + len(operands))
        self.position = 0

    def rewound(self) -> Cursor:
        """Another cursor, at the first operand."""
        return Cursor(self.file, self.span.start, self.opcode, self.operands)

    def fork(self) -> Cursor:
        """Another cursor at the same place."""
        twin = self.rewound()
        twin.position = self.position
        return twin

    @property
    def has_more(self) -> bool:
        return self.position < len(self.operands)

    def word(self) -> int:
        if not self.has_more:
            raise ir.Invalid("too few operands")
        self.position += 1
        return self.operands[self.position - 1]

    def rest(self) -> Sequence[int]:
        start, self.position = self.position, len(self.operands)
        return self.operands[start:]

    def string(self) -> str:
        data = bytearray()
        while 0 not in data[-4:]:
            data += self.word().to_bytes(4, "little")
        return data.partition(b"\0")[0].decode("utf-8", "surrogateescape")

    def number(self, type: ir.Type) -> ir.IntegerAttr | ir.FloatAttr:
        if not isinstance(type, ir.IntegerType | ir.FloatType):
            raise ir.Invalid(f"expected an integer or float type, but got '{type}'")
        bits = sum(self.word() << shift for shift in range(0, type.width, 32))
        if isinstance(type, ir.IntegerType):
            return ir.IntegerAttr(type, bits)
        return ir.FloatAttr(type, bits & ((1 << type.width) - 1))

    def finish(self) -> None:
        if self.has_more:
            raise ir.Invalid("too many operands")

    def error(self, message: str) -> BinaryError:
        return BinaryError(message, self.file, self.span.start, self.opcode)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report any `Invalid` at this instruction."""
        try:
            yield
        except ir.Invalid as fault:
            raise self.error(fault.message) from None


def split(data: bytes, file: str) -> tuple[str, list[Cursor]]:
    """The version, such as `v1.3`, and the instructions."""
    orders = {MAGIC.to_bytes(4, "little"): "<", MAGIC.to_bytes(4, "big"): ">"}
    if data[:4] not in orders:
        raise BinaryError("not a SPIR-V binary: the magic number is wrong", file, 0)
    words = struct.unpack_from(f"{orders[data[:4]]}{len(data) // 4}I", data)
    if len(words) < HEADER_WORDS:
        raise BinaryError("the binary ends inside its header", file, len(words))
    instructions, offset = [], HEADER_WORDS
    while offset < len(words):
        count, opcode = divmod(words[offset], 1 << 16)
        if not count:
            raise BinaryError("an instruction cannot have 0 words", file, offset, opcode)
        if count > (left := len(words) - offset):
            message = f"the binary ends after {left} of the instruction's {count} words"
            raise BinaryError(message, file, offset, opcode)
        instructions.append(Cursor(file, offset, opcode, words[offset + 1 : offset + count]))
        offset += count
    if len(data) % 4:
        raise BinaryError("the binary ends inside a word", file, len(words))
    return f"v{words[1] >> 16 & 0xFF}.{words[1] >> 8 & 0xFF}", instructions


class Encoded(NamedTuple):
    """An instruction that is being written. Operands and ops may still be added to it."""

    opcode: int
    operands: list[int]
    ops: list[ir.Op]


def join(module: ir.Op, version: str, bound: int, instructions: Sequence[Encoded]) -> Binary:
    major, minor = map(int, version.removeprefix("v").split("."))
    words = [MAGIC, major << 16 | minor << 8, 0, bound, 0]  # 0 is an unregistered generator
    spans: dict[ir.Op, list[range]] = {}
    for opcode, operands, ops in instructions:
        if len(operands) > MAX_OPERANDS:
            message = f"needs an instruction of more than {MAX_OPERANDS + 1} words"
            raise ir.Error(*describe(ops[0] if ops else module, ir.Invalid(message)))
        start = len(words)
        words += (len(operands) + 1 << 16 | opcode, *operands)
        for op in ops:
            spans.setdefault(op, []).append(range(start, len(words)))
    return Binary(struct.pack(f"<{len(words)}I", *words), module, spans)
