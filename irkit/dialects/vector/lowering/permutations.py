"""A transfer that permutes or broadcasts becomes a plain one, and a transpose or a broadcast."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.vector.lowering.building import require_unmasked, transposed
from irkit.dialects.vector.matching import UNIT, broadcast_to
from irkit.dialects.vector.shapes import dims_of, vector_type, vector_with
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter

patterns = PatternSet()


def map_onto(base: ir.Value, dims: Sequence[int | None]) -> ir.AffineMap:
    """The permutation map whose `base_dims` these are."""
    results = [ir.AffineConstant(0) if dim is None else ir.AffineDim(dim) for dim in dims]
    return ir.AffineMap(vector.ranked_type(base).rank, 0, tuple(results))


def _plain_dims(op: vector.Transfer) -> list[int | None]:
    """The `base_dims` that a transfer is to have: those that are not broadcast, in order."""
    dims, rank = op.base_dims, vector.ranked_type(op.base).rank
    last, used = range(rank - len(dims), rank), {dim for dim in dims if dim is not None}
    if used <= set(last):
        return [dim if dim in used else None for dim in last]
    if op.mask is None:
        return dims
    # A mask is in the order of memory, and can be taken apart only if the vector is too.
    return [*[None] * (len(dims) - len(used)), *sorted(used)]


def _order(dims: list[int | None], wanted: list[int | None]) -> list[int]:
    """The transposition that takes one arrangement of dimensions to another."""
    repeats = (place for place, dim in enumerate(dims) if dim is None)
    return [next(repeats) if dim is None else dims.index(dim) for dim in wanted]


def _require_simple(op: vector.Transfer) -> None:
    require_unmasked(op)
    if isinstance(vector.ranked_type(op.base).element, ir.VectorType):
        raise Decline("the elements of its base are vectors")


def _read_dims(op: vector.TransferRead, kept: Sequence[int], rewriter: Rewriter) -> ir.Value:
    """A read of some dimensions of the vector, in the given order."""
    type, dims, base_dims = vector_type(op.result), dims_of(op.result.type), op.base_dims
    read = vector.TransferRead(
        op.base,
        op.indices,
        map_onto(op.base, [base_dims[dim] for dim in kept]),
        op.padding,
        [op.in_bounds[dim] for dim in kept],
        op.mask,
        result_types=[vector_with([dims[dim] for dim in kept], type.element)],
    )
    return rewriter.emit(read)


@patterns.add
def transpose_after_read(op: vector.TransferRead, rewriter: Rewriter) -> Rewrite:
    """transfer_read(m, (i, j) -> (j, i)) -> transpose(transfer_read(m))"""
    if (plain := _plain_dims(op)) == (dims := op.base_dims):
        return None
    _require_simple(op)
    return transposed(_read_dims(op, _order(dims, plain), rewriter), _order(plain, dims), rewriter)


@patterns.add
def broadcast_after_read(op: vector.TransferRead, rewriter: Rewriter) -> Rewrite:
    """transfer_read(m, (i, j) -> (0, j)) -> broadcast(transfer_read(m, (i, j) -> (j)))"""
    dims, rank = op.base_dims, vector.ranked_type(op.base).rank
    leading = next((place for place, dim in enumerate(dims) if dim is not None), len(dims))
    rest = enumerate(dims[leading:], rank - len(dims) + leading)
    if not leading or any(dim not in (None, last) for last, dim in rest):
        return None
    if op.mask is not None and leading == len(dims):
        return Declined("a read of one element cannot keep the mask")
    _require_simple(op)
    return broadcast_to(_read_dims(op, range(leading, len(dims)), rewriter), op.result.type)


@patterns.add
def transpose_before_write(op: vector.TransferWrite, rewriter: Rewriter) -> Rewrite:
    """transfer_write(v, m, (i, j) -> (j, i)) -> transfer_write(transpose(v), m)"""
    dims, rank = op.base_dims, vector.ranked_type(op.base).rank
    plain: list[int | None] = [*range(rank - len(dims), rank)]
    if dims == plain or set(dims) != set(plain):
        return None
    _require_simple(op)
    order = _order(dims, plain)
    value, in_bounds = transposed(op.value, order, rewriter), [op.in_bounds[dim] for dim in order]
    map = map_onto(op.base, plain)
    return vector.TransferWrite(value, op.base, op.indices, map, in_bounds, op.mask)


@patterns.add
def write_skipped_dims(op: vector.TransferWrite, rewriter: Rewriter) -> Rewrite:
    """transfer_write(v, m, (i, j) -> (i)) -> transfer_write(broadcast(v), m, (i, j) -> (j, i))"""
    dims, rank = [dim for dim in op.base_dims if dim is not None], len(op.indices)
    if not (skipped := [dim for dim in range(min(dims, default=rank), rank) if dim not in dims]):
        return None
    _require_simple(op)

    def widened(value: ir.Value) -> ir.Value:
        type = vector_with([UNIT] * len(skipped) + dims_of(value.type), vector_type(value).element)
        return rewriter.emit(broadcast_to(value, type))

    value, mask = widened(op.value), op.mask
    if mask is not None:
        places = skipped + sorted(dims)
        mask = transposed(widened(mask), [*map(places.index, sorted(places))], rewriter)
    in_bounds = [True] * len(skipped) + [*op.in_bounds]
    permutation = map_onto(op.base, skipped + dims)
    return vector.TransferWrite(value, op.base, op.indices, permutation, in_bounds, mask)
