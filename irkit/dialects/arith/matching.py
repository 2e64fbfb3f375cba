"""Small questions about arithmetic that folds and patterns share."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of, integer_of, scalar_of
from irkit.define.enums import promises_of
from irkit.dialects.arith.casts import FloatToInteger, TruncI, element_width
from irkit.dialects.arith.constant import Constant
from irkit.dialects.arith.integers import MayBeExact, MayOverflow, ShLI, ShRSI, ShRUI, XOrI
from irkit.dialects.ub import PoisonAttr
from irkit.rewrite import Rewriter

_OPPOSITES = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
_OPPOSITES |= {other: predicate for predicate, other in _OPPOSITES.items()}


def width_of(value: ir.Value) -> int:
    """The bits in a number, or in each element."""
    return element_width(value.type)


def unsigned_of(value: ir.Value) -> int | None:
    scalar = scalar_of(value)
    return scalar.unsigned if isinstance(scalar, ir.IntegerAttr) else None


def is_float(value: ir.Value, number: float) -> bool:
    """Whether a value is known to be exactly this float. The two zeros differ."""
    scalar = scalar_of(value)
    if not isinstance(scalar, ir.FloatAttr):
        return False
    return scalar.value == number and scalar.bits == scalar.type.format.encode(number)


def is_nan(value: ir.Value) -> bool:
    scalar = scalar_of(value)
    return isinstance(scalar, ir.FloatAttr) and scalar.value != scalar.value


def is_poison(value: ir.Value) -> bool:
    return type(constant_of(value)) is PoisonAttr


def complemented(value: ir.Value) -> ir.Value | None:
    """The `x` of a value that is `x ^ -1`."""
    op = value.op
    return op.lhs if isinstance(op, XOrI) and integer_of(op.rhs) == -1 else None


def filled(like: ir.Value, number: int) -> ir.Attribute | None:
    """A constant of a value's type, or None if its shape is known only when the program runs."""
    type = like.type
    if isinstance(type, ir.ShapedType) and not (isinstance(type, ir.RankedType) and type.is_static):
        return None
    return Constant.of(type, number).value


def negation(condition: ir.Value, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(XOrI(condition, rewriter.emit(Constant(ir.true))))


def opposite(predicate: str) -> str:
    """The integer predicate that holds just when this one does not."""
    return _OPPOSITES[predicate]


def may_make_poison(value: ir.Value) -> bool:
    """Whether its op can give poison for operands that are not."""
    op = value.op
    if isinstance(op, ShLI | ShRUI | ShRSI):
        amount = unsigned_of(op.rhs)
        if amount is None or amount >= width_of(value):
            return True
    if isinstance(op, MayOverflow | TruncI):
        return bool(op.overflow)
    if isinstance(op, MayBeExact):
        return op.exact
    if op is not None and not promises_of(op).isdisjoint(("nnan", "ninf")):
        return True
    return isinstance(op, FloatToInteger) or is_poison(value)
