"""What each builtin type becomes in SPIR-V, given what the target offers."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import spirv
from irkit.ir.strides import strides_and_offset
from irkit.rewrite import TypeConverter

if TYPE_CHECKING:
    from irkit.dialects.spirv.availability import Environment

LAID_OUT = ("StorageBuffer", "Uniform", "PushConstant", "PhysicalStorageBuffer")
"""The storage classes that the host sees, whose types have strides and offsets."""


class Options(NamedTuple):
    emulate_narrow_scalars: bool = True
    emulate_small_floats: bool = True
    use_64bit_index: bool = False
    bool_bits: int = 8


def storage_of(type: ir.Type) -> str | None:
    space = type.memory_space if isinstance(type, ir.BaseMemRefType) else None
    return space.case if isinstance(space, spirv.enums.StorageClass) else None


def static_strides(type: ir.MemRefType) -> tuple[tuple[int, ...], int] | None:
    found = strides_and_offset(type)
    return None if found is None or ir.DYNAMIC in (*found[0], found[1]) else found


class SpirvTypes(TypeConverter):
    """A number that is too narrow for the target is held in 32 bits. One too wide has no type."""

    def __init__(self, environment: Environment, options: Options) -> None:
        super().__init__(self._convert)
        self.environment, self.options = environment, options
        self.index = ir.i64 if options.use_64bit_index else ir.i32

    def _convert(self, type: ir.Type) -> ir.Type | None:
        if isinstance(type, spirv.SpirvType):
            return type
        if isinstance(type, ir.MemRefType):
            return self._pointer(type)
        if isinstance(type, ir.TensorType):
            if not (type.is_static and 0 < type.size < 1 << 32):
                return None
            element = self._scalar(type.element)
            return element and spirv.ArrayType(type.size, element)
        return self._plain(type)

    def _scalar(self, type: ir.Type, storage: str = "") -> ir.Type | None:
        if type is ir.index:
            return self.index
        if not isinstance(type, ir.IntegerType | ir.FloatType):
            return None
        if isinstance(type, ir.FloatType) and type.width == 8:
            return ir.i8 if self.options.emulate_small_floats else None
        if type.width == 1:
            return type if type is ir.i1 else None
        if not spirv.is_scalar(type):
            if not (isinstance(type, ir.IntegerType) and type.width in (2, 4)):
                return None
        elif not self.environment.lacks(type, storage):
            return type
        if type.width > 32 or not self.options.emulate_narrow_scalars:
            return None
        return ir.f32 if isinstance(type, ir.FloatType) else type.replace(width=32)

    def _plain(self, type: ir.Type, storage: str = "") -> ir.Type | None:
        """Numbers, and vectors of them."""
        if isinstance(type, ir.ComplexType):
            is_native = self._scalar(type.element, storage) is type.element
            return ir.VectorType((2,), type.element) if is_native else None
        element = self._scalar(ir.element_type(type), storage)
        if not isinstance(type, ir.ShapedType) or element is None:
            return element
        if not isinstance(type, ir.VectorType) or type.rank > 1 or type.is_scalable:
            return None
        if type.size == 1:
            return element
        is_sub_byte = isinstance(type.element, ir.IntegerType) and type.element.width in (2, 4)
        lengths = range(5) if is_sub_byte else spirv.VECTOR_LENGTHS
        return type.replace(element=element) if type.size in lengths else None

    def stored_bits(self, element: ir.Type) -> int:
        """How much room a memref gives each element."""
        if element is ir.i1:
            return self.options.bool_bits
        if isinstance(element, ir.ComplexType):
            return 2 * self.stored_bits(element.element)
        if isinstance(element, ir.VectorType):
            return element.size * self.stored_bits(element.element)
        return spirv.bit_width(self.index if element is ir.index else element)

    def cell(self, type: ir.MemRefType) -> ir.Type | None:
        """The element of the array that holds a memref. Several narrow ones may share a cell."""
        element = type.element
        if element is ir.i1 and self.options.bool_bits == 8:
            element = ir.i8
        if ir.element_type(element) is ir.i1:
            return None
        return self._plain(element, storage_of(type) or "")

    def _pointer(self, type: ir.MemRefType) -> ir.Type | None:
        if (storage := storage_of(type)) is None or (cell := self.cell(type)) is None:
            return None
        cell_bits, is_laid_out = spirv.bit_width(cell), storage in LAID_OUT
        stride, is_kernel = cell_bits // 8 * is_laid_out, "Kernel" in self.environment
        array: ir.Type = cell if is_kernel else spirv.RuntimeArrayType(cell, stride)
        if type.is_static:
            if (layout := static_strides(type)) is None:
                return None
            spans = list(zip(type.shape, layout[0], strict=True))
            last = sum([(size - 1) * step for size, step in spans])
            count = layout[1] + max([last + 1] + [size * step for size, step in spans])
            count = -(-count * self.stored_bits(type.element) // cell_bits)
            if not (type.size and 0 < count < 1 << 32):
                return None
            array = spirv.ArrayType(count, cell, stride)
        if not is_kernel:
            array = spirv.StructType((spirv.Member(array, 0 if is_laid_out else None),))
        return spirv.PointerType(array, storage)
