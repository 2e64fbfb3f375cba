"""Making, casting and comparing complex numbers, and the families of the other ops."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    ConstantLike,
    Derived,
    Elementwise,
    Invalid,
    Pure,
    SameOperandsAndResultShape,
    SameOperandsAndResultType,
    SameType,
    SignlessInteger,
    Value,
    attribute,
    instance_of,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.define.constraints import I1, AnyFloat
from irkit.dialects.arith.attributes import FastMath

AnyComplex = instance_of(ir.ComplexType, "complex-type")
Complex = AnyComplex.where(
    "complex type with floating-point elements", lambda t: isinstance(t.element, ir.FloatType)
)


def part_type(type: ir.Type) -> ir.Type:
    return type.element if isinstance(type, ir.ComplexType) else type


def _is_part(field: str, whole: str, what: str) -> Derived:
    return Derived(field, whole, part_type, f"complex element type matches {what} type")


class Constant(ConstantLike, name="complex.constant"):
    """A number, given as its real and imaginary parts.

    %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
    """

    value: Sequence[ir.Attribute] = attribute(kinds.Array)
    result: Value = returns(AnyComplex, key="complex")
    syntax = "$value attr-dict `:` type($result)"

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        if not (isinstance(value, ir.ArrayAttr) and isinstance(type, ir.ComplexType)):
            return None
        fits = _types_of(value.items) == [type.element] * 2
        return cls(value.items, result_types=[type]) if fits else None

    def result_names(self) -> Sequence[str]:
        return ("cst",)

    @signature_only
    def verify(self) -> None:
        if len(self.value) != 2:
            raise Invalid(
                "requires 'value' to be a complex constant, represented as array of two values"
            )
        (real, imaginary), part = _types_of(self.value), part_type(self.result.type)
        if real is None or imaginary is None:
            raise Invalid("requires attribute's elements to be float or integer attributes")
        if real is not part or imaginary is not part:
            raise Invalid(
                f"requires attribute's element types ('{real}', '{imaginary}') to match the "
                f"element type of the op's return type ('{part}')"
            )


def _types_of(parts: Sequence[ir.Attribute]) -> list[ir.Type | None]:
    return [x.type if isinstance(x, ir.FloatAttr | ir.IntegerAttr) else None for x in parts]


class Create(Pure, name="complex.create"):
    """Joins a real and an imaginary part.

    %r = complex.create %x, %y : complex<f32>
    """

    real: Value = operand(AnyFloat)
    imaginary: Value = operand(AnyFloat)
    result: Value = returns(Complex, key="complex")
    syntax = "$real `,` $imaginary attr-dict `:` type($result)"
    rules = (
        SameType("real", "imaginary"),
        _is_part("real", "result", "real operand"),
        _is_part("imaginary", "result", "imaginary operand"),
    )


class Bitcast(Pure, name="complex.bitcast"):
    """The same bits as a complex number, or as one integer or float. The real part is lowest.

    %r = complex.bitcast %z_1 : complex<f32> to i64
    """

    input: Value = operand(key="operand")
    result: Value = returns()
    syntax = "$input attr-dict `:` type($input) `to` type($result)"

    @signature_only
    def verify(self) -> None:
        source, target = self.input.type, self.result.type
        if source is target:
            return
        widths = []
        for side, type in ("operand", source), ("result", target):
            if not isinstance(part := part_type(type), ir.IntegerType | ir.FloatType):
                raise Invalid(f"{side} must be int/float/complex")
            widths.append(part.width * (1 if part is type else 2))
        if isinstance(source, ir.ComplexType) == isinstance(target, ir.ComplexType):
            raise Invalid("requires that either input or output has a complex type")
        if widths[0] != widths[1]:
            raise Invalid("casting bitwidths do not match")


class Comparison(Pure, Elementwise):
    lhs: Value = operand(Complex)
    rhs: Value = operand(Complex)
    result: Value = returns(I1)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"
    rules = (SameType("lhs", "rhs"),)


class Binary(Pure, SameOperandsAndResultType, Elementwise):
    lhs: Value = operand(Complex)
    rhs: Value = operand(Complex)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(Complex)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class OfOne(Pure, Elementwise):
    input: Value = operand(Complex, key="complex")
    fastmath: Collection[str] = attribute(FastMath, default=())
    syntax = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input)"


class Unary(OfOne, SameOperandsAndResultType):
    result: Value = returns(Complex)


class ToFloat(OfOne):
    result: Value = returns(AnyFloat)
    rules = (_is_part("result", "input", "result"),)


class PowI(Pure, Elementwise, SameOperandsAndResultShape, name="complex.powi"):
    """To the power of a signed integer.

    %r = complex.powi %z_1, %a : complex<f32>, i32
    """

    lhs: Value = operand(Complex)
    rhs: Value = operand(SignlessInteger)
    fastmath: Collection[str] | None = attribute(FastMath, default=None)
    result: Value = returns(Complex)
    syntax = """$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict
        `:` type($result) `,` type($rhs)"""
    rules = (SameType("lhs", "result"),)
