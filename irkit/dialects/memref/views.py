"""Views that give a buffer another shape, element type or order of dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    I8,
    AnyMemRef,
    Index,
    Invalid,
    Pure,
    RankedOrUnrankedMemRef,
    SignlessIntegerOrIndex,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.define.slices import verify_dynamic_sizes
from irkit.define.traits import NamesResult
from irkit.dialects.memref.types import (
    StridedMemRef,
    flat_memref_of,
    memref_type,
    ranked,
    strided_layout,
    verify_same_space,
)
from irkit.ir.affine_simplify import simplify_map
from irkit.ir.strides import has_identity_layout, layout_map, row_major_strides
from irkit.text import Directive, Parser, Printer
from irkit.text.read.affine import read_map_or_set


class StridedView(Pure, NamesResult):
    result: Value = returns(StridedMemRef)


class View(Pure, NamesResult, name="memref.view"):
    """Reads a buffer of bytes, from some byte on, as elements of another type.

    %bytes = memref.alloc() : memref<64xi8>
    %floats = memref.view %bytes[%i][%j] : memref<64xi8> to memref<?x2xf32>
    """

    source: Value = operand(flat_memref_of(I8))
    byte_shift: Value = operand(Index)
    sizes: Sequence[Value] = variadic(Index, default=())
    result: Value = returns(AnyMemRef)
    syntax = """$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict
        `:` type($source) `to` type($result)"""

    @signature_only
    def verify(self) -> None:
        source, result = ranked(self.source), ranked(self.result)
        for role, type in ("base", source), ("result", result):
            if not has_identity_layout(type):
                message = f"unsupported map for {role} memref type '{type}'"
                raise Invalid(message, culprit=type, bare=True)
        verify_same_space(source, "view", result)
        verify_dynamic_sizes(result, self.sizes)


class Reshape(Pure, NamesResult, name="memref.reshape"):
    """The same elements in a shape that is read from a buffer.

    %shape = memref.alloca() : memref<2xindex>
    %r = memref.reshape %row(%shape) : (memref<8xf32>, memref<2xindex>) -> memref<?x?xf32>
    """

    source: Value = operand(RankedOrUnrankedMemRef)
    shape: Value = operand(flat_memref_of(SignlessIntegerOrIndex))
    result: Value = returns(RankedOrUnrankedMemRef)
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    effects = ir.READ

    @signature_only
    def verify(self) -> None:
        source, result = memref_type(self.source), memref_type(self.result)
        if source.element is not result.element:
            raise Invalid("element types of source and destination memref types should be the same")
        for role, type in ("source", source), ("result", result):
            if isinstance(type, ir.MemRefType) and not has_identity_layout(type):
                raise Invalid(f"{role} memref type should have identity affine map", culprit=type)
        [length] = ranked(self.shape).shape
        if isinstance(result, ir.MemRefType) and length != result.rank:
            raise Invalid(
                "cannot use shape operand with dynamic length to reshape to statically-ranked "
                "memref type"
                if length == ir.DYNAMIC
                else "length of shape operand differs from the result's memref rank",
                culprit=self.shape,
            )


def transposed_type(source: ir.MemRefType, order: Sequence[int]) -> ir.MemRefType:
    layout = strided_layout(source)
    strides = tuple(layout.strides[dimension] for dimension in order)
    shape = tuple(source.shape[dimension] for dimension in order)
    return source.replace(shape=shape, layout=layout.replace(strides=strides))


def _canonical(type: ir.MemRefType) -> ir.MemRefType:
    """One spelling for all types with the same strides: no layout, or MLIR's simplified map."""
    layout = strided_layout(type)
    if not layout.offset and layout.strides == row_major_strides(type.shape):
        return type.replace(layout=None)
    type = type.replace(layout=layout)
    return type.replace(layout=simplify_map(layout_map(type))) if type.rank else type


class BareMap(Directive):
    """An affine map without `affine_map<...>` around it."""

    @staticmethod
    def parse(parser: Parser) -> ir.AffineMap:
        start, map = parser.pos, read_map_or_set(parser)
        if not isinstance(map, ir.AffineMap):
            raise parser.error("expected AffineMap, but got IntegerSet", start)
        return map

    @staticmethod
    def format(printer: Printer, map: ir.AffineMap) -> str:
        return map.spell_body()


class Transpose(StridedView, name="memref.transpose"):
    """Reorders the dimensions by reordering the strides. No element moves.

    %r = memref.transpose %m (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
    """

    source: Value = operand(StridedMemRef, key="in")
    permutation: ir.AffineMap = attribute(kinds.Map)
    syntax = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)"

    @classmethod
    def of(cls, source: Value, order: Sequence[int]) -> Self:
        permutation = ir.AffineMap(len(order), 0, tuple(map(ir.AffineDim, order)))
        return cls(source, permutation, result_types=[transposed_type(ranked(source), order)])

    @property
    def order(self) -> list[int]:
        """For each dimension of the result, that of the source."""
        return [e.position for e in self.permutation.results if isinstance(e, ir.AffineDim)]

    @signature_only
    def verify(self) -> None:
        source, result, map = ranked(self.source), ranked(self.result), self.permutation
        if map.symbols or not map.dims == len(map.results) == len(set(self.order)):
            raise Invalid("expected a permutation map")
        if map.dims != source.rank:
            raise Invalid("expected a permutation map of same rank as the input")
        expected = _canonical(transposed_type(source, self.order))
        if _canonical(result) is not expected:
            raise Invalid(
                f"result type '{result}' is not equivalent to "
                f"the canonical transposed input type '{expected}'",
                culprit=result,
            )
