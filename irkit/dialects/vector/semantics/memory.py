"""Moving vectors to and from memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.memref.semantics.direct import checked_address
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


def _addressed(base: Any, element: ir.Type) -> tuple[MemRef, int]:
    """A descriptor, and the size of an element. A tensor's addresses are row-major positions."""
    if isinstance(base, MemRef):
        return base, layout_of(element).size
    return MemRef(0, 0, 0, base.shape, dense_strides(base.shape)), 1


def _read(
    machine: Machine, base: Any, addresses: Addresses, element: ir.Type, others: Lanes
) -> Lanes:
    if isinstance(base, MemRef):
        return load_lanes(machine, addresses, element, others)
    from irkit.interpret.tensors.arranging import read_flat

    found = iter(read_flat(machine, base, [at for at in addresses if at is not None]))
    return [
        other if at is None else next(found) for at, other in zip(addresses, others, strict=True)
    ]


def _write(
    machine: Machine, base: Any, addresses: Addresses, element: ir.Type, lanes: Lanes
) -> Any:
    """Gives the new tensor, if the base is one."""
    if isinstance(base, MemRef):
        return store_lanes(machine, addresses, element, lanes)
    from irkit.interpret.tensors.arranging import write_flat

    pairs = zip(addresses, lanes, strict=True)
    return write_flat(machine, base, {at: lane for at, lane in pairs if at is not None})


def _scattered(
    op: vector.IndexedAccess, base: Any, offsets: Numbers, indices: Lanes, mask: Lanes
) -> Addresses:
    base, size = _addressed(base, op.base.type.element)
    start, pitch = base.address(offsets, size), size * (base.strides or (1,))[-1]
    return masked([None if i is None else start + i * pitch for i in indices], mask)


@computes(vector.Gather, active=outer_mask)
def gather(
    machine: Machine,
    op: vector.Gather,
    base: Any,
    offsets: Numbers,
    indices: Lanes,
    mask: Lanes,
    active: Lanes | None,
    pass_thru: Lanes,
) -> Lanes:
    addresses = _scattered(op, base, offsets, indices, _both(mask, active) or mask)
    return _read(machine, base, addresses, op.result.type.element, pass_thru)


@computes(vector.Scatter)
def scatter(
    machine: Machine,
    op: vector.Scatter,
    base: Any,
    offsets: Numbers,
    indices: Lanes,
    mask: Lanes,
    value: Lanes,
) -> Any:
    addresses = _scattered(op, base, offsets, indices, mask)
    return _write(machine, base, addresses, op.value.type.element, value)


def _transferred(op: Any, base: Any, indices: Numbers, mask: Lanes | None) -> Addresses:
    """For each element moved, its address in a memref or its position in a tensor."""
    type, dims, in_bounds = op.base.type, op.base_dims, op.in_bounds
    shape = op.vector.type.shape[: len(dims)]
    if isinstance(type.element, ir.VectorType):
        if type.element is not op.vector.type.replace(shape=type.element.shape, scalable=()) or (
            shape + type.element.shape != op.vector.type.shape
        ):
            raise Unsupported(f"cannot regroup elements of '{type.element}'")
    base, size = _addressed(base, type.element)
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
    found = _read(machine, base, addresses, element, [padding] * len(addresses))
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
    return _write(machine, base, addresses, element, value)


@computes(vector.TypeCast)
def type_cast(source: MemRef, source_type: ir.MemRefType, result_type: ir.MemRefType) -> MemRef:
    start = source.address((), layout_of(source_type.element).size)
    return MemRef(source.allocated, start, 0, result_type.shape, dense_strides(result_type.shape))
