"""What the bufferization ops do. A border copies, so a tensor never changes with a buffer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import MemRef, extent, layout_of, placement
from irkit.interpret.runtime import allocate, copy_elements
from irkit.interpret.semantics import computes, emits, nothing
from irkit.interpret.tensors import Tensor, load_tensor, store_tensor
from irkit.interpret.tensors.exchange import convert_tensor
from irkit.interpret.tensors.values import fitting, make_room
from irkit.ir.shaped import compatible_sizes
from irkit.text import merge_indices

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine

emits(bufferization.DeallocTensor)(nothing)


@computes(bufferization.ToTensor)
def to_tensor(machine: Machine, buffer: MemRef, result_type: ir.BaseTensorType) -> Tensor:
    return fitting(load_tensor(machine, buffer, result_type.element), result_type)


@computes(bufferization.ToBuffer)
def to_buffer(machine: Machine, op: bufferization.ToBuffer, tensor: Tensor) -> MemRef:
    buffer: MemRef = convert_tensor(machine, tensor, op.tensor.type, op.result.type)
    if op.read_only:
        machine.memory.protect(buffer.aligned)
    return buffer


@computes(
    bufferization.AllocTensor,
    shape=lambda op: () if op.copy else merge_indices(op.sizes, op.result.type.shape),
)
def alloc_tensor(
    machine: Machine, op: bufferization.AllocTensor, copy: Tensor | None, shape: Sequence[int]
) -> Tensor:
    if copy is not None:
        return copy
    element = op.result.type.element
    return Tensor.blank(element, make_room(machine, shape, element), machine.memory.mark_for(op))


@computes(bufferization.MaterializeInDestination)
def materialize(machine: Machine, source: Tensor, dest: Tensor | MemRef) -> Tensor:
    if isinstance(dest, MemRef):
        store_tensor(machine, dest, source)
    elif source.shape != dest.shape:
        raise UndefinedBehavior(f"copies shape {list(source.shape)} to {list(dest.shape)}")
    return source


@computes(bufferization.Clone)
def clone(machine: Machine, op: bufferization.Clone, source: MemRef) -> MemRef:
    type, sizes = op.result.type, source.sizes
    is_ranked = isinstance(type, ir.MemRefType)
    if type.element is not op.source.type.element or (
        is_ranked and not compatible_sizes(sizes, type.shape)
    ):
        raise UndefinedBehavior(f"copies a '{op.source.type}' of shape {list(sizes)} to '{type}'")
    (strides, offset), size = placement(type, sizes), layout_of(type.element).size
    address = allocate(machine, extent(sizes, strides, offset) * size, op)
    copy_elements(machine, size, source, twin := MemRef(address, address, offset, sizes, strides))
    return twin


@computes(bufferization.Dealloc)
def dealloc(
    machine: Machine,
    memrefs: Sequence[MemRef],
    conditions: Sequence[int],
    retained: Sequence[MemRef],
) -> int | list[int]:
    owned = {each.allocated: None for each, when in zip(memrefs, conditions, strict=True) if when}
    kept = {each.allocated for each in retained}
    for address in owned:
        if address not in kept:
            machine.memory.free(address)
    answers = [ir.i1.wrap(each.allocated in owned) for each in retained]
    return answers[0] if len(answers) == 1 else answers
