"""Small questions about vectors, and ways to build them, that folds and patterns share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from irkit import ir
from irkit.define import constant_of, integer_of
from irkit.dialects import arith, vector
from irkit.dialects.vector.shapes import POISON_INDEX, Dim, dims_of, vector_type

Updating = TypeVar("Updating", vector.Insert, vector.InsertStridedSlice)

LONGEST_CHAIN = 300
"""How far a rewrite looks back along a chain of updates, so that none takes quadratic time."""

UNIT = Dim(1)

_INTEGER_COMBINERS: dict[str, type[arith.IntegerBinary]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
    "minui": arith.MinUI,
    "minsi": arith.MinSI,
    "maxui": arith.MaxUI,
    "maxsi": arith.MaxSI,
}
_FLOAT_COMBINERS: dict[str, type[arith.FloatBinary]] = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "minnumf": arith.MinNumF,
    "maxnumf": arith.MaxNumF,
    "minimumf": arith.MinimumF,
    "maximumf": arith.MaximumF,
}


def combine(
    kind: str, lhs: ir.Value, rhs: ir.Value, fastmath: frozenset[str] = frozenset()
) -> ir.Op:
    """The arithmetic op that a combining kind stands for."""
    if isinstance(ir.element_type(lhs.type), ir.FloatType):
        return _FLOAT_COMBINERS[kind](lhs, rhs, fastmath=fastmath)
    return _INTEGER_COMBINERS[kind](lhs, rhs)


def broadcast_to(source: ir.Value, type: ir.Type) -> vector.Broadcast:
    return vector.Broadcast(source, result_types=[type])


def reshaped(source: ir.Value, type: ir.Type) -> vector.ShapeCast:
    return vector.ShapeCast(source, result_types=[type])


def can_broadcast(source: ir.Value, type: ir.Type) -> bool:
    return isinstance(type, ir.VectorType) and vector.broadcast_fault(source.type, type) is None


def can_reshape(source: ir.Value, type: ir.Type) -> bool:
    """Whether both are vectors with the same number of elements, whatever vscale is."""
    before = source.type
    if not (isinstance(before, ir.VectorType) and isinstance(type, ir.VectorType)):
        return False
    return before.size == type.size and sum(before.scalable) == sum(type.scalable)


def broadcast_source(value: ir.Value) -> ir.Value | None:
    """What a value is a broadcast of. A shape cast that only adds leading ones counts."""
    op = value.op
    if isinstance(op, vector.ShapeCast):
        before, after = dims_of(op.source.type), dims_of(value.type)
        return op.source if after == [UNIT] * (len(after) - len(before)) + before else None
    return op.source if isinstance(op, vector.Broadcast) else None


def splat_source(value: ir.Value) -> ir.Value | None:
    """The scalar that a value is a broadcast of."""
    op = value.op
    if isinstance(op, vector.Broadcast) and not isinstance(op.source.type, ir.VectorType):
        return op.source
    return None


def dense_of(value: ir.Value) -> ir.DenseElementsAttr | None:
    constant = constant_of(value)
    if isinstance(constant, ir.DenseElementsAttr) and constant.type is value.type:
        return constant
    return None


def keeps_order(op: vector.Transpose) -> bool:
    """Whether only dimensions of size 1 move past others, so that no element moves."""
    dims = dims_of(op.source.type)
    order = [dim for dim in op.permutation if dims[dim] != UNIT]
    return order == sorted(order)


def has_exact_type(op: vector.Extract) -> bool:
    """False where a vector of one element stands for that element, or the other way round."""
    return len(op.static_position) + len(dims_of(op.result.type)) == vector_type(op.source).rank


def fixed_position(op: vector.Extract | vector.Insert) -> tuple[int, ...] | None:
    """The position, if no index is dynamic or poison."""
    position = tuple(op.static_position)
    if min(position, default=0) <= POISON_INDEX:
        return None
    return position if isinstance(op, vector.Insert) or has_exact_type(op) else None


def updates(value: ir.Value, kind: type[Updating]) -> Iterator[Updating]:
    """The chain of inserts that ends in a value, latest first."""
    for _ in range(LONGEST_CHAIN):
        if not isinstance(op := value.op, kind):
            return
        yield op
        value = op.dest


def uniform_mask(mask: ir.Value) -> bool | None:
    """True if a mask is known to be all on, and False if all off."""
    op = mask.op
    if isinstance(op, vector.ConstantMask):
        return True if op.is_all_on else None if any(op.sizes) else False
    if isinstance(op, vector.CreateMask):
        return False if any(n is not None and n <= 0 for n in map(integer_of, op.sizes)) else None
    bit = integer_of(mask)
    return None if bit is None else bool(bit)


def linear(position: Sequence[int], shape: Sequence[int]) -> int:
    """The row-major number of the first element at a position, which may be partial."""
    number = 0
    for dim, size in enumerate(shape):
        number = number * size + (position[dim] if dim < len(position) else 0)
    return number


def delinear(number: int, shape: Sequence[int]) -> tuple[int, ...]:
    position = []
    for size in reversed(shape):
        number, index = divmod(number, size)
        position.append(index)
    return tuple(reversed(position))
