"""Ops that read a descriptor, or make a new one for the same memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import memref
from irkit.dialects.memref.semantics.storage import checked_shape, shape_of
from irkit.interpret.errors import UndefinedBehavior, UsesPoison
from irkit.interpret.layouts import MemRef, dense_strides, dot, layout_of
from irkit.interpret.semantics import computes, emits, forward
from irkit.ir.shaped import compatible_sizes
from irkit.ir.strides import strides_and_offset

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.interpret.machine import Machine

    Numbers = Sequence[int]

emits(memref.MemorySpaceCast, memref.AssumeAlignment)(forward)


def _viewed(source: MemRef, offset: int, sizes: Numbers, strides: Numbers) -> MemRef:
    return MemRef(source.allocated, source.aligned, offset, checked_shape(sizes), tuple(strides))


@computes(memref.Rank)
def rank(memref: MemRef) -> int:
    return len(memref.sizes)


@computes(memref.Dim)
def dim(source: MemRef, index: int) -> int:
    if not 0 <= index < len(source.sizes):
        raise UndefinedBehavior(f"asks for dimension {index} of shape {list(source.sizes)}")
    return source.sizes[index]


@computes(memref.ExtractAlignedPointerAsIndex)
def aligned_pointer(source: MemRef) -> int:
    return source.aligned


@computes(memref.ExtractStridedMetadata)
def strided_metadata(source: MemRef) -> tuple[Any, ...]:
    return _viewed(source, 0, (), ()), source.offset, *source.sizes, *source.strides


@computes(memref.Cast)
def cast(source: MemRef | None, result_type: ir.BaseMemRefType) -> MemRef | None:
    if source is not None and isinstance(result_type, ir.MemRefType):
        if not compatible_sizes(source.sizes, result_type.shape):
            raise UndefinedBehavior(f"casts shape {list(source.sizes)} to '{result_type}'")
        strides, offset = strides_and_offset(result_type) or (source.strides, source.offset)
        # The stride of a dimension that is never stepped along does not matter.
        stepped = [i for i, size in enumerate(source.sizes) if size > 1 and all(source.sizes)]
        actual = [source.offset, *[source.strides[i] for i in stepped]]
        if not compatible_sizes(actual, [offset, *[strides[i] for i in stepped]]):
            layout = f"strides {list(source.strides)} and offset {source.offset}"
            raise UndefinedBehavior(f"casts {layout} to '{result_type}'")
    return source


@computes(memref.ReinterpretCast)
def reinterpret_cast(
    source: MemRef, mixed_offsets: Numbers, mixed_sizes: Numbers, mixed_strides: Numbers
) -> MemRef:
    return _viewed(source, mixed_offsets[0], mixed_sizes, mixed_strides)


@computes(memref.SubView)
def subview(
    source: MemRef,
    mixed_offsets: Numbers,
    mixed_sizes: Numbers,
    mixed_strides: Numbers,
    dropped: Collection[int],
) -> MemRef:
    kept = [i for i in range(len(source.sizes)) if i not in dropped]
    return _viewed(
        source,
        source.offset + dot(mixed_offsets, source.strides),
        [mixed_sizes[i] for i in kept],
        [mixed_strides[i] * source.strides[i] for i in kept],
    )


@computes(memref.View)
def view(source: MemRef, byte_shift: int, sizes: Numbers, result_type: ir.MemRefType) -> MemRef:
    shape = shape_of(result_type, sizes)
    return MemRef(source.allocated, source.aligned + byte_shift, 0, shape, dense_strides(shape))


def _require_same_count(old: Numbers, new: Numbers) -> None:
    if math.prod(old) != math.prod(new):
        raise UndefinedBehavior(f"reshapes {list(old)} to {list(new)}")


@computes(memref.Reshape)
def reshape(machine: Machine, source: MemRef, shape: MemRef, shape_type: ir.MemRefType) -> MemRef:
    element = shape_type.element
    sizes = [machine.memory.load(at, element) for at in shape.addresses(layout_of(element).size)]
    if None in sizes:
        raise UsesPoison("has a size that is poison")
    _require_same_count(source.sizes, sizes)
    return _viewed(source, source.offset, sizes, dense_strides(sizes))


@computes(memref.Transpose)
def transpose(source: MemRef, order: Numbers) -> MemRef:
    sizes, strides = ([numbers[i] for i in order] for numbers in (source.sizes, source.strides))
    return _viewed(source, source.offset, sizes, strides)


@computes(memref.ExpandShape)
def expand_shape(source: MemRef, reassociation: Sequence[Numbers], mixed_sizes: Numbers) -> MemRef:
    strides = [1] * len(mixed_sizes)
    for group, size, stride in zip(reassociation, source.sizes, source.strides, strict=True):
        sizes = [mixed_sizes[i] for i in group]
        _require_same_count([size], sizes)
        strides[group[0] : group[-1] + 1] = [stride * step for step in dense_strides(sizes)]
    return _viewed(source, source.offset, mixed_sizes, strides)


@computes(memref.CollapseShape)
def collapse_shape(source: MemRef, reassociation: Sequence[Numbers]) -> MemRef:
    sizes, strides = [], []
    for group in reassociation:
        stepped = [i for i in group if source.sizes[i] != 1] or [group[-1]]
        sizes.append(math.prod([source.sizes[i] for i in group]))
        strides.append(source.strides[stepped[-1]])
        steps = dense_strides([source.sizes[i] for i in stepped])
        if sizes[-1] and [source.strides[i] for i in stepped] != [strides[-1] * s for s in steps]:
            raise UndefinedBehavior("joins dimensions that are not contiguous")
    return _viewed(source, source.offset, sizes, strides)
