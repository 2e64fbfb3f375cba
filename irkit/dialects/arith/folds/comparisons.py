"""Comparisons and selections whose outcome is known."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import arith
from irkit.dialects.arith.matching import filled, is_nan, is_poison, width_of
from irkit.rewrite import Folded, folds

_MIRRORED = str.maketrans("lg", "gl")


@folds.add
def compare_with_self(op: arith.CmpI) -> Folded:
    """x == x -> true, x < x -> false, and so on"""
    if op.lhs is not op.rhs:
        return None
    return filled(op.result, op.predicate in ("eq", "sle", "sge", "ule", "uge"))


@folds.add
def compare_extended_bit(op: arith.CmpI) -> Folded:
    """extend(x : i1) != 0 -> x"""
    if integer_of(op.rhs) != 0 or not isinstance(inner := op.lhs.op, arith.ExtUI | arith.ExtSI):
        return None
    return inner.input if op.predicate == "ne" and width_of(inner.input) == 1 else None


@folds.add
def compare_bit(op: arith.CmpI) -> Folded:
    """x == true -> x, x != false -> x"""
    if op.lhs.type is not op.result.type:
        return None
    return op.lhs if (op.predicate, integer_of(op.rhs)) in (("eq", -1), ("ne", 0)) else None


@folds.add
def compare_constant_last(op: arith.CmpI) -> None:
    """c < x -> x > c"""
    if constant_of(op.lhs) is not None and constant_of(op.rhs) is None:
        op.predicate = op.predicate.translate(_MIRRORED)
        op.set_operands(op.operands[::-1])


@folds.add
def compare_with_nan(op: arith.CmpF) -> Folded:
    """x < NaN -> false if the predicate is ordered, and else true"""
    if op.result.type is ir.i1 and (is_nan(op.lhs) or is_nan(op.rhs)):
        return filled(op.result, op.predicate[0] == "u" or op.predicate == "true")
    return None


@folds.add
def select_same(op: arith.Select) -> Folded:
    """c ? x : x -> x"""
    return op.true_value if op.true_value is op.false_value else None


@folds.add
def select_known(op: arith.Select) -> Folded:
    """true ? x : y -> x, false ? x : y -> y"""
    known = integer_of(op.condition)
    return None if known is None else op.true_value if known else op.false_value


@folds.add
def select_around_poison(op: arith.Select) -> Folded:
    """c ? x : poison -> x, c ? poison : x -> x"""
    if is_poison(op.true_value):
        return op.false_value
    return op.true_value if is_poison(op.false_value) else None


@folds.add
def select_condition(op: arith.Select) -> Folded:
    """c ? true : false -> c"""
    if constant_of(op.true_value) is ir.true and constant_of(op.false_value) is ir.false:
        return op.condition
    return None


@folds.add
def select_compared(op: arith.Select) -> Folded:
    """x == y ? x : y -> y, x != y ? x : y -> x"""
    test = op.condition.op
    if type(test) is not arith.CmpI or {*test.operands} != {op.true_value, op.false_value}:
        return None
    return {"eq": op.false_value, "ne": op.true_value}.get(test.predicate)
