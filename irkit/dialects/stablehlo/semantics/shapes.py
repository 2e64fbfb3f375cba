"""The ops that make, pick and arrange elements. Most give views, and copy nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo import slices
from irkit.dialects.stablehlo.families import element
from irkit.dialects.stablehlo.semantics.running import integer_in, integers_in, plans, runs
from irkit.interpret.constants import give_value
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.semantics import emits
from irkit.interpret.tensors import arranging
from irkit.interpret.tensors.convolving import transpose
from irkit.interpret.tensors.numbers import Array, converted
from irkit.interpret.tensors.values import Tensor, make_room, require_room, spread

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine


@emits(hlo.Constant)
def constant(op: hlo.Literal, code: Compiler) -> None:
    give_value(code, op.value)


def sizes_in(machine: Machine, tensor: Tensor) -> tuple[int, ...]:
    return tuple(integers_in(machine, tensor, "its sizes").tolist())


def _result_shape(machine: Machine, op: Any, given: Sequence[Tensor]) -> tuple[int, ...]:
    """From the operand of a dynamic form, or else from the type."""
    type = op.result.type
    if given:
        require_room(machine, sizes := sizes_in(machine, given[0]), type.element)
        return sizes
    if not (isinstance(type, ir.TensorType) and type.is_static):
        raise Unsupported("does not say how large its result is")
    return type.shape


def checked(rule: Any, *arguments: Any) -> Any:
    """What a rule of the verifier gives for numbers that are known only now."""
    try:
        return rule(*arguments)
    except ir.Invalid as fault:
        raise UndefinedBehavior(fault.message) from None


@runs(hlo.Iota, hlo.DynamicIota)
def iota(machine: Machine, op: Any, *given: Tensor) -> Tensor:
    shape, axis, type = _result_shape(machine, op, given), op.iota_dimension, element(op.result)
    machine.charge_array(shape[axis])
    row = Tensor(converted(np.arange(shape[axis]), type), type)
    return row.reshaped((shape[axis], *[1] * (len(shape) - axis - 1))).broadcast(shape)


@plans(hlo.Reshape, hlo.DynamicReshape)
def reshape(machine: Machine, op: Any) -> Callable[..., Tensor]:
    static = _result_shape(machine, op, ()) if isinstance(op, hlo.Reshape) else ()

    def run(input: Tensor, *given: Tensor) -> Tensor:
        if not input.data.flags.c_contiguous:
            machine.charge_array(input.size)
        return arranging.reshape(input, _result_shape(machine, op, given) if given else static)

    return run


def _broadcasting(
    source: Sequence[int], axes: Sequence[int], shape: tuple[int, ...]
) -> Callable[[Array], Array]:
    sizes = [1] * len(shape)
    for axis, size in zip(axes, source, strict=True):
        if size not in (1, shape[axis]):
            raise UndefinedBehavior(f"cannot broadcast {list(source)} to {list(shape)}")
        sizes[axis] = size
    order = sorted(range(len(axes)), key=axes.__getitem__)
    return lambda array: spread(array.transpose(order).reshape(sizes), shape)


def broadcast_in_dim(input: Tensor, axes: Sequence[int], shape: Sequence[int]) -> Tensor:
    return input.moved(_broadcasting(input.shape, axes, tuple(shape)))


@plans(hlo.BroadcastInDim)
def static_broadcast(machine: Machine, op: hlo.BroadcastInDim) -> Callable[[Tensor], Tensor]:
    [input], shape = op.operands, _result_shape(machine, op, ())
    run = methodcaller("moved", _broadcasting(input.type.shape, op.broadcast_dimensions, shape))
    is_constant = input.op is not None and input.op.is_constant
    return lru_cache(maxsize=1)(run) if is_constant else run


@runs(hlo.DynamicBroadcastInDim)
def dynamic_broadcast(machine: Machine, op: Any, input: Tensor, sizes: Tensor) -> Tensor:
    return broadcast_in_dim(input, op.broadcast_dimensions, _result_shape(machine, op, [sizes]))


@runs(hlo.Broadcast)
def broadcast(machine: Machine, op: hlo.Broadcast, input: Tensor) -> Tensor:
    require_room(machine, shape := op.broadcast_sizes + input.shape, input.element)
    return input.broadcast(shape)


@runs(hlo.Transpose)
def _transpose(machine: Machine, op: hlo.Transpose, input: Tensor) -> Tensor:
    return transpose(input, op.permutation)


def flip(input: Tensor, axes: Sequence[int]) -> Tensor:
    return input.moved(lambda array: np.flip(array, tuple(axes))) if axes else input


@runs(hlo.Reverse)
def reverse(machine: Machine, op: hlo.Reverse, input: Tensor) -> Tensor:
    return flip(input, op.dimensions)


@runs(hlo.Concatenate)
def concatenate(machine: Machine, op: hlo.Concatenate, *inputs: Tensor) -> Tensor:
    return arranging.concatenate(machine, inputs, op.dimension)


@runs(hlo.GetDimensionSize)
def get_dimension_size(machine: Machine, op: hlo.GetDimensionSize, input: Tensor) -> Any:
    return np.array(input.shape[op.dimension])


@runs(hlo.SetDimensionSize)
def set_dimension_size(machine: Machine, op: Any, input: Tensor, size: Tensor) -> Tensor:
    """A dimension that was cut before may grow again, by elements that hold nothing."""
    change = [0] * len(input.shape)
    change[op.dimension] = integer_in(machine, size, "its size") - input.shape[op.dimension]
    return arranging.pad(machine, input, Tensor.blank(input.element, ()), [0] * len(change), change)


@runs(hlo.Slice)
def static_slice(machine: Machine, op: hlo.Slice, input: Tensor) -> Tensor:
    return input.part(tuple(map(slice, op.start_indices, op.limit_indices, op.strides)))


@runs(hlo.RealDynamicSlice)
def real_dynamic_slice(machine: Machine, op: Any, input: Tensor, *given: Tensor) -> Tensor:
    ranges = [sizes_in(machine, each) for each in given]
    checked(slices.sliced_shape, input.shape, *ranges)
    return input.part(tuple(map(slice, *ranges)))


def _clamped_block(
    machine: Machine, whole: Tensor, starts: Sequence[Tensor], sizes: Sequence[int]
) -> tuple[slice, ...]:
    block = []
    for axis, size in enumerate(sizes):
        first, last = integer_in(machine, starts[axis], "its start"), whole.shape[axis] - size
        if not 0 <= first <= last:
            first = max(min(first, last), 0)
        block.append(slice(first, first + size))
    return tuple(block)


@plans(hlo.DynamicSlice)
def dynamic_slice(machine: Machine, op: hlo.DynamicSlice) -> Callable[..., Tensor]:
    sizes = op.slice_sizes
    return lambda input, *starts: input.part(_clamped_block(machine, input, starts, sizes))


@runs(hlo.DynamicUpdateSlice)
def dynamic_update_slice(
    machine: Machine, op: ir.Op, input: Tensor, update: Tensor, *starts: Tensor
) -> Tensor:
    machine.charge_array(update.size)
    return input.updated(machine, _clamped_block(machine, input, starts, update.shape), update)


@runs(hlo.Pad)
def pad(machine: Machine, op: hlo.Pad, input: Tensor, border: Tensor) -> Tensor:
    amounts = op.edge_padding_low, op.edge_padding_high, op.interior_padding
    return arranging.pad(machine, input, border, *amounts)


@runs(hlo.DynamicPad)
def dynamic_pad(machine: Machine, op: Any, input: Tensor, border: Tensor, *given: Tensor) -> Tensor:
    amounts = [sizes_in(machine, each) for each in given]
    make_room(machine, checked(slices.padded_shape, input.shape, *amounts), input.element)
    return arranging.pad(machine, input, border, *amounts)
