"""LLVM packs the lanes of a vector, but in an array it gives an `i1` a byte, and an `i24` four."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.vector.lowering.building import spare_bits
from irkit.dialects.vector.shapes import vector_type

if TYPE_CHECKING:
    from irkit.lowerings.llvm.rewriter import LLVMRewriter


def gap_between_lanes(type: ir.VectorType, base: ir.Value) -> int:
    """In bits, when the lanes of a vector are the elements of a memref."""
    return 0 if type.size == 1 and not type.is_scalable else spare_bits(ir.element_type(base.type))


def spread_type(type: ir.VectorType, base: ir.Value) -> ir.VectorType:
    """A converted vector, with lanes as wide as the elements of a memref are apart."""
    gap = gap_between_lanes(type, base)
    return type.replace(element=ir.IntegerType(llvm.bit_width(type.element) + gap)) if gap else type


def repacked(value: ir.Value, type: ir.Type, rewriter: LLVMRewriter) -> ir.Value:
    """The bits of each lane, in a lane of another width."""

    def bitcast(value: ir.Value, to: ir.Type) -> ir.Value:
        return value if value.type is to else rewriter.emit(llvm.Bitcast(value, result_types=[to]))

    def bits(type: ir.Type) -> ir.Type:
        return ir.with_element(type, ir.IntegerType(llvm.bit_width(ir.element_type(type))))

    if value.type is type:
        return value
    return bitcast(rewriter.resized(bitcast(value, bits(value.type)), bits(type), llvm.ZExt), type)


def spread(value: ir.Value, base: ir.Value, rewriter: LLVMRewriter) -> ir.Value:
    return repacked(value, spread_type(vector_type(value), base), rewriter)
