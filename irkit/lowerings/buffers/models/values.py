"""Constants, choices, and the ops that read or write single elements and vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, memref, tensor, vector
from irkit.ir.strides import has_identity_layout
from irkit.ir.symbols import nearest_symbol_table
from irkit.lowerings.buffers.buffer_types import contiguous
from irkit.lowerings.buffers.interface import Access, Accesses, is_tensor
from irkit.lowerings.buffers.models.views import packed
from irkit.lowerings.buffers.program import Globals
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings
from irkit.rewrite import Declined, Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter

# arith


@accesses.add
def constant(op: arith.Constant, flow: Flow) -> Accesses:
    return Accesses(read_only=op.results)


@layouts.add
def global_layout(op: arith.Constant, value: ir.Value, types: BufferTypes) -> ir.Type:
    return contiguous(value.type)


@lowerings.add
def constant_to_global(op: arith.Constant, rewriter: BufferRewriter) -> Rewrite:
    """constant dense<...> -> get_global of a constant global"""
    program, type = rewriter.program, contiguous(op.result.type)
    if (table := nearest_symbol_table(op)) is None or not isinstance(type, ir.MemRefType):
        return Declined("there is no module to hold its global")
    if table not in program.globals:
        program.globals[table] = Globals(table, program.options.alignment)
    held = program.globals[table].holding(op.value, type, op)
    return memref.GetGlobal(held.sym_name, result_types=[type])


@accesses.add
def select(op: arith.Select, flow: Flow) -> Accesses | None:
    chosen = Access(reads=False, aliases=op.results)
    return Accesses({1: chosen, 2: chosen}) if op.condition.type is ir.i1 else None


@layouts.add
def chosen_layout(op: arith.Select, value: ir.Value, types: BufferTypes) -> ir.Type:
    return types.merge(value, op.operands[1:])


@lowerings.add
def select_buffer(op: arith.Select, rewriter: BufferRewriter) -> None:
    """select(c, a, b) -> select(c, buffer of a, buffer of b)"""
    type = rewriter.types.of(op.result)
    rewriter.pass_buffers(op, {1: type, 2: type})
    rewriter.retype(op.result, type)


# Elements and sizes


@accesses.add
def shape_query(op: tensor.Dim | tensor.Rank, flow: Flow) -> Accesses:
    return Accesses({0: Access(reads=False)})


@accesses.add
def element_read(op: tensor.Extract | vector.TransferRead | vector.Gather, flow: Flow) -> Accesses:
    return Accesses()


@lowerings.add
def size_of_buffer(op: tensor.Dim, rewriter: BufferRewriter) -> Rewrite:
    """tensor.dim -> memref.dim"""
    return memref.Dim(rewriter.buffer(op.source), op.index)


@lowerings.add
def rank_of_buffer(op: tensor.Rank, rewriter: BufferRewriter) -> Rewrite:
    """tensor.rank -> memref.rank"""
    return memref.Rank(rewriter.buffer(op.tensor))


@lowerings.add
def extract_to_load(op: tensor.Extract, rewriter: BufferRewriter) -> Rewrite:
    """tensor.extract -> memref.load"""
    return memref.Load(rewriter.buffer(op.tensor), op.indices)


@accesses.add
def insert(op: tensor.Insert, flow: Flow) -> Accesses:
    return Accesses({1: Access(writes=True, aliases=op.results)})


@lowerings.add
def insert_to_store(op: tensor.Insert, rewriter: BufferRewriter) -> Rewrite:
    """tensor.insert -> memref.store"""
    buffer = rewriter.buffer(op.dest)
    rewriter.insert(memref.Store(op.scalar, buffer, op.indices))
    return buffer


# Vectors


@lowerings.add
def read_buffer(op: vector.TransferRead | vector.Gather, rewriter: BufferRewriter) -> None:
    """A vector is read from the tensor's buffer."""
    rewriter.go_to(op.parent if isinstance(op.parent, vector.Mask) else op)
    op.set_operand(0, _addressable(op, rewriter.buffer(op.base), rewriter))


def _addressable(op: ir.Op, buffer: ir.Value, rewriter: BufferRewriter) -> ir.Value:
    """The indices of a gather or scatter run on from one row into the next."""
    is_flat = not isinstance(op, vector.IndexedAccess) or buffer.type.rank < 2
    return buffer if is_flat or has_identity_layout(buffer.type) else packed(op, buffer, rewriter)


def _overwrites_all(op: vector.TransferWrite) -> bool:
    shape, written = op.base.type.shape, op.value.type.shape
    if op.mask is not None or isinstance(op.parent, vector.Mask) or ir.DYNAMIC in shape:
        return False
    covered = dict(zip(op.base_dims, written, strict=False))
    return all(integer_of(index) == 0 for index in op.indices) and all(
        covered.get(dimension, 1) >= size for dimension, size in enumerate(shape)
    )


def _base_position(op: ir.Op) -> int:
    return next(i for i, value in enumerate(op.operands) if is_tensor(value))


@accesses.add
def vector_write(op: vector.TransferWrite | vector.Scatter, flow: Flow) -> Accesses:
    reads = not (isinstance(op, vector.TransferWrite) and _overwrites_all(op))
    return Accesses({_base_position(op): Access(reads, writes=True, aliases=op.results)})


@lowerings.add
def scatter_to_buffer(op: vector.Scatter, rewriter: BufferRewriter) -> Rewrite:
    """A vector is scattered to the tensor's buffer, by way of a copy if that may have gaps."""
    buffer = rewriter.buffer(op.base)
    target = _addressable(op, buffer, rewriter)
    rewriter.insert(op.create([target, *op.operands[1:]], (), op.attributes))
    if target is not buffer:
        rewriter.insert(memref.Copy(target, buffer))
    return [buffer] * len(op.results)


@lowerings.add
def write_buffer(op: vector.TransferWrite, rewriter: BufferRewriter) -> Rewrite:
    """A vector is written to the tensor's buffer."""
    if isinstance(op.parent, vector.Mask):
        return None  # which has no room for a border, and so goes in the same step
    return rewriter.write_in_place(op, [_base_position(op)])


@accesses.add
def mask(op: vector.Mask, flow: Flow) -> Accesses:
    return Accesses(regions="once")


@accesses.add
def masked_result(op: vector.Yield, flow: Flow) -> Accesses | None:
    if not isinstance(mask := op.parent, vector.Mask):
        return None
    passed = [Access(aliases=[result]) for result in mask.results]
    return Accesses(dict(enumerate(passed)))


@layouts.add
def masked_layout(op: vector.Mask, value: ir.Value, types: BufferTypes) -> ir.Type:
    return types.merge(value, [op.body.entry.terminator.operands[value.index]])


@lowerings.add
def mask_on_buffer(op: vector.Mask, rewriter: BufferRewriter) -> Rewrite:
    """A masked write goes to the tensor's buffer, and the mask loses its result."""
    if (write := op.masked_op) is None:
        return op.body.entry.terminator.operands
    block = ir.Block()
    with rewriter.at(block):
        buffers = rewriter.write_in_place(write, [_base_position(write)])
        rewriter.insert(vector.Yield([]))
    rewriter.insert(vector.Mask(op.mask, ir.Region(block), result_types=[]))
    return buffers
