"""Ops that ask about a buffer's rank, sizes, strides and address."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    Index,
    InferType,
    NoEffects,
    Pure,
    RankedOrUnrankedMemRef,
    Value,
    integer_of,
    operand,
    returns,
    variadic_returns,
)
from irkit.define.traits import NamesResult
from irkit.dialects.memref.types import StridedMemRef, ranked

MemRefWithDimensions = RankedOrUnrankedMemRef.where(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    lambda type: not isinstance(type, ir.MemRefType) or type.rank > 0,
)
BaseBuffer = StridedMemRef.where(f"{StridedMemRef.summary} of rank 0", lambda type: type.rank == 0)


class Rank(Pure, name="memref.rank"):
    """The number of dimensions.

    %rank = memref.rank %m : memref<8x8xf32>
    """

    memref: Value = operand(RankedOrUnrankedMemRef)
    result: Value = returns(Index)
    syntax = "$memref attr-dict `:` type($memref)"


class Dim(NoEffects, NamesResult, name="memref.dim"):
    """The size of one dimension, which must exist.

    %size = memref.dim %m, %i : memref<8x8xf32>
    """

    source: Value = operand(MemRefWithDimensions)
    index: Value = operand(Index)
    result: Value = returns(Index)
    syntax = "attr-dict $source `,` $index `:` type($source)"

    def is_speculatable(self) -> bool:
        type, index = self.source.type, integer_of(self.index)
        return isinstance(type, ir.MemRefType) and index is not None and 0 <= index < type.rank


class ExtractAlignedPointerAsIndex(Pure, name="memref.extract_aligned_pointer_as_index"):
    """The address that the offset and strides count from.

    %address = memref.extract_aligned_pointer_as_index %row : memref<8xf32> -> index
    """

    source: Value = operand(RankedOrUnrankedMemRef)
    result: Value = returns(Index, key="aligned_pointer")
    syntax = "$source `:` type($source) `->` type($result) attr-dict"

    def result_names(self) -> Sequence[str]:
        return ("intptr",)


class ExtractStridedMetadata(Pure, InferType, name="memref.extract_strided_metadata"):
    """Takes a memref apart into the pieces that `memref.reinterpret_cast` puts together.

    %base, %offset, %size, %stride = memref.extract_strided_metadata %row
        : memref<8xf32> -> memref<f32>, index, index, index
    """

    source: Value = operand(StridedMemRef)
    base_buffer: Value = returns(BaseBuffer)
    offset: Value = returns(Index)
    sizes_and_strides: Sequence[Value] = variadic_returns(Index)
    syntax = "$source `:` type($source) `->` type(results) attr-dict"

    @property
    def sizes(self) -> Sequence[Value]:
        return self.sizes_and_strides[: len(self.sizes_and_strides) // 2]

    @property
    def strides(self) -> Sequence[Value]:
        return self.sizes_and_strides[len(self.sizes) :]

    def infer_types(self) -> Sequence[ir.Type]:
        source = ranked(self.source)
        return source.replace(shape=(), layout=None), *[ir.index] * (1 + 2 * source.rank)

    def result_names(self) -> Sequence[str | None]:
        rest = [None] * (len(self.sizes) - 1)
        return "base_buffer", "offset", *(["sizes", *rest, "strides"] if self.sizes else [])
