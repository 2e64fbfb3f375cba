"""Spells a SPIR-V binary as `spirv-dis --raw-id` does, keeping the words behind each operand."""

from __future__ import annotations

import struct
from functools import cache
from itertools import chain, repeat
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.define import kinds
from irkit.dialects import spirv
from irkit.dialects.spirv import enums, long_enums
from irkit.dialects.spirv.enum_kinds import Mask, Numbered
from irkit.formats.spirv.fields import encoded_fields
from irkit.formats.spirv.opcodes import Opcode, op_classes, opcode_name
from irkit.formats.spirv.words import HEADER_WORDS, Cursor, split
from irkit.ir.strings import quote

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

Kind = (
    Literal["type", "result", "id", "literal", "string", "number", "case", "opcode", "extended"]
    | tuple[str, ...]
    | type[Numbered]
)
"""A `number` is as wide as its type, and a tuple names the cases of an enumeration from 0."""

_LANGUAGES = ("Unknown", "ESSL", "GLSL", "OpenCL_C", "OpenCL_CPP", "HLSL", "CPP_for_OpenCL", "SYCL")
_ACCESS = ("ReadOnly", "WriteOnly", "ReadWrite")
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

_LAYOUTS: dict[int, tuple[Kind, ...]] = {
    Opcode.SourceContinued: ("string",),
    Opcode.Source: (_LANGUAGES, "literal", "id", "string"),
    Opcode.SourceExtension: ("string",),
    Opcode.Name: ("id", "string"),
    Opcode.MemberName: ("id", "literal", "string"),
    Opcode.String: ("result", "string"),
    Opcode.Line: ("id", "literal"),
    Opcode.Extension: ("string",),
    Opcode.ExtInstImport: ("result", "string"),
    Opcode.ExtInst: ("type", "result", "id", "extended", "id"),
    Opcode.MemoryModel: (enums.AddressingModel, enums.MemoryModel),
    Opcode.Capability: (long_enums.Capability,),
    Opcode.TypeInt: ("result", "literal"),
    Opcode.TypeFloat: ("result", "literal", ("BFloat16KHR",)),
    Opcode.TypeVector: ("result", "id", "literal"),
    Opcode.TypeMatrix: ("result", "id", "literal"),
    Opcode.TypeImage: (
        *("result", "id", enums.Dim),
        *("literal", "literal", "literal", "literal", enums.ImageFormat, _ACCESS),
    ),
    Opcode.TypePointer: ("result", enums.StorageClass, "id"),
    Opcode.TypeForwardPointer: ("id", enums.StorageClass),
    Opcode.Constant: ("type", "result", "number"),
    Opcode.Function: ("type", "result", enums.FunctionControl, "id"),
    Opcode.Decorate: ("id", long_enums.Decoration, "literal"),
    Opcode.MemberDecorate: ("id", "literal", long_enums.Decoration, "literal"),
    Opcode.LoopMerge: ("id", "id", enums.LoopControl, "literal"),
    Opcode.SelectionMerge: ("id", enums.SelectionControl),
    Opcode.Label: ("result",),
    Opcode.ModuleProcessed: ("string",),
    Opcode.ExecutionModeId: ("id", long_enums.ExecutionMode, "id"),
    spirv.EntryPoint.opcode: (enums.ExecutionModel, "id", "string", "id"),
    spirv.ExecutionMode.opcode: ("id", long_enums.ExecutionMode, "literal"),
    spirv.SpecConstant.opcode: ("type", "result", "number"),
    spirv.SpecConstantComposite.opcode: ("type", "result", "id"),
    spirv.SpecConstantCompositeReplicate.opcode: ("type", "result", "id"),
    spirv.ConstantCompositeReplicate.opcode: ("type", "result", "id"),
    spirv.SpecConstantOperation.opcode: ("type", "result", "opcode"),
    spirv.BranchConditional.opcode: ("id", "id", "id", "literal"),
    spirv.Switch.opcode: ("id", "id", "case"),
    spirv.GenericCastToPtrExplicit.opcode: ("type", "result", "id", enums.StorageClass),
}
"""Where no op's fields give the operands, and not all are ids. The last kind repeats."""

_PARAMETERS: dict[tuple[type[Numbered], str], tuple[Kind, ...]] = {
    (enums.MemoryAccess, "Aligned"): ("literal",),
    (enums.MemoryAccess, "MakePointerAvailable"): ("id",),
    (enums.MemoryAccess, "MakePointerVisible"): ("id",),
    (long_enums.Decoration, "BuiltIn"): (long_enums.BuiltIn,),
    (long_enums.Decoration, "FPRoundingMode"): (enums.FPRoundingMode,),
    (long_enums.Decoration, "FPFastMathMode"): (enums.FPFastMathMode,),
    (long_enums.Decoration, "FuncParamAttr"): (
        ("Zext", "Sext", "ByVal", "Sret", "NoAlias", "NoCapture", "NoWrite", "NoReadWrite"),
    ),
    (long_enums.Decoration, "LinkageAttributes"): ("string", enums.LinkageType),
    (long_enums.Decoration, "CacheControlLoadINTEL"): ("literal", enums.LoadCacheControl),
    (long_enums.Decoration, "CacheControlStoreINTEL"): ("literal", enums.StoreCacheControl),
}
"""The operands that a case brings with it."""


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


def _kind_of(kind: kinds.Kind) -> Kind:
    if isinstance(kind, kinds.ArrayOf):
        return _kind_of(kind.item)
    if isinstance(kind.storage, type) and issubclass(kind.storage, Numbered):
        return "id" if kind.storage.is_id else kind.storage
    return "literal" if isinstance(kind, kinds.Integer) else "id"


@cache
def _layout(opcode: int) -> tuple[Kind, ...] | None:
    if opcode in _LAYOUTS:
        return _LAYOUTS[opcode]
    if cls := op_classes().get(("", opcode)):
        fields = [f for f in encoded_fields(cls.name) if not f.key.endswith("alignment")]
        operands = [_kind_of(f.kind) if f.role == "attribute" else "id" for f in fields]
        return ("type", "result", *operands) if cls.declaration.results else tuple(operands)
    if name := opcode_name(opcode):
        return ("result", "id") if name.startswith("OpType") else ("type", "result", "id")
    return None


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
        first, layout = len(cursor.span) << 16 | cursor.opcode, _layout(cursor.opcode) or ()
        self._cursor = cursor
        self._parts = [Part(opcode_name(cursor.opcode) or f"!{first:#010x}", [first])]
        self._read_all(layout)
        position = layout.index("result") + 1 if "result" in layout else None
        if position and position >= len(self._parts):
            position = None
        # What cannot be read is written as the assembler's raw words.
        self._parts += [Part(f"!{word}", [word]) for word in cursor.rest()]
        instruction = Instruction(cursor.span.start, cursor.opcode, self._parts, position)
        if instruction.result is not None:
            self._definitions[instruction.result] = instruction
        return instruction

    def _read_all(self, layout: Sequence[Kind]) -> None:
        try:
            self._read(chain(layout, repeat(layout[-1])) if layout else ())
        except ir.Invalid:
            self._cursor.position = sum(len(part.words) for part in self._parts[1:])

    def _read(self, layout: Iterable[Kind]) -> None:
        cursor = self._cursor
        for kind in layout:
            if not cursor.has_more:
                return
            start = cursor.position
            text, following = self._operand(kind)
            self._parts.append(Part(text, cursor.operands[start : cursor.position]))
            self._read(following)

    def _operand(self, kind: Kind) -> tuple[str, Iterable[Kind]]:
        """Its text, and the operands that it brings with it."""
        if kind == "string":
            return _string(self._cursor.string()), ()
        if kind == "number":
            return self._number(self._cursor.operands[0]), ()
        if kind == "case":
            return self._number(self._defined(self._cursor.operands[0]).words[1]), ("id",)
        word = self._cursor.word()
        if isinstance(kind, tuple):
            return kind[word] if word < len(kind) else f"!{word}", ()
        if isinstance(kind, type):
            value = kind.from_number(word)
            cases = [value.word]
            if isinstance(value, Mask) and value.flags:
                cases = sorted(value.flags, key=value.cases.__getitem__)
            text = "|".join(cases).removeprefix("Dim" if kind is enums.Dim else "")
            return text, [each for case in cases for each in _PARAMETERS.get((kind, case), ())]
        if kind == "extended":
            name = self._defined(self._cursor.operands[2]).parts[-1].text[1:-1]
            cls = op_classes().get((name, word)) if name else None
            return cls.name.rpartition(".")[2] if cls else str(word), ()
        if kind == "opcode":
            operands = (_layout(word) or ())[2:]
            if not operands or "opcode" in operands:
                raise ir.Invalid("cannot compute a constant")
            return (opcode_name(word) or "")[2:], chain(operands, repeat(operands[-1]))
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
