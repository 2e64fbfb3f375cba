"""Intrinsics on vectors and matrices."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    AnyFloat,
    Derived,
    Holds,
    Op,
    Pure,
    SameOperandsAndResultElement,
    SameType,
    SignlessInteger,
    Value,
    attribute,
    kinds,
    operand,
    returns,
)
from irkit.dialects.llvm import types
from irkit.dialects.llvm.attributes import Bit, FastMath
from irkit.dialects.llvm.constraints import (
    Compatible,
    Pointer,
    Vector,
    vector_of,
)
from irkit.dialects.llvm.intrinsics.family import CALL_TYPES, members


class IntegerReduction(Pure, SameOperandsAndResultElement):
    """Combines the integers in a vector."""

    value: Value = operand(vector_of(SignlessInteger), key="in")
    result: Value = returns(Compatible, key="res")


INTEGER_REDUCTION = members(
    IntegerReduction,
    """vector.reduce.add vector.reduce.and vector.reduce.mul vector.reduce.or
    vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin
    vector.reduce.xor""",
    '%r = "OP"(%mask) : (vector<4xi1>) -> i1',
)


class FloatReduction(Pure, SameOperandsAndResultElement, FastMath):
    """Picks the extreme of the floats in a vector."""

    value: Value = operand(vector_of(AnyFloat), key="in")
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $value `)` {CALL_TYPES}"


FLOAT_REDUCTION = members(
    FloatReduction,
    "vector.reduce.fmax vector.reduce.fmaximum vector.reduce.fmin vector.reduce.fminimum",
    "%r = OP(%v) : (vector<4xf32>) -> f32",
)


class OrderedReduction(Pure, SameOperandsAndResultElement, FastMath):
    """Combines a start value with each float in turn."""

    start_value: Value = operand(AnyFloat)
    input: Value = operand(vector_of(AnyFloat))
    result: Value = returns(Compatible, key="res")


ORDERED_REDUCTION = members(
    OrderedReduction,
    "vector.reduce.fadd vector.reduce.fmul",
    '%r = "OP"(%x, %v) : (f32, vector<4xf32>) -> f32',
)


class VScale(Op, name="llvm.intr.vscale"):
    """The factor by which scalable vectors are longer than their types say.

    %r = "llvm.intr.vscale"() : () -> i64
    """

    result: Value = returns(Compatible, key="res")


class StepVector(Pure, name="llvm.intr.stepvector"):
    """The vector 0, 1, 2 and so on.

    %r = llvm.intr.stepvector : vector<[4]xi32>
    """

    result: Value = returns(vector_of(SignlessInteger), key="res")
    syntax = "attr-dict `:` type($result)"


class ActiveLaneMask(Pure, name="llvm.intr.get.active.lane.mask"):
    """A mask of the lanes `i` for which `base + i < n`.

    %r = llvm.intr.get.active.lane.mask %a, %b : i32, i32 to vector<4xi1>
    """

    base: Value = operand(SignlessInteger)
    n: Value = operand(SignlessInteger)
    result: Value = returns(Compatible, key="res")
    syntax = "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($result)"


def _fit(*vectors: Value) -> bool:
    return all(types.bit_width(vector.type) <= 1 << 17 for vector in vectors)


def _can_hold(whole: Value[ir.VectorType], part: Value[ir.VectorType]) -> bool:
    return any(whole.type.scalable) or not any(part.type.scalable)


_SIZE_LIMIT = "vectors are not bigger than 2^17 bits."


class VectorInsert(Pure, name="llvm.intr.vector.insert"):
    """A vector with a run of its elements replaced by a shorter vector.

    %r = llvm.intr.vector.insert %v, %w[0] : vector<4xf32> into vector<4xf32>
    """

    dstvec: Value = operand(Vector)
    srcvec: Value = operand(Vector)
    pos: int = attribute(kinds.Int64)
    result: Value = returns(Vector, key="res")
    syntax = """$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into`
        type($result)"""
    rules = (
        SameType("dstvec", "result"),
        Holds(_SIZE_LIMIT, lambda op: _fit(op.srcvec, op.dstvec)),
        Holds(
            "it is not inserting scalable into fixed-length vectors.",
            lambda op: _can_hold(op.dstvec, op.srcvec),
        ),
    )


class VectorExtract(Pure, name="llvm.intr.vector.extract"):
    """A run of a vector's elements.

    %r = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
    """

    srcvec: Value = operand(Vector)
    pos: int = attribute(kinds.Int64)
    result: Value = returns(Vector, key="res")
    syntax = "$srcvec `[` $pos `]` attr-dict `:` type($result) `from` type($srcvec)"
    rules = (
        Holds(_SIZE_LIMIT, lambda op: _fit(op.srcvec, op.result)),
        Holds(
            "it is not extracting scalable from fixed-length vectors.",
            lambda op: _can_hold(op.srcvec, op.result),
        ),
    )


class Interleave(Pure, name="llvm.intr.vector.interleave2"):
    """Takes elements from two vectors in turn.

    %r = "llvm.intr.vector.interleave2"(%v, %w) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
    """

    vec1: Value = operand(Vector)
    vec2: Value = operand(Vector)
    result: Value = returns(Compatible, key="res")
    rules = (
        SameType("vec1", "vec2"),
        Derived(
            "result",
            "vec1",
            lambda type: type.replace(shape=(2 * type.size,)),
            "result has twice as many elements as 'vec1'",
        ),
    )


class Deinterleave(Pure, name="llvm.intr.vector.deinterleave2"):
    """The elements at even positions, and those at odd ones.

    %r = "llvm.intr.vector.deinterleave2"(%v)
        : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
    """

    vec: Value = operand(Vector)
    result: Value = returns(Compatible, key="res")


class MatrixMultiply(Op, name="llvm.intr.matrix.multiply"):
    """The product of matrices that are laid out by column.

    %r = llvm.intr.matrix.multiply %v, %w
        {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
        : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    """

    lhs: Value = operand(Vector)
    rhs: Value = operand(Vector)
    lhs_rows: int = attribute(kinds.Int32)
    lhs_columns: int = attribute(kinds.Int32)
    rhs_columns: int = attribute(kinds.Int32)
    result: Value = returns(Vector, key="res")
    syntax = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)"


class MatrixTranspose(Op, name="llvm.intr.matrix.transpose"):
    """Swaps the rows and columns of a matrix.

    %r = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32}
        : vector<4xf32> into vector<4xf32>
    """

    matrix: Value = operand(Vector)
    rows: int = attribute(kinds.Int32)
    columns: int = attribute(kinds.Int32)
    result: Value = returns(Vector, key="res")
    syntax = "$matrix attr-dict `:` type($matrix) `into` type($result)"


class MatrixLoad(Op, name="llvm.intr.matrix.column.major.load"):
    """Reads a matrix whose columns start `stride` elements apart.

    %r = llvm.intr.matrix.column.major.load %p, <stride = %a>
        {isVolatile = false, rows = 2 : i32, columns = 2 : i32}
        : vector<4xf32> from !llvm.ptr stride i32
    """

    data: Value = operand(Pointer)
    stride: Value = operand(SignlessInteger)
    is_volatile: int = attribute(Bit, key="isVolatile")
    rows: int = attribute(kinds.Int32)
    columns: int = attribute(kinds.Int32)
    result: Value = returns(Vector, key="res")
    syntax = """$data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($result) `from`
        type($data) `stride` type($stride)"""


class MatrixStore(Op, name="llvm.intr.matrix.column.major.store"):
    """Writes a matrix so that its columns start `stride` elements apart.

    llvm.intr.matrix.column.major.store %v, %p, <stride = %a>
        {isVolatile = false, rows = 2 : i32, columns = 2 : i32}
        : vector<4xf32> to !llvm.ptr stride i32
    """

    matrix: Value = operand(Vector)
    data: Value = operand(Pointer)
    stride: Value = operand(SignlessInteger)
    is_volatile: int = attribute(Bit, key="isVolatile")
    rows: int = attribute(kinds.Int32)
    columns: int = attribute(kinds.Int32)
    syntax = """$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict `:` type($matrix)
        `to` type($data) `stride` type($stride)"""
