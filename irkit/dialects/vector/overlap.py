"""Whether two transfers touch the same elements."""

from __future__ import annotations

from collections.abc import Iterator

from irkit.define import integer_of
from irkit.dialects import vector
from irkit.dialects.vector.matching import LONGEST_CHAIN, UNIT
from irkit.dialects.vector.shapes import Dim, dims_of


def is_plain(op: vector.Transfer) -> bool:
    """Whether it has no mask, either as an operand or around it."""
    return op.mask is None and op.masking_op is None


def same_place(a: vector.Transfer, b: vector.Transfer) -> bool:
    return (
        a.indices == b.indices
        and a.vector.type is b.vector.type
        and a.permutation_map is b.permutation_map
    )


def extents(op: vector.Transfer) -> list[Dim]:
    """How far it reaches along each dimension of its base."""
    reach = dict(zip(op.base_dims, dims_of(op.vector.type), strict=False))
    return [reach.get(dim, UNIT) for dim in range(len(op.indices))]


def are_disjoint(a: vector.Transfer, b: vector.Transfer) -> bool:
    """Whether constant indices show that transfers of one vector type share no element."""
    if a.vector.type is not b.vector.type:
        return False
    for i, j, *reach in zip(a.indices, b.indices, extents(a), extents(b), strict=True):
        first, second = integer_of(i), integer_of(j)
        if first is not None and second is not None:
            lower = reach[second < first]
            if not lower.is_scalable and abs(first - second) >= lower.size:
                return True
    return False


def earlier_writes(op: vector.Transfer) -> Iterator[vector.TransferWrite]:
    """The writes that made its tensor, latest first, up to one that it may overlap."""
    write = op.base.op
    for _ in range(LONGEST_CHAIN):
        if not isinstance(write, vector.TransferWrite):
            return
        yield write
        if not are_disjoint(op, write):
            return
        write = write.base.op
