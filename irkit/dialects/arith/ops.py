"""Constants, arithmetic, comparisons and selection."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    BoolLike,
    Commutative,
    ConstantLike,
    Derived,
    Elementwise,
    FloatLike,
    Holds,
    Invalid,
    NoEffects,
    Pure,
    SameOperandsAndResultType,
    SameType,
    SameTypeOperands,
    SignlessIntegerLike,
    T,
    Value,
    attribute,
    integer_of,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.arith.attributes import FastMath, FloatPredicate, IntegerPredicate, Overflow
from irkit.text import Directive, Parser, Printer


def bool_like(type: ir.Type) -> ir.Type:
    return ir.with_element(type, ir.i1)


class Constant(ConstantLike, name="arith.constant"):
    """An integer, a float, or a vector or tensor of them.

    %answer = arith.constant 42 : i32
    """

    value: ir.TypedAttribute = attribute(kinds.ConstantValue)
    result: Value = returns()
    syntax = "attr-dict $value"
    rules = (SameType("value", "result"),)

    @classmethod
    def of(cls, type: ir.Type, number: float) -> Self:
        """A number of the given type, repeated if that is a vector or tensor."""
        element = ir.element_type(type)
        scalar: ir.IntegerAttr | ir.FloatAttr
        if isinstance(element, ir.FloatType):
            scalar = ir.FloatAttr.of(element, number)
        elif isinstance(element, ir.IntegerType | ir.IndexType):
            scalar = ir.IntegerAttr(element, int(number))
        else:
            raise ir.Error(f"'{type}' does not hold numbers")
        return cls(
            ir.DenseElementsAttr.splat(type, scalar) if isinstance(type, ir.RankedType) else scalar
        )

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        is_number = isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.ElementsAttr)
        if not (is_number and isinstance(value, ir.TypedAttribute)) or value.type is not type:
            return None
        return None if getattr(ir.element_type(type), "signedness", "") else cls(value)

    def result_names(self) -> Sequence[str]:
        value = self._attributes["value"]
        if not isinstance(value, ir.IntegerAttr):
            return ("cst",)
        if value.type is ir.i1:
            return ("true" if value.value else "false",)
        return (
            f"c{value.value}" if value.type is ir.index else f"c{value.value}_{value.type.asm}",
        )

    @signature_only
    def verify(self) -> None:
        value, type = self.value, self.result.type
        if isinstance(type, ir.IntegerType) and type.signedness:
            raise Invalid("integer return type must be signless")
        if not isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.ElementsAttr):
            raise Invalid("value must be an integer, float, or elements attribute")
        if isinstance(type, ir.VectorType) and type.is_scalable:
            if not (isinstance(value, ir.ElementsAttr) and value.is_splat):
                raise Invalid(  # the misspelling is MLIR's, and tests match on it
                    "intializing scalable vectors with elements attribute is not supported "
                    "unless it's a vector splat"
                )


class IntegerBinary(NoEffects, SameOperandsAndResultType, Elementwise):
    lhs: Value = operand(SignlessIntegerLike)
    rhs: Value = operand(SignlessIntegerLike)
    result: Value = returns(SignlessIntegerLike)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class MayOverflow(Pure, IntegerBinary):
    """The flags `nsw` and `nuw` make signed or unsigned overflow give poison."""

    overflow: Collection[str] = attribute(Overflow, key="overflowFlags", default=())
    syntax = "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)"


class MayBeExact(IntegerBinary):
    """The flag `exact` makes a dropped remainder give poison."""

    exact: bool = attribute(kinds.Unit, key="isExact", default=False)
    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)"


class UnsignedDivision(IntegerBinary):
    def is_speculatable(self) -> bool:
        return bool(integer_of(self.rhs))


class SignedDivision(IntegerBinary):
    def is_speculatable(self) -> bool:
        return integer_of(self.rhs) not in (None, 0, -1)


class AddI(MayOverflow, Commutative, name="arith.addi"):
    """Wrapping integer addition.

    %r = arith.addi %a, %b : i32
    """


class SubI(MayOverflow, name="arith.subi"):
    """Wrapping integer subtraction.

    %r = arith.subi %a, %b : i32
    """


class MulI(MayOverflow, Commutative, name="arith.muli"):
    """Wrapping integer multiplication.

    %r = arith.muli %a, %b : i32
    """

    def result_names(self) -> Sequence[str]:
        for factor, other in self.operands, self.operands[::-1]:
            is_vscale = other.op is not None and other.op.name == "vector.vscale"
            if is_vscale and (number := integer_of(factor)) is not None:
                return (f"c{number}_vscale",)
        return ()


class DivUI(MayBeExact, UnsignedDivision, name="arith.divui"):
    """Unsigned division, rounding down. Dividing by zero is undefined.

    %r = arith.divui %a, %b : i32
    """


class DivSI(MayBeExact, SignedDivision, name="arith.divsi"):
    """Signed division, rounding towards zero. Dividing by zero, or overflowing, is undefined.

    %r = arith.divsi %a, %b : i32
    """


class CeilDivUI(UnsignedDivision, name="arith.ceildivui"):
    """Unsigned division, rounding up.

    %r = arith.ceildivui %a, %b : i32
    """


class CeilDivSI(SignedDivision, name="arith.ceildivsi"):
    """Signed division, rounding towards positive infinity.

    %r = arith.ceildivsi %a, %b : i32
    """


class FloorDivSI(SignedDivision, name="arith.floordivsi"):
    """Signed division, rounding towards negative infinity.

    %r = arith.floordivsi %a, %b : i32
    """


class RemUI(UnsignedDivision, name="arith.remui"):
    """The remainder of `divui`.

    %r = arith.remui %a, %b : i32
    """


class RemSI(SignedDivision, name="arith.remsi"):
    """The remainder of `divsi`, which has the sign of the dividend.

    %r = arith.remsi %a, %b : i32
    """


class AndI(Pure, IntegerBinary, Commutative, name="arith.andi"):
    """The bits that are set in both operands.

    %r = arith.andi %a, %b : i32
    """


class OrI(Pure, IntegerBinary, Commutative, name="arith.ori"):
    """The bits that are set in either operand.

    %r = arith.ori %a, %b : i32
    """


class XOrI(Pure, IntegerBinary, Commutative, name="arith.xori"):
    """The bits in which the operands differ.

    %r = arith.xori %a, %b : i32
    """


class ShLI(MayOverflow, name="arith.shli"):
    """Shifts left. Shifting by the width or more gives poison.

    %r = arith.shli %a, %b : i32
    """


class ShRUI(Pure, MayBeExact, name="arith.shrui"):
    """Shifts right, filling with zeros.

    %r = arith.shrui %a, %b : i32
    """


class ShRSI(Pure, MayBeExact, name="arith.shrsi"):
    """Shifts right, filling with the sign bit.

    %r = arith.shrsi %a, %b : i32
    """


class MaxSI(Pure, IntegerBinary, Commutative, name="arith.maxsi"):
    """The larger operand, both read as signed.

    %r = arith.maxsi %a, %b : i32
    """


class MaxUI(Pure, IntegerBinary, Commutative, name="arith.maxui"):
    """The larger operand, both read as unsigned.

    %r = arith.maxui %a, %b : i32
    """


class MinSI(Pure, IntegerBinary, Commutative, name="arith.minsi"):
    """The smaller operand, both read as signed.

    %r = arith.minsi %a, %b : i32
    """


class MinUI(Pure, IntegerBinary, Commutative, name="arith.minui"):
    """The smaller operand, both read as unsigned.

    %r = arith.minui %a, %b : i32
    """


class AddUIExtended(Pure, Commutative, Elementwise, name="arith.addui_extended"):
    """Unsigned addition that also gives the carry.

    %sum, %carry = arith.addui_extended %a, %b : i32, i1
    """

    lhs: Value = operand(SignlessIntegerLike.shared())
    rhs: Value = operand(SignlessIntegerLike.shared())
    sum: Value = returns(SignlessIntegerLike.shared())
    overflow: Value = returns(BoolLike)
    syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"
    rules = (Derived("overflow", "sum", bool_like),)

    def result_names(self) -> Sequence[str]:
        return "sum", "overflow"


class ExtendedMultiplication(Pure, Commutative, Elementwise):
    lhs: Value = operand(SignlessIntegerLike.shared())
    rhs: Value = operand(SignlessIntegerLike.shared())
    low: Value = returns(SignlessIntegerLike.shared())
    high: Value = returns(SignlessIntegerLike.shared())
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"

    def result_names(self) -> Sequence[str]:
        return "low", "high"


class MulSIExtended(ExtendedMultiplication, name="arith.mulsi_extended"):
    """Both halves of the full signed product.

    %low, %high = arith.mulsi_extended %a, %b : i32
    """


class MulUIExtended(ExtendedMultiplication, name="arith.mului_extended"):
    """Both halves of the full unsigned product.

    %low, %high = arith.mului_extended %a, %b : i32
    """


class FloatUnary(Pure, SameOperandsAndResultType, Elementwise):
    input: Value = operand(FloatLike, key="operand")
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class FloatBinary(Pure, SameOperandsAndResultType, Elementwise):
    lhs: Value = operand(FloatLike)
    rhs: Value = operand(FloatLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(FloatLike)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class NegF(FloatUnary, name="arith.negf"):
    """Flips the sign, of zeros and NaNs too.

    %r = arith.negf %x : f32
    """


class AddF(FloatBinary, Commutative, name="arith.addf"):
    """The rounded sum.

    %r = arith.addf %x, %y : f32
    """


class SubF(FloatBinary, name="arith.subf"):
    """The rounded difference.

    %r = arith.subf %x, %y : f32
    """


class MulF(FloatBinary, Commutative, name="arith.mulf"):
    """The rounded product.

    %r = arith.mulf %x, %y : f32
    """


class DivF(FloatBinary, name="arith.divf"):
    """The rounded quotient.

    %r = arith.divf %x, %y : f32
    """


class RemF(FloatBinary, name="arith.remf"):
    """The remainder with the sign of the dividend, as C's `fmod` gives it.

    %r = arith.remf %x, %y : f32
    """


class MaximumF(FloatBinary, Commutative, name="arith.maximumf"):
    """The larger operand, or NaN if either is NaN. +0 is larger than -0.

    %r = arith.maximumf %x, %y : f32
    """


class MinimumF(FloatBinary, Commutative, name="arith.minimumf"):
    """The smaller operand, or NaN if either is NaN. -0 is smaller than +0.

    %r = arith.minimumf %x, %y : f32
    """


class MaxNumF(FloatBinary, Commutative, name="arith.maxnumf"):
    """The larger operand, ignoring one that is NaN.

    %r = arith.maxnumf %x, %y : f32
    """


class MinNumF(FloatBinary, Commutative, name="arith.minnumf"):
    """The smaller operand, ignoring one that is NaN.

    %r = arith.minnumf %x, %y : f32
    """


class Comparison(Pure, SameTypeOperands, Elementwise):
    rules = (
        Derived(
            "result", "lhs", bool_like, "result type has i1 element type and same shape as operands"
        ),
    )


class CmpI(Comparison, name="arith.cmpi"):
    """Compares integers. The predicate says whether they are read as signed or unsigned.

    %less = arith.cmpi slt, %a, %b : i32
    """

    predicate: str = attribute(IntegerPredicate)
    lhs: Value = operand(SignlessIntegerLike)
    rhs: Value = operand(SignlessIntegerLike)
    result: Value = returns(BoolLike)
    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


class CmpF(Comparison, name="arith.cmpf"):
    """Compares floats. With a NaN the `o` predicates are false and the `u` ones true.

    %less = arith.cmpf olt, %x, %y : f32
    """

    predicate: str = attribute(FloatPredicate)
    lhs: Value = operand(FloatLike)
    rhs: Value = operand(FloatLike)
    fastmath: Collection[str] = attribute(FastMath, default=())
    result: Value = returns(BoolLike)
    syntax = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"


class SelectTypes(Directive):
    """`i32`, or `vector<4xi1>, vector<4xi32>` when the condition has a shape."""

    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Type, ir.Type]:
        first = parser.type()
        return (first, parser.type()) if parser.accept(",") else (ir.i1, first)

    @staticmethod
    def format(printer: Printer, condition: ir.Type, result: ir.Type) -> str:
        return result.asm if condition is ir.i1 else f"{condition.asm}, {result.asm}"


class Select(Pure, Elementwise, name="arith.select"):
    """One of two values. A condition with a shape chooses element by element.

    %r = arith.select %c, %a, %b : i32
    """

    condition: Value = operand(BoolLike)
    true_value: Value = operand(T)
    false_value: Value = operand(T)
    result: Value = returns(T)
    syntax = """$condition `,` $true_value `,` $false_value attr-dict
        `:` custom<SelectTypes>(type($condition), type($result))"""
    rules = (
        Holds(
            "condition is signless i1 or has matching shape",
            lambda op: op.condition.type in (ir.i1, bool_like(op.result.type)),
        ),
    )
