"""Reads types, with the names and decorations that came before them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.formats.spirv.decorations import read_literal
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.words import Cursor

MAX_DEPTH = 100
MAX_SPELLING = 1 << 20
"""Ids let a few words describe a type whose text is exponentially long."""

TYPE_OPCODES = frozenset(opcode for opcode in Opcode if opcode.name.startswith("Type"))

Entry = TypeVar("Entry")


def look_up(table: Mapping[int, Entry], id: int, noun: str) -> Entry:
    if id not in table:
        raise ir.Invalid(f"%{id} is not {noun} that has been defined")
    return table[id]


def claim_name(taken: dict[str, int], wanted: str) -> str:
    """`wanted`, with a number after it if it is taken."""
    name = wanted
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted}_{taken[wanted]}"
    taken[name] = 0
    return name


class TypeReader:
    def __init__(self, integer: Callable[[int], int]) -> None:
        self.names: dict[int, str] = {}
        self.decorations = defaultdict[int, list[Cursor]](list)
        self.member_decorations = defaultdict[tuple[int, int], list[Cursor]](list)
        self._integer = integer
        self._types: dict[int, ir.Type] = {}
        self._depths: dict[ir.Type, int] = {}
        self._parts: list[ir.Type] = []
        self._length = 0
        self._struct_names: dict[str, int] = {}

    def get(self, id: int) -> ir.Type:
        return look_up(self._types, id, "a type")

    def read(self, id: int, cursor: Cursor) -> None:
        self._parts, self._length = [], 0
        decorations = dict(self._literals(self.decorations[id]))
        type = self._read(id, cursor, decorations)
        if decorations:
            raise ir.Invalid(f"the decoration {min(decorations)} is not supported on this type")
        self._depths[type] = 1 + max(map(self._depths.__getitem__, self._parts), default=0)
        if self._depths[type] > MAX_DEPTH:
            raise ir.Invalid(f"the type is nested more than {MAX_DEPTH} levels deep")
        self._types[id] = type

    def _part(self, cursor: Cursor) -> ir.Type:
        self._parts.append(part := self.get(cursor.word()))
        self._length += len(part.asm)
        if self._length > MAX_SPELLING:
            raise ir.Invalid("the type is too large to be written out")
        return part

    def _element(self, cursor: Cursor) -> ir.Type:
        if isinstance(part := self._part(cursor), ir.NoneType | ir.FunctionType):
            raise ir.Invalid(f"cannot use '{part}' to compose SPIR-V types")
        return part

    @staticmethod
    def _literals(cursors: list[Cursor]) -> list[tuple[str, ir.Attribute | None]]:
        literals = []
        for cursor in cursors:
            with cursor.blamed():
                literals.append(read_literal(cursor.fork()))
        return literals

    def _read(
        self, id: int, cursor: Cursor, decorations: dict[str, ir.Attribute | None]
    ) -> ir.Type:
        """Takes out of `decorations` those that the type holds."""
        match cursor.opcode:
            case Opcode.TypeVoid:
                return ir.none
            case Opcode.TypeBool:
                return ir.i1
            case Opcode.TypeInt:
                if (width := cursor.word()) not in spirv.INTEGER_WIDTHS:
                    raise ir.Invalid(f"integers of {width} bits are not supported")
                return ir.IntegerType(width, "s" if cursor.word() else "")
            case Opcode.TypeFloat:
                if (form := tuple(cursor.rest())) not in _FLOATS:
                    raise ir.Invalid("this kind of float is not supported")
                return _FLOATS[form]
            case Opcode.TypeVector:
                element, size = self._element(cursor), cursor.word()
                if not spirv.is_scalar(element) or size not in spirv.VECTOR_LENGTHS:
                    raise ir.Invalid(f"there are no vectors of {size} x '{element}'")
                return ir.VectorType((size,), element)
            case Opcode.TypeMatrix:
                column = self._element(cursor)
                return spirv.MatrixType(cursor.word(), column)  # type: ignore[arg-type]
            case Opcode.TypeArray:
                element, size = self._element(cursor), self._integer(cursor.word())
                return spirv.ArrayType(size, element, _take(decorations, "ArrayStride") or 0)
            case Opcode.TypeRuntimeArray:
                element = self._element(cursor)
                return spirv.RuntimeArrayType(element, _take(decorations, "ArrayStride") or 0)
            case Opcode.TypeStruct:
                return self._struct(id, cursor, decorations)
            case Opcode.TypePointer:
                storage_class = enums.StorageClass.from_number(cursor.word()).case
                return spirv.PointerType(self._element(cursor), storage_class)
            case Opcode.TypeFunction:
                result = self._part(cursor)
                inputs = tuple(self._element(cursor) for _ in cursor.fork().rest())
                return ir.FunctionType(inputs, () if result is ir.none else (result,))
            case Opcode.TypeImage:
                element = self._part(cursor)
                traits = [e.from_number(cursor.word()).case for e in spirv.IMAGE_TRAITS.values()]
                return spirv.ImageType(element, *traits)
            case Opcode.TypeSampledImage:
                return spirv.SampledImageType(self._element(cursor))  # type: ignore[arg-type]
            case Opcode.TypeCooperativeMatrixKHR:
                element = self._element(cursor)
                scope, rows, columns, use = (self._integer(cursor.word()) for _ in range(4))
                return spirv.CooperativeMatrixType(
                    (rows, columns),
                    element,
                    enums.Scope.from_number(scope).case,
                    enums.CooperativeMatrixUseKHR.from_number(use).case,
                )
        raise ir.Invalid("the instruction is not supported")

    def _struct(
        self, id: int, cursor: Cursor, decorations: dict[str, ir.Attribute | None]
    ) -> ir.Type:
        members: list[spirv.Member] = []
        while cursor.has_more:
            notes = dict(self._literals(self.member_decorations[id, len(members)]))
            offset = _take(notes, "Offset")
            members.append(spirv.Member(self._element(cursor), offset, tuple(notes.items())))
        name = re.sub(r"[^\w$.]|^(?=[\d$.])", "_", self.names.get(id, ""), flags=re.ASCII)
        held = tuple(decorations.items())
        decorations.clear()
        return spirv.StructType(
            tuple(members), claim_name(self._struct_names, name) if name else None, held
        )


_FLOATS: dict[tuple[int, ...], ir.Type] = {
    (16,): ir.f16,
    (32,): ir.f32,
    (64,): ir.f64,
    (16, 0): ir.bf16,
}


def _take(decorations: dict[str, ir.Attribute | None], name: str) -> int | None:
    value = decorations.pop(name, None)
    return value.value if isinstance(value, ir.IntegerAttr) else None
