"""Moving vectors to and from memory."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.memref.semantics.access import checked_address
from irkit.dialects.vector.semantics.elements import outer_mask, strided
from irkit.interpret.errors import Unsupported
from irkit.interpret.lanes import (
    check_mask,
    compressed,
    consecutive,
    load_lanes,
    masked,
    store_lanes,
)
from irkit.interpret.layouts import MemRef, dense_strides, dot, layout_of, points
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.lanes import Addresses
    from irkit.interpret.layouts import Lanes
    from irkit.interpret.machine import Machine

    Numbers = Sequence[int]


def _block(base: MemRef, indices: Numbers, type: ir.VectorType) -> Addresses:
    """A row may run on into the next, so only the allocation bounds these."""
    size = layout_of(type.element).size
    start = base.address(indices, size)
    if type.rank <= 1 or len(base.strides) < type.rank:
        return list(consecutive(start, type))
    return [start + at * size for at in strided(type.shape, base.strides[-type.rank :])]


@computes(vector.Load, type=lambda op: op.result.type)
def load_vector(
    machine: Machine, base: MemRef, indices: Numbers, base_type: ir.MemRefType, type: ir.VectorType
) -> Any:
    if base_type.element is type:
        return machine.memory.load(checked_address(base, indices, layout_of(type).size), type)
    return load_lanes(machine, _block(base, indices, type), type.element, [None] * type.size)


@computes(vector.Store)
def store_vector(
    machine: Machine,
    base: MemRef,
    indices: Numbers,
    base_type: ir.MemRefType,
    value_type: ir.VectorType,
    value: Lanes,
) -> None:
    if base_type.element is value_type:
        address = checked_address(base, indices, layout_of(value_type).size)
        machine.memory.store(address, value_type, value)
    else:
        store_lanes(machine, _block(base, indices, value_type), value_type.element, value)


def _masked_addresses(
    op: ir.Op, base: MemRef, indices: Numbers, type: ir.VectorType, mask: Lanes
) -> Addresses:
    if isinstance(op, vector.ExpandLoad | vector.CompressStore):
        return compressed(base.address(indices, layout_of(type.element).size), type, mask)
    return masked(_block(base, indices, type), mask)


@computes(vector.MaskedLoad, vector.ExpandLoad)
def masked_load(
    machine: Machine, op: ir.Op, base: MemRef, indices: Numbers, mask: Lanes, pass_thru: Lanes
) -> Lanes:
    type = op.results[0].type
    addresses = _masked_addresses(op, base, indices, type, mask)
    return load_lanes(machine, addresses, type.element, pass_thru)


@computes(vector.MaskedStore, vector.CompressStore)
def masked_store(
    machine: Machine,
    op: vector.MaskedWrite,
    base: MemRef,
    indices: Numbers,
    mask: Lanes,
    value: Any,
) -> None:
    type = op.value.type
    store_lanes(machine, _masked_addresses(op, base, indices, type, mask), type.element, value)


def _both(mask: Lanes | None, other: Lanes | None) -> Lanes | None:
    if mask is None or other is None:
        return check_mask(mask or other or []) or None
    return [a & b for a, b in zip(check_mask(mask), check_mask(other), strict=True)]


def _scattered(
    op: vector.IndexedAccess, base: MemRef, offsets: Numbers, indices: Lanes, mask: Lanes
) -> Addresses:
    if not isinstance(op.base.type, ir.MemRefType):
        raise Unsupported("cannot be run on a tensor")
    size = layout_of(op.base.type.element).size
    start, pitch = base.address(offsets, size), size * (base.strides or (1,))[-1]
    return masked([None if i is None else start + i * pitch for i in indices], mask)


@computes(vector.Gather, active=outer_mask)
def gather(
    machine: Machine,
    op: vector.Gather,
    base: MemRef,
    offsets: Numbers,
    indices: Lanes,
    mask: Lanes,
    active: Lanes | None,
    pass_thru: Lanes,
) -> Lanes:
    addresses = _scattered(op, base, offsets, indices, _both(mask, active) or mask)
    return load_lanes(machine, addresses, op.result.type.element, pass_thru)


@computes(vector.Scatter)
def scatter(
    machine: Machine,
    op: vector.Scatter,
    base: MemRef,
    offsets: Numbers,
    indices: Lanes,
    mask: Lanes,
    value: Lanes,
) -> None:
    store_lanes(machine, _scattered(op, base, offsets, indices, mask), op.value.type.element, value)


def _transferred(op: Any, base: Any, indices: Numbers, mask: Lanes | None) -> Addresses:
    """For each element moved, its address in a memref or its position in a tensor."""
    type, dims, in_bounds = op.base.type, op.base_dims, op.in_bounds
    shape = op.vector.type.shape[: len(dims)]
    if isinstance(type.element, ir.VectorType):
        if type.element is not op.vector.type.replace(shape=type.element.shape, scalable=()) or (
            shape + type.element.shape != op.vector.type.shape
        ):
            raise Unsupported(f"cannot regroup elements of '{type.element}'")
    size = 1
    if isinstance(base, MemRef):
        size = layout_of(type.element).size
    else:
        sizes = getattr(base, "shape", type.shape)
        base = MemRef(0, 0, 0, sizes, dense_strides(sizes))
    moving = sorted([(dim, axis) for axis, dim in enumerate(dims) if dim is not None])
    mask_strides = dense_strides([shape[axis] for _, axis in moving])
    found: Addresses = []
    for point in points(shape):
        at, is_on = (
            list(indices),
            not mask or mask[dot([point[a] for _, a in moving], mask_strides)],
        )
        for dim, axis in moving:
            at[dim] += point[axis]
            if at[dim] >= base.sizes[dim] and not in_bounds[axis]:
                is_on = False
        found.append(checked_address(base, at, size) if is_on else None)
    return found


@computes(vector.TransferRead, active=outer_mask)
def transfer_read(
    machine: Machine,
    op: vector.TransferRead,
    base: Any,
    indices: Numbers,
    padding: Any | None,
    mask: Lanes | None,
    active: Lanes | None,
) -> Lanes:
    addresses, element = _transferred(op, base, indices, _both(mask, active)), op.base.type.element
    machine.charge(8 * len(addresses))
    if isinstance(base, MemRef):
        found = load_lanes(machine, addresses, element, [padding] * len(addresses))
    else:
        found = [padding if at is None else base[at] for at in addresses]
    return [x for row in found for x in row] if isinstance(element, ir.VectorType) else found


@computes(vector.TransferWrite, active=outer_mask)
def transfer_write(
    machine: Machine,
    op: vector.TransferWrite,
    value: Lanes,
    base: Any,
    indices: Numbers,
    mask: Lanes | None,
    active: Lanes | None,
) -> Any:
    addresses, element = _transferred(op, base, indices, _both(mask, active)), op.base.type.element
    machine.charge(8 * len(addresses))
    if isinstance(element, ir.VectorType):
        value = [value[i : i + element.size] for i in range(0, len(value), element.size)]
    if isinstance(base, MemRef):
        return store_lanes(machine, addresses, element, value)
    result = copy.copy(base)
    for at, lane in zip(addresses, value, strict=True):
        if at is not None:
            result[at] = lane
    return result


@computes(vector.TypeCast)
def type_cast(source: MemRef, source_type: ir.MemRefType, result_type: ir.MemRefType) -> MemRef:
    start = source.address((), layout_of(source_type.element).size)
    return MemRef(source.allocated, start, 0, result_type.shape, dense_strides(result_type.shape))
