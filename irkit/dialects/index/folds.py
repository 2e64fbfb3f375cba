"""Folds that hold whether the target's `index` has 32 bits or 64."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import index
from irkit.interpret.constant_folding import fold_constants
from irkit.interpret.errors import RunError
from irkit.interpret.numbers import signed
from irkit.interpret.scalars import kernel, scalars
from irkit.rewrite import Folded, folds


def _narrow(value: ir.Value) -> ir.IntegerType:
    return value.type if isinstance(value.type, ir.IntegerType) else ir.i32


@folds.add(root=(index.Binary, index.Conversion, index.Cmp))
def fold_at_either_width(op: ir.Op) -> Folded:
    """op(c1, c2) -> c, if 32 bits give the same"""
    folded = fold_constants(op)
    if not (isinstance(folded, Sequence) and isinstance(wide := folded[0], ir.IntegerAttr)):
        return folded
    inputs, output = tuple(map(_narrow, op.operands)), _narrow(op.results[0])
    fields = (("predicate", op.predicate),) if isinstance(op, index.Cmp) else ()
    numbers = [signed(integer_of(x) or 0, _narrow(x).width) for x in op.operands]
    try:
        narrow = kernel(scalars[op.name], inputs, (output,), fields=fields)(*numbers)
    except RunError:
        return None
    return folded if narrow == signed(wide.value, output.width) else None


@folds.add
def add_zero(op: index.Add | index.Sub) -> Folded:
    """x + 0 -> x, x - 0 -> x"""
    return op.lhs if integer_of(op.rhs) == 0 else None


@folds.add
def multiply_by_zero_or_one(op: index.Mul) -> Folded:
    """x * 0 -> 0, x * 1 -> x"""
    factor = integer_of(op.rhs)
    return op.rhs if factor == 0 else op.lhs if factor == 1 else None


@folds.add
def compare_with_self(op: index.Cmp) -> Folded:
    """x <= x -> true, x < x -> false"""
    if op.lhs is not op.rhs:
        return None
    return ir.true if op.predicate.endswith(("eq", "le", "ge")) else ir.false
