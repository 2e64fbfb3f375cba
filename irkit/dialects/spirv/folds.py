"""The dialect's folds. Floats are left alone, since a device may round them its own way."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import spirv
from irkit.interpret.constant_folding import fold_constants
from irkit.rewrite import Folded, folds

_LONGEST_SEARCH = 512
"""Insertions that an extraction looks past. With no limit, unpacking an array is quadratic."""

_RIGHT_IDENTITY: dict[type[ir.Op], int] = {
    **dict.fromkeys([spirv.IAdd, spirv.BitwiseOr, spirv.BitwiseXor], 0),
    **dict.fromkeys([spirv.ShiftLeftLogical, spirv.ShiftRightLogical], 0),
    **dict.fromkeys([spirv.ShiftRightArithmetic, spirv.LogicalOr, spirv.LogicalNotEqual], 0),
    **dict.fromkeys([spirv.IMul, spirv.SDiv, spirv.UDiv], 1),
    **dict.fromkeys([spirv.BitwiseAnd, spirv.LogicalAnd], -1),
}
_ABSORBING: dict[type[ir.Op], int] = {
    **dict.fromkeys([spirv.IMul, spirv.BitwiseAnd, spirv.LogicalAnd], 0),
    **dict.fromkeys([spirv.BitwiseOr, spirv.LogicalOr], -1),
}


def _is(value: ir.Value, number: int) -> bool:
    """Whether a value has the bits of `number`, in each lane, whatever its signedness."""
    known = integer_of(value)
    return known is not None and known == ir.element_type(value.type).wrap(number)  # type: ignore[attr-defined]


def _filled(number: int, type: ir.Type) -> Folded:
    if isinstance(type, ir.IntegerType):
        return ir.IntegerAttr(type, number)
    return ir.DenseElementsAttr.of(type, [number]) if isinstance(type, ir.VectorType) else None


@folds.add(root=list(_RIGHT_IDENTITY))
def drop_identity(op: ir.Op) -> Folded:
    """x + 0, x * 1, x / 1, x << 0, x & -1, p || false and the like -> x"""
    return op.operands[0] if _is(op.operands[1], _RIGHT_IDENTITY[type(op)]) else None


@folds.add(root=list(_ABSORBING))
def absorb(op: ir.Op) -> Folded:
    """x * 0 -> 0, x & 0 -> 0, x | -1 -> -1, and likewise for booleans"""
    return op.operands[1] if _is(op.operands[1], _ABSORBING[type(op)]) else None


@folds.add
def fold_remainder_by_one(op: spirv.IntegerRemainder) -> Folded:
    """x % 1 -> 0"""
    return _filled(0, op.result.type) if _is(op.rhs, 1) else None


@folds.add
def drop_repetition(op: spirv.BitwiseAnd | spirv.BitwiseOr) -> Folded:
    """x & x -> x, and x | x -> x"""
    return op.lhs if op.lhs is op.rhs else None


@folds.add
def cancel(op: spirv.ISub | spirv.BitwiseXor) -> Folded:
    """x - x -> 0, and x ^ x -> 0"""
    return _filled(0, op.result.type) if op.lhs is op.rhs else None


@folds.add
def compare_with_itself(
    op: spirv.IntegerComparison | spirv.LogicalEqual | spirv.LogicalNotEqual,
) -> Folded:
    """x == x, x <= x -> true, and x != x, x < x -> false"""
    holds = op.name.endswith("Equal") and not op.name.endswith("NotEqual")
    return _filled(holds, op.result.type) if op.lhs is op.rhs else None


@folds.add
def drop_mask_of_extension(op: spirv.BitwiseAnd) -> Folded:
    """UConvert(x) & m -> UConvert(x), if m has every bit that x has"""
    if not isinstance(extension := op.lhs.op, spirv.UConvert):
        return None
    mask, width = integer_of(op.rhs), spirv.bit_width(ir.element_type(extension.value.type))
    return op.lhs if mask is not None and ~mask % (1 << width) == 0 else None


@folds.add
def undo_twice(op: spirv.SNegate | spirv.Not | spirv.LogicalNot) -> Folded:
    """-(-x) -> x, ~~x -> x, and !!p -> p"""
    inner = op.value.op
    return inner.operands[0] if inner is not None and type(inner) is type(op) else None


@folds.add
def merge_bitcasts(op: spirv.Bitcast) -> Folded:
    """Bitcast(Bitcast(x)) -> Bitcast(x), or x"""
    if not isinstance(inner := op.value.op, spirv.Bitcast) or inner is op:
        return None
    if inner.value.type is op.result.type:
        return inner.value
    op.value = inner.value
    return None


@folds.add
def select_known(op: spirv.Select) -> Folded:
    """c ? x : x -> x, true ? x : y -> x, and false ? x : y -> y"""
    if op.true_value is op.false_value or _is(op.condition, -1):
        return op.true_value
    return op.false_value if _is(op.condition, 0) else None


@folds.add
def extract_known_part(op: spirv.CompositeExtract) -> Folded:
    """insert(x, v[i])[i] -> x, construct(x, y)[1] -> y, and [c0, c1][1] -> c1"""
    whole, path = op.composite, tuple(op.indices)
    for _ in range(_LONGEST_SEARCH):
        if not isinstance(insertion := whole.op, spirv.CompositeInsert):
            break
        if (written := tuple(insertion.indices)) == path:
            return insertion.value
        if written[: len(path)] == path[: len(written)]:
            return None  # one lies inside the other
        whole = insertion.composite
    if isinstance(whole.op, spirv.CompositeConstruct) and len(path) == 1:
        parts = whole.op.constituents
        return parts[path[0]] if len(parts) == spirv.part_count(whole.type) else None
    constant = constant_of(whole)
    while path and isinstance(constant, ir.ArrayAttr) and path[0] < len(constant.items):
        constant, path = constant.items[path[0]], path[1:]
    if len(path) == 1 and isinstance(constant, ir.DenseElementsAttr):
        return constant.item(path[0]) if constant.type.element is op.result.type else None
    return None if path else constant


@folds.add(
    root=[
        *(spirv.IntegerArithmetic, spirv.IntegerComparison, spirv.LogicalBinary, spirv.Shift),
        *(spirv.BitwiseAnd, spirv.BitwiseOr, spirv.BitwiseXor, spirv.Not, spirv.SNegate),
        *(spirv.LogicalNot, spirv.Select),
    ]
)
def fold_integers(op: ir.Op) -> Folded:
    """op(c1, c2, ...) -> c, for integers and booleans"""
    return fold_constants(op)
