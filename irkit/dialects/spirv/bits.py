"""Operations on the bits of integers."""

from __future__ import annotations

from irkit.define import (
    Commutative,
    Pure,
    SameOperandsAndResultShape,
    SameOperandsAndResultType,
    SameType,
    Value,
    operand,
    returns,
)
from irkit.dialects.spirv.constraints import Integer, Integers
from irkit.dialects.spirv.instruction import Instruction, UsableInSpecConstant


class SameTypeUnary(Pure, SameOperandsAndResultType, Instruction):
    value: Value = operand(key="operand")
    result: Value = returns()
    syntax = "$value `:` type($value) attr-dict"


class SameTypeBinary(Pure, SameOperandsAndResultType, Instruction):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = returns()
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class IntegerUnary(SameTypeUnary):
    """A function of each integer."""

    value: Value = operand(Integers, key="operand")
    result: Value = returns(Integers)
    example = "%r = OP %a : i32"


class IntegerBinary(SameTypeBinary):
    """A function of each pair of integers."""

    lhs: Value = operand(Integers)
    rhs: Value = operand(Integers)
    result: Value = returns(Integers)
    example = "%r = OP %a, %b : i32"


class Not(IntegerUnary, UsableInSpecConstant, name="spirv.Not"):
    """Flips every bit."""


class BitReverse(IntegerUnary, name="spirv.BitReverse"):
    """Reverses the order of the bits."""


class BitCount(IntegerUnary, name="spirv.BitCount"):
    """The number of bits that are set."""


class BitwiseOr(IntegerBinary, Commutative, UsableInSpecConstant, name="spirv.BitwiseOr"):
    """Bitwise or."""


class BitwiseXor(IntegerBinary, Commutative, UsableInSpecConstant, name="spirv.BitwiseXor"):
    """Bitwise exclusive or."""


class BitwiseAnd(IntegerBinary, Commutative, UsableInSpecConstant, name="spirv.BitwiseAnd"):
    """Bitwise and."""


class Shift(Pure, SameOperandsAndResultShape, UsableInSpecConstant, Instruction):
    """The result is undefined for a shift by the width or more."""

    lhs: Value = operand(Integers, key="operand1")
    rhs: Value = operand(Integers, key="operand2")
    result: Value = returns(Integers)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs)"
    rules = (SameType("lhs", "result"),)
    example = "%r = OP %a, %b : i32, i32"


class ShiftRightLogical(Shift, name="spirv.ShiftRightLogical"):
    """Shifts right, filling with zeros."""


class ShiftRightArithmetic(Shift, name="spirv.ShiftRightArithmetic"):
    """Shifts right, filling with the sign bit."""


class ShiftLeftLogical(Shift, name="spirv.ShiftLeftLogical"):
    """Shifts left."""


_FIELD = "$offset `,` $count attr-dict `:` type($base) `,` type($offset) `,` type($count)"


class BitFieldInsert(Pure, Instruction, name="spirv.BitFieldInsert"):
    """Replaces `count` bits of `base`, from `offset` up, with the low bits of `insert`."""

    base: Value = operand(Integers)
    insert: Value = operand(Integers)
    offset: Value = operand(Integer)
    count: Value = operand(Integer)
    result: Value = returns(Integers)
    syntax = "$base `,` $insert `,` " + _FIELD
    rules = (SameType("base", "insert", "result"),)
    example = "%r = OP %a, %b, %a, %b : i32, i32, i32"


class BitFieldExtract(Pure, Instruction):
    base: Value = operand(Integers)
    offset: Value = operand(Integer)
    count: Value = operand(Integer)
    result: Value = returns(Integers)
    syntax = "$base `,` " + _FIELD
    rules = (SameType("base", "result"),)
    example = "%r = OP %a, %a, %b : i32, i32, i32"


class BitFieldSExtract(BitFieldExtract, name="spirv.BitFieldSExtract"):
    """`count` bits from `offset` up, extended with their sign."""


class BitFieldUExtract(BitFieldExtract, name="spirv.BitFieldUExtract"):
    """`count` bits from `offset` up, extended with zeros."""
