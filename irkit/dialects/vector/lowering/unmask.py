"""A `vector.mask` around an op that can take a mask becomes that op's operand."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, vector
from irkit.dialects.vector.lowering.building import extract, transposed
from irkit.dialects.vector.matching import broadcast_to, uniform_mask
from irkit.dialects.vector.shapes import dims_of, vector_with
from irkit.dialects.vector.simplify.masks import drop_needless_mask, empty_mask_as_select
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass

patterns = PatternSet()
patterns.add(benefit=2)(drop_needless_mask)
patterns.add(empty_mask_as_select)


def _in_vector_order(mask: ir.Value, read: vector.TransferRead, rewriter: Rewriter) -> ir.Value:
    """A transfer's mask, which is in the order of memory, as a condition on its lanes."""
    if not (masked := read.mask_dims):
        return extract(mask, [0], rewriter)
    dims = dims_of(read.result.type)
    layout = [dim for dim in range(len(dims)) if dim not in masked] + masked
    type = vector_with([dims[dim] for dim in layout], ir.i1)
    spread = rewriter.emit_folded(broadcast_to(mask, type))
    order = [layout.index(dim) for dim in range(len(dims))]
    return spread if order == sorted(order) else transposed(spread, order, rewriter)


@patterns.add
def pass_mask_inward(op: vector.Mask, rewriter: Rewriter) -> Rewrite:
    """mask(m, passthru) { access(own mask) } -> select(m, access(m and own mask), passthru)"""
    access = op.masked_op
    if not isinstance(access, vector.TransferRead | vector.TransferWrite | vector.Gather):
        return Declined("the op under the mask takes no mask as an operand")
    if isinstance(ir.element_type(access.base.type), ir.VectorType):
        return Declined("a transfer of elements that are vectors takes no mask")
    own = access.mask
    access.mask = (
        op.mask if own is None or uniform_mask(own) else rewriter.emit(arith.AndI(op.mask, own))
    )
    results = rewriter.inline_body(op.body.entry)
    if op.passthru is None or not isinstance(access, vector.TransferRead):
        return results
    return arith.Select(_in_vector_order(op.mask, access, rewriter), access.result, op.passthru)


@define_pass("lower-vector-mask", anchor="func.func")
def lower_vector_mask(op: ir.Op) -> None:
    """Turn `vector.mask` around a transfer or a gather into a mask operand of that op."""
    apply_greedily(op, patterns, top_down=False)
