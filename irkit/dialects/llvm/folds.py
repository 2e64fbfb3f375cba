"""The dialect's folds. They are few, since LLVM itself does the optimising."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.llvm.constants import constant_held, known_integer
from irkit.rewrite.patterns import Folded, folds

_LONGEST_SEARCH = 512
"""Insertions that an extraction looks past. With no limit, unpacking an array is quadratic."""

_INDEX_LIMIT = 1 << 28
"""MLIR keeps the constant indices of a `getelementptr` in 29 bits."""


@folds.add
def merge_extractions(op: llvm.ExtractValue) -> None:
    """x[i][j] -> x[i, j]"""
    if isinstance(inner := op.container.op, llvm.ExtractValue):
        op.container, op.position = inner.container, (*inner.position, *op.position)


@folds.add
def extract_from_constant(op: llvm.ExtractValue) -> Folded:
    """[c0, c1, ...][i] -> ci"""
    return _constant_member(op.container, op.position, op.result.type)


def _constant_member(container: ir.Value, position: Sequence[int], type: ir.Type) -> Folded:
    constant = constant_held(container)
    for index in position:
        if isinstance(constant, ir.ArrayAttr):
            constant = constant.items[index]
        elif isinstance(constant, ir.DenseElementsAttr) and constant.type.rank == 1:
            constant = constant.item(index) if constant.type.element is type else None
        elif not isinstance(constant, llvm.ZeroAttr | llvm.UndefAttr | llvm.PoisonAttr):
            return None
    return constant


@folds.add
def extract_inserted(op: llvm.ExtractValue) -> Folded:
    """insert(v, x[i])[i] -> v, and insert(v, x[j])[i] -> x[i]"""
    outermost = container = op.container
    position = whole = tuple(op.position)
    for _ in range(_LONGEST_SEARCH):
        if not isinstance(insertion := container.op, llvm.InsertValue):
            break
        written = tuple(insertion.position)
        if written == position:
            return insertion.value
        if written == position[: len(written)]:
            container, position = insertion.value, position[len(written) :]
        elif position == written[: len(position)]:
            break  # only a part of what is read was written
        else:
            container = insertion.container
            outermost = container if position == whole else outermost
    else:
        return None
    if outermost is not op.container:
        op.container = outermost
    return None if position == whole else _constant_member(container, position, op.result.type)


@folds.add
def shorten_casts(op: llvm.Bitcast | llvm.AddrSpaceCast) -> Folded:
    """cast(x : T to T) -> x, and cast(cast(x)) -> cast(x)"""
    if op.value.type is op.result.type:
        return op.value
    if (inner := op.value.op) is not None and inner.name == op.name:
        if inner.operands[0].type is op.result.type:
            return inner.operands[0]
        op.set_operands(inner.operands)
    return None


@folds.add
def drop_zero_offset(op: llvm.GetElementPtr) -> Folded:
    """&p[0] -> p"""
    if len(op.constant_indices) != 1 or op.base.type is not op.result.type:
        return None
    return op.base if _as_constant(op.indices[0]) == 0 else None


@folds.add
def inline_constant_indices(op: llvm.GetElementPtr) -> None:
    """&p[%c] -> &p[c]"""
    indices = [_as_constant(index) for index in op.indices]
    dynamic = [index for index in indices if not isinstance(index, int)]
    if len(dynamic) != len(op.dynamic_indices):
        op.dynamic_indices = dynamic
        op.constant_indices = [i if isinstance(i, int) else llvm.DYNAMIC_INDEX for i in indices]


def _as_constant(index: ir.Value | int) -> ir.Value | int:
    known = None if isinstance(index, int) else known_integer(index)
    return known.value if known and -_INDEX_LIMIT <= known.value < _INDEX_LIMIT else index


@folds.add
def or_constants(op: llvm.Or) -> Folded:
    """c1 | c2 -> c"""
    if (rhs := known_integer(op.rhs)) and (lhs := known_integer(op.lhs)):
        return ir.IntegerAttr(lhs.type, lhs.value | rhs.value)
    return None


@folds.add
def shift_constant(op: llvm.Shl) -> Folded:
    """c1 << c2 -> c, if c2 is less than the width"""
    lhs, rhs = known_integer(op.lhs), known_integer(op.rhs)
    if lhs and rhs and rhs.unsigned < lhs.type.width:
        return ir.IntegerAttr(lhs.type, lhs.value << rhs.unsigned)
    return None


@folds.add
def extend_constant(op: llvm.ZExt) -> Folded:
    """zext(c1) -> c"""
    narrow, wide = known_integer(op.value), op.result.type
    if isinstance(wide, ir.IntegerType) and (narrow or isinstance(op.value.op, llvm.Zero)):
        return ir.IntegerAttr(wide, narrow.unsigned if narrow else 0)
    return None


def _outcome(op: llvm.ICmp, are_equal: bool) -> Folded:
    if op.predicate not in ("eq", "ne"):
        return None
    truth, type = ir.IntegerAttr(ir.i1, are_equal == (op.predicate == "eq")), op.result.type
    return ir.DenseElementsAttr.splat(type, truth) if isinstance(type, ir.VectorType) else truth


@folds.add
def compare_with_itself(op: llvm.ICmp) -> Folded:
    """x == x -> true"""
    return _outcome(op, are_equal=True) if op.lhs is op.rhs else None


@folds.add
def compare_stack_with_null(op: llvm.ICmp) -> Folded:
    """alloca == null -> false"""
    if {type(op.lhs.op), type(op.rhs.op)} != {llvm.Alloca, llvm.Zero}:
        return None
    # In other address spaces, the stack may start at zero.
    return _outcome(op, are_equal=False) if op.lhs.type is llvm.ptr else None


@folds.add
def drop_shuffle_of_one(op: llvm.ShuffleVector) -> Folded:
    """shuffle(v, w)[0] -> v, if v has one element"""
    type = op.v1.type
    is_single = type.size == 1 and not any(type.scalable) and type is op.result.type
    return op.v1 if is_single and tuple(op.mask) == (0,) else None
