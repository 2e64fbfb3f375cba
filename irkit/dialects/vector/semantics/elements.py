"""Ops that make vectors and move their lanes. A position out of range gives poison."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.arith import bool_like
from irkit.dialects.arith.semantics import select
from irkit.interpret import lanes
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import dense_strides, dot, reinterpret
from irkit.interpret.scalars import kernel
from irkit.interpret.semantics import computes, emits, forward, leave

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.layouts import Lanes

    Numbers = tuple[int, ...]
    Position = Sequence[int | None]

emits(vector.ShapeCast)(forward)
emits(vector.Yield)(leave)
computes(vector.Interleave)(lanes.interleave)
computes(vector.Deinterleave)(lanes.deinterleave)


@lru_cache(maxsize=64)
def strided(shape: Numbers, strides: Numbers, start: int = 0) -> list[int]:
    """For each point of a shape in row-major order, where the strides lead from `start`."""
    found = [start]
    for size, stride in zip(shape, strides, strict=True):
        found = [at + i * stride for at in found for i in range(size)]
    return found


def _start(position: Position, shape: Numbers) -> int | None:
    start = 0
    for index, size in zip(position, shape, strict=False):
        if index is None or not 0 <= index < size:
            return None
        start = start * size + index
    return start * math.prod(shape[len(position) :])


@computes(vector.Extract)
def extract(
    source: Lanes, position: Position | None, source_type: ir.VectorType, result_type: ir.Type
) -> Any:
    start = _start(position or (), source_type.shape)
    if isinstance(result_type, ir.VectorType):
        return lanes.window(source, start, result_type.size)
    return None if start is None else source[start]


@computes(vector.Insert)
def insert(
    value: Any | None, dest: Lanes, position: Position | None, dest_type: ir.VectorType
) -> Lanes:
    return lanes.overlay(dest, _start(position or (), dest_type.shape), value)


@emits(vector.FromElements)
def from_elements(op: vector.FromElements, code: Compiler) -> None:
    code.give(f"[{code.join(op.elements)}]")


@emits(vector.ToElements)
def to_elements(op: vector.ToElements, code: Compiler) -> None:
    code.add(f"[{code.join(op.elements)}] = {code[op.source]}")


@computes(vector.Broadcast)
def broadcast(source: Any | None, source_type: ir.Type, result_type: ir.VectorType) -> Lanes:
    if not (isinstance(source_type, ir.VectorType) and isinstance(source, list)):
        return [source] * result_type.size
    shape = (1,) * (result_type.rank - source_type.rank) + source_type.shape
    strides = [s * (size > 1) for s, size in zip(dense_strides(shape), shape, strict=True)]
    return [source[i] for i in strided(result_type.shape, tuple(strides))]


computes(vector.Step)(lanes.counting)


@computes(vector.VScale)
def vscale() -> int:
    return 1


@computes(vector.BitCast)
def bitcast(source: Lanes, source_type: ir.VectorType, result_type: ir.VectorType) -> Lanes:
    return reinterpret(source, source_type.element, result_type.element)


@computes(vector.Transpose)
def transpose(source: Lanes, permutation: Numbers, source_type: ir.VectorType) -> Lanes:
    shape, strides = source_type.shape, dense_strides(source_type.shape)
    order = strided(*[tuple([numbers[i] for i in permutation]) for numbers in (shape, strides)])
    return [source[i] for i in order]


@computes(vector.Shuffle)
def shuffle(lhs: Lanes, rhs: Lanes, mask: Numbers, result_type: ir.VectorType) -> Lanes:
    return lanes.shuffle(lhs + rhs, mask, math.prod(result_type.shape[1:]))


def _slice(whole: ir.VectorType, part: ir.VectorType, offsets: Numbers) -> list[int]:
    """The verifier allows only strides of 1."""
    strides = dense_strides(whole.shape)
    return strided(part.shape, strides[whole.rank - part.rank :], dot(offsets, strides))


@computes(vector.ExtractStridedSlice)
def extract_strided_slice(
    source: Lanes, offsets: Numbers, source_type: ir.VectorType, result_type: ir.VectorType
) -> Lanes:
    return [source[i] for i in _slice(source_type, result_type, offsets)]


@computes(vector.InsertStridedSlice)
def insert_strided_slice(
    value: Lanes, dest: Lanes, offsets: Numbers, value_type: ir.VectorType, dest_type: ir.VectorType
) -> Lanes:
    result = dest.copy()
    for i, lane in zip(_slice(dest_type, value_type, offsets), value, strict=True):
        result[i] = lane
    return result


@computes(vector.ScalableExtract)
def scalable_extract(source: Lanes, pos: int, result_type: ir.VectorType) -> Lanes:
    return lanes.window(source, pos, result_type.size)


@computes(vector.ScalableInsert)
def scalable_insert(value: Lanes, dest: Lanes, pos: int) -> Lanes:
    return lanes.overlay(dest, pos, value)


@computes(vector.ConstantMask, vector.CreateMask)
def create_mask(sizes: Numbers, result_type: ir.VectorType) -> Lanes:
    mask = [-1]
    for bound, size in zip(sizes, result_type.shape or (1,), strict=True):
        mask = [is_on if i < bound else 0 for is_on in mask for i in range(size)]
    return mask


def outer_mask(op: vector.Maskable) -> ir.Value | None:
    """The mask of the `vector.mask` around an op, which the op applies itself."""
    return None if op.masking_op is None else op.masking_op.mask


@emits(vector.Mask)
def mask(op: vector.Mask, code: Compiler) -> None:
    code.region(op.body, op.outputs)
    if op.passthru is not None:
        read, type = op.masked_op, op.passthru.type
        condition = code[op.mask]
        if isinstance(read, vector.TransferRead):  # its mask is in the order of memory
            strides = dict(zip(read.mask_dims, dense_strides(op.mask.type.shape), strict=False))
            bits = strided(type.shape, tuple([strides.get(dim, 0) for dim in range(type.rank)]))
            condition = f"map({condition}.__getitem__, {code.bind('bits', bits)})"
        elif bool_like(type) is not op.mask.type:
            raise Unsupported("has a mask of another shape than its passthru")
        element = ir.element_type(op.passthru.type)
        choose = code.bind("select", kernel(select, (ir.i1, element, element), (element,)))
        operands = code.join([condition, op.outputs[0], op.passthru])
        code.give(f"list(map({choose}, {operands}))")
