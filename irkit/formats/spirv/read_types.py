"""Reads types, with the names and decorations that came before them."""

from __future__ import annotations

import re
from collections.abc import Callable

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.decorations import Decorated
from irkit.formats.spirv.general import Meaning, read_arguments, read_head
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_decorations import Decorations
from irkit.formats.spirv.words import Cursor, look_up

MAX_DEPTH = 100
MAX_SPELLING = 1 << 20
"""Ids let a few words describe a type whose text is exponentially long."""
_MAX_UNFOLDED = 32 * MAX_SPELLING


def claim_name(taken: dict[str, int], wanted: str) -> str:
    """`wanted`, with a number after it if it is taken."""
    name = wanted
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted}_{taken[wanted]}"
    taken[name] = 0
    return name


class TypeReader:
    """A type that depends on a forward pointer waits until it is asked for. If it is part of a
    cycle, it is then spelled out as far as the first struct that comes round again."""

    def __init__(
        self, decorations: Decorations, integer: Callable[[int], int], meaning: Meaning
    ) -> None:
        self.names: dict[int, str] = {}
        self._decorations, self._integer, self._meaning = decorations, integer, meaning
        self._types: dict[int, ir.Type] = {}
        self._waiting: dict[int, Cursor] = {}
        self._recursive: dict[int, ir.Type] = {}
        """As they are written outside any struct."""
        self._open: list[int] = []
        self._references = self._unfolded = 0
        self._depths: dict[ir.Type, int] = {}
        self._struct_names: dict[int, str] = {}
        self._taken_names: dict[str, int] = {}

    def __contains__(self, id: int) -> bool:
        return id in self._types or id in self._waiting

    def announce(self, id: int, cursor: Cursor) -> None:
        self._waiting[id] = cursor

    def read(self, id: int, cursor: Cursor) -> None:
        if any(word in self._waiting for word in cursor.operands):
            self._waiting[id] = cursor
        else:
            self._types[id] = self._build(id, cursor)

    def get(self, id: int) -> ir.Type:
        if id in self._types or id not in self._waiting:
            return look_up(self._types, id, "a type")
        if id in self._recursive and not self._open:
            return self._recursive[id]
        cursor, references = self._waiting[id].fork(), self._references
        if cursor.opcode == Opcode.TypeForwardPointer:
            raise cursor.error("the pointer is used, but has not been defined")
        if id in self._open and cursor.opcode == Opcode.TypeStruct:
            self._references += 1
            return spirv.StructReference(self._struct_name(id))
        with cursor.blamed():
            type = self._build(id, cursor)
        self._unfolded += len(type.asm)
        if self._unfolded > _MAX_UNFOLDED:
            raise cursor.error("the type is too large to be written out")
        if references == self._references:
            self._types[id] = type
        elif not self._open:
            self._recursive[id] = type
        return type

    def _build(self, id: int, cursor: Cursor) -> ir.Type:
        too_deep = f"the type is nested more than {MAX_DEPTH} levels deep"
        if len(self._open) > MAX_DEPTH:
            raise cursor.error(too_deep)
        self._open.append(id)
        try:
            type = self._own_type(id, cursor) or self._general(id, cursor.rewound())
        finally:
            self._open.pop()
        parts = spirv.parts_of(type)
        self._depths[type] = 1 + max([self._depths.get(part, 0) for part in parts], default=0)
        if self._depths[type] > MAX_DEPTH:
            raise cursor.error(too_deep)
        return type

    def _own_type(self, id: int, cursor: Cursor) -> ir.Type | None:
        """None if only the general type can stand for it."""
        decorations = self._decorations.of_type(id)
        try:
            type = self._read(id, cursor, decorations)
            cursor.finish()
        except ir.Invalid:
            if cursor.opcode in (Opcode.TypeStruct, Opcode.TypeFunction):
                raise
            return None
        return None if decorations else type

    def _general(self, id: int, cursor: Cursor) -> ir.Type:
        form = read_head(cursor, {}).form
        arguments = read_arguments(form.operands, cursor, self._meaning)
        _check_length(sum([len(each.asm) for each in arguments]), cursor)
        return spirv.GeneralType(form.title, tuple(arguments), tuple(self._decorations.of_type(id)))

    def _members(self, cursor: Cursor) -> list[ir.Type]:
        members, length = [], 0
        while cursor.has_more:
            members.append(self._member(cursor))
            _check_length(length := length + len(members[-1].asm), cursor)
        return members

    def _member(self, cursor: Cursor) -> ir.Type:
        if isinstance(part := self.get(cursor.word()), ir.NoneType | ir.FunctionType):
            raise ir.Invalid(f"cannot use '{part}' to compose SPIR-V types")
        return part

    def _element(self, cursor: Cursor) -> ir.Type:
        if isinstance(part := self._member(cursor), ir.VectorType) and part.size > 4:
            raise ir.Invalid(f"the dialect's syntax has no place for '{part}' here")
        return part

    def _read(self, id: int, cursor: Cursor, decorations: list[Decorated]) -> ir.Type:
        """Takes out of `decorations` those that the type holds."""
        match cursor.opcode:
            case Opcode.TypeVoid:
                return ir.none
            case Opcode.TypeBool:
                return ir.i1
            case Opcode.TypeInt:
                if (width := cursor.word()) not in spirv.INTEGER_WIDTHS:
                    message = f"integers of {width} bits are not supported"
                    raise cursor.error(message) if width > 64 else ir.Invalid(message)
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
                result, inputs = self.get(cursor.word()), tuple(self._members(cursor))
                return ir.FunctionType(inputs, () if result is ir.none else (result,))
            case Opcode.TypeImage:
                element = self.get(cursor.word())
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
        raise ir.Invalid("the dialect has no such type")

    def _struct_name(self, id: int) -> str:
        """One that waited may have to refer to itself, so it needs a name."""
        if id not in self._struct_names:
            name = re.sub(r"[^\w$.]|^(?=[\d$.])", "_", self.names.get(id, ""), flags=re.ASCII)
            name = name or f"spirv_struct_{id}" * (id in self._waiting)
            self._struct_names[id] = name and claim_name(self._taken_names, name)
        return self._struct_names[id]

    def _struct(self, id: int, cursor: Cursor, decorations: list[Decorated]) -> ir.Type:
        types = self._members(cursor)
        notes = [self._decorations.of_type((id, position)) for position in range(len(types))]
        has_layout = all("Offset" in dict(each) for each in notes)
        offsets = [_take(each, "Offset") if has_layout else None for each in notes]
        members = tuple(map(spirv.Member, types, offsets, map(tuple, notes)))
        held = tuple(decorations)
        decorations.clear()
        return spirv.StructType(members, self._struct_name(id) or None, held)


_FLOATS: dict[tuple[int, ...], ir.Type] = {
    (16,): ir.f16,
    (32,): ir.f32,
    (64,): ir.f64,
    (16, 0): ir.bf16,
}


def _check_length(length: int, cursor: Cursor) -> None:
    if length > MAX_SPELLING:
        raise cursor.error("the type is too large to be written out")


def _take(decorations: list[Decorated], name: str) -> int | None:
    value = dict(decorations).get(name)
    decorations[:] = [each for each in decorations if each[0] != name]
    return value.value if isinstance(value, ir.IntegerAttr) else None
