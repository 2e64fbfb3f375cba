"""Inputs that are constant move into the body, or let the op be computed at once."""

from __future__ import annotations

import itertools
import math

from irkit import ir
from irkit.define import constant_of, scalar_of
from irkit.dialects import arith, linalg
from irkit.dialects.linalg.building import can_run_on, ports_of, require_tensors, rewired
from irkit.dialects.linalg.maps import is_permutation, projected_loops, shape_of
from irkit.dialects.linalg.simplify.fills import fill_of
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter

inlining, folding = PatternSet(), PatternSet()


@inlining.add
def inline_fill(op: linalg.Generic, rewriter: Rewriter) -> None:
    """generic { f(x) } ins(fill(c)) -> generic { f(c) }"""
    for value, argument in zip(op.inputs, op.body.arguments, strict=False):
        if argument.is_used and (scalar := fill_of(value)):
            argument.replace_uses(scalar)


@inlining.add
def inline_splat(op: linalg.Generic, rewriter: Rewriter) -> Rewrite:
    """generic { f(x) } ins(splat c) -> generic { f(c) }"""
    for position, value in enumerate(op.inputs):
        if (scalar := scalar_of(value)) is None:
            continue
        require_tensors(op)
        inputs, inits = ports_of(op)
        argument = inputs.pop(position).argument
        if not can_run_on([*inputs, *inits], len(op.iterator_types)):
            return Declined("only the constant says how far a loop runs")
        if (constant := arith.Constant.materialize(scalar, argument.type)) is None:
            return Declined(f"`arith.constant` has no scalar of the type '{argument.type}'")
        argument.replace_uses(rewriter.emit(constant))
        return rewired(op.body, inputs, inits, op.iterator_types)
    return None


@folding.add
def transpose_constant(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """transpose(constant) -> constant"""
    if len(op.operands) != 2 or len(op.results) != 1:
        return None
    source, type, body = constant_of(op.operands[0]), op.results[0].type, op.body.entry
    if not isinstance(source, ir.DenseElementsAttr) or ir.DYNAMIC in type.shape:
        return None
    if body.first is not body.last or op.yielded[0] is not body.arguments[0]:
        return Declined("the body does more than yield its input")
    if not all(map(is_permutation, op.indexing_maps)):
        return Declined("the maps are not permutations")
    if not op.operands[0].has_one_use:
        return Declined("the constant has other uses, so both would be kept")
    data = source.data
    if not source.is_splat:
        read, written = (projected_loops(map) or [] for map in op.indexing_maps)
        shape = shape_of(op.operands[0])
        steps = [
            [index * math.prod(shape[i + 1 :]) for index in range(shape[i])]
            for i in map(read.index, written)
        ]
        data = tuple([data[sum(offsets)] for offsets in itertools.product(*steps)])
    return arith.Constant(ir.DenseElementsAttr(type, data))
