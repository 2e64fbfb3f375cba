"""Intrinsics on integers and floats."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    IntEnum,
    Invalid,
    Pure,
    SameOperandsAndResultType,
    SameTypeOperands,
    SignlessInteger,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.llvm import types
from irkit.dialects.llvm.attributes import Bit, FastMath
from irkit.dialects.llvm.constraints import (
    Compatible,
    Float,
    Floats,
    Integers,
)
from irkit.dialects.llvm.intrinsics.family import CALL_TYPES, members


class UnaryOnFloats(Pure, SameOperandsAndResultType, FastMath):
    """A function of one float."""

    value: Value = operand(Floats, key="in")
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $value `)` {CALL_TYPES}"


FLOAT_UNARY = members(
    UnaryOnFloats,
    """acos asin atan ceil cos cosh exp exp10 exp2 fabs floor log log10 log2 nearbyint rint
    round roundeven sin sinh sqrt tan tanh trunc""",
    "%r = OP(%x) : (f32) -> f32",
)


class BinaryOnFloats(Pure, SameOperandsAndResultType, FastMath):
    """A function of two floats."""

    a: Value = operand(Floats)
    b: Value = operand(Floats)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $a `,` $b `)` {CALL_TYPES}"


FLOAT_BINARY = members(
    BinaryOnFloats,
    "atan2 copysign maximum maxnum minimum minnum pow",
    "%r = OP(%x, %y) : (f32, f32) -> f32",
)


class MultiplyAdd(Pure, SameOperandsAndResultType, FastMath):
    """Computes `a * b + c`."""

    a: Value = operand(Floats)
    b: Value = operand(Floats)
    c: Value = operand(Floats)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $a `,` $b `,` $c `)` {CALL_TYPES}"


MULTIPLY_ADD = members(MultiplyAdd, "fma fmuladd", "%r = OP(%x, %y, %x) : (f32, f32, f32) -> f32")


class FloatWithExponent(Pure, FastMath):
    """A function of a float and an integer exponent."""

    val: Value = operand(Floats)
    power: Value = operand(SignlessInteger)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $val `,` $power `)` {CALL_TYPES}"


FLOAT_WITH_EXPONENT = members(
    FloatWithExponent, "ldexp powi", "%r = OP(%x, %a) : (f32, i32) -> f32"
)


class RoundToInteger(Pure):
    """Rounds a float to an integer."""

    val: Value = operand(Floats)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $val `)` {CALL_TYPES}"


ROUND_TO_INTEGER = members(RoundToInteger, "llrint lrint lround", "%r = OP(%x) : (f32) -> i64")


class Llround(RoundToInteger, name="llvm.intr.llround"):
    """Rounds a scalar to an integer, with halves going away from zero.

    %r = llvm.intr.llround(%x) : (f32) -> i64
    """

    val: Value = operand(Float)


class Frexp(Pure, FastMath, name="llvm.intr.frexp"):
    """Splits a float into its fraction and its exponent.

    %r = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
    """

    val: Value = operand(Floats)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $val `)` {CALL_TYPES}"


class Sincos(Pure, FastMath, name="llvm.intr.sincos"):
    """The sine and the cosine together.

    %r = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
    """

    val: Value = operand(Floats)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $val `)` {CALL_TYPES}"

    @signature_only
    def verify(self) -> None:
        type = self.result.type
        if not isinstance(type, types.StructType) or type.body != (self.val.type,) * 2:
            raise Invalid(
                "expected result type to be an homogeneous struct with two elements "
                f"matching the operand type, but got '{type}'"
            )


class IsFPClass(Pure, name="llvm.intr.is.fpclass"):
    """Whether a float is in one of the classes, such as NaN or zero, that the bits name.

    %r = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
    """

    value: Value = operand(Floats, key="in")
    bit: int = attribute(kinds.Int32)
    result: Value = returns(Compatible, key="res")


class UnaryOnIntegers(Pure, SameOperandsAndResultType):
    """Reorders or counts an integer's bits."""

    value: Value = operand(Integers, key="in")
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $value `)` {CALL_TYPES}"


INTEGER_UNARY = members(UnaryOnIntegers, "bitreverse bswap ctpop", "%r = OP(%a) : (i32) -> i32")


class BinaryOnIntegers(Pure, SameOperandsAndResultType):
    """A function of two integers that never wraps."""

    a: Value = operand(Integers)
    b: Value = operand(Integers)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $a `,` $b `)` {CALL_TYPES}"


INTEGER_BINARY = members(
    BinaryOnIntegers,
    "smax smin umax umin sadd.sat ssub.sat sshl.sat uadd.sat usub.sat ushl.sat",
    "%r = OP(%a, %b) : (i32, i32) -> i32",
)


class FunnelShift(Pure, SameOperandsAndResultType):
    """Shifts `a` and `b`, joined, by `c`, and keeps one half."""

    a: Value = operand(Integers)
    b: Value = operand(Integers)
    c: Value = operand(Integers)
    result: Value = returns(Compatible, key="res")
    syntax = f"`(` $a `,` $b `,` $c `)` {CALL_TYPES}"


FUNNEL_SHIFT = members(FunnelShift, "fshl fshr", "%r = OP(%a, %b, %a) : (i32, i32, i32) -> i32")


class CountZeros(Pure, SameOperandsAndResultType):
    """Counts the clear bits at one end."""

    value: Value = operand(Integers, key="in")
    is_zero_poison: int = attribute(Bit)
    result: Value = returns(Compatible, key="res")


COUNT_ZEROS = members(
    CountZeros, "ctlz cttz", '%r = "OP"(%a) <{is_zero_poison = false}> : (i32) -> i32'
)


class Abs(Pure, name="llvm.intr.abs"):
    """The magnitude of a signed integer.

    %r = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
    """

    value: Value = operand(Integers, key="in")
    is_int_min_poison: int = attribute(Bit)
    result: Value = returns(Compatible, key="res")


class ThreeWayComparison(Pure, SameTypeOperands):
    """Gives -1, 0 or 1 for less, equal or greater."""

    a: Value = operand(Integers)
    b: Value = operand(Integers)
    result: Value = returns(Integers, key="res")
    syntax = f"`(` $a `,` $b `)` {CALL_TYPES}"


THREE_WAY_COMPARISON = members(
    ThreeWayComparison, "scmp ucmp", "%r = OP(%a, %b) : (i32, i32) -> i2"
)


class WithOverflow(Pure):
    """Gives the wrapped result and whether it overflowed."""

    a: Value = operand(Integers)
    b: Value = operand(Integers)
    result: Value = returns(Compatible, key="res")

    @signature_only
    def verify(self) -> None:
        if ir.element_type(self.a.type) is not ir.element_type(self.b.type):
            raise Invalid("requires the same element type for all operands", culprit=self.b)


WITH_OVERFLOW = members(
    WithOverflow,
    """sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow
    usub.with.overflow umul.with.overflow""",
    '%r = "OP"(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>',
)


_Exceptions = IntEnum("ignore maytrap strict")
_Rounding = IntEnum(
    {"towardzero": 0, "tonearest": 1, "upward": 2, "downward": 3, "tonearestaway": 4, "dynamic": 7}
)


class ConstrainedFPExt(Pure, name="llvm.intr.experimental.constrained.fpext"):
    """Widens a float, minding floating-point exceptions.

    %r = llvm.intr.experimental.constrained.fpext %x strict : f32 to f64
    """

    arg_0: Value = operand(Compatible)
    result: Value = returns(Compatible, key="res")
    syntax = "$arg_0 $exceptions attr-dict `:` type($arg_0) `to` type($result)"
    exceptions: str = attribute(_Exceptions, key="fpExceptionBehavior")


class ConstrainedRounding(Pure):
    """Converts to a float, with a given rounding mode."""

    arg_0: Value = operand(Compatible)
    result: Value = returns(Compatible, key="res")
    syntax = "$arg_0 $roundingmode $exceptions attr-dict `:` type($arg_0) `to` type($result)"
    roundingmode: str = attribute(_Rounding)
    exceptions: str = attribute(_Exceptions, key="fpExceptionBehavior")


CONSTRAINED_ROUNDING = members(
    ConstrainedRounding,
    """experimental.constrained.fptrunc experimental.constrained.sitofp
    experimental.constrained.uitofp""",
    "%r = OP %a upward strict : i32 to f16",
)
