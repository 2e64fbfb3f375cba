"""Ops that give the same elements, or the same bits, in another order or shape."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyVector,
    Derived,
    Holds,
    InferType,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.vector.shapes import (
    POISON_INDEX,
    FixedVector,
    RankedVector,
    minor_bits,
    minor_size,
    same_element,
    vector_type,
)


class Reinterpret(Pure):
    """Takes a vector to another vector type."""

    source: Value = operand(AnyVector)
    result: Value = returns(AnyVector)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class ShapeCast(Reinterpret, name="vector.shape_cast"):
    """The same elements in the same row-major order, in another shape.

    %r = vector.shape_cast %grid : vector<2x4xf32> to vector<8xf32>
    """

    @signature_only
    def verify(self) -> None:
        source, result = vector_type(self.source), vector_type(self.result)
        if source.element is not result.element:
            raise Invalid("has different source and result element types")
        for what, before, after in (
            ("elements", source.size, result.size),
            ("scalable dims", sum(source.scalable), sum(result.scalable)),
        ):
            if before != after:
                raise Invalid(
                    f"has different number of {what} at source ({before}) and result ({after})"
                )


class BitCast(Reinterpret, name="vector.bitcast"):
    """The bits of each innermost row, read as elements of another type.

    %r = vector.bitcast %v : vector<4xf32> to vector<2xi64>
    """

    rules = (
        Holds(
            "all of {source, result} have same rank",
            lambda op: op.source.type.rank == op.result.type.rank,
        ),
    )

    @signature_only
    def verify(self) -> None:
        source, result = vector_type(self.source), vector_type(self.result)
        for dim in range(source.rank - 1):
            if source.shape[dim] != result.shape[dim]:
                raise Invalid(f"dimension size mismatch at: {dim}")
        if minor_bits(source) != minor_bits(result):
            what = "minor 1-D vectors" if source.rank else "0-D vector element types"
            raise Invalid(f"source/result bitwidth of the {what} must be equal")


class Transpose(Pure, name="vector.transpose"):
    """Reorders dimensions: dimension `i` of the result is `permutation[i]` of the source.

    %r = vector.transpose %grid, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    """

    source: Value = operand(AnyVector, key="vector")
    permutation: Sequence[int] = attribute(kinds.Dense64)
    result: Value = returns(AnyVector)
    rules = (same_element("source", "result", "operand and result"),)
    syntax = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    @signature_only
    def verify(self) -> None:
        source, result = vector_type(self.source), vector_type(self.result)
        if source.rank != result.rank:
            raise Invalid(f"vector result rank mismatch: {result.rank}")
        if len(self.permutation) != result.rank:
            raise Invalid(f"transposition length mismatch: {len(self.permutation)}")
        seen: set[int] = set()
        for size, dim in zip(result.shape, self.permutation, strict=True):
            if not 0 <= dim < source.rank:
                raise Invalid(f"transposition index out of range: {dim}")
            if dim in seen:
                raise Invalid(f"duplicate position index: {dim}")
            if size != source.shape[dim]:
                raise Invalid(f"dimension size mismatch at: {dim}")
            seen.add(dim)


class Shuffle(Pure, InferType, name="vector.shuffle"):
    """Picks along the first dimension of two vectors laid end to end.

    %r = vector.shuffle %v, %w [0, 4, 7] : vector<4xf32>, vector<4xf32>
    """

    lhs: Value = operand(FixedVector, key="v1")
    rhs: Value = operand(FixedVector, key="v2")
    mask: Sequence[int] = attribute(kinds.Dense64)
    result: Value = returns(RankedVector, key="vector")
    rules = (
        same_element("lhs", "result", "first operand v1 and result"),
        same_element("rhs", "result", "second operand v2 and result"),
    )
    syntax = "$lhs `,` $rhs $mask attr-dict `:` type($lhs) `,` type($rhs)"

    def infer_types(self) -> Sequence[ir.Type]:
        lhs = self.lhs.type
        if not isinstance(lhs, ir.VectorType):
            raise Invalid(f"operand #0 must be {FixedVector.summary}, but got '{lhs}'")
        if not self.mask:
            raise Invalid("invalid mask length")
        return [ir.VectorType((len(self.mask), *lhs.shape[1:]), lhs.element)]

    @signature_only
    def verify(self) -> None:
        lhs, rhs, result = (vector_type(v).shape for v in (self.lhs, self.rhs, self.result))
        if not lhs and not rhs:
            lhs = rhs = (1,)
        if not len(lhs) == len(rhs) == len(result):
            raise Invalid("rank mismatch")
        if not lhs[1:] == rhs[1:] == result[1:]:
            raise Invalid("dimension mismatch")
        if len(self.mask) != result[0]:
            raise Invalid("mask length mismatch" if self.mask else "invalid mask length")
        for number, index in enumerate(self.mask, 1):
            if not POISON_INDEX <= index < lhs[0] + rhs[0]:
                raise Invalid(f"mask index #{number} out of range")


def _with_minor_size(type: ir.VectorType, size: int) -> ir.VectorType:
    return type.replace(shape=(*type.shape[:-1], size))


def _doubled(type: ir.VectorType) -> ir.VectorType:
    return _with_minor_size(type, 2 * minor_size(type))


def _halved(type: ir.VectorType) -> ir.VectorType:
    return _with_minor_size(type, minor_size(type) // 2)


class Interleave(Pure, name="vector.interleave"):
    """Takes elements from two vectors in turn, along the innermost dimension.

    %r = vector.interleave %v, %w : vector<4xf32> -> vector<8xf32>
    """

    lhs: Value = operand(AnyVector)
    rhs: Value = operand(AnyVector)
    result: Value = returns(RankedVector)
    rules = (
        SameType("lhs", "rhs"),
        Derived("result", "lhs", _doubled, "type of 'result' is double the width of the inputs"),
    )
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"


class Deinterleave(Pure, name="vector.deinterleave"):
    """Splits the innermost dimension into its even and its odd positions.

    %even, %odd = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
    """

    source: Value = operand(RankedVector)
    even: Value = returns(RankedVector, key="res1")
    odd: Value = returns(RankedVector, key="res2")
    rules = (
        Holds(
            "the trailing dimension of the source vector has an even number of elements",
            lambda op: minor_size(op.source.type) % 2 == 0,
        ),
        Derived(
            "even",
            "source",
            _halved,
            "the trailing dimension of the results is half the width of source trailing dimension",
        ),
        SameType("even", "odd"),
    )
    syntax = "$source attr-dict `:` type($source) `->` type($even)"

    def result_names(self) -> Sequence[str | None]:
        return ("res1", "res2")
