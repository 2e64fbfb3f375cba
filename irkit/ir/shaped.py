"""Vectors, tensors and memrefs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from irkit.ir.affine_map import AffineMap
from irkit.ir.attributes import DictionaryAttr, IntegerAttr, StringAttr, spell_untyped
from irkit.ir.diagnostics import Invalid
from irkit.ir.interned import Attribute, Type
from irkit.ir.types import ComplexType, FloatType, IndexType, IntegerType

if TYPE_CHECKING:
    from collections.abc import Sequence

DYNAMIC = -(1 << 63)
"""The size, stride or offset that is written `?`."""

_SCALARS = (IntegerType, IndexType, FloatType)


def spell_size(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


def _is_from_dialect(attribute: Attribute) -> bool:
    return attribute.spell().startswith(attribute.sigil)


class ShapedType(Type):
    """A container of elements, with or without a known rank."""

    if TYPE_CHECKING:

        @property
        def element(self) -> Type: ...


class RankedType(ShapedType):
    shape: tuple[int, ...]
    element: Type

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def size(self) -> int:
        """The number of elements of a static shape."""
        return math.prod(self.shape)

    def _spell_shape(self) -> str:
        return "".join([f"{spell_size(size)}x" for size in self.shape]) + self.element.asm


class VectorType(RankedType):
    scalable: tuple[bool, ...] = ()
    """One flag for each dimension; it may be left out when none is scalable."""

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        shape, element, scalable = values
        return shape, element, scalable or (False,) * len(shape)

    def verify(self) -> None:
        if not (isinstance(self.element, _SCALARS) or _is_from_dialect(self.element)):
            raise Invalid("failed to verify 'elementType': VectorElementTypeInterface instance")
        if any(size <= 0 for size in self.shape):
            sizes = ", ".join(map(str, self.shape))
            raise Invalid(f"vector types must have positive constant sizes but got {sizes}")
        if len(self.scalable) != self.rank:
            raise Invalid(f"number of dims must match, got {len(self.scalable)} and {self.rank}")

    @property
    def is_scalable(self) -> bool:
        return True in self.scalable

    def spell(self) -> str:
        dimensions = zip(self.shape, self.scalable, strict=True)
        sizes = "".join(f"[{size}]x" if scalable else f"{size}x" for size, scalable in dimensions)
        return f"vector<{sizes}{self.element.asm}>"


class BaseTensorType(ShapedType):
    def verify(self) -> None:
        element = self.element
        if not (
            isinstance(element, (*_SCALARS, ComplexType, VectorType)) or _is_from_dialect(element)
        ):
            raise Invalid("invalid tensor element type")


class TensorType(RankedType, BaseTensorType):
    encoding: Attribute | None = None

    def spell(self) -> str:
        encoding = "" if self.encoding is None else f", {self.encoding.asm}"
        return f"tensor<{self._spell_shape()}{encoding}>"


class UnrankedTensorType(BaseTensorType):
    element: Type

    def spell(self) -> str:
        return f"tensor<*x{self.element.asm}>"


class StridedLayout(Attribute):
    strides: tuple[int, ...]
    offset: int = 0

    def spell(self) -> str:
        offset = f", offset: {spell_size(self.offset)}" if self.offset else ""
        return f"strided<[{', '.join(map(spell_size, self.strides))}]{offset}>"


def _without_default(space: Attribute | None) -> Attribute | None:
    return None if isinstance(space, IntegerAttr) and space.value == 0 else space


class BaseMemRefType(ShapedType):
    if TYPE_CHECKING:

        @property
        def memory_space(self) -> Attribute | None: ...

    def verify(self) -> None:
        allowed = (*_SCALARS, ComplexType, VectorType, BaseMemRefType)
        if not (isinstance(self.element, allowed) or _is_from_dialect(self.element)):
            raise Invalid("invalid memref element type")
        space = self.memory_space
        builtin = (IntegerAttr, StringAttr, DictionaryAttr)
        if not (space is None or isinstance(space, builtin) or _is_from_dialect(space)):
            raise Invalid("unsupported memory space Attribute")

    def _spell_space(self) -> str:
        return "" if self.memory_space is None else f", {spell_untyped(self.memory_space)}"


class MemRefType(RankedType, BaseMemRefType):
    layout: AffineMap | StridedLayout | None = None
    """None is the identity."""
    memory_space: Attribute | None = None

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        shape, element, layout, space = values
        if isinstance(layout, AffineMap) and layout.is_identity and layout.dims == len(shape):
            layout = None
        return shape, element, layout, _without_default(space)

    def verify(self) -> None:
        super().verify()
        if isinstance(self.layout, AffineMap) and self.layout.dims != self.rank:
            raise Invalid(
                "memref layout mismatch between rank and affine map: "
                f"{self.rank} != {self.layout.dims}"
            )
        if isinstance(self.layout, StridedLayout) and len(self.layout.strides) != self.rank:
            raise Invalid("expected the number of strides to match the rank")

    def spell(self) -> str:
        layout = "" if self.layout is None else f", {self.layout.asm}"
        return f"memref<{self._spell_shape()}{layout}{self._spell_space()}>"


class UnrankedMemRefType(BaseMemRefType):
    element: Type
    memory_space: Attribute | None = None

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        return values[0], _without_default(values[1])

    def spell(self) -> str:
        return f"memref<*x{self.element.asm}{self._spell_space()}>"


def element_type(type: Type) -> Type:
    """The element of a shaped type; any other type is its own."""
    return type.element if isinstance(type, ShapedType) else type


def with_element(type: Type, element: Type) -> Type:
    """`element` in the shape of `type`."""
    return type.replace(element=element) if isinstance(type, ShapedType) else element


def compatible_sizes(a: Sequence[int], b: Sequence[int]) -> bool:
    return len(a) == len(b) and all(x == y or DYNAMIC in (x, y) for x, y in zip(a, b, strict=True))


def compatible_shapes(types: Sequence[Type]) -> bool:
    """Whether none of the types is shaped, or all are and could have one shape at run time."""
    shaped = [type for type in types if isinstance(type, ShapedType)]
    if len(shaped) != len(types):
        return not shaped
    if len({isinstance(type, VectorType) and type.is_scalable for type in shaped}) > 1:
        return False
    shapes = [type.shape for type in shaped if isinstance(type, RankedType)]
    return all(compatible_sizes(a, b) for a in set(shapes) for b in set(shapes))
