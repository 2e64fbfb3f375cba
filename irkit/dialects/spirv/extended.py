"""The extended instructions of GLSL and OpenCL. Find one by name: `GL["Sqrt"]`, `CL["erf"]`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from irkit import ir
from irkit.define import (
    Derived,
    Invalid,
    Pure,
    SameOperandsAndResultType,
    SameType,
    Value,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.spirv.bits import IntegerBinary, IntegerUnary, SameTypeBinary, SameTypeUnary
from irkit.dialects.spirv.constraints import (
    AnyValue,
    Float,
    Float32,
    Floats,
    Int32,
    Integer,
    Integers,
    Pointer,
    Struct,
    scalars,
    vector,
)
from irkit.dialects.spirv.instruction import Instruction, length_of, members
from irkit.dialects.spirv.structs import StructType
from irkit.text import Parser, Printer

_ShortFloats = scalars(Float.where("16/32-bit float", lambda t: t.width < 64))
_ARROW = "attr-dict $value `:` type($value) `->` type($result)"


class FloatUnary(SameTypeUnary):
    """A function of each float, or of a vector as a whole."""

    value: Value = operand(Floats, key="operand")
    result: Value = returns(Floats)
    example = "%r = OP %v : vector<4xf32>"


class ShortFloatUnary(FloatUnary):
    """A function of each float of at most 32 bits."""

    value: Value = operand(_ShortFloats, key="operand")
    result: Value = returns(_ShortFloats)


class FindBit(IntegerUnary):
    """The position of the most significant bit, or -1."""

    value: Value = operand(scalars(Int32), key="operand")
    result: Value = returns(scalars(Int32))


class FloatBinary(SameTypeBinary):
    """A function of each pair of floats, or of two vectors as a whole."""

    lhs: Value = operand(Floats)
    rhs: Value = operand(Floats)
    result: Value = returns(Floats)
    example = "%r = OP %v, %w : vector<4xf32>"


class ShortFloatBinary(FloatBinary):
    """A function of each pair of floats of at most 32 bits."""

    lhs: Value = operand(_ShortFloats)
    rhs: Value = operand(_ShortFloats)
    result: Value = returns(_ShortFloats)


class Ternary(Pure, Instruction):
    x: Value = operand(Floats)
    y: Value = operand(Floats)
    z: Value = operand(Floats)
    result: Value = returns(Floats)
    example = "%r = OP %x, %y, %y : f32"


class FloatTernary(Ternary, SameOperandsAndResultType):
    """A function of each triple of floats."""

    syntax = "$x `,` $y `,` $z attr-dict `:` type($result)"


class LooseTernary(Ternary):
    """A function of each triple of floats."""

    rules = (Derived("result", "x", lambda type: type),)

    # MLIR does not check that the types agree, and spells them all out where they do not.
    @classmethod
    def parse(cls, parser: Parser) -> Self:
        is_spelled_out = parser.peek("(")
        uses, attributes = parser.operands("()" * is_spelled_out), parser.attr_dict()
        start, type = parser.pos, parser.colon_type()
        if not is_spelled_out:
            return cls.create(parser.resolve_all(uses, type), [type], attributes)
        if not isinstance(type, ir.FunctionType):
            raise parser.op_error("expected function type", start)
        return cls.create(parser.resolve_all(uses, type.inputs), type.results, attributes)

    def format(self, printer: Printer) -> str:
        values, attributes = printer.values(self.operands), printer.attr_dict(self)
        if all(value.type is self.result.type for value in self.operands):
            return f" {values}{attributes} : {self.result.type.asm}"
        return f"({values}){attributes} : {printer.signature(self.operands, self.results)}"


class IntegerClamp(LooseTernary):
    """Keeps each integer between two bounds."""

    x: Value = operand(Integers)
    y: Value = operand(Integers)
    z: Value = operand(Integers)
    result: Value = returns(Integers)
    example = "%r = OP %a, %a, %b : i32"


class Packing(Pure, Instruction):
    """Packs two floats into the halves of a word."""

    value: Value = operand(vector(Float32, 2), key="operand")
    result: Value = returns(Int32)
    syntax = _ARROW
    example = """%u = spirv.Undef : vector<2xf32>
        %r = OP %u : vector<2xf32> -> i32"""


class BytePacking(Packing):
    """Packs four floats into the bytes of a word."""

    value: Value = operand(vector(Float32, 4), key="operand")
    example = "%r = OP %v : vector<4xf32> -> i32"


class Unpacking(Pure, Instruction):
    """Reads the halves of a word as floats."""

    value: Value = operand(Int32, key="operand")
    result: Value = returns(vector(Float32, 2))
    syntax = _ARROW
    example = "%r = OP %a : i32 -> vector<2xf32>"


class ByteUnpacking(Unpacking):
    """Reads the bytes of a word as floats."""

    result: Value = returns(vector(Float32, 4))
    example = "%r = OP %a : i32 -> vector<4xf32>"


class FMix(Pure, Instruction, name="spirv.GL.FMix"):
    """`x * (1 - a) + y * a`."""

    x: Value = operand(Floats)
    y: Value = operand(Floats)
    a: Value = operand(Floats)
    result: Value = returns(Floats)
    syntax = "attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $a `:` type($a) `->` type($result)"
    rules = (SameType("x", "y", "a", "result"),)
    example = "%r = OP %x : f32, %y : f32, %y : f32 -> f32"


_MATCHES_ELEMENT = "result type must match operand element type"


class Length(Pure, Instruction, name="spirv.GL.Length"):
    """The Euclidean length of a vector."""

    value: Value = operand(Floats, key="operand")
    result: Value = returns(Float)
    syntax = "$value attr-dict `:` type($value) `->` type($result)"
    rules = (Derived("result", "value", ir.element_type, _MATCHES_ELEMENT),)
    example = "%r = OP %v : vector<4xf32> -> f32"


class Distance(Pure, Instruction, name="spirv.GL.Distance"):
    """The Euclidean distance between two points."""

    p0: Value = operand(Floats)
    p1: Value = operand(Floats)
    result: Value = returns(Float)
    syntax = "$p0 `,` $p1 attr-dict `:` type($p0) `,` type($p1) `->` type($result)"
    rules = (SameType("p0", "p1"), Derived("result", "p0", ir.element_type, _MATCHES_ELEMENT))
    example = "%r = OP %v, %w : vector<4xf32>, vector<4xf32> -> f32"


class Ldexp(Pure, Instruction, name="spirv.GL.Ldexp"):
    """`x * 2 ** exp`."""

    x: Value = operand(Floats)
    exp: Value = operand(Integers)
    result: Value = returns(Floats, key="y")
    syntax = "attr-dict $x `:` type($x) `,` $exp `:` type($exp) `->` type($result)"
    rules = (SameType("x", "result"),)
    example = "%r = OP %x : f32, %a : i32 -> f32"

    @signature_only
    def verify(self) -> None:
        if isinstance(self.x.type, ir.VectorType) != isinstance(self.exp.type, ir.VectorType):
            raise Invalid("operands must both be scalars or vectors")
        if length_of(self.x.type) != length_of(self.exp.type):
            raise Invalid("operands must have the same number of elements")


class FrexpStruct(Pure, Instruction, name="spirv.GL.FrexpStruct"):
    """Splits a float into a significand and a power of two."""

    value: Value = operand(Floats, key="operand")
    result: Value[StructType] = returns(Struct)
    syntax = _ARROW
    example = "%r = OP %x : f32 -> !spirv.struct<(f32, i32)>"

    @signature_only
    def verify(self) -> None:
        if len(self.result.type.body) != 2:
            raise Invalid("result type must be a struct type with two memebers", bare=True)
        significand, exponent = self.result.type.members
        element = ir.element_type(exponent)
        if significand is not self.value.type:
            fault = "zero of the resulting struct type must be the same type as the operand"
        elif not isinstance(element, ir.IntegerType) or element.width != 32:
            must = "mustbe" if isinstance(exponent, ir.VectorType) else "must be"
            fault = (
                f"one of the resulting struct type {must} a scalar or vector of 32 bit integer type"
            )
        elif length_of(exponent) != length_of(significand):
            fault = (
                "one of the resulting struct type must have the same number of components "
                "as the operand type"
            )
        else:
            return
        raise Invalid(f"member {fault}", bare=True)


class Printf(Instruction, name="spirv.CL.printf"):
    """Formatted output, as in C.

    %text = spirv.Undef : !spirv.ptr<i8, UniformConstant>
    %r = spirv.CL.printf %text %a : !spirv.ptr<i8, UniformConstant>, i32 -> i32
    """

    template: Value = operand(Pointer, key="format")
    arguments: Sequence[Value] = variadic(AnyValue, default=())
    result: Value = returns(Integer)
    syntax = """$template ($arguments^)? attr-dict
        `:` type($template) (`,` type($arguments)^)? `->` type($result)"""


def _instruction_set(
    prefix: str, families: dict[type[Instruction], str], *others: type[Instruction]
) -> dict[str, type[Any]]:
    table = {cls.name.rpartition(".")[2]: cls for cls in others}
    for family, names in families.items():
        table |= members(family, names, prefix)
    return table


GL = _instruction_set(
    "GL.",
    {
        FloatUnary: """Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt
            Normalize""",
        ShortFloatUnary: """Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh
            Atanh Exp Log Exp2 Log2""",
        IntegerUnary: "SAbs SSign FindILsb",
        FindBit: "FindSMsb FindUMsb",
        FloatBinary: "FMin FMax Step Cross Reflect NMin NMax",
        ShortFloatBinary: "Atan2 Pow",
        IntegerBinary: "UMin SMin UMax SMax",
        LooseTernary: "FClamp Fma",
        FloatTernary: "SmoothStep FaceForward NClamp",
        IntegerClamp: "UClamp SClamp",
        BytePacking: "PackSnorm4x8 PackUnorm4x8",
        Packing: "PackSnorm2x16 PackUnorm2x16 PackHalf2x16",
        Unpacking: "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16",
        ByteUnpacking: "UnpackSnorm4x8 UnpackUnorm4x8",
    },
    *(FMix, Length, Distance, Ldexp, FrexpStruct),
)

CL = _instruction_set(
    "CL.",
    {
        FloatUnary: """acos acosh asin asinh atan atanh ceil cos cosh erf exp
            fabs floor log rint round rsqrt sin sinh sqrt tan tanh""",
        IntegerUnary: "s_abs",
        FloatBinary: "atan2 fmax fmin pow",
        IntegerBinary: "s_max u_max s_min u_min",
        FloatTernary: "fma mix",
    },
    Printf,
)
