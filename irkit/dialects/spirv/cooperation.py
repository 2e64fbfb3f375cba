"""Loads, stores and products that a whole subgroup does together."""

from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constraints import AnyValue, CooperativeMatrix, Int32, Integer, Pointer
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.memory import Access, Alignment, format_pointer, parse_pointer
from irkit.dialects.spirv.structs import is_scalar
from irkit.dialects.spirv.types import CooperativeMatrixType, PointerType
from irkit.text import Parser, Printer

_Layout = enums.CooperativeMatrixLayoutKHR.kind()
_LAYOUT_AND_ACCESS = "$matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? attr-dict `:`"
_POINTER = "!spirv.ptr<f32, StorageBuffer>"
_TILE = "!spirv.coopmatrix<8x8xf32, Subgroup, Matrix{}>"


def _undefined(**types: str) -> str:
    return "".join(f"%{name} = spirv.Undef : {type}\n" for name, type in types.items())


def _verify_transfer(op: CooperativeMatrixLoad | CooperativeMatrixStore, forbidden: str) -> None:
    pointee, flags = op.pointer.type.pointee, op.memory_operand
    if not is_scalar(pointee) and not isinstance(pointee, ir.VectorType):
        raise Invalid(f"Pointer must point to a scalar or vector type but provided '{pointee}'")
    if flags is None:
        return
    if forbidden in flags:
        raise Invalid(f"not compatible with memory operand '{forbidden}'")
    if "Aligned" in flags and op.alignment is None:
        raise Invalid("missing value for the 'Aligned' memory operand")
    if "Aligned" not in flags and op.alignment is not None:
        raise Invalid("found alignment attribute for non-'Aligned' memory operand")


class CooperativeMatrixLoad(Instruction, name="spirv.KHR.CooperativeMatrixLoad"):
    """Reads a matrix whose rows or columns are `stride` elements apart."""

    pointer: Value[PointerType] = operand(Pointer)
    matrix_layout: str = attribute(_Layout)
    stride: Value = operand(Integer)
    memory_operand: frozenset[str] | None = attribute(Access, default=None)
    alignment: int | None = attribute(Alignment, default=None)
    result: Value = returns(CooperativeMatrix)
    syntax = f"$pointer `,` $stride `,` {_LAYOUT_AND_ACCESS} type(operands) `->` type($result)"
    example = (
        _undefined(q=_POINTER)
        + f"%r = OP %q, %a, <RowMajor> : {_POINTER}, i32 -> {_TILE.format('A')}"
    )

    @signature_only
    def verify(self) -> None:
        _verify_transfer(self, "MakePointerAvailable")


class CooperativeMatrixStore(Instruction, name="spirv.KHR.CooperativeMatrixStore"):
    """Writes a matrix with its rows or columns `stride` elements apart."""

    pointer: Value[PointerType] = operand(Pointer)
    value: Value = operand(CooperativeMatrix, key="object")
    matrix_layout: str = attribute(_Layout)
    stride: Value = operand(Integer)
    memory_operand: frozenset[str] | None = attribute(Access, default=None)
    alignment: int | None = attribute(Alignment, default=None)
    syntax = f"$pointer `,` $value `,` $stride `,` {_LAYOUT_AND_ACCESS} type(operands)"
    example = (
        _undefined(q=_POINTER, t=_TILE.format("A"))
        + f"OP %q, %t, %a, <RowMajor> : {_POINTER}, {_TILE.format('A')}, i32"
    )

    @signature_only
    def verify(self) -> None:
        _verify_transfer(self, "MakePointerVisible")


class CooperativeMatrixMulAdd(Pure, Instruction, name="spirv.KHR.CooperativeMatrixMulAdd"):
    """`a * b + c`."""

    a: Value[CooperativeMatrixType] = operand(CooperativeMatrix)
    b: Value[CooperativeMatrixType] = operand(CooperativeMatrix)
    c: Value[CooperativeMatrixType] = operand(CooperativeMatrix)
    matrix_operands: frozenset[str] | None = attribute(
        enums.CooperativeMatrixOperandsKHR.kind(), default=None
    )
    result: Value = returns(CooperativeMatrix)
    syntax = """$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict
        `:` type($a) `,` type($b) `->` type($c)"""
    rules = (SameType("c", "result"),)
    example = _undefined(s=_TILE.format("A"), t=_TILE.format("B"), u=_TILE.format("Acc")) + (
        f"%r = OP %s, %t, %u : {_TILE.format('A')}, {_TILE.format('B')} -> {_TILE.format('Acc')}"
    )

    @signature_only
    def verify(self) -> None:
        a, b, c = types = self.a.type, self.b.type, self.c.type
        for position, use in enumerate(["MatrixA", "MatrixB", "MatrixAcc"]):
            if types[position].use != use:
                raise Invalid(f"operand #{position} must be of use '{use}'")
        if not a.scope == b.scope == c.scope:
            raise Invalid("matrix scope mismatch")
        sizes = (a.shape[0], c.shape[0]), (b.shape[1], c.shape[1]), (a.shape[1], b.shape[0])
        for dimension, (one, other) in zip("MNK", sizes, strict=True):
            if one != other:
                raise Invalid(f"matrix size mismatch on dimension '{dimension}'")
        if self.matrix_operands is not None and not all(
            isinstance(t.element, ir.IntegerType) for t in types
        ):
            raise Invalid("Matrix Operands require all matrix element types to be Integer Types")


_MatrixType = kinds.AnyTypeAttribute.requiring(
    f"type attribute of {CooperativeMatrix.summary}", CooperativeMatrix.accepts
)


class CooperativeMatrixLength(Pure, Instruction, name="spirv.KHR.CooperativeMatrixLength"):
    """How many elements of such a matrix each invocation holds."""

    cooperative_matrix_type: ir.Type = attribute(_MatrixType)
    result: Value = returns(Int32)
    syntax = "attr-dict `:` $cooperative_matrix_type"
    example = f"%r = OP : {_TILE.format('A')}"


def _verify_block(pointer: Value[PointerType], value: Value) -> None:
    element = value.type.element if isinstance(value.type, ir.VectorType) else value.type
    if pointer.type.pointee is not element:
        raise Invalid("mismatch in result type and pointer type")


class SubgroupBlockRead(Instruction, name="spirv.INTEL.SubgroupBlockRead"):
    """Reads consecutive numbers, one or a vector for each invocation."""

    pointer: Value[PointerType] = operand(Pointer, key="ptr")
    result: Value = returns(AnyValue, key="value")
    syntax = "$pointer attr-dict `:` type($pointer) `->` type($result)"
    example = _undefined(q=_POINTER) + f"%r = OP %q : {_POINTER} -> vector<4xf32>"

    @signature_only
    def verify(self) -> None:
        _verify_block(self.pointer, self.result)


class SubgroupBlockWrite(Instruction, name="spirv.INTEL.SubgroupBlockWrite"):
    """Writes consecutive numbers, one or a vector from each invocation."""

    pointer: Value[PointerType] = operand(Pointer, key="ptr")
    value: Value = operand(AnyValue)
    example = _undefined(q=_POINTER) + 'OP "StorageBuffer" %q, %v : vector<4xf32>'

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        pointer, storage_class = parse_pointer(parser)
        parser.expect(",")
        uses, type = [pointer, parser.operand()], parser.colon_type()
        types = [PointerType(ir.element_type(type), storage_class), type]
        return cls.create(parser.resolve_all(uses, types), (), parser.attr_dict_with_keyword())

    def format(self, printer: Printer) -> str:
        return (
            f"{format_pointer(printer, self.pointer)}, {printer.value(self.value)} : "
            f"{self.value.type.asm}{printer.attr_dict(self, keyword=True)}"
        )

    @signature_only
    def verify(self) -> None:
        _verify_block(self.pointer, self.value)
