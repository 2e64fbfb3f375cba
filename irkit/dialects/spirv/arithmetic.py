"""Arithmetic on scalars and vectors. Signedness comes from the op, never from the type."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Commutative,
    Derived,
    Invalid,
    Pure,
    SameType,
    Value,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.spirv.constraints import Float, Floats, Integer, Integers, Struct, cooperative
from irkit.dialects.spirv.instruction import Instruction, UsableInSpecConstant
from irkit.dialects.spirv.structs import StructType
from irkit.text import Directive, Parser, Printer

_IntegerValues = Integers | cooperative(Integer)
_FloatValues = Floats | cooperative(Float)


class BinaryArithmetic(Pure, Instruction):
    """Two operands and a result, all of one type. Subfamilies say which types."""

    lhs: Value = operand(key="operand1")
    rhs: Value = operand(key="operand2")
    result: Value = returns()
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"
    rules = (SameType("lhs", "rhs", "result"),)


class IntegerArithmetic(BinaryArithmetic, UsableInSpecConstant):
    lhs: Value = operand(_IntegerValues, key="operand1")
    rhs: Value = operand(_IntegerValues, key="operand2")
    result: Value = returns(_IntegerValues)
    example = "%r = OP %a, %b : i32"


class IntegerRemainder(IntegerArithmetic):
    lhs: Value = operand(Integers, key="operand1")
    rhs: Value = operand(Integers, key="operand2")
    result: Value = returns(Integers)


class FloatArithmetic(BinaryArithmetic):
    lhs: Value = operand(_FloatValues, key="operand1")
    rhs: Value = operand(_FloatValues, key="operand2")
    result: Value = returns(_FloatValues)
    example = "%r = OP %v, %w : vector<4xf32>"


class FloatRemainder(FloatArithmetic):
    lhs: Value = operand(Floats, key="operand1")
    rhs: Value = operand(Floats, key="operand2")
    result: Value = returns(Floats)


class IAdd(IntegerArithmetic, Commutative, name="spirv.IAdd"):
    """Wrapping addition."""


class ISub(IntegerArithmetic, name="spirv.ISub"):
    """Wrapping subtraction."""


class IMul(IntegerArithmetic, Commutative, name="spirv.IMul"):
    """Wrapping multiplication."""


class UDiv(IntegerArithmetic, name="spirv.UDiv"):
    """Unsigned division."""


class SDiv(IntegerArithmetic, name="spirv.SDiv"):
    """Signed division, rounding towards zero."""


class UMod(IntegerRemainder, name="spirv.UMod"):
    """The remainder of unsigned division."""


class SRem(IntegerRemainder, name="spirv.SRem"):
    """The signed remainder that has the sign of the dividend."""


class SMod(IntegerRemainder, name="spirv.SMod"):
    """The signed remainder that has the sign of the divisor."""


class FAdd(FloatArithmetic, Commutative, name="spirv.FAdd"):
    """Floating-point addition."""


class FSub(FloatArithmetic, name="spirv.FSub"):
    """Floating-point subtraction."""


class FMul(FloatArithmetic, Commutative, name="spirv.FMul"):
    """Floating-point multiplication."""


class FDiv(FloatArithmetic, name="spirv.FDiv"):
    """Floating-point division."""


class FRem(FloatRemainder, name="spirv.FRem"):
    """The floating-point remainder that has the sign of the dividend."""


class FMod(FloatRemainder, name="spirv.FMod"):
    """The floating-point remainder that has the sign of the divisor."""


class _Negation(Pure, Instruction):
    syntax = "$value attr-dict `:` type($result)"
    rules = (SameType("value", "result"),)


class SNegate(_Negation, UsableInSpecConstant, name="spirv.SNegate"):
    """Subtracts an integer from zero."""

    value: Value = operand(_IntegerValues, key="operand")
    result: Value = returns(_IntegerValues)
    example = "%r = OP %a : i32"


class FNegate(_Negation, name="spirv.FNegate"):
    """Flips the sign of a float."""

    value: Value = operand(_FloatValues, key="operand")
    result: Value = returns(_FloatValues)
    example = "%r = OP %x : f32"


class SpirvPairType(Directive):
    @staticmethod
    def parse(parser: Parser) -> ir.Type:
        start, type = parser.pos, parser.type()
        if not isinstance(type, StructType) or len(type.body) != 2:
            raise parser.op_error("expected spirv.struct type with two members", start)
        return type

    @staticmethod
    def format(_printer: Printer, type: ir.Type) -> str:
        return type.asm


class ExtendedArithmetic(Pure, Instruction):
    """Gives a struct of the low half of the exact result, and what does not fit in that."""

    lhs: Value = operand(Integers, key="operand1")
    rhs: Value = operand(Integers, key="operand2")
    result: Value[StructType] = returns(Struct)
    syntax = "attr-dict $lhs `,` $rhs `:` custom<SpirvPairType>(type($result))"
    rules = (
        Derived("lhs", "result", lambda pair: pair.members[0]),
        Derived("rhs", "result", lambda pair: pair.members[0]),
        Derived("result", "lhs", lambda half: StructType.of(half, half)),
    )
    example = "%r = OP %a, %b : !spirv.struct<(i32, i32)>"

    @signature_only
    def verify(self) -> None:
        halves = self.result.type.members
        if len(halves) != 2:
            raise Invalid("expected result struct type containing two members")
        if len({*halves, self.lhs.type, self.rhs.type}) > 1:
            raise Invalid("expected all operand types and struct member types are the same")


class IAddCarry(ExtendedArithmetic, Commutative, name="spirv.IAddCarry"):
    """The sum, and 1 if it carried."""


class ISubBorrow(ExtendedArithmetic, name="spirv.ISubBorrow"):
    """The difference, and 1 if it borrowed."""


class UMulExtended(ExtendedArithmetic, Commutative, name="spirv.UMulExtended"):
    """The low and high halves of the unsigned product."""


class SMulExtended(ExtendedArithmetic, Commutative, name="spirv.SMulExtended"):
    """The low and high halves of the signed product."""
