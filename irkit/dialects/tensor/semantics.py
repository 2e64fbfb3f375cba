"""What the tensor ops compute. `irkit.interpret.tensors` has the kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.define.reshapes import Groups, merged_shape
from irkit.dialects import tensor as ops
from irkit.interpret.errors import UndefinedBehavior, out_of_bounds
from irkit.interpret.semantics import computes, emits, leave
from irkit.interpret.tensors import Tensor, arranging
from irkit.interpret.tensors.bodies import lifts
from irkit.interpret.tensors.nests import Nest
from irkit.interpret.tensors.values import fitting, make_room

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.bodies import Compute

    Numbers = Sequence[int]

emits(ops.Yield)(leave)


@computes(ops.Empty)
def empty(machine: Machine, op: ir.Op, mixed_sizes: Numbers, result_type: ir.TensorType) -> Tensor:
    shape = make_room(machine, mixed_sizes, result_type.element)
    return Tensor.blank(result_type.element, shape, machine.memory.mark_for(op))


@computes(ops.Splat)
def splat(machine: Machine, input: Any | None, input_type: ir.Type, mixed_sizes: Numbers) -> Tensor:
    return Tensor.full(input, input_type, make_room(machine, mixed_sizes, input_type))


@computes(ops.FromElements)
def from_elements(machine: Machine, elements: Any | None, result_type: ir.TensorType) -> Tensor:
    assert elements is not None  # though any of them may be
    machine.charge(len(elements))
    shape = make_room(machine, result_type.shape, result_type.element)
    return Tensor.of(elements, result_type.element, shape)


def _blank(machine: Machine, type: ir.TensorType, shape: Numbers) -> Tensor:
    return Tensor.blank(type.element, make_room(machine, shape, type.element))


def _generated(op: ops.Generate | ops.Pad, code: Compiler, shape: str) -> str:
    """The expression for a tensor of what the region gives at each point."""
    indices = op.body.arguments
    counters: dict[ir.Value, int] = {index: axis for axis, index in enumerate(indices)}
    nest = Nest(op.body, [ir.AffineMap.identity(len(indices))], [None], counters)
    return nest.emit(code, [code.call(_blank, code.machine, op.result.type, shape)]) + "[0]"


def _listed(code: Compiler, numbers: Sequence[Operand]) -> str:
    code.forbid_poison(numbers, "has a size that is")
    return f"[{code.join(numbers)}]"


@emits(ops.Generate)
def generate(op: ops.Generate, code: Compiler) -> None:
    code.give(_generated(op, code, _listed(code, op.mixed_sizes)))


def _padded_shape(source: Tensor, low: Numbers, high: Numbers) -> list[int]:
    if (least := min([*low, *high], default=0)) < 0:
        raise UndefinedBehavior(f"pads by the negative amount {least}")
    return arranging.padded_shape(source.shape, low, high)


@emits(ops.Pad)
def pad(op: ops.Pad, code: Compiler) -> None:
    shape, edges = code.temporary(), [_listed(code, op.mixed_low), _listed(code, op.mixed_high)]
    code.assign([shape], [code.call(_padded_shape, op.source, *edges)])
    padded = code.call(arranging.pad, code.machine, op.source, _generated(op, code, shape), *edges)
    code.give(code.call(fitting, padded, op.result.type))


@computes(ops.Concat)
def concat(machine: Machine, inputs: Sequence[Tensor], dim: int) -> Tensor:
    return arranging.concatenate(machine, inputs, dim)


@computes(ops.Rank)
def rank(tensor: Tensor) -> int:
    return len(tensor.shape)


@computes(ops.Dim)
def dim(source: Tensor, index: int) -> int:
    if not 0 <= index < len(source.shape):
        raise UndefinedBehavior(f"asks for dimension {index} of shape {list(source.shape)}")
    return source.shape[index]


@computes(ops.Cast)
def cast(source: Tensor) -> Tensor:
    return source  # `computes` holds each result against its type


@computes(ops.Bitcast)
def bitcast(machine: Machine, source: Tensor, result_type: ir.BaseTensorType) -> Tensor:
    return source.bitcast(machine, result_type.element)


def _inside(tensor: Tensor, indices: tuple[int, ...]) -> tuple[int, ...]:
    for index, size in zip(indices, tensor.shape):  # noqa: B905 - strict= triples the cost
        if not 0 <= index < size:
            out_of_bounds(indices, tensor.shape)
    return indices


@computes(ops.Extract)
def extract(machine: Machine, tensor: Tensor, indices: tuple[int, ...]) -> Any:
    return tensor.item(machine, _inside(tensor, indices))


@lifts(ops.Extract)
def extract_many(op: ops.Extract) -> Compute | None:
    def gather(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        source, *indices = operands
        starts = [index.defined(machine, "an index") for index in indices]
        return [arranging.gather(machine, source, starts)]

    return gather if op.indices else None


@computes(ops.Insert)
def insert(machine: Machine, scalar: Any | None, dest: Tensor, indices: tuple[int, ...]) -> Tensor:
    return dest.with_item(machine, _inside(dest, indices), scalar)


@computes(ops.ExtractSlice)
def extract_slice(
    machine: Machine,
    source: Tensor,
    mixed_offsets: Numbers,
    mixed_sizes: Numbers,
    mixed_strides: Numbers,
    dropped: set[int],
) -> Tensor:
    make_room(machine, mixed_sizes, source.element)
    part = source.part(
        arranging.slice_index(source.shape, mixed_offsets, mixed_sizes, mixed_strides)
    )
    return part.reshaped([size for i, size in enumerate(mixed_sizes) if i not in dropped])


@computes(ops.InsertSlice)
def insert_slice(
    machine: Machine,
    source: Tensor,
    dest: Tensor,
    mixed_offsets: Numbers,
    mixed_sizes: Numbers,
    mixed_strides: Numbers,
    dropped: set[int],
) -> Tensor:
    if list(source.shape) != [size for i, size in enumerate(mixed_sizes) if i not in dropped]:
        raise UndefinedBehavior(
            f"inserts shape {list(source.shape)} into a slice of shape {list(mixed_sizes)}"
        )
    machine.charge_array(source.size)
    index = arranging.slice_index(dest.shape, mixed_offsets, mixed_sizes, mixed_strides)
    return dest.updated(machine, index, source.reshaped(mixed_sizes))


@emits(ops.ParallelInsertSlice)
def parallel_insert_slice(op: ops.ParallelInsertSlice, code: Compiler) -> None:
    """The shared tensor takes a new value, which later trips see."""
    lists = [_listed(code, each) for each in op.mixed_lists]
    inserted = code.call(insert_slice, code.machine, op.source, op.dest, *lists, op.dropped)
    code.assign([op.dest], [inserted])


@computes(ops.Reshape)
def reshape(machine: Machine, source: Tensor, shape: Tensor) -> Tensor:
    sizes = shape.defined(machine, "its shape").tolist()
    return arranging.reshape(source, make_room(machine, sizes, source.element))


@computes(ops.CollapseShape)
def collapse_shape(machine: Machine, source: Tensor, reassociation: Groups) -> Tensor:
    machine.charge_array(source.size)
    return arranging.reshape(source, merged_shape(source.shape, reassociation))


@computes(ops.ExpandShape)
def expand_shape(
    machine: Machine, source: Tensor, reassociation: Groups, mixed_sizes: Numbers
) -> Tensor:
    shape = make_room(machine, mixed_sizes, source.element)
    if merged_shape(shape, reassociation) != source.shape:
        raise UndefinedBehavior(f"reshapes {list(source.shape)} to {list(shape)}")
    return arranging.reshape(source, shape)


def _blocks(
    machine: Machine, whole: Tensor, indices: Tensor, dims: Numbers
) -> tuple[list[Any], list[int]]:
    """Where the parts at some coordinates start, and the shape of one."""
    columns = dict(zip(dims, np.moveaxis(indices.defined(machine, "an index"), -1, 0), strict=True))
    starts = [columns.get(i, 0) for i in range(len(whole.shape))]
    return starts, [1 if i in dims else size for i, size in enumerate(whole.shape)]


def _without(parts: Numbers, whole: Tensor, dims: Numbers) -> list[int]:
    """The shape of parts, with the indexed dimensions left out."""
    return [size for i, size in enumerate(parts, len(whole.shape) - len(parts)) if i not in dims]


def _require_distinct(indices: Tensor) -> None:
    rows = indices.data.reshape(-1, indices.shape[-1]).astype(np.int64)
    if len(np.unique(rows, axis=0)) < len(rows):
        raise UndefinedBehavior("has equal coordinates, although it is marked unique")


@computes(ops.Gather)
def gather(
    machine: Machine, op: ops.Gather, source: Tensor, indices: Tensor, dims: Numbers
) -> Tensor:
    parts = arranging.gather(machine, source, *_blocks(machine, source, indices, dims))
    if op.unique:
        _require_distinct(indices)
    is_full = op.result.type.rank == len(parts.shape)
    return parts if is_full else parts.reshaped(_without(parts.shape, source, dims))


@computes(ops.Scatter)
def scatter(
    machine: Machine, source: Tensor, dest: Tensor, indices: Tensor, dims: Numbers
) -> Tensor:
    starts, sizes = _blocks(machine, dest, indices, dims)
    index, full = arranging.block_index(dest.shape, starts, sizes), [*indices.shape[:-1], *sizes]
    if list(source.shape) not in (full, _without(full, dest, dims)):
        raise UndefinedBehavior(f"scatters shape {list(source.shape)} into parts of shape {full}")
    _require_distinct(indices)
    machine.charge_array(source.size)
    return dest.updated(machine, index, source.reshaped(full))
