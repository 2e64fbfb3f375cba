"""What each builtin type becomes in the `llvm` dialect."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import llvm
from irkit.ir.strides import strides_and_offset
from irkit.ir.types import MAX_INTEGER_WIDTH
from irkit.rewrite import Decline, TypeConverter

POINTER_BYTES = 8


def pointer_into(type: ir.BaseMemRefType) -> llvm.PointerType:
    """The type of a pointer to a memref's elements."""
    space = type.memory_space
    if space is None:
        return llvm.ptr
    if not (isinstance(space, ir.IntegerAttr) and 0 <= space.value < 1 << 32):
        raise Decline(f"the memory space {space} is not the number of an address space")
    return llvm.PointerType(space.value)


def is_emulated_float(type: ir.Type) -> bool:
    """Whether it is or holds a float that LLVM lacks, and so can be moved but not computed with."""
    element = ir.element_type(type)
    return isinstance(element, ir.FloatType) and not llvm.is_float(element)


class LLVMTypes(TypeConverter):
    """Memrefs become descriptors, and N-D vectors become arrays of 1-D vectors."""

    def __init__(self, index_bitwidth: int = 0) -> None:
        """A width of 0 stands for that of the machine."""
        if not 0 <= index_bitwidth <= MAX_INTEGER_WIDTH:
            raise ir.Error(f"'{index_bitwidth}' is not a valid value for 'index-bitwidth'")
        super().__init__(self._counterpart)
        self.index = ir.IntegerType(index_bitwidth or 8 * POINTER_BYTES)

    def _counterpart(self, type: ir.Type) -> ir.Type | None:
        try:
            return self._lower(type)
        except Decline:
            return None

    def _part(self, type: ir.Type) -> ir.Type:
        if (converted := self.convert(type)) is None:
            raise Decline
        return converted

    def _lower(self, type: ir.Type) -> ir.Type | None:
        if llvm.is_compatible(type):
            return type
        match type:
            case ir.IndexType():
                return self.index
            case ir.IntegerType():
                return ir.IntegerType(type.width)
            case ir.FloatType() if type.width <= 8:
                return ir.IntegerType(type.width)
            case ir.ComplexType():
                return llvm.StructType((self._part(type.element),) * 2)
            case ir.FunctionType():
                return llvm.ptr
            case ir.VectorType():
                return self._rows(type)
            case ir.MemRefType() if strides_and_offset(type) and self.convert(type.element):
                return self.descriptor(pointer_into(type), type.rank)
            case ir.UnrankedMemRefType() if self.convert(type.element):
                return llvm.StructType((self.index, llvm.ptr))
            case llvm.FunctionType():
                inputs = tuple(map(self._part, type.inputs))
                return type.replace(result=self._part(type.result), inputs=inputs)
            case llvm.LLVMType():
                return type.map_parts(self._part)
        return None

    def _rows(self, type: ir.VectorType) -> ir.Type | None:
        element = self._part(type.element)
        row = ir.VectorType(type.shape[-1:] or (1,), element, type.scalable[-1:])
        if any(type.scalable[:-1]) or not llvm.is_vector(row):
            return None
        rows: ir.Type = row
        for size in reversed(type.shape[:-1]):
            rows = llvm.ArrayType(size, rows)
        return rows

    def descriptor(self, pointer: llvm.PointerType, rank: int) -> llvm.StructType:
        """The allocated and aligned pointers, the offset, and any sizes and strides."""
        lists = (llvm.ArrayType(rank, self.index),) * 2 if rank else ()
        return llvm.StructType((pointer, pointer, self.index, *lists))
