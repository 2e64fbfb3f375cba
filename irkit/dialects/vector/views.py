"""Seeing a memref of scalars as a memref of vectors."""

from __future__ import annotations

from typing import cast

from irkit import ir
from irkit.define import AnyMemRef, Invalid, Pure, Value, operand, returns, signature_only
from irkit.dialects.vector.shapes import dims_of
from irkit.ir.strides import has_identity_layout, strides_and_offset

StaticMemRef = AnyMemRef.where(f"statically shaped {AnyMemRef.summary}", lambda t: t.is_static)


def _is_row_major(type: ir.MemRefType) -> bool:
    return strides_and_offset(type) == strides_and_offset(type.replace(layout=None))


def _flat_shape(type: ir.MemRefType) -> tuple[int, ...]:
    return (*type.shape, *[dim.size for dim in dims_of(type.element)])


class TypeCast(Pure, name="vector.type_cast"):
    """The same memory, with trailing dimensions moved into or out of a vector element type.

    %r = vector.type_cast %m : memref<8x8xf32> to memref<vector<8x8xf32>>
    """

    source: Value = operand(StaticMemRef, key="memref")
    result: Value = returns(AnyMemRef)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @signature_only
    def verify(self) -> None:
        source, result = (cast("ir.MemRefType", v.type) for v in (self.source, self.result))
        if not _is_row_major(source):
            raise Invalid("expects operand to be a memref with identity layout")
        if not has_identity_layout(result):
            raise Invalid("expects result to be a memref with identity layout")
        if result.memory_space is not source.memory_space:
            raise Invalid("expects result in same memory space")
        if ir.element_type(source.element) is not ir.element_type(result.element):
            raise Invalid(
                f"expects result and operand with same underlying scalar type: '{result}'"
            )
        if _flat_shape(source) != _flat_shape(result):
            raise Invalid(f"expects concatenated result and operand shapes to be equal: '{result}'")
