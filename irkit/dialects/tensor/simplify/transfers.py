"""A vector that passes through a tensor of its own on its way into another."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import tensor, vector
from irkit.dialects.arith.sizes import known, takes_everything
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


def _overwrites_all(write: vector.TransferWrite) -> bool:
    sizes = dict(zip(write.base_dims, write.value.type.shape, strict=False))
    return (
        write.mask is None
        and not write.value.type.is_scalable
        and not isinstance(write.base.type.element, ir.VectorType)
        and all(known(index) == 0 for index in write.indices)
        and sizes == dict(enumerate(write.base.type.shape))
    )


@simplify.add
def write_into_slice(op: tensor.InsertSlice, rewriter: Rewriter) -> Rewrite:
    """insert_slice(write(v, u)[0][n], t[s]) -> insert_slice(write(v, t[s]), t[s])"""
    cut = op.source.op
    if not isinstance(cut, tensor.ExtractSlice):
        return None
    if not isinstance(write := cut.source.op, vector.TransferWrite):
        return None
    if not (cut.source.has_one_use and op.source.has_one_use):
        return Declined("the written tensor or its slice has other uses")
    if cut.dropped or op.dropped or any(known(stride) != 1 for stride in op.mixed_strides):
        return Declined("a slice drops a dimension or has a stride")
    if not takes_everything(cut, op.mixed_sizes):
        return Declined("the slice that is inserted is not the start of the written tensor")
    if not _overwrites_all(write):
        return Declined("the vector is not known to fill the tensor that it is written to")
    place = rewriter.emit(cut.of(op.dest, *op.mixed_lists, op.source.type))
    unsafe = [False] * len(write.in_bounds)
    new = vector.TransferWrite(write.value, place, write.indices, write.permutation_map, unsafe)
    op.source = rewriter.emit(new)
    return None
