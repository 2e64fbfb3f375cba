"""Constraints on memref types, and the checks that several ops make of them."""

from __future__ import annotations

from irkit import ir
from irkit.define import AnyMemRef, AnyType, Constraint, Invalid, Value, memref_of
from irkit.ir.strides import strides_and_offset


def flat_memref_of(element: Constraint) -> Constraint:
    memref = memref_of(element)
    return memref.where(f"1D {memref.summary}", lambda type: type.rank == 1)


FlatMemRef = flat_memref_of(AnyType)
StaticMemRef = AnyMemRef.where(f"statically shaped {AnyMemRef.summary}", lambda t: t.is_static)
StridedMemRef = AnyMemRef.where(
    f"strided {AnyMemRef.summary}", lambda type: strides_and_offset(type) is not None
)


def ranked(value: Value) -> ir.MemRefType:
    """The type of a value that must be a ranked memref."""
    type = value.type
    if not isinstance(type, ir.MemRefType):
        raise Invalid(f"expected a ranked memref, but got '{type}'", culprit=value)
    return type


def memref_type(value: Value) -> ir.BaseMemRefType:
    """The type of a value that must be a memref, ranked or not."""
    type = value.type
    return type if isinstance(type, ir.UnrankedMemRefType) else ranked(value)


def strided_layout(type: ir.MemRefType) -> ir.StridedLayout:
    """The strides and offset of a type that must have them, however its layout is spelt."""
    if (found := strides_and_offset(type)) is None:
        raise Invalid(f"base type '{type}' is not strided", culprit=type, bare=True)
    return ir.StridedLayout(*found)


def _difference(what: str, role: str, source: ir.Type, other_role: str, other: ir.Type) -> Invalid:
    return Invalid(
        f"different {what} specified for {role} type '{source}' "
        f"and {other_role} memref type '{other}'",
        culprit=other,
        bare=True,
    )


def verify_same_space(base: ir.MemRefType, role: str, view: ir.MemRefType) -> None:
    if base.memory_space is not view.memory_space:
        raise _difference("memory spaces", "base memref", base, role, view)


def verify_same_storage(role: str, source: ir.BaseMemRefType, result: ir.MemRefType) -> None:
    """Both hold the same kind of element in the same memory space."""
    if source.memory_space is not result.memory_space:
        raise _difference("memory spaces", role, source, "result", result)
    if source.element is not result.element:
        raise _difference("element types", role, source, "result", result)


def agree(a: int, b: int) -> bool:
    """Whether two sizes, strides or offsets could be equal at run time."""
    return a == b or ir.DYNAMIC in (a, b)
