"""Vector-predicated intrinsics, which work on the lanes below `evl` that the mask selects."""

from __future__ import annotations

from irkit.define import (
    I32,
    AnyFloat,
    Op,
    Pure,
    SignlessInteger,
    Value,
    operand,
    returns,
)
from irkit.dialects.llvm.constraints import (
    Compatible,
    Mask,
    Pointer,
    Vector,
    vector_of,
)
from irkit.dialects.llvm.intrinsics.family import members

_Integers, _Floats = vector_of(SignlessInteger), vector_of(AnyFloat)


class PredicatedIntegerBinary(Pure):
    """Combines two vectors of integers."""

    lhs: Value = operand(_Integers)
    rhs: Value = operand(_Integers)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_INTEGER_BINARY = members(
    PredicatedIntegerBinary,
    """vp.add vp.sub vp.mul vp.sdiv vp.udiv vp.srem vp.urem vp.shl vp.ashr vp.lshr vp.and vp.or
    vp.xor vp.smax vp.smin vp.umax vp.umin""",
    '%r = "OP"(%mask, %mask, %mask, %a)\n'
    ": (vector<4xi1>, vector<4xi1>, vector<4xi1>, i32) -> vector<4xi1>",
)


class PredicatedFloatBinary(Pure):
    """Combines two vectors of floats."""

    lhs: Value = operand(_Floats)
    rhs: Value = operand(_Floats)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_FLOAT_BINARY = members(
    PredicatedFloatBinary,
    "vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem",
    '%r = "OP"(%v, %v, %mask, %a)\n'
    ": (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>",
)


class PredicatedMultiplyAdd(Pure):
    """Computes `a * b + c`."""

    a: Value = operand(_Floats)
    b: Value = operand(_Floats)
    c: Value = operand(_Floats)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_MULTIPLY_ADD = members(
    PredicatedMultiplyAdd,
    "vp.fma vp.fmuladd",
    '%r = "OP"(%v, %v, %v, %mask, %a)\n'
    ": (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>",
)


class PredicatedFloatUnary(Pure):
    """Negates or converts floats."""

    src: Value = operand(_Floats)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_FLOAT_UNARY = members(
    PredicatedFloatUnary,
    "vp.fneg vp.fpext vp.fptrunc vp.fptosi vp.fptoui",
    '%r = "OP"(%v, %mask, %a)\n: (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>',
)


class PredicatedIntegerCast(Pure):
    """Converts integers."""

    src: Value = operand(_Integers)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_INTEGER_CAST = members(
    PredicatedIntegerCast,
    "vp.sext vp.zext vp.trunc vp.sitofp vp.uitofp vp.inttoptr",
    '%r = "OP"(%mask, %mask, %a)\n: (vector<4xi1>, vector<4xi1>, i32) -> vector<4xi8>',
)


class PredicatedChoice(Pure):
    """Takes each lane from one of two vectors."""

    cond: Value = operand(Mask)
    true_val: Value = operand(Vector)
    false_val: Value = operand(Vector)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_CHOICE = members(
    PredicatedChoice,
    "vp.merge vp.select",
    '%r = "OP"(%mask, %v, %v, %a)\n'
    ": (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>",
)


class PredicatedIntegerReduction(Pure):
    """Combines a start value with each integer."""

    start: Value = operand(SignlessInteger)
    val: Value = operand(_Integers)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_INTEGER_REDUCTION = members(
    PredicatedIntegerReduction,
    """vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor vp.reduce.smax
    vp.reduce.smin vp.reduce.umax vp.reduce.umin""",
    '%r = "OP"(%c, %mask, %mask, %a)\n: (i1, vector<4xi1>, vector<4xi1>, i32) -> i1',
)


class PredicatedFloatReduction(Pure):
    """Combines a start value with each float."""

    start: Value = operand(AnyFloat)
    val: Value = operand(_Floats)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


VP_FLOAT_REDUCTION = members(
    PredicatedFloatReduction,
    "vp.reduce.fadd vp.reduce.fmul vp.reduce.fmax vp.reduce.fmin",
    '%r = "OP"(%x, %v, %mask, %a)\n: (f32, vector<4xf32>, vector<4xi1>, i32) -> f32',
)


class PredicatedPtrToInt(Pure, name="llvm.intr.vp.ptrtoint"):
    """The addresses that pointers hold.

    %ps = llvm.mlir.zero : vector<4x!llvm.ptr>
    %r = "llvm.intr.vp.ptrtoint"(%ps, %mask, %a)
    : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi64>
    """

    src: Value = operand(vector_of(Pointer))
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


class PredicatedLoad(Op, name="llvm.intr.vp.load"):
    """Reads consecutive elements.

    %r = "llvm.intr.vp.load"(%p, %mask, %a)
    : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xf32>
    """

    ptr: Value = operand(Pointer)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


class PredicatedStore(Op, name="llvm.intr.vp.store"):
    """Writes consecutive elements.

    "llvm.intr.vp.store"(%v, %p, %mask, %a)
    : (vector<4xf32>, !llvm.ptr, vector<4xi1>, i32) -> ()
    """

    val: Value = operand(Vector)
    ptr: Value = operand(Pointer)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)


class StridedLoad(Op, name="llvm.intr.experimental.vp.strided.load"):
    """Reads elements that are `stride` bytes apart.

    %r = "llvm.intr.experimental.vp.strided.load"(%p, %a, %mask, %a)
    : (!llvm.ptr, i32, vector<4xi1>, i32) -> vector<4xf32>
    """

    ptr: Value = operand(Pointer)
    stride: Value = operand(SignlessInteger)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
    result: Value = returns(Compatible, key="res")


class StridedStore(Op, name="llvm.intr.experimental.vp.strided.store"):
    """Writes elements `stride` bytes apart.

    "llvm.intr.experimental.vp.strided.store"(%v, %p, %a, %mask, %a)
    : (vector<4xf32>, !llvm.ptr, i32, vector<4xi1>, i32) -> ()
    """

    val: Value = operand(Vector)
    ptr: Value = operand(Pointer)
    stride: Value = operand(SignlessInteger)
    mask: Value = operand(Mask)
    evl: Value = operand(I32)
