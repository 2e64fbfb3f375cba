"""Comparisons, logic and selection."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Commutative,
    Derived,
    Invalid,
    Pure,
    SameOperandsAndResultShape,
    SameType,
    SameTypeOperands,
    Value,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.spirv.constraints import (
    Bool,
    Bools,
    Floats,
    Integers,
    Pointer,
    Scalar,
    Vector,
    vector,
)
from irkit.dialects.spirv.instruction import Instruction, UsableInSpecConstant


def bools_like(type: ir.Type) -> ir.Type:
    return ir.VectorType((type.size,), ir.i1) if isinstance(type, ir.VectorType) else ir.i1


_GIVES_BOOLS = "type of result to correspond to the `i1` equivalent of the operand"


class Comparison(Pure, SameTypeOperands, SameOperandsAndResultShape, Instruction):
    lhs: Value = operand(key="operand1")
    rhs: Value = operand(key="operand2")
    result: Value = returns(Bools)
    syntax = "$lhs `,` $rhs `:` type($lhs) attr-dict"
    rules = (Derived("result", "lhs", bools_like, _GIVES_BOOLS),)


class IntegerComparison(Comparison, UsableInSpecConstant):
    lhs: Value = operand(Integers, key="operand1")
    rhs: Value = operand(Integers, key="operand2")
    example = "%r = OP %a, %b : i32"


class FloatComparison(Comparison):
    lhs: Value = operand(Floats, key="operand1")
    rhs: Value = operand(Floats, key="operand2")
    example = "%r = OP %x, %y : f32"


class LogicalBinary(Comparison, Commutative, UsableInSpecConstant):
    lhs: Value = operand(Bools, key="operand1")
    rhs: Value = operand(Bools, key="operand2")
    example = "%r = OP %c, %c : i1"


class IEqual(IntegerComparison, Commutative, name="spirv.IEqual"):
    """Whether integers are equal."""


class INotEqual(IntegerComparison, Commutative, name="spirv.INotEqual"):
    """Whether integers differ."""


class UGreaterThan(IntegerComparison, name="spirv.UGreaterThan"):
    """Unsigned `>`."""


class SGreaterThan(IntegerComparison, name="spirv.SGreaterThan"):
    """Signed `>`."""


class UGreaterThanEqual(IntegerComparison, name="spirv.UGreaterThanEqual"):
    """Unsigned `>=`."""


class SGreaterThanEqual(IntegerComparison, name="spirv.SGreaterThanEqual"):
    """Signed `>=`."""


class ULessThan(IntegerComparison, name="spirv.ULessThan"):
    """Unsigned `<`."""


class SLessThan(IntegerComparison, name="spirv.SLessThan"):
    """Signed `<`."""


class ULessThanEqual(IntegerComparison, name="spirv.ULessThanEqual"):
    """Unsigned `<=`."""


class SLessThanEqual(IntegerComparison, name="spirv.SLessThanEqual"):
    """Signed `<=`."""


class Ordered(FloatComparison, Commutative, name="spirv.Ordered"):
    """Whether neither float is NaN."""


class Unordered(FloatComparison, Commutative, name="spirv.Unordered"):
    """Whether either float is NaN."""


class FOrdEqual(FloatComparison, Commutative, name="spirv.FOrdEqual"):
    """`==`, which fails for NaN."""


class FUnordEqual(FloatComparison, Commutative, name="spirv.FUnordEqual"):
    """`==`, which holds for NaN."""


class FOrdNotEqual(FloatComparison, Commutative, name="spirv.FOrdNotEqual"):
    """`!=`, which fails for NaN."""


class FUnordNotEqual(FloatComparison, Commutative, name="spirv.FUnordNotEqual"):
    """`!=`, which holds for NaN."""


class FOrdLessThan(FloatComparison, name="spirv.FOrdLessThan"):
    """`<`, which fails for NaN."""


class FUnordLessThan(FloatComparison, name="spirv.FUnordLessThan"):
    """`<`, which holds for NaN."""


class FOrdGreaterThan(FloatComparison, name="spirv.FOrdGreaterThan"):
    """`>`, which fails for NaN."""


class FUnordGreaterThan(FloatComparison, name="spirv.FUnordGreaterThan"):
    """`>`, which holds for NaN."""


class FOrdLessThanEqual(FloatComparison, name="spirv.FOrdLessThanEqual"):
    """`<=`, which fails for NaN."""


class FUnordLessThanEqual(FloatComparison, name="spirv.FUnordLessThanEqual"):
    """`<=`, which holds for NaN."""


class FOrdGreaterThanEqual(FloatComparison, name="spirv.FOrdGreaterThanEqual"):
    """`>=`, which fails for NaN."""


class FUnordGreaterThanEqual(FloatComparison, name="spirv.FUnordGreaterThanEqual"):
    """`>=`, which holds for NaN."""


class LogicalEqual(LogicalBinary, name="spirv.LogicalEqual"):
    """Whether both hold or neither does."""


class LogicalNotEqual(LogicalBinary, name="spirv.LogicalNotEqual"):
    """Whether exactly one holds."""


class LogicalOr(LogicalBinary, name="spirv.LogicalOr"):
    """Whether either holds."""


class LogicalAnd(LogicalBinary, name="spirv.LogicalAnd"):
    """Whether both hold."""


class Predicate(Pure, SameOperandsAndResultShape, Instruction):
    value: Value = operand(Floats, key="operand")
    result: Value = returns(Bools)
    syntax = "$value `:` type($value) attr-dict"
    rules = (Derived("result", "value", bools_like, _GIVES_BOOLS),)
    example = "%r = OP %x : f32"


class IsNan(Predicate, name="spirv.IsNan"):
    """Whether a float is NaN."""


class IsInf(Predicate, name="spirv.IsInf"):
    """Whether a float is an infinity."""


class IsFinite(Predicate, name="spirv.IsFinite"):
    """Whether a float is neither NaN nor an infinity."""


class LogicalNot(Predicate, UsableInSpecConstant, name="spirv.LogicalNot"):
    """Negates a condition."""

    value: Value = operand(Bools, key="operand")
    example = "%r = OP %c : i1"


class _Quantifier(Pure, Instruction):
    value: Value = operand(vector(Bool), key="vector")
    result: Value = returns(Bool)
    syntax = "$value attr-dict `:` type($value)"
    example = "%r = OP %mask : vector<4xi1>"


class AnyOf(_Quantifier, name="spirv.Any"):
    """Whether some component holds. MLIR 22 lacks it."""


class AllOf(_Quantifier, name="spirv.All"):
    """Whether every component holds. MLIR 22 lacks it."""


_Selectable = Scalar | Vector | Pointer


class Select(Pure, UsableInSpecConstant, Instruction, name="spirv.Select"):
    """The first value where the condition holds, and else the second."""

    condition: Value = operand(Bools)
    true_value: Value = operand(_Selectable)
    false_value: Value = operand(_Selectable)
    result: Value = returns(_Selectable)
    syntax = """$condition `,` $true_value `,` $false_value attr-dict
        `:` type($condition) `,` type($result)"""
    rules = (SameType("true_value", "false_value", "result"),)
    example = "%r = OP %c, %a, %b : i1, i32"

    @signature_only
    def verify(self) -> None:
        if not isinstance(self.condition.type, ir.VectorType):
            return
        when = "when condition is of vector type"
        if not isinstance(self.result.type, ir.VectorType):
            raise Invalid(f"result expected to be of vector type {when}")
        if self.result.type.size != self.condition.type.size:
            raise Invalid(f"result should have the same number of elements as the condition {when}")


class AssumeTrue(Instruction, name="spirv.KHR.AssumeTrue"):
    """Promises that a condition holds."""

    condition: Value = operand(Bool)
    syntax = "$condition attr-dict"
    example = "OP %c"
