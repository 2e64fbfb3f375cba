"""The ops. Each is the `arith` op of the same meaning, on one `index`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AnyInteger,
    Cast,
    Commutative,
    ConstantLike,
    Enum,
    EnumAttr,
    Index,
    NoEffects,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    returns,
)
from irkit.define.constraints import I1
from irkit.text import Parser


class Binary(NoEffects):
    lhs: Value = operand(Index)
    rhs: Value = operand(Index)
    result: Value = returns(Index)
    syntax = "$lhs `,` $rhs attr-dict"


class Associative(Binary, Pure, Commutative): ...


class Add(Associative, name="index.add"):
    """The sum, wrapping on overflow.

    %r = index.add %i, %j
    """


class Sub(Binary, Pure, name="index.sub"):
    """The difference, wrapping on overflow.

    %r = index.sub %i, %j
    """


class Mul(Associative, name="index.mul"):
    """The product, wrapping on overflow.

    %r = index.mul %i, %j
    """


class DivS(Binary, name="index.divs"):
    """The signed quotient, rounded towards zero. Overflow and a divisor of zero are undefined.

    %r = index.divs %i, %j
    """


class DivU(Binary, name="index.divu"):
    """The unsigned quotient, rounded down.

    %r = index.divu %i, %j
    """


class CeilDivS(Binary, name="index.ceildivs"):
    """The signed quotient, rounded up.

    %r = index.ceildivs %i, %j
    """


class CeilDivU(Binary, name="index.ceildivu"):
    """The unsigned quotient, rounded up.

    %r = index.ceildivu %i, %j
    """


class FloorDivS(Binary, name="index.floordivs"):
    """The signed quotient, rounded down.

    %r = index.floordivs %i, %j
    """


class RemS(Binary, name="index.rems"):
    """The remainder, with the sign of the dividend.

    %r = index.rems %i, %j
    """


class RemU(Binary, name="index.remu"):
    """The unsigned remainder.

    %r = index.remu %i, %j
    """


class MaxS(Associative, name="index.maxs"):
    """The larger, read as signed.

    %r = index.maxs %i, %j
    """


class MaxU(Associative, name="index.maxu"):
    """The larger, read as unsigned.

    %r = index.maxu %i, %j
    """


class MinS(Associative, name="index.mins"):
    """The smaller, read as signed.

    %r = index.mins %i, %j
    """


class MinU(Associative, name="index.minu"):
    """The smaller, read as unsigned.

    %r = index.minu %i, %j
    """


class Shl(Binary, Pure, name="index.shl"):
    """Shifts left. Shifting by the width or more gives poison.

    %r = index.shl %i, %j
    """


class ShrS(Binary, Pure, name="index.shrs"):
    """Shifts right, copying the sign bit.

    %r = index.shrs %i, %j
    """


class ShrU(Binary, Pure, name="index.shru"):
    """Shifts right, filling with zeros.

    %r = index.shru %i, %j
    """


class And(Associative, name="index.and"):
    """The bits that are set in both.

    %r = index.and %i, %j
    """


class Or(Associative, name="index.or"):
    """The bits that are set in either.

    %r = index.or %i, %j
    """


class XOr(Associative, name="index.xor"):
    """The bits that are set in just one.

    %r = index.xor %i, %j
    """


class Conversion(Pure, Cast):
    input: Value = operand(AnyInteger | Index)
    output: Value = returns(AnyInteger | Index)
    syntax = "$input attr-dict `:` type($input) `to` type($output)"

    @classmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool:
        return (inputs[0] is ir.index) != (outputs[0] is ir.index)


class CastS(Conversion, name="index.casts"):
    """To or from an integer, truncating or extending the sign.

    %r = index.casts %i : index to i32
    """


class CastU(Conversion, name="index.castu"):
    """To or from an integer, truncating or extending with zeros.

    %r = index.castu %i : index to i32
    """


class PredicateAttr(EnumAttr, name="index.cmp_predicate"):
    cases = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
    mlir_name = "::mlir::index::IndexCmpPredicate"

    def spell(self) -> str:
        return f"#index<cmp_predicate {self.case}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return _Predicate.parse(parser)


_Predicate = Enum(PredicateAttr, "index comparison predicate kind", bare=True)


class Cmp(Pure, name="index.cmp"):
    """Compares. The predicate says whether the sides are read as signed or unsigned.

    %less = index.cmp slt(%i, %j)
    """

    predicate: str = attribute(_Predicate, key="pred")
    lhs: Value = operand(Index)
    rhs: Value = operand(Index)
    result: Value = returns(I1)
    syntax = "$predicate `` `(` $lhs `,` $rhs `)` attr-dict"


class SizeOf(Pure, name="index.sizeof"):
    """How many bits an `index` has.

    %bits = index.sizeof
    """

    result: Value = returns(Index)
    syntax = "attr-dict"


class Constant(ConstantLike, name="index.constant"):
    """A number.

    %answer = index.constant 42
    """

    value: int = attribute(kinds.IndexValue)
    result: Value = returns(Index)
    syntax = "attr-dict $value"

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        fits = isinstance(value, ir.IntegerAttr) and value.type is type is ir.index
        return cls.create((), (type,), {"value": value}) if fits else None

    def result_names(self) -> Sequence[str]:
        return (f"idx{self.value}",)


class BoolConstant(ConstantLike, name="index.bool.constant"):
    """A truth value, which is what a comparison folds to.

    %yes = index.bool.constant true
    """

    value: bool = attribute(kinds.Bool)
    result: Value = returns(I1)
    syntax = "attr-dict $value"

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        return cls(value is ir.true) if type is ir.i1 and value in (ir.true, ir.false) else None

    def result_names(self) -> Sequence[str]:
        return ("true" if self.value else "false",)
