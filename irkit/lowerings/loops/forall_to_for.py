"""The threads of an `scf.forall` run one after the other."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import scf, tensor
from irkit.dialects.arith.sizes import as_value
from irkit.dialects.linalg.building import open_loops
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, Target, convert, define_pass

patterns = PatternSet()


@patterns.add
def forall_to_for(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """forall (i, j) { body } -> for i { for j { body } }, carrying the shared tensors"""
    end = op.body.entry.terminator
    updates = [x for x in end.children() if isinstance(x, tensor.ParallelInsertSlice)]
    if updates != end.children():
        return Declined("it combines results with an op other than `tensor.parallel_insert_slice`")
    bounds = [[as_value(bound, rewriter) for bound in each] for each in op.bounds]
    loops = open_loops(zip(*bounds, strict=True), op.shared, rewriter)
    shared = list(loops[-1].carried if loops else op.shared)
    targets = [update.dest.index - len(loops) for update in updates]
    rewriter.inline_block(op.body.entry, [*(loop.counter for loop in loops), *shared])
    for update, i in zip(updates, targets, strict=True):
        lists = update.mixed_offsets, update.mixed_sizes, update.mixed_strides
        shared[i] = rewriter.emit(tensor.InsertSlice.of(update.source, shared[i], *lists))
    end.erase()
    if not loops:
        return shared
    rewriter.insert(scf.Yield(shared))
    return loops[0]


@define_pass("scf-forall-to-for")
def scf_forall_to_for(op: ir.Op) -> None:
    """Turn each `scf.forall` into a nest of `scf.for`."""
    convert(op, patterns, Target(illegal=scf.Forall, others=True))
