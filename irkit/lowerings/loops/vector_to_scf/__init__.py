"""Transfers and prints of whole vectors become loops over their rows and elements."""

from __future__ import annotations

from irkit import ir
from irkit.dialects.vector.lowering import permutations
from irkit.dialects.vector.simplify.masks import drop_needless_mask
from irkit.lowerings.loops.vector_to_scf import printing, transfers
from irkit.rewrite import PatternSet, apply_greedily, define_pass

_preparation = PatternSet(permutations.patterns)
_preparation.add(drop_needless_mask)


@define_pass("convert-vector-to-scf")
def convert_vector_to_scf(
    op: ir.Op, *, full_unroll: bool = False, target_rank: int = 1, lower_tensors: bool = False
) -> None:
    """Turn N-D and strided transfers, and prints of vectors, into loops."""
    if target_rank < 0:
        raise ir.Error(f"'{target_rank}' is not a valid value for 'target-rank'")
    apply_greedily(op, _preparation, top_down=False)
    sets = [printing.patterns, transfers.by_row(target_rank, full_unroll, lower_tensors)]
    if target_rank == 1:
        sets.append(transfers.by_element)
    apply_greedily(op, PatternSet(*sets), top_down=False, may_loop=False)
