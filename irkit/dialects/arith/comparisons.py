"""Comparing numbers, and choosing by the outcome."""

from __future__ import annotations

from collections.abc import Collection

from irkit import ir
from irkit.define import (
    BoolLike,
    Derived,
    Elementwise,
    FloatLike,
    Holds,
    Pure,
    SameTypeOperands,
    SignlessIntegerLike,
    T,
    Value,
    attribute,
    operand,
    returns,
)
from irkit.dialects.arith.attributes import FastMath, FloatPredicate, IntegerPredicate
from irkit.text import Directive, Parser, Printer


def bool_like(type: ir.Type) -> ir.Type:
    return ir.with_element(type, ir.i1)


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
