"""The structs that stand for memrefs in LLVM."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.memref.types import strided_layout
from irkit.ir.strides import has_identity_layout
from irkit.lowerings.llvm.types import POINTER_BYTES, pointer_into

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.lowerings.llvm.rewriter import LLVMRewriter

Field = tuple[int, ...]

ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = ((i,) for i in range(5))
"""The fields of a ranked descriptor. The allocated pointer is only there to be freed."""
RANK, RANKED = (0,), (1,)
"""The fields of an unranked descriptor: the rank, and the address of a ranked one."""


def size_field(dimension: int) -> Field:
    return *SIZES, dimension


def stride_field(dimension: int) -> Field:
    return *STRIDES, dimension


def fields_of(type: ir.BaseMemRefType) -> list[Field]:
    """The scalars of a descriptor, in the order in which functions pass them."""
    if not isinstance(type, ir.MemRefType):
        return [RANK, RANKED]
    dimensions = range(type.rank)
    return [
        ALLOCATED,
        ALIGNED,
        OFFSET,
        *map(size_field, dimensions),
        *map(stride_field, dimensions),
    ]


class Descriptor:
    """Reading a field emits an `extractvalue`. Assigning one emits an `insertvalue`.

    An int that is assigned becomes a constant first.
    """

    def __init__(self, rewriter: LLVMRewriter, type: ir.BaseMemRefType, value: ir.Value) -> None:
        self.rewriter = rewriter
        self.type = type
        self.value = value

    @classmethod
    def of(cls, rewriter: LLVMRewriter, memref: ir.Value) -> Self:
        """The descriptor of a value that still has its memref type."""
        pointer_into(memref.type)  # declines an unranked memref in an unknown memory space
        return cls(rewriter, memref.type, rewriter.converted(memref))

    @classmethod
    def new(
        cls, rewriter: LLVMRewriter, type: ir.BaseMemRefType, values: Iterable[ir.Value | int] = ()
    ) -> Self:
        """A descriptor whose first fields are `values`, and whose others are poison."""
        self = cls(rewriter, type, rewriter.poison(rewriter.type(type)))
        for field, value in zip(fields_of(type), values, strict=False):
            self[field] = value
        return self

    @classmethod
    def pack(
        cls, rewriter: LLVMRewriter, type: ir.BaseMemRefType, values: Sequence[ir.Value | int]
    ) -> Self:
        """Undoes `unpack`. Unlike `new`, it sets each stride right after its size."""
        self, layout = cls.new(rewriter, type, values[:3]), values[3:]
        for i in range(rank := len(layout) // 2):
            self[size_field(i)], self[stride_field(i)] = layout[i], layout[rank + i]
        return self

    @classmethod
    def around(
        cls, rewriter: LLVMRewriter, type: ir.MemRefType, allocated: ir.Value, aligned: ir.Value
    ) -> Self:
        """The descriptor of a memref whose type says all but where it is."""
        layout = strided_layout(type)
        numbers = layout.offset, *type.shape, *layout.strides
        return cls.pack(rewriter, type, [allocated, aligned, *numbers])

    @classmethod
    def unranked_on_stack(
        cls, rewriter: LLVMRewriter, type: ir.BaseMemRefType, rank: ir.Value
    ) -> tuple[Self, ir.Value, ir.Value]:
        """An unranked descriptor, and the address and size of the ranked one, which is unset."""
        self = cls.new(rewriter, type, [rank])
        size = self.ranked_bytes()
        self[RANKED] = ranked = rewriter.emit(llvm.Alloca(size, ir.i8))
        return self, ranked, size

    def __getitem__(self, field: Field) -> ir.Value:
        return self.rewriter.member(self.value, field)

    def __setitem__(self, field: Field, value: ir.Value | int) -> None:
        value = self.rewriter.index(value) if isinstance(value, int) else value
        self.value = self.rewriter.with_member(self.value, field, value)

    def unpack(self) -> list[ir.Value]:
        return [self[field] for field in fields_of(self.type)]

    def known(self, static: int, field: Field) -> ir.Value:
        """A constant for what the type says of a field, or the field if that is dynamic."""
        return self[field] if static == ir.DYNAMIC else self.rewriter.index(static)

    def start(self) -> ir.Value:
        """The address of the first element of a ranked memref."""
        assert isinstance(self.type, ir.MemRefType)
        base, offset = self[ALIGNED], strided_layout(self.type).offset
        if offset == 0:
            return base
        element = self.rewriter.type(self.type.element)
        return self.rewriter.address(base, element, self.known(offset, OFFSET))

    def element_pointer(self, indices: Sequence[ir.Value], in_bounds: bool = False) -> ir.Value:
        """The address of an element, from converted indices.

        With `in_bounds`, LLVM is told that the arithmetic does not wrap.
        """
        assert isinstance(self.type, ir.MemRefType)
        emit, strides = self.rewriter.emit, strided_layout(self.type).strides
        overflow: tuple[str, ...] = ()
        no_wrap: tuple[str, ...] = ()
        if in_bounds:
            # MLIR says `nuw` of any stride, which makes the address poison if one is negative.
            ascends = has_identity_layout(self.type) or min(strides, default=0) >= 0
            unsigned = ("nuw",) if ascends else ()
            overflow, no_wrap = ("nsw", *unsigned), ("inbounds", *unsigned)
        base, total = self.start(), None
        for i, (term, stride) in enumerate(zip(indices, strides, strict=False)):
            if stride != 1:
                term = emit(llvm.Mul(term, self.known(stride, stride_field(i)), overflow=overflow))
            total = term if total is None else emit(llvm.Add(total, term, overflow=overflow))
        if total is None:
            return base
        element = self.rewriter.type(self.type.element)
        return emit(llvm.GetElementPtr.of(base, element, [total], no_wrap))

    def pointer(self, field: Field) -> ir.Value:
        """The allocated or the aligned pointer, whether or not the memref is ranked."""
        if isinstance(self.type, ir.MemRefType):
            return self[field]
        return self.load_pointer(self[RANKED], field)

    def pointers(self) -> tuple[ir.Value, ir.Value]:
        """Both of them."""
        if isinstance(self.type, ir.MemRefType):
            return self[ALLOCATED], self[ALIGNED]
        ranked = self[RANKED]
        return self.load_pointer(ranked, ALLOCATED), self.load_pointer(ranked, ALIGNED)

    def slot(self, ranked: ir.Value, field: Field) -> ir.Value:
        """Where a pointer or the offset is, in the ranked descriptor at an address."""
        if field == ALLOCATED:
            return ranked
        return self.rewriter.address(ranked, pointer_into(self.type), *field)

    def load_pointer(self, ranked: ir.Value, field: Field) -> ir.Value:
        return self.rewriter.load(self.slot(ranked, field), pointer_into(self.type))

    def ranked_bytes(self) -> ir.Value:
        """The size of the descriptor behind an unranked one: 2 pointers and 2 * rank + 1 words."""
        emit, word_bytes = self.rewriter.emit, -(-self.rewriter.types.index.width // 8)
        one, two, word, pointer = map(self.rewriter.index, (1, 2, word_bytes, POINTER_BYTES))
        pointers = emit(llvm.Mul(two, pointer))
        words = emit(llvm.Add(emit(llvm.Mul(two, self[RANK])), one))
        return emit(llvm.Add(pointers, emit(llvm.Mul(words, word))))


def copy_bytes(rewriter: LLVMRewriter, target: ir.Value, source: ir.Value, size: ir.Value) -> None:
    rewriter.insert(llvm.intrinsics.COPY["memcpy"](target, source, size, is_volatile=False))
