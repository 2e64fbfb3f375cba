"""Views that are given by offsets, sizes and strides."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import Self

from irkit import ir
from irkit.define import (
    AnyMemRef,
    Invalid,
    Pure,
    RankedOrUnrankedMemRef,
    Value,
    operand,
    returns,
    signature_only,
)
from irkit.define.slices import SLICE_SYNTAX, Mixed, Slicing, bounds_fault, dropped_ones
from irkit.define.traits import NamesResult
from irkit.dialects.memref.types import (
    StridedMemRef,
    memref_type,
    ranked,
    strided_layout,
    verify_same_space,
    verify_same_storage,
)
from irkit.ir.strides import add_sizes, multiply_sizes, strides_and_offset
from irkit.text import split_indices


class Slice(Pure, NamesResult, Slicing):
    source: Value = operand(AnyMemRef)
    result: Value = returns(AnyMemRef)

    @classmethod
    def of(
        cls,
        source: Value,
        offsets: Mixed,
        sizes: Mixed,
        strides: Mixed,
        type: ir.Type | None = None,
    ) -> Self:
        """From lists that mix values and integers. The type is inferred unless it is given."""
        dynamic, static = zip(*map(split_indices, (offsets, sizes, strides)), strict=True)
        type = type or cls.sliced_type(source, *static)
        return cls(source, *dynamic, *static, result_types=[type])

    @staticmethod
    @abstractmethod
    def sliced_type(
        source: Value, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
    ) -> ir.MemRefType: ...


def _verify_promise(what: str, promised: int, given: int, where: str = "") -> None:
    if promised not in (ir.DYNAMIC, given):
        expected = "dynamic" if given == ir.DYNAMIC else given
        message = f"expected result type with {what} = {expected} instead of {promised}{where}"
        raise Invalid(message, bare=True)


class ReinterpretCast(Slice, name="memref.reinterpret_cast"):
    """Views the underlying allocation with a new offset, sizes and strides, ignoring the old.

    %r = memref.reinterpret_cast %row to offset: [0], sizes: [2, 4], strides: [4, 1]
        : memref<8xf32> to memref<2x4xf32>
    """

    source: Value = operand(RankedOrUnrankedMemRef)
    result: Value = returns(StridedMemRef)
    syntax = """$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)
        `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)
        `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)
        attr-dict `:` type($source) `to` type($result)"""

    @staticmethod
    def sliced_type(
        source: Value, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
    ) -> ir.MemRefType:
        type, layout = memref_type(source), ir.StridedLayout(tuple(strides), offsets[0])
        return ir.MemRefType(tuple(sizes), type.element, layout, type.memory_space)

    @property
    def list_lengths(self) -> tuple[int, int]:
        return 1, ranked(self.result).rank

    @signature_only
    def verify(self) -> None:
        result = ranked(self.result)
        verify_same_storage("source", memref_type(self.source), result)
        for i, size in enumerate(self.static_sizes):
            _verify_promise("size", result.shape[i], size, f" in dim = {i}")
        layout = strided_layout(result)
        _verify_promise("offset", layout.offset, self.static_offsets[0])
        for i, stride in enumerate(self.static_strides):
            _verify_promise("stride", layout.strides[i], stride, f" in dim = {i}")


def dropped_dimensions(full: ir.MemRefType, reduced: ir.MemRefType) -> set[int]:
    """Which dimensions of size 1 `reduced` lacks. Where that is ambiguous, the strides tell."""
    if full.rank == reduced.rank:
        return set()
    ones = [dimension for dimension, size in enumerate(full.shape) if size == 1]
    if len(ones) + reduced.rank == full.rank:
        return set(ones)
    strides = strided_layout(full).strides
    surplus = Counter(strides) - Counter(strided_layout(reduced).strides)
    dropped = set()
    for dimension in ones:
        if surplus[strides[dimension]]:
            surplus[strides[dimension]] -= 1
            dropped.add(dimension)
    return dropped


def _has_reduced_layout(full: ir.MemRefType, reduced: ir.MemRefType) -> bool:
    if (found := strides_and_offset(reduced)) is None:
        return False
    layout, dropped = strided_layout(full), dropped_dimensions(full, reduced)
    kept = tuple(stride for i, stride in enumerate(layout.strides) if i not in dropped)
    return found == (kept, layout.offset)


class SubView(Slice, name="memref.subview"):
    """A rectangular part of a buffer. Its type may leave out dimensions of size 1.

    %r = memref.subview %m[%i, 0] [1, 4] [1, 2]
        : memref<8x8xf32> to memref<4xf32, strided<[2], offset: ?>>
    """

    syntax = f"$source {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)"

    @staticmethod
    def sliced_type(
        source: Value, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
    ) -> ir.MemRefType:
        type = ranked(source)
        base = strided_layout(type)
        offset = reduce(add_sizes, map(multiply_sizes, offsets, base.strides), base.offset)
        layout = ir.StridedLayout(tuple(map(multiply_sizes, strides, base.strides)), offset)
        return type.replace(shape=tuple(sizes), layout=layout)

    @property
    def list_lengths(self) -> tuple[int, int]:
        rank = ranked(self.source).rank
        return rank, rank

    @property
    def full_type(self) -> ir.MemRefType:
        """What the result type would be with no dimension left out."""
        static = self.static_offsets, self.static_sizes, self.static_strides
        return self.sliced_type(self.source, *static)

    @property
    def dropped(self) -> set[int]:
        """The dimensions of the source that the result leaves out."""
        full, shape = self.full_type, ranked(self.result).shape
        dropped = dropped_dimensions(full, ranked(self.result))
        if tuple(size for i, size in enumerate(full.shape) if i not in dropped) == shape:
            return dropped
        # Equal strides can mislead that choice, which is MLIR's, so go by the sizes.
        return dropped_ones(full.shape, shape) or set()

    @signature_only
    def verify(self) -> None:
        source, result = ranked(self.source), ranked(self.result)
        verify_same_space(source, "subview", result)
        if fault := self._type_fault(self.full_type, result):
            raise Invalid(f"expected result {fault}, but got '{result}'", culprit=result, bare=True)
        static = self.static_offsets, self.static_sizes, self.static_strides
        if fault := bounds_fault(source.shape, *static):
            raise Invalid(fault, bare=True)

    @staticmethod
    def _type_fault(full: ir.MemRefType, result: ir.MemRefType) -> str | None:
        mismatch = f"type to be '{full}' or a rank-reduced version. (mismatch of result"
        if result.rank > full.rank:
            return "rank to be smaller or equal to the source rank"
        if dropped_ones(full.shape, result.shape) is None:
            return f"{mismatch} sizes)"
        if result.element is not full.element:
            return f"element type to be '{full.element}'"
        return None if _has_reduced_layout(full, result) else f"{mismatch} layout)"
