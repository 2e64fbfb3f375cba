"""Ops whose result is a new buffer."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import affine, arith, linalg, memref, tensor
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.bufferization import shape_or_none
from irkit.dialects.bufferization.copying import dynamic_sizes
from irkit.lowerings.buffers.buffer_types import contiguous
from irkit.lowerings.buffers.interface import Accesses
from irkit.lowerings.buffers.sizes import padded_sizes, size_of, sizes_of, total
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings
from irkit.rewrite import Declined, Rewrite, explain

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter

_BUILDERS = tensor.Sized, tensor.FromElements, tensor.Pad, tensor.Concat, arith.IndexCast


@accesses.add(root=_BUILDERS)
def new_tensor(op: ir.Op, flow: Flow) -> Accesses:
    return Accesses(undefined=op.results if isinstance(op, tensor.Empty) else ())


@layouts.add(root=_BUILDERS)
def new_layout(op: ir.Op, value: ir.Value, types: BufferTypes) -> ir.Type:
    space = types.of(op.source).memory_space if isinstance(op, tensor.Pad) else None
    return contiguous(value.type, space)


def _allocate(op: ir.Op, sizes: Sequence[Size], rewriter: BufferRewriter) -> ir.Value:
    type = rewriter.types.infer(op.results[0])
    pairs = zip(sizes, type.shape, strict=True)
    dynamic = [as_value(size, rewriter) for size, static in pairs if static == ir.DYNAMIC]
    return rewriter.allocate(type, dynamic, type.memory_space)


@lowerings.add
def empty_to_alloc(op: tensor.Empty, rewriter: BufferRewriter) -> Rewrite:
    """empty -> alloc"""
    if op.is_used:
        return _allocate(op, op.mixed_sizes, rewriter)
    op.erase()
    return None


@lowerings.add
def store_elements(op: tensor.FromElements, rewriter: BufferRewriter) -> Rewrite:
    """from_elements -> alloc, and a store for each"""
    shape = op.result.type.shape
    buffer = _allocate(op, shape, rewriter)
    indices = [as_value(i, rewriter) for i in range(max(shape, default=0) * bool(op.operands))]
    for element, at in zip(op.operands, product(*[indices[:size] for size in shape]), strict=True):
        rewriter.insert(memref.Store(element, buffer, at))
    return buffer


def _fill(buffer: ir.Value, element: ir.Value | ir.Region, rewriter: BufferRewriter) -> ir.Value:
    """With one value, or with what a region gives for each index."""
    block = ir.Block([buffer.type.element])
    rewriter.insert(linalg.Map.of([], [buffer], ir.Region(block)))
    with rewriter.at(block):
        if isinstance(element, ir.Region):
            indices = [rewriter.emit(linalg.Index(i)) for i in range(buffer.type.rank)]
            (element,) = rewriter.inline_body(element.entry, indices)
        rewriter.insert(linalg.Yield([element]))
    return buffer


@lowerings.add
def splat_to_map(op: tensor.Splat, rewriter: BufferRewriter) -> Rewrite:
    """splat -> alloc, linalg.map"""
    return _fill(_allocate(op, op.mixed_sizes, rewriter), op.input, rewriter)


@lowerings.add
def generate_to_map(op: tensor.Generate, rewriter: BufferRewriter) -> Rewrite:
    """generate -> alloc, linalg.map"""
    return _fill(_allocate(op, op.mixed_sizes, rewriter), op.regions[0], rewriter)


@lowerings.add
def index_cast_to_map(op: arith.IndexCast, rewriter: BufferRewriter) -> Rewrite:
    """index_cast -> alloc, linalg.map"""
    source, type = rewriter.buffer(op.operands[0]), op.result.type
    if not (isinstance(type, ir.TensorType) and type.shape == shape_or_none(source.type)):
        return Declined("its operand and its result must have one ranked shape")
    buffer = rewriter.allocate(type, dynamic_sizes(source, type.shape, rewriter))
    block = ir.Block([source.type.element, type.element])
    rewriter.insert(linalg.Map.of([source], [buffer], ir.Region(block)))
    with rewriter.at(block):
        element = rewriter.emit(arith.IndexCast(block.arguments[0], result_types=[type.element]))
        rewriter.insert(linalg.Yield([element]))
    return buffer


def _spell_out_sizes(op: tensor.Pad, rewriter: BufferRewriter) -> None:
    """Nothing uses these sums, but MLIR's output has them."""
    s0, s1, s2 = map(ir.AffineSymbol, range(3))
    for i, borders in enumerate(zip(op.mixed_low, op.mixed_high, strict=True)):
        if op.result.type.shape[i] == ir.DYNAMIC:
            inner = rewriter.emit(tensor.Dim(op.source, as_value(i, rewriter)))
            terms = [inner, *[as_value(size, rewriter) for size in borders]]
            rewriter.insert(affine.Apply(ir.AffineMap(0, 3, (s0 + s1 + s2,)), terms))


@lowerings.add
def pad_to_insertion(op: tensor.Pad, rewriter: BufferRewriter) -> Rewrite:
    """pad(t) -> insert_slice(t, a new buffer full of padding)"""
    _spell_out_sizes(op, rewriter)
    filled = _fill(_allocate(op, padded_sizes(op, rewriter), rewriter), op.body, rewriter)
    sizes, dest = sizes_of(op.source, rewriter), rewriter.as_tensor(filled, op.result.type)
    return tensor.InsertSlice.of(op.source, dest, op.mixed_low, sizes, [1] * len(sizes))


@lowerings.add
def concat_to_copies(op: tensor.Concat, rewriter: BufferRewriter) -> Rewrite:
    """concat -> alloc, and a copy to a subview for each"""
    first, axis = op.inputs[0], op.dim
    lengths = [size_of(value, axis, rewriter) for value in op.inputs]
    sizes = sizes_of(first, rewriter)
    if op.result.type.shape[axis] == ir.DYNAMIC:
        sizes[axis] = total(lengths, rewriter)
    buffer = _allocate(op, sizes, rewriter)
    offsets: list[Size] = [0] * len(sizes)
    for position, value in enumerate(op.inputs):
        offsets[axis] = total([offsets[axis], lengths[position - 1]], rewriter) if position else 0
        pairs = zip(sizes, op.result.type.shape, strict=True)
        part = [size if static == ir.DYNAMIC else static for size, static in pairs]
        part[axis] = lengths[position]
        view = rewriter.emit(memref.SubView.of(buffer, offsets, part, [1] * len(part)))
        rewriter.insert(memref.Copy(rewriter.buffer(value), view))
    explain("The parts are in buffers of their own, so each is copied to its place in a new one.")
    return buffer
