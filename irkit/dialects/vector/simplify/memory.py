"""Accesses whose mask or indices are known, and transfers that meet through a tensor."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.tensor.matching import as_type, before_forgetting
from irkit.dialects.vector.matching import broadcast_to, dense_of, uniform_mask
from irkit.dialects.vector.overlap import earlier_writes, extents, is_plain, same_place
from irkit.dialects.vector.shapes import dims_of, has_contiguous_rows, vector_type, vector_with
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def read_nothing(op: vector.MaskedRead | vector.Gather, rewriter: Rewriter) -> Rewrite:
    """read(mask all off, pass_thru) -> pass_thru"""
    if isinstance(op, vector.Gather) and op.masking_op:
        return None
    return op.pass_thru if uniform_mask(op.mask) is False else None


@simplify.add
def write_nothing(op: vector.MaskedWrite | vector.Scatter, rewriter: Rewriter) -> Rewrite:
    """write(mask all off) -> nothing"""
    return [op.base] * len(op.results) if uniform_mask(op.mask) is False else None


@simplify.add
def access_everything(op: vector.MaskedRead | vector.MaskedWrite, rewriter: Rewriter) -> Rewrite:
    """masked load or store(mask all on) -> load or store"""
    if not uniform_mask(op.mask):
        return None
    if not has_contiguous_rows(op.base.type) or op.base.type.rank < vector_type(op.mask).rank:
        return Declined("a plain load or store could not address this memref")
    if isinstance(op, vector.MaskedWrite):
        return vector.Store(op.value, op.base, op.indices)
    return vector.Load(op.base, op.indices, result_types=[op.result.type])


def _counts_from_zero(indices: ir.Value) -> bool:
    type = vector_type(indices)
    if type.rank != 1 or type.is_scalable:
        return False
    if dense := dense_of(indices):
        return len(dense.data) == type.size and dense.data == tuple(range(type.size))
    return isinstance(indices.op, vector.Step)


@simplify.add
def access_consecutive(op: vector.Gather | vector.Scatter, rewriter: Rewriter) -> Rewrite:
    """gather or scatter(indices 0, 1, 2, ...) -> masked load or store"""
    if not (_counts_from_zero(op.indices) and has_contiguous_rows(op.base.type) and op.offsets):
        return None
    if isinstance(op, vector.Scatter):
        return vector.MaskedStore(op.base, op.offsets, op.mask, op.value)
    return None if op.masking_op else vector.MaskedLoad(op.base, op.offsets, op.mask, op.pass_thru)


@simplify.add
def rearrange_written(op: vector.TransferRead, rewriter: Rewriter) -> Rewrite:
    """transfer_read(transfer_write(v, tensor, i), i) -> transpose(broadcast(v))"""
    write = op.base.op
    if not isinstance(write, vector.TransferWrite) or write.indices != op.indices:
        return None
    if not all(is_plain(each) and all(each.in_bounds) for each in (op, write)):
        return Declined("a mask or the bounds may leave elements out")
    read, written = op.base_dims, write.base_dims
    if extents(op) != extents(write) or not {*written} <= {*read}:
        return Declined("the read and the write cover different parts")
    result = vector_type(op.result)
    if not read or len(read) != result.rank or write.value.type.element is not result.element:
        return None
    repeated = [dim for dim, along in enumerate(read) if along not in written]
    layout = repeated + [read.index(along) for along in written]
    dims = dims_of(result)
    type = vector_with([dims[dim] for dim in layout], result.element)
    order = [layout.index(dim) for dim in range(result.rank)]
    return vector.Transpose(
        rewriter.emit(broadcast_to(write.value, type)), order, result_types=[result]
    )


@simplify.add
def skip_overwritten_write(op: vector.TransferWrite, rewriter: Rewriter) -> None:
    """transfer_write(w, transfer_write(v, tensor, i), i) -> transfer_write(w, tensor, i)"""
    later = op
    for write in () if op.masking_op else earlier_writes(op):
        if same_place(op, write) and op.mask is write.mask:
            later.base = write.base
            return
        if not write.results[0].has_one_use:
            return
        later = write


@simplify.add
def write_before_cast(op: vector.TransferWrite, rewriter: Rewriter) -> Rewrite:
    """transfer_write(v, cast(t)) -> cast(transfer_write(v, t)), if the cast only forgets"""
    if (base := before_forgetting(op.base)) is op.base:
        return None
    if op.masking_op:
        return Declined("it is the one op of a `vector.mask`")
    new = op.create([op.value, base, *op.operands[2:]], [base.type], op.attributes)
    return as_type(new.results[0], op.base.type)


@simplify.add
def read_before_cast(op: vector.TransferRead, rewriter: Rewriter) -> None:
    """transfer_read(cast(t)) -> transfer_read(t), if the cast only forgets"""
    op.base = before_forgetting(op.base)
