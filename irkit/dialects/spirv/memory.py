"""Loads, stores and the pointers that they go through."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Derived,
    Invalid,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constants import constant_integer
from irkit.dialects.spirv.constraints import AnyValue, Int32, Integer, Pointer
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.structs import StructType, is_composite, part_type
from irkit.dialects.spirv.types import PointerType, RuntimeArrayType
from irkit.text import Parser, Printer, Use

Access = enums.MemoryAccess.kind()
Alignment = kinds.Int32.where(
    "whose value is positive and whose value is a power of two > 0",
    lambda value: value > 0 and value & (value - 1) == 0,
)


def _parse_access(parser: Parser, attributes: dict[str, ir.Attribute], prefix: str = "") -> None:
    """An optional `["Volatile|Aligned", 4]`."""
    if parser.accept("["):
        key = prefix + "memory_access"
        attributes[key] = access = enums.MemoryAccess.parse_quoted(parser, key)
        if "Aligned" in access.flags:
            parser.expect(",")
            attributes[prefix + "alignment"] = parser.attribute(ir.i32)
        parser.expect("]")


def _format_access(flags: frozenset[str] | None, alignment: int | None) -> str:
    if flags is None:
        return ""
    return f' ["{enums.MemoryAccess(flags).word}"{f", {alignment}" if alignment else ""}]'


def _verify_access(flags: frozenset[str] | None, alignment: int | None) -> None:
    if flags is not None and "Aligned" in flags:
        if alignment is None:
            raise Invalid("missing alignment value")
    elif alignment is not None:
        how = "without aligned" if flags is None else "with non-aligned"
        raise Invalid(f"invalid alignment specification {how} memory access specification")


def parse_pointer(parser: Parser) -> tuple[Use, str]:
    """`"Function" %pointer`: the use, and its storage class."""
    storage_class = enums.StorageClass.parse_quoted(parser).case
    return parser.operand(), storage_class


def format_pointer(printer: Printer, pointer: Value[PointerType]) -> str:
    return f' "{pointer.type.storage_class}" {printer.value(pointer)}'


def verify_pointee(pointer: Value[PointerType], value: Value) -> None:
    if pointer.type.pointee is not value.type:
        raise Invalid("mismatch in result type and pointer type")


_SPELLED = ("memory_access", "alignment", "source_memory_access", "source_alignment")


class Load(Instruction, name="spirv.Load"):
    """Reads through a pointer."""

    pointer: Value[PointerType] = operand(Pointer, key="ptr")
    memory_access: frozenset[str] | None = attribute(Access, default=None)
    alignment: int | None = attribute(Alignment, default=None)
    result: Value = returns(AnyValue, key="value")
    rules = (Derived("result", "pointer", lambda type: type.pointee),)
    example = """%q = spirv.Variable : !spirv.ptr<f32, Function>
        %r = OP "Function" %q ["Aligned", 4] : f32"""

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        (use, storage_class), attributes = parse_pointer(parser), dict[str, ir.Attribute]()
        _parse_access(parser, attributes)
        parser.attr_dict(attributes)
        type = parser.colon_type()
        return cls.create(
            [parser.resolve(use, PointerType(type, storage_class))], [type], attributes
        )

    def format(self, printer: Printer) -> str:
        return (
            format_pointer(printer, self.pointer)
            + _format_access(self.memory_access, self.alignment)
            + f"{printer.attr_dict(self, _SPELLED[:2])} : {self.result.type.asm}"
        )

    @signature_only
    def verify(self) -> None:
        verify_pointee(self.pointer, self.result)
        _verify_access(self.memory_access, self.alignment)


class Store(Instruction, name="spirv.Store"):
    """Writes through a pointer."""

    pointer: Value[PointerType] = operand(Pointer, key="ptr")
    value: Value = operand(AnyValue)
    memory_access: frozenset[str] | None = attribute(Access, default=None)
    alignment: int | None = attribute(Alignment, default=None)
    example = """%q = spirv.Variable : !spirv.ptr<f32, Function>
        OP "Function" %q, %x : f32"""

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        storage_class, start = enums.StorageClass.parse_quoted(parser).case, parser.pos
        uses, attributes = parser.operands(), dict[str, ir.Attribute]()
        if len(uses) != 2:
            raise parser.error("expected 2 operands", start)
        _parse_access(parser, attributes)
        type = parser.colon_type()
        operands = parser.resolve_all(uses, [PointerType(type, storage_class), type])
        return cls.create(operands, (), parser.attr_dict(attributes))

    def format(self, printer: Printer) -> str:
        return (
            f"{format_pointer(printer, self.pointer)}, {printer.value(self.value)}"
            + _format_access(self.memory_access, self.alignment)
            + f" : {self.value.type.asm}{printer.attr_dict(self, _SPELLED[:2])}"
        )

    @signature_only
    def verify(self) -> None:
        verify_pointee(self.pointer, self.value)
        _verify_access(self.memory_access, self.alignment)


class CopyMemory(Instruction, name="spirv.CopyMemory"):
    """Writes through the first pointer what it reads through the second."""

    target: Value[PointerType] = operand(Pointer)
    source: Value[PointerType] = operand(Pointer)
    memory_access: frozenset[str] | None = attribute(Access, default=None)
    alignment: int | None = attribute(Alignment, default=None)
    source_memory_access: frozenset[str] | None = attribute(Access, default=None)
    source_alignment: int | None = attribute(Alignment, default=None)
    example = """%q = spirv.Variable : !spirv.ptr<f32, Function>
        OP "Function" %q, "Function" %q : f32"""

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        pointers, attributes = [parse_pointer(parser)], dict[str, ir.Attribute]()
        parser.expect(",")
        pointers.append(parse_pointer(parser))
        _parse_access(parser, attributes)
        if parser.accept(","):
            _parse_access(parser, attributes, "source_")
        parser.attr_dict(attributes)  # MLIR prints them here, but reads them only at the end
        type = parser.colon_type()
        operands = [parser.resolve(use, PointerType(type, storage)) for use, storage in pointers]
        return cls.create(operands, (), parser.attr_dict(attributes))

    def format(self, printer: Printer) -> str:
        return (
            f" {format_pointer(printer, self.target)}, {format_pointer(printer, self.source)}"
            + _format_access(self.memory_access, self.alignment)
            + ", "
            + _format_access(self.source_memory_access, self.source_alignment)
            + f"{printer.attr_dict(self, _SPELLED)} : {self.target.type.pointee.asm}"
        )

    @signature_only
    def verify(self) -> None:
        if self.target.type.pointee is not self.source.type.pointee:
            raise Invalid("both operands must be pointers to the same type")
        _verify_access(self.memory_access, self.alignment)
        _verify_access(self.source_memory_access, self.source_alignment)


def _chain_fault(message: str) -> Invalid:
    return Invalid(f"'spirv.AccessChain' {message}", bare=True)


def pointer_into(base: PointerType, indices: Sequence[Value]) -> PointerType:
    """The type of the pointer that an access chain gives."""
    type, position = base.pointee, 0
    for index in indices:
        if not is_composite(type):
            raise _chain_fault(
                f"op cannot extract from non-composite type '{type}' with index {position}"
            )
        position = 0
        if isinstance(type, StructType):
            need = "index must be an integer spirv.Constant to access element of spirv.struct"
            if index.op is None:
                raise _chain_fault(f"op {need}")
            if (member := constant_integer(index)) is None:
                raise _chain_fault(f"{need}, but provided {index.op.name}")
            if not 0 <= (position := member) < len(type.body):
                raise _chain_fault(f"op index {position} out of bounds for '{type}'")
        type = part_type(type, position)
    return PointerType(type, base.storage_class)


def _verify_chain(base: Value[PointerType], indices: Sequence[Value], result: Value) -> None:
    if (expected := pointer_into(base.type, indices)) is not result.type:
        raise Invalid(f"invalid result type: expected '{expected}', but provided '{result.type}'")


class AccessChain(Pure, Instruction, name="spirv.AccessChain"):
    """A pointer to a part of a composite. An index into a struct must be a constant."""

    base: Value[PointerType] = operand(Pointer, key="base_ptr")
    indices: Sequence[Value] = variadic(Integer)
    result: Value[PointerType] = returns(Pointer, key="component_ptr")
    syntax = (
        "$base `[` $indices `]` attr-dict `:` type($base) `,` type($indices) `->` type($result)"
    )
    example = """%q = spirv.Variable : !spirv.ptr<vector<4xf32>, Function>
        %r = OP %q[%a] : !spirv.ptr<vector<4xf32>, Function>, i32 -> !spirv.ptr<f32, Function>"""

    @classmethod
    def into(cls, base: Value[PointerType], indices: Sequence[Value]) -> Self:
        return cls(base, indices, result_types=[pointer_into(base.type, indices)])

    def verify(self) -> None:
        _verify_chain(self.base, self.indices, self.result)


class OffsetChain(Pure, Instruction):
    base: Value[PointerType] = operand(Pointer, key="base_ptr")
    element: Value = operand(Integer)
    indices: Sequence[Value] = variadic(Integer, default=())
    result: Value[PointerType] = returns(Pointer)
    syntax = """$base `[` $element ($indices^)? `]` attr-dict
        `:` type($base) `,` type($element) (`,` type($indices)^)? `->` type($result)"""
    example = """%q = spirv.Undef : !spirv.ptr<f32, Generic>
        %r = OP %q[%a] : !spirv.ptr<f32, Generic>, i32 -> !spirv.ptr<f32, Generic>"""

    def verify(self) -> None:
        _verify_chain(self.base, self.indices, self.result)


class PtrAccessChain(OffsetChain, name="spirv.PtrAccessChain"):
    """An access chain that first steps over `element` whole pointees."""


class InBoundsPtrAccessChain(OffsetChain, name="spirv.InBoundsPtrAccessChain"):
    """A `spirv.PtrAccessChain` that is known to stay inside the object."""


class ArrayLength(Pure, Instruction, name="spirv.ArrayLength"):
    """The length of the runtime array that ends a buffer's struct. MLIR 22 lacks it."""

    pointer: Value[PointerType] = operand(Pointer, key="structure")
    member: int = attribute(kinds.Int32)
    result: Value = returns(Int32)
    syntax = "$pointer `[` $member `]` attr-dict `:` type($pointer)"
    example = """%q = spirv.Undef : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
        %r = OP %q[0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>"""

    @signature_only
    def verify(self) -> None:
        struct = self.pointer.type.pointee
        types = struct.members if isinstance(struct, StructType) else ()
        if not 0 <= self.member == len(types) - 1 or not isinstance(types[-1], RuntimeArrayType):
            raise Invalid("must name the last member of a struct, which is a runtime array")
